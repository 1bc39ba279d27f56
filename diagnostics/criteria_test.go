package diagnostics

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/internal/vec"
)

// fit is a WAIC or a LOO, as R's loo package gives it.
type fit struct {
	ELPDWAIC  float64 `json:"elpd_waic"`
	SEWAIC    float64 `json:"se_elpd_waic"`
	PWAIC     float64 `json:"p_waic"`
	ELPDLOO   float64 `json:"elpd_loo"`
	SELOO     float64 `json:"se_elpd_loo"`
	PLOO      float64 `json:"p_loo"`
	Pointwise map[string][]float64
}

type comparison []struct {
	Model  string
	Diff   float64 `json:"elpd_diff"`
	SEDiff float64 `json:"se_diff"`
}

type reference struct {
	Models map[string]struct {
		File      string
		WAIC, LOO fit
		REff      []float64 `json:"r_eff"`
	}
	CompareLOO  comparison                           `json:"compare_loo"`
	CompareWAIC comparison                           `json:"compare_waic"`
	Stacking    struct{ Weights map[string]float64 } `json:"stacking_optimum"`
}

func readReference(t *testing.T) (r reference) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testdata, "expected_loo.json"))
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil || len(r.Models) == 0 {
		t.Fatal("no reference models: ", err)
	}
	return r
}

// tabulated serves the draws of each observation's log-likelihood.
func tabulated(columns ...Draws) LogLik {
	n := columns[0].length()
	return LogLik{Chains: len(columns[0]), Draws: n, Observations: len(columns), NewReader: func() func([]float64, int, int) {
		return func(dst []float64, draw, first int) {
			for i := range dst {
				dst[i] = columns[first+i][draw/n][draw%n]
			}
		}
	}}
}

// normalModel serves the log-likelihood, less a constant, of unit-variance observations y with mean scale*mu.
func normalModel(y []float64, mu Draws, scale float64) LogLik {
	means := slices.Concat(mu...)
	return LogLik{Chains: len(mu), Draws: mu.length(), Observations: len(y), NewReader: func() func([]float64, int, int) {
		return func(dst []float64, draw, first int) {
			vec.Affine(dst, y[first:], 1, -scale*means[draw])
			vec.Mul(dst, dst, dst)
			vec.Affine(dst, dst, -0.5, 0)
		}
	}}
}

// exactWAIC is the term of normalModel for y, when mu is standard normal.
func exactWAIC(y, scale float64) float64 {
	v := scale * scale
	return -y*y/(2*(1+v)) - math.Log1p(v)/2 - (y*y*v + v*v/2)
}

func normals(seed, n int) []float64 { return autoregressive(seeded(seed), 1, n, 0)[0] }

func criteriaOf(t *testing.T, l LogLik) (WAIC, LOO) {
	t.Helper()
	waic, loo, err := l.Criteria(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return waic, loo
}

func allNear(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		near(t, fmt.Sprintf("%s[%d]", what, i), got[i], want[i], tolerance)
	}
}

func TestCriteriaMatchR(t *testing.T) {
	for name, want := range readReference(t).Models {
		t.Run(name, func(t *testing.T) {
			file := readDraws(t, want.File)
			columns := make([]Draws, len(file))
			for i := range columns {
				columns[i] = file[fmt.Sprint("log_lik.", i+1)]
			}
			waic, loo := criteriaOf(t, tabulated(columns...))
			w, l := want.WAIC, want.LOO
			allNear(t, "WAIC", []float64{waic.ELPD, waic.SE, waic.P, waic.PerObservation},
				[]float64{w.ELPDWAIC, w.SEWAIC, w.PWAIC, -w.ELPDWAIC / 20}, 1e-6)
			allNear(t, "LOO", []float64{loo.ELPD, loo.SE, loo.P}, []float64{l.ELPDLOO, l.SELOO, l.PLOO}, 1e-6)
			allNear(t, "elpd_waic", waic.Pointwise, w.Pointwise["elpd_waic"], 1e-6)
			allNear(t, "p_waic", waic.PointwiseP, w.Pointwise["p_waic"], 1e-6)
			allNear(t, "r_eff", loo.REff, want.REff, 1e-6)
			for key, got := range map[string][]float64{
				"elpd_loo": loo.Pointwise, "p_loo": loo.PointwiseP, "mcse_elpd_loo": loo.PointwiseMCSE,
				"pareto_k": loo.ParetoK, "n_eff": loo.NEff,
			} {
				allNear(t, key, got, l.Pointwise[key], 1e-6)
			}
			mentions(t, strings.Join(waic.Warnings, ""), "p_waic", "observation 10.")
			mentions(t, strings.Join(loo.Warnings, ""), "Pareto k", "observation 10,")

			alone, err := tabulated(columns...).WAIC(t.Context())
			if err != nil || alone.ELPD != waic.ELPD {
				t.Errorf("WAIC alone = %v, %v", alone, err)
			}
		})
	}
}

