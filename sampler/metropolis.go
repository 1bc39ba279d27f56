package sampler

import (
	"math"

	"github.com/mcmc/mcmc/internal/snapshot"
)

// A metropolis learns a walk's covariance in windows that double in length, each
// forgetting the one before, and its scale all along. The last part tunes only the scale.
type metropolis struct {
	*walk
	seen                                  *moments
	iterations, done, sinceChange, window int
}

func newMetropolis(t *target, iterations int) *metropolis {
	return &metropolis{walk: newWalk(t, axes(nil)), seen: newMoments(t.dimension()), iterations: iterations, window: 25 + 5*t.dimension()}
}

func (m *metropolis) adapt(s *state) (done bool) {
	m.done++
	m.sinceChange++
	m.tune(m.try(s), 2/math.Sqrt(float64(m.sinceChange)+3))
	m.seen.add(s.u)
	// A window that would leave too little for the next one runs to the end instead.
	if learnUntil := m.iterations * 4 / 5; m.done == learnUntil || m.sinceChange == m.window && m.done+2*m.window <= learnUntil {
		if learnt := m.seen.shape(); learnt != nil {
			m.walk = newWalk(m.target, learnt)
		}
		m.seen, m.sinceChange, m.window = newMoments(m.dimension()), 0, 2*m.window
	}
	return m.done == m.iterations
}

func (m *metropolis) String() string { return "random-walk Metropolis" }

func (m *metropolis) persist(c *snapshot.Codec) {
	m.walk.persist(c)
	if c.Ints(&m.done, &m.sinceChange, &m.window); m.done < m.iterations {
		m.seen.persist(c)
	}
}
