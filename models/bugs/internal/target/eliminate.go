package target

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// The limits on summing out discrete nodes. They count entries of tables, each of which is an expression.
const (
	mostJoined   = 12
	mostValues   = 1024
	mostEntries  = 2_000_000
	freeEntries  = 8192
	entriesEach  = 64
	largestTable = 4096
	// So few variables are likely to be global, such as a change point, and each of their values to have a peak of its own.
	mostPinned = 8
)

// A variable is a discrete coordinate with a few values.
type variable struct {
	Coordinate
	size, place int
	// value counts from Lower, while a table is being filled.
	value int
	// kept says that it stays a coordinate.
	kept bool
	// waiting holds the tables in which it is the last variable.
	waiting []table
	// group leads to the variable that speaks for all those it is joined to, and which counts their entries and factors.
	group            *variable
	entries, factors int
}

// A table has an entry for each setting of its variables, with the last changing fastest.
type table struct {
	scope   []*variable
	entries []expr.Term
}

// A bucket draws a variable that was summed out, given those before it.
type bucket struct {
	scope []*variable
	// logWeights is a table over the scope, whose last variable is the one to draw.
	logWeights []expr.Term
}

// A pin is an input that is added to the log weight of one value of a variable. It is zero except in a search for peaks.
type pin struct{ input, variable expr.ID }

// Pins counts the values at which Pin can hold a node that is summed out.
func (t *Target) Pins() int { return len(t.pins) }

// Pin holds a node that is summed out at one of its values, or with a negative k lets it go.
func (s *State) Pin(k int) {
	inputs := s.eval.Inputs[len(s.eval.Inputs)-len(s.pins):]
	s.steady = false
	for i, p := range s.pins {
		if inputs[i] = 0; k >= 0 && i != k && p.variable == s.pins[k].variable {
			inputs[i] = -math.MaxFloat32
		}
	}
}

// eliminate sums out each group of discrete coordinates for which that is cheap, by bucket elimination (Dechter 1999)
// with children before parents, which suits mixtures, chains and pedigrees. It adds every pending factor to the density.
func (b *builder) eliminate() {
	if len(b.discrete) == 0 {
		return
	}
	slices.SortFunc(b.discrete, func(a, b Coordinate) int { return cmp.Compare(a.input, b.input) })
	variables, byInput := make([]*variable, len(b.discrete)), map[expr.ID]*variable{}
	for k, c := range b.discrete {
		v := &variable{Coordinate: c, size: int(min(c.Upper-c.Lower, mostValues)) + 1, place: b.place(c.input)}
		v.kept, v.group = v.size > mostValues, v
		variables[k], byInput[c.input] = v, v
	}
	scopes := b.findScopes(byInput)
	plan(variables, scopes)

	substitute := b.graph.NewRewriter(expr.Discrete, func(id expr.ID) expr.Term {
		if v := byInput[id]; !v.kept {
			return expr.Number(v.Lower + float64(v.value))
		}
		return id.Term()
	})
	var terms []expr.Term
	for k, f := range b.pending {
		scope := scopes[k]
		if len(scope) == 0 || scope[0].kept {
			b.add(f)
			continue
		}
		b.file(tabulate(scope, func() expr.Term {
			substitute.Forget()
			terms = substitute.Terms(terms[:0], f.terms)
			return b.expression(factor{f.node, terms, f.power, f.write})
		}))
	}
	b.discrete = nil
	for _, v := range slices.Backward(variables) {
		if !v.kept {
			b.sumOut(v, len(variables) <= mostPinned && len(b.Coordinates) > 0)
		}
	}
	slices.Reverse(b.buckets)
	for _, v := range variables {
		if v.kept {
			b.discrete = append(b.discrete, v.Coordinate)
		} else {
			b.point[v.place] = expr.Term{}
		}
	}
}

// findScopes returns the variables that each pending factor depends on, in order. It first keeps those
// that other nodes are functions of, or that one factor has too many of.
func (b *builder) findScopes(byInput map[expr.ID]*variable) [][]*variable {
	g, walker := b.graph, b.graph.NewWalker()
	next := func(id expr.ID) []expr.ID {
		if !g.Has(id.Term(), expr.Discrete) {
			return nil
		}
		return g.Args(id)
	}
	needed := slices.DeleteFunc(expr.Nodes(b.point), func(id expr.ID) bool { return byInput[id] != nil })
	for _, c := range b.lonely {
		needed = append(needed, expr.Nodes(c.terms)...)
	}
	for id, solution := range b.solved {
		needed = append(needed, b.own[id].Node, b.rewriter.Term(solution).Node)
	}
	needed = append(needed, b.sum.Nodes()...)
	keep := func(ids []expr.ID) {
		for _, id := range walker.Reach(ids, next) {
			if v := byInput[id]; v != nil {
				v.kept = true
			}
		}
	}
	keep(needed)

	var all, crowded []expr.ID
	for _, f := range b.pending {
		all = append(all, expr.Nodes(f.terms)...)
	}
	// A scope longer than mostJoined is cut short.
	scopeOf := map[expr.ID][]*variable{}
	join := func(ids []expr.ID) (scope []*variable) {
		for _, id := range ids {
			if scope = union(scope, scopeOf[id]); len(scope) > mostJoined {
				return scope[:mostJoined+1]
			}
		}
		return scope
	}
	for _, id := range walker.Reach(all, next) {
		if v := byInput[id]; v != nil && !v.kept {
			scopeOf[id] = []*variable{v}
		} else if scope := join(next(id)); scope != nil {
			scopeOf[id] = scope
		}
	}
	scopes := make([][]*variable, len(b.pending))
	for k, f := range b.pending {
		if scopes[k] = join(expr.Nodes(f.terms)); len(scopes[k]) > mostJoined {
			crowded = append(crowded, expr.Nodes(f.terms)...)
		}
	}
	keep(crowded)
	for k, scope := range scopes {
		scopes[k] = slices.DeleteFunc(slices.Clone(scope), func(v *variable) bool { return v.kept })
	}
	return scopes
}

