package sampler

import (
	"math"

	"github.com/mcmc/mcmc/internal/mixture"
	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/internal/vec"
)

// maxDense is the most dimensions in which a full covariance is kept.
const maxDense = 200

// moments is a running mean and covariance, by Welford's method.
type moments struct {
	count              float64
	mean, squares, gap []float64
	// products holds the lower triangle by rows, and is nil in many dimensions.
	products []float64
}

func newDiagonalMoments(dim int) *moments {
	return &moments{mean: make([]float64, dim), squares: make([]float64, dim), gap: make([]float64, dim)}
}

func newMoments(dim int) *moments {
	m := newDiagonalMoments(dim)
	if dim <= maxDense {
		m.products = make([]float64, dim*dim)
	}
	return m
}

func (m *moments) add(u []float64) {
	m.count++
	vec.Sub(m.gap, u, m.mean)
	vec.AddScaled(m.mean, m.gap, 1/m.count)
	for i, gap := range m.gap {
		weighted := gap * (1 - 1/m.count)
		m.squares[i] += weighted * gap
		if m.products != nil {
			vec.AddScaled(m.products[i*len(u):][:i+1], m.gap, weighted)
		}
	}
}

func (m *moments) persist(c *snapshot.Codec) {
	c.Floats(&m.count)
	c.Vectors(&m.mean, &m.squares, &m.products)
}

// shape returns the covariance, or nil if the chain has not moved.
func (m *moments) shape() shape {
	dim := len(m.mean)
	if !(vec.Min(m.squares) > 0) {
		return nil
	}
	if m.products == nil {
		for i, sum := range m.squares {
			m.squares[i] = math.Sqrt(sum / m.count)
		}
		return axes(m.squares)
	}
	// A walk takes some dim² steps to see its correlations, so short windows shrink them.
	trust := m.count / (m.count + float64(dim*dim)/4)
	vec.Affine(m.products, m.products, trust/m.count, 0)
	for i, sum := range m.squares {
		m.products[i*dim+i] = sum / m.count
	}
	ellipse := mixture.NewEllipse(m.mean, m.products)
	return &ellipse
}
