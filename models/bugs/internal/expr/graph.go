// Package expr is a graph of scalar expressions that simplifies as it grows: constants
// fold, sums flatten, and an expression that is written twice is stored once.
package expr

import (
	"math"
	"math/bits"
	"slices"
)

// An ID names a node. A node's arguments have lower IDs than it has.
type ID int32

// One is the node whose value is always 1.
const One ID = 0

// A Term is a multiple of a node. Every expression is one, and its zero value is the number 0.
type Term struct {
	Node  ID
	Scale float64
}

// Number returns a constant.
func Number(x float64) Term { return Term{One, x} }

// Term returns the value of the node.
func (id ID) Term() Term { return Term{id, 1} }

// Fixed reports whether t is a constant, whose value is then its Scale.
func (t Term) Fixed() bool { return t.Node == One }

// Times returns c·t.
func (t Term) Times(c float64) Term {
	if c == 0 || t.Scale == 0 {
		return Term{}
	}
	return Term{t.Node, c * t.Scale}
}

// AllFixed reports whether every term is a constant.
func AllFixed(terms []Term) bool {
	return !slices.ContainsFunc(terms, func(t Term) bool { return !t.Fixed() })
}

// An Op is what a node does with its arguments a, b, c and so on.
type Op uint8

// The operations.
const (
	Constant  Op = iota // its one coefficient
	Input               // set from outside
	Linear              // the sum of each argument times its coefficient
	Mul                 // a·b, which is 0 if either is, as in JAGS
	Div                 // a/b
	Pow                 // aᵇ
	Sqrt                // √a
	Exp                 // eᵃ
	Log                 // log a
	Softplus            // log(1 + eᵃ)
	Logistic            // 1/(1 + e⁻ᵃ)
	Square              // a·(b − c)²
	Shrink              // see [Graph.Shrink]
	Tap                 // a, with a derivative of its own
	Require             // 0 if a ≥ 0, and otherwise −∞
	LogSumExp           // log(eᵃ + eᵇ + …), where NaN counts as −∞
	Select              // the a'th of the other arguments, or NaN if there is none
	Call                // the first result of a [Callee]
	Result              // a further result of the Call a, which these nodes follow
)

// Traits are what is known of a node's value.
type Traits uint8

// The traits.
const (
	NonNegative Traits = 1 << iota
	AtMostOne
	Continuous // depends on a continuous input
	Discrete   // depends on a discrete input

	Probability = NonNegative | AtMostOne
	inherited   = Continuous | Discrete
)

// A Function maps numbers to numbers. It is called from several goroutines at once.
type Function interface {
	Eval(dst, args []float64)
	// Adjoint sets dargs[j] to the sum over i of ddst[i] times the derivative of dst[i] in args[j].
	Adjoint(dargs, ddst, dst, args []float64)
}

// A Callee is a function that the graph does not look into.
type Callee struct {
	Function
	Name    string
	Results int
	// Jumps says that it is constant but for steps.
	Jumps  bool
	Traits Traits
}

type node struct {
	op     Op
	traits Traits
	// first and count locate the arguments, and detail the coefficients or the callee.
	first, count, detail int32
}

// A Graph holds nodes. Several goroutines may read it while none adds to it.
type Graph struct {
	nodes   []node
	args    []ID
	coefs   []float64
	callees []*Callee
	// table finds a node by its content, by open addressing. One marks a free place.
	table  []ID
	listed int

	terms []Term
}

// New returns a graph that holds only [One].
func New() *Graph {
	return &Graph{nodes: []node{{op: Constant, traits: Probability}}, coefs: []float64{1}, table: make([]ID, 256)}
}

// Seal frees what g needs only to grow.
func (g *Graph) Seal() { g.table, g.terms = nil, nil }

// Fork returns a copy that can grow while others read g, even if g is sealed.
func (g *Graph) Fork() *Graph {
	fork := &Graph{nodes: slices.Clip(g.nodes), args: slices.Clip(g.args), coefs: slices.Clip(g.coefs), callees: slices.Clip(g.callees), listed: g.listed}
	fork.index()
	return fork
}

// index makes a table with room to spare.
func (g *Graph) index() {
	g.table = make([]ID, max(256, 2<<bits.Len(uint(g.listed))))
	for id := One + 1; int(id) < len(g.nodes); id++ {
		if op := g.Op(id); op != Input && op != Result {
			g.table[g.find(id)] = id
		}
	}
}

// Len returns the number of nodes.
func (g *Graph) Len() int { return len(g.nodes) }

// Op returns a node's operation.
func (g *Graph) Op(id ID) Op { return g.nodes[id].op }

// Args returns a node's arguments, which the caller must not change.
func (g *Graph) Args(id ID) []ID {
	n := &g.nodes[id]
	return g.args[n.first : n.first+n.count]
}

