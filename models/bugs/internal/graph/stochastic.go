package graph

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// law pushes the parameters of a stochastic relation, and returns its distribution.
func (b *builder) law(s *statement, scope []int32) *Law {
	var few [4][]int
	shapes := b.arguments(few[:0], s.value, scope)
	if s.law != nil && sameShapes(s.law.Shapes, shapes) {
		return s.law
	}
	law := &Law{Shapes: slices.Clone(shapes)}
	key := fmt.Sprint(s.value.name, law.Shapes)
	if b.laws[key] == nil {
		family, _ := dist.Lookup(s.value.name)
		var err error
		if law.Distribution, err = family(law.Shapes); err != nil {
			panic(b.file.Errorf(s.value.source.At(), "%v", err).Advise("Check the parameters of %s and their indices.", s.value.name))
		}
		law.Info = law.Distribution.Info()
		law.Size = dist.Size(law.Shape)
		for _, shape := range shapes {
			law.Arity += dist.Size(shape)
		}
		b.laws[key] = law
	}
	s.law = b.laws[key]
	return s.law
}

func (b *builder) addNode(s *statement, scope []int32, offsets, shape []int) {
	v, mark := s.target.variable, len(b.stack)
	n := &Node{Law: b.law(s, scope), statement: s, first: int32(offsets[0]), Observed: v.given(offsets[0])}
	if !slices.Equal(squeeze(n.Law.Shape), shape) {
		panic(b.mismatch(s, offsets, shape, n.Law.Shape))
	}
	if len(offsets) > 1 {
		n.offsets = new(slices.Clone(offsets))
	}
	b.truncate(s, scope, n.Law, mark)
	size := n.Law.Size + len(b.stack) - mark
	if len(b.spare) < size {
		b.spare = make([]expr.Term, max(size, min(4*len(b.Nodes), 1<<14)))
	}
	n.Terms, b.spare = b.spare[:size:size], b.spare[size:]
	copy(n.Parents(), b.stack[mark:])
	for k, offset := range offsets {
		if v.given(offset) != n.Observed {
			panic(b.file.Errorf(n.At(), "%s is partly observed and partly missing", n).
				Advise("A multivariate node must be one or the other. Write it as a chain of conditional distributions."))
		} else if n.Observed {
			n.Terms[k] = expr.Number(v.data[offset])
		}
	}
	switch {
	case n.Observed:
	case b.rng != nil:
		b.drawOnce(n)
	default:
		b.addInputs(n)
		v.Unobserved = append(v.Unobserved, n)
		b.notePrecision(s, n)
	}
	for k, offset := range offsets {
		v.values[offset] = n.Terms[k]
	}
	b.Nodes = append(b.Nodes, n)
}

// truncate pushes the bounds of a truncation, after the parameters that start at mark.
func (b *builder) truncate(s *statement, scope []int32, law *Law, mark int) {
	if s.bounds == nil {
		return
	}
	if _, ok := law.Distribution.(dist.Truncatable); !ok {
		panic(b.file.Errorf(s.bounds[0].source.At(), "%s cannot be truncated", law.Name).Advise("Only a distribution of one number that has a distribution function can be."))
	}
	if s.interval && !expr.AllFixed(b.stack[mark:]) {
		panic(b.file.Errorf(s.bounds[0].source.At(), "I(,) is ambiguous where a distribution's parameters are unknown").Advise("Write T(,) for truncation, or use dinterval for censoring."))
	}
	for _, bound := range s.bounds {
		t := b.scalar(bound, scope, "a bound")
		b.stack = append(b.stack, t)
	}
}

func (b *builder) drawOnce(n *Node) {
	numbers := make([]float64, len(n.Terms))
	for k, t := range n.Terms {
		numbers[k] = t.Scale
	}
	if n.Draw(numbers, b.rng); math.IsNaN(numbers[0]) {
		panic(b.Impossible(n, numbers).Advise("The data block has to draw this node, so its parameters must be valid."))
	}
	for k := range n.Value() {
		n.Terms[k] = expr.Number(numbers[k])
	}
}

// addInputs makes the value of an unobserved node.
func (b *builder) addInputs(n *Node) {
	kind := expr.Continuous
	if n.Law.Discrete {
		kind = expr.Discrete
	}
	lower, upper := n.Range()
	if below, _ := n.Limits(n.Parents()); slices.ContainsFunc(below, func(t expr.Term) bool { return b.Expr.Has(t, expr.NonNegative) }) {
		lower = max(lower, 0)
	}
	value := n.Value()
	for k := range value {
		switch side := int(math.Sqrt(float64(len(value)))); {
		case n.Law.Domain == dist.Simplex && n.Parents()[k] == expr.Number(0):
		case n.Law.Domain == dist.PositiveDefinite && k%side < k/side:
			value[k] = value[k%side*side+k/side]
		default:
			value[k] = b.Expr.Input(kind, lower, upper).Term()
			b.owners[value[k].Node] = n
		}
	}
}

// notePrecision points out a prior such as dnorm(0, 1000), which is usually meant to be vague.
func (b *builder) notePrecision(s *statement, n *Node) {
	const suspect = 100
	if s.noted || n.Law.Name != "dnorm" || n.Terms[1] != expr.Number(0) {
		return
	}
	if literal, ok := s.value.args[1].source.(*syntax.Number); ok && literal.Value >= suspect {
		s.noted = true
		b.Notes = append(b.Notes, fmt.Sprintf("%s:%d: the second parameter of %s is a precision, so the sd of %s is %.2g; for an sd of %g write dnorm(0, %g)",
			b.file.Name, b.file.Line(n.At()), s.value.source, s.target.source, 1/math.Sqrt(literal.Value), literal.Value, 1/(literal.Value*literal.Value)))
	}
}
