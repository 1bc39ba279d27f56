package sampler

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/mcmc/mcmc/internal/mixture"
	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/internal/vec"
)

// A blend makes each draw from jumps, local steps and the model's own moves. How many of each
// never depends on the state, so a poor proposal costs speed and never correctness.
type blend struct {
	jump *jump
	walk *walk
	// The mean number of each move in a draw.
	jumps, walks, ownMoves float64
	acceptance             float64
	// walled says that the model ruled out some of the proposals that acceptance was measured on.
	walled bool
	// tuning is nil once warm-up is over.
	tuning *blendTuning
}

func (b *blend) step(s *state) {
	rng := b.jump.rng
	for range roundRandomly(b.walks, rng) {
		b.walk.try(s)
	}
	for range roundRandomly(b.ownMoves, rng) {
		b.jump.tryOwnMove(s)
	}
	for range roundRandomly(b.jumps, rng) {
		b.jump.try(s)
	}
}

func roundRandomly(mean float64, rng *rand.Rand) int { return int(mean + rng.Float64()) }

func (b *blend) String() string { return b.describeJumps() + ", with local steps" }

func (b *blend) describeJumps() string {
	if b.acceptance == 0 {
		return "jumps from a fitted mixture"
	}
	return fmt.Sprintf("jumps from a fitted mixture (%.0f%% accepted)", 100*b.acceptance)
}

const (
	maxRefinements = 6
	// moveTrials is how many states the walk and the model's own move are tried on.
	moveTrials = 64
)

// A blendTuning refines a tempered population's proposal by rounds of importance sampling, which
// show where it is too thin. The chain follows along, and measures how well each move does.
type blendTuning struct {
	*population
	perRound int
	// tailed asks for every round, on a much flatter posterior, so that the fit creeps out along any tails, and has heavy ones itself.
	tailed bool
	// The population, which has duplicates, is the first of the evidence. Each round adds its proposals.
	evidence       mixture.Cloud
	importance     []float64
	size, accepted int
	refined        bool
	trials         int
	moved          float64
}

func newBlend(p *population, perRound, rounds int, tailed bool) *blend {
	room := len(p.states) + rounds*perRound
	t := &blendTuning{population: p, perRound: perRound, tailed: tailed, evidence: mixture.NewCloud(p.dimension(), room), importance: make([]float64, room), size: len(p.states)}
	for i := range p.states {
		t.evidence.Set(i, p.states[i].u)
		t.importance[i] = 0.4
	}
	return &blend{jump: p.jump, walk: p.walk, tuning: t}
}

// onlyJumps returns a blend that needs no tuning.
func onlyJumps(j *jump) *blend {
	return &blend{jump: j, walk: newWalk(j.target, nil), jumps: 1, ownMoves: 1}
}

func (b *blend) adapt(s *state) (done bool) {
	t := b.tuning
	if t.refined {
		return b.apportion()
	}
	// A chain sticks wherever the proposal is too thin, and loses little where it is too thick,
	// so the fit is to a slightly flattened posterior.
	flatten := 1 - min(0.18, 0.45/math.Sqrt(float64(t.dimension())))
	if t.tailed {
		flatten = 1 - min(0.7, 2/float64(t.dimension()))
	}
	if (t.size-len(t.states))%t.perRound == 0 {
		t.refusals = 0
	}
	b.jump.propose()
	t.evidence.Set(t.size, t.candidate.u)
	t.importance[t.size] = flatten*t.candidate.density - t.candidate.proposal
	if t.size++; b.jump.decide(s) {
		t.accepted++
	}
	if made := t.size - len(t.states); made%t.perRound == 0 {
		b.acceptance, b.walled, t.accepted = float64(t.accepted)/float64(t.perRound), t.refusals > t.perRound/100, 0
		t.refined = b.refine(s, made/t.perRound-1)
	}
	return false
}

// refine fits the proposal again at the end of a round, and reports whether it is good enough.
func (b *blend) refine(s *state, round int) bool {
	const freedom, flatterShare, heavyShare = 20, 0.05, 0.4
	t := b.tuning
	latest := t.importance[t.size-t.perRound : t.size]
	if math.IsInf(vec.Max(latest), -1) {
		return true
	}
	efficiency := capWeights(latest)
	fit := t.fitter.Fit(t.evidence.Slice(0, t.size), t.importance[:t.size], freedom, t.rng)
	b.walk.shape, s.proposal = fit, math.NaN()
	if t.tailed {
		fit = fit.Blend(fit.WithFreedom(2), heavyShare)
	}
	if t.flatter != nil {
		fit = fit.Blend(t.flatter, flatterShare)
	}
	b.jump.use(fit.Defended(defensiveShare))
	// Each round lowers the bar, since each gains less.
	return !t.tailed && efficiency > 0.6-0.1*float64(round) || t.size == len(t.importance)
}

// capWeights turns log importance weights into weights that sum to their effective number, and returns the
// share that is effective. It caps the largest as Ionides (2008) does, so that no single point rules a fit.
func capWeights(weights []float64) float64 {
	exponentiate(weights)
	limit := vec.Sum(weights) / math.Sqrt(float64(len(weights)))
	for i, w := range weights {
		weights[i] = min(w, limit)
	}
	vec.Affine(weights, weights, vec.Sum(weights)/vec.Dot(weights, weights), 0)
	return vec.Sum(weights) / float64(len(weights))
}

// apportion tries the other moves on one more of the population. After the last it sets how often each
// is made: enough jumps that most draws are new, and more of the others the more often jumps fail.
func (b *blend) apportion() (done bool) {
	const maxJumps, leastShare, goodAcceptance = 6, 0.02, 0.7
	t := b.tuning
	s := &t.states[t.trials*len(t.states)/moveTrials]
	b.walk.tune(b.walk.try(s), 0.1)
	if t.tryOwnMove(s) {
		t.moved += 1.0 / moveTrials
	}
	if t.trials++; t.trials < moveTrials {
		return false
	}
	failing := max(0, 1-b.acceptance/goodAcceptance)
	b.jumps = min(max(1, 0.8/b.acceptance+failing), maxJumps)
	b.walks = leastShare + failing*failing*float64(t.dimension())
	b.ownMoves = leastShare + failing*t.moved
	b.tuning = nil
	return true
}

func (b *blend) persist(c *snapshot.Codec) {
	c.Floats(&b.jumps, &b.walks, &b.ownMoves, &b.acceptance)
	c.Bool(&b.walled)
	if snapshot.Pointer(c, &b.tuning, (*blendTuning).persist); b.tuning == nil {
		b.jump.persist(c)
		b.walk.persist(c)
	}
}

func (t *blendTuning) persist(c *snapshot.Codec) {
	t.population.persist(c)
	t.evidence.Persist(c)
	c.Vectors(&t.importance)
	c.Ints(&t.size, &t.accepted, &t.trials)
	c.Floats(&t.moved)
	c.Bool(&t.refined)
}
