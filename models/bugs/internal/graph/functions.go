package graph

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/fn"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// scalarArity and wholeArity give the number of arguments, or -1 for any, of the functions that
// are expanded into arithmetic: those of scalars, and those of whole arrays.
var (
	scalarArity = map[string]int{"*": 2, "/": 2, "^": 2, "pow": 2, "exp": 1, "log": 1, "sqrt": 1, "ilogit": 1, "ifelse": 3}
	wholeArity  = map[string]int{"sum": -1, "prod": -1, "c": -1, "mean": 1, "inprod": 2, "%*%": 2, "t": 1, "rep": 2, "length": 1, "dim": 1}
)

func elementwise(name string) bool { return scalarArity[name] > 0 || fn.Elementwise(name) }

func (b *builder) checkFunction(call *syntax.Call) {
	arity := scalarArity[call.Name] + wholeArity[call.Name]
	if _, ok := fn.Lookup(call.Name); !ok && arity == 0 {
		names := slices.Concat(fn.Names(), slices.Sorted(maps.Keys(scalarArity)), slices.Sorted(maps.Keys(wholeArity)))
		panic(b.file.Errorf(call.At(), "there is no function called %s", call.Name).Advise("%s", suggest(call.Name, names, "Check its name. Indices go in square brackets.")))
	}
	if len(call.Args) == 0 {
		panic(b.file.Errorf(call.At(), "%s is given no arguments", call.Name).Advise("Put them between the brackets."))
	}
	if arity > 0 && len(call.Args) != arity {
		panic(b.file.Errorf(call.At(), "%s is given %d arguments, but it takes %d", call.Name, len(call.Args), arity).Advise("Check the commas and the brackets."))
	}
}

// A function is one of package fn's, bound to the shapes of its arguments.
type function struct {
	expr.Callee
	shapes [][]int
	shape  []int
}

func sameShapes(a, b [][]int) bool { return slices.EqualFunc(a, b, slices.Equal) }

func (b *builder) bind(name string, shapes [][]int, where syntax.Expr) *function {
	shapes = slices.Clone(shapes)
	key := fmt.Sprint(name, shapes)
	if b.functions[key] == nil {
		family, _ := fn.Lookup(name)
		bound, err := family(shapes)
		if err != nil {
			panic(b.file.Errorf(where.At(), "%v", err).Advise("Check the arguments of %s.", name))
		}
		info := bound.Info()
		f := &function{expr.Callee{Function: bound, Name: info.Name, Results: dist.Size(info.Shape), Jumps: info.Jumps}, shapes, info.Shape}
		switch info.Name {
		case "phi", "icloglog", "step", "equals", "<", "<=", ">", ">=", "==", "!=", "&&", "||", "!":
			f.Traits = expr.Probability
		case "abs", "sd":
			f.Traits = expr.NonNegative
		}
		b.functions[key] = f
	}
	return b.functions[key]
}

// applyScalar applies a function of scalars, and may change args.
func (b *builder) applyScalar(f *formula, args []expr.Term) expr.Term {
	g := b.Expr
	if f.kind == addition {
		for k, sign := range f.signs {
			args[k] = args[k].Times(sign)
		}
		return g.Sum(args...)
	}
	switch f.name {
	case "*":
		return g.Mul(args[0], args[1])
	case "/":
		return g.Div(args[0], args[1])
	case "^", "pow":
		return g.Pow(args[0], args[1])
	case "exp":
		return g.Exp(args[0])
	case "log":
		return g.Log(args[0])
	case "sqrt":
		return g.Sqrt(args[0])
	case "ilogit":
		return g.Logistic(args[0])
	case "ifelse":
		if f.function == nil {
			f.function = b.bind("!", [][]int{nil}, f.source)
		}
		return g.Select(g.Sum(expr.Number(1), g.Call1(&f.function.Callee, args[0])), args[1:])
	}
	if f.function == nil {
		f.function = b.bind(f.name, make([][]int, len(args)), f.source)
	}
	return g.Call1(&f.function.Callee, args...)
}

