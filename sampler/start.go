package sampler

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/mixture"
	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// A startingDensity is wide and easy to draw from. It need not be normalised.
type startingDensity interface {
	// draw sets the free coordinates of s, and reports whether they are usable.
	draw(s *state) bool
	logDensity(s *state) float64
}

// fromPrior starts from the model's own prior.
type fromPrior struct {
	*target
	prior models.PriorSampler
}

func (p fromPrior) draw(s *state) bool {
	p.prior.DrawPrior(s.x, p.rng)
	return p.unconstrain(s.u, s.x, p.rng)
}

func (fromPrior) logDensity(s *state) float64 { return s.prior + s.logJacobian }

// fromAnywhere starts from a heavy-tailed density around some free coordinates.
// Between two bounds it is close to uniform.
type fromAnywhere struct {
	*target
	centre []float64
}

// spread scales Student's t with two degrees of freedom, whose quantiles have a closed form.
const spread = 1.5

func (a fromAnywhere) draw(s *state) bool {
	for i, centre := range a.centre {
		p := a.rng.Float64()
		s.u[i] = centre + spread*(2*p-1)/math.Sqrt(2*p*(1-p))
	}
	return true
}

func (a fromAnywhere) logDensity(s *state) float64 {
	for i, centre := range a.centre {
		z := (s.u[i] - centre) / spread
		a.scratch[i] = 2 + z*z
	}
	return -1.5 * vec.SumLog(a.scratch)
}

// fromNear starts every free coordinate between -2 and 2. In many dimensions, a wider density puts some absurdly far out.
type fromNear struct{ *target }

func (n fromNear) draw(s *state) bool {
	for i := range s.u {
		s.u[i] = 4*n.rng.Float64() - 2
	}
	return true
}

func (fromNear) logDensity(*state) float64 { return 0 }

// fromMixture starts from an approximation to the posterior.
type fromMixture struct {
	*target
	mixture *mixture.Mixture
}

func (m fromMixture) draw(s *state) bool {
	m.mixture.Draw(mixture.Single(s.u), m.rng)
	return true
}

func (m fromMixture) logDensity(s *state) float64 {
	m.mixture.LogDensities(m.scratch[:1], mixture.Single(s.u))
	return m.scratch[0]
}

// A search draws states where the posterior is positive: from the prior if the model can draw
// from it, and failing that from anywhere. A given point is one of them, and centres the search.
type search struct {
	*target
	given, centre []float64
	starts        []startingDensity
	// The search has made some tries, and found some states, from starts[choice].
	choice, tries, found int
}

func newSearch(t *target, given []float64) *search {
	s := &search{target: t, given: given, centre: make([]float64, t.dimension())}
	s.starts = []startingDensity{fromAnywhere{t, s.centre}}
	if prior, ok := t.model.(models.PriorSampler); ok && given == nil {
		s.starts = []startingDensity{fromPrior{t, prior}, s.starts[0]}
	}
	return s
}

// newNearSearch returns a search for a single state, which tries near the origin before anywhere else.
func newNearSearch(t *target) *search {
	s := newSearch(t, nil)
	s.starts = slices.Insert(s.starts, 0, startingDensity(fromNear{t}))
	return s
}

func newSearchFrom(t *target, start startingDensity) *search {
	return &search{target: t, starts: []startingDensity{start}}
}

// advance makes one try, and reports whether all the states are now filled.
func (s *search) advance(states []state) (done bool, err error) {
	const triesForEach, leastTries = 20, 2000
	if s.start = s.starts[s.choice]; s.given != nil && s.found == 0 {
		if err := s.place(&states[0], s.given); err != nil {
			return false, err
		}
		copy(s.centre, states[0].u)
		s.beta, s.found = 0, 1
		s.evaluate(&states[0])
	}
	s.beta = 0
	if next := &states[s.found]; s.start.draw(next) {
		if s.evaluate(next); next.density > math.Inf(-1) {
			s.found++
		}
	}
	switch s.tries++; {
	case s.found == len(states):
		return true, nil
	case s.tries < max(triesForEach*len(states), leastTries):
		return false, nil
	case s.choice < len(s.starts)-1:
		s.choice, s.tries, s.found = s.choice+1, 0, 0
		return false, nil
	case s.found > 0:
		for i := s.found; i < len(states); i++ {
			states[i].copyFrom(&states[i%s.found])
		}
		return true, nil
	}
	last := &states[0]
	return false, fmt.Errorf("found no point to start from in %d tries: at %s the log prior is %g and the log likelihood %g; "+
		"check the model and its bounds, or give a starting point", s.evaluations, models.FormatPoint(s.params, last.x), last.prior, last.likelihood)
}

func (s *search) persist(c *snapshot.Codec) {
	c.Ints(&s.choice, &s.tries, &s.found)
	c.Vectors(&s.centre)
	s.start = s.starts[min(max(s.choice, 0), len(s.starts)-1)]
}
