package sampler

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/nuts"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// A differentiator gives a target's gradient in free coordinates: from the model's if it can, and otherwise by finite differences.
type differentiator struct {
	*target
	exact bool
	// scales, if it is set, leads to the target's width along each coordinate, which sizes the differences.
	scales *[]float64
	// at is where the gradient was last taken. The slopes are in natural units.
	at                  state
	slopes, priorSlopes []float64
}

func newDifferentiator(t *target) *differentiator {
	d := &differentiator{target: t, exact: hasGradient(t.model, t.power), at: t.newStates(1)[0]}
	d.slopes, d.priorSlopes = make([]float64, len(d.at.x)), make([]float64, len(d.at.x))
	return d
}

// hasGradient reports whether a model gives the gradient of its density, with the likelihood raised to a power.
func hasGradient(model models.Model, power float64) bool {
	_, whole := model.(models.Differentiable)
	_, apart := model.(models.PriorDifferentiable)
	return whole && (power == 1 || apart) && firstDiscrete(model) < 0
}

// firstDiscrete returns the index of a discrete parameter, or -1.
func firstDiscrete(model models.Model) int {
	return slices.IndexFunc(model.Params(), func(p models.Param) bool { return p.Kind == models.KindInteger })
}

// Gradient implements [nuts.Target].
func (d *differentiator) Gradient(dst, u []float64) nuts.Density {
	if copy(d.at.u, u); d.exact {
		d.differentiate(dst)
	} else {
		d.difference(dst)
	}
	return nuts.Density{Log: d.at.density, Prior: d.at.prior, Likelihood: d.at.likelihood}
}

func (d *differentiator) differentiate(dst []float64) {
	s := &d.at
	if s.logJacobian = d.constrain(s.x, s.u, d.scratch); !d.admit(s) {
		return
	}
	s.prior, s.likelihood = d.model.(models.Differentiable).Gradient(d.slopes, s.x)
	if d.weigh(s); math.IsInf(s.density, -1) {
		return
	}
	if d.power != 1 {
		d.model.(models.PriorDifferentiable).PriorGradient(d.priorSlopes, s.x)
		vec.Affine(d.slopes, d.slopes, d.power, 0)
		vec.AddScaled(d.slopes, d.priorSlopes, 1-d.power)
	}
	d.pullBack(dst, d.slopes, s.x, s.u, d.scratch)
}

func (d *differentiator) difference(dst []float64) {
	s := &d.at
	if d.evaluate(s); math.IsInf(s.density, -1) {
		return
	}
	d.candidate.copyFrom(s)
	beside := func(i int, u float64) float64 {
		d.evaluateAlong(&d.candidate, s, i, u)
		return d.candidate.density
	}
	for i, u := range s.u {
		// Without a scale, the step may be long for its coordinate. Central differences bear that, at twice the cost.
		if d.scales == nil {
			step := 1e-5 * (1 + math.Abs(u))
			dst[i] = (beside(i, u+step) - beside(i, u-step)) / (2 * step)
		} else {
			above := u + max(1e-6*(*d.scales)[i], 1e-14*math.Abs(u))
			dst[i] = (beside(i, above) - s.density) / (above - u)
		}
		d.copyAlong(&d.candidate, s, i)
	}
}