// applyWhole pushes the value of a function of whole arrays, and returns its dimensions. It may change args.
func (b *builder) applyWhole(f *formula, shapes [][]int, args []expr.Term) (dims []int) {
	g, first := b.Expr, dist.Size(shapes[0])
	push := func(terms ...expr.Term) { b.stack = append(b.stack, terms...) }
	switch f.name {
	case "sum":
		push(g.Sum(args...))
	case "mean":
		push(g.Div(g.Sum(args...), expr.Number(float64(len(args)))))
	case "prod":
		// By halves, so that the graph is shallow.
		for n := len(args); n > 1; n = (n + 1) / 2 {
			for k := range n / 2 {
				args[k] = g.Mul(args[k], args[n-1-k])
			}
		}
		push(args[0])
	case "inprod":
		if 2*first != len(args) {
			panic(b.misfit(f, shapes, "They must have the same length."))
		}
		for k := range first {
			args[k] = g.Mul(args[k], args[first+k])
		}
		push(g.Sum(args[:first]...))
	case "length":
		push(expr.Number(float64(first)))
	case "dim":
		for k := range max(1, len(shapes[0])) {
			push(expr.Number(float64(append(slices.Clip(shapes[0]), 1)[k])))
		}
		return []int{max(1, len(shapes[0]))}
	case "c":
		push(args...)
		return []int{len(args)}
	case "t":
		return b.transpose(f, shapes, args)
	case "rep":
		return b.repeat(f, shapes, args[:first], args[first:])
	case "%*%":
		return b.multiply(f, shapes, args[:first], args[first:])
	default:
		if f.function == nil || !sameShapes(f.function.shapes, shapes) {
			f.function = b.bind(f.name, shapes, f.source)
		}
		b.stack = g.Call(b.stack, &f.function.Callee, args...)
		return f.function.shape
	}
	return nil
}

func (b *builder) misfit(f *formula, shapes [][]int, advice string) *syntax.Error {
	var given []string
	for _, shape := range shapes {
		given = append(given, dist.Describe(shape))
	}
	return b.file.Errorf(f.source.At(), "%s cannot take %s", f.name, Some(given)).Advise("%s", advice)
}

func (b *builder) transpose(f *formula, shapes [][]int, a []expr.Term) []int {
	switch shape := shapes[0]; len(shape) {
	case 0, 1:
		b.stack = append(b.stack, a...)
		return shape
	case 2:
		for i := range shape[0] {
			for j := range shape[1] {
				b.stack = append(b.stack, a[j*shape[0]+i])
			}
		}
		return []int{shape[1], shape[0]}
	}
	panic(b.misfit(f, shapes, "Give it a matrix."))
}

func (b *builder) repeat(f *formula, shapes [][]int, values, times []expr.Term) []int {
	if len(times) != 1 && len(times) != len(values) {
		panic(b.misfit(f, shapes, "Give one count, or one for each element."))
	}
	mark := len(b.stack)
	for k, t := range times {
		count, part := max(0, b.integer(t, f.args[1], "a count")), values
		if len(times) > 1 {
			part = values[k : k+1]
		}
		b.spend(count*len(part), f.source)
		b.stack = append(b.stack, slices.Repeat(part, count)...)
	}
	return []int{len(b.stack) - mark}
}

// multiply is the matrix product, in which a vector is a row or a column, whichever fits. But x %*% t(y) is an outer product.
func (b *builder) multiply(f *formula, shapes [][]int, left, right []expr.Term) []int {
	inner := len(left)
	switch {
	case len(shapes[0]) == 2:
		inner = shapes[0][1]
	case len(shapes[1]) < 2 && (f.args[1].name == "t" || min(len(left), len(right)) == 1):
		inner = 1
	}
	fits := len(shapes[1]) == 2 && shapes[1][0] == inner || len(shapes[1]) < 2 && (len(right) == inner || inner == 1)
	if !fits || len(shapes[0]) > 2 {
		panic(b.misfit(f, shapes, "The first must have as many columns as the second has rows."))
	}
	rows, columns := len(left)/inner, len(right)/inner
	b.spend(rows*columns, f.source)
	products := make([]expr.Term, inner)
	for j := range columns {
		for i := range rows {
			b.spend(inner, f.source)
			for k := range products {
				products[k] = b.Expr.Mul(left[k*rows+i], right[j*inner+k])
			}
			b.stack = append(b.stack, b.Expr.Sum(products...))
		}
	}
	return []int{rows, columns}
}
