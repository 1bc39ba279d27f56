package sampler

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/mixture"
	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

const (
	// maxPopulationDimension is the most free coordinates for which a population is worth its cost.
	maxPopulationDimension = 24
	// maxStages bounds tempering, which would never end on an improper posterior.
	maxStages = 300
	// keptShare is the part of the population that stays effective through a stage.
	keptShare = 0.4
	// defensiveShare is the weight of a proposal's one wide component.
	defensiveShare = 0.03
)

// What a population does next.
const (
	entering = iota
	scattering
	reevaluating
	reweighting
	jumping
	walking
)

// A population finds a posterior's modes, and their weights, by sequential Monte Carlo. It sets
// out from a wide density and is tempered in stages, each of which reweights, resamples and moves it.
type population struct {
	*target
	search *search
	// levels are growing parts of the data, ending with the whole. Each takes some stages.
	levels     []subsample
	wholePower float64

	// The task has come to states[next], in some round of moves.
	task, level, stage, round, next int
	// stale is the share of the states that are still copies, and jumped the share that this round has moved.
	stale, jumped float64

	states, spare       []state
	cloud               mixture.Cloud
	logWeights, weights []float64
	gains               []float64

	fitter mixture.Fitter
	// flatter is the fit from about halfway, when slight modes still had weight.
	flatter *mixture.Mixture
	jump    *jump
	walk    *walk
}

func newPopulation(t *target, model models.Model, subsamples []subsample, from *search) *population {
	size := 150 + 50*t.dimension()
	return &population{
		target: t, search: from, levels: append(slices.Clip(subsamples), subsample{model, 1, 1}), wholePower: t.power,
		states: t.newStates(size), spare: t.newStates(size), cloud: mixture.NewCloud(t.dimension(), size),
		logWeights: make([]float64, size), weights: make([]float64, size), gains: make([]float64, size),
		jump: newJump(t), walk: newWalk(t, nil),
	}
}

// advance works on one state at most, and reports whether the population now stands for the posterior.
func (p *population) advance() (done bool, err error) {
	switch p.task {
	case entering:
		if p.useLevel(); p.level == 0 {
			p.task = scattering
		} else {
			p.task = reevaluating
		}
	case scattering:
		if done, err = p.search.advance(p.states); done {
			p.task = reweighting
		}
	case reevaluating:
		p.reevaluate()
	case reweighting:
		if limit := p.levels[p.level].untilBeta; p.beta < limit {
			p.stage++
			p.reweight(limit, p.stage == maxStages)
			p.renew()
			p.task, p.round, p.stale, p.jumped = jumping, 0, 1, 0
		} else if p.level < len(p.levels)-1 {
			p.task, p.level, p.stage = entering, p.level+1, 0
		} else {
			return true, nil
		}
	default:
		p.move()
	}
	return false, err
}

func (p *population) useLevel() {
	level := p.levels[p.level]
	p.model, p.power = models.Private(level.model), p.wholePower*level.scale
}

// passed moves on to the next state, and reports whether all have had their turn.
func (p *population) passed() bool {
	p.next = (p.next + 1) % len(p.states)
	return p.next == 0
}

// reevaluate weights a state for a change in the data that the model sees.
func (p *population) reevaluate() {
	s := &p.states[p.next]
	before := s.density
	p.evaluate(s)
	if p.logWeights[p.next] = s.density - before; p.passed() {
		p.task = reweighting
	}
}

// efficiency returns the share of the states, as they were first drawn, that would stay effective if the posterior weighted them.
func (p *population) efficiency() float64 {
	for i := range p.states {
		p.weights[i] = p.states[i].gain()
	}
	return exponentiate(p.weights) / float64(len(p.states))
}

// remember makes the proposals cover some modes that were found in another way, which tempering may have lost.
func (p *population) remember(modes *mixture.Mixture) {
	const share = 0.1
	p.flatter = cmp.Or(p.flatter, modes).Blend(modes, 0.5)
	p.jump.use(p.jump.proposal.Blend(modes, share))
}

