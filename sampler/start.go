package sampler

import (
	"fmt"
	"math"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// A startingDensity is wide and easy to draw from. It need not be normalised.
type startingDensity interface {
	// draw sets the free coordinates of s, and reports whether they are usable.
	draw(s *state) bool
	logDensity(s *state) float64
}

// fromPrior starts from the model's own prior.
type fromPrior struct {
	*target
	prior models.PriorSampler
}

func (p fromPrior) draw(s *state) bool {
	p.prior.DrawPrior(s.x, p.rng)
	return p.unconstrain(s.u, s.x, p.rng)
}

func (fromPrior) logDensity(s *state) float64 { return s.prior + s.logJacobian }

// fromAnywhere starts from a heavy-tailed density around some free coordinates.
// Between two bounds it is close to uniform.
type fromAnywhere struct {
	*target
	centre []float64
}

// spread scales Student's t with two degrees of freedom, whose quantiles have a closed form.
const spread = 1.5

func (a fromAnywhere) draw(s *state) bool {
	for i, centre := range a.centre {
		p := a.rng.Float64()
		s.u[i] = centre + spread*(2*p-1)/math.Sqrt(2*p*(1-p))
	}
	return true
}

func (a fromAnywhere) logDensity(s *state) float64 {
	for i, centre := range a.centre {
		z := (s.u[i] - centre) / spread
		a.scratch[i] = 2 + z*z
	}
	return -1.5 * vec.SumLog(a.scratch)
}

// scatter draws states where the posterior is positive: from the prior if the model can draw
// from it, and failing that from anywhere. A given point is one of them, and centres the search.
func (t *target) scatter(states []state, given []float64) error {
	const triesForEach, leastTries = 20, 2000
	centre := make([]float64, t.dimension())
	if given != nil {
		if err := t.place(&states[0], given); err != nil {
			return err
		}
		copy(centre, states[0].u)
	}
	starts := []startingDensity{fromAnywhere{t, centre}}
	if prior, ok := t.model.(models.PriorSampler); ok && given == nil {
		starts = []startingDensity{fromPrior{t, prior}, starts[0]}
	}

	t.beta = 0
	for _, t.start = range starts {
		found := 0
		if given != nil {
			t.evaluate(&states[0])
			found++
		}
		for tries := max(triesForEach*len(states), leastTries); tries > 0 && found < len(states) && t.failure() == nil; tries-- {
			if s := &states[found]; t.start.draw(s) {
				if t.evaluate(s); s.density > math.Inf(-1) {
					found++
				}
			}
		}
		if _, last := t.start.(fromAnywhere); found == len(states) || found > 0 && last {
			for i := found; i < len(states); i++ {
				states[i].copyFrom(&states[i%found])
			}
			return nil
		}
	}
	if err := t.failure(); err != nil {
		return err
	}
	last := &states[0]
	return fmt.Errorf("found no point to start from in %d tries: at %s the log prior is %g and the log likelihood %g; "+
		"check the model and its bounds, or give a starting point", t.evaluations, models.FormatPoint(t.params, last.x), last.prior, last.likelihood)
}

// place moves a state to a point that the user gave.
func (t *target) place(s *state, x []float64) error {
	if !t.unconstrain(s.u, x, t.rng) {
		return fmt.Errorf("the starting point %s is not strictly inside the parameters' bounds", models.FormatPoint(t.params, x))
	}
	if t.evaluate(s); math.IsInf(s.density, -1) {
		return fmt.Errorf("cannot start from %s: the log prior is %g and the log likelihood %g",
			models.FormatPoint(t.params, x), s.prior, s.likelihood)
	}
	return nil
}