func TestScalesAreNamedAndSayWhichWayIsBetter(t *testing.T) {
	mentions(t, WAIC{ELPD: -20, SE: 1, PerObservation: 2}.String(),
		"elpd_waic -20.00 (se 1.00, higher is better)", "waic_per_obs 2.000 (lower is better)")
	mentions(t, LOO{ELPD: -20, SE: 1}.String(), "elpd_loo -20.00 (se 1.00, higher is better)")
}

func TestWAICErrorsAreCalibrated(t *testing.T) {
	const scale = 0.3
	y, rng := []float64{1, 1.2, 1.4, 1.6, 1.8, 2}, seeded(1)
	var term, total, unpaired []float64
	for range 300 {
		waic, _ := criteriaOf(t, normalModel(y, autoregressive(rng, 4, 1001, 0.6), scale))
		miss := waic.ELPD
		for _, value := range y {
			miss -= exactWAIC(value, scale)
		}
		term = append(term, (waic.Pointwise[2]-exactWAIC(y[2], scale))/waic.PointwiseMCSE[2])
		total = append(total, miss/waic.MCSE)
		unpaired = append(unpaired, miss/math.Sqrt(vec.Dot(waic.PointwiseMCSE, waic.PointwiseMCSE)))
	}
	if !calibrated(term) || !calibrated(total) || calibrated(unpaired) {
		t.Errorf("calibrated: term %v, total %v, total as if terms were independent %v",
			calibrated(term), calibrated(total), calibrated(unpaired))
	}
}

func TestOddChainsKeepTheirOrder(t *testing.T) {
	logLik := autoregressive(seeded(2), 3, 101, 0.5)
	_, loo := criteriaOf(t, tabulated(logLik))
	near(t, "r_eff", loo.REff[0], Summarise(mapped(logLik, func(_ int, x float64) float64 { return math.Exp(x) })).ESSMean/303, 1e-9)
}

func TestFewDraws(t *testing.T) {
	for _, draws := range []int{1, 2, 3, 11, 20} {
		waic, loo := criteriaOf(t, normalModel(normals(3, 5), autoregressive(seeded(4), 2, draws, 0.9), 0.3))
		if !(slices.Min(loo.REff) > 0) || !vec.Finite(loo.ELPD) || !vec.Finite(waic.ELPD) {
			t.Errorf("%d draws: r_eff %v, %v, %v", draws, loo.REff, loo, waic)
		}
		mentions(t, strings.Join(loo.Warnings, ""), "too few draws")
	}
}

func TestDegenerateTails(t *testing.T) {
	draws := autoregressive(seeded(5), 4, 500, 0)
	column := func(f func(float64) float64) Draws {
		return mapped(draws, func(_ int, x float64) float64 { return f(x) })
	}
	waic, loo := criteriaOf(t, tabulated(
		column(func(float64) float64 { return -0.7 }),
		column(func(x float64) float64 { return -float64(oneIf(x > 0)) }),
		column(func(x float64) float64 { return -1e4 * x * x }),
		column(func(x float64) float64 { return -1e6 + 0.1*x }),
	))
	allNear(t, "constant", []float64{waic.Pointwise[0], loo.Pointwise[0]}, []float64{-0.7, -0.7}, 1e-12)
	allNear(t, "k", loo.ParetoK[:3], []float64{math.NaN(), math.NaN(), math.Inf(1)}, 0)
	if !vec.Finite(loo.ELPD) || hasNaN(loo.PointwiseMCSE) || hasNaN(waic.PointwiseMCSE) {
		t.Errorf("%v, with errors %v and %v", loo, loo.PointwiseMCSE, waic.PointwiseMCSE)
	}
	mentions(t, strings.Join(loo.Warnings, ""), "for observation 3,")
}

