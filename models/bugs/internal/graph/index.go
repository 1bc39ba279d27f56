package graph

import (
	"math"

	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// A selector picks count positions along one dimension: those that start at from, counted from zero,
// or if it is listed those whose indices are on the stack, starting at from.
type selector struct {
	from, count int
	listed      bool
}

// selectors evaluates the indices of a reference, and returns the shape of what they pick.
func (b *builder) selectors(dst []selector, f *formula, scope []int32) (_ []selector, shape []int) {
	dims, size := f.variable.Dims, 1
	// JAGS lets x[] stand for the whole of any array.
	whole := f.args == nil || len(f.args) == 1 && f.args[0] == nil
	if !whole {
		b.checkRank(f, len(dims))
	}
	for k, n := range dims {
		s := selector{count: n}
		switch {
		case whole || f.args[k] == nil:
		case f.args[k].kind == sequence:
			from, length := b.extent(f.args[k], scope)
			if length == 0 {
				panic(b.file.Errorf(f.args[k].source.At(), "the range %s is empty%s", f.args[k].source, b.when()).Advise("An index must pick at least one element. Treat this case in a statement of its own."))
			}
			b.position(expr.Number(float64(from+length-1)), f, k, "an index")
			s = selector{from: b.position(expr.Number(float64(from)), f, k, "an index"), count: length}
		default:
			mark := len(b.stack)
			b.eval(f.args[k], scope)
			s = selector{from: mark, count: len(b.stack) - mark, listed: true}
		}
		if dst, size = append(dst, s), min(size*s.count, MaxElements+1); s.count != 1 {
			shape = append(shape, s.count)
		}
	}
	b.spend(size, f.source)
	return dst, shape
}

// position returns where a constant index points along the k'th dimension of a reference, counted from zero.
func (b *builder) position(index expr.Term, f *formula, k int, role string) int {
	i := b.integer(index, f.args[k], role)
	if i < 1 || i > f.variable.Dims[k] {
		panic(b.outOfRange(f, k, i))
	}
	return i - 1
}

// read pushes the elements of a reference.
func (b *builder) read(f *formula, scope []int32) []int {
	b.layOut(f.variable, f.source)
	if f.variable.Dims == nil {
		panic(b.file.Errorf(f.source.At(), "%s is never defined, since the loops around it are empty", f.variable.Name).Advise("Check their ranges."))
	}
	mark := len(b.stack)
	var few [4]selector
	selectors, shape := b.selectors(few[:0], f, scope)
	first := len(b.stack)
	b.gather(f, selectors, 0, false)
	b.settle(mark, first)
	return shape
}

// settle moves the terms from first on down to mark.
func (b *builder) settle(mark, first int) {
	b.stack = b.stack[:mark+copy(b.stack[mark:], b.stack[first:])]
}

// gather pushes what the selectors pick from one block of a variable. Blocks are counted along the dimensions that follow theirs.
// Elements that a stochastic index may never pick are optional.
func (b *builder) gather(f *formula, selectors []selector, block int, optional bool) {
	k := len(selectors) - 1
	if k < 0 {
		element := b.element(f, block, optional)
		b.stack = append(b.stack, element)
		return
	}
	s, n := selectors[k], f.variable.Dims[k]
	for i := range s.count {
		if !s.listed {
			b.gather(f, selectors[:k], block*n+s.from+i, optional)
		} else if index := b.stack[s.from+i]; index.Fixed() {
			b.gather(f, selectors[:k], block*n+b.position(index, f, k, "an index"), optional)
		} else {
			b.gatherAny(f, selectors[:k], block*n, n, index)
		}
	}
}

// gatherAny pushes what a stochastic index picks from n blocks.
func (b *builder) gatherAny(f *formula, selectors []selector, block, n int, index expr.Term) {
	mark := len(b.stack)
	for i := range n {
		b.gather(f, selectors, block+i, true)
	}
	first := len(b.stack)
	b.spend(first-mark, f.source)
	size, options := (first-mark)/n, make([]expr.Term, n)
	for j := range size {
		for i := range options {
			options[i] = b.stack[mark+i*size+j]
		}
		b.stack = append(b.stack, b.Expr.Select(index, options))
	}
	b.settle(mark, first)
}

func (b *builder) element(f *formula, offset int, optional bool) expr.Term {
	v := f.variable
	// An observed value is known without its relation, which is followed only to find cycles.
	if v.defined(offset) && (!v.given(offset) || b.layingOut == 0 && b.rng == nil) {
		b.resolve(v.owners[offset] - 1)
	}
	if t, ok := v.Value(offset); ok {
		return t
	}
	if !optional {
		panic(b.missing(f, offset))
	}
	return expr.Number(math.NaN())
}