// union merges two scopes, and may return either.
func union(a, b []*variable) []*variable {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 || slices.Equal(a, b) {
		return a
	}
	both := slices.Concat(a, b)
	slices.SortFunc(both, func(a, b *variable) int { return cmp.Compare(a.input, b.input) })
	return slices.Compact(both)
}

func (v *variable) leader() *variable {
	for v.group != v {
		v.group, v = v.group.group, v.group
	}
	return v
}

// entriesOver returns the size of a table, or more than mostEntries if it is too large.
func entriesOver(scope []*variable) int {
	size := 1
	for _, v := range scope {
		if size *= v.size; size > largestTable {
			return mostEntries + 1
		}
	}
	return size
}

// plan goes through the elimination without making any table, and keeps the groups that would cost too much.
func plan(variables []*variable, scopes [][]*variable) {
	for _, scope := range scopes {
		for _, v := range scope {
			v.leader().group = scope[0].leader()
		}
	}
	joined := map[*variable][]*variable{}
	file := func(scope []*variable) {
		if len(scope) > 0 && scope[0].leader().entries <= mostEntries {
			last := scope[len(scope)-1]
			joined[last] = union(joined[last], scope)
			last.leader().entries += entriesOver(scope)
			if entriesOver(joined[last]) > mostEntries {
				last.leader().entries += mostEntries
			}
		}
	}
	for _, scope := range scopes {
		if file(scope); len(scope) > 0 {
			scope[0].leader().factors++
		}
	}
	for _, v := range slices.Backward(variables) {
		if scope := joined[v]; len(scope) > 0 {
			v.leader().entries += entriesOver(scope)
			file(scope[:len(scope)-1])
		}
	}
	room := mostEntries
	for _, v := range variables {
		if v.leader() == v && !v.kept {
			if v.kept = v.entries > min(room, max(freeEntries, entriesEach*v.factors)); !v.kept {
				room -= v.entries
			}
		}
	}
	for _, v := range variables {
		v.kept = v.leader().kept
	}
}

// tabulate calls entry at each setting of the scope.
func tabulate(scope []*variable, entry func() expr.Term) table {
	t := table{scope, make([]expr.Term, entriesOver(scope))}
	for k := range t.entries {
		rest := k
		for _, v := range slices.Backward(scope) {
			v.value, rest = rest%v.size, rest/v.size
		}
		t.entries[k] = entry()
	}
	return t
}

// at returns the entry for the present setting.
func (t table) at() expr.Term {
	k := 0
	for _, v := range t.scope {
		k = k*v.size + v.value
	}
	return t.entries[k]
}

func (b *builder) file(t table) {
	if len(t.scope) == 0 {
		b.sum.Add(t.entries[0])
		return
	}
	last := t.scope[len(t.scope)-1]
	last.waiting = append(last.waiting, t)
}

func (b *builder) sumOut(v *variable, pinnable bool) {
	scope := []*variable{v}
	for _, t := range v.waiting {
		scope = union(scope, t.scope)
	}
	parts := make([]expr.Term, len(v.waiting))
	joint := tabulate(scope, func() expr.Term {
		for k, t := range v.waiting {
			if parts[k] = t.at(); parts[k].Fixed() && !vec.Finite(parts[k].Scale) {
				return impossible
			}
		}
		return b.graph.Sum(parts...)
	})
	v.waiting, b.buckets = nil, append(b.buckets, bucket{scope, joint.entries})
	rest := table{scope: scope[:len(scope)-1]}
	var pins []expr.ID
	for pinnable && len(pins) < v.size {
		pins = append(pins, b.graph.Input(0, math.Inf(-1), 0))
		b.pins = append(b.pins, pin{pins[len(pins)-1], v.input})
	}
	for options := range slices.Chunk(joint.entries, v.size) {
		options = slices.Clone(options)
		for k, pin := range pins {
			if options[k] != impossible {
				options[k] = b.graph.Sum(options[k], pin.Term())
			}
		}
		rest.entries = append(rest.entries, b.graph.LogSumExp(options))
	}
	b.file(rest)
}
