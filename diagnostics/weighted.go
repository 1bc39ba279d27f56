package diagnostics

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// chunkPoints is the number of weighted points that one job reads.
const chunkPoints = 1024

// WeightedWAIC computes WAIC from points that stand for the posterior exactly, such as the nodes of a grid.
// There is a weight for each draw; only their proportions matter, and a draw of weight 0 is never read.
// Variances have no correction for sample size, and Monte Carlo errors are 0.
func (l LogLik) WeightedWAIC(ctx context.Context, weights []float64) (WAIC, error) {
	if l.Observations < 1 {
		return WAIC{}, errNothingToPredict
	}
	if len(weights) != l.Chains*l.Draws {
		return WAIC{}, fmt.Errorf("there are %d weights for %d points", len(weights), l.Chains*l.Draws)
	}
	if sum := vec.Sum(weights); !vec.Finite(sum) || sum <= 0 || slices.Min(weights) < 0 {
		return WAIC{}, errors.New("weights must be finite, not negative and not all zero")
	}
	totals := make([]tally, l.Observations)
	blocks, chunks := newBlocking(l.Observations, chunkPoints), (len(weights)+chunkPoints-1)/chunkPoints
	err := reduce(ctx, blocks.cores, chunks, func() reducer {
		return &tallier{allWeights: weights, blocks: blocks, totals: totals, block: l.newBlock(), tallies: make([]tally, len(totals))}
	})
	if err != nil {
		return WAIC{}, err
	}
	waic := blankWAIC(l.Observations)
	for i, t := range totals {
		waic.PointwiseP[i] = t.squares / t.weight
		waic.Pointwise[i] = t.peak + math.Log(t.likelihood/t.weight) - waic.PointwiseP[i]
	}
	waic.total()
	return waic, nil
}

// A tally sums up one observation's log-likelihood over some weighted points.
type tally struct {
	weight, mean, squares float64 // squares are weighted and about the mean
	peak, likelihood      float64 // the weighted sum of the likelihood is likelihood * exp(peak)
}

func (t *tally) add(u tally) {
	if t.weight == 0 {
		*t = u
		return
	}
	weight, gap, peak := t.weight+u.weight, u.mean-t.mean, max(t.peak, u.peak)
	*t = tally{
		weight:     weight,
		mean:       t.mean + gap*(u.weight/weight),
		squares:    t.squares + u.squares + gap*gap*t.weight*(u.weight/weight),
		peak:       peak,
		likelihood: t.likelihood*math.Exp(t.peak-peak) + u.likelihood*math.Exp(u.peak-peak),
	}
}

// A tallier tallies every observation over one chunk of points at a time.
type tallier struct {
	allWeights []float64
	blocks     blocking
	totals     []tally

	block         *block
	points        []int // those in the chunk that have weight
	weights, work []float64
	tallies       []tally
}

func (t *tallier) do(ctx context.Context, chunk int) error {
	t.points, t.weights = t.points[:0], t.weights[:0]
	for point := chunk * chunkPoints; point < min((chunk+1)*chunkPoints, len(t.allWeights)); point++ {
		if weight := t.allWeights[point]; weight > 0 {
			t.points, t.weights = append(t.points, point), append(t.weights, weight)
		}
	}
	if len(t.points) == 0 {
		return nil
	}
	t.work = resize(t.work, len(t.points))
	weight := vec.Sum(t.weights)
	for b := range t.blocks.count {
		first, width := t.blocks.span(b)
		if err := t.block.read(ctx, t.points, first, width); err != nil {
			return err
		}
		for i := range width {
			logLik, result := t.block.column(i), tally{weight: weight}
			result.peak = expBelowPeak(t.work, logLik, 1)
			result.likelihood = vec.Dot(t.work, t.weights)
			result.mean = vec.Dot(logLik, t.weights) / weight
			vec.Affine(t.work, logLik, 1, -result.mean)
			vec.Mul(t.work, t.work, t.work)
			result.squares = vec.Dot(t.work, t.weights)
			t.tallies[first+i] = result
		}
	}
	return nil
}

func (t *tallier) merge() {
	if len(t.points) == 0 {
		return
	}
	for i := range t.totals {
		t.totals[i].add(t.tallies[i])
	}
}
