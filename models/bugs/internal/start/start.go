// Package start finds points of positive density for a model's chains to set out from.
package start

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

// Given holds a user's initial values, by input.
type Given map[expr.ID]float64

type search struct {
	*graph.Posterior
	given   Given
	values  *expr.Values
	rng     *rand.Rand
	numbers []float64
}

// Find sets the latent nodes among values to a random point of positive density, with the given values as they are.
//
// A draw from a vague prior would be absurd, so each node keeps near the middle of its prior, and nearer still if
// the data object. Nodes that are still impossible then have their parents changed until they are not.
func Find(p *graph.Posterior, given Given, values *expr.Values, rng *rand.Rand) error {
	const tries, narrowing, tolerance = 5, 0.2, 100
	s := &search{Posterior: p, given: given, values: values, rng: rng}
	central := s.scatter(0)
	for try, spread := 0, 1.0; try < tries; try, spread = try+1, spread*narrowing {
		if density := s.scatter(spread); density > math.Inf(-1) && density >= central-max(tolerance, 2*math.Abs(central)) {
			return nil
		}
	}
	return s.repair()
}

// scatter sets the latent nodes, parents first, and returns the log density.
func (s *search) scatter(spread float64) (total float64) {
	s.numbers = s.Sweep.Run(s.values, s.numbers, func(n *graph.Node, numbers []float64) {
		s.choose(n, numbers, spread)
		for k, t := range n.Value() {
			if x, ok := s.given[t.Node]; ok {
				numbers[k] = x
			}
		}
		total += n.LogDensity(numbers)
	})
	for _, n := range s.Observed {
		total += s.density(n)
	}
	return total
}

func (s *search) read(n *graph.Node) []float64 {
	s.numbers = s.values.Terms(s.numbers[:0], n.Terms)
	return s.numbers
}

func (s *search) density(n *graph.Node) float64 { return n.LogDensity(s.read(n)) }

// choose sets a node's value to a draw from its prior, pulled towards the middle.
func (s *search) choose(n *graph.Node, numbers []float64, spread float64) {
	const reach = 2
	x, drawn := numbers[:n.Law.Size], slices.Clone(numbers)
	n.Law.Typical(x, numbers[n.Law.Size:][:n.Law.Arity])
	if n.Law.Improper {
		drawn[0] = math.NaN()
	} else {
		n.Draw(drawn, s.rng)
	}
	switch {
	case n.Law.Discrete:
		if !math.IsNaN(drawn[0]) {
			copy(x, drawn)
		}
	case n.Law.Domain != dist.Interval:
		for k := range x {
			x[k] += spread / 2 * (drawn[k] - x[k])
		}
	default:
		bounds := s.interval(n, numbers)
		for k := range x {
			middle, u := bounds.free(x[k]), bounds.free(drawn[k])
			if math.Abs(middle) > math.MaxFloat64 || math.IsNaN(middle) {
				middle = 0
			}
			if !(math.Abs(u-middle) < reach) {
				u = middle + reach*(2*s.rng.Float64()-1)
			}
			x[k] = bounds.bound(middle + spread*(u-middle))
		}
	}
}

// An interval maps a node's support to the whole line and back.
type interval struct{ lower, upper float64 }

func (s *search) interval(n *graph.Node, numbers []float64) (b interval) {
	b.lower, b.upper = n.Support(numbers)
	if c, ok := s.Censored[n]; ok && c.Lower.Fixed() && c.Upper.Fixed() && max(b.lower, c.Lower.Scale) < min(b.upper, c.Upper.Scale) {
		return interval{max(b.lower, c.Lower.Scale), min(b.upper, c.Upper.Scale)}
	}
	return b
}

func (b interval) free(x float64) float64 {
	switch below, above := !math.IsInf(b.lower, 0), !math.IsInf(b.upper, 0); {
	case below && above:
		return math.Log(x-b.lower) - math.Log(b.upper-x)
	case below:
		return math.Log(x - b.lower)
	case above:
		return math.Log(b.upper - x)
	}
	return x
}

func (b interval) bound(u float64) float64 {
	switch below, above := !math.IsInf(b.lower, 0), !math.IsInf(b.upper, 0); {
	case below && above:
		return b.lower + (b.upper-b.lower)/(1+math.Exp(-u))
	case below:
		return b.lower + math.Exp(u)
	case above:
		return b.upper - math.Exp(u)
	}
	return u
}
