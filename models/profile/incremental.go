package profile

import (
	"math"

	"github.com/mcmc/mcmc/internal/vec"
)

// recent remembers each base as it was last evaluated, since it keeps its
// kernel and its mass while the shares change or the other base moves.
type recent struct {
	bases  [2]base
	masses [2]float64
	// terms holds one row of all the events for each base.
	terms []float64
	point []float64
}

// CostOrder implements [models.Incremental]: d changes both bases, a place one, and the share neither.
func (m *Model) CostOrder() []int {
	if m.config.Bases == 1 {
		return []int{2, 0, 1}
	}
	return []int{5, 1, 2, 3, 4, 0}
}

// LogDensityAlong implements [models.Incremental].
func (m *Model) LogDensityAlong(prior, likelihood, x []float64, i int, values []float64) {
	r, n := &m.scratch.recent, len(m.lifts)
	if r.terms == nil {
		unseen := base{radius: math.NaN()}
		*r = recent{bases: [2]base{unseen, unseen}, terms: make([]float64, m.config.Bases*n), point: make([]float64, len(x))}
	}
	copy(r.point, x)
	for k, value := range values {
		r.point[i] = value
		if !m.allows(r.point) {
			prior[k], likelihood[k] = math.Inf(-1), math.Inf(-1)
			continue
		}
		m.refresh(r)
		weights := m.weigh(r.point, r.masses)
		prior[k], likelihood[k] = m.logPrior, -m.totalLift
		for first := 0; first < n; first += block {
			density := m.scratch.density[:min(block, n-first)]
			vec.Combine(density, r.terms[first:], n, weights, 0)
			likelihood[k] += vec.SumLog(density)
		}
	}
}

func (m *Model) refresh(r *recent) {
	n := len(m.lifts)
	for j := range m.config.Bases {
		b := m.base(r.point, j)
		if b == r.bases[j] {
			continue
		}
		r.bases[j], r.masses[j] = b, m.mass(b)
		for first := 0; first < n; first += block {
			m.terms(r.terms[j*n:][first:min(first+block, n)], b, first)
		}
	}
}
