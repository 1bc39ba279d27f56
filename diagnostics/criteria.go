package diagnostics

import (
	"context"
	"math"

	"github.com/mcmc/mcmc/internal/vec"
)

// WAIC computes the widely applicable information criterion.
func (l LogLik) WAIC(ctx context.Context) (WAIC, error) { return l.criteria(ctx, nil) }

// Criteria computes WAIC and PSIS-LOO in one pass.
func (l LogLik) Criteria(ctx context.Context) (WAIC, LOO, error) {
	loo := newLOO(l.Observations)
	waic, err := l.criteria(ctx, &loo)
	if err != nil {
		return WAIC{}, LOO{}, err
	}
	loo.total(l.Chains * l.Draws)
	return waic, loo, nil
}

// criteria computes WAIC, and fills in the pointwise figures of loo unless it is nil.
func (l LogLik) criteria(ctx context.Context, loo *LOO) (WAIC, error) {
	if l.Observations < 1 || l.Chains < 1 || l.Chains*l.Draws < 2 {
		return WAIC{}, errNothingToPredict
	}
	waic, draws := blankWAIC(l.Observations), l.splitOrder()
	blocks := newBlocking(l.Observations, len(draws))
	blocks.count = min(l.Observations, blocks.count+blocks.count%2) // so that two cores finish together
	scratch := func() []float64 { return make([]float64, len(draws)) }
	influence := scratch()
	err := reduce(ctx, blocks.cores, blocks.count, func() reducer {
		return &scorer{
			draws: draws, blocks: blocks, waic: &waic, loo: loo, influence: influence,
			block: l.newBlock(), blockInfluence: scratch(), likelihood: scratch(), work: scratch(),
		}
	})
	if err != nil {
		return WAIC{}, err
	}
	waic.MCSE = new(halves).errorOfMean(influence, l.Chains)
	waic.total()
	return waic, nil
}

// A scorer works out the pointwise criteria of one block of observations at a time.
type scorer struct {
	draws  []int
	blocks blocking
	waic   *WAIC
	loo    *LOO
	// To first order, the Monte Carlo error of elpd_waic is that of the mean of influence over the draws.
	influence []float64

	block                            *block
	blockInfluence, likelihood, work []float64
	halves                           halves
	smoother                         smoother
	// efficiency is the ESS per draw of the last observation that was measured.
	efficiency float64
}

// Among more than manyObservations, one whose log-likelihood varies by less than slightRange is slight. Its
// importance ratios have no tail to smooth, and its error is too small to need an ESS of its own.
const manyObservations, slightRange = 10_000, 0.1

func (s *scorer) do(ctx context.Context, job int) error {
	first, width := s.blocks.span(job)
	if err := s.block.read(ctx, s.draws, first, width); err != nil {
		return err
	}
	clear(s.blockInfluence)
	for i := range width {
		s.score(first+i, s.block.column(i), i == 0)
	}
	return nil
}

func (s *scorer) merge() { vec.Add(s.influence, s.influence, s.blockInfluence) }

// score overwrites logLik, the draws of observation i. The first of each block is measured in full.
func (s *scorer) score(i int, logLik []float64, first bool) {
	size, chains := float64(len(logLik)), s.block.source.Chains
	mean := centre(logLik)
	peak := expBelowPeak(s.likelihood, logLik, 1)
	meanLikelihood := vec.Sum(s.likelihood) / size
	fit := mean + peak + math.Log(meanLikelihood)

	vec.Mul(s.work, logLik, logLik)
	penalty := vec.Sum(s.work) / (size - 1)
	s.waic.Pointwise[i], s.waic.PointwiseP[i] = fit-penalty, penalty
	vec.AddScaled(s.work, s.likelihood, -1/meanLikelihood)
	vec.Sub(s.blockInfluence, s.blockInfluence, s.work)

	slight := s.blocks.observations > manyObservations && peak-vec.Min(logLik) < slightRange
	if !slight || first {
		s.waic.PointwiseMCSE[i] = s.halves.errorOfMean(s.work, chains)
		// The ESS is undefined for a constant likelihood, and for chains too short to show a correlation.
		if s.efficiency = s.halves.load(s.likelihood, chains).ess() / size; math.IsNaN(s.efficiency) {
			s.efficiency = 1
		}
	} else {
		s.waic.PointwiseMCSE[i] = math.Sqrt(penalty / (s.efficiency * size))
	}
	if s.loo == nil {
		return
	}

	peak = expBelowPeak(s.work, logLik, -1)
	left := leftOut{-math.Log(vec.Sum(s.work) / size), s.waic.PointwiseMCSE[i], math.NaN(), s.efficiency * size}
	if !slight {
		left = s.smoother.leaveOut(s.work, s.efficiency)
	}
	s.loo.Pointwise[i] = mean - peak + left.logDensity
	s.loo.PointwiseP[i] = fit - s.loo.Pointwise[i]
	s.loo.PointwiseMCSE[i], s.loo.ParetoK[i], s.loo.NEff[i], s.loo.REff[i] = left.mcse, left.k, left.nEff, s.efficiency
}

// expBelowPeak sets dst to exp(sign*x - peak), where peak is the greatest of sign*x.
func expBelowPeak(dst, x []float64, sign float64) (peak float64) {
	vec.Affine(dst, x, sign, 0)
	peak = vec.Max(dst)
	vec.Affine(dst, dst, 1, -peak)
	vec.Exp(dst, dst)
	return peak
}

// sumWithError returns the sum of pointwise terms and its standard error over data sets of the same size.
func sumWithError(terms []float64) (sum, se float64) {
	n := float64(len(terms))
	sum = vec.Sum(terms)
	squares := 0.0
	for _, term := range terms {
		squares += (term - sum/n) * (term - sum/n)
	}
	return sum, math.Sqrt(squares * n / (n - 1))
}
