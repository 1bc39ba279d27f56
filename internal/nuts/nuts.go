// Package nuts is the No-U-Turn sampler (Hoffman and Gelman 2014) on unbounded coordinates, with
// multinomial sampling (Betancourt 2017) and a metric learnt from both draws and gradients.
//
// A [Chain] makes one transition at a time, so it can be a whole sampler or one update in a sweep.
package nuts

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/mcmc/mcmc/internal/vec"
)

// The defaults of [Settings], and the limit on a trajectory's doublings.
const (
	DefaultWarmup = 400
	DefaultAccept = 0.87
	MaxDepth      = 10
)

// A Target is a density over unbounded coordinates.
type Target interface {
	// Gradient returns the density at u, and sets dst to the gradient of its logarithm.
	// It may not keep or change u. Where the logarithm is not finite, dst may hold anything.
	Gradient(dst, u []float64) Density
}

// Density is what a target says of a point.
type Density struct {
	// Log is the logarithm of the density, up to a constant.
	Log float64
	// Prior and Likelihood are only carried along, which spares the caller an evaluation at each draw.
	Prior, Likelihood float64
}

// Settings control warm-up. The zero value gives the defaults.
type Settings struct {
	// Warmup is the number of iterations to tune for.
	Warmup int
	// Accept is the mean acceptance statistic to aim for. Divergences late in warm-up raise it.
	// Stan overshoots its aim, and the default is about what its 0.8 comes to.
	Accept float64
	// Diagonal keeps the metric from learning correlations.
	Diagonal bool
	// Halvings is how many times a step may be halved where the target is too curved for it.
	Halvings int
}

// Stats describe a transition. In order, Stan calls them accept_stat__, stepsize__,
// energy__, treedepth__, n_leapfrog__ and divergent__.
type Stats struct {
	Accept, StepSize, Energy float64
	Depth, Leapfrogs         int
	Divergent                bool
}

// The reasons why a chain cannot stand at a point.
var (
	ErrDensity  = errors.New("the log density is not finite")
	ErrGradient = errors.New("the gradient is not finite")
)

// A Chain is a position with the tuning that moves it. One goroutine uses it at a time.
type Chain struct {
	state
	tree *tree
}

// state is all that a chain carries from one transition to the next.
type state struct {
	At       point
	Metric   metric
	StepSize float64
	// LateDivergences counts those in the second half of warm-up, which foretell more.
	LateDivergences int
	// Tuner is nil once warm-up is over.
	Tuner *tuner
}

// New returns a chain that takes all its randomness from rng. [Chain.MoveTo] must place it.
func New(target Target, dim int, settings Settings, rng *rand.Rand) *Chain {
	settings.Warmup, settings.Accept = cmp.Or(settings.Warmup, DefaultWarmup), cmp.Or(settings.Accept, DefaultAccept)
	c := &Chain{state: state{At: newPoint(dim), Metric: unitMetric(dim), StepSize: 0.1, Tuner: newTuner(dim, settings)}}
	c.tree = newTree(target, &c.Metric, rng)
	c.tree.refiner = newRefiner(dim, settings.Halvings)
	return c
}

// MoveTo places the chain, at the cost of one gradient. Call it before the first transition, and whenever
// something else has changed the position or the target. After an error the chain stands where it did.
func (c *Chain) MoveTo(u []float64) error {
	to := &c.tree.candidate
	copy(to.U, u)
	if to.Density = c.tree.target.Gradient(to.Gradient, to.U); !vec.Finite(to.Density.Log) {
		return ErrDensity
	}
	if !vec.Finite(vec.Sum(to.Gradient)) {
		return ErrGradient
	}
	c.At, *to = *to, c.At
	return nil
}

// Position returns where the chain stands. The caller must not change it, nor keep it past the next move.
func (c *Chain) Position() []float64 { return c.At.U }

// Density returns what the target said of the position.
func (c *Chain) Density() Density { return c.At.Density }

// InverseMetric returns the covariance that the chain takes its target to have, in Stan's form:
// by rows if it is dense and of modest size, and otherwise as one row that holds its diagonal.
func (c *Chain) InverseMetric() [][]float64 { return c.Metric.covariance() }

// Step makes a transition that leaves the target invariant. It allocates nothing.
func (c *Chain) Step() Stats { return c.step(MaxDepth) }

func (c *Chain) step(maxDepth int) Stats {
	// Varying the step keeps trajectories from falling in with a period of the dynamics.
	const jitter = 0.1
	return c.tree.transition(&c.At, c.StepSize*(1+jitter*(2*c.tree.rng.Float64()-1)), maxDepth)
}

// Warm makes a transition and learns from it, and reports whether tuning is over. From then on it only steps.
func (c *Chain) Warm() (stats Stats, done bool) {
	if c.Tuner == nil {
		return c.Step(), true
	}
	if stats, done = c.Tuner.iterate(c); done {
		c.Tuner = nil
	}
	return stats, done
}

// String says what warm-up has settled on.
func (c *Chain) String() string {
	return fmt.Sprintf("NUTS with a %s and step size %.2g", &c.Metric, c.StepSize)
}

// MarshalBinary saves all but the state of the random stream, in warm-up or after it.
func (c *Chain) MarshalBinary() ([]byte, error) {
	var saved bytes.Buffer
	err := gob.NewEncoder(&saved).Encode(c.state)
	return saved.Bytes(), err
}

// UnmarshalBinary makes the chain go on exactly as the one that was saved.
func (c *Chain) UnmarshalBinary(data []byte) error {
	var saved state
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&saved); err != nil {
		return fmt.Errorf("reading the state of NUTS: %w", err)
	}
	if len(saved.At.U) != len(c.At.U) {
		return fmt.Errorf("the saved state of NUTS has %d coordinates, not %d", len(saved.At.U), len(c.At.U))
	}
	c.state = saved
	return nil
}
