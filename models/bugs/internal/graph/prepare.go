package graph

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/fn"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// A statement is one of the file's, with its names looked up once for all the turns of its loops.
type statement struct {
	loops      []*loop
	target     *formula
	stochastic bool
	// value is the right-hand side. For a distribution only its source and args are set.
	value *formula
	// bounds are those of a truncation, if there is one.
	bounds   []*formula
	interval bool
	// law is the one that the last turn had.
	law   *Law
	noted bool
}

type loop struct {
	*syntax.Loop
	over *formula
}

type formulaKind uint8

const (
	number formulaKind = iota
	counter
	reference
	sequence
	// addition is a whole chain of + and -, so that a linear predictor becomes one node.
	addition
	application
)

// A formula is an expression with its names looked up.
type formula struct {
	source syntax.Expr
	kind   formulaKind
	// args are the indices of a reference, nil where empty, or else the operands.
	args []*formula

	number   float64
	depth    int // of a counter's loop
	variable *Variable
	signs    []float64
	name     string
	// function is the one that the last turn applied.
	function *function

	// uses lists the depths of the counters that the value depends on.
	uses []int
	// known holds values that took long to work out, such as mean(x[]), by those counters.
	known map[[3]int32]array
}

type array struct {
	terms []expr.Term
	shape []int
}

// declare makes the variables that a block defines.
func (b *builder) declare(block []syntax.Statement) {
	for _, s := range block {
		switch s := s.(type) {
		case *syntax.Loop:
			b.declare(s.Body)
		case *syntax.Stochastic:
			b.variable(s.Target.Name)
		case *syntax.Deterministic:
			b.variable(s.Target.Name)
		}
	}
}

func (b *builder) variable(name string) *Variable {
	v := b.byName[name]
	if v == nil {
		v = &Variable{Name: name}
		if k := slices.IndexFunc(b.file.Declarations, func(d syntax.Declaration) bool { return d.Name == name }); k >= 0 {
			v.declaration = &b.file.Declarations[k]
		}
		b.byName[name], b.Variables = v, append(b.Variables, v)
	}
	return v
}

// prepare lists the statements of a block that lies within some loops.
func (b *builder) prepare(block []syntax.Statement, loops []*loop) {
	for _, source := range block {
		s := &statement{loops: loops}
		switch source := source.(type) {
		case *syntax.Loop:
			b.prepare(source.Body, append(slices.Clip(loops), &loop{source, b.formula(source.Over, loops)}))
			continue
		case *syntax.Deterministic:
			s.target, s.value = b.formula(source.Target, loops), b.formula(b.unlinked(source), loops)
		case *syntax.Stochastic:
			call := source.Distribution
			if _, ok := dist.Lookup(call.Name); !ok {
				panic(b.file.Errorf(call.At(), "there is no distribution called %s", call.Name).Advise("%s", otherDistribution(call.Name)))
			}
			s.target, s.stochastic = b.formula(source.Target, loops), true
			s.value = &formula{source: call, name: call.Name}
			b.operands(s.value, loops, call.Args...)
			if t := source.Bounds; t != nil {
				s.bounds, s.interval = []*formula{b.bound(t.Lower, t.Pos, -1, loops), b.bound(t.Upper, t.Pos, 1, loops)}, t.Interval
			}
		}
		if s.target.kind != reference {
			panic(b.file.Errorf(s.target.source.At(), "%s is the counter of a loop, so it cannot be defined", s.target.source).Advise("Give one of them another name."))
		}
		s.target.variable.definitions, b.statements = append(s.target.variable.definitions, s), append(b.statements, s)
	}
}

// unlinked returns the value of a statement's target.
func (b *builder) unlinked(s *syntax.Deterministic) syntax.Expr {
	if s.Link == "" {
		return s.Value
	}
	inverse, ok := fn.InverseLink(s.Link)
	if !ok {
		panic(b.file.Errorf(s.At(), "%s is not a link function", s.Link).Advise("Only log, logit, probit and cloglog may stand on the left. Apply the inverse on the right."))
	}
	return &syntax.Call{Pos: s.Pos, Name: inverse, Args: []syntax.Expr{s.Value}}
}

func (b *builder) bound(e syntax.Expr, at syntax.Pos, side int, loops []*loop) *formula {
	if e == nil {
		e = &syntax.Number{Pos: at, Value: math.Inf(side)}
	}
	return b.formula(e, loops)
}

func (b *builder) formula(source syntax.Expr, loops []*loop) *formula {
	f := &formula{source: source}
	switch e := source.(type) {
	case *syntax.Number:
		f.kind, f.number = number, e.Value
	case *syntax.Range:
		f.kind = sequence
		b.operands(f, loops, e.From, e.To)
	case *syntax.Variable:
		for depth, l := range slices.Backward(loops) {
			if l.Counter == e.Name && e.Indices == nil {
				f.kind, f.depth, f.uses = counter, depth, []int{depth}
				return f
			}
		}
		f.kind, f.variable = reference, b.variable(e.Name)
		b.operands(f, loops, e.Indices...)
	case *syntax.Call:
		if f.name = e.Name; e.Name == "+" || e.Name == "-" || e.Name == syntax.Negate {
			f.kind = addition
			b.addends(f, e, 1, loops)
			break
		}
		b.checkFunction(e)
		f.kind = application
		b.operands(f, loops, e.Args...)
	}
	return f
}

func (b *builder) operands(f *formula, loops []*loop, sources ...syntax.Expr) {
	for _, source := range sources {
		if source == nil {
			f.args = append(f.args, nil)
			continue
		}
		arg := b.formula(source, loops)
		f.args = append(f.args, arg)
		for _, depth := range arg.uses {
			if !slices.Contains(f.uses, depth) {
				f.uses = append(f.uses, depth)
			}
		}
	}
}

func (b *builder) addends(f *formula, e syntax.Expr, sign float64, loops []*loop) {
	switch call, _ := e.(*syntax.Call); {
	case call != nil && call.Name == syntax.Negate:
		b.addends(f, call.Args[0], -sign, loops)
	case call != nil && (call.Name == "+" || call.Name == "-"):
		if b.addends(f, call.Args[0], sign, loops); call.Name == "-" {
			sign = -sign
		}
		b.addends(f, call.Args[1], sign, loops)
	default:
		b.operands(f, loops, e)
		f.signs = append(f.signs, sign)
	}
}