// Coefs returns the coefficients of a Linear or Constant node, which the caller must not change.
func (g *Graph) Coefs(id ID) []float64 {
	switch n := &g.nodes[id]; n.op {
	case Linear:
		return g.coefs[n.detail : n.detail+n.count]
	case Constant:
		return g.coefs[n.detail : n.detail+1]
	}
	return nil
}

// Callee returns the function of a Call node.
func (g *Graph) Callee(id ID) *Callee { return g.callees[g.nodes[id].detail] }

// Arg returns one of a node's arguments as a term.
func (g *Graph) Arg(id ID, k int) Term { return g.term(g.Args(id)[k]) }

// Has reports whether t is known to have all the given traits.
func (g *Graph) Has(t Term, traits Traits) bool {
	lower, upper := g.bounds(t)
	return (g.nodes[t.Node].traits&inherited|traitsBetween(lower, upper))&traits == traits
}

func (g *Graph) bounds(t Term) (lower, upper float64) {
	if t.Fixed() {
		return t.Scale, t.Scale
	}
	lower, upper = math.Inf(-1), math.Inf(1)
	traits := g.nodes[t.Node].traits
	if traits&NonNegative != 0 {
		lower = 0
	}
	if traits&AtMostOne != 0 {
		upper = 1
	}
	if t.Scale < 0 {
		lower, upper = upper, lower
	}
	return lower * t.Scale, upper * t.Scale
}

func traitsBetween(lower, upper float64) (traits Traits) {
	if lower >= 0 {
		traits |= NonNegative
	}
	if upper <= 1 {
		traits |= AtMostOne
	}
	return traits
}

// Input adds a node that is set from outside, always between the given bounds.
func (g *Graph) Input(kind Traits, lower, upper float64) ID {
	g.nodes = append(g.nodes, node{op: Input, traits: kind | traitsBetween(lower, upper)})
	return ID(len(g.nodes) - 1)
}

// Node returns a node with the value of t.
func (g *Graph) Node(t Term) ID {
	if t.Scale == 1 {
		return t.Node
	}
	if t.Fixed() {
		detail := len(g.coefs)
		g.coefs = append(g.coefs, t.Scale)
		return g.intern(node{op: Constant, traits: traitsBetween(t.Scale, t.Scale), first: int32(len(g.args)), detail: int32(detail)})
	}
	g.terms = g.spread(g.terms[:0], t)
	return g.linear(g.terms)
}

// term undoes Node.
func (g *Graph) term(id ID) Term {
	switch n := &g.nodes[id]; {
	case n.op == Constant:
		return Number(g.coefs[n.detail])
	case n.op == Linear && n.count == 1:
		return Term{g.args[n.first], g.coefs[n.detail]}
	}
	return id.Term()
}

// apply returns op of args with no simplifying, unless they are all constants.
func (g *Graph) apply(op Op, traits Traits, args ...Term) Term {
	if AllFixed(args) {
		var few [5]float64
		values := few[:0]
		for _, a := range args {
			values = append(values, a.Scale)
		}
		return Number(evaluate(op, values))
	}
	return g.add(node{op: op, traits: traits}, args).Term()
}

func (g *Graph) add(n node, args []Term) ID {
	var few [8]ID
	ids := few[:0]
	for _, a := range args {
		ids = append(ids, g.Node(a))
		n.traits |= g.nodes[a.Node].traits & inherited
	}
	n.first, n.count = int32(len(g.args)), int32(len(ids))
	g.args = append(g.args, ids...)
	return g.intern(n)
}

// intern adds n, whose arguments and coefficients have just been appended, unless it is there already.
func (g *Graph) intern(n node) ID {
	id := ID(len(g.nodes))
	g.nodes = append(g.nodes, n)
	place := g.find(id)
	if old := g.table[place]; old != One {
		g.coefs = g.coefs[:len(g.coefs)-len(g.Coefs(id))]
		g.args, g.nodes = g.args[:n.first], g.nodes[:id]
		return old
	}
	g.table[place] = id
	if g.listed++; 2*g.listed > len(g.table) {
		g.index()
	}
	return id
}

// find returns the place in the table of a node equal to id, or else a free place for it.
func (g *Graph) find(id ID) int {
	op, args, coefs := g.Op(id), g.Args(id), g.Coefs(id)
	hash := uint64(op)
	mix := func(x uint64) {
		hash = (hash ^ x) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	for _, a := range args {
		mix(uint64(a) << 8)
	}
	for _, c := range coefs {
		mix(math.Float64bits(c))
	}
	mix(0)
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	for ; ; hash++ {
		place := int(hash & uint64(len(g.table)-1))
		old := g.table[place]
		if old == One || g.Op(old) == op && slices.Equal(g.Args(old), args) && slices.EqualFunc(g.Coefs(old), coefs, sameBits) &&
			(op != Call || g.Callee(old) == g.Callee(id)) {
			return place
		}
	}
}
