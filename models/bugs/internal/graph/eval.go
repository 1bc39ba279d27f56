package graph

import (
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// eval pushes the elements of an expression on the stack, and returns its shape, which is nil for a scalar.
func (b *builder) eval(f *formula, scope []int32) (shape []int) {
	switch f.kind {
	case number:
		b.stack = append(b.stack, expr.Number(f.number))
		return nil
	case counter:
		b.stack = append(b.stack, expr.Number(float64(scope[f.depth])))
		return nil
	}
	b.enter(f)
	switch f.kind {
	case reference:
		shape = b.read(f, scope)
	case sequence:
		from, length := b.extent(f, scope)
		b.spend(length, f.source)
		for k := range length {
			b.stack = append(b.stack, expr.Number(float64(from+k)))
		}
		shape = squeeze([]int{length})
	default:
		shape = b.recall(f, scope)
	}
	b.depth--
	return shape
}

func (b *builder) enter(f *formula) {
	if b.depth++; b.depth > MaxDepth {
		panic(b.file.Errorf(f.source.At(), "this waits on a chain of more than %d expressions, each defined after the one that needs it", MaxDepth).
			Advise("Write the recurrence so that each element depends on earlier ones."))
	}
}

// recall applies a function, or repeats its value from an earlier turn, so that x[i] - mean(x[]) takes linear time.
func (b *builder) recall(f *formula, scope []int32) []int {
	const dear = 32
	var key [3]int32
	if len(f.uses) > len(key) || len(f.uses) == len(scope) {
		return b.apply(f, scope)
	}
	for k, depth := range f.uses {
		key[k] = scope[depth]
	}
	if known, ok := f.known[key]; ok {
		b.spend(len(known.terms), f.source)
		b.stack = append(b.stack, known.terms...)
		return known.shape
	}
	mark, before := len(b.stack), b.work
	shape := b.apply(f, scope)
	if b.work-before > dear {
		if f.known == nil {
			f.known = map[[3]int32]array{}
		}
		f.known[key] = array{slices.Clone(b.stack[mark:]), shape}
	}
	return shape
}

// scalar returns the value of an expression that has to be one number.
func (b *builder) scalar(f *formula, scope []int32, role string) expr.Term {
	if shape := b.eval(f, scope); shape != nil {
		panic(b.file.Errorf(f.source.At(), "%s is %s, so it must be one number, but it is %s", f.source, role, dist.Describe(shape)).Advise("Give it an index."))
	}
	t := b.stack[len(b.stack)-1]
	b.stack = b.stack[:len(b.stack)-1]
	return t
}

// arguments pushes the arguments of a call end to end, and appends their shapes.
func (b *builder) arguments(shapes [][]int, f *formula, scope []int32) [][]int {
	for _, arg := range f.args {
		mark := len(b.stack)
		if shapes = append(shapes, b.eval(arg, scope)); len(b.stack) == mark {
			panic(b.file.Errorf(arg.source.At(), "%s is empty%s", arg.source, b.when()).Advise("An argument must have at least one element."))
		}
	}
	return shapes
}

func (b *builder) apply(f *formula, scope []int32) (shape []int) {
	mark := len(b.stack)
	if shape, ok := b.measureOf(f, scope); ok {
		return shape
	}
	var few [8][]int
	shapes := b.arguments(few[:0], f, scope)
	first := len(b.stack)
	if f.kind == addition || elementwise(f.name) {
		shape = b.mapOver(f, shapes, mark)
	} else {
		shape = squeeze(b.applyWhole(f, shapes, b.stack[mark:first:first]))
	}
	b.settle(mark, first)
	return shape
}

// measureOf pushes length(x) or dim(x) of a variable or a slice of one, which may have missing elements.
func (b *builder) measureOf(f *formula, scope []int32) (shape []int, ok bool) {
	if f.name != "length" && f.name != "dim" || f.args[0].kind != reference {
		return nil, false
	}
	of := f.args[0]
	if b.layOut(of.variable, of.source); of.variable.Dims == nil {
		return nil, false
	}
	numbers, mark := of.variable.Dims, len(b.stack)
	if slices.ContainsFunc(of.args, func(index *formula) bool { return index != nil }) {
		_, numbers = b.selectors(nil, of, scope)
		b.stack = b.stack[:mark]
	}
	if f.name == "length" || numbers == nil {
		numbers = []int{dist.Size(numbers)}
	}
	for _, n := range numbers {
		b.stack = append(b.stack, expr.Number(float64(n)))
	}
	return squeeze([]int{len(numbers)}), true
}

// mapOver applies a function of scalars to each element of the arguments that start at mark, and repeats those that are scalars.
func (b *builder) mapOver(f *formula, shapes [][]int, mark int) (shape []int) {
	for _, s := range shapes {
		if s != nil && shape != nil && !slices.Equal(s, shape) {
			panic(b.file.Errorf(f.source.At(), "%s combines %s with %s", f.source, dist.Describe(shape), dist.Describe(s)).
				Advise("Arrays are combined element by element, so they must have the same dimensions. The matrix product is %%*%%."))
		} else if s != nil {
			shape = s
		}
	}
	size := dist.Size(shape)
	for i := range size {
		top, start := len(b.stack), mark
		for _, s := range shapes {
			if s == nil {
				b.stack, start = append(b.stack, b.stack[start]), start+1
			} else {
				b.stack, start = append(b.stack, b.stack[start+i]), start+size
			}
		}
		b.stack = append(b.stack[:top], b.applyScalar(f, b.stack[top:]))
	}
	return shape
}
