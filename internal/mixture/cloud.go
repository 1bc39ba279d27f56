package mixture

import "github.com/mcmc/mcmc/internal/vec"

// A Cloud is a set of points stored by coordinate, so that vector code runs across the points.
type Cloud struct {
	dim, n, stride int
	data           []float64
}

// NewCloud returns n points at the origin.
func NewCloud(dim, n int) Cloud { return Cloud{dim, n, n, make([]float64, dim*n)} }

// Single returns the cloud of one point, which shares its memory.
func Single(point []float64) Cloud { return Cloud{len(point), 1, 1, point} }

// Len returns the number of points.
func (c Cloud) Len() int { return c.n }

// Slice returns points from up to but not including to, sharing their memory.
func (c Cloud) Slice(from, to int) Cloud { return Cloud{c.dim, to - from, c.stride, c.data[from:]} }

// At copies point k into dst.
func (c Cloud) At(dst []float64, k int) {
	for i := range dst {
		dst[i] = c.data[i*c.stride+k]
	}
}

// Set copies a point into place k.
func (c Cloud) Set(k int, point []float64) {
	for i, x := range point {
		c.data[i*c.stride+k] = x
	}
}

func (c Cloud) row(i int) []float64 { return c.data[i*c.stride:][:c.n] }

// moments returns the weighted mean, and the lower triangle of the weighted
// sum of products about it. It overwrites centred and scratch.
func (c Cloud) moments(weights []float64, centred Cloud, scratch []float64) (mean, scatter []float64) {
	mean, scatter = make([]float64, c.dim), make([]float64, c.dim*c.dim)
	total := vec.Sum(weights)
	for i := range c.dim {
		mean[i] = vec.Dot(weights, c.row(i)) / total
		vec.Affine(centred.row(i), c.row(i), 1, -mean[i])
		vec.Mul(scratch, centred.row(i), weights)
		for j := range i + 1 {
			scatter[i*c.dim+j] = vec.Dot(scratch, centred.row(j))
		}
	}
	return mean, scatter
}
