package gridref_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

type distribution interface {
	LogProb(float64) float64
	Mean() float64
	StdDev() float64
	Quantile(float64) float64
}

// scaled is a model whose posterior is d and whose log evidence is -7.
func scaled(d distribution, p models.Param) models.Model {
	return models.Func(func(x []float64) (float64, float64) { return d.LogProb(x[0]), -7 }, p)
}

func integrate(t testing.TB, m models.Model, options gridref.Options) *gridref.Result {
	t.Helper()
	result, err := gridref.Integrate(t.Context(), m, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// covers checks that an estimate's own error holds the truth, and is no larger than a limit.
func covers(t *testing.T, what string, got gridref.Estimate, want, limit float64) {
	t.Helper()
	if !(math.Abs(got.Value-want) <= got.Error && got.Error <= limit) {
		t.Errorf("%s = %.10g ± %.2g, want %.10g and an error under %.2g", what, got.Value, got.Error, want, limit)
	}
}

func matches(t *testing.T, s gridref.Summary, d distribution, tolerance float64) {
	t.Helper()
	covers(t, "mean", s.Mean, d.Mean(), tolerance*d.StdDev())
	covers(t, "sd", s.SD, d.StdDev(), 3*tolerance*d.StdDev())
	for p, quantile := range map[float64]gridref.Estimate{0.05: s.Q5, 0.5: s.Q50, 0.95: s.Q95} {
		covers(t, "quantile", quantile, d.Quantile(p), max(tolerance, 0.01)*d.StdDev())
	}
}

func TestKnownDistributions(t *testing.T) {
	for name, c := range map[string]struct {
		distribution
		param models.Param
	}{
		"normal":               {distuv.Normal{Mu: 3, Sigma: 2}, models.Real("x")},
		"far and narrow":       {distuv.Normal{Mu: -4e6, Sigma: 0.01}, models.Real("x")},
		"tiny":                 {distuv.Normal{Mu: 1e-9, Sigma: 1e-10}, models.Real("x")},
		"a needle in bounds":   {distuv.Normal{Mu: 31.4, Sigma: 1e-4}, models.Bounded("x", 0, 1000)},
		"heavy tails":          {distuv.StudentsT{Mu: 1, Sigma: 1, Nu: 5}, models.Real("x")},
		"a kink":               {distuv.Laplace{Mu: 0.3, Scale: 1}, models.Real("x")},
		"gamma":                {distuv.Gamma{Alpha: 3, Beta: 1}, models.Positive("x")},
		"infinite at a bound":  {distuv.Gamma{Alpha: 0.5, Beta: 2}, models.Positive("x")},
		"mostly at a bound":    {distuv.Gamma{Alpha: 0.05, Beta: 1}, models.Positive("x")},
		"spikes at two bounds": {distuv.Beta{Alpha: 0.1, Beta: 0.5}, models.Bounded("x", 0, 1)},
		"skewed":               {distuv.LogNormal{Mu: 5, Sigma: 1}, models.Positive("x")},
		"highest at its bound": {distuv.Beta{Alpha: 1, Beta: 4}, models.Bounded("x", 0, 1)},
		"an edge inside":       {distuv.Exponential{Rate: 1}, models.Bounded("x", -3.3, 60)},
	} {
		t.Run(name, func(t *testing.T) {
			result := integrate(t, scaled(c.distribution, c.param), gridref.Options{})
			matches(t, result.Summaries[0], c.distribution, 1e-3)
			covers(t, "log evidence", result.LogEvidence, -7, 1e-3)
			if !result.Converged {
				t.Error("not converged")
			}
		})
	}
}

func TestMassOutOfReachIsNotPassed(t *testing.T) {
	improper := models.Func(func(x []float64) (float64, float64) { return -math.Log(x[0]), -x[0] }, models.Positive("x"))
	for name, m := range map[string]models.Model{
		"too near zero for a float64": scaled(distuv.Gamma{Alpha: 0.001, Beta: 10}, models.Positive("x")),
		"too near one":                scaled(distuv.Beta{Alpha: 10, Beta: 0.1}, models.Bounded("x", 0, 1)),
		"no variance":                 scaled(distuv.StudentsT{Sigma: 1, Nu: 2}, models.Real("x")),
		"improper at zero":            improper,
	} {
		if result := integrate(t, m, gridref.Options{}); result.Converged {
			t.Errorf("%s: converged on %+v", name, result.Summaries[0])
		}
	}
}

func TestUpperBoundAlone(t *testing.T) {
	d := distuv.Gamma{Alpha: 3, Beta: 1}
	m := models.Func(func(x []float64) (float64, float64) { return d.LogProb(5 - x[0]), 0 }, models.Bounded("x", math.Inf(-1), 5))
	s := integrate(t, m, gridref.Options{}).Summaries[0]
	covers(t, "mean", s.Mean, 2, 1e-6)
	covers(t, "5%", s.Q5, 5-d.Quantile(0.95), 1e-3)
	if math.Abs(s.Mode-3) > 1e-2 {
		t.Errorf("mode = %g, want 3", s.Mode)
	}
}

func TestAnyPlaceAndScale(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		sigma := math.Pow(10, 16*rng.Float64()-8)
		d := distuv.Normal{Mu: sigma * rng.NormFloat64() * math.Pow(10, 4*rng.Float64()), Sigma: sigma}
		matches(t, integrate(t, scaled(d, models.Real("x")), gridref.Options{}).Summaries[0], d, 1e-5)
	}
}

// chained is a normal posterior with unit variances, means 1, 2, ... and a correlation between neighbours.
func chained(dimension int, correlation float64) models.Model {
	noise := distuv.Normal{Sigma: math.Sqrt(1 - correlation*correlation)}
	return models.Func(func(x []float64) (prior, likelihood float64) {
		for i := 1; i < dimension; i++ {
			likelihood += noise.LogProb(x[i] - float64(i+1) - correlation*(x[i-1]-float64(i)))
		}
		return distuv.UnitNormal.LogProb(x[0] - 1), likelihood
	}, models.Real("x").Array(dimension))
}

func TestCorrelatedParameters(t *testing.T) {
	for dimension, correlation := range map[int]float64{2: 0.99, 3: 0.9, 4: 0.6} {
		result := integrate(t, chained(dimension, correlation), gridref.Options{})
		for i, s := range result.Summaries {
			matches(t, s, distuv.Normal{Mu: float64(i + 1), Sigma: 1}, 0.05)
		}
		covers(t, "log evidence", result.LogEvidence, 0, 0.01)
	}
}

func TestDensitiesOfOneAndTwoParameters(t *testing.T) {
	m := chained(2, 0.8)
	posterior := integrate(t, m, gridref.Options{}).Posterior()
	curve := posterior.Marginal(1)
	for k, x := range curve.X {
		if want := distuv.UnitNormal.Prob(x - 2); math.Abs(curve.Y[k]-want) > 1e-4 {
			t.Fatalf("marginal at %g = %g, want %g", x, curve.Y[k], want)
		}
	}
	surface := posterior.Joint(1, 0)
	for j, first := range surface.Y.Centres() {
		for i, second := range surface.X.Centres() {
			prior, likelihood := m.LogDensity([]float64{first, second})
			if got, want := surface.Row(j)[i], math.Exp(prior+likelihood); math.Abs(got-want) > 1e-3 {
				t.Fatalf("joint at (%g, %g) = %g, want %g", first, second, got, want)
			}
		}
	}
	points := posterior.Points()
	if mean := vec.Dot(points.Weights, points.Columns[1]); math.Abs(mean-2) > 1e-4 {
		t.Errorf("the points' mean is %g, want 2", mean)
	}
}

func TestASecondModeIsKept(t *testing.T) {
	for _, c := range []struct{ share, distance, width float64 }{{0.1, 40, 1}, {0.001, 30, 1}, {0.3, 25, 0.2}} {
		params := []models.Param{models.Bounded("x", -60, 60), models.Real("x")}
		if c.width < 1 {
			// Without bounds, nodes thin out with distance, and a sharper mode can hide under the main one's tail.
			params = params[:1]
		}
		for _, param := range params {
			main, second := distuv.UnitNormal, distuv.Normal{Mu: c.distance, Sigma: c.width}
			m := models.Func(func(x []float64) (float64, float64) {
				a := math.Log1p(-c.share) + main.LogProb(x[0]) + main.LogProb(x[1])
				b := math.Log(c.share) + second.LogProb(x[0]) + second.LogProb(-x[1])
				return 0, max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b)))
			}, param.Array(2))
			result := integrate(t, m, gridref.Options{})
			covers(t, "mean", result.Summaries[0].Mean, c.share*c.distance, 1e-3)
			covers(t, "mean", result.Summaries[1].Mean, -c.share*c.distance, 1e-3)
		}
	}
}

