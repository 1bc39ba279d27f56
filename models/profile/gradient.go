package profile

import (
	"math"

	"github.com/mcmc/mcmc/internal/vec"
)

// Gradient implements [models.Differentiable]. The priors are flat, so only the likelihood has a slope.
// At an event that lies exactly on a ring it is the slope from outside.
func (m *Model) Gradient(dst, x []float64) (prior, likelihood float64) {
	if !m.allows(x) {
		return math.Inf(-1), math.Inf(-1)
	}
	masses := m.masses(x)
	weights, n := m.weigh(x, masses), float64(len(m.lifts))
	// pulls holds the slope of the log likelihood with respect to each base's weight, and moves to its place and radius.
	var pulls [2]float64
	var moves [2]base
	for first := 0; first < len(m.lifts); first += block {
		density := m.scratch.density[:min(block, len(m.lifts)-first)]
		m.liftedDensity(density, x, weights, first)
		likelihood += vec.SumLog(density)
		for j := range weights {
			ratios := m.scratch.terms[j*block:][:len(density)]
			vec.Div(ratios, ratios, density)
			pulls[j] += vec.Sum(ratios)
			m.addEventSlopes(&moves[j], m.base(x, j), ratios, first)
		}
	}

	clear(dst)
	for j, weight := range weights {
		i, k := m.coordinates(j)
		mass := m.massSlopes(m.base(x, j))
		dst[i] = weight * (moves[j].x - n*mass.x)
		dst[k] = weight * (moves[j].y - n*mass.y)
		dst[len(dst)-1] += weight * (moves[j].radius - n*mass.radius)
	}
	if m.config.Bases == 2 {
		perVolume := weights[0] + weights[1]
		dst[0] = perVolume * (pulls[0] - pulls[1] - n*(masses[0]-masses[1]))
	}
	return m.logPrior, likelihood - m.totalLift
}

// PriorGradient implements [models.PriorDifferentiable].
func (m *Model) PriorGradient(dst, _ []float64) { clear(dst) }

// addEventSlopes adds the slopes of one base's log kernel at a block of events, each times its ratio.
func (m *Model) addEventSlopes(sum *base, b base, ratios []float64, first int) {
	ring, distances := m.config.Preset.Ring, m.scratch.distances[:len(ratios)]
	xs, ys := m.events.X[first:], m.events.Y[first:]
	vec.Distances(distances, xs, ys, b.x, b.y)
	for i, distance := range distances {
		offset := distance - b.radius
		toRing := math.Copysign(ratios[i], offset) / (ring.Softness + math.Abs(offset))
		sum.radius += toRing
		if distance > 0 {
			toEvent := (ring.Decay*ratios[i] + toRing) / distance
			sum.x += toEvent * (xs[i] - b.x)
			sum.y += toEvent * (ys[i] - b.y)
		}
	}
}

// massSlopes differences a base's mass. That is smooth, costs a lookup whatever the number of events,
// and has no one closed form: the window's table is a series in most cells and a quadrature in the rest.
func (m *Model) massSlopes(b base) (slopes base) {
	preset := m.config.Preset
	// The step is long enough that the table's seams, of a part in a million, hardly show.
	step := 2e-4 * min(preset.Softness, 1/preset.Decay)
	along := func(coordinate *float64, upper float64) float64 {
		at := *coordinate
		low, high := max(at-step, 0), min(at+step, upper)
		*coordinate = high
		rise := m.mass(b)
		*coordinate = low
		rise -= m.mass(b)
		*coordinate = at
		return rise / (high - low)
	}
	if m.config.Edge == Window {
		slopes.x, slopes.y = along(&b.x, preset.Side), along(&b.y, preset.Side)
	}
	slopes.radius = along(&b.radius, preset.MaxRadius)
	return slopes
}
