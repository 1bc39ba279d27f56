package sampler

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/mcmc/mcmc/models"
)

// atRandomPoints calls check with states all over a model of every continuous support.
func atRandomPoints(t *testing.T, model models.Model, check func(*target, *state)) {
	t.Helper()
	target := newTarget(t.Context(), model, NewRand(1, 0))
	s := &target.newStates(1)[0]
	for range 200 {
		fromNear{target}.draw(s)
		target.evaluate(s)
		check(target, s)
	}
}

func TestTransformsInvertAndHaveTheirJacobians(t *testing.T) {
	atRandomPoints(t, everySupport(0).Model, func(target *target, s *state) {
		dim := len(s.u)
		back, x := make([]float64, dim), make([]float64, len(s.x))
		if !target.unconstrain(back, s.x, nil) || !floats.EqualApprox(back, s.u, 1e-9) {
			t.Fatalf("%v came back as %v", s.u, back)
		}
		jacobian := mat.NewDense(dim, dim, nil)
		fd.Jacobian(jacobian, func(dst, u []float64) {
			target.constrain(x, u, target.scratch)
			copy(dst, x) // all but the last element of the simplex
		}, s.u, &fd.JacobianSettings{Formula: fd.Central})
		if want, _ := mat.LogDet(jacobian); math.Abs(s.logJacobian-want) > 1e-6 {
			t.Fatalf("at %v the log Jacobian is %g, not %g", s.u, s.logJacobian, want)
		}
	})
}

func TestFarCoordinatesNeverReachABound(t *testing.T) {
	space := newSpace(everySupport(0).Params())
	x, scratch := make([]float64, 7), make([]float64, 6)
	for i := 1; i < 6; i++ {
		for _, far := range []float64{-1e300, -800, 800, 1e300, math.NaN()} {
			u := make([]float64, 6)
			if u[i] = far; space.constrain(x, u, scratch) > math.Inf(-1) {
				t.Errorf("%v is allowed, and gives %v", u, x)
			}
		}
	}
}

// withPrior moves part of a smooth model's density into its prior.
type withPrior struct{ smooth }

func (m withPrior) Clone() models.Model { return withPrior{m.smooth.Clone().(smooth)} }

func (m withPrior) LogDensity(x []float64) (float64, float64) { return m.Gradient(m.unused, x) }

func (m withPrior) Gradient(dst, x []float64) (prior, likelihood float64) {
	return -x[0] * x[0], m.density(dst, x) + x[0]*x[0]
}

func (m withPrior) PriorGradient(dst, x []float64) {
	clear(dst)
	dst[0] = -2 * x[0]
}

func TestGradientsInFreeCoordinates(t *testing.T) {
	model := withPrior{everySupport(0).Model.(smooth)}
	for _, power := range []float64{1, 0.3} {
		for _, model := range []models.Model{model, blind(model)} {
			atRandomPoints(t, model, func(target *target, s *state) {
				target.power = power
				d, got, u := newDifferentiator(target), make([]float64, len(s.u)), slices.Clone(s.u)
				want := fd.Gradient(nil, func(u []float64) float64 {
					copy(s.u, u)
					target.evaluate(s)
					return s.density
				}, u, &fd.Settings{Formula: fd.Central})
				for _, d.scales = range []*[]float64{nil, new(slices.Repeat([]float64{1}, len(u)))} {
					if d.Gradient(got, u); !floats.EqualApprox(got, want, 1e-4) {
						t.Fatalf("with power %g and exact %v, the gradient is %v, not %v", power, d.exact, got, want)
					}
				}
			})
		}
	}
}

func TestEvaluatingAlongOneCoordinate(t *testing.T) {
	atRandomPoints(t, everySupport(0).Model, func(target *target, s *state) {
		both := target.newStates(2)
		along, whole := &both[0], &both[1]
		along.copyFrom(s)
		for i := range s.u {
			target.evaluateAlong(along, s, i, target.rng.NormFloat64())
			whole.copyFrom(along)
			if target.evaluate(whole); math.Abs(along.density-whole.density) > 1e-9 {
				t.Fatalf("along %d the density is %g, not %g", i, along.density, whole.density)
			}
			target.copyAlong(along, s, i)
		}
	})
}
