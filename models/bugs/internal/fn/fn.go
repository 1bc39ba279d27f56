// Package fn holds the functions of the BUGS language, with their derivatives, but for
// those that the compiler expands into arithmetic, such as sum and %*%.
//
// Arguments lie end to end in one flat slice, arrays are column-major, and the shape
// of a scalar is empty. Everything is safe for concurrent use.
package fn

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
)

// A Family binds a function to the shapes of its arguments.
// The error says what is wrong with their number or shapes.
type Family func(shapes [][]int) (Function, error)

// A Function is a family whose shapes are settled.
type Function interface {
	Info() Info

	// Eval sets dst to the value, or to NaN outside the domain.
	Eval(dst, args []float64)

	// Adjoint sets dargs[j] to the sum over i of ddst[i] times the derivative of dst[i] in args[j].
	Adjoint(dargs, ddst, dst, args []float64)
}

// Info describes a [Function].
type Info struct {
	Name string
	// Shape is that of the value.
	Shape []int
	// Jumps says that the function is not continuous.
	Jumps bool
}

var aliases = map[string]string{
	"^": "pow", "acos": "arccos", "acosh": "arccosh", "asin": "arcsin", "asinh": "arcsinh", "atan": "arctan", "atanh": "arctanh",
}

func canonical(name string) string {
	if other, ok := aliases[name]; ok {
		return other
	}
	return name
}

// Lookup returns the function or the operator with a name or an alias.
func Lookup(name string) (Family, bool) {
	name = canonical(name)
	if f, ok := unaries[name]; ok {
		f.name = name
		return func(shapes [][]int) (Function, error) { return &f, scalars(name, shapes, 1) }, true
	}
	if f, ok := binaries[name]; ok {
		f.name = name
		return func(shapes [][]int) (Function, error) { return &f, scalars(name, shapes, 2) }, true
	}
	if bind, ok := arrayFunctions[name]; ok {
		return func(shapes [][]int) (Function, error) { return bind(name, shapes) }, true
	}
	return ofDistribution(name)
}

// Names lists the names and the aliases, in order.
func Names() []string {
	names := slices.Concat(slices.Collect(maps.Keys(aliases)), slices.Collect(maps.Keys(unaries)),
		slices.Collect(maps.Keys(binaries)), slices.Collect(maps.Keys(arrayFunctions)), distributionFunctions())
	slices.Sort(names)
	return names
}

// Elementwise reports whether a function takes only scalars, and so applies to each element of arrays.
func Elementwise(name string) bool {
	_, isUnary := unaries[canonical(name)]
	_, isBinary := binaries[canonical(name)]
	return isUnary || isBinary || isScalarOfDistribution(name)
}

var inverseLinks = map[string]string{"cloglog": "icloglog", "log": "exp", "logit": "ilogit", "probit": "phi"}

// InverseLink returns the name of the function that undoes a link.
func InverseLink(link string) (string, bool) {
	inverse, ok := inverseLinks[link]
	return inverse, ok
}

func arity(name string, shapes [][]int, wanted int) error {
	switch {
	case len(shapes) == wanted:
		return nil
	case wanted == 1:
		return fmt.Errorf("%s takes 1 argument, not %d", name, len(shapes))
	}
	return fmt.Errorf("%s takes %d arguments, not %d", name, wanted, len(shapes))
}

func scalars(name string, shapes [][]int, wanted int) error {
	for _, shape := range shapes {
		if len(shape) > 0 {
			return fmt.Errorf("%s takes single numbers, not %s", name, dist.Describe(shape))
		}
	}
	return arity(name, shapes, wanted)
}

// A general is a function of arrays. Its adjoint starts from zeros, and is nil if they stay so.
type general struct {
	info    Info
	eval    func(dst, args []float64)
	adjoint func(dargs, ddst, dst, args []float64)
}

func (g *general) Info() Info               { return g.info }
func (g *general) Eval(dst, args []float64) { g.eval(dst, args) }

func (g *general) Adjoint(dargs, ddst, dst, args []float64) {
	if clear(dargs); g.adjoint != nil {
		g.adjoint(dargs, ddst, dst, args)
	}
}
