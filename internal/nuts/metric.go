package nuts

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// A metric is the linear map under which the target looks round. It stretches along a few orthonormal
// directions, and then scales each coordinate. With no directions it is diagonal, and with all it is dense.
type metric struct {
	Scales []float64
	// Directions holds one in each row. Columns is its transpose, with each direction times its stretch less one.
	Directions, Columns []float64
	// Along is scratch space, with an element for each direction.
	Along []float64
}

func unitMetric(dim int) metric { return metric{Scales: slices.Repeat([]float64{1}, dim)} }

func (m *metric) rank() int { return len(m.Along) }

// A direction is a unit vector, with the target's variance along it once the coordinates are scaled.
type direction struct {
	unit     []float64
	variance float64
}

func (m *metric) setDirections(directions []direction) {
	dim, rank := len(m.Scales), len(directions)
	m.Directions, m.Columns, m.Along = make([]float64, rank*dim), make([]float64, dim*rank), make([]float64, rank)
	for k, d := range directions {
		copy(m.Directions[k*dim:], d.unit)
		extra := math.Sqrt(d.variance) - 1
		for i, element := range d.unit {
			m.Columns[i*rank+k] = extra * element
		}
	}
}

// velocity sets dst to the rate at which a whitened momentum changes the position.
func (m *metric) velocity(dst, momentum []float64) {
	if m.rank() > 0 {
		copy(dst, momentum)
		m.stretch(dst)
		momentum = dst
	}
	vec.Mul(dst, momentum, m.Scales)
}

// force sets dst to the rate at which a gradient changes the whitened momentum.
func (m *metric) force(dst, gradient []float64) {
	if vec.Mul(dst, gradient, m.Scales); m.rank() > 0 {
		m.stretch(dst)
	}
}

func (m *metric) stretch(v []float64) {
	vec.Combine(m.Along, m.Columns, m.rank(), v, 0)
	for k, along := range m.Along {
		vec.AddScaled(v, m.Directions[k*len(v):], along)
	}
}

func (m *metric) covariance() (rows [][]float64) {
	dim := len(m.Scales)
	if m.rank() > 0 && dim <= maxDense {
		for i := range dim {
			row := make([]float64, dim)
			row[i] = 1
			m.force(row, row)
			m.velocity(row, row)
			rows = append(rows, row)
		}
		return rows
	}
	diagonal := make([]float64, dim)
	for i, scale := range m.Scales {
		stretched := 1.0
		for k, column := range m.Columns[i*m.rank():][:m.rank()] {
			stretched += column * (column + 2*m.Directions[k*dim+i])
		}
		diagonal[i] = scale * scale * stretched
	}
	return [][]float64{diagonal}
}

func (m *metric) String() string {
	switch {
	case m.rank() == 0:
		return "diagonal metric"
	case 2*m.rank() >= len(m.Scales):
		return "dense metric"
	}
	return fmt.Sprintf("diagonal plus rank-%d metric", m.rank())
}

// A spread is a running mean and sum of squares about it for each coordinate, by Welford's method.
type spread struct{ Mean, Squares []float64 }

func (s spread) add(v []float64, count float64) {
	share, squares := 1/count, s.Squares[:len(v)]
	for i, mean := range s.Mean[:len(v)] {
		gap := v[i] - mean
		s.Mean[i] += share * gap
		squares[i] += (1 - share) * gap * gap
	}
}

// A window holds the spreads of some draws and of their gradients.
type window struct {
	Count            int
	Draws, Gradients spread
}

func newWindow(dim int) window {
	newSpread := func() spread { return spread{make([]float64, dim), make([]float64, dim)} }
	return window{Draws: newSpread(), Gradients: newSpread()}
}

func (w *window) add(p *point) {
	w.Count++
	w.Draws.add(p.U, float64(w.Count))
	w.Gradients.add(p.Gradient, float64(w.Count))
}

// scale sets each coordinate's variance to sqrt(Var(draw) / Var(gradient)), as nuts-rs does. That minimises the
// Fisher divergence from a standard normal, and is exact for independent normals after any three draws.
func (w *window) scale(scales []float64) {
	const widest = 1e10
	for i := range scales {
		if ratio := w.Draws.Squares[i] / w.Gradients.Squares[i]; ratio > 0 && vec.Finite(ratio) {
			scales[i] = min(max(math.Sqrt(math.Sqrt(ratio)), 1/widest), widest)
		}
	}
}
