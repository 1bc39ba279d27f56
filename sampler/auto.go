package sampler

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/mcmc/mcmc/internal/mixture"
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

func (b *blend) String() string {
	return fmt.Sprintf("jumps from a fitted mixture (%.0f%% accepted), with local steps", 100*b.acceptance)
}

// adaptBlend refines a tempered population's proposal by rounds of importance sampling, which
// show where it is too thin. The chain follows along, and measures how well each move does.
func adaptBlend(p *population, s *state, perRound int) (*blend, error) {
	const maxRounds, freedom, flatterShare = 6, 20, 0.05
	// A chain sticks wherever the proposal is too thin, and loses little where it is too thick,
	// so the fit is to a slightly flattened posterior.
	flatten := 1 - min(0.18, 0.45/math.Sqrt(float64(p.dimension())))
	b := &blend{jump: p.jump, walk: p.walk}

	// The population, which has duplicates, is the first of the evidence. Each round adds its proposals.
	size := len(p.states)
	cloud, weights := mixture.NewCloud(p.dimension(), size+maxRounds*perRound), make([]float64, size+maxRounds*perRound)
	for i := range p.states {
		cloud.Set(i, p.states[i].u)
		weights[i] = 0.4
	}
	for round := range maxRounds {
		latest, accepted := weights[size:size+perRound], 0
		for i := range latest {
			if err := p.failure(); err != nil {
				return nil, err
			}
			b.jump.propose()
			cloud.Set(size+i, p.candidate.u)
			latest[i] = flatten*p.candidate.density - p.candidate.proposal
			if b.jump.decide(s) {
				accepted++
			}
		}
		b.acceptance, size = float64(accepted)/float64(perRound), size+perRound
		if math.IsInf(vec.Max(latest), -1) {
			break
		}
		efficiency := capWeights(latest)
		fit := p.fitter.Fit(cloud.Slice(0, size), weights[:size], freedom, p.rng)
		b.walk.shape, s.proposal = fit, math.NaN()
		if p.flatter != nil {
			fit = fit.Blend(p.flatter, flatterShare)
		}
		// Each round lowers the bar, since each gains less.
		if b.jump.use(fit.Defended(defensiveShare)); efficiency > 0.6-0.1*float64(round) {
			break
		}
	}
	b.apportion(p)
	return b, nil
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

// apportion tries the other moves on part of the population, and sets how often each is made:
// enough jumps that most draws are new, and more of the others the more often jumps fail.
func (b *blend) apportion(p *population) {
	const trials, maxJumps, leastShare, goodAcceptance = 64, 6, 0.02, 0.7
	moved := 0.0
	for i := range trials {
		s := &p.states[i*len(p.states)/trials]
		b.walk.tune(b.walk.try(s), 0.1)
		if p.tryOwnMove(s) {
			moved += 1.0 / trials
		}
	}
	failing := max(0, 1-b.acceptance/goodAcceptance)
	b.jumps = min(max(1, 0.8/b.acceptance+failing), maxJumps)
	b.walks = leastShare + failing*failing*float64(p.dimension())
	b.ownMoves = leastShare + failing*moved
}
