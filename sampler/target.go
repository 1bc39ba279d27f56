package sampler

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/models"
)

// A state is a point with what is known of the density there.
type state struct {
	// u holds the free coordinates and x the natural ones.
	u, x []float64
	// prior and likelihood are the model's, in natural units.
	prior, likelihood, logJacobian float64
	// start is the log density, over u, that tempering sets out from.
	start float64
	// density is the log density, over u, that kernels leave invariant.
	density float64
	// proposal is the independence proposal's log density, or NaN if that has not been asked.
	proposal float64
}

func (s *state) copyFrom(other *state) {
	u, x := s.u, s.x
	copy(u, other.u)
	copy(x, other.x)
	*s = *other
	s.u, s.x = u, x
}

// A target is one chain's view of a model: its density over free coordinates, tempered
// during warm-up. It also holds the chain's random stream and what has gone wrong.
type target struct {
	*space
	model models.Model
	// incremental is the whole model, if it is one.
	incremental models.Incremental
	rng         *rand.Rand
	ctx         context.Context

	// beta moves the density from start, at 0, to the posterior, at 1.
	beta  float64
	start startingDensity
	// power is what the likelihood is raised to, for WBIC or while a subsample stands in for the data.
	power float64

	candidate   state
	scratch     []float64
	along       [2]float64
	evaluations int
	// refusals counts the points within bounds where the model gave -Inf.
	refusals int
	faults   faults
	err      error
}

// faults counts the points where a model gave NaN or +Inf.
type faults struct {
	count int
	first []float64
}

func newTarget(ctx context.Context, model models.Model, rng *rand.Rand) *target {
	t := &target{space: newSpace(model.Params()), model: models.Private(model), rng: rng, ctx: ctx, beta: 1, power: 1}
	t.incremental, _ = t.model.(models.Incremental)
	t.candidate, t.scratch = t.newStates(1)[0], make([]float64, t.dimension())
	return t
}

func (t *target) newStates(n int) []state {
	free, natural := t.dimension(), models.Dimension(t.params)
	states, memory := make([]state, n), make([]float64, n*(free+natural))
	for i := range states {
		own := memory[i*(free+natural):]
		states[i] = state{u: own[:free:free], x: own[free : free+natural : free+natural]}
	}
	return states
}

// failure returns the reason to stop, if there is one.
func (t *target) failure() error {
	if t.err != nil {
		return t.err
	}
	return t.ctx.Err()
}

// evaluate fills in a state from its free coordinates.
func (t *target) evaluate(s *state) {
	if s.logJacobian = t.constrain(s.x, s.u, t.scratch); t.admit(s) {
		s.prior, s.likelihood = t.model.LogDensity(s.x)
		t.weigh(s)
	}
}

// placeAlong sets free coordinate i of s, with the natural coordinates and Jacobian that follow.
// In all other coordinates s must be like from. Outside a simplex the work does not grow with the dimension.
func (t *target) placeAlong(s, from *state, i int, u float64) {
	if s.u[i] = u; t.scalarOf[i] < 0 {
		s.logJacobian = t.constrain(s.x, s.u, t.scratch)
		return
	}
	c := &t.scalars[t.scalarOf[i]]
	_, before := c.constrain(from.u[i])
	x, after := c.constrain(u)
	s.x[c.natural], s.logJacobian = x, from.logJacobian-before+after
}

// evaluateAlong is placeAlong and an evaluation, which is cheap if the model is [models.Incremental].
func (t *target) evaluateAlong(s, from *state, i int, u float64) {
	if t.placeAlong(s, from, i, u); !t.admit(s) {
		return
	}
	if t.incremental != nil && t.scalarOf[i] >= 0 {
		natural := t.scalars[t.scalarOf[i]].natural
		t.incremental.LogDensityAlong(t.along[:1], t.along[1:], s.x, natural, s.x[natural:][:1])
		s.prior, s.likelihood = t.along[0], t.along[1]
	} else {
		s.prior, s.likelihood = t.model.LogDensity(s.x)
	}
	t.weigh(s)
}

// copyAlong gives s the place of from, where the two differ only in free coordinate i.
func (t *target) copyAlong(s, from *state, i int) {
	if s.u[i] = from.u[i]; t.scalarOf[i] < 0 {
		copy(s.x, from.x)
		return
	}
	natural := t.scalars[t.scalarOf[i]].natural
	s.x[natural] = from.x[natural]
}

// admit begins an evaluation, and reports whether the state is within bounds, so that the model may be asked.
func (t *target) admit(s *state) bool {
	t.evaluations++
	s.proposal, s.density = math.NaN(), math.Inf(-1)
	return s.logJacobian > math.Inf(-1)
}

// weigh ends an evaluation, once the model has given the state's prior and likelihood.
func (t *target) weigh(s *state) {
	s.likelihood *= t.power
	posterior := s.prior + s.likelihood + s.logJacobian
	switch {
	case math.IsInf(s.prior, -1) || math.IsInf(posterior, -1):
		t.refusals++
	case !(posterior < math.Inf(1)):
		if t.faults.count++; t.faults.first == nil {
			t.faults.first = slices.Clone(s.x)
		}
	case t.beta == 1:
		s.density = posterior
	default:
		s.start = t.start.logDensity(s)
		s.density = s.start + t.beta*s.gain()
	}
}

// gain is the log of the posterior over the starting density.
func (s *state) gain() float64 { return s.prior + s.likelihood + s.logJacobian - s.start }

// accept moves s to the candidate with the Metropolis-Hastings probability, and reports whether it did.
// The correction is the log of q(s | candidate) / q(candidate | s).
func (t *target) accept(s *state, correction float64) bool {
	logRatio := t.candidate.density - s.density + correction
	if !(logRatio >= 0 || logRatio > -t.rng.ExpFloat64()) {
		return false
	}
	*s, t.candidate = t.candidate, *s
	return true
}

// tryOwnMove makes the model's own move, if it has one.
func (t *target) tryOwnMove(s *state) (accepted bool) {
	mover, ok := t.model.(models.Mover)
	if !ok {
		return false
	}
	logRatio := mover.Move(t.candidate.x, s.x, t.rng)
	if math.IsInf(logRatio, -1) || !t.unconstrain(t.candidate.u, t.candidate.x, t.rng) {
		return false
	}
	t.evaluate(&t.candidate)
	// The move is made in natural units, so the Jacobians in both densities must cancel.
	return t.accept(s, logRatio+s.logJacobian-t.candidate.logJacobian)
}

// place moves a state to a point that the user gave.
func (t *target) place(s *state, x []float64) error {
	if !t.unconstrain(s.u, x, t.rng) {
		return fmt.Errorf("the starting point %s is not strictly inside the parameters' bounds", models.FormatPoint(t.params, x))
	}
	if t.evaluate(s); math.IsInf(s.density, -1) {
		return fmt.Errorf("cannot start from %s: the log prior is %g and the log likelihood %g",
			models.FormatPoint(t.params, x), s.prior, s.likelihood)
	}
	return nil
}

func (s *state) persist(c *snapshot.Codec) {
	c.Vectors(&s.u, &s.x)
	c.Floats(&s.prior, &s.likelihood, &s.logJacobian, &s.start, &s.density, &s.proposal)
}

func (t *target) persist(c *snapshot.Codec) {
	c.Floats(&t.beta)
	c.Ints(&t.evaluations, &t.refusals, &t.faults.count)
	c.Vectors(&t.faults.first)
	t.candidate.persist(c)
}
