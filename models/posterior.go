package models

import "math/rand/v2"

// A Posterior is what chains and grids both end as, so that whatever reads one reads the other.
// Its arguments are coordinates of a point.
type Posterior interface {
	// Points returns weighted points that stand for the whole posterior.
	Points() Points

	// Quantile returns the value that coordinate i lies below with probability p.
	Quantile(i int, p float64) float64

	// Marginal returns the density of coordinate i over the range that holds its mass.
	// For a discrete coordinate it returns the probability of each value.
	Marginal(i int) Curve

	// Joint returns the density of coordinates i and j over the region that holds their mass.
	Joint(i, j int) Surface
}

// Points are weighted points, stored by coordinate. Readers must not change them.
type Points struct {
	// Columns[i][k] is coordinate i of point k.
	Columns [][]float64
	// Weights sum to one. Nil means that all points weigh the same.
	Weights []float64
}

// Len returns the number of points.
func (p Points) Len() int {
	if len(p.Columns) == 0 {
		return 0
	}
	return len(p.Columns[0])
}

// At copies point k into dst and returns dst.
func (p Points) At(dst []float64, k int) []float64 {
	for i, column := range p.Columns {
		dst[i] = column[k]
	}
	return dst
}

// Weight returns the weight of point k.
func (p Points) Weight(k int) float64 {
	if p.Weights == nil {
		return 1 / float64(p.Len())
	}
	return p.Weights[k]
}

// Shuffle puts points of equal weight in random order, in place.
func (p Points) Shuffle(rng *rand.Rand) {
	rng.Shuffle(p.Len(), func(a, b int) {
		for _, column := range p.Columns {
			column[a], column[b] = column[b], column[a]
		}
	})
}

// Thin returns n points of equal weight, taken at even steps of cumulative weight.
func (p Points) Thin(n int) Points {
	thinned := Points{Columns: make([][]float64, len(p.Columns))}
	for i := range thinned.Columns {
		thinned.Columns[i] = make([]float64, n)
	}
	k, reached := 0, p.Weight(0)
	for step := range n {
		for reached < (float64(step)+0.5)/float64(n) && k < p.Len()-1 {
			k++
			reached += p.Weight(k)
		}
		for i, column := range p.Columns {
			thinned.Columns[i][step] = column[k]
		}
	}
	return thinned
}
