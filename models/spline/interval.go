package spline

import (
	"cmp"
	"math"
	"slices"
)

// An interval is the numbers from low to high. It is empty if high is the lesser.
type interval struct {
	low, high float64
}

func (r interval) width() float64  { return r.high - r.low }
func (r interval) middle() float64 { return r.along(0.5) }
func (r interval) empty() bool     { return r.high < r.low }

// along returns the number that lies a share of the way along.
func (r interval) along(share float64) float64 { return r.low + share*r.width() }

// steps returns n+1 evenly spaced numbers, from low to high.
func (r interval) steps(n int) []float64 {
	steps := make([]float64, n+1)
	for i := range n {
		steps[i] = r.along(float64(i) / float64(n))
	}
	steps[n] = r.high
	return steps
}

func (r interval) intersect(s interval) interval {
	return interval{max(r.low, s.low), min(r.high, s.high)}
}

// where returns the part of r in which factor*x is at most limit.
func (r interval) where(factor, limit float64) interval {
	switch {
	case factor > 0:
		r.high = min(r.high, limit/factor)
	case factor < 0:
		r.low = max(r.low, limit/factor)
	case limit < 0:
		r.high = math.Inf(-1)
	}
	return r
}

// without returns, in order, the parts of r that have a width and lie outside the holes, which it sorts.
func (r interval) without(holes []interval) (parts []interval) {
	slices.SortFunc(holes, func(a, b interval) int { return cmp.Compare(a.low, b.low) })
	for _, hole := range holes {
		if hole.empty() {
			continue
		}
		if before := (interval{r.low, min(hole.low, r.high)}); before.width() > 0 {
			parts = append(parts, before)
		}
		r.low = max(r.low, hole.high)
	}
	if r.width() > 0 {
		parts = append(parts, r)
	}
	return parts
}

// integrate applies the 8-point Gauss-Legendre rule, which is exact up to degree 15.
func (r interval) integrate(f func(float64) float64) (sum float64) {
	middle, half := r.middle(), r.width()/2
	for _, node := range [...]struct{ x, weight float64 }{
		{0.1834346424956498, 0.3626837833783620},
		{0.5255324099163290, 0.3137066458778873},
		{0.7966664774136267, 0.2223810344533745},
		{0.9602898564975363, 0.1012285362903763},
	} {
		sum += node.weight * (f(middle-half*node.x) + f(middle+half*node.x))
	}
	return half * sum
}
