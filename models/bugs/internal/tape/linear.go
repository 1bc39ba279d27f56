package tape

import (
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// A linear batch is a matrix times the values. Arguments that many rows share, such as the
// coefficients of a regression, have dense columns, and the rest are listed one by one.
type linear struct {
	rows
	shared  []int32
	columns []float64
	entries []entry
}

type entry struct {
	row, slot int32
	coef      float64
}

func (t *Tape) newLinear(g *expr.Graph, r rows, ids []expr.ID) *linear {
	b := &linear{rows: r}
	uses := map[expr.ID]int{}
	if len(ids) >= short {
		for _, id := range ids {
			for _, a := range g.Args(id) {
				uses[a]++
			}
		}
	}
	column := map[expr.ID]int{}
	for _, id := range ids {
		for _, a := range g.Args(id) {
			if _, ok := column[a]; !ok && uses[a] >= max(short, len(ids)/8) {
				column[a], b.shared = len(b.shared), append(b.shared, t.slots[a])
			}
		}
	}
	b.columns = make([]float64, len(b.shared)*len(ids))
	for row, id := range ids {
		coefs := g.Coefs(id)
		for k, a := range g.Args(id) {
			if j, ok := column[a]; ok {
				b.columns[j*len(ids)+row] = coefs[k]
			} else {
				b.entries = append(b.entries, entry{int32(r.first + row), t.slots[a], coefs[k]})
			}
		}
	}
	t.widest = max(t.widest, len(b.shared))
	return b
}

func (b *linear) forward(s *State) {
	values, out := s.values, b.of(s.values)
	if weights, sum := s.scratch[:len(b.shared)], 0.0; len(weights) == 0 {
		clear(out)
	} else {
		for j, slot := range b.shared {
			weights[j] = values[slot]
			sum += weights[j]
		}
		if sum-sum == 0 {
			vec.Combine(out, b.columns, b.count, weights, 0)
		} else {
			b.combineWithCare(out, weights)
		}
	}
	for _, e := range b.entries {
		values[e.row] += e.coef * values[e.slot]
	}
}

// combineWithCare keeps an argument that is not finite out of the rows that do not have it.
func (b *linear) combineWithCare(out, weights []float64) {
	clear(out)
	for j, weight := range weights {
		for i, coef := range b.columns[j*b.count:][:b.count] {
			out[i] += expr.Product(coef, weight)
		}
	}
}

func (b *linear) backward(s *State) {
	slopes, own := s.slopes, b.of(s.slopes)
	for j, slot := range b.shared {
		slopes[slot] += vec.Dot(own, b.columns[j*b.count:])
	}
	for _, e := range b.entries {
		slopes[e.slot] += e.coef * slopes[e.row]
	}
}
