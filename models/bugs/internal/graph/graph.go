// Package graph unrolls a BUGS model over its data into stochastic nodes, whose
// parameters are expressions in the values of other stochastic nodes.
package graph

import (
	"math"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/models/bugs/internal/data"
	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// A Graph is an unrolled model.
type Graph struct {
	Expr *expr.Graph
	// Nodes has each stochastic node after those that it depends on.
	Nodes []*Node
	// Variables are in the order that the model first defines them, followed by those that it only reads.
	Variables []*Variable
	Source    *syntax.Source
	// Data is what the model was given, with what its data block made.
	Data data.Set
	// Notes point out what is legal but may not be meant.
	Notes []string

	byName map[string]*Variable
	// owners gives the node whose value each input is part of.
	owners map[expr.ID]*Node
}

// Variable returns the variable of that name, or nil.
func (g *Graph) Variable(name string) *Variable { return g.byName[name] }

// A Variable is a named array, or a scalar with Dims of [1].
type Variable struct {
	Name string
	Dims []int
	// Unobserved lists the unobserved stochastic nodes that are part of it.
	Unobserved []*Node

	// data has NaN where nothing is given, and is nil if nothing is.
	data []float64
	// values and owners are nil unless the model defines some elements. An owner is one more than the index of a relation.
	values []expr.Term
	owners []int32

	declaration *syntax.Declaration
	definitions []*statement
	progress    progress
}

// Value returns the element at a column-major offset, if it is defined.
func (v *Variable) Value(offset int) (expr.Term, bool) {
	if v.given(offset) {
		return expr.Number(v.data[offset]), true
	}
	if v.defined(offset) {
		return v.values[offset], true
	}
	return expr.Term{}, false
}

func (v *Variable) given(offset int) bool   { return v.data != nil && !math.IsNaN(v.data[offset]) }
func (v *Variable) defined(offset int) bool { return v.owners != nil && v.owners[offset] != 0 }

// Size returns the number of elements.
func (v *Variable) Size() int { return dist.Size(v.Dims) }

// Element names the element at an offset, as in "beta[1,2]".
func (v *Variable) Element(offset int) string { return v.span(offset, offset) }

// span names the block that has the given corners, as in "p[2,1:3]".
func (v *Variable) span(first, last int) string {
	if len(v.Dims) == 1 && v.Dims[0] == 1 {
		return v.Name
	}
	indices := make([]string, len(v.Dims))
	for k, n := range v.Dims {
		if indices[k] = strconv.Itoa(first%n + 1); first%n != last%n {
			indices[k] += ":" + strconv.Itoa(last%n+1)
		}
		first, last = first/n, last/n
	}
	return v.Name + "[" + strings.Join(indices, ",") + "]"
}

// A Law is a distribution with the shapes of its parameters, shared by the nodes that have both in common.
type Law struct {
	dist.Distribution
	dist.Info
	Shapes [][]int
	// Size and Arity count the elements of a value and of all the parameters.
	Size, Arity int
}

// A Node is a stochastic node.
type Node struct {
	Law *Law
	// Terms holds the value, then the parameters, then the two bounds of a truncation if there is one.
	// The value of an unobserved node is made of inputs, and of zeros that its distribution fixes.
	Terms    []expr.Term
	Observed bool

	statement *statement
	// offsets are those of its elements in its variable. Scalars, which may be millions, have only first.
	first   int32
	offsets *[]int
}

// Value returns the terms of the node's value.
func (n *Node) Value() []expr.Term { return n.Terms[:n.Law.Size] }

// Parents returns the terms of the parameters and of any truncation.
func (n *Node) Parents() []expr.Term { return n.Terms[n.Law.Size:] }

// Truncated reports whether the last two terms are bounds.
func (n *Node) Truncated() bool { return len(n.Terms) > n.Law.Size+n.Law.Arity }

// Variable returns the variable that the node is part of.
func (n *Node) Variable() *Variable { return n.statement.target.variable }

// Offset returns where the k'th element of the value lies in the variable.
func (n *Node) Offset(k int) int {
	if n.offsets == nil {
		return int(n.first)
	}
	return (*n.offsets)[k]
}

// At returns the place of the node's statement.
func (n *Node) At() syntax.Pos { return n.statement.target.source.At() }

// String returns the node's name.
func (n *Node) String() string { return n.Variable().span(n.Offset(0), n.Offset(n.Law.Size-1)) }

// Free returns the elements of an unobserved value that are inputs, without the upper triangle of a symmetric matrix.
func (n *Node) Free() (elements []int) {
	last := expr.One
	for k, t := range n.Value() {
		if t.Node > last {
			elements, last = append(elements, k), t.Node
		}
	}
	return elements
}

// Limits returns what bounds each element of the value from below and from above, given terms in place of the node's parents.
func (n *Node) Limits(parents []expr.Term) (lower, upper []expr.Term) {
	limit := func(b dist.Bound) []expr.Term {
		if b.Param >= 0 {
			return []expr.Term{expr.Number(b.Value), parents[b.Param]}
		}
		return []expr.Term{expr.Number(b.Value)}
	}
	lower, upper = limit(n.Law.Lower), limit(n.Law.Upper)
	if n.Truncated() {
		lower, upper = append(lower, parents[n.Law.Arity]), append(upper, parents[n.Law.Arity+1])
	}
	return lower, upper
}

// Range returns the constant bounds on each element of the value.
func (n *Node) Range() (lower, upper float64) {
	lower, upper = math.Inf(-1), math.Inf(1)
	below, above := n.Limits(n.Parents())
	for k := range below {
		if below[k].Fixed() {
			lower = max(lower, below[k].Scale)
		}
	}
	for k := range above {
		if above[k].Fixed() {
			upper = min(upper, above[k].Scale)
		}
	}
	if n.Law.Discrete {
		return math.Ceil(lower), math.Floor(upper)
	}
	return lower, upper
}
