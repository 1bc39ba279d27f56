package gridref

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/mcmc/mcmc/internal/root"
	"github.com/mcmc/mcmc/models"
)

// A marginal is one coordinate's distribution, interpolated between the nodes.
type marginal struct {
	*axis
	// roots holds the flattened density over t at each node.
	masses, roots []float64
	// reached holds the mass up to the end of each cell, or of each value of a discrete coordinate.
	// There is a cell below each node, and one more at the top of each interval.
	reached []float64
}

// A cell is a stretch of t, with the flattened density there.
type cell struct {
	low, high float64
	cubic
}

func (c *cell) density(t float64) float64 { return unflatten(c.at(t)) }

// massBelow is Gauss's rule with three points.
func (c *cell) massBelow(t float64) float64 {
	middle, offset := (c.low+t)/2, (t-c.low)/2*math.Sqrt(0.6)
	return (t - c.low) / 18 * (5*c.density(middle-offset) + 8*c.density(middle) + 5*c.density(middle+offset))
}

func (p *pass) marginal(i int) *marginal {
	m := &marginal{axis: &p.axes[i], masses: p.marginals[i]}
	if m.discrete() {
		m.reached = floats.CumSum(make([]float64, len(m.masses)), m.masses)
		return m
	}
	m.roots, m.reached = make([]float64, len(m.masses)), make([]float64, len(m.t)+len(m.intervals))
	for k, mass := range m.masses {
		m.roots[k] = flatten(mass / m.weights[k])
	}
	var c cell
	for n := range m.intervals {
		for above := m.starts[n]; above <= m.starts[n+1]; above++ {
			m.load(&c, n, above)
			m.reached[above+n] = c.massBelow(c.high)
		}
	}
	floats.CumSum(m.reached, m.reached)
	return m
}

// load makes c the cell of interval n that ends at a node, or at the interval's top for the first node past it.
func (m *marginal) load(c *cell, n, above int) {
	first, end := m.neighbours(n, above)
	c.fit(m.t[first:end], m.roots[first:end])
	c.low, c.high = m.intervals[n].low, m.intervals[n].high
	if above > m.starts[n] {
		c.low = m.t[above-1]
	}
	if above < m.starts[n+1] {
		c.high = m.t[above]
	}
}

func (m *marginal) quantile(p float64) float64 {
	mass := max(p*m.reached[len(m.reached)-1], math.SmallestNonzeroFloat64)
	k, _ := slices.BinarySearch(m.reached[:len(m.reached)-1], mass)
	if m.discrete() {
		return m.x[k]
	}
	var c cell
	n := sort.Search(len(m.intervals), func(n int) bool { return k <= m.starts[n+1]+n })
	m.load(&c, n, k-n)
	within := c.massBelow(c.high) - (m.reached[k] - mass)
	x, _ := m.value(root.Rising(c.low, c.high, 1e-6*(c.high-c.low), func(t float64) float64 { return c.massBelow(t) - within }))
	return x
}

// density is over the parameter itself, at t.
func (m *marginal) density(t float64) float64 {
	n, above := m.find(t)
	if n < 0 {
		return 0
	}
	var c cell
	m.load(&c, n, above)
	_, slope := m.value(t)
	return c.density(t) / slope
}

func (m *marginal) mode() float64 {
	if m.discrete() {
		return m.x[floats.MaxIdx(m.masses)]
	}
	best, highest := 0.0, -1.0
	for k, t := range m.t {
		if _, slope := m.value(t); m.masses[k] > highest*m.weights[k]*slope {
			best, highest = t, m.masses[k]/(m.weights[k]*slope)
		}
	}
	var before, after cell
	n, k := m.find(best)
	m.load(&before, n, k)
	m.load(&after, n, k+1)
	low, high := before.low, after.high
	step := 1e-6 * (high - low)
	x, _ := m.value(root.Rising(low, high-step, step, func(t float64) float64 { return m.density(t) - m.density(t+step) }))
	return x
}

// span covers all but the far tails, with some room.
func (m *marginal) span(cells int) models.Span {
	low, high := m.quantile(1e-4), m.quantile(1-1e-4)
	if !m.bounded() {
		bulk := m.quantile(0.95) - m.quantile(0.05)
		low, high = max(low, m.quantile(0.05)-2*bulk), min(high, m.quantile(0.95)+2*bulk)
	}
	room := 0.05 * (high - low)
	return models.Span{Min: max(low-room, m.param.Lower), Max: min(high+room, m.param.Upper), Cells: cells}
}

func (m *marginal) curve() models.Curve {
	if m.discrete() {
		return models.Curve{X: m.x, Y: m.masses}
	}
	curve := models.Curve{X: m.span(400).Centres()}
	for _, x := range curve.X {
		curve.Y = append(curve.Y, m.density(m.position(x)))
	}
	return curve
}
