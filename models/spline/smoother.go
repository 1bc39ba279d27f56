package spline

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/root"
)

// A smoother is the linear map from heights to a smoothing spline's values at its knots.
//
// In the notation of Green and Silverman those values are y - Qγ, where γ minimises
// |y - Qγ|² + w γ'Rγ and w is the reciprocal of the smoothing parameter. This is solved
// by Givens rotations, because the normal equations lose every digit by a few
// thousand points. γ has an element for each knot, and is zero at both ends.
type smoother struct {
	// gaps are the distances between knots, as shares of their range.
	gaps []float64
	// weight is w. It is zero for a straight line, and infinite to interpolate.
	weight float64
}

func newSmoother(knots []float64, df float64) smoother {
	n := len(knots)
	s := smoother{gaps: make([]float64, n-1)}
	for i := range s.gaps {
		s.gaps[i] = (knots[i+1] - knots[i]) / (knots[n-1] - knots[0])
	}
	switch df {
	case float64(n):
		s.weight = math.Inf(1)
	case 2:
	default:
		// On this scale the trace is close to a straight line in the log of the weight.
		odds := func(df float64) float64 { return math.Log(max(df-2, 0) / max(float64(n)-df, 0)) }
		s.weight = math.Exp(root.Rising(-40, 120, 1e-12, func(logWeight float64) float64 {
			s.weight = math.Exp(logWeight)
			return odds(s.df()) - odds(df)
		}))
	}
	return s
}

// smooth returns the spline's values at the knots for the heights y.
func (s smoother) smooth(y []float64) []float64 {
	smoothed := slices.Clone(y)
	if math.IsInf(s.weight, 1) {
		return smoothed
	}
	n := len(y)
	factor := s.factorise(y)
	gamma := make([]float64, n+1)
	for k := n - 2; k >= 1; k-- {
		u := factor[k]
		gamma[k] = (u[3] - u[1]*gamma[k+1] - u[2]*gamma[k+2]) / u[0]
	}
	for i, gap := range s.gaps {
		slope := (gamma[i+1] - gamma[i]) / gap
		smoothed[i] -= slope
		smoothed[i+1] += slope
	}
	return smoothed
}

// df returns the trace of the smoother, 2 + w tr(ΣR) with Σ the inverse of Q'Q + wR.
// R is tridiagonal, so only the band of Σ is needed, and that follows by recursion.
func (s smoother) df() float64 {
	n := len(s.gaps) + 1
	factor := s.factorise(make([]float64, n))
	var trace, next, between, afterNext float64 // Σ at (k+1, k+1), (k+1, k+2) and (k+2, k+2)
	for k := n - 2; k >= 1; k-- {
		u := factor[k]
		one := -(u[1]*next + u[2]*between) / u[0]
		two := -(u[1]*between + u[2]*afterNext) / u[0]
		diagonal := (1/u[0] - u[1]*one - u[2]*two) / u[0]
		trace += (diagonal*(s.gaps[k-1]+s.gaps[k]) + one*s.gaps[k]) / 3
		next, between, afterNext = diagonal, one, next
	}
	return 2 + s.weight*trace
}

// An equation holds the coefficients of three successive unknowns, then its right-hand side.
type equation [4]float64

// factorise reduces the least-squares problem to one equation that starts at each inner knot.
func (s smoother) factorise(y []float64) []equation {
	n := len(y)
	factor := make([]equation, n)
	add := func(first int, row equation) {
		for k := first; k < min(first+3, n-1); k++ {
			if k >= 1 && row[0] != 0 {
				u := &factor[k]
				length := math.Sqrt(u[0]*u[0] + row[0]*row[0])
				cos, sin := u[0]/length, row[0]/length
				for j := range row {
					u[j], row[j] = cos*u[j]+sin*row[j], cos*row[j]-sin*u[j]
				}
			}
			row = equation{row[1], row[2], 0, row[3]}
		}
	}
	before := 0.0
	for i, gap := range s.gaps {
		add(i-1, equation{before, -before - 1/gap, 1 / gap, y[i]})
		before = 1 / gap
		// This gap's share of γ'Rγ, written as two squares.
		sum, difference := math.Sqrt(s.weight*gap/4), math.Sqrt(s.weight*gap/12)
		add(i, equation{sum, sum})
		add(i, equation{difference, -difference})
	}
	add(n-2, equation{before, -before, 0, y[n-1]})
	return factor
}
