package syntax

import "slices"

// Walk calls visit with every statement and expression of a block, each before those inside it.
func Walk(block []Statement, visit func(node Node)) {
	for _, statement := range block {
		visit(statement)
		switch s := statement.(type) {
		case *Stochastic:
			walk(visit, s.Target, s.Distribution)
			if s.Bounds != nil {
				walk(visit, s.Bounds.Lower, s.Bounds.Upper)
			}
		case *Deterministic:
			walk(visit, s.Target, s.Value)
		case *Loop:
			walk(visit, s.Over)
			Walk(s.Body, visit)
		}
	}
}

// A Node is a statement or an expression.
type Node interface{ At() Pos }

func walk(visit func(Node), list ...Expr) {
	for _, e := range list {
		if e == nil {
			continue
		}
		visit(e)
		switch e := e.(type) {
		case *Variable:
			walk(visit, e.Indices...)
		case *Range:
			walk(visit, e.From, e.To)
		case *Call:
			walk(visit, e.Args...)
		}
	}
}

// Names lists the variables that a file mentions, loops' counters among them, and those that it defines. Both are in order.
func (f *File) Names() (mentioned, defined []string) {
	visit := func(node Node) {
		switch n := node.(type) {
		case *Variable:
			mentioned = append(mentioned, n.Name)
		case *Stochastic:
			defined = append(defined, n.Target.Name)
		case *Deterministic:
			defined = append(defined, n.Target.Name)
		}
	}
	for _, declaration := range f.Declarations {
		walk(visit, declaration.Dims...)
	}
	Walk(f.Data, visit)
	Walk(f.Model, visit)
	slices.Sort(mentioned)
	slices.Sort(defined)
	return slices.Compact(mentioned), slices.Compact(defined)
}
