package activity

import (
	"math/rand/v2"
	"testing"

	"github.com/mcmc/mcmc/sampler"
)

// scaled cuts down a number of repeats for short runs.
func scaled(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

// A box is a rectangular region.
type box struct{ minX, minY, maxX, maxY float64 }

func (b box) Contains(x, y float64) bool {
	return x >= b.minX && x <= b.maxX && y >= b.minY && y <= b.maxY
}
func (b box) Bounds() (minX, minY, maxX, maxY float64) { return b.minX, b.minY, b.maxX, b.maxY }

// scatter returns n standard normal events around some centres, in turn.
func scatter(n int, rng *rand.Rand, centres ...point) (events []point) {
	for i := range n {
		events = append(events, centres[i%len(centres)].plus(point{rng.NormFloat64(), rng.NormFloat64()}))
	}
	return events
}

func columns(events []point) (x, y []float64) {
	for _, p := range events {
		x, y = append(x, p.x), append(y, p.y)
	}
	return x, y
}

func mustModel(t testing.TB, events []point, config Config) *Model {
	t.Helper()
	x, y := columns(events)
	m, err := New(x, y, config)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// fit samples briefly, which is enough for the tolerances here.
func fit(t testing.TB, events []point, config Config) (*Answer, *sampler.Result) {
	t.Helper()
	if testing.Short() {
		t.Skip("samples a posterior")
	}
	m := mustModel(t, events, config)
	result, err := sampler.Run(t.Context(), m, sampler.Options{Chains: 2, Draws: 300, Warmup: 60, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return m.Answer(result.Posterior()), result
}
