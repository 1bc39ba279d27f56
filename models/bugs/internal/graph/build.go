package graph

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/data"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// The limits on a model.
const (
	// MaxRelations bounds the statements once unrolled, and the turns of all loops.
	MaxRelations = 20_000_000
	// MaxElements bounds the elements of all the variables that a model defines, and of any one expression.
	MaxElements = 50_000_000
	// MaxWork bounds the elements that all expressions together read or make.
	MaxWork = 500_000_000
	// MaxDepth bounds a chain of expressions, each waiting on one that is defined later.
	MaxDepth = 200_000
)

// progress is how far something has been worked out. To need what is under way is to have found a cycle.
type progress uint8

const (
	waiting progress = iota
	underWay
	finished
)

// A relation is one turn of a statement.
type relation struct {
	statement *statement
	// counters is where the values of its loops' counters start in the builder's list of them.
	counters int32
	progress progress
}

// A builder works out each variable's layout, and each relation, when it is first needed, so statements may
// come in any order. Its methods panic with a *syntax.Error, which unroll recovers.
type builder struct {
	*Graph
	file       *syntax.File
	data       data.Set
	statements []*statement
	relations  []relation
	counters   []int32
	// open lists the relations that are under way.
	open []int32
	// stack holds the elements of the expressions that are being evaluated.
	stack []expr.Term
	// spare is room for the terms of nodes.
	spare     []expr.Term
	functions map[string]*function
	laws      map[string]*Law
	// rng is set in a data block, whose stochastic nodes are drawn once and for all.
	rng *rand.Rand
	// layingOut counts the variables whose layout is under way.
	layingOut             int
	depth, elements, work int
	report                func(relations int)
}

// Build unrolls a model over its data. It calls report, unless nil, now and then with the number of relations done.
func Build(file *syntax.File, given data.Set, report func(relations int)) (*Graph, error) {
	all, used := maps.Clone(given), map[string]bool{}
	if len(file.Data) > 0 {
		first := &builder{file: file, data: given, report: report, rng: rand.New(rand.NewPCG(0, 0))}
		if err := first.unroll(file.Data); err != nil {
			return nil, err
		}
		all = data.Set{}
		maps.Copy(all, given)
		for _, v := range first.Variables {
			if used[v.Name] = true; v.owners != nil {
				all[v.Name] = v.array(file.Name)
			}
		}
	}
	b := &builder{file: file, data: all, report: report}
	if err := b.unroll(file.Model); err != nil {
		return nil, err
	}
	if unused := slices.DeleteFunc(slices.Sorted(maps.Keys(given)), func(name string) bool { return used[name] || b.byName[name] != nil }); len(unused) > 0 {
		b.Notes = append(b.Notes, fmt.Sprintf("the model does not use %s from the data", Some(unused)))
	}
	return b.Graph, nil
}

// array returns the values of a variable of the data block.
func (v *Variable) array(file string) data.Array {
	values := make([]float64, v.Size())
	for offset := range values {
		values[offset] = math.NaN()
		if t, ok := v.Value(offset); ok {
			values[offset] = t.Scale
		}
	}
	return data.Array{Dims: v.Dims, Values: values, File: file}
}

func (b *builder) unroll(block []syntax.Statement) (err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *syntax.Error:
			err = fault
		default:
			panic(fault)
		}
	}()
	b.Graph = &Graph{Expr: expr.New(), Source: b.file.Source, Data: b.data, byName: map[string]*Variable{}, owners: map[expr.ID]*Node{}}
	b.functions, b.laws = map[string]*function{}, map[string]*Law{}
	b.declare(block)
	b.prepare(block, nil)
	for _, s := range b.statements {
		b.layOut(s.target.variable, s.target.source)
	}
	// Statements need not be in order, but a loop's turns nearly always are, which keeps the chain of waiting short.
	for r := range b.relations {
		const often = 1 << 16
		if b.resolve(int32(r)); b.report != nil && r%often == often-1 {
			b.report(r + 1)
		}
	}
	return nil
}

// resolve works out a relation, unless that is done.
func (b *builder) resolve(index int32) {
	r := b.relations[index]
	switch r.progress {
	case finished:
		return
	case underWay:
		panic(b.cycle(index))
	}
	b.relations[index].progress, b.open = underWay, append(b.open, index)
	s, mark := r.statement, len(b.stack)
	scope := b.scope(r)
	var one [1]int
	offsets, shape := b.targets(one[:0], s.target, scope)
	if s.stochastic {
		b.addNode(s, scope, offsets, shape)
	} else {
		b.assign(s, scope, offsets, shape)
	}
	b.relations[index].progress, b.open, b.stack = finished, b.open[:len(b.open)-1], b.stack[:mark]
}

func (b *builder) scope(r relation) []int32 { return b.counters[r.counters:][:len(r.statement.loops)] }

func (b *builder) assign(s *statement, scope []int32, offsets, shape []int) {
	v, mark := s.target.variable, len(b.stack)
	got := b.eval(s.value, scope)
	if !slices.Equal(got, shape) {
		panic(b.mismatch(s, offsets, shape, got))
	}
	for k, offset := range offsets {
		// A data block may repeat what the data say.
		if v.given(offset) && (b.rng == nil || !(math.Abs(b.stack[mark+k].Scale-v.data[offset]) <= 1e-6*math.Abs(v.data[offset]))) {
			panic(b.file.Errorf(s.target.source.At(), "%s is defined here, but is also given in the data", v.Element(offset)).
				Advise("Take it out of the data, or out of the model. Only a node defined with ~ can be observed."))
		}
		v.values[offset] = b.stack[mark+k]
	}
}

// spend counts elements read or made by an expression.
func (b *builder) spend(elements int, where syntax.Expr) {
	if b.work += elements; elements > MaxElements || len(b.stack) > 2*MaxElements || b.work > MaxWork {
		panic(b.file.Errorf(where.At(), "the model is too large: an expression may have %d elements, and all together %d", MaxElements, MaxWork).
			Advise("Check the ranges. If a loop repeats a long sum, build each turn's from the one before."))
	}
}
