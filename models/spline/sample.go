package spline

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

const (
	// chunk is how many values are worked on at once, so that they stay in the fastest cache.
	chunk = 1016
	// fewValues is how many are quicker to take one at a time than as vectors.
	fewValues = 24
	// repeatsWorthCounting is about how much dearer a logarithm is than one more factor of a product.
	repeatsWorthCounting = 6
)

// A placement lays a standard curve over the data: a value is shift + stretch * position.
type placement struct {
	stretch, shift float64
}

func (p placement) value(position float64) float64 { return p.shift + p.stretch*position }

// covers returns the range of values that a curve can give.
func (p placement) covers(d *Distribution) interval {
	extent := d.extent()
	return interval{p.value(extent.low), p.value(extent.high)}
}

// densities sets dst[i] to the density of values[i] under the placed curve.
func (p placement) densities(dst []float64, d *Distribution, values []float64) {
	covered, scale := p.covers(d), 1/p.stretch
	for i, value := range values {
		position := (value - p.shift) * scale
		in := d.find(position)
		density := in.at(position-in.low) * scale
		if !(density > 0 && value >= covered.low && value <= covered.high) {
			density = 0
		}
		dst[i] = density
	}
}

// A sample holds values in order, so that each piece of a curve covers one run of them.
type sample struct {
	values []float64
	// counts says how often each value occurs. It is nil if repeats are left in values.
	counts []float64
	size   int
}

// newSample takes the values over, and sorts them.
func newSample(values []float64) sample {
	slices.Sort(values)
	var distinct, counts []float64
	for i, value := range values {
		if i == 0 || value != values[i-1] {
			if (len(distinct)+1)*repeatsWorthCounting > len(values) {
				return sample{values: values, size: len(values)}
			}
			distinct, counts = append(distinct, value), append(counts, 0)
		}
		counts[len(counts)-1]++
	}
	return sample{distinct, counts, len(values)}
}

func (s *sample) extent() interval { return interval{s.values[0], s.values[len(s.values)-1]} }

// logLikelihood returns the log density of the whole sample. Scratch must hold a chunk of it.
func (s *sample) logLikelihood(d *Distribution, at placement, scratch []float64) float64 {
	if s.size == 0 {
		return 0
	}
	if covered, extent := at.covers(d), s.extent(); !(extent.low >= covered.low && extent.high <= covered.high && at.stretch > 0) {
		return math.Inf(-1)
	}
	if s.size <= fewValues && s.counts == nil {
		return s.logProduct(d, at)
	}

	total, scale, k := -float64(s.size)*math.Log(at.stretch), 1/at.stretch, 0
	for start := 0; start < len(s.values); start += chunk {
		values := s.values[start:min(start+chunk, len(s.values))]
		heights := scratch[:len(values)]
		for done := 0; ; k++ {
			in, end := &d.pieces[k], len(values)
			if edge := at.value(in.high); k < len(d.pieces)-1 && values[end-1] >= edge {
				run, _ := slices.BinarySearch(values[done:], edge)
				end = done + run
			}
			if end > done {
				vec.Cubic(heights[done:end], values[done:end], scale, -at.value(in.low)*scale, in.cubic)
			}
			if done = end; done == len(values) {
				break
			}
		}
		if s.counts == nil {
			total += vec.SumLog(heights)
		} else {
			vec.Log(heights, heights)
			total += vec.Dot(heights, s.counts[start:])
		}
		// Rounding can take a height just below zero, which gives NaN.
		if !(total > math.Inf(-1)) {
			return math.Inf(-1)
		}
	}
	return total
}

// logProduct is logLikelihood for a few values, with one logarithm for them all.
func (s *sample) logProduct(d *Distribution, at placement) float64 {
	total, product, scale, k := 0.0, 1.0, 1/at.stretch, 0
	for _, value := range s.values {
		position := (value - at.shift) * scale
		for k < len(d.pieces)-1 && position >= d.pieces[k].high {
			k++
		}
		in := &d.pieces[k]
		if product *= in.at(position-in.low) * scale; !(product > 1e-150 && product < 1e150) {
			if !(product > 0) {
				return math.Inf(-1)
			}
			total, product = total+math.Log(product), 1
		}
	}
	return total + math.Log(product)
}
