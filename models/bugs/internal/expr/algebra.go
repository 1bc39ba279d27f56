package expr

import (
	"cmp"
	"math"
	"slices"
)

// mostSpread is the longest sum that is copied into another. A longer one is cheaper to share.
const mostSpread = 4

// spread appends t to terms, as its parts if it is a short sum.
func (g *Graph) spread(terms []Term, t Term) []Term {
	if n := &g.nodes[t.Node]; n.op != Linear || n.count > mostSpread {
		return append(terms, t)
	}
	return g.Parts(terms, t)
}

// Parts appends to dst the terms whose sum is t, in order of node.
func (g *Graph) Parts(dst []Term, t Term) []Term {
	if g.Op(t.Node) != Linear {
		return append(dst, t)
	}
	coefs := g.Coefs(t.Node)
	for k, a := range g.Args(t.Node) {
		dst = append(dst, Term{a, coefs[k] * t.Scale})
	}
	return dst
}

// Sum returns the sum of terms.
func (g *Graph) Sum(terms ...Term) Term {
	parts := g.terms[:0]
	for _, t := range terms {
		parts = g.spread(parts, t)
	}
	g.terms = parts
	slices.SortStableFunc(parts, func(a, b Term) int { return cmp.Compare(a.Node, b.Node) })
	merged := parts[:0]
	for _, t := range parts {
		if last := len(merged) - 1; last >= 0 && merged[last].Node == t.Node {
			merged[last].Scale += t.Scale
		} else {
			merged = append(merged, t)
		}
	}
	merged = slices.DeleteFunc(merged, func(t Term) bool { return t.Scale == 0 })
	switch len(merged) {
	case 0:
		return Term{}
	case 1:
		return merged[0]
	}
	return g.linear(merged).Term()
}

func (g *Graph) linear(terms []Term) ID {
	n := node{op: Linear, first: int32(len(g.args)), count: int32(len(terms)), detail: int32(len(g.coefs))}
	var lower, upper float64
	for _, t := range terms {
		g.args, g.coefs = append(g.args, t.Node), append(g.coefs, t.Scale)
		least, most := g.bounds(t)
		lower, upper = lower+least, upper+most
		n.traits |= g.nodes[t.Node].traits & inherited
	}
	n.traits |= traitsBetween(lower, upper)
	return g.intern(n)
}

// Sub returns a − b.
func (g *Graph) Sub(a, b Term) Term { return g.Sum(a, b.Times(-1)) }

// Mul returns a·b.
func (g *Graph) Mul(a, b Term) Term {
	switch {
	case a.Fixed() && !(math.Abs(a.Scale) <= math.MaxFloat64) && b.Scale != 0, b.Fixed() && !(math.Abs(b.Scale) <= math.MaxFloat64) && a.Scale != 0:
		// As a scale, such a constant would make NaN of a node that is zero, as in 0·log 0.
		return g.apply(Mul, 0, a, b)
	case a.Fixed():
		return b.Times(a.Scale)
	case b.Fixed():
		return a.Times(b.Scale)
	}
	x, y := min(a.Node, b.Node).Term(), max(a.Node, b.Node).Term()
	var traits Traits
	switch {
	case x == y && g.Op(x.Node) == Exp:
		return g.Exp(g.Arg(x.Node, 0).Times(2)).Times(a.Scale * b.Scale)
	case g.Has(x, Probability) && g.Has(y, Probability):
		traits = Probability
	case x == y || g.Has(x, NonNegative) && g.Has(y, NonNegative):
		traits = NonNegative
	}
	return g.apply(Mul, traits, x, y).Times(a.Scale * b.Scale)
}

// Div returns a/b.
func (g *Graph) Div(a, b Term) Term {
	// Arithmetic on whole numbers is left as written, since its result may be an index.
	if g.Has(a, Continuous) || g.Has(b, Continuous) {
		if b.Fixed() {
			return a.Times(1 / b.Scale)
		}
		if g.Op(b.Node) == Exp {
			return g.Mul(a, g.Exp(g.Arg(b.Node, 0).Times(-1))).Times(1 / b.Scale)
		}
	}
	var traits Traits
	if g.Has(a, NonNegative) && g.Has(b, NonNegative) {
		traits = NonNegative
	}
	return g.apply(Div, traits, a, b)
}

// Pow returns aᵇ.
func (g *Graph) Pow(a, b Term) Term {
	switch b {
	case Number(0):
		return Number(1)
	case Number(1):
		return a
	case Number(2):
		return g.Mul(a, a)
	case Number(-1):
		return g.Div(Number(1), a)
	case Number(-2):
		return g.Div(Number(1), g.Mul(a, a))
	}
	if !g.Has(a, NonNegative) {
		return g.apply(Pow, 0, a, b)
	}
	if g.Has(a, Continuous) || g.Has(b, Continuous) && a.Fixed() && a.Scale > 0 {
		return g.Exp(g.Mul(b, g.Log(a)))
	}
	return g.apply(Pow, NonNegative, a, b)
}

// Sqrt returns √a.
func (g *Graph) Sqrt(a Term) Term {
	if g.Op(a.Node) == Exp && a.Scale > 0 {
		return g.Exp(g.Arg(a.Node, 0).Times(0.5)).Times(math.Sqrt(a.Scale))
	}
	return g.apply(Sqrt, NonNegative, a)
}

