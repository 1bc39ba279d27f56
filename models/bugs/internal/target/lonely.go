package target

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

// A lonely node has no children but observations of a kind that lets it be integrated out, and drawn
// afterwards: the interval that censors it, or if it is a Poisson count, binomial samples of it.
type lonely struct {
	place int
	terms []expr.Term
	// draw takes the values of the terms.
	draw func(numbers []float64, rng *rand.Rand) float64
}

// findLonely returns the children of each lonely node.
func (b *builder) findLonely(power float64) map[*graph.Node][]*graph.Node {
	p := b.posterior
	// slot gives the term through which a child reads its lonely parent.
	children, slot := map[*graph.Node][]*graph.Node{}, map[*graph.Node]int{}
	for n, c := range p.Censored {
		if _, ok := n.Law.Distribution.(dist.Truncatable); ok && !n.Truncated() {
			children[n], slot[c.By] = []*graph.Node{c.By}, 1
		}
	}
	for _, child := range p.Observed {
		if child.Law.Name != "dbin" || child.Truncated() || child.Terms[2].Scale != 1 || power != 1 {
			continue
		}
		if n := p.Owner(child.Terms[2].Node); n != nil && n.Law.Name == "dpois" && !n.Truncated() {
			children[n], slot[child] = append(children[n], child), 2
		}
	}
	if len(children) == 0 {
		return nil
	}
	var used []expr.Term
	for _, n := range slices.Concat(p.Latent, p.Observed) {
		for k, t := range n.Terms {
			if k >= n.Law.Size && k != slot[n] {
				used = append(used, t)
			}
		}
	}
	for _, id := range b.graph.NewWalker().Ancestors(used) {
		delete(children, p.Owner(id))
	}
	return children
}

func (b *builder) integrate(n *graph.Node, children []*graph.Node) {
	for _, child := range children {
		b.implied[child] = true
	}
	if n.Law.Discrete {
		b.sumCount(n, children)
		return
	}
	c := b.posterior.Censored[n]
	b.requireIncreasing(c.By)
	terms := b.rewriter.Terms([]expr.Term{{}}, append(slices.Clone(n.Parents()), c.Lower, c.Upper))
	lower, upper := len(terms)-2, len(terms)-1
	b.include(factor{terms: terms, write: func(t []expr.Term) expr.Term { return b.writer.Mass(n.Law, t[lower], t[upper], t[1:lower]) }})
	b.lonely = append(b.lonely, lonely{b.place(n.Terms[0].Node), terms, func(numbers []float64, rng *rand.Rand) float64 {
		n.DrawBetween(numbers[:lower], math.Nextafter(numbers[lower], math.Inf(1)), numbers[upper], rng)
		return numbers[0]
	}})
}

// sumCount sums out the count of an N-mixture. That leaves the density at the least count
// that the samples allow, times a series in the expected number that all of them miss.
func (b *builder) sumCount(n *graph.Node, samples []*graph.Node) {
	g, mean, least := b.graph, b.rewriter.Term(n.Terms[1]), 0.0
	terms := []expr.Term{mean}
	for _, s := range samples {
		least, terms = max(least, s.Terms[0].Scale), append(terms, s.Terms[0])
	}
	b.include(factor{node: n, terms: []expr.Term{expr.Number(least), mean}, power: 1})
	for _, s := range samples {
		p := b.rewriter.Term(s.Terms[1])
		b.include(factor{node: s, terms: []expr.Term{s.Terms[0], p, expr.Number(least)}, power: 1})
		terms[0] = g.Mul(terms[0], g.Sub(expr.Number(1), p))
	}
	b.include(factor{terms: terms, write: func(t []expr.Term) expr.Term { return g.Call(nil, unseenSeries, t...)[0] }})
	b.lonely = append(b.lonely, lonely{b.place(n.Terms[0].Node), terms, func(numbers []float64, rng *rand.Rand) float64 {
		return series{numbers[0], numbers[1:]}.draw(rng)
	}})
}
