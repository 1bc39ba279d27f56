package profile

import (
	"math"
	"slices"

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
	// known remembers masses, since a grid brings one base to the same places for each place of the other.
	known *[1 << knownBits]knownMass
	// These serve alongShare.
	parts, slopes, products []float64
}

const knownBits = 11

type knownMass struct {
	base
	mass float64
}

func (m *Model) recallMass(b base) float64 {
	const golden = 0x9e3779b97f4a7c15
	hash := ((math.Float64bits(b.x)*golden+math.Float64bits(b.y))*golden + math.Float64bits(b.radius)) * golden
	known := &m.scratch.recent.known[hash>>(64-knownBits)]
	if known.base != b || known.mass == 0 {
		*known = knownMass{b, m.mass(b)}
	}
	return known.mass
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
		r.known = new([1 << knownBits]knownMass)
	}
	copy(r.point, x)
	if i == 0 && m.config.Bases == 2 && len(values) > 0 && vec.Min(values) > leastShare && vec.Max(values) <= m.config.Preset.MaxShare {
		if r.point[0] = values[0]; m.allows(r.point) {
			m.alongShare(prior, likelihood, values)
			return
		}
	}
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

// leastShare keeps a product of eight mixed terms from underflowing.
const leastShare = 1e-18

// alongShare is LogDensityAlong for a[1]. With each event's two terms scaled to add up to one,
// its density is a straight line in a[1], so a whole likelihood is a short product.
func (m *Model) alongShare(prior, likelihood, shares []float64) {
	r, n := &m.scratch.recent, len(m.lifts)
	m.refresh(r)
	if r.parts == nil {
		// Events of density one fill up the last eight.
		r.parts, r.slopes = slices.Repeat([]float64{1}, (n+7)&^7), make([]float64, (n+7)&^7)
	}
	sums := r.slopes[:n]
	vec.Add(sums, r.terms, r.terms[n:])
	vec.Div(r.parts[:n], r.terms[n:], sums)
	common := vec.SumLog(sums) - m.totalLift
	vec.Affine(r.slopes[:n], r.parts, -2, 1)

	r.products = slices.Grow(r.products[:0], 2*len(shares))[:2*len(shares)]
	for k, a := range shares {
		product, logged := 1.0, common
		for first := 0; first < n; first += 8 {
			if product < 1e-150 {
				product, logged = 1, logged+math.Log(product)
			}
			p, s := (*[8]float64)(r.parts[first:]), (*[8]float64)(r.slopes[first:])
			product *= ((p[0] + a*s[0]) * (p[1] + a*s[1])) * ((p[2] + a*s[2]) * (p[3] + a*s[3])) *
				(((p[4] + a*s[4]) * (p[5] + a*s[5])) * ((p[6] + a*s[6]) * (p[7] + a*s[7])))
		}
		prior[k], likelihood[k] = m.logPrior, logged
		r.products[k], r.products[len(shares)+k] = product, a*r.masses[0]+(1-a)*r.masses[1]
	}
	vec.Log(r.products, r.products)
	for k := range shares {
		likelihood[k] += r.products[k] - float64(n)*r.products[len(shares)+k]
	}
}

func (m *Model) refresh(r *recent) {
	n := len(m.lifts)
	for j := range m.config.Bases {
		b := m.base(r.point, j)
		if b == r.bases[j] {
			continue
		}
		r.bases[j], r.masses[j] = b, m.recallMass(b)
		for first := 0; first < n; first += block {
			m.terms(r.terms[j*n:][first:min(first+block, n)], b, first)
		}
	}
}
