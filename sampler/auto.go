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
	return fmt.Sprintf("jumps from a mixture of %d Student-t densities (%.0f%% accepted), with local steps",
		b.jump.proposal.Components(), 100*b.acceptance)
}

var (
	MaxRounds  = 4
	GoodEnough = 0.7
	NuLight    = 20
	NuHeavy    = 8
	Flat       = 0.82
	JumpK      = 0.9
)

// adaptBlend refines a tempered population's proposal by rounds of importance sampling, which
// show where it is too thin. The chain follows along, and measures how well each move does.
func adaptBlend(p *population, s *state, perRound int) (*blend, error) {
	b := &blend{jump: p.jump, walk: p.walk}
	// The population is the first part of the evidence, and each round adds its weighted proposals.
	size := len(p.states)
	cloud, weights := mixture.NewCloud(p.dimension(), size+MaxRounds*perRound), make([]float64, size+MaxRounds*perRound)
	for i := range p.states {
		cloud.Set(i, p.states[i].u)
		weights[i] = 0.5
	}
	for round := 0; round < MaxRounds && perRound > 0; round++ {
		latest, accepted := weights[size:size+perRound], 0
		for i := range latest {
			if err := p.failure(); err != nil {
				return nil, err
			}
			b.jump.propose()
			cloud.Set(size+i, p.candidate.u)
			latest[i] = Flat*p.candidate.density - p.candidate.proposal
			if b.jump.decide(s) {
				accepted++
			}
		}
		b.acceptance = float64(accepted) / float64(perRound)
		if math.IsInf(vec.Max(latest), -1) {
			break
		}
		size += perRound
		efficiency := temperWeights(latest)
		freedom := NuHeavy
		if efficiency > 0.5 {
			freedom = NuLight
		}
		fit := p.fitter.Fit(cloud.Slice(0, size), weights[:size], freedom, p.rng)
		b.walk.shape, s.proposal = fit, math.NaN()
		if b.jump.use(fit.Defended(Defence)); efficiency > GoodEnough {
			break
		}
	}
	b.apportion(p)
	return b, nil
}

// temperWeights turns log importance weights into weights that sum to their effective number, and returns the
// share that is effective. It caps the largest as Ionides (2008) does, so that no single point rules a fit.
func temperWeights(weights []float64) float64 {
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
	const trials, maxJumps, leastShare = 100, 6, 0.02
	moved := 0.0
	for i := range trials {
		s := &p.states[i*len(p.states)/trials]
		b.walk.tune(b.walk.try(s), 0.1)
		if p.tryOwnMove(s) {
			moved += 1.0 / trials
		}
	}
	failing := max(0, 1-b.acceptance/0.7)
	b.jumps = min(max(1, JumpK*0.7/b.acceptance), maxJumps)
	b.walks = leastShare + failing*failing*failing*float64(p.dimension())
	b.ownMoves = leastShare + failing*moved
}
