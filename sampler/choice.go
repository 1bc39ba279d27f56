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
	// Above stuckCorrelation, slices cannot make up for what jumps miss.
	stuckCorrelation = 0.97
	// Up to fewDimensions, tempering from afar and slices cost little more than NUTS, and cannot diverge.
	fewDimensions = 12
	// maxScoutedDimension is the most coordinates in which a scout with a gradient costs little beside NUTS.
	maxScoutedDimension = 100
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
	if w.options.Method != Auto || w.final {
		return false
	}
	continuous, jumpsWell := firstDiscrete(w.model) < 0, w.blend != nil && w.blend.acceptance >= poorAcceptance
	switch k := w.local.(type) {
	case nil:
		switch {
		case jumpsWell && w.jumpsSuffice():
			return false
		case !jumpsWell && !w.blend.walled && w.dimension() > fewDimensions && hasGradient(w.model, w.power):
			w.method = NUTS
		default:
			w.method = Slice
		}
	case *slicer:
		slow, stuck := k.correlation() > slowCorrelation, w.blend != nil && k.correlation() > stuckCorrelation
		if k.walled || !continuous || w.dimension() > maxDifferenced || !slow || jumpsWell && !stuck {
			return false
		}
		// Jumps would hide that slices are stuck, so then it is better to keep NUTS and let it diverge.
		w.method, w.final = NUTS, stuck
	case *hamiltonian:
		// Slices narrow to fit a neck that trajectories cannot enter. In many dimensions they would be too slow.
		if k.chain.LateDivergences == 0 || firstChoice(w.model, w.options) == NUTS {
			return false
		}
		w.method, w.final = Slice, true
	}
	w.settle()
	return true
}

// jumpsSuffice reports whether the proposal is unlikely to miss a tail: the posterior is
// close to normal, or has bounds and was tempered from its own prior, which covers it.
func (w *walker) jumpsSuffice() bool {
	_, drawsPrior := w.model.(models.PriorSampler)
	return w.normal || drawsPrior && w.part.start == nil && w.allBounded()
}

// newBlend refines the population's proposal. Where there may be tails, it goes on for as many rounds as are cheap.
func (w *walker) newBlend() *blend {
	if w.jumpsSuffice() {
		return newBlend(w.population, w.warmup(), maxRefinements, false)
	}
	return newBlend(w.population, w.warmup(), min(max(1, 16/w.dimension()), maxRefinements), true)
}

// localShare returns the chance that a draw has a local step as well as jumps.
func (w *walker) localShare() float64 {
	if w.method == Slice && w.blend.acceptance >= poorAcceptance {
		return 0.4
	}
	return 1
}
