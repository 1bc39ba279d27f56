// Package sampler draws from a model's posterior with Markov chains that run in parallel.
//
// [Run] needs only a model. It maps the parameters onto unbounded coordinates, warms up each
// chain on its own, and samples until the diagnostics pass.
package sampler

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/mcmc/mcmc/internal/parallel"
	"github.com/mcmc/mcmc/models"
)

// Run samples a model. The same model and options give the same draws on any number of cores,
// however often the run is stopped and taken up again from its [Journal].
//
// A run that does not converge is no error: see [Result.Verdict]. If ctx ends, Run returns
// its error together with the draws that every chain has finished, if there are any.
func Run(ctx context.Context, model models.Model, options Options) (result *Result, err error) {
	defer parallel.Recover(&err)
	options, layout, err := options.complete(model)
	if err != nil {
		return nil, err
	}
	r := newRun(model, options, layout)
	// A failure in one chain ends the others.
	running, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	chains := r.newChains()
	inParallel := func(work func(*chain) error) error {
		var group sync.WaitGroup
		for _, c := range chains {
			group.Go(func() {
				if err := c.guard(work); err != nil {
					fail(fmt.Errorf("chain %d: %w", c.id+1, err))
				}
			})
		}
		group.Wait()
		return context.Cause(running)
	}

	if err := inParallel(func(c *chain) error { return c.inTurn(func() error { return c.open(running) }) }); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	planned, err := r.resumedPlan(chains)
	if err != nil {
		return nil, err
	}
	for {
		if err := inParallel(func(c *chain) error { return c.extend(running, planned) }); ctx.Err() != nil {
			return r.result(chains), ctx.Err()
		} else if err != nil {
			return nil, err
		}
		if result = r.result(chains); result.settled || planned == options.MaxDraws {
			return result, nil
		}
		planned = nextPlan(planned, result, options)
	}
}

// A run is what its chains share.
type run struct {
	model   models.Model
	parts   []part
	options Options
	layout  Layout
	// turn is held by the chain that may call the model, and is nil if all may at once.
	turn *sync.Mutex
}

func newRun(model models.Model, options Options, layout Layout) *run {
	r := &run{model: model, parts: split(model, options.Start), options: options, layout: layout}
	if models.Workers(model) == 1 {
		r.turn = new(sync.Mutex)
	}
	return r
}

// resumedPlan returns the length to run to first. If any chain had set out for a later
// look at the diagnostics, then the earlier looks have been taken, and failed.
func (r *run) resumedPlan(chains []*chain) (int, error) {
	planned := firstPlan(r.options)
	for _, c := range chains {
		if c.held.seen > r.options.MaxDraws {
			return 0, fmt.Errorf("chain %d already has %d draws, which is more than the %d asked for", c.id+1, c.held.seen, r.options.MaxDraws)
		}
		planned = max(planned, c.planned, c.held.seen)
	}
	return min(planned, r.options.MaxDraws), nil
}

// firstPlan asks for enough draws that a good kernel is done at the first look.
func firstPlan(options Options) int {
	if options.Draws > 0 {
		return options.Draws
	}
	return min(max(1000, int(4*options.Targets.ESS)/options.Chains), options.MaxDraws)
}

// nextPlan aims well past the targets, so that a run seldom stops on an estimate that was merely lucky.
func nextPlan(planned int, result *Result, options Options) int {
	growth := 1.5 * options.Targets.ESS / min(result.Verdict.MinESSBulk, result.Verdict.MinESSTail)
	if !(growth < 4) {
		growth = 4
	}
	const roundTo = 500
	return min((int(max(growth, 1.5)*float64(planned))/roundTo+1)*roundTo, options.MaxDraws)
}
