package modeltest

import (
	"cmp"
	"math"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// maxCoordinates is how many coordinates are tried at each point.
const maxCoordinates = 100

func (s *subject) checkGradient(model models.Differentiable) error {
	for _, p := range s.points {
		gradient := unset(len(p.x))
		prior, likelihood := model.Gradient(gradient, p.x)
		if err := cmp.Or(s.agrees(p, prior, likelihood), s.checkSlopes(p, gradient, 1)); err != nil {
			return err
		}
	}
	return nil
}

func (s *subject) checkPriorGradient(model models.PriorDifferentiable) error {
	for _, p := range s.points {
		gradient := unset(len(p.x))
		model.PriorGradient(gradient, p.x)
		if err := s.checkSlopes(p, gradient, 0); err != nil {
			return err
		}
	}
	return nil
}

// checkSlopes holds a gradient to that of the log prior plus power times the log likelihood.
func (s *subject) checkSlopes(p point, gradient []float64, power float64) error {
	for _, i := range s.some(len(p.x), maxCoordinates) {
		if s.scalars[i].Kind == models.KindInteger {
			continue
		}
		slope, along := gradient[i], s.scalars[i].Name
		if j := s.partner(i); j != i {
			slope, along = slope-gradient[j], along+" less that along "+s.scalars[j].Name
		}
		if !vec.Finite(slope) {
			return s.faultAt(p.x, "the slope along %s is %g; every element must be set, not added to", along, slope)
		}
		if closest, ok := s.confirm(p, i, slope, power); !ok {
			return s.faultAt(p.x, "the slope along %s is %.7g, but finite differences give %.7g", along, slope, closest)
		}
	}
	return nil
}

// confirm holds a slope to central differences. No one step suits every scale, kink and edge of the
// support, so it tries ever shorter ones, until rounding would let a wrong slope pass.
func (s *subject) confirm(p point, i int, slope, power float64) (closest float64, ok bool) {
	const tolerance, shrinkage, steps = 1e-4, 4, 24
	rounding := 1e-14 * (1 + math.Abs(p.prior) + power*math.Abs(p.likelihood))
	// A slope near zero is a difference of larger terms, so its error is not relative.
	negligible := 1e-6 / (1 + math.Abs(p.x[i]))
	closest = math.NaN()
	for n, h := 0, 0.01*(1+math.Abs(p.x[i])); n < steps; n, h = n+1, h/shrinkage {
		above, below := s.shifted(p.x, i, h), s.shifted(p.x, i, -h)
		if above == nil || below == nil || above[i] == below[i] {
			continue
		}
		a, b := s.evaluate(above), s.evaluate(below)
		rise, run := (a.prior-b.prior)+power*(a.likelihood-b.likelihood), above[i]-below[i]
		if !vec.Finite(rise) {
			continue
		}
		if math.Abs(rise-slope*run) <= tolerance*math.Abs(rise)+negligible*run+rounding {
			return slope, true
		}
		if !(math.Abs(closest-slope) < math.Abs(rise/run-slope)) {
			closest = rise / run
		}
		if math.Abs(rise-slope*run) < 10*shrinkage*rounding {
			break
		}
	}
	// A point on the edge of the support has no central difference.
	return closest, math.IsNaN(closest)
}
