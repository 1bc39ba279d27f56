package sampler

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
)

// Method names a sampler.
type Method string

// The samplers.
const (
	// Auto finds separated modes, weighs them, and jumps between them.
	Auto Method = "auto"
	// Metropolis is a random walk that adapts its covariance and scale.
	Metropolis Method = "metropolis"
	// Slice updates one coordinate at a time, with adapted widths.
	Slice Method = "slice"
)

// Methods lists the samplers.
func Methods() []Method { return []Method{Auto, Metropolis, Slice} }

// The defaults and limits of [Options].
const (
	DefaultChains   = 4
	DefaultMaxDraws = 250_000
	DefaultRHat     = 1.01
	// DefaultESS is what a run of open length goes on for, and LeastESS what one of fixed length must reach.
	DefaultESS = 1000
	LeastESS   = 400

	MaxChains = 1024
	MaxWarmup = 10_000_000
	// MaxValues bounds chains × draws × coordinates, since draws are held in memory.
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
	// Start is a point that every chain sets out from. Nil lets each find its own.
	Start []float64

	// OnProgress and OnDraw are called from each chain's goroutine, so they must be
	// safe to call for several chains at once. Chains count from zero.
	OnProgress func(Progress)
	// OnDraw may not keep x. An error from it ends the run.
	OnDraw func(chain int, x []float64, logDensity float64) error

	// power tempers the likelihood.
	power float64
}

// Progress says that a chain has made Done of the Planned draws. The plan grows until the run converges.
type Progress struct {
	Chain, Done, Planned int
}

// complete fills in the defaults, and checks the options against a model's parameters.
func (o Options) complete(params []models.Param) (Options, error) {
	if err := models.Validate(params); err != nil {
		return o, err
	}
	o.Method, o.Chains, o.power = cmp.Or(o.Method, Auto), cmp.Or(o.Chains, DefaultChains), cmp.Or(o.power, 1)
	if o.Draws != 0 {
		o.Targets.ESS = cmp.Or(o.Targets.ESS, LeastESS)
	}
	o.Targets = diagnostics.Targets{RHat: cmp.Or(o.Targets.RHat, DefaultRHat), ESS: cmp.Or(o.Targets.ESS, DefaultESS)}
	dimension := models.Dimension(params)
	room := MaxValues / max(1, o.Chains) / (dimension + 2)
	o.MaxDraws = cmp.Or(o.Draws, min(cmp.Or(o.MaxDraws, DefaultMaxDraws), room))
	switch {
	case !slices.Contains(Methods(), o.Method):
		return o, fmt.Errorf("there is no sampler %q; choose from %v", o.Method, Methods())
	case o.Chains < 1 || o.Chains > MaxChains:
		return o, fmt.Errorf("the number of chains must be from 1 to %d, not %d", MaxChains, o.Chains)
	case o.MaxDraws < 1 || o.MaxDraws > room:
		return o, fmt.Errorf("with %d chains of %d parameters the number of draws must be from 1 to %d, not %d", o.Chains, dimension, room, o.MaxDraws)
	case o.Warmup < 0 || o.Warmup > MaxWarmup:
		return o, fmt.Errorf("warm-up must be from 1 to %d iterations, not %d", MaxWarmup, o.Warmup)
	case o.Start != nil && len(o.Start) != dimension:
		return o, fmt.Errorf("the starting point has %d values, but the model has %d", len(o.Start), dimension)
	}
	return o, nil
}
