package gridref

import (
	"math"
	"slices"
	"sort"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// A stencil interpolates between up to four neighbouring nodes.
type stencil struct {
	first   int
	weights []float64
}

// stencilAt returns Lagrange's weights at t, which are none outside the axis's intervals.
func (a axis) stencilAt(t float64) stencil {
	n := slices.IndexFunc(a.intervals, func(in interval) bool { return in.low <= t && t <= in.high })
	if n < 0 {
		return stencil{}
	}
	nodes := a.t[a.starts[n]:a.starts[n+1]]
	size := min(4, len(nodes))
	first := min(max(sort.SearchFloat64s(nodes, t)-size/2, 0), len(nodes)-size)
	nodes = nodes[first : first+size]
	s := stencil{a.starts[n] + first, slices.Repeat([]float64{1}, size)}
	for j := range nodes {
		for k := range nodes {
			if k != j {
				s.weights[j] *= (t - nodes[k]) / (nodes[j] - nodes[k])
			}
		}
	}
	return s
}

func (s stencil) apply(values []float64, stride int) (sum float64) {
	for k, weight := range s.weights {
		sum += weight * values[(s.first+k)*stride]
	}
	return sum
}

// Densities are interpolated by their fourth roots, which are nearly as smooth as their logs and are safe at zero.
func flatten(density float64) float64 { return math.Sqrt(math.Sqrt(density)) }

func unflatten(root float64) float64 {
	root = max(root, 0)
	return root * root * root * root
}

// A marginal is one coordinate's distribution, on cells far finer than the grid's.
type marginal struct {
	axis
	roots []float64
	// Cell k runs from lows[k] to highs[k] in t, and has reached[k] of the mass up to its end.
	lows, highs, reached []float64
}

func (p *pass) marginal(i int) marginal {
	m := marginal{axis: p.axes[i]}
	if m.discrete() {
		m.lows, m.highs, m.roots = m.x, m.x, p.marginals[i]
		m.accumulate(p.marginals[i])
		return m
	}
	for k, mass := range p.marginals[i] {
		m.roots = append(m.roots, flatten(mass/m.weights[k]))
	}
	var masses []float64
	for _, in := range m.intervals {
		cells := models.Span{Min: in.low, Max: in.high, Cells: min(16*len(m.t)/len(m.intervals)+256, 8192)}
		edges := cells.Edges()
		m.lows, m.highs = append(m.lows, edges[:cells.Cells]...), append(m.highs, edges[1:]...)
		for _, t := range cells.Centres() {
			masses = append(masses, cells.Width()*unflatten(m.stencilAt(t).apply(m.roots, 1)))
		}
	}
	m.accumulate(masses)
	return m
}

func (m *marginal) accumulate(masses []float64) {
	sum := 0.0
	for _, mass := range masses {
		sum += mass
		m.reached = append(m.reached, sum)
	}
	scaleBy(m.reached, 1/sum)
}

func (m marginal) quantile(p float64) float64 {
	k := min(sort.SearchFloat64s(m.reached, max(p, math.SmallestNonzeroFloat64)), len(m.reached)-1)
	before := 0.0
	if k > 0 {
		before = m.reached[k-1]
	}
	x, _ := m.value(m.lows[k] + (m.highs[k]-m.lows[k])*min(1, (p-before)/(m.reached[k]-before)))
	return x
}

func (m marginal) density(x float64) float64 {
	t := m.position(x)
	_, slope := m.value(t)
	return unflatten(m.stencilAt(t).apply(m.roots, 1)) / slope
}

func (m marginal) mode() float64 {
	if m.discrete() {
		return m.x[slices.Index(m.roots, vec.Max(m.roots))]
	}
	// Search the fine cells, and then the best of them and its neighbours, more finely still.
	best, highest := 0.0, -1.0
	try := func(t float64) {
		if x, _ := m.value(t); m.density(x) > highest {
			best, highest = t, m.density(x)
		}
	}
	for k, low := range m.lows {
		try((low + m.highs[k]) / 2)
	}
	width := m.length() / float64(len(m.lows))
	for _, t := range (models.Span{Min: best - width, Max: best + width, Cells: 100}).Edges() {
		try(t)
	}
	x, _ := m.value(best)
	return x
}

// span covers all but the far tails, with some room.
func (m marginal) span(cells int) models.Span {
	low, high := m.quantile(1e-4), m.quantile(1-1e-4)
	if !m.bounded() {
		bulk := m.quantile(0.95) - m.quantile(0.05)
		low, high = max(low, m.quantile(0.05)-2*bulk), min(high, m.quantile(0.95)+2*bulk)
	}
	room := 0.05 * (high - low)
	return models.Span{Min: max(low-room, m.param.Lower), Max: min(high+room, m.param.Upper), Cells: cells}
}

func (m marginal) curve() models.Curve {
	if m.discrete() {
		return models.Curve{X: m.x, Y: m.roots}
	}
	curve := models.Curve{X: m.span(400).Centres()}
	for _, x := range curve.X {
		curve.Y = append(curve.Y, m.density(x))
	}
	return curve
}
