package profile

import (
	"math"

	"github.com/mcmc/mcmc/internal/vec"
)

// block is how many events are worked on at once, so that all of it stays in the nearest cache.
const block = 512

// scratch is what one goroutine writes while it evaluates.
type scratch struct {
	terms     [2 * block]float64
	distances [block]float64
	density   [block]float64
	weights   [2]float64
	lookup    lookupScratch
	recent    recent
}

// LogDensity implements [models.Model].
func (m *Model) LogDensity(x []float64) (prior, likelihood float64) {
	if !m.allows(x) {
		return math.Inf(-1), math.Inf(-1)
	}
	weights := m.weigh(x, m.masses(x))
	for first := 0; first < len(m.lifts); first += block {
		density := m.scratch.density[:min(block, len(m.lifts)-first)]
		m.liftedDensity(density, x, weights, first)
		likelihood += vec.SumLog(density)
	}
	return m.logPrior, likelihood - m.totalLift
}

// Observations implements [models.Pointwise].
func (m *Model) Observations() int { return len(m.lifts) }

// LogLikelihoods implements [models.Pointwise].
func (m *Model) LogLikelihoods(dst, x []float64, first int) {
	weights := m.weigh(x, m.masses(x))
	for done := 0; done < len(dst); done += block {
		part := dst[done:min(done+block, len(dst))]
		m.liftedDensity(part, x, weights, first+done)
		vec.Log(part, part)
		vec.Sub(part, part, m.lifts[first+done:])
	}
}

func (m *Model) allows(x []float64) bool {
	for i := range m.params {
		if !(x[i] >= 0 && x[i] <= m.params[i].Upper) {
			return false
		}
	}
	return true
}

// terms sets dst to one base's lifted kernel at a block of events.
func (m *Model) terms(dst []float64, b base, first int) {
	ring, distances := m.config.Preset.Ring, m.scratch.distances[:len(dst)]
	vec.Distances(distances, m.events.X[first:], m.events.Y[first:], b.x, b.y)
	vec.ExpAffine(dst, distances, -ring.Decay, m.lifts[first:])
	vec.DivideByGap(dst, dst, distances, b.radius, ring.Softness)
}

// liftedDensity sets dst to the density at a block of events, times e to the power of their lifts.
func (m *Model) liftedDensity(dst, x, weights []float64, first int) {
	terms := m.scratch.terms[:]
	for j := range weights {
		m.terms(terms[j*block:][:len(dst)], m.base(x, j), first)
	}
	vec.Combine(dst, terms, block, weights, 0)
}

// mass returns the integral of one base's kernel over all that is observed.
func (m *Model) mass(b base) float64 {
	if m.config.Edge == Plane {
		return m.radial.around(b.radius).overPlane()
	}
	return m.window.mass(b, &m.scratch.lookup)
}

func (m *Model) masses(x []float64) [2]float64 {
	first := m.mass(m.base(x, 0))
	if m.config.Bases == 1 || m.config.Edge == Plane {
		return [2]float64{first, first}
	}
	return [2]float64{first, m.mass(m.base(x, 1))}
}

// weigh returns a_j / V for each base, in scratch space.
func (m *Model) weigh(x []float64, masses [2]float64) []float64 {
	shares := m.shares(x)
	perVolume := 1 / (shares[0]*masses[0] + shares[1]*masses[1])
	m.scratch.weights = [2]float64{shares[0] * perVolume, shares[1] * perVolume}
	return m.scratch.weights[:m.config.Bases]
}