func TestGatherGreatest(t *testing.T) {
	rng := seeded(6)
	for trial := range 300 {
		x := autoregressive(rng, 1, 1+rng.IntN(2000), rng.Float64())[0]
		for i := range x[:len(x)*(trial%2)] {
			x[i] = math.Round(x[i])
		}
		n, want := 1+rng.IntN(1+len(x)/5), slices.Sorted(slices.Values(x))
		slices.Reverse(want)
		new(levels).sortDescending(x[:gatherGreatest(x, n)])
		if !slices.Equal(x[:n], want[:n]) {
			t.Fatalf("trial %d: the %d greatest of %d are wrong", trial, n, len(x))
		}
	}
}

func TestBadLogLikelihoodsAreNamed(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1), -1e300} {
		good, spoilt := autoregressive(seeded(7), 2, 51, 0), autoregressive(seeded(8), 2, 51, 0)
		spoilt[1][25] = bad
		_, _, err := tabulated(good, spoilt, spoilt, spoilt).Criteria(t.Context())
		mentions(t, fmt.Sprint(err), "observation 2", fmt.Sprint(bad), "draw 26 of chain 2")
	}
	if _, err := (LogLik{Chains: 4, Draws: 100}).WAIC(t.Context()); !errors.Is(err, errNothingToPredict) {
		t.Errorf("no observations: %v", err)
	}
}

func TestCancellationStopsReading(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	l := LogLik{Chains: 4, Draws: 1000, Observations: 10_000, NewReader: func() func([]float64, int, int) {
		reads := 0
		return func([]float64, int, int) {
			cancel()
			if reads++; reads == 100 {
				t.Error("still reading")
			}
		}
	}}
	if _, _, err := l.Criteria(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestResultsDoNotDependOnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	l := normalModel(normals(9, 500), autoregressive(seeded(10), 4, 1000, 0.5), 0.1)
	results := map[string]bool{}
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		waic, loo := criteriaOf(t, l)
		weighted, err := l.WeightedWAIC(t.Context(), slices.Repeat([]float64{1}, 4000))
		results[fmt.Sprintf("%#v %#v %#v %v", waic, loo, weighted, err)] = true
	}
	if len(results) != 1 {
		t.Errorf("%d different results", len(results))
	}
}

