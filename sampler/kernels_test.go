package sampler

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/models"
)

// everySupport has a parameter of each continuous kind. With tilt, its density is no longer that of its facts.
func everySupport(tilt float64) known {
	gamma, beta := distuv.Gamma{Alpha: 3, Beta: 1}, distuv.Beta{Alpha: 2, Beta: 5}
	return known{
		newSmooth(func(g, x []float64) float64 {
			above, below, share := x[1]-1, -2-x[2], (x[3]-10)/4
			g[0], g[1], g[2], g[3] = -(x[0]-5)/4, (2+tilt)/above-1, 1-2/below, (1/share-4/(1-share))/4
			g[4], g[5], g[6] = 1/x[4], 0, 3/x[6]
			return -(x[0]-5)*(x[0]-5)/8 + (2+tilt)*math.Log(above) - above - below +
				math.Log(below*below*share*x[4]) + 4*math.Log(1-share) + 3*math.Log(x[6])
		}, models.Real("real"), models.Bounded("above", 1, math.Inf(1)), models.Bounded("below", math.Inf(-1), -2), models.Bounded("between", 10, 14), models.Simplex("p", 3)),
		slices.Concat(
			quantiles(0, distuv.Normal{Mu: 5, Sigma: 2}.Quantile),
			quantiles(1, func(p float64) float64 { return 1 + gamma.Quantile(p) }),
			quantiles(2, func(p float64) float64 { return -2 - gamma.Quantile(1-p) }),
			quantiles(3, func(p float64) float64 { return 10 + 4*beta.Quantile(p) }),
			quantiles(4, beta.Quantile),
			quantiles(6, distuv.Beta{Alpha: 4, Beta: 3}.Quantile),
		),
	}
}

func TestKernelsSampleEverySupport(t *testing.T) {
	skipIfShort(t)
	for _, method := range Methods() {
		options := Options{Method: method, Draws: 3000}
		if method == Metropolis {
			options.Thin = 20
		}
		// The control draws from Gamma(3.3) where the facts are those of Gamma(3).
		for _, tilt := range []float64{0, 0.3} {
			k := everySupport(tilt)
			r := mustRun(t, k.Model, options)
			if wrong := k.refute(r); (wrong != "") != (tilt != 0) || !r.Mixed {
				t.Errorf("%s with a tilt of %g: %s %q", method, tilt, wrong, r.Verdict.Warnings)
			}
		}
	}
}

func TestKernelsSampleDiscreteParameters(t *testing.T) {
	for _, method := range []Method{Auto, Metropolis, Slice} {
		if wrong := stepped().refute(mustRun(t, stepped().Model, Options{Method: method})); wrong != "" {
			t.Errorf("%s: %s", method, wrong)
		}
	}
}

// Doubling from a narrow width spans both modes of this density, and is biased unless its steps are checked for reversibility.
func TestSliceDoublesReversibly(t *testing.T) {
	model := models.Func(func(x []float64) (float64, float64) {
		return 0, math.Log(distuv.Normal{Sigma: 0.1}.Prob(x[0]) + distuv.Normal{Mu: 3, Sigma: 1}.Prob(x[0]))
	}, models.Real("x"))
	k := newSlicer(newTarget(t.Context(), model, NewRand(1, 0)), 0)
	k.widths[0] = 0.3
	s, draws := &k.newStates(1)[0], make([]float64, 100_000)
	k.evaluate(s)
	for i := range draws {
		k.step(s)
		draws[i] = s.x[0]
	}
	r := &Result{Coordinates: []diagnostics.Draws{{draws}}}
	if wrong := (known{facts: []fact{{0, 0.5, (1 + distuv.UnitNormal.CDF(-2.5)) / 2}}}).refute(r); wrong != "" {
		t.Error(wrong)
	}
}

func newWalker(t *testing.T, model models.Model, method Method, rng *rand.Rand) *walker {
	t.Helper()
	kernel, err := newKernel(context.Background(), part{model: model}, Options{Method: method, power: 1}, rng)
	if err != nil {
		t.Fatal(err)
	}
	return kernel.(*walker)
}

// routes has a model for each way through warm-up.
func routes() map[string]models.Model {
	return map[string]models.Model{
		"peaks": twoModes(2, 20, -20).Model, "long tails": blind(cauchy(2).Model), "every support": everySupport(0).Model, "neck": funnel(9).Model,
		"peaks in many dimensions": twoModes(30, 0, 10).Model, "far from normal": cauchy(13).Model, "low rank": ridge(30, 0.9).Model, "finite differences": blind(ridge(25, 0.99).Model), "discrete": stepped().Model,
	}
}

// A walker is made anew from its saved state at ever longer intervals, and at every change of phase.
func TestEveryRouteResumesAndStepsWithoutAllocating(t *testing.T) {
	for name, model := range routes() {
		for _, method := range Methods() {
			if method != Auto && name != "peaks" {
				continue
			}
			t.Run(fmt.Sprint(name, "/", method), func(t *testing.T) {
				rng := NewRand(1, 0)
				whole, broken := newWalker(t, model, method, NewRand(1, 0)), newWalker(t, model, method, rng)
				resume := func() {
					saved, err := snapshot.Save(broken.persist)
					broken = newWalker(t, model, method, rng)
					if err := errors.Join(err, broken.UnmarshalBinary(saved)); err != nil {
						t.Fatal(err)
					}
				}
				for i, next, done := 0, 0, false; !done; i++ {
					phase, local := whole.phase, whole.local
					done, _ = whole.Warm()
					if _, err := broken.Warm(); err != nil {
						t.Fatal(err)
					}
					if i == next || done || phase != whole.phase || local != whole.local {
						next = i + 1 + min(i/10, 200)
						resume()
					}
				}
				want, got := make([]float64, len(whole.state.x)), make([]float64, len(whole.state.x))
				for range 20 {
					a, _ := whole.Step(want)
					b, _ := broken.Step(got)
					if resume(); a != b || !slices.Equal(got, want) || whole.audit() != broken.audit() {
						t.Fatalf("%s: the resumed walker is at %v, not %v", whole, got, want)
					}
				}
				// The count is rounded down, which excuses the copy of the first point where the model gives NaN.
				if n := testing.AllocsPerRun(10, func() {
					for range 100 {
						_, _ = whole.Step(want)
					}
				}); n > 0 {
					t.Errorf("%s: 100 steps allocate %g times", whole, n)
				}
			})
		}
	}
}
