package diagnostics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mcmc/mcmc/internal/vec"
)

// stack returns the weights of the mixture of models with the best log score (Yao, Vehtari, Simpson and Gelman,
// 2018), given each model's pointwise log densities.
//
// Maximising sum(log(mixture)) - n*sum(weights) over weights >= 0 makes them sum to 1. The problem is concave,
// and a primal-dual interior-point method solves it in a few dozen steps, where the usual fixed-point iteration
// may need millions. Models that predict alike share their weight evenly.
func stack(pointwise [][]float64) []float64 {
	s := newStacker(pointwise)
	n := float64(len(s.mixture))
	barrier := n / float64(len(pointwise))
	for steps := 0; steps < 500 && barrier > 1e-12*n; steps++ {
		if settled := s.step(barrier); settled {
			barrier /= 10
		}
	}
	for k, weight := range s.weights {
		if weight < 1e-8 { // only the barrier holds it above zero
			s.weights[k] = 0
		}
	}
	total := vec.Sum(s.weights)
	for k := range s.weights {
		s.weights[k] /= total
	}
	return s.weights
}

type stacker struct {
	densities [][]float64 // by model, relative to the best model for each observation
	weights   []float64
	duals     []float64 // the multipliers of weights >= 0
	mixture   []float64
	shares    [][]float64 // of each model in the mixture, at each observation
}

func newStacker(pointwise [][]float64) *stacker {
	n, best := len(pointwise[0]), slices.Clone(pointwise[0])
	for _, model := range pointwise {
		for i, term := range model {
			best[i] = max(best[i], term)
		}
	}
	s := &stacker{mixture: make([]float64, n)}
	for _, model := range pointwise {
		density := make([]float64, n)
		vec.Sub(density, model, best)
		for i := range density { // keeps products clear of subnormal numbers, which are slow
			density[i] = max(density[i], -200)
		}
		vec.Exp(density, density)
		s.densities, s.shares = append(s.densities, density), append(s.shares, make([]float64, n))
		s.weights, s.duals = append(s.weights, 1/float64(len(pointwise))), append(s.duals, float64(n))
	}
	return s
}

// step takes a Newton step towards weight*dual = barrier, and reports whether that is nearly reached.
// Changes are relative to the present values, which keeps the equations well scaled.
func (s *stacker) step(barrier float64) (settled bool) {
	models, n := len(s.weights), float64(len(s.mixture))
	clear(s.mixture)
	for k, density := range s.densities {
		vec.Affine(s.shares[k], density, s.weights[k], 0)
		vec.Add(s.mixture, s.mixture, s.shares[k])
	}
	gradient, hessian := mat.NewVecDense(models, nil), mat.NewSymDense(models, nil)
	for k, share := range s.shares {
		vec.Div(share, share, s.mixture)
		gradient.SetVec(k, vec.Sum(share)-n*s.weights[k]+barrier)
		for j := range k {
			hessian.SetSym(j, k, vec.Dot(share, s.shares[j]))
		}
		hessian.SetSym(k, k, vec.Dot(share, share)+s.weights[k]*s.duals[k])
	}
	var factor mat.Cholesky
	var change mat.VecDense
	if !factor.Factorize(hessian) || factor.SolveVecTo(&change, gradient) != nil {
		return true // rounding error hides whatever is left to gain
	}

	dualChange := make([]float64, models)
	fall, largest := 0.0, 0.0
	for k := range models {
		dualChange[k] = barrier/(s.weights[k]*s.duals[k]) - 1 - change.AtVec(k)
		fall, largest = max(fall, -change.AtVec(k), -dualChange[k]), max(largest, math.Abs(change.AtVec(k)))
	}
	length := min(1, 0.95/fall)
	for k := range models {
		s.weights[k] *= 1 + length*change.AtVec(k)
		s.duals[k] *= 1 + length*dualChange[k]
	}
	return length == 1 && largest < 0.25
}
