package report

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
)

func area(bars models.Layer) (total float64) {
	for i, height := range bars.Y {
		total += height * (bars.X[i+1] - bars.X[i])
	}
	return total
}

func TestMarginalsShadeNineTenths(t *testing.T) {
	// Each cut through a bin can misplace a small part of it.
	layers := sixParameters().marginal(5).Layers
	if tails, central := area(layers[0])+area(layers[1]), area(layers[2]); math.Abs(tails+central-1) > 1e-9 || math.Abs(central-0.9) > 0.01 {
		t.Errorf("the histogram has %v in its interval and %v outside", central, tails)
	}
	band, total := Fit{Scalars: sixParameters().Scalars, Posterior: sixNormals()}.marginal(0).Layers[1], 0.0
	for i := 1; i < len(band.X); i++ {
		total += (band.X[i] - band.X[i-1]) * (band.High[i] + band.High[i-1]) / 2
	}
	if math.Abs(total-0.9) > 1e-3 {
		t.Errorf("the curve has %v in its interval", total)
	}
}

func TestDiscreteHistogramsGiveProbabilities(t *testing.T) {
	p := models.Param{Kind: models.KindInteger, Step: 10}
	want := histogram{edges: []float64{5, 15, 25, 35}, heights: []float64{0.75, 0, 0.25}}
	for _, h := range []histogram{
		histogramOf(p, diagnostics.Draws{{10, 10}, {30, 10}}),
		histogramOfValues(p, models.Curve{X: []float64{10, 30}, Y: []float64{0.75, 0.25}}),
	} {
		if !slices.Equal(h.edges, want.edges) || !slices.Equal(h.heights, want.heights) {
			t.Errorf("got %+v, want %+v", h, want)
		}
	}
}

func TestHistogramsOwnUpToFarDraws(t *testing.T) {
	draws := noise(1, 1000, 0, 1)
	draws[0] = 1e9
	if h := histogramOf(models.Real("x"), diagnostics.Draws{draws}); slices.Max(h.edges) > 10 || !strings.Contains(h.note(), "0.1%") {
		t.Errorf("bars reach %v, with the note %q", slices.Max(h.edges), h.note())
	}
}

func TestTracesKeepExcursions(t *testing.T) {
	chain := noise(1, 100_000, 0, 1)
	chain[41234], chain[41236] = 50, -50
	numbers, values := extremes(chain)
	if len(values) > 2*traceStretches || !slices.IsSorted(numbers) {
		t.Fatalf("%d points, sorted: %v", len(values), slices.IsSorted(numbers))
	}
	if i := slices.Index(values, 50); i < 0 || numbers[i] != 41235 || values[i+1] != -50 {
		t.Error("the excursion is lost")
	}
}

func TestRankCounts(t *testing.T) {
	near := func(got []float64, want func(bin int) float64) bool {
		for bin, count := range got {
			if math.Abs(count-want(bin)) > 1e-9 {
				return false
			}
		}
		return true
	}
	if apart := rankCounts(diagnostics.Draws{counting(0, 100), counting(100, 100)}); !near(apart[1], func(bin int) float64 { return float64(bin / 10 * 2) }) {
		t.Errorf("a chain above the other: %v", apart[1])
	}
	if tied := rankCounts(diagnostics.Draws{{0, 1, 1}, {1, 0, 1}}); !near(tied[0], func(int) float64 { return 1 }) {
		t.Errorf("chains with the same tied values: %v", tied[0])
	}
}

func TestTheWorstAreShown(t *testing.T) {
	f := Fit{Scalars: models.Scalars([]models.Param{models.Real("x").Array(1000)})}
	f.Summaries = slices.Repeat([]diagnostics.Summary{{RHat: 1, ESSBulk: 900, ESSTail: 900}}, 1000)
	f.Summaries[700].RHat, f.Summaries[800].ESSTail, f.Summaries[900].RHat = 1.5, 12, math.NaN()
	if got, want := f.featured(), []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 700, 800}; !slices.Equal(got, want) {
		t.Errorf("featured %v, want %v", got, want)
	}

	draws := sixNormals().fit(20, 200).Draws[0]
	draws[17] = make([]float64, 200)
	if shown := chainsToShow(rankCounts(draws)); len(shown) != mostChains || !slices.Contains(shown, 17) {
		t.Errorf("shown chains %v leave out the stuck one", shown)
	}
}

func TestParetoKNumbersTheHighAndShowsTheInfinite(t *testing.T) {
	figure := ParetoK([]float64{0.1, 0.9, math.Inf(1), math.NaN()}, 0.7)
	dots := figure.Layers[1]
	if !slices.Equal(dots.Text, []string{"", "2", "3", ""}) || dots.Y[2] != 1.1 || !strings.Contains(figure.Caption, "2 of 4") {
		t.Errorf("got %+v, captioned %q", dots, figure.Caption)
	}
}

func TestContributionsAddUpToTheDifference(t *testing.T) {
	sections := Comparison([]Candidate{{"a", 0, 0, []float64{-1, -2}}, {"b", -1.5, 1, []float64{-3, -1.5}}})
	if bars := sections[0].Figures[0].Layers[1]; bars.Low[1] != -3.5 || bars.High[1] != 0.5 {
		t.Errorf("error bars %+v", bars)
	}
	if got := sections[1].Figures[0].Layers[1].Y; !slices.Equal(got, []float64{-2, 0.5}) {
		t.Errorf("contributions %v", got)
	}
}
