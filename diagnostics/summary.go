package diagnostics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/mcmc/mcmc/internal/vec"
)

// A Summary describes the draws of one quantity. A figure that is undefined is NaN; [Judge] says why.
type Summary struct {
	// MAD is the median absolute deviation, scaled to equal SD for a normal distribution.
	Mean, SD, MAD float64
	Q5, Q50, Q95  float64
	// Monte Carlo standard errors of the figures above.
	MCSEMean, MCSESD, MCSEQ5, MCSEQ50, MCSEQ95 float64
	// Effective sample sizes: of the ranks, of the worse of Q5 and Q95, and of the mean.
	ESSBulk, ESSTail, ESSMean float64
	// RHat is the larger of the rank-normalised split R-hats for location and for spread.
	// It is +Inf if the chains stand still in different places.
	RHat float64
}

// Summarise describes one quantity.
func Summarise(draws Draws) Summary { return SummariseAll([]Draws{draws})[0] }

// SummariseAll describes many quantities, on all cores.
func SummariseAll(quantities []Draws) []Summary {
	tables := map[int]normalScores{}
	for _, draws := range quantities {
		if size := draws.splitSize(); tables[size] == nil {
			tables[size] = newNormalScores(size)
		}
	}
	summaries := make([]Summary, len(quantities))
	inParallel(len(quantities), func() func(int) {
		var s summariser
		return func(i int) { summaries[i] = s.summarise(quantities[i], tables[quantities[i].splitSize()]) }
	})
	return summaries
}

// summariseMean fills in only the mean, the sd, and the ESS and MCSE of the mean, which need no sorting.
func summariseMean(draws Draws) Summary {
	var s summariser
	if s.load(draws) {
		s.moments()
	}
	return s.Summary
}

// A summariser fills in a Summary, and keeps its scratch space from one quantity to the next.
type summariser struct {
	Summary
	x               []float64 // the draws less origin, laid out by split
	origin          float64
	least, greatest float64 // of x
	chains          int
	varies          bool // the draws are finite and not all the same
	mixes           bool // and no chain is stuck

	work   []float64
	halves halves
	levels levels
	ranks  ranks
}

func (s *summariser) summarise(draws Draws, table normalScores) Summary {
	if !s.load(draws) {
		return s.Summary
	}
	s.levels.build(s.x, s.least, s.greatest)
	q5, median, q95 := s.levels.quantile(0.05), s.levels.quantile(0.5), s.levels.quantile(0.95)
	s.Q5, s.Q50, s.Q95 = s.origin+q5, s.origin+median, s.origin+q95
	s.MAD = 1.4826 * s.levels.medianDistance(median)

	if s.varies && draws.length() >= 4 {
		s.ranks.load(&s.levels, table)
		spread := s.halves.load(s.ranks.folded(s.work, median), s.chains).rHat()
		s.RHat = s.halves.load(s.ranks.plain(s.work), s.chains).rHat()
		if spread > s.RHat { // false if all draws are equally far from the median
			s.RHat = spread
		}
	}
	if s.mixes {
		s.ESSBulk = s.halves.ess()
		var ess5, ess95 float64
		ess5, s.MCSEQ5 = s.quantileError(0.05, q5)
		_, s.MCSEQ50 = s.quantileError(0.5, median)
		ess95, s.MCSEQ95 = s.quantileError(0.95, q95)
		s.ESSTail = min(ess5, ess95)
	}
	s.moments()
	if s.mixes {
		s.errorOfSD()
	}
	return s.Summary
}

// load starts on a quantity and reports whether anything can be said about it.
func (s *summariser) load(draws Draws) bool {
	nan := math.NaN()
	s.Summary = Summary{nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan}
	if draws.length() == 0 || slices.ContainsFunc(draws, hasNaN) {
		return false
	}
	s.x = split(s.x, draws)
	s.chains, s.work = len(draws), resize(s.work, len(s.x))
	s.origin, s.least, s.greatest = 0, vec.Min(s.x), vec.Max(s.x)
	s.varies = vec.Finite(s.least) && vec.Finite(s.greatest) && s.least < s.greatest
	s.mixes = s.varies && draws.length() >= minDraws && draws.stuck() == nil
	// Draws that share their leading digits would lose the rest in sums. Subtracting one of them is exact.
	if s.greatest-s.least < 1e-3*math.Abs(s.least) {
		s.origin, s.least, s.greatest = s.least, 0, s.greatest-s.least
		vec.Affine(s.x, s.x, 1, -s.origin)
	}
	return true
}

// unit is a power of two near the size of the draws. Their squares, in that unit, cannot overflow or vanish.
func (s *summariser) unit() float64 {
	_, exponent := math.Frexp(max(-s.least, s.greatest))
	return math.Ldexp(1, min(max(exponent, -1000), 1000))
}

// moments leaves x centred and in the draws' own unit.
func (s *summariser) moments() {
	unit := s.unit()
	vec.Affine(s.x, s.x, 1/unit, 0)
	s.Mean = s.origin + unit*centre(s.x)
	s.SD = unit * math.Sqrt(vec.Dot(s.x, s.x)/float64(len(s.x)-1))
	if s.mixes {
		copy(s.work, s.x)
		s.ESSMean = s.halves.load(s.work, s.chains).ess()
		s.MCSEMean = s.SD / math.Sqrt(s.ESSMean)
	}
}

// errorOfSD applies the delta method to the mean of the squared deviations. It follows moments.
func (s *summariser) errorOfSD() {
	vec.Mul(s.work, s.x, s.x)
	variance := centre(s.work)
	spread := vec.Dot(s.work, s.work) / float64(len(s.work))
	s.MCSESD = s.unit() * math.Sqrt(spread/s.halves.load(s.work, s.chains).ess()/variance) / 2
}

// quantileError returns the ESS and the MCSE of q, the p quantile. The share of the posterior below q has a
// beta distribution, and the MCSE is half the width of its central 68%, read off the sorted draws.
func (s *summariser) quantileError(p, q float64) (ess, mcse float64) {
	below := s.work[:len(s.x)]
	for i, x := range s.x {
		below[i] = [2]float64{0, 1}[oneIf(x <= q)]
	}
	ess = s.halves.load(below, s.chains).ess()
	if math.IsNaN(ess) {
		return ess, ess
	}
	size := float64(len(s.x))
	position := func(level float64) float64 { return size * mathext.InvRegIncBeta(ess*p+1, ess*(1-p)+1, level) }
	low, high := max(math.Floor(position(0.1586553)), 1), min(math.Ceil(position(0.8413447)), size)
	return ess, (s.levels.at(int(high)-1) - s.levels.at(int(low)-1)) / 2
}
