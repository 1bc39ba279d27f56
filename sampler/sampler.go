// Package sampler draws from a model's posterior with Markov chains that run in parallel.
//
// [Run] needs only a model. It maps the parameters onto unbounded coordinates, warms up each
// chain on its own, and samples until the diagnostics pass.
package sampler

import (
	"context"
	"fmt"
	"sync"

	"github.com/mcmc/mcmc/models"
)

// Run samples a model. The same model and options give the same draws on any number of cores.
//
// A run that does not converge is no error: see [Result.Verdict]. If ctx ends, Run returns
// its error together with the draws that every chain has finished, if there are any.
func Run(ctx context.Context, model models.Model, options Options) (*Result, error) {
	options, err := options.complete(model.Params())
	if err != nil {
		return nil, err
	}
	parts := split(model, options.Start)
	chains := make([]*chain, options.Chains)
	for id := range chains {
		chains[id] = &chain{id: id, columns: make([][]float64, models.Dimension(model.Params())+2)}
	}

	// A failure in one chain ends the others.
	running, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	for planned := firstPlan(options); ; {
		var group sync.WaitGroup
		for _, c := range chains {
			group.Go(func() {
				if err := c.extend(running, parts, planned, options); err != nil {
					fail(fmt.Errorf("chain %d: %w", c.id+1, err))
				}
			})
		}
		group.Wait()
		if ctx.Err() != nil {
			return newResult(model, chains, options), ctx.Err()
		}
		if err := context.Cause(running); err != nil {
			return nil, err
		}
		result := newResult(model, chains, options)
		if result.Verdict.Converged || planned == options.MaxDraws {
			return result, nil
		}
		planned = nextPlan(planned, result, options)
	}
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
