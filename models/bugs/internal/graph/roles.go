package graph

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// Owner returns the node whose value an input is part of, or nil.
func (g *Graph) Owner(id expr.ID) *Node {
	if g.Expr.Op(id) != expr.Input {
		return nil
	}
	return g.owners[id]
}

// A Sweep works out expressions in order, pausing at each stochastic node on the way for its value to be set.
type Sweep struct {
	// Nodes are those that it pauses at.
	Nodes []*Node
	// stages holds what to work out before each of them, and after the last.
	stages [][]expr.ID
}

// NewSweep returns a sweep that leads to the given nodes. It pauses at the unobserved nodes
// that they depend on, and at their ancestors, but takes as given those that are not wanted.
func (g *Graph) NewSweep(to []expr.ID, wanted func(*Node) bool) *Sweep {
	s := &Sweep{}
	first := func(n *Node) expr.ID {
		return n.Value()[slices.IndexFunc(n.Value(), func(t expr.Term) bool { return !t.Fixed() })].Node
	}
	ids := g.Expr.NewWalker().Reach(to, func(id expr.ID) []expr.ID {
		switch n := g.Owner(id); {
		case n == nil || !wanted(n):
			return g.Expr.Args(id)
		case id != first(n):
			return []expr.ID{first(n)}
		default:
			return expr.Nodes(n.Parents())
		}
	})
	var stage []expr.ID
	for _, id := range ids {
		if op := g.Expr.Op(id); op != expr.Input && op != expr.Constant {
			stage = append(stage, id)
		} else if n := g.Owner(id); n != nil && wanted(n) && id == first(n) {
			s.Nodes, s.stages, stage = append(s.Nodes, n), append(s.stages, stage), stage[len(stage):]
		}
	}
	s.stages = append(s.stages, stage)
	return s
}

// Run makes the sweep. It gives set the numbers of each node's terms, of which set must change the value.
// It uses room for them, and returns it for the next run.
func (s *Sweep) Run(v *expr.Values, room []float64, set func(n *Node, numbers []float64)) []float64 {
	for k, n := range s.Nodes {
		v.Update(s.stages[k])
		room = v.Terms(room[:0], n.Terms)
		set(n, room)
		n.Store(v, room)
	}
	v.Update(s.stages[len(s.Nodes)])
	return room
}

// Store sets the value of an unobserved node.
func (n *Node) Store(v *expr.Values, x []float64) {
	for k, t := range n.Value() {
		if !t.Fixed() {
			v.Of[t.Node] = x[k]
		}
	}
}

// A Posterior is the part of a graph that has to be sampled. The other nodes have no observed
// descendant, so they can be simulated forward from it.
type Posterior struct {
	*Graph
	Observed, Latent []*Node
	// Sweep pauses at the latent nodes and leads to the parents of the observed ones.
	Sweep *Sweep
	// Inputs are the free elements of the latent nodes, which make up a point.
	Inputs []expr.ID
	// Censored holds the latent nodes that an observation confines to an interval.
	Censored map[*Node]Censoring
	// PriorOnly says that the data depend on no unobserved node. All of those then count as latent.
	PriorOnly bool
}

// Censoring is an interval, and the observation that says a node is in it.
type Censoring struct {
	Lower, Upper expr.Term
	By           *Node
}

// Posterior sorts the nodes by the part that they play.
func (g *Graph) Posterior() *Posterior {
	p := &Posterior{Graph: g, Censored: map[*Node]Censoring{}}
	var parents, unobserved []expr.ID
	for _, n := range g.Nodes {
		if !n.Observed {
			unobserved = append(unobserved, expr.Nodes(n.Value())...)
			continue
		}
		p.Observed = append(p.Observed, n)
		for _, t := range n.Parents() {
			if !t.Fixed() {
				parents = append(parents, t.Node)
			}
		}
	}
	if p.PriorOnly = len(parents) == 0; p.PriorOnly {
		parents = unobserved
	}
	p.Sweep = g.NewSweep(parents, func(*Node) bool { return true })
	p.Latent = p.Sweep.Nodes
	for _, n := range p.Latent {
		for _, k := range n.Free() {
			p.Inputs = append(p.Inputs, n.Terms[k].Node)
		}
	}
	p.findCensored()
	return p
}

func (p *Posterior) findCensored() {
	var limits []expr.Term
	for _, by := range p.Observed {
		if by.Law.Name != "dinterval" && by.Law.Name != "dround" || by.Truncated() {
			continue
		}
		y, t, rest := by.Terms[0].Scale, by.Terms[1], by.Terms[2:]
		n, c := p.Owner(t.Node), Censoring{expr.Number(math.Inf(-1)), expr.Number(math.Inf(1)), by}
		if _, taken := p.Censored[n]; n == nil || taken || t.Scale != 1 || n.Law.Size > 1 || n.Law.Discrete {
			continue
		}
		switch below := expr.Choice(y+1, len(rest)+1); {
		case by.Law.Name == "dround" && rest[0].Fixed():
			half := math.Pow(10, -rest[0].Scale) / 2
			c.Lower, c.Upper = expr.Number(y-half), expr.Number(y+half)
		case by.Law.Name == "dround" || below < 0:
			continue
		default:
			if below > 0 {
				c.Lower = rest[below-1]
			}
			if below < len(rest) {
				c.Upper = rest[below]
			}
		}
		p.Censored[n], limits = c, append(limits, c.Lower, c.Upper)
	}
	// Unknown limits must not lead back to the node that they confine.
	for _, n := range p.NewSweep(expr.Nodes(limits), func(*Node) bool { return true }).Nodes {
		if c := p.Censored[n]; !c.Lower.Fixed() || !c.Upper.Fixed() {
			delete(p.Censored, n)
		}
	}
}