// Everything allocated bounds the most that is held. Memory is linear in the observations, so two small sizes
// give the figure for 100,000, which BenchmarkCriteria measures directly.
func TestMemoryStaysSmall(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	allocated := func(observations int) float64 {
		l := normalModel(normals(11, observations), autoregressive(seeded(12), 4, 1000, 0.3), 0.01)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		criteriaOf(t, l)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	oneCore := allocated(128)
	perObservation := (allocated(128+1024) - oneCore) / 1024
	if total := oneCore*float64(newBlocking(100_000, 4000).cores) + 100_000*perObservation; total > 200e6 {
		t.Errorf("4,000 draws of 100,000 observations would take %.0f MB", total/1e6)
	}
}

// normalGrid is a midpoint grid for a standard normal on [-50, 50], whose ends have no weight and NaN for a value.
func normalGrid(points int) (nodes Draws, weights []float64) {
	nodes, weights = Draws{make([]float64, points)}, make([]float64, points)
	for i := range weights {
		x := 100*(float64(i)+0.5)/float64(points) - 50
		if nodes[0][i], weights[i] = x, math.Exp(-x*x/2); weights[i] == 0 {
			nodes[0][i] = math.NaN()
		}
	}
	return nodes, weights
}

func TestWeightedWAICIsExactOnAGrid(t *testing.T) {
	y := append(normals(13, 150), 45)
	nodes, weights := normalGrid(20_000)
	l := normalModel(y, nodes, 0.3)
	waic, err := l.WeightedWAIC(t.Context(), weights)
	if err != nil {
		t.Fatal(err)
	}
	for i := range y {
		near(t, fmt.Sprint("term ", i), waic.Pointwise[i], exactWAIC(y[i], 0.3), 1e-10)
	}
	_, err = l.WeightedWAIC(t.Context(), weights[1:])
	mentions(t, fmt.Sprint(err), "19999 weights for 20000 points")
	weights[0] = -1
	_, err = l.WeightedWAIC(t.Context(), weights)
	mentions(t, fmt.Sprint(err), "negative")
}

func BenchmarkCriteria(b *testing.B) {
	for _, size := range [][2]int{{10_000, 30}, {1000, 1000}, {1000, 100_000}} {
		l := normalModel(normals(1, size[1]), autoregressive(seeded(2), 4, size[0], 0.3), 0.03)
		b.Run(fmt.Sprintf("4x%dx%d", size[0], size[1]), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := l.Criteria(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkWeightedWAIC(b *testing.B) {
	const points = 1_000_000
	l := normalModel(normals(1, 30), Draws{normals(2, points)}, 0.2)
	weights := slices.Repeat([]float64{1.0 / points}, points)
	for b.Loop() {
		if _, err := l.WeightedWAIC(b.Context(), weights); err != nil {
			b.Fatal(err)
		}
	}
}

// normalTerms is the log-likelihood of n normal observations, at autocorrelated draws of their mean.
func normalTerms(n int) LogLik {
	rng := rand.New(rand.NewPCG(1, 1))
	observed, means, z := make([]float64, manyObservations+1), make([]float64, 1000), 0.0
	for i := range observed {
		observed[i] = rng.NormFloat64()
	}
	observed[5] = 30
	for k := range means {
		z = 0.6*z + 0.8*rng.NormFloat64()
		means[k] = 0.01 * z
	}
	return LogLik{Chains: 4, Draws: 250, Observations: n, NewReader: func() func([]float64, int, int) {
		return func(dst []float64, draw, first int) {
			for i := range dst {
				dst[i] = -(observed[first+i] - means[draw]) * (observed[first+i] - means[draw]) / 2
			}
		}
	}}
}

func TestSlightObservationsLoseNothing(t *testing.T) {
	waic, loo, err := normalTerms(manyObservations + 1).Criteria(t.Context())
	fullWAIC, full, fullErr := normalTerms(500).Criteria(t.Context())
	if err != nil || fullErr != nil {
		t.Fatal(err, fullErr)
	}
	skipped := 0
	for i, term := range full.Pointwise {
		skipped += oneIf(math.IsNaN(loo.ParetoK[i]))
		ratio := waic.PointwiseMCSE[i] / fullWAIC.PointwiseMCSE[i]
		if waic.Pointwise[i] != fullWAIC.Pointwise[i] || math.Abs(loo.Pointwise[i]-term) > full.PointwiseMCSE[i]/2 || ratio < 0.5 || ratio > 2 {
			t.Errorf("observation %d: LOO %g for %g, and an error %g times the full one", i, loo.Pointwise[i], term, ratio)
		}
	}
	if skipped < 400 || loo.ParetoK[5] != full.ParetoK[5] {
		t.Errorf("%d observations were slight, and the outlier has k %g for %g", skipped, loo.ParetoK[5], full.ParetoK[5])
	}
}

func TestThinnedKeepsChainsApart(t *testing.T) {
	whole := LogLik{Chains: 2, Draws: 10, Observations: 1, NewReader: func() func([]float64, int, int) {
		return func(dst []float64, draw, _ int) { dst[0] = float64(draw) }
	}}
	thinned, got := whole.Thinned(4), make([]float64, 6)
	for k := range thinned.Chains * thinned.Draws {
		thinned.NewReader()(got[k:k+1], k, 0)
	}
	if !slices.Equal(got, []float64{0, 3, 6, 10, 13, 16}) || whole.Thinned(10).Draws != 10 {
		t.Errorf("got %v", got)
	}
}
