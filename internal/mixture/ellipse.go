package mixture

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/mcmc/mcmc/internal/vec"
)

// An Ellipse is a centre and a covariance, factored for drawing and for measuring.
type Ellipse struct {
	centre []float64
	// root is the lower Cholesky factor of the covariance, and whiten its inverse, both by rows.
	root, whiten []float64
	// origin is where whiten takes the origin, measured from the centre.
	origin    []float64
	logVolume float64
}

// NewEllipse factors a covariance, of which it reads the lower triangle. One that
// is singular gets just enough added to its diagonal; one that is not finite becomes round.
func NewEllipse(centre, covariance []float64) Ellipse {
	dim := len(centre)
	e := Ellipse{centre: centre, root: make([]float64, dim*dim), origin: make([]float64, dim)}
	for ridge := 0.0; !e.factor(covariance, ridge); {
		ridge = max(100*ridge, 1e-12)
	}
	e.whiten = slices.Clone(e.root)
	lapack64.Trtri(blas64.Triangular{Uplo: blas.Lower, Diag: blas.NonUnit, N: dim, Stride: dim, Data: e.whiten})
	for i := range dim {
		e.logVolume += math.Log(e.root[i*dim+i])
		for j := range i + 1 {
			e.origin[i] -= e.whiten[i*dim+j] * centre[j]
		}
	}
	return e
}

func (e *Ellipse) factor(covariance []float64, ridge float64) bool {
	dim := len(e.centre)
	clear(e.root)
	for i := range dim {
		variance := covariance[i*dim+i]
		if !(variance > 0 && variance < math.MaxFloat64/4) {
			e.root[i*dim+i] = 1
			continue
		}
		if ridge < 1 {
			copy(e.root[i*dim:], covariance[i*dim:i*dim+i])
		}
		e.root[i*dim+i] = variance * (1 + min(ridge, 1))
	}
	_, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Lower, N: dim, Stride: dim, Data: e.root})
	return ok
}

// Jitter sets dst to a normal draw around from, with the ellipse's shape times scale.
func (e *Ellipse) Jitter(dst, from []float64, scale float64, rng *rand.Rand) {
	dim := len(dst)
	for i := range dst {
		dst[i] = scale * rng.NormFloat64()
	}
	// Each row needs only the normals at or before it, so going backward works in place.
	for i := dim - 1; i >= 0; i-- {
		sum := from[i]
		for j, entry := range e.root[i*dim : i*dim+i+1] {
			sum += entry * dst[j]
		}
		dst[i] = sum
	}
}

// squaredDistances sets dst to each point's squared Mahalanobis distance from the centre.
func (e *Ellipse) squaredDistances(dst []float64, points Cloud, scratch []float64) {
	clear(dst)
	for i := range points.dim {
		vec.Combine(scratch, points.data, points.stride, e.whiten[i*points.dim:][:i+1], e.origin[i])
		vec.AddProduct(dst, scratch, scratch)
	}
}
