package gridref

import (
	"math"
	"slices"
)

// Densities are interpolated by their fourth roots, which are nearly as smooth as their logs and are safe at zero.
func flatten(density float64) float64 { return math.Sqrt(math.Sqrt(density)) }

func unflatten(root float64) float64 {
	root = max(root, 0)
	return root * root * root * root
}

// A cubic is the polynomial through up to four points, in Newton's form.
type cubic struct {
	knots       [3]float64
	differences [4]float64
}

func newCubic(knots, values []float64) (c cubic) {
	copy(c.differences[:], values)
	for order := 1; order < len(knots); order++ {
		c.knots[order-1] = knots[order-1]
		for k := len(knots) - 1; k >= order; k-- {
			c.differences[k] = (c.differences[k] - c.differences[k-1]) / (knots[k] - knots[k-order])
		}
	}
	return c
}

func (c *cubic) at(t float64) float64 {
	d := &c.differences
	return d[0] + (t-c.knots[0])*(d[1]+(t-c.knots[1])*(d[2]+(t-c.knots[2])*d[3]))
}

// neighbours returns the nodes of interval n to interpolate between, just below one of them.
func (a *axis) neighbours(n, above int) (first, end int) {
	first = max(min(above-2, a.starts[n+1]-4), a.starts[n])
	return first, min(first+4, a.starts[n+1])
}

// A stencil holds the weights by which a value is interpolated from those at neighbouring nodes.
type stencil struct {
	first   int
	weights []float64
}

// stencilAt has no weights outside the axis's intervals.
func (a *axis) stencilAt(t float64) stencil {
	n := slices.IndexFunc(a.intervals, func(in interval) bool { return in.low <= t && t <= in.high })
	if n < 0 {
		return stencil{}
	}
	above, _ := slices.BinarySearch(a.t, t)
	first, end := a.neighbours(n, above)
	s := stencil{first: first}
	for k := range end - first {
		var unit [4]float64
		unit[k] = 1
		c := newCubic(a.t[first:end], unit[:end-first])
		s.weights = append(s.weights, c.at(t))
	}
	return s
}

func (s stencil) apply(values []float64, stride int) (sum float64) {
	for k, weight := range s.weights {
		sum += weight * values[(s.first+k)*stride]
	}
	return sum
}