func TestDiscreteParameter(t *testing.T) {
	count := distuv.Binomial{N: 12, P: 0.3}
	m := models.Func(func(x []float64) (float64, float64) {
		return count.LogProb(x[0]) + distuv.UnitNormal.LogProb(x[1]-x[0]), 0
	}, models.Integer("k", 0, 12), models.Real("x"))
	result := integrate(t, m, gridref.Options{})
	covers(t, "mean of k", result.Summaries[0].Mean, count.Mean(), 1e-6)
	covers(t, "sd of x", result.Summaries[1].SD, math.Sqrt(count.Variance()+1), 1e-6)
	if s := result.Summaries[0]; s.Mode != 3 || s.Q50.Value != 4 {
		t.Errorf("k has mode %g and median %g, want 3 and 4", s.Mode, s.Q50.Value)
	}
	if got := result.Posterior().Marginal(0).Y[5]; math.Abs(got-count.Prob(5)) > 1e-6 {
		t.Errorf("P(k = 5) = %g, want %g", got, count.Prob(5))
	}
}

func TestPlainGrid(t *testing.T) {
	d := distuv.Beta{Alpha: 2, Beta: 5}
	m := scaled(d, models.Bounded("x", 0, 1))
	coarse, fine := integrate(t, m, gridref.Options{Nodes: 4}), integrate(t, m, gridref.Options{Nodes: 200})
	if coarse.Converged || !fine.Converged || fine.Shape[0] != 200 {
		t.Errorf("4 nodes converged: %v; %d nodes converged: %v", coarse.Converged, fine.Shape[0], fine.Converged)
	}
	covers(t, "coarse mean", coarse.Summaries[0].Mean, d.Mean(), 1)
	matches(t, fine.Summaries[0], d, 1e-3)
	matches(t, integrate(t, chained(2, 0.5), gridref.Options{Nodes: 60}).Summaries[0], distuv.Normal{Mu: 1, Sigma: 1}, 1e-2)
}

func TestResultDoesNotDependOnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := integrate(t, chained(3, 0.5), gridref.Options{})
	runtime.GOMAXPROCS(3)
	three := integrate(t, chained(3, 0.5), gridref.Options{})
	if !reflect.DeepEqual(one.Summaries, three.Summaries) || !reflect.DeepEqual(one.Posterior().Points(), three.Posterior().Points()) {
		t.Error("one core and three give different results")
	}
}

func TestRefusals(t *testing.T) {
	constant := func(value float64, params ...models.Param) models.Model {
		return models.Func(func([]float64) (float64, float64) { return 0, value }, params...)
	}
	unit := models.Bounded("x", 0, 1)
	for want, c := range map[string]struct {
		model   models.Model
		options gridref.Options
	}{
		"limit is 8 axes; use a sampler": {model: constant(0, unit.Array(9))},
		"it has 1e+18 nodes":             {constant(0, unit.Array(6)), gridref.Options{Nodes: 1000}},
		"may be improper":                {model: constant(0, models.Real("x"))},
		"zero at every node":             {model: constant(math.Inf(-1), unit)},
		"must give numbers or -Inf":      {model: constant(math.NaN(), unit)},
		"cannot cover the simplex":       {model: constant(0, models.Simplex("p", 3))},
		"needs from 3":                   {constant(0, unit), gridref.Options{Nodes: 2}},
		"the model panicked: broken":     {model: models.Func(func([]float64) (float64, float64) { panic("broken") }, unit)},
	} {
		if _, err := gridref.Integrate(t.Context(), c.model, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m := models.Func(func([]float64) (float64, float64) { cancel(); return 0, 0 }, models.Bounded("x", 0, 1).Array(5))
	if _, err := gridref.Integrate(ctx, m, gridref.Options{Nodes: 100}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
