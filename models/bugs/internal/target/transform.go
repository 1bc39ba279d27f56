package target

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/density"
	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

// In this file a pair is one quantity twice over: in terms of the model's own inputs, from which coordinates
// are found, and in terms of the coordinates, from which the density is.
type pair struct{ natural, mapped expr.Term }

func (b *builder) pair(natural expr.Term) pair { return pair{natural, b.rewriter.Term(natural)} }

// input returns one of the model's inputs in terms of the coordinates, which it makes if need be.
func (b *builder) input(id expr.ID) expr.Term {
	if t, ok := b.seen[id]; ok {
		return t
	}
	n := b.posterior.Owner(id)
	if solution, ok := b.solved[id]; ok {
		x := b.rewriter.Term(solution)
		b.confine(n, x)
		b.set(id.Term(), x, x)
		return x
	}
	switch {
	case n.Law.Discrete:
		lower, upper := n.Range()
		b.discrete = append(b.discrete, Coordinate{Lower: lower, Upper: upper, input: id, inverse: id.Term()})
		b.set(id.Term(), id.Term(), id.Term())
	case n.Law.Domain == dist.Simplex:
		b.Centred = b.Centred || b.varies(n.Parents())
		b.simplex(n)
	case n.Law.Domain == dist.PositiveDefinite:
		b.Centred = b.Centred || b.varies(n.Parents())
		b.positiveDefinite(n)
	case n.Law.Name == "dmnorm" && b.multinormal(n):
	default:
		b.scalar(n, id.Term())
	}
	return b.seen[id]
}

func (b *builder) set(natural, own, seen expr.Term) {
	b.own[natural.Node], b.seen[natural.Node] = own, seen
}

// coordinate adds a continuous coordinate.
func (b *builder) coordinate(inverse expr.Term) expr.Term {
	input := b.graph.Input(expr.Continuous, math.Inf(-1), math.Inf(1))
	b.Coordinates = append(b.Coordinates, Coordinate{Warped: true, input: input, inverse: inverse})
	return input.Term()
}

func (b *builder) scalar(n *graph.Node, x expr.Term) {
	g := b.graph
	lowers, uppers := n.Limits(n.Parents())
	if c, ok := b.posterior.Censored[n]; ok {
		lowers, uppers = append(lowers, c.Lower), append(uppers, c.Upper)
		b.implied[c.By] = true
		b.requireIncreasing(c.By)
	}
	lower, upper := b.pair(b.tightest(lowers, 1)), b.pair(b.tightest(uppers, -1))
	below, above := lower.natural != expr.Number(math.Inf(-1)), upper.natural != expr.Number(math.Inf(1))
	mean, precision, rescaled := b.approximate(n, lower.natural, upper.natural)
	b.Centred = b.Centred || !rescaled && b.varies(n.Parents())
	// free makes the coordinate of an unbounded function of x.
	free := func(u expr.Term) (own, seen expr.Term) {
		if rescaled {
			return b.rescale(u, mean, precision)
		}
		own = b.coordinate(u)
		return own, own
	}
	switch {
	case rescaled && math.IsInf(n.Law.Lower.Value, -1):
		own, seen := free(x)
		b.confine(n, own)
		b.set(x, own, seen)
	case !below && !above:
		// The input serves as it is, so that nothing that depends on it has to be copied.
		b.Coordinates = append(b.Coordinates, Coordinate{input: x.Node, inverse: x})
		b.set(x, x, x)
	case !above:
		own, seen := free(g.Log(g.Sub(x, lower.natural)))
		b.sum.Add(own)
		b.set(x, g.Sum(lower.mapped, g.Exp(own)), g.Sum(lower.mapped, g.Exp(seen)))
	case !below:
		own, seen := free(g.Log(g.Sub(upper.natural, x)))
		b.sum.Add(own)
		b.set(x, g.Sub(upper.mapped, g.Exp(own)), g.Sub(upper.mapped, g.Exp(seen)))
	default:
		own, seen := free(g.Sub(g.Log(g.Sub(x, lower.natural)), g.Log(g.Sub(upper.natural, x))))
		width := g.Sub(upper.mapped, lower.mapped)
		b.sum.Add(g.Log(width), own, g.Softplus(own).Times(-2))
		b.set(x, g.Sum(lower.mapped, g.Mul(width, g.Logistic(own))), g.Sum(lower.mapped, g.Mul(width, g.Logistic(seen))))
	}
}

// varies reports whether any of some terms of the model depends on a continuous node.
func (b *builder) varies(terms []expr.Term) bool {
	return slices.ContainsFunc(terms, func(t expr.Term) bool { return b.graph.Has(t, expr.Continuous) })
}

// tightest returns the greatest of some limits, or with a sign of -1 the least.
func (b *builder) tightest(limits []expr.Term, sign float64) expr.Term {
	g, known := b.graph, math.Inf(-1)
	var unknown []expr.Term
	for _, t := range limits {
		if t = t.Times(sign); t.Fixed() {
			known = max(known, t.Scale)
		} else {
			unknown = append(unknown, t)
		}
	}
	most := expr.Number(known)
	for _, t := range unknown {
		if most == expr.Number(math.Inf(-1)) || most.Fixed() && known <= 0 && g.Has(t, expr.NonNegative) {
			most = t
		} else {
			most = g.Call1(greater, most, t)
		}
	}
	return most.Times(sign)
}

