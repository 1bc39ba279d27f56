package profile

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models"
)

// Example implements [models.Exemplar]. A lone base stands where the preset's main one does.
func (m *Model) Example() (x []float64, isTruth bool) {
	example := m.config.Preset.Example
	if m.config.Bases == 1 {
		return slices.Clone(example[3:]), false
	}
	return example[:], m.isExample
}

// Simulate implements [models.Simulator]. Its draws are exact.
func (m *Model) Simulate(x []float64, n int, rng *rand.Rand) (models.Model, error) {
	if n < 1 {
		return nil, fmt.Errorf("cannot simulate %d events", n)
	}
	if len(x) != len(m.params) || !m.allows(x) {
		return nil, fmt.Errorf("cannot simulate from %v, which the prior does not allow", x)
	}
	events := Events{make([]float64, n), make([]float64, n)}
	for i := range n {
		events.X[i], events.Y[i] = m.drawEvent(x, rng)
	}
	return m.withEvents(events), nil
}

// drawEvent draws by rejection from exponential decay alone, under which distance is
// a sum of two exponentials. A rejection also draws the base again, since V normalises
// the whole sum: a base that loses more events to the edge is seen less often.
func (m *Model) drawEvent(x []float64, rng *rand.Rand) (eventX, eventY float64) {
	ring := m.config.Preset.Ring
	for {
		from := m.base(x, 0)
		if rng.Float64() >= m.shares(x)[0] {
			from = m.base(x, 1)
		}
		distance := (rng.ExpFloat64() + rng.ExpFloat64()) / ring.Decay
		sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
		eventX, eventY = from.x+distance*cos, from.y+distance*sin
		envelope := math.Exp(-ring.Decay*distance) / ring.Softness
		if rng.Float64()*envelope < ring.at(distance, from.radius) && m.config.observes(eventX, eventY) {
			return eventX, eventY
		}
	}
}
