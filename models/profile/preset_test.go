package profile

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

func readExpected[T any](t *testing.T, key string) (value T) {
	t.Helper()
	var all map[string]json.RawMessage
	content, err := os.ReadFile("../../testdata/profile/expected.json")
	if err == nil {
		err = json.Unmarshal(content, &all)
	}
	if err == nil {
		err = json.Unmarshal(all[key], &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func newPreset(t testing.TB, events Events, bases int, edge Edge) *Model {
	t.Helper()
	m, err := New(events, Config{Preset: Numb3rs(), Bases: bases, Edge: edge})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// simulatedPreset has two bases, and n events drawn at the point that it also returns.
func simulatedPreset(t testing.TB, n int, edge Edge) (*Model, []float64) {
	t.Helper()
	m := newPreset(t, Events{[]float64{1}, []float64{1}}, 2, edge)
	x, _ := m.Example()
	simulated, err := m.Simulate(x, n, rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		t.Fatal(err)
	}
	return simulated.(*Model), x
}

func TestNormaliserMatchesTheReference(t *testing.T) {
	expected := readExpected[map[string][]struct{ X, Y, D, Mass float64 }](t, "normaliser")
	for name, edge := range map[string]Edge{"window": Window, "plane": Plane} {
		m, _ := simulatedPreset(t, 1, edge)
		for _, want := range expected[name] {
			if got := m.mass(base{want.X, want.Y, want.D}); !(math.Abs(got/want.Mass-1) < 1e-6) {
				t.Errorf("%s: got %.9g, want %+v", name, got, want)
			}
		}
	}
}

func TestPresetLikelihoodMatchesTheReference(t *testing.T) {
	for series, edge := range map[string]string{"window30": "window", "window300": "window", "plane30": "plane", "plane300": "plane", "plane3000": "plane"} {
		content, err := os.ReadFile("../../testdata/profile/" + series + ".csv")
		if err != nil {
			t.Fatal(err)
		}
		m, err := Family().Build(models.Settings{
			Values: map[string]string{"preset": "numb3rs", "edge": edge},
			Files:  map[string]models.File{"data": {Name: series + ".csv", Content: content}},
		})
		if err != nil {
			t.Fatal(err)
		}
		want := readExpected[struct {
			AtTruth float64 `json:"log_likelihood_at_truth"`
		}](t, series).AtTruth
		truth := Numb3rs().Example
		if _, got := m.LogDensity(truth[:]); !(math.Abs(got-want) < 1e-6*float64(m.(models.Pointwise).Observations())) {
			t.Errorf("%s: log likelihood %.6f, want %.6f", series, got, want)
		}
	}
}

func TestFarOutliersDoNotUnderflow(t *testing.T) {
	for _, far := range []float64{2e4, 1e7, 1e11} {
		m := newPreset(t, Events{[]float64{40, far}, []float64{40, 40}}, 1, Plane)
		x, terms := []float64{40, 40, 5}, make([]float64, 2)
		m.LogLikelihoods(terms, x, 0)
		want := terms[0] + math.Log(15) - 0.05*(far-40) - math.Log(far-35)
		if _, total := m.LogDensity(x); !(math.Abs(terms[1]/want-1) < 1e-12 && math.Abs(total/vec.Sum(terms)-1) < 1e-12) {
			t.Errorf("an event at %g has the term %g, want %g; the total is %g", far, terms[1], want, total)
		}
	}
}

func TestPresetDoesNotAllocate(t *testing.T) {
	for _, edge := range []Edge{Window, Plane} {
		m, x := simulatedPreset(t, 700, edge)
		if n := testing.AllocsPerRun(10, func() { m.LogDensity(x) }); n != 0 {
			t.Errorf("%g allocations", n)
		}
	}
}

// cellCountsFit is a chi-squared test, at a level of 0.001, of events against the density at a point.
func cellCountsFit(t *testing.T, drawn *Model, x []float64) bool {
	coarse, fine := models.Span{Max: 80, Cells: 8}, models.Span{Max: 80, Cells: 240}
	var lattice Events
	for _, y := range fine.Centres() {
		lattice.X, lattice.Y = append(lattice.X, fine.Centres()...), append(lattice.Y, slices.Repeat([]float64{y}, fine.Cells)...)
	}
	densities := make([]float64, len(lattice.X))
	newPreset(t, lattice, 2, drawn.config.Edge).LogLikelihoods(densities, x, 0)

	// The last cell is everywhere outside the window.
	outside := coarse.Cells * coarse.Cells
	cell := func(x, y float64) int {
		i, insideX := coarse.Cell(x)
		j, insideY := coarse.Cell(y)
		if !insideX || !insideY {
			return outside
		}
		return j*coarse.Cells + i
	}
	n, expected, counts := float64(drawn.Observations()), make([]float64, outside+1), make([]float64, outside+1)
	for k, density := range densities {
		expected[cell(lattice.X[k], lattice.Y[k])] += n * math.Exp(density) * fine.Width() * fine.Width()
	}
	expected[outside] = n - vec.Sum(expected)
	for k, x := range drawn.events.X {
		counts[cell(x, drawn.events.Y[k])]++
	}
	statistic := 0.0
	for k, count := range counts {
		statistic += (count - expected[k]) * (count - expected[k]) / max(expected[k], 5)
	}
	return statistic < distuv.ChiSquared{K: float64(outside)}.Quantile(0.999)
}

func TestSimulatedEventsFollowTheDensity(t *testing.T) {
	for _, edge := range []Edge{Window, Plane} {
		m, _ := simulatedPreset(t, 1, edge)
		// A base in a corner loses most of its events to the edge.
		x := []float64{0.4, 3, 5, 50, 45, 12}
		drawn, err := m.Simulate(x, 100_000, rand.New(rand.NewPCG(1, 2)))
		if err != nil {
			t.Fatal(err)
		}
		if !cellCountsFit(t, drawn.(*Model), x) {
			t.Errorf("edge %d: the events do not follow the density", edge)
		}
		if x[0] = 0.37; cellCountsFit(t, drawn.(*Model), x) {
			t.Errorf("edge %d: the test passes a wrong share", edge)
		}
	}
}

func BenchmarkPresetLogDensity(b *testing.B) {
	for name, edge := range map[string]Edge{"window": Window, "plane": Plane} {
		for _, n := range []int{30, 3000} {
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				m, x := simulatedPreset(b, n, edge)
				for b.Loop() {
					m.LogDensity(x)
				}
			})
		}
	}
}
