package diagnostics

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/stats"
)

func figures(s Summary) map[string]float64 {
	return map[string]float64{
		"mean": s.Mean, "sd": s.SD, "median": s.Q50, "mad": s.MAD, "q5": s.Q5, "q95": s.Q95, "rhat": s.RHat,
		"ess_bulk": s.ESSBulk, "ess_tail": s.ESSTail, "ess_mean": s.ESSMean,
		"mcse_mean": s.MCSEMean, "mcse_sd": s.MCSESD, "mcse_q5": s.MCSEQ5,
	}
}

// withheld reports whether R gives a figure that means nothing, where this package gives NaN.
func withheld(file, quantity, figure string) bool {
	needsESS := strings.HasPrefix(figure, "ess") || strings.HasPrefix(figure, "mcse")
	if quantity == "has_inf" {
		return needsESS || figure == "rhat"
	}
	return needsESS && (file == "draws_short.csv" || strings.HasSuffix(quantity, "_stuck"))
}

func TestSummaryMatchesR(t *testing.T) {
	header, rows := readCSV(t, "expected.csv")
	_, rescaled := readCSV(t, "expected_rescaled.csv")
	rows = slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "tiny" || row[1] == "big_offset" })
	files := map[string]map[string]Draws{}
	for _, row := range append(rows, rescaled...) {
		file, quantity := row[0], row[1]
		if files[file] == nil {
			files[file] = readDraws(t, file)
		}
		draws := files[file][quantity]
		s := Summarise(draws)
		for i := 2; i < len(header); i++ {
			want := number(t, row[i])
			if withheld(file, quantity, header[i]) {
				want = math.NaN()
			}
			near(t, fmt.Sprint(row[:2], header[i]), figures(s)[header[i]], want, 1e-6)
		}
		near(t, fmt.Sprint(row[:2], "ESS"), summariseMean(draws).ESSMean, s.ESSMean, 0)
		near(t, fmt.Sprint(row[:2], "MCSE"), summariseMean(draws).MCSEMean, s.MCSEMean, 0)
	}
}

func TestQuantilesMatchASort(t *testing.T) {
	shapes := []func(int, float64) float64{
		func(_ int, x float64) float64 { return x },
		func(_ int, x float64) float64 { return math.Round(x) }, // ties, and zeros of both signs
		func(_ int, x float64) float64 { return math.Min(math.Round(x), 0) },
		func(_ int, x float64) float64 { return math.Sinh(100 * x) },
		func(c int, x float64) float64 { return float64(c-1) + 1e-12*x }, // equal leading bits
	}
	rng := seeded(1)
	for trial := range 500 {
		draws := mapped(autoregressive(rng, 1+rng.IntN(4), 1+rng.IntN(60), 0), shapes[trial%len(shapes)])
		all, s := slices.Concat(draws...), Summarise(draws)
		for i, want := range stats.Quantiles(all, 0.05, 0.5, 0.95) {
			near(t, fmt.Sprint("trial ", trial, " quantile ", i), []float64{s.Q5, s.Q50, s.Q95}[i], want, 1e-9)
		}
		for i, x := range all {
			all[i] = math.Abs(x - s.Q50)
		}
		if want := 1.4826 * stats.Median(all); math.Abs(s.MAD-want) > 1e-12*(want+math.Abs(s.Q50)) {
			t.Errorf("trial %d: MAD = %g, want %g", trial, s.MAD, want)
		}
	}
}

func TestSummariseAllEqualsOneByOne(t *testing.T) {
	rng := seeded(2)
	quantities := []Draws{nil, {{}}, {{1}}, {{1, 2}, {3}}, {{1, math.NaN(), 2, 3}}}
	for range 40 {
		quantities = append(quantities, autoregressive(rng, 1+rng.IntN(4), 1+rng.IntN(3000), 1-math.Pow(rng.Float64(), 6)))
	}
	for i, s := range SummariseAll(quantities) {
		if got, want := fmt.Sprint(s), fmt.Sprint(Summarise(quantities[i])); got != want {
			t.Errorf("quantity %d: %s together, %s alone", i, got, want)
		}
	}
}

func TestUnusableDrawsGiveNaN(t *testing.T) {
	for _, draws := range []Draws{nil, {{}}, {{1, 2}, {3}}, {{1, math.NaN(), 2, 3}}} {
		for figure, got := range figures(Summarise(draws)) {
			near(t, fmt.Sprint(draws, figure), got, math.NaN(), 0)
		}
	}
}

