package sampler

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/nuts"
	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/models"
)

// A hamiltonian is NUTS on a target's free coordinates.
//
// Without the model's gradient it steers by finite differences. That costs an evaluation for
// each coordinate but no accuracy, since the points of a trajectory are weighed by the density itself.
type hamiltonian struct {
	*differentiator
	chain  *nuts.Chain
	placed bool
	latest nuts.Stats
}

func newHamiltonian(t *target, iterations int, accept float64) *hamiltonian {
	d := newDifferentiator(t)
	chain := nuts.New(d, t.dimension(), nuts.Settings{Warmup: iterations, Accept: accept}, t.rng)
	d.scales = &chain.Metric.Scales
	return &hamiltonian{differentiator: d, chain: chain}
}

func (h *hamiltonian) adapt(s *state) (done bool) {
	if h.follow(s) {
		_, done = h.chain.Warm()
		h.land(s)
	}
	return done
}

func (h *hamiltonian) step(s *state) {
	if h.follow(s) {
		h.latest = h.chain.Step()
		h.land(s)
	}
}

// follow brings the chain to s, if another move has taken s elsewhere, and reports whether it can go on from there.
func (h *hamiltonian) follow(s *state) bool {
	if h.placed && slices.Equal(s.u, h.chain.Position()) {
		return true
	}
	if h.placed = h.chain.MoveTo(s.u) == nil; !h.placed {
		h.err = gradientError(h.params, s.x)
	}
	return h.placed
}

func gradientError(params []models.Param, x []float64) error {
	return fmt.Errorf("the gradient is NaN or infinite at %s, where the density is positive", models.FormatPoint(params, x))
}

// land brings s to the chain.
func (h *hamiltonian) land(s *state) {
	copy(s.u, h.chain.Position())
	at := h.chain.Density()
	s.logJacobian = h.constrain(s.x, s.u, h.scratch)
	s.prior, s.likelihood, s.density, s.proposal = at.Prior, at.Likelihood, at.Log, math.NaN()
}

// describe adds the latest trajectory to a transition.
func (h *hamiltonian) describe(t *models.Transition) {
	s := h.latest
	t.Divergent = s.Divergent
	t.Trajectory = models.Trajectory{Acceptance: s.Accept, StepSize: s.StepSize, Depth: s.Depth, Leapfrogs: s.Leapfrogs, Energy: s.Energy}
}

func (h *hamiltonian) String() string {
	if !h.exact {
		return h.chain.String() + ", on finite differences"
	}
	return h.chain.String()
}

func (h *hamiltonian) persist(c *snapshot.Codec) {
	c.Bool(&h.placed)
	c.Binary(h.chain)
}
