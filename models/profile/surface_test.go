package profile

import (
	"math"
	"slices"
	"testing"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// totalVariation compares two surfaces over the preset's square, each scaled to a mass of one.
func totalVariation(a, b models.Surface) (distance float64) {
	square := models.Span{Max: Numb3rs().Side, Cells: 400}
	massA, massB := a.Mass(), b.Mass()
	for _, x := range square.Centres() {
		for _, y := range square.Centres() {
			distance += math.Abs(a.Between(x, y)/massA-b.Between(x, y)/massB) * square.Width() * square.Width() / 2
		}
	}
	return distance
}

func TestDrawnSurfacesMatchTheGrid(t *testing.T) {
	if testing.Short() {
		t.Skip("integrates six dimensions")
	}
	model, err := Family().Build(models.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	m := model.(*Model)
	grid, err := gridref.Integrate(t.Context(), m, gridref.Options{})
	if err != nil {
		t.Fatal(err)
	}
	exact := []models.Surface{grid.Posterior().Joint(m.coordinates(0)), grid.Posterior().Joint(m.coordinates(1))}
	for seed := range uint64(5) {
		run, err := sampler.Run(t.Context(), m, sampler.Options{Seed: seed + 1})
		if err != nil {
			t.Fatal(err)
		}
		figures := m.Illustrate(run.Posterior(), nil)
		for j, key := range []string{"base-1", "base-2"} {
			drawn := figures[slices.IndexFunc(figures, func(f models.Figure) bool { return f.Key == key })].Heat.Surface
			distance := totalVariation(drawn, exact[j])
			t.Logf("seed %d, %s: %.3f, where smoothing gives %.3f", seed+1, key, distance, totalVariation(run.Posterior().Joint(m.coordinates(j)), exact[j]))
			if distance > 0.05 {
				t.Errorf("seed %d: %s is %.3f from the grid's surface", seed+1, key, distance)
			}
			if totalVariation(drawn, exact[1-j]) < 0.2 {
				t.Errorf("seed %d: %s cannot be told from the other base", seed+1, key)
			}
		}
	}
}

func TestDensitiesOfEventsAndDistancesSumToOne(t *testing.T) {
	for edge, ground := range map[Edge]models.Span{Window: {Max: 80, Cells: 200}, Plane: {Min: -250, Max: 330, Cells: 800}} {
		m, err := New(Events{[]float64{1}, []float64{2}}, Config{Preset: Numb3rs(), Bases: 2, Edge: edge})
		if err != nil {
			t.Fatal(err)
		}
		point, distances := []float64{0.3, 4, 70, 50, 41, 9}, models.Span{Max: 300, Cells: 3000}
		events := m.eventDensity([][]float64{point}, ground, ground).Mass()
		decay := vec.Sum(m.distanceDensity(point, distances.Centres())) * distances.Width()
		if math.Abs(events-1) > 1e-3 || math.Abs(decay-1) > 1e-3 {
			t.Errorf("edge %d: events sum to %g, and distances to %g", edge, events, decay)
		}
	}
}