// Exp returns eᵃ.
func (g *Graph) Exp(a Term) Term { return g.apply(Exp, NonNegative, a) }

// Softplus returns log(1 + eᵃ).
func (g *Graph) Softplus(a Term) Term { return g.apply(Softplus, NonNegative, a) }

// Logistic returns 1/(1 + e⁻ᵃ).
func (g *Graph) Logistic(a Term) Term { return g.apply(Logistic, Probability, a) }

// Log returns log a. It undoes exponentials where it can, which is faster and does not underflow.
func (g *Graph) Log(a Term) Term { return g.log(a, 6) }

// log looks no more than depth products deep, so that a long recurrence costs no more than it has nodes.
func (g *Graph) log(a Term, depth int) Term {
	if a.Fixed() || !(a.Scale > 0) || !g.Has(a, Continuous) {
		return g.apply(Log, 0, a)
	}
	id, scale := a.Node, Number(math.Log(a.Scale))
	switch op, args := g.Op(id), g.Args(id); op {
	case Exp:
		if scale.Scale == 0 {
			return g.Arg(id, 0)
		}
		return g.Sum(scale, g.Arg(id, 0))
	case Logistic:
		return g.Sum(scale, g.Arg(id, 0), g.Softplus(g.Arg(id, 0)).Times(-1))
	case Linear:
		if c := g.Coefs(id); len(args) == 2 && args[0] == One && g.Op(args[1]) == Logistic && c[0] == -c[1] && c[0] > 0 {
			return g.Sum(scale, Number(math.Log(c[0])), g.Softplus(g.Arg(args[1], 0)).Times(-1))
		}
	case Mul, Div:
		if x, y := g.Arg(id, 0), g.Arg(id, 1); depth > 0 && g.Has(x, NonNegative) && g.Has(y, NonNegative) {
			second := g.log(y, depth-1)
			if op == Div {
				second = second.Times(-1)
			}
			return g.Sum(scale, g.log(x, depth-1), second)
		}
	}
	return g.Sum(scale, g.apply(Log, 0, id.Term()))
}

// Square returns weight·(a − b)².
func (g *Graph) Square(weight, a, b Term) Term {
	if a.Fixed() && b.Fixed() {
		return weight.Times((a.Scale - b.Scale) * (a.Scale - b.Scale))
	}
	return g.apply(Square, 0, weight.Node.Term(), a, b).Times(weight.Scale)
}

// Shrink returns the point z standard deviations from the mean of a product of two normal curves: one of the
// given mean and precision, and exp(pull·x − curvature·x²/2).
func (g *Graph) Shrink(z, mean, precision, pull, curvature Term) Term {
	return g.apply(Shrink, 0, z, mean, precision, pull, curvature)
}

// Tap returns a, as a node whose derivative counts only the paths through it.
func (g *Graph) Tap(a Term) Term { return g.apply(Tap, 0, a) }

// Require returns 0 where a ≥ 0, and −∞ elsewhere.
func (g *Graph) Require(a Term) Term {
	if g.Has(a, NonNegative) {
		return Term{}
	}
	return g.apply(Require, 0, a)
}

// LogSumExp returns the log of the sum of the exponentials of terms.
func (g *Graph) LogSumExp(terms []Term) Term {
	possible := slices.DeleteFunc(slices.Clone(terms), func(t Term) bool { return t.Fixed() && !(t.Scale > math.Inf(-1)) })
	if len(possible) == 1 {
		return possible[0]
	}
	return g.apply(LogSumExp, 0, possible...)
}

// Select returns options[index−1], or NaN if there is no such option.
func (g *Graph) Select(index Term, options []Term) Term {
	if index.Fixed() {
		if k := Choice(index.Scale, len(options)); k >= 0 {
			return options[k]
		}
		return Number(math.NaN())
	}
	return g.apply(Select, 0, append([]Term{index}, options...)...)
}

// Choice returns the place, from 0, that an index counted from 1 picks among n options, or -1 if it picks none.
func Choice(index float64, n int) int {
	const slack = 1e-8
	if k := int(index + 0.5); index > 0.5 && index < float64(n)+0.5 && math.Abs(index-float64(k)) < slack {
		return k - 1
	}
	return -1
}

// Call appends to dst the results of a function. The arguments may lie in the spare room of dst.
func (g *Graph) Call(dst []Term, f *Callee, args ...Term) []Term {
	if AllFixed(args) {
		values := make([]float64, len(args)+f.Results)
		for k, a := range args {
			values[k] = a.Scale
		}
		f.Eval(values[len(args):], values[:len(args)])
		for _, x := range values[len(args):] {
			dst = append(dst, Number(x))
		}
		return dst
	}
	index := slices.Index(g.callees, f)
	if index < 0 {
		index, g.callees = len(g.callees), append(g.callees, f)
	}
	id := g.add(node{op: Call, traits: f.Traits, detail: int32(index)}, args)
	for k := range ID(f.Results) {
		if int(id+k) == len(g.nodes) {
			g.nodes = append(g.nodes, node{op: Result, traits: g.nodes[id].traits, first: int32(len(g.args)), count: 1})
			g.args = append(g.args, id)
		}
		dst = append(dst, (id + k).Term())
	}
	return dst
}

// Call1 returns the only result of a function.
func (g *Graph) Call1(f *Callee, args ...Term) Term {
	var result [1]Term
	return g.Call(result[:0], f, args...)[0]
}