var greater = &expr.Callee{Function: maximum{}, Results: 1}

type maximum struct{}

func (maximum) Eval(dst, args []float64) { dst[0] = max(args[0], args[1]) }

func (maximum) Adjoint(dargs, ddst, _, args []float64) {
	if dargs[0], dargs[1] = ddst[0], 0; args[1] > args[0] {
		dargs[0], dargs[1] = 0, ddst[0]
	}
}

// simplex breaks a stick, which makes the coordinates of a Dirichlet vector independent.
func (b *builder) simplex(n *graph.Node) {
	g := b.graph
	var x []expr.Term
	for _, k := range n.Free() {
		x = append(x, n.Terms[k])
	}
	after := make([]expr.Term, len(x))
	for k := len(x) - 2; k >= 0; k-- {
		after[k] = g.Sum(after[k+1], x[k+1])
	}
	var logRest expr.Term
	for k := range x {
		logShare := logRest
		if k < len(x)-1 {
			u := b.coordinate(g.Sub(g.Log(x[k]), g.Log(after[k])))
			logRest = g.Sub(logRest, g.Softplus(u))
			logShare = g.Sum(logRest, u)
		}
		b.sum.Add(logShare)
		b.set(x[k], g.Exp(logShare), g.Exp(logShare))
	}
}

// positiveDefinite takes as coordinates U and log D, where the matrix is U D U'.
func (b *builder) positiveDefinite(n *graph.Node) {
	natural := b.writer.Factor(n.Value())
	size := len(natural.D)
	mapped := density.NewFactors(size)
	for j := range size {
		u := b.coordinate(b.graph.Log(natural.D[j]))
		mapped.D[j] = b.graph.Exp(u)
		b.sum.Add(u.Times(float64(size - j)))
		for i := j + 1; i < size; i++ {
			mapped.U[j][i] = b.coordinate(natural.U[j][i])
		}
	}
	for k, t := range b.writer.Multiply(mapped) {
		b.set(n.Terms[k], t, t)
	}
}

// multinormal rescales each element of a normal vector given those that follow it, and reports whether it did.
func (b *builder) multinormal(n *graph.Node) bool {
	x, size := n.Value(), n.Law.Size
	p := b.rewriter.Terms(nil, n.Parents())
	anySolved := slices.ContainsFunc(x, func(t expr.Term) bool { _, ok := b.solved[t.Node]; return ok })
	if anySolved || expr.AllFixed(p) || slices.ContainsFunc(p, func(t expr.Term) bool { return b.graph.Has(t, expr.Discrete) }) {
		return false
	}
	natural, mapped := b.writer.Affordable(n.Parents()[size:]), b.writer.Affordable(p[size:])
	if natural == nil || mapped == nil {
		return false
	}
	own := make([]expr.Term, size)
	for j := size - 1; j >= 0; j-- {
		mean := pair{b.writer.ConditionalMean(natural, x, n.Parents(), j), b.writer.ConditionalMean(mapped, own, p, j)}
		var seen expr.Term
		own[j], seen = b.rescale(x[j], mean, pair{natural.D[j], mapped.D[j]})
		b.set(x[j], own[j], seen)
	}
	return true
}

// solveTotals makes the last of some inputs a function of the others wherever their sum is known,
// since no update of one alone could then move.
func (b *builder) solveTotals() {
	p := b.posterior
	for _, c := range p.Censored {
		if !c.Lower.Fixed() || !c.Upper.Fixed() {
			return
		}
	}
	for _, n := range p.Latent {
		if n.Law.Name == "dmulti" {
			last := n.Law.Size - 1
			b.solved[n.Terms[last].Node] = b.graph.Sub(n.Terms[len(n.Terms)-1], b.graph.Sum(n.Terms[:last]...))
		}
	}
	for _, n := range p.Observed {
		if n.Law.Name != "dsum" && n.Law.Name != "sum" {
			continue
		}
		b.implied[n] = true
		for k, total := range n.Value() {
			var addends []expr.Term
			for i := k; i < n.Law.Arity; i += n.Law.Size {
				addends = append(addends, n.Parents()[i])
			}
			b.implied[n] = b.solve(b.graph.Sub(b.graph.Sum(addends...), total)) && b.implied[n]
		}
	}
}

// solve makes a sum of inputs zero through the last of them, and reports whether it could.
func (b *builder) solve(zero expr.Term) bool {
	total := b.graph.NewTotal()
	total.Add(zero)
	parts := total.Terms()
	if len(parts) == 0 {
		return true
	}
	last := parts[0]
	n := b.posterior.Owner(last.Node)
	_, taken := b.solved[last.Node]
	if _, censored := b.posterior.Censored[n]; n == nil || taken || censored || n.Law.Domain != dist.Interval && !n.Law.Discrete {
		return false
	}
	b.solved[last.Node] = b.graph.Sum(parts[1:]...).Times(-1 / last.Scale)
	return true
}

// confine keeps a value within its node's range.
func (b *builder) confine(n *graph.Node, x expr.Term) {
	lower, upper := n.Range()
	if !math.IsInf(lower, 0) {
		b.sum.Add(b.graph.Require(b.graph.Sub(x, expr.Number(lower))))
	}
	if !math.IsInf(upper, 0) {
		b.sum.Add(b.graph.Require(b.graph.Sub(expr.Number(upper), x)))
	}
}
