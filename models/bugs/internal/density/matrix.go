package density

import (
	"encoding/binary"
	"math"

	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// The largest matrices that are factored in the graph, which takes cubic time and, if they are unknown, cubic room.
const (
	mostUnknown = 16
	mostKnown   = 200
)

// Factors write a symmetric matrix as U D U', with D diagonal and U unit lower triangular. For a precision
// matrix, they give the distribution of each element of a normal vector given those that follow it.
type Factors struct {
	D []expr.Term
	// U is by columns, and only set below the diagonal.
	U [][]expr.Term
}

// NewFactors returns room for the factors of an n by n matrix.
func NewFactors(n int) *Factors {
	f := &Factors{D: make([]expr.Term, n)}
	for range n {
		f.U = append(f.U, make([]expr.Term, n))
	}
	return f
}

func matrixKey(matrix []expr.Term) string {
	key := make([]byte, 0, 12*len(matrix))
	for _, t := range matrix {
		key = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(key, uint32(t.Node)), math.Float64bits(t.Scale))
	}
	return string(key)
}

// earlier returns what the columns before j contribute to element (i, j) of the product.
func (w *Writer) earlier(f *Factors, i, j int) expr.Term {
	parts := make([]expr.Term, j)
	for k := range parts {
		parts[k] = w.g.Mul(f.U[k][i], w.g.Mul(f.U[k][j], f.D[k]))
	}
	return w.g.Sum(parts...)
}

// Multiply returns the matrix that has the given factors, and remembers them.
func (w *Writer) Multiply(f *Factors) []expr.Term {
	n := len(f.D)
	matrix := make([]expr.Term, n*n)
	for j := range n {
		f.U[j][j] = one
		for i := j; i < n; i++ {
			matrix[j*n+i] = w.g.Sum(w.earlier(f, i, j), w.g.Mul(f.U[j][i], f.D[j]))
			matrix[i*n+j] = matrix[j*n+i]
		}
	}
	w.factors[matrixKey(matrix)] = f
	return matrix
}

// Factor returns the factors of a symmetric matrix.
func (w *Writer) Factor(matrix []expr.Term) *Factors {
	key, n := matrixKey(matrix), side(matrix)
	if w.factors[key] == nil {
		f := NewFactors(n)
		for j := range n {
			f.D[j] = w.g.Sub(matrix[j*n+j], w.earlier(f, j, j))
			for i := j + 1; i < n; i++ {
				f.U[j][i] = w.g.Div(w.g.Sub(matrix[j*n+i], w.earlier(f, i, j)), f.D[j])
			}
		}
		w.factors[key] = f
	}
	return w.factors[key]
}

func side(matrix []expr.Term) int { return int(math.Sqrt(float64(len(matrix)))) }

// Affordable returns the factors of a matrix, or nil if they are better left to package dist.
func (w *Writer) Affordable(matrix []expr.Term) *Factors {
	if n := side(matrix); n <= mostUnknown || n <= mostKnown && expr.AllFixed(matrix) {
		return w.Factor(matrix)
	}
	return w.factors[matrixKey(matrix)]
}

// ConditionalMean returns the mean of element j of a normal vector x, given those that follow it.
func (w *Writer) ConditionalMean(precision *Factors, x, mean []expr.Term, j int) expr.Term {
	g, parts := w.g, []expr.Term{mean[j]}
	for i := j + 1; i < len(x); i++ {
		if u := precision.U[j][i]; x[i].Fixed() {
			// Multiplied out, so that observations with one mean share their nodes.
			parts = append(parts, g.Mul(u, mean[i]), u.Times(-x[i].Scale))
		} else if u != (expr.Term{}) {
			parts = append(parts, g.Mul(u, g.Sub(mean[i], x[i])))
		}
	}
	return g.Sum(parts...)
}

func (w *Writer) multinormal(x, mean, precision []expr.Term) bool {
	f := w.Affordable(precision)
	if f == nil {
		return false
	}
	for j := range x {
		w.normal(x[j], w.ConditionalMean(f, x, mean, j), f.D[j])
	}
	return true
}

func (w *Writer) wishart(x, scale []expr.Term, freedom expr.Term) bool {
	g, n := w.g, float64(side(x))
	of, ofScale := w.Affordable(x), w.Affordable(scale)
	if of == nil || ofScale == nil || !freedom.Fixed() || !(freedom.Scale > n-1) {
		return false
	}
	k := freedom.Scale
	w.add(expr.Number(-n*k/2*math.Ln2 - n*(n-1)/4*math.Log(math.Pi)))
	w.require(of.D...)
	for j, d := range of.D {
		w.add(g.Log(d).Times((k-n-1)/2), g.Log(ofScale.D[j]).Times(k/2), w.logGamma(expr.Number((k-float64(j))/2)).Times(-1))
	}
	for i := range x {
		w.add(g.Mul(x[i], scale[i]).Times(-0.5))
	}
	return true
}
