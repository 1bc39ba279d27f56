// Package tape evaluates many nodes of an expression graph at once, with reverse-mode derivatives.
//
// Nodes that do the same thing at the same depth form a batch, whose values lie side by side in one flat array.
package tape

import (
	"cmp"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// batchSize keeps a batch's arrays in the nearest cache.
const batchSize = 1024

// A Tape is a plan of evaluation, which any number of [State]s share.
type Tape struct {
	// slots gives the place of each node in a State's arrays.
	slots []int32
	// nodes is its inverse.
	nodes     []expr.ID
	inputs    int
	constants []float64
	// The first steady batches depend on no continuous input.
	batches []batch
	steady  int
	sums    [][]run
	// kept counts the numbers that batches keep from the forward pass for the backward one.
	kept, widest int
}

// A batch works out the values from slot first on.
type batch interface {
	forward(s *State)
	// backward adds to the derivatives of its arguments.
	backward(s *State)
}

// A run is part of a sum: weights for consecutive slots.
type run struct {
	first   int
	weights []float64
}

// New plans the evaluation of some sums, and of further terms, from inputs that include all they depend on.
func New(g *expr.Graph, inputs []expr.ID, further []expr.Term, sums ...[]expr.Term) *Tape {
	t := &Tape{slots: make([]int32, g.Len()), inputs: len(inputs)}
	for _, id := range inputs {
		t.place(id)
	}
	t.place(expr.One)
	t.constants = []float64{1}
	roots := expr.Nodes(further)
	for _, sum := range sums {
		roots = append(roots, expr.Nodes(sum)...)
	}
	var work []expr.ID
	for _, id := range g.NewWalker().Reach(roots, g.Args) {
		switch op := g.Op(id); {
		case op == expr.Constant && id != expr.One:
			t.place(id)
			t.constants = append(t.constants, g.Coefs(id)[0])
		case op != expr.Constant && op != expr.Input && op != expr.Result:
			work = append(work, id)
		}
	}
	t.nodes = slices.Grow(t.nodes, len(work))
	for _, group := range schedule(g, work) {
		for ids := range slices.Chunk(group, batchSize) {
			t.addBatch(g, ids)
		}
		if !g.Has(group[0].Term(), expr.Continuous) {
			t.steady = len(t.batches)
		}
	}
	for _, sum := range sums {
		t.sums = append(t.sums, t.runs(sum))
	}
	return t
}

func (t *Tape) place(id expr.ID) {
	t.slots[id], t.nodes = int32(len(t.nodes)), append(t.nodes, id)
}

// schedule splits nodes into groups of one kind, each of which needs only those before it.
func schedule(g *expr.Graph, work []expr.ID) [][]expr.ID {
	type kind struct {
		depth  int32
		op     expr.Op
		arity  int
		callee *expr.Callee
	}
	const afterSteady = 1 << 30
	depths, index := make([]int32, g.Len()), map[kind]int{}
	var groups [][]expr.ID
	for _, id := range work {
		k := kind{op: g.Op(id)}
		if g.Has(id.Term(), expr.Continuous) {
			k.depth = afterSteady
		}
		for _, a := range g.Args(id) {
			if g.Op(a) == expr.Result {
				a = g.Args(a)[0]
			}
			k.depth = max(k.depth, depths[a]+1)
		}
		if depths[id] = k.depth; k.op != expr.Linear {
			k.arity = len(g.Args(id))
		}
		if k.op == expr.Call {
			k.callee = g.Callee(id)
		}
		at, ok := index[k]
		if !ok {
			at, index[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], id)
	}
	slices.SortStableFunc(groups, func(a, b []expr.ID) int { return cmp.Compare(depths[a[0]], depths[b[0]]) })
	return groups
}

func (t *Tape) addBatch(g *expr.Graph, ids []expr.ID) {
	b := rows{first: len(t.nodes), count: len(ids), arity: len(g.Args(ids[0]))}
	op, results := g.Op(ids[0]), 1
	if op == expr.Call {
		results = g.Callee(ids[0]).Results
	}
	for _, id := range ids {
		for k := range expr.ID(results) {
			t.place(id + k)
		}
	}
	if op == expr.Linear {
		t.batches = append(t.batches, t.newLinear(g, b, ids))
		return
	}
	b.args = make([]int32, 0, b.count*b.arity)
	for _, id := range ids {
		for _, a := range g.Args(id) {
			b.args = append(b.args, t.slots[a])
		}
	}
	t.widest = max(t.widest, 2*b.arity, b.count)
	t.batches = append(t.batches, t.newBatch(g, b, ids[0]))
}

// keep reserves room for n numbers in each State.
func (t *Tape) keep(n int) (first int) {
	t.kept += n
	return t.kept - n
}

func (t *Tape) runs(sum []expr.Term) []run {
	sum = slices.Clone(sum)
	slices.SortFunc(sum, func(a, b expr.Term) int { return cmp.Compare(t.slots[a.Node], t.slots[b.Node]) })
	var runs []run
	for _, term := range sum {
		slot, last := int(t.slots[term.Node]), len(runs)-1
		if last < 0 || runs[last].first+len(runs[last].weights) != slot {
			runs, last = append(runs, run{first: slot}), last+1
		}
		runs[last].weights = append(runs[last].weights, term.Scale)
	}
	return runs
}

// Nodes returns the nodes that the tape works out or is given. The caller must not change them.
func (t *Tape) Nodes() []expr.ID { return t.nodes }

// A State holds the values and derivatives of one evaluation.
type State struct {
	// Inputs are the caller's to set, in the order that the tape was given them.
	Inputs []float64

	tape                          *Tape
	values, slopes, kept, scratch []float64
}

// NewState returns room for one goroutine's evaluations.
func (t *Tape) NewState() *State {
	s := &State{tape: t, values: make([]float64, len(t.nodes)), kept: make([]float64, t.kept), scratch: make([]float64, t.widest)}
	copy(s.values[t.inputs:], t.constants)
	s.Inputs = s.values[:t.inputs]
	return s
}

// Forward works out every node from the inputs.
func (s *State) Forward() {
	for _, b := range s.tape.batches {
		b.forward(s)
	}
}

// Continue is Forward where only continuous inputs have changed since the last.
func (s *State) Continue() {
	for _, b := range s.tape.batches[s.tape.steady:] {
		b.forward(s)
	}
}

// short is the length below which a loop is faster than a call to package vec.
const short = 8

// Sum returns the k'th sum, after Forward.
func (s *State) Sum(k int) (total float64) {
	for _, r := range s.tape.sums[k] {
		values := s.values[r.first:][:len(r.weights)]
		if len(values) >= short {
			total += vec.Dot(r.weights, values)
			continue
		}
		for i, w := range r.weights {
			total += w * values[i]
		}
	}
	return total
}

// Value returns the value of a term that the tape was planned for, after Forward.
func (s *State) Value(t expr.Term) float64 { return t.Scale * s.values[s.tape.slots[t.Node]] }

// Export copies every value to dst, after Forward.
func (s *State) Export(dst *expr.Values) {
	for slot, id := range s.tape.nodes {
		dst.Of[id] = s.values[slot]
	}
}

// Backward returns the derivative of the total of the sums in each continuous input, after Forward.
// The result is valid until the next call.
func (s *State) Backward() []float64 {
	if s.slopes == nil {
		s.slopes = make([]float64, len(s.values))
	}
	clear(s.slopes)
	for k, sum := range s.tape.sums {
		for _, r := range sum {
			slopes := s.slopes[r.first:][:len(r.weights)]
			if k == 0 && len(slopes) >= short {
				copy(slopes, r.weights)
				continue
			}
			for i, w := range r.weights {
				slopes[i] += w
			}
		}
	}
	for k := len(s.tape.batches) - 1; k >= s.tape.steady; k-- {
		s.tape.batches[k].backward(s)
	}
	return s.slopes[:s.tape.inputs]
}

// Slope returns the derivative of the total in a node, after Backward.
func (s *State) Slope(id expr.ID) float64 { return s.slopes[s.tape.slots[id]] }
