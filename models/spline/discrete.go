package spline

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

// A Discrete gives each of a set of values a probability in proportion to a curve's height
// there, clipped at zero and confined to the range of its points. Its methods follow
// gonum's distuv. All but Rand may be called from several goroutines at once.
type Discrete struct {
	// Src is the source for Rand. Nil means that of math/rand/v2.
	Src rand.Source

	// values holds those that are possible, in order.
	values, probs, cumulative []float64
}

// NewDiscrete returns the distribution on values that follows c. They may come in any order.
func NewDiscrete(c *Curve, values []float64) (*Discrete, error) {
	d, total := new(Discrete), 0.0
	first, last := c.Range()
	sorted := slices.Sorted(slices.Values(values))
	for i, x := range sorted {
		if math.IsNaN(x) || i > 0 && x == sorted[i-1] {
			return nil, fmt.Errorf("the values must be distinct numbers, but %g is not", x)
		}
		if height := c.At(x); height > 0 && x >= first && x <= last {
			total += height
			d.values, d.probs, d.cumulative = append(d.values, x), append(d.probs, height), append(d.cumulative, total)
		}
	}
	if total == 0 {
		return nil, errors.New("the curve is zero at every value")
	}
	for i := range d.values {
		d.probs[i] /= total
		d.cumulative[i] /= total
	}
	return d, nil
}

// Prob returns the probability of x.
func (d *Discrete) Prob(x float64) float64 {
	if i, found := slices.BinarySearch(d.values, x); found {
		return d.probs[i]
	}
	return 0
}

// LogProb returns the log of the probability of x.
func (d *Discrete) LogProb(x float64) float64 { return math.Log(d.Prob(x)) }

// CDF returns the probability of a value up to x.
func (d *Discrete) CDF(x float64) float64 {
	if n := countUpTo(d.values, x); n > 0 {
		return d.cumulative[n-1]
	}
	return 0
}

// countUpTo returns how many of the sorted values are no greater than x.
func countUpTo(sorted []float64, x float64) int {
	return sort.Search(len(sorted), func(i int) bool { return sorted[i] > x })
}

// Survival returns the probability of a value above x.
func (d *Discrete) Survival(x float64) float64 { return 1 - d.CDF(x) }

// Quantile returns the least possible value whose CDF reaches p. It panics unless p is from 0 to 1.
func (d *Discrete) Quantile(p float64) float64 {
	checkProbability(p)
	return d.values[sort.SearchFloat64s(d.cumulative, p)]
}

// Draw returns a random value, using rng.
func (d *Discrete) Draw(rng *rand.Rand) float64 { return d.Quantile(rng.Float64()) }

// Rand returns a random value, using Src.
func (d *Discrete) Rand() float64 { return d.Quantile(uniform(d.Src)) }
