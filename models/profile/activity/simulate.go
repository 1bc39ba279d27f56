package activity

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models"
)

// DrawPrior implements [models.PriorSampler].
func (m *Model) DrawPrior(dst []float64, rng *rand.Rand) {
	var s state
	m.prior.draw(&s, rng)
	m.layout.encode(dst, &s, rng)
}

// Start implements [models.Starter].
func (m *Model) Start(dst []float64, rng *rand.Rand) error {
	m.DrawPrior(dst, rng)
	return nil
}

// Example implements [models.Exemplar]: the fewest bases that the model allows, each at a busy place, with no sites and hardly a stray.
func (m *Model) Example() (x []float64, isTruth bool) {
	rng := rand.New(rand.NewPCG(0, 0))
	s := state{shape: shape{kernel: kernel(m.prior.kernels.least), radius: 0.4, softness: 0.5}, stray: 1e-9}
	for _, at := range m.anchors {
		if !m.frame.contains(m.prior.area, at) {
			at = m.prior.drawBasePlace(rng)
		}
		s.add(base, newSpot(at, math.Log(0.5/float64(len(m.anchors))), 0))
	}
	x = make([]float64, len(m.layout.scalars))
	m.layout.encode(x, &s, rng)
	return x, false
}

// Simulate implements [models.Simulator]. The result keeps this model's frame, and so its prior.
func (m *Model) Simulate(at []float64, n int, rng *rand.Rand) (models.Model, error) {
	const triesPerEvent = 100_000
	if n < 1 {
		return nil, fmt.Errorf("cannot simulate %d events", n)
	}
	if len(at) != len(m.layout.scalars) || !m.layout.allows(at) {
		return nil, errors.New("cannot simulate from a point that the prior does not allow")
	}
	var s state
	m.layout.decode(&s, at)
	x, y := make([]float64, 0, n), make([]float64, 0, n)
	for missed := 0; len(x) < n; missed++ {
		if missed == triesPerEvent {
			return nil, errors.New("cannot simulate from this point: next to none of its events fall in the window")
		}
		if p := s.drawEvent(rng); m.frame.contains(m.config.Window, p) {
			p = m.frame.toPlane(p)
			x, y, missed = append(x, p.x), append(y, p.y), 0
		}
	}
	// These events are known to be no repeats, however close they fall.
	addresses := grouping{weights: slices.Repeat([]float64{1}, n), of: indices(n)}
	for i := range n {
		addresses.points = append(addresses.points, point{x[i], y[i]})
	}
	return m.withEvents(x, y, newPlaces(addresses, m.frame)), nil
}

func (s *state) drawEvent(rng *rand.Rand) point {
	u := rng.Float64() - s.stray
	if u < 0 {
		return polar(strayLength*cauchyQuantile(rng.Float64()), rng.Float64())
	}
	from := s.at(choose(s.count(), u/s.perWeight(), func(i int) float64 { return s.at(i).weight }))
	return from.plus(s.shape.draw(from.reach, rng))
}
