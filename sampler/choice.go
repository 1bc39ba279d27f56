package sampler

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcmc/mcmc/internal/nuts"
	"github.com/mcmc/mcmc/models"
)

const (
	// poorAcceptance is the share of jumps accepted below which NUTS does better.
	poorAcceptance = 0.3
	// slowCorrelation is the correlation between slice sweeps above which NUTS does better even on finite
	// differences. Past maxDifferenced coordinates, though, warm-up alone would take too long.
	slowCorrelation = 0.6
	maxDifferenced  = 300
	// maxTemperedDimension is the most coordinates in which tempering from afar costs less than NUTS.
	maxTemperedDimension = 12
	// waryAccept is what NUTS aims for where the posterior is known to be far from normal.
	waryAccept = 0.95
)

// firstChoice returns the method that a walker sets out with. Auto stands for jumps, which may yet give way to NUTS.
func firstChoice(model models.Model, options Options) Method {
	switch {
	case options.Method != Auto || freeDimension(model.Params()) <= maxPopulationDimension:
		return options.Method
	case hasGradient(model, options.power):
		return NUTS
	}
	return Slice
}

// alwaysNUTS reports whether every chain is sure to sample with NUTS, whatever its warm-up measures.
// Only then do draws have NUTS's statistics, since all chains must have the same columns.
func alwaysNUTS(model models.Model, options Options) bool {
	options.Method, options.power = cmp.Or(options.Method, Auto), cmp.Or(options.power, 1)
	return !slices.ContainsFunc(append([]models.Factor{{Model: model}}, models.Factors(model)...), func(f models.Factor) bool {
		_, steps := f.Model.(models.Stepper)
		return steps && options.Method == Auto || firstChoice(f.Model, options) != NUTS
	})
}

// checkNUTS returns the reason, if there is one, why NUTS cannot sample a model.
func checkNUTS(model models.Model) error {
	if i := firstDiscrete(model); i >= 0 {
		return fmt.Errorf("NUTS cannot move the discrete parameter %s; use the sampler %s", model.Params()[i].Name, Auto)
	}
	if _, ok := model.(models.Differentiable); !ok {
		return fmt.Errorf("NUTS needs a gradient, and this model has none; use the sampler %s", Auto)
	}
	return nil
}

// warmup returns how many iterations the walker's kernel tunes for.
func (w *walker) warmup() int {
	switch method, dim := w.method, w.dimension(); {
	case w.options.Warmup > 0:
		return w.options.Warmup
	case method == Auto && w.normal:
		return 200 + 50*dim
	case method == Auto:
		return 600 + 100*dim
	case method == Metropolis:
		return 2000 + min(100*dim*dim, 100_000)
	case method == NUTS:
		return nuts.DefaultWarmup
	case dim > maxDifferenced || w.blend != nil:
		return 100
	}
	return 500
}

// reconsider takes stock of a kernel that Auto has tuned, and reports whether another is now to be tuned.
// NUTS would diverge at an edge of the support that the bounds do not declare, so it is not tried where one was met.
func (w *walker) reconsider() bool {
	if w.options.Method != Auto || w.retreated {
		return false
	}
	continuous, jumpsWell := firstDiscrete(w.model) < 0, w.blend != nil && w.blend.acceptance >= poorAcceptance
	switch k := w.local.(type) {
	case nil:
		switch {
		case jumpsWell && w.jumpsSuffice():
			return false
		case !jumpsWell && !w.blend.walled && hasGradient(w.model, w.power):
			w.method = NUTS
		default:
			w.method = Slice
		}
	case *slicer:
		if jumpsWell || k.walled || !continuous || w.dimension() > maxDifferenced || !(k.correlation() > slowCorrelation) {
			return false
		}
		w.method = NUTS
	case *hamiltonian:
		// Slices narrow to fit a neck that trajectories cannot enter. In many dimensions they would be too slow.
		if k.chain.LateDivergences == 0 || firstChoice(w.model, w.options) == NUTS {
			return false
		}
		w.method, w.retreated = Slice, true
	}
	w.settle()
	return true
}

// jumpsSuffice reports whether the posterior has no tails that a proposal could miss.
func (w *walker) jumpsSuffice() bool { return w.normal || w.isBox() }

// newBlend refines the population's proposal, though only briefly if a local kernel will make up for its faults.
func (w *walker) newBlend() *blend {
	if w.jumpsSuffice() {
		return newBlend(w.population, w.warmup(), maxRefinements)
	}
	return newBlend(w.population, w.warmup(), 2)
}

// localShare returns the chance that a draw has a local step as well as jumps.
func (w *walker) localShare() float64 {
	if w.options.Method == Auto && w.blend.acceptance >= poorAcceptance {
		return 0.4
	}
	return 1
}
