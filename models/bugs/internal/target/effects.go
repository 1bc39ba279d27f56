package target

import (
	"math"
	"math/rand/v2"

	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

// An effect is a node whose prior has an unknown location or scale, and so forms a funnel with them.
//
// Its coordinate counts standard deviations of the normal curve that is its prior times a fixed approximation to the
// likelihood of its descendants, exp(pull·x − curvature·x²/2). Where the prior is the tighter that is the non-centred
// form, where the data are it is the centred one, and it passes between them as the scale moves. The approximation
// only chooses coordinates, so a poor one costs speed and never correctness. Compare Kleppe (2019).
type effect struct {
	coordinate int
	// pull and curvature are inputs that each chain sets.
	pull, curvature expr.ID
	// tap is the node as its children see it, so its derivative is that of the likelihood alone.
	tap             expr.ID
	mean, precision expr.Term
}

// approximate returns a normal curve that is like a node's prior on its unbounded scale, if the node is an effect.
// One whose prior depends on discrete nodes is not, since they could not then be summed out.
func (b *builder) approximate(n *graph.Node, lower, upper expr.Term) (mean, precision pair, ok bool) {
	// Truncation as mild as this is only meant to prevent overflow.
	const wide, sliver = 5, 1e-3
	g, p := b.graph, n.Parents()
	if _, censored := b.posterior.Censored[n]; censored || !b.varies(p) || !lower.Fixed() || !upper.Fixed() {
		return mean, precision, false
	}
	var m, t expr.Term
	line, ray := lower.Scale <= -wide && upper.Scale >= wide && lower.Scale == -upper.Scale, lower.Scale == 0 && math.IsInf(upper.Scale, 1)
	switch name := n.Law.Name; {
	case line && (name == "dnorm" || name == "dt") || ray && name == "dlnorm":
		m, t = p[0], p[1]
	case line && (name == "dlogis" || name == "ddexp"):
		m, t = p[0], g.Mul(p[1], p[1]).Times(0.4)
	case ray && name == "dgamma":
		m, t = g.Sub(g.Log(p[0]), g.Log(p[1])), p[0]
	case name == "dbeta" && lower.Scale <= sliver && upper.Scale >= 1-sliver:
		m, t = g.Sub(g.Log(p[0]), g.Log(p[1])), g.Div(g.Mul(p[0], p[1]), g.Sum(p[0], p[1]))
	default:
		return mean, precision, false
	}
	mean, precision = b.pair(m), b.pair(t)
	return mean, precision, b.varies([]expr.Term{m, t}) && !g.Has(mean.mapped, expr.Discrete) && !g.Has(precision.mapped, expr.Discrete)
}

// rescale makes an effect of x, and returns it as its own density and as its children see it.
func (b *builder) rescale(x expr.Term, mean, precision pair) (own, seen expr.Term) {
	g := b.graph
	pull, curvature := g.Input(0, math.Inf(-1), math.Inf(1)).Term(), g.Input(0, 0, math.Inf(1)).Term()
	centre := g.Shrink(expr.Term{}, mean.natural, precision.natural, pull, curvature)
	z := b.coordinate(g.Mul(g.Sub(x, centre), g.Sqrt(g.Sum(precision.natural, curvature))))
	b.Coordinates[len(b.Coordinates)-1].Standard = true
	own = g.Shrink(z, mean.mapped, precision.mapped, pull, curvature)
	seen = g.Tap(own)
	b.sum.Add(g.Log(g.Sum(precision.mapped, curvature)).Times(-0.5))
	b.effects = append(b.effects, effect{len(b.Coordinates) - 1, pull.Node, curvature.Node, seen.Node, mean.mapped, precision.mapped})
	return own, seen
}

// A Survey gathers, over a chain's draws, what the likelihood looks like to each effect.
type Survey struct {
	count                      int
	values, slopes, curvatures []float64
}

// Persist lists the survey's fields.
func (v *Survey) Persist(c *snapshot.Codec) {
	c.Ints(&v.count)
	c.Vectors(&v.values, &v.slopes, &v.curvatures)
}

// Probe adds the present position to a survey. It nudges every effect at once, each
// in a random direction, so that what they do to each other averages out.
func (s *State) Probe(v *Survey, rng *rand.Rand) {
	const nudge = 1e-3
	n := len(s.effects)
	if len(v.values) != n {
		v.values, v.slopes, v.curvatures = make([]float64, n), make([]float64, n), make([]float64, n)
	}
	type reading struct{ z, value, slope, move float64 }
	before, settings := make([]reading, n), s.settings()
	s.Density()
	s.eval.Backward()
	for k, e := range s.effects {
		before[k] = reading{s.U[e.coordinate], s.eval.Value(e.tap.Term()), s.eval.Slope(e.tap), nudge * float64(2*rng.IntN(2)-1)}
	}
	for k, e := range s.effects {
		s.U[e.coordinate] += before[k].move
		before[k].move /= math.Sqrt(s.eval.Value(e.precision) + settings[2*k+1])
	}
	feasible := s.Density() > math.Inf(-1)
	s.eval.Backward()
	for k, e := range s.effects {
		r := before[k]
		s.U[e.coordinate] = r.z
		if curvature := (r.slope - s.eval.Slope(e.tap)) / r.move; feasible && vec.Finite(curvature) {
			v.values[k], v.slopes[k], v.curvatures[k] = v.values[k]+r.value, v.slopes[k]+r.slope, v.curvatures[k]+curvature
		}
	}
	if feasible {
		v.count++
	}
}

// Rescale fits the effects to a survey, and empties it. The chain keeps its place in the model, so its coordinates change.
func (s *State) Rescale(v *Survey) {
	if v.count == 0 {
		return
	}
	s.Density()
	saved, settings, count := append([]float64(nil), s.eval.Inputs...), s.settings(), float64(v.count)
	for k, e := range s.effects {
		// Far from the posterior the curvature may be negative, and the slope many times its usual size, the root of that.
		curvature := math.Abs(v.curvatures[k] / count)
		steepest := 3 * math.Sqrt(curvature)
		pull := min(max(v.slopes[k]/count, -steepest), steepest) + curvature*v.values[k]/count
		settings[2*k], settings[2*k+1] = pull, curvature
		mean, precision := s.eval.Value(e.mean), s.eval.Value(e.precision)
		s.U[e.coordinate] = (s.eval.Value(e.tap.Term()) - (mean*precision+pull)/(precision+curvature)) * math.Sqrt(precision+curvature)
	}
	if *v, s.steady = (Survey{}), false; !(s.Density() > math.Inf(-1)) {
		copy(s.eval.Inputs, saved)
		s.steady = false
	}
}

// settings returns the pull and the curvature of each effect in turn.
func (s *State) settings() []float64 { return s.eval.Inputs[len(s.U):] }