func TestAlternatingDraws(t *testing.T) {
	s := Summarise(Draws{slices.Repeat([]float64{0, 1}, 50)})
	near(t, "ESSMean", s.ESSMean, 100*math.Log10(100), 1e-12)
	near(t, "RHat", s.RHat, math.Sqrt(49.0/50), 1e-12)
}

func TestScaleDoesNotMatter(t *testing.T) {
	draws := autoregressive(seeded(3), 4, 200, 0.5)
	want := Summarise(draws)
	for _, scale := range []float64{0x1p1021, 0x1p-1000} {
		got := Summarise(mapped(draws, func(_ int, x float64) float64 { return scale * x }))
		near(t, "SD", got.SD/scale, want.SD, 1e-12)
		near(t, "MCSESD", got.MCSESD/scale, want.MCSESD, 1e-12)
		near(t, "RHat", got.RHat, want.RHat, 1e-12)
	}
}

func TestTransformAgreesWithDotProducts(t *testing.T) {
	const n = cacheBlock + 500
	draws := autoregressive(seeded(4), 2, 2*n, 0.999)
	var direct, transformed halves
	direct.load(split(nil, draws), 2).addLags(n)
	transformed.load(split(nil, draws), 2).allLags()
	for lag, want := range direct.acov {
		if got := transformed.acov[lag]; math.Abs(got-want) > 1e-12 {
			t.Fatalf("lag %d: %g by transform, %g directly", lag, got, want)
		}
	}
}

// calibrated reports whether errors divided by their reported standard errors have a mean square of 1, to
// within four of that mean's own standard errors.
func calibrated(z []float64) bool {
	squares := make([]float64, len(z))
	for i := range z {
		squares[i] = z[i] * z[i]
	}
	return math.Abs(stats.Mean(squares)-1) < 4*math.Sqrt(2/float64(len(z)))
}

func TestStandardErrorsAreCalibrated(t *testing.T) {
	const q95 = 1.6448536269514722
	rng := seeded(5)
	z := map[string][]float64{}
	for range 300 {
		s := Summarise(autoregressive(rng, 4, 1000, 0.7))
		for name, value := range map[string]float64{
			"mean": s.Mean / s.MCSEMean, "sd": (s.SD - 1) / s.MCSESD,
			"q5": (s.Q5 + q95) / s.MCSEQ5, "q50": s.Q50 / s.MCSEQ50, "q95": (s.Q95 - q95) / s.MCSEQ95,
			"naive": s.Mean / (s.SD / math.Sqrt(4000)),
		} {
			z[name] = append(z[name], value)
		}
	}
	for name := range z {
		if got, want := calibrated(z[name]), name != "naive"; got != want {
			t.Errorf("%s: calibrated = %v, want %v", name, got, want)
		}
	}
}

func TestQuantileErrorOfALongRun(t *testing.T) {
	const n = 250_000
	s := Summarise(autoregressive(seeded(6), 4, n, 0))
	// The estimate spans about sqrt(4n) gaps between sorted draws, so its own relative error is 3%.
	near(t, "MCSEQ50", s.MCSEQ50, math.Sqrt(math.Pi/2/(4*n)), 4*0.032)
}

func BenchmarkSummariseAll(b *testing.B) {
	for _, c := range []struct {
		columns, draws int
		phi, rejected  float64
	}{{6, 10_000, 0, 0.35}, {6, 10_000, 0.9, 0.75}, {6, 10_000, 0.9999, 0}, {1000, 1000, 0.3, 0}, {2, 1_000_000, 0.3, 0}} {
		b.Run(fmt.Sprintf("%dx4x%d/phi=%g", c.columns, c.draws, c.phi), func(b *testing.B) {
			rng := seeded(1)
			quantities := make([]Draws, c.columns)
			for i := range quantities {
				held := 0.0
				quantities[i] = mapped(autoregressive(rng, 4, c.draws, c.phi), func(_ int, x float64) float64 {
					if rng.Float64() >= c.rejected {
						held = x
					}
					return held
				})
			}
			b.ReportAllocs()
			for b.Loop() {
				SummariseAll(quantities)
			}
		})
	}
}
