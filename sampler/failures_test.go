package sampler

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
)

// oneNumber is a model of x, from its log density and slope.
func oneNumber(p func(string) models.Param, density func(x float64) (logDensity, slope float64)) smooth {
	return newSmooth(func(g, x []float64) (logDensity float64) {
		logDensity, g[0] = density(x[0])
		return logDensity
	}, p("x"))
}

func wantError(t *testing.T, model models.Model, options Options, parts ...string) {
	t.Helper()
	result, err := Run(t.Context(), model, options)
	if result != nil || err == nil || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(err.Error(), part) }) {
		t.Errorf("%s: the error is %v, and should hold %q", options.Method, err, parts)
	}
}

func wantMean(t *testing.T, r *Result, want float64) {
	t.Helper()
	if s := r.Summaries[0]; !(math.Abs(s.Mean-want) < maxError*s.MCSEMean) {
		t.Errorf("%s: the mean is %.3f ± %.3f, not %g", r.Description, s.Mean, s.MCSEMean, want)
	}
}

func TestSliceSamplerEndsOnAFlatOrPointDensity(t *testing.T) {
	for want, density := range map[string]func(float64) float64{
		"no end to the density along x": func(float64) float64 { return 0 },
		"cannot move x":                 func(x float64) float64 { return math.Log(max(0, 1-1e300*math.Abs(x-1))) },
	} {
		calls := 0
		model := models.Func(func(x []float64) (float64, float64) { calls++; return 0, density(x[0]) }, models.Real("x"))
		if wantError(t, model, Options{Method: Slice, Start: []float64{1}}, "chain ", want); calls > 100_000 {
			t.Errorf("%s after %d evaluations", want, calls)
		}
	}
}

func TestNaNIsRejectedCountedAndShown(t *testing.T) {
	model := oneNumber(models.Real, func(x float64) (float64, float64) { return math.Log(x) - x, 1/x - 1 })
	for _, method := range Methods() {
		r := mustRun(t, model, Options{Method: method, Start: []float64{1}})
		wantMean(t, r, 2)
		if warnings := fmt.Sprint(r.Verdict.Warnings); !strings.Contains(warnings, "NaN or +Inf at") || !strings.Contains(warnings, "The first was at x=-") {
			t.Errorf("%s: %s", method, warnings)
		}
	}
}

func TestNoStartIsAnErrorThatNamesAPoint(t *testing.T) {
	for _, method := range Methods() {
		for _, value := range []float64{math.NaN(), math.Inf(-1)} {
			model := oneNumber(models.Real, func(float64) (float64, float64) { return value, 0 })
			wantError(t, model, Options{Method: method}, "no point to start from", "x=")
			wantError(t, model, Options{Method: method, Start: []float64{3}}, "cannot start from x=3")
		}
	}
	broken := func(g, x []float64) float64 { g[0] = math.NaN(); return -x[0] * x[0] }
	for _, method := range []Method{Auto, NUTS} {
		for _, dim := range []int{1, 30} {
			wantError(t, newSmooth(broken, models.Real("x").Array(dim)), Options{Method: method}, "gradient is NaN", "x[1]=")
		}
	}
	wantError(t, newSmooth(broken, models.Real("x")), Options{Method: NUTS, Start: []float64{3}}, "gradient is NaN", "x=3")
}

func TestNUTSSaysWhatItLacks(t *testing.T) {
	wantError(t, blind(unitNormals(2)), Options{Method: NUTS}, "needs a gradient")
	wantError(t, stepped().Model, Options{Method: NUTS}, "discrete parameter k")
}

func TestImproperPosteriorDoesNotPass(t *testing.T) {
	model := oneNumber(models.Real, func(x float64) (float64, float64) { return -math.Log1p(math.Exp(-x)), 1 / (1 + math.Exp(x)) })
	for _, method := range []Method{Auto, Metropolis, NUTS} {
		if r := mustRun(t, model, Options{Method: method, MaxDraws: 1000}); r.Verdict.Converged {
			t.Errorf("%s passed", method)
		}
	}
	wantError(t, model, Options{Method: Slice}, "may be improper")
}

func TestChainsFromOneSeedAndStartDiffer(t *testing.T) {
	for _, method := range Methods() {
		r := mustRun(t, unitNormals(1), Options{Method: method, Start: []float64{1}})
		chains := r.Draws[0]
		for i := range chains {
			if slices.ContainsFunc(chains[:i], func(other []float64) bool { return other[len(other)-1] == chains[i][len(other)-1] }) {
				t.Errorf("%s: chain %d ends where another does", method, i+1)
			}
		}
		copies := []diagnostics.Draws{{chains[0], chains[0], chains[0], chains[0]}}
		if v := diagnostics.Judge(r.Names, copies, diagnostics.SummariseAll(copies), r.Targets); !strings.Contains(fmt.Sprint(v.Warnings), "identical") {
			t.Errorf("four copies of a chain draw the warnings %q", v.Warnings)
		}
	}
}

func TestGammaKeepsItsJacobian(t *testing.T) {
	model := oneNumber(models.Positive, func(x float64) (float64, float64) { return 2*math.Log(x) - x, 2/x - 1 })
	for _, method := range Methods() {
		wantMean(t, mustRun(t, model, Options{Method: method}), 3)
	}
}

func TestPanicIsAnError(t *testing.T) {
	wantError(t, models.Func(func(x []float64) (float64, float64) { return x[1], 0 }, models.Real("x")), Options{}, "the model panicked", "index out of range")
}

func TestMassThatNumbersCannotReachIsFlagged(t *testing.T) {
	for name, model := range map[string]models.Model{
		"improper at zero": oneNumber(models.Positive, func(x float64) (float64, float64) { return -math.Log(x) - x, -1/x - 1 }),
		"Beta(10, 0.01)": models.Func(func(x []float64) (float64, float64) { return 0, 9*math.Log(x[0]) - 0.99*math.Log1p(-x[0]) },
			models.Bounded("x", 0, 1)),
	} {
		r, err := Run(t.Context(), model, Options{})
		if err != nil || r.Verdict.Converged || !strings.Contains(r.Verdict.Warnings[0], "piles up") {
			t.Errorf("%s: %v, %+v", name, err, r.Verdict)
		}
	}
}

// Between these modes the density rounds to zero, so no climb leads from one to the other.
func TestModesWithNothingBetweenThem(t *testing.T) {
	for _, apart := range []float64{30, 100} {
		model := models.Func(func(x []float64) (float64, float64) {
			return 0, math.Log(0.7*math.Exp(-x[0]*x[0]/2) + 0.3*math.Exp(-(x[0]-apart)*(x[0]-apart)/2))
		}, models.Real("x"))
		for seed := range uint64(5) {
			r, err := Run(t.Context(), model, Options{Seed: seed, MaxDraws: 4000})
			if err != nil {
				t.Fatal(err)
			}
			if r.Verdict.Converged {
				wantMean(t, r, 0.3*apart)
			}
		}
	}
}
