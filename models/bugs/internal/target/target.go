// Package target rewrites a model's posterior into the form that is best to sample.
//
// Continuous nodes become functions of unbounded coordinates, random effects are rescaled to remove their
// funnels, and censored and discrete nodes are summed out where that is cheap. All of that is done in the
// expression graph, so gradients and local updates need know nothing of it.
package target

import (
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/density"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
	"github.com/mcmc/mcmc/models/bugs/internal/tape"
)

// A Target is a density over coordinates: first the continuous ones, then the discrete. All chains share it.
type Target struct {
	Coordinates []Coordinate
	// Continuous counts the continuous coordinates.
	Continuous int
	// Effects and Summed count the coordinates that are rescaled and the nodes that are summed out.
	Effects, Summed int
	// Centred says that some node with unknown parents is not rescaled, so that the density may have no peak.
	Centred bool

	graph     *expr.Graph
	posterior *graph.Posterior
	tape      *tape.Tape
	// density has three sums: the likelihood, the prior and the rest.
	density [][]expr.Term
	effects []effect
	pins    []pin
	// point gives each coordinate of the model's points, but for those that buckets and lonely draw.
	point   []expr.Term
	buckets []bucket
	lonely  []lonely
	// inversion works out the coordinates from one of the model's points.
	inversion []expr.ID
}

// A Coordinate is one of a target's.
type Coordinate struct {
	// Lower and Upper bound a discrete coordinate.
	Lower, Upper float64
	// Rough says that the density may jump as this continuous coordinate moves.
	Rough bool
	// Standard says that it is rescaled, and so has a spread of about one.
	Standard bool
	// Warped says that it is not the value of a node, but a function of it such as its logarithm.
	Warped bool

	input expr.ID
	// inverse is its value in terms of the model's own inputs.
	inverse expr.Term
}

// A factor is the density of a node with other terms in place of its own, raised to a power.
type factor struct {
	node  *graph.Node
	terms []expr.Term
	power float64
	// write, unless nil, makes the factor from its terms in place of a node.
	write func(terms []expr.Term) expr.Term
}

type builder struct {
	*Target
	writer   *density.Writer
	rewriter *expr.Rewriter
	// sum has what is neither prior nor likelihood: Jacobians, and the nodes that are summed out.
	sum, prior, likelihood *density.Sum
	// seen is what its children take each of the model's inputs to be, and own what its density does.
	seen, own map[expr.ID]expr.Term
	// solved gives the inputs that the others fix, through a known total.
	solved map[expr.ID]expr.Term
	// implied holds the observations that the coordinates satisfy by construction.
	implied  map[*graph.Node]bool
	discrete []Coordinate
	// pending holds the factors that depend on discrete coordinates.
	pending []factor
}

// New returns the target of a posterior whose likelihood is raised to a power. It adds to g,
// which is the posterior's expression graph or a fork of it, through w.
func New(p *graph.Posterior, g *expr.Graph, w *density.Writer, power float64) *Target {
	b := &builder{
		Target: &Target{graph: g, posterior: p, point: make([]expr.Term, len(p.Inputs))}, writer: w, sum: w.NewSum(), prior: w.NewSum(), likelihood: w.NewSum(),
		seen: map[expr.ID]expr.Term{}, own: map[expr.ID]expr.Term{}, solved: map[expr.ID]expr.Term{}, implied: map[*graph.Node]bool{},
	}
	b.solveTotals()
	children := b.findLonely(power)
	b.rewriter = g.NewRewriter(expr.Continuous|expr.Discrete, b.input)
	var terms []expr.Term
	for _, n := range p.Latent {
		if children[n] != nil {
			b.integrate(n, children[n])
			continue
		}
		terms = b.rewriter.Terms(terms[:0], n.Terms)
		for k, t := range n.Value() {
			if !t.Fixed() {
				terms[k], b.point[b.place(t.Node)] = b.own[t.Node], b.own[t.Node]
			}
		}
		b.include(factor{node: n, terms: terms, power: 1})
	}
	for _, n := range p.Observed {
		if !b.implied[n] {
			terms = b.rewriter.Terms(terms[:0], n.Terms)
			b.include(factor{node: n, terms: terms, power: power})
		}
	}
	b.eliminate()
	b.finish()
	return b.Target
}

// place returns where an input lies in the model's points.
func (t *Target) place(input expr.ID) int {
	k, _ := slices.BinarySearch(t.posterior.Inputs, input)
	return k
}

func (b *builder) include(f factor) {
	if slices.ContainsFunc(f.terms, func(t expr.Term) bool { return b.graph.Has(t, expr.Discrete) }) {
		f.terms = slices.Clone(f.terms)
		b.pending = append(b.pending, f)
	} else {
		b.add(f)
	}
}

func (b *builder) add(f factor) {
	switch {
	case f.write != nil:
		b.sum.Add(b.expression(f))
	case f.node.Observed:
		b.likelihood.AddDensity(f.node, f.terms, f.power)
	default:
		b.prior.AddDensity(f.node, f.terms, f.power)
	}
}

func (b *builder) expression(f factor) expr.Term {
	if f.write != nil {
		return f.write(f.terms)
	}
	return b.graph.Sum(b.writer.Density(f.node, f.terms)...).Times(f.power)
}

// requireIncreasing keeps the rule that dinterval has for its cut points.
func (b *builder) requireIncreasing(by *graph.Node) {
	cuts := b.rewriter.Terms(nil, by.Terms[2:])
	for k := 1; k < len(cuts); k++ {
		b.sum.Add(b.graph.Require(b.graph.Sub(cuts[k], cuts[k-1])))
	}
}

func (b *builder) finish() {
	b.density, b.Continuous = [][]expr.Term{b.likelihood.Terms(), b.prior.Terms(), b.sum.Terms()}, len(b.Coordinates)
	b.Coordinates = append(b.Coordinates, b.discrete...)
	b.Effects, b.Summed = len(b.effects), len(b.buckets)+len(b.lonely)
	var inputs []expr.ID
	var inverses []expr.Term
	for _, c := range b.Coordinates {
		inputs, inverses = append(inputs, c.input), append(inverses, c.inverse)
	}
	further := slices.Clone(b.point)
	for _, e := range b.effects {
		inputs, further = append(inputs, e.pull, e.curvature), append(further, e.tap.Term(), e.mean, e.precision)
	}
	for _, p := range b.pins {
		inputs = append(inputs, p.input)
	}
	for _, k := range b.buckets {
		further = append(further, k.logWeights...)
	}
	for _, c := range b.lonely {
		further = append(further, c.terms...)
	}
	b.tape = tape.New(b.graph, inputs, further, b.density...)
	walker := b.graph.NewWalker()
	b.inversion = walker.Ancestors(inverses)
	b.markRough(walker)
}

func (b *builder) markRough(walker *expr.Walker) {
	g := b.graph
	var edges []expr.ID
	for _, id := range b.tape.Nodes() {
		switch op := g.Op(id); {
		case !g.Has(id.Term(), expr.Continuous):
		case op == expr.Require || op == expr.Call && g.Callee(id).Jumps:
			edges = append(edges, id)
		case op == expr.Call && (g.Callee(id).Name == "dpar" || g.Callee(id).Name == "dunif") && g.Has(g.Arg(id, 2), expr.Continuous):
			edges = append(edges, id)
		}
	}
	causes := walker.Reach(edges, g.Args)
	for k := range b.Coordinates[:b.Continuous] {
		_, b.Coordinates[k].Rough = slices.BinarySearch(causes, b.Coordinates[k].input)
	}
}