// isDivided reports whether a deep valley lies between a state and some of the population.
func (p *population) isDivided(s *state) bool {
	const trials, depth = 48, 10
	for k := range trials {
		other := &p.states[k*len(p.states)/trials]
		vec.Add(p.candidate.u, s.u, other.u)
		vec.Affine(p.candidate.u, p.candidate.u, 0.5, 0)
		if p.evaluate(&p.candidate); p.candidate.density < min(s.density, other.density)-depth {
			return true
		}
	}
	return false
}

// reweight raises beta as far toward a limit as leaves enough of the population effective.
func (p *population) reweight(limit float64, force bool) {
	for i := range p.states {
		if p.gains[i] = 0; p.states[i].density > math.Inf(-1) {
			p.gains[i] = p.states[i].gain()
		}
	}
	effectiveAfter := func(rise float64) float64 {
		copy(p.weights, p.logWeights)
		vec.AddScaled(p.weights, p.gains, rise)
		return exponentiate(p.weights)
	}
	enough := keptShare * effectiveAfter(0)
	rise := limit - p.beta
	if effectiveAfter(rise) >= 0.8*enough || force {
		p.beta = limit
	} else {
		// The rise may be of any order of magnitude, so the search is in its logarithm.
		low, high := 1e-300, rise
		for high > 1.05*low {
			if rise = math.Sqrt(low) * math.Sqrt(high); effectiveAfter(rise) >= enough {
				low = rise
			} else {
				high = rise
			}
		}
		p.beta += rise
	}
	clear(p.logWeights)
	for i := range p.states {
		p.states[i].density += rise * p.gains[i]
	}
}

// exponentiate turns log weights into weights of which the largest is one, and returns their effective number.
func exponentiate(weights []float64) float64 {
	vec.Affine(weights, weights, 1, -vec.Max(weights))
	vec.Exp(weights, weights)
	sum := vec.Sum(weights)
	return sum * sum / vec.Dot(weights, weights)
}

// renew fits a proposal to the weighted states, and resamples them.
func (p *population) renew() {
	for i := range p.states {
		p.cloud.Set(i, p.states[i].u)
	}
	const freedom = 8
	fit := p.fitter.Fit(p.cloud, p.weights, freedom, p.rng)
	if p.walk.shape = fit; p.beta <= 0.5 {
		p.flatter = fit
	}
	p.jump.use(fit.Defended(defensiveShare))
	p.jump.proposal.LogDensities(p.gains, p.cloud)

	step := vec.Sum(p.weights) / float64(len(p.states))
	k, reached := 0, p.weights[0]-step*p.rng.Float64()
	for i := range p.spare {
		for ; reached < float64(i)*step && k < len(p.states)-1; reached += p.weights[k] {
			k++
		}
		p.spare[i].copyFrom(&p.states[k])
		p.spare[i].proposal = p.gains[k]
	}
	p.states, p.spare = p.spare, p.states
}

// move goes on until most states are as good as new: a jump does that at once, and a walk by degrees.
func (p *population) move() {
	const maxRounds, poorJumps = 12, 0.3
	if s := &p.states[p.next]; p.task == jumping {
		if p.jump.try(s) {
			p.jumped += 1 / float64(len(p.states))
		}
		if (p.next+p.round)%6 == 0 {
			p.tryOwnMove(s)
		}
	} else {
		for range 1 + p.dimension()/4 {
			p.walk.tune(p.walk.try(s), 0.05)
		}
	}
	if !p.passed() {
		return
	}
	if p.task == walking {
		p.stale *= 0.95
	} else if p.stale *= 1 - p.jumped; p.jumped < poorJumps {
		p.task = walking
		return
	}
	if p.task, p.round, p.jumped = jumping, p.round+1, 0; p.round == maxRounds || p.stale <= 0.5 {
		p.task = reweighting
	}
}

func (p *population) persist(c *snapshot.Codec) {
	// Counting from the end, the whole data are the same level with subsamples or without.
	remaining := len(p.levels) - p.level
	if c.Ints(&p.task, &remaining, &p.stage, &p.round, &p.next); c.Loading() {
		p.level = len(p.levels) - remaining
		p.useLevel()
	}
	c.Floats(&p.stale, &p.jumped)
	c.Vectors(&p.logWeights)
	snapshot.Slice(c, &p.states, (*state).persist)
	snapshot.Pointer(c, &p.flatter, (*mixture.Mixture).Persist)
	p.search.persist(c)
	p.jump.persist(c)
	p.walk.persist(c)
}
