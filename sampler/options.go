package sampler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
)

// Method names a sampler.
type Method string

// The samplers.
const (
	// Auto chooses for the model, and prefers the kernel of a [models.Stepper].
	Auto Method = "auto"
	// Metropolis is a random walk that adapts its covariance and scale.
	Metropolis Method = "metropolis"
	// Slice updates one coordinate at a time, with adapted widths.
	Slice Method = "slice"
	// NUTS is the no-U-turn sampler, for a [models.Differentiable] model.
	NUTS Method = "nuts"
)

// Methods lists the samplers.
func Methods() []Method { return []Method{Auto, Metropolis, Slice, NUTS} }

// The defaults and limits of [Options].
const (
	DefaultChains   = 4
	DefaultMaxDraws = 250_000
	DefaultRHat     = 1.01

	DefaultCheckpointEvery = 2 * time.Second

	// DefaultESS is what a run of open length goes on for, and LeastESS what one of fixed length must reach.
	DefaultESS = 1000
	LeastESS   = 400

	MaxChains = 1024
	MaxWarmup = 10_000_000
	MaxThin   = 1_000_000
	// MaxLength bounds the draws of a chain, and MaxValues the numbers that a run holds in memory.
	MaxLength = 2_000_000_000
	MaxValues = 1 << 28
)

// Options control a run. The zero value asks for four chains of [Auto], run until they converge.
type Options struct {
	Method Method
	Chains int
	// Draws is the length of each chain. Zero runs until the Targets are met, or to MaxDraws.
	Draws    int
	MaxDraws int
	// Warmup is the number of iterations that tune each chain, after its search for
	// the modes. Zero leaves it to the sampler.
	Warmup int
	// Seed and its number fix a chain's draws.
	Seed    uint64
	Targets diagnostics.Targets
	// Start is a point that every chain sets out from. Nil leaves it to a [models.Starter], or to each chain.
	Start []float64
	// Thin is the number of steps from one draw to the next. Zero means 1.
	Thin int
	// ChainID runs just one of the Chains, counting from 1, and needs Draws. Zero runs them all.
	ChainID int
	// BoundMemory makes the result of a very long run hold evenly spaced draws only; see [Result.Stride].
	BoundMemory bool

	// Journals keep the chains as they go, and let them go on where they stopped.
	// There is one for each chain that runs, or none.
	Journals []Journal
	// CheckpointEvery is the time between a journal's checkpoints. Zero means [DefaultCheckpointEvery].
	CheckpointEvery time.Duration

	// OnProgress is called from each chain's goroutine, so it must be
	// safe to call for several chains at once. Chains count from zero.
	OnProgress func(Progress)

	// power tempers the likelihood.
	power float64
}

// Progress says that a chain has made Done of the Planned draws. The plan grows until the run converges.
type Progress struct {
	Chain, Done, Planned int
}

// complete fills in the defaults, and checks the options against a model.
func (o Options) complete(model models.Model) (Options, Layout, error) {
	if err := models.Validate(model.Params()); err != nil {
		return o, Layout{}, err
	}
	o.Method, o.Chains, o.Thin, o.power = cmp.Or(o.Method, Auto), cmp.Or(o.Chains, DefaultChains), cmp.Or(o.Thin, 1), cmp.Or(o.power, 1)
	o.CheckpointEvery, o.Targets = cmp.Or(o.CheckpointEvery, DefaultCheckpointEvery), o.targets()
	layout, room := NewLayout(model, o), MaxLength
	if !o.BoundMemory {
		room = MaxValues / max(1, o.Chains) / (layout.Width() + 1)
	}
	o.MaxDraws = cmp.Or(o.Draws, min(cmp.Or(o.MaxDraws, DefaultMaxDraws), room))
	if o.MaxDraws < 1 || o.MaxDraws > room {
		return o, layout, fmt.Errorf("with %d chains of %d quantities the number of draws must be from 1 to %d, not %d", o.Chains, len(layout.Names), room, o.MaxDraws)
	}
	return o, layout, o.check(models.Dimension(model.Params()))
}

func (o Options) check(dimension int) error {
	switch {
	case !slices.Contains(Methods(), o.Method):
		return fmt.Errorf("there is no sampler %q; choose from %v", o.Method, Methods())
	case o.Chains < 1 || o.Chains > MaxChains:
		return fmt.Errorf("the number of chains must be from 1 to %d, not %d", MaxChains, o.Chains)
	case o.Warmup < 0 || o.Warmup > MaxWarmup:
		return fmt.Errorf("warm-up must be from 1 to %d iterations, not %d", MaxWarmup, o.Warmup)
	case o.Thin < 1 || o.Thin > MaxThin:
		return fmt.Errorf("thinning must be from 1 to %d, not %d", MaxThin, o.Thin)
	case o.Start != nil && len(o.Start) != dimension:
		return fmt.Errorf("the starting point has %d values, but the model has %d", len(o.Start), dimension)
	case o.ChainID < 0 || o.ChainID > o.Chains:
		return fmt.Errorf("a run of %d chains has no chain %d", o.Chains, o.ChainID)
	case o.ChainID > 0 && o.Draws == 0:
		return errors.New("a chain that runs alone cannot tell when the run has converged, so it needs a number of draws")
	case o.Journals != nil && len(o.Journals) != len(o.ChainIDs()):
		return fmt.Errorf("there are %d journals for %d chains", len(o.Journals), len(o.ChainIDs()))
	}
	return nil
}

func (o Options) targets() diagnostics.Targets {
	ess := float64(DefaultESS)
	if o.Draws != 0 {
		ess = LeastESS
	}
	return diagnostics.Targets{RHat: cmp.Or(o.Targets.RHat, DefaultRHat), ESS: cmp.Or(o.Targets.ESS, ess)}
}

// ChainIDs lists the chains that run, counting from 1.
func (o Options) ChainIDs() (ids []int) {
	for id := 1; id <= cmp.Or(o.Chains, DefaultChains); id++ {
		if o.ChainID == 0 || o.ChainID == id {
			ids = append(ids, id)
		}
	}
	return ids
}
