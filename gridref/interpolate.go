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

func (c *cubic) fit(knots, values []float64) {
	var t, d [4]float64
	for k := range knots {
		t[k], d[k] = knots[k], values[k]
	}
	for order := 1; order < len(knots); order++ {
		for k := len(knots) - 1; k >= order; k-- {
			d[k] = (d[k] - d[k-1]) / (t[k] - t[k-order])
		}
	}
	c.knots[0], c.knots[1], c.knots[2] = t[0], t[1], t[2]
	c.differences[0], c.differences[1], c.differences[2], c.differences[3] = d[0], d[1], d[2], d[3]
}

func (c *cubic) at(t float64) float64 {
	d := &c.differences
	return d[0] + (t-c.knots[0])*(d[1]+(t-c.knots[1])*(d[2]+(t-c.knots[2])*d[3]))
}

// find returns the interval that holds t, or -1, and the first node that is not below t.
func (a *axis) find(t float64) (n, above int) {
	above, _ = slices.BinarySearch(a.t, t)
	return slices.IndexFunc(a.intervals, func(in interval) bool { return in.low <= t && t <= in.high }), above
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
	n, above := a.find(t)
	if n < 0 {
		return stencil{}
	}
	first, end := a.neighbours(n, above)
	s := stencil{first: first}
	for k := range end - first {
		var unit [4]float64
		unit[k] = 1
		var c cubic
		c.fit(a.t[first:end], unit[:end-first])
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
