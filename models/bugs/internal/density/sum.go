package density

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

// A Sum is the joint log density of many nodes.
//
// Normal observations that share a precision, and whose means are linear in a few nodes, are reduced to
// as many squares as there are such nodes. A linear regression then costs the same whatever its length.
type Sum struct {
	*expr.Total
	writer    *Writer
	residuals []residual
	parts     []expr.Term
}

// A residual stands for −weight·precision·(x − mean)²/2.
type residual struct {
	precision expr.ID
	// pattern is a hash of the nodes that the mean is linear in.
	pattern   uint32
	weight, x float64
	mean      expr.Term
}

// NewSum returns an empty sum.
func (w *Writer) NewSum() *Sum { return &Sum{Total: w.g.NewTotal(), writer: w} }

// AddDensity adds a multiple of what [Writer.Density] returns.
func (s *Sum) AddDensity(n *graph.Node, terms []expr.Term, power float64) {
	before := len(s.residuals)
	s.writer.residuals = &s.residuals
	density := s.writer.Density(n, terms)
	s.writer.residuals = nil
	for k := range density {
		density[k] = density[k].Times(power)
	}
	for k := before; k < len(s.residuals); k++ {
		s.residuals[k].weight *= power
	}
	s.Add(density...)
}

// Terms empties the sum and returns it.
func (s *Sum) Terms() []expr.Term {
	for k := range s.residuals {
		r := &s.residuals[k]
		for _, t := range s.expand(r.mean) {
			r.pattern = (r.pattern + uint32(t.Node)) * 0x9e3779b1
		}
	}
	slices.SortStableFunc(s.residuals, func(a, b residual) int {
		return cmp.Or(cmp.Compare(a.precision, b.precision), cmp.Compare(a.pattern, b.pattern))
	})
	for alike := range runs(s.residuals, func(r residual) uint32 { return uint32(r.precision) }) {
		reduced := alike[:0]
		for same := range runs(alike, func(r residual) uint32 { return r.pattern }) {
			reduced = append(reduced, s.reduce(same)...)
		}
		for _, r := range s.reduce(reduced) {
			s.Add(s.writer.g.Square(r.precision.Term(), expr.Number(r.x), r.mean).Times(-r.weight / 2))
		}
	}
	s.residuals = nil
	return s.Total.Terms()
}

// runs yields each stretch of residuals that have one key.
func runs(all []residual, key func(residual) uint32) func(func([]residual) bool) {
	return func(yield func([]residual) bool) {
		for len(all) > 0 {
			n := 1
			for n < len(all) && key(all[n]) == key(all[0]) {
				n++
			}
			if !yield(all[:n]) {
				return
			}
			all = all[n:]
		}
	}
}

// expand returns the parts of a mean, which last until the next call.
func (s *Sum) expand(mean expr.Term) []expr.Term {
	const most = 64
	g := s.writer.g
	s.parts = g.Parts(s.parts[:0], mean)
	for k := 0; k < len(s.parts) && len(s.parts) < most; k++ {
		if t := s.parts[k]; g.Op(t.Node) == expr.Linear && len(g.Args(t.Node)) < most {
			s.parts[k] = expr.Term{}
			s.parts = g.Parts(s.parts, t)
		}
	}
	return s.parts
}

// reduce returns no more residuals than it is given, with the same sum. It takes the triangular
// factor of their design matrix, by Givens rotations, if that is the cheaper to evaluate.
func (s *Sum) reduce(residuals []residual) []residual {
	const mostColumns, overhead = 256, 4
	if len(residuals) < 2 {
		return residuals
	}
	var nodes []expr.ID
	column, cost := map[expr.ID]int{}, 0
	for _, r := range residuals {
		cost += overhead
		for _, t := range s.expand(r.mean) {
			if _, ok := column[t.Node]; !ok && !t.Fixed() {
				column[t.Node], nodes = len(nodes), append(nodes, t.Node)
			}
			cost++
		}
		if len(nodes) > mostColumns {
			return residuals
		}
	}
	column[expr.One], nodes = len(nodes), append(nodes, expr.One)
	n := len(nodes)
	if len(residuals) <= n || n*(n+1)/2+n*overhead >= cost {
		return residuals
	}
	triangle, row := make([]float64, n*n), make([]float64, n)
	for _, r := range residuals {
		root := math.Sqrt(r.weight)
		clear(row)
		row[n-1] = -root * r.x
		for _, t := range s.expand(r.mean) {
			row[column[t.Node]] += root * t.Scale
		}
		rotateInto(triangle, row)
	}
	reduced, terms := make([]residual, n), make([]expr.Term, n)
	for i := range reduced {
		for j, node := range nodes {
			terms[j] = node.Term().Times(triangle[i*n+j])
		}
		reduced[i] = residual{precision: residuals[0].precision, weight: 1, x: -triangle[i*n+n-1], mean: s.writer.g.Sum(terms[:n-1]...)}
	}
	return reduced
}

// rotateInto adds a row to the matrix of which triangle, stored by rows, is the factor.
func rotateInto(triangle, row []float64) {
	n := len(row)
	for i := range row {
		own, rest := triangle[i*n+i:(i+1)*n], row[i:]
		if rest[0] == 0 {
			continue
		}
		length := math.Hypot(own[0], rest[0])
		cos, sin := own[0]/length, rest[0]/length
		for j, x := range rest[:len(own)] {
			own[j], rest[j] = cos*own[j]+sin*x, cos*x-sin*own[j]
		}
	}
}
