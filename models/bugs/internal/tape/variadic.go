package tape

import (
	"math"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// row returns the slots of the arguments of one row.
func (r *rows) row(i int) []int32 { return r.args[i*r.arity:][:r.arity] }

// logSumExp keeps each argument's exponential, relative to the greatest of its row, and then each row's sum of them.
type logSumExp struct{ keeping }

func (b *logSumExp) parts(s *State) (shares, sums []float64) {
	return s.kept[b.kept:][:len(b.args)], s.kept[b.kept+len(b.args):][:b.count]
}

func (b *logSumExp) forward(s *State) {
	v, out := s.values, b.of(s.values)
	shares, sums := b.parts(s)
	for i := range out {
		most := -math.MaxFloat64
		for _, a := range b.row(i) {
			if v[a] > most {
				most = v[a]
			}
		}
		for k, a := range b.row(i) {
			gap := v[a] - most
			if math.IsNaN(gap) {
				gap = math.Inf(-1)
			}
			shares[i*b.arity+k] = gap
		}
		out[i] = most
	}
	vec.Exp(shares, shares)
	for i := range sums {
		sum := 0.0
		for _, share := range shares[i*b.arity:][:b.arity] {
			sum += share
		}
		sums[i] = sum
	}
	vec.Log(s.scratch[:b.count], sums)
	for i := range out {
		out[i] += s.scratch[i]
	}
}

func (b *logSumExp) backward(s *State) {
	shares, sums := b.parts(s)
	for i, d := range b.of(s.slopes) {
		if d != 0 {
			d /= sums[i]
			for k, a := range b.row(i) {
				s.slopes[a] += d * shares[i*b.arity+k]
			}
		}
	}
}

type selection struct{ rows }

func (b *selection) forward(s *State) {
	v, out := s.values, b.of(s.values)
	for i := range out {
		a := b.row(i)
		if k := expr.Choice(v[a[0]], len(a)-1); k >= 0 {
			out[i] = v[a[1+k]]
		} else {
			out[i] = math.NaN()
		}
	}
}

func (b *selection) backward(s *State) {
	for i, d := range b.of(s.slopes) {
		a := b.row(i)
		if k := expr.Choice(s.values[a[0]], len(a)-1); k >= 0 {
			s.slopes[a[1+k]] += d
		}
	}
}

type call struct {
	rows
	callee *expr.Callee
}

func (b *call) arguments(s *State, i int) []float64 {
	args := s.scratch[:b.arity]
	for k, a := range b.row(i) {
		args[k] = s.values[a]
	}
	return args
}

func (b *call) results(array []float64, i int) []float64 {
	return array[b.first+i*b.callee.Results:][:b.callee.Results]
}

func (b *call) forward(s *State) {
	for i := range b.count {
		b.callee.Eval(b.results(s.values, i), b.arguments(s, i))
	}
}

func (b *call) backward(s *State) {
	if b.callee.Jumps {
		return
	}
	partials := s.scratch[b.arity:][:b.arity]
	for i := range b.count {
		if own := b.results(s.slopes, i); len(own) > 1 || own[0] != 0 {
			b.callee.Adjoint(partials, own, b.results(s.values, i), b.arguments(s, i))
			for k, a := range b.row(i) {
				s.slopes[a] += partials[k]
			}
		}
	}
}
