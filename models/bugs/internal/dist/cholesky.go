package dist

import (
	"math"
	"sync"

	"github.com/mcmc/mcmc/internal/vec"
)

// A Cholesky factors symmetric matrices of one size as L L'. Unlike a general library's,
// it costs little more than its arithmetic on the very small matrices that most models have.
type Cholesky struct {
	n int
	// lower holds the rows of L, and upper those of the transpose of its inverse.
	lower, upper []float64
	// work is room for a vector.
	work []float64
}

// A Workshop lends out room for factors, so that goroutines can share it and allocate nothing.
type Workshop struct{ pool sync.Pool }

// NewWorkshop returns a workshop for n by n matrices.
func NewWorkshop(n int) *Workshop {
	return &Workshop{sync.Pool{New: func() any {
		return &Cholesky{n, make([]float64, n*n), make([]float64, n*n), make([]float64, n)}
	}}}
}

// Factor factors a, and reports whether it is symmetric and positive definite.
// Either way, the caller gives the result back with [Workshop.Release].
func (w *Workshop) Factor(a []float64) (*Cholesky, bool) {
	c := w.pool.Get().(*Cholesky)
	return c, c.factor(a)
}

// Release takes back a factor.
func (w *Workshop) Release(c *Cholesky) { w.pool.Put(c) }

func (w *Workshop) isDefinite(a []float64) bool {
	c, ok := w.Factor(a)
	w.Release(c)
	return ok
}

func dot(a, b []float64) (total float64) {
	const worthACall = 12
	if len(a) >= worthACall {
		return vec.Dot(a, b)
	}
	for i, x := range a {
		total += x * b[i]
	}
	return total
}

func (c *Cholesky) row(i int) []float64 { return c.lower[i*c.n : i*c.n+i+1] }

func (c *Cholesky) factor(a []float64) bool {
	const asymmetry = 1e-4 // as a correlation, which allows for rounded data
	n := c.n
	for i := range n {
		row := c.row(i)
		for j := range i {
			below, above := a[i+j*n], a[j+i*n]
			if gap := below - above; gap*gap > asymmetry*asymmetry*a[i+i*n]*a[j+j*n] {
				return false
			}
			row[j] = ((below+above)/2 - dot(row[:j], c.row(j))) / c.lower[j*n+j]
		}
		pivot := a[i+i*n] - dot(row[:i], row)
		if !positive.allows(pivot) {
			return false
		}
		row[i] = math.Sqrt(pivot)
	}
	return true
}

// LogDet returns the log of the determinant of the matrix.
func (c *Cholesky) LogDet() (total float64) {
	for i := range c.n {
		total += 2 * math.Log(c.lower[i*c.n+i])
	}
	return total
}

// Inverse sets dst to the inverse of the matrix.
func (c *Cholesky) Inverse(dst []float64) {
	n := c.n
	for j := range n {
		column := c.upper[j*n : (j+1)*n]
		column[j] = 1 / c.lower[j*n+j]
		for i := j + 1; i < n; i++ {
			column[i] = -dot(c.row(i)[j:i], column[j:]) / c.lower[i*n+i]
		}
		for i := range j + 1 {
			dst[i+j*n] = dot(column[j:], c.upper[i*n+j:])
			dst[j+i*n] = dst[i+j*n]
		}
	}
}

// solve replaces x by the inverse of L times x.
func (c *Cholesky) solve(x []float64) {
	for i := range x {
		x[i] = (x[i] - dot(x[:i], c.row(i))) / c.row(i)[i]
	}
}

// solveTransposed replaces x by the inverse of L' times x.
func (c *Cholesky) solveTransposed(x []float64) {
	for i := len(x) - 1; i >= 0; i-- {
		row := c.row(i)
		x[i] /= row[i]
		for j := range i {
			x[j] -= row[j] * x[i]
		}
	}
}

// multiply replaces x by L times x.
func (c *Cholesky) multiply(x []float64) {
	for i := len(x) - 1; i >= 0; i-- {
		x[i] = dot(c.row(i), x)
	}
}

// multiplyTransposed replaces x by L' times x.
func (c *Cholesky) multiplyTransposed(x []float64) {
	for i := range x {
		row := c.row(i)
		for j := range i {
			x[j] += row[j] * x[i]
		}
		x[i] *= row[i]
	}
}
