package sampler

import (
	"math"

	"github.com/mcmc/mcmc/internal/mixture"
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

// A population finds a posterior's modes, and their weights, by sequential Monte Carlo. It sets
// out from a wide density and is tempered in stages, each of which reweights, resamples and moves it.
type population struct {
	*target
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

// temper returns a population that stands for the posterior.
func temper(t *target, subsamples []subsample, given []float64) (*population, error) {
	size := 150 + 50*t.dimension()
	p := &population{
		target: t, states: t.newStates(size), spare: t.newStates(size), cloud: mixture.NewCloud(t.dimension(), size),
		logWeights: make([]float64, size), weights: make([]float64, size), gains: make([]float64, size),
		jump: newJump(t), walk: newWalk(t, nil),
	}
	whole, power := subsample{t.model, 1, 1}, t.power
	for i, level := range append(subsamples[:len(subsamples):len(subsamples)], whole) {
		t.model, t.power = models.Private(level.model), power*level.scale
		if i == 0 {
			if err := t.scatter(p.states, given); err != nil {
				return nil, err
			}
		} else {
			p.reevaluate()
		}
		for stage := 1; t.beta < level.untilBeta; stage++ {
			p.reweight(level.untilBeta, stage == maxStages)
			if err := p.renew(); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// reevaluate weights the states for a change in the data that the model sees.
func (p *population) reevaluate() {
	for i := range p.states {
		before := p.states[i].density
		p.evaluate(&p.states[i])
		p.logWeights[i] = p.states[i].density - before
	}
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

// renew fits a proposal to the weighted states, resamples them, and moves the copies apart.
func (p *population) renew() error {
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
	return p.move()
}

// move goes on until most states are as good as new: a jump does that at once, and a walk by degrees.
func (p *population) move() error {
	const maxRounds, poorJumps = 12, 0.3
	size, dim := float64(len(p.states)), p.dimension()
	for round, stale := 0, 1.0; round < maxRounds && stale > 0.5; round++ {
		jumped := 0.0
		for i := range p.states {
			if err := p.failure(); err != nil {
				return err
			}
			if p.jump.try(&p.states[i]) {
				jumped += 1 / size
			}
			if (i+round)%6 == 0 {
				p.tryOwnMove(&p.states[i])
			}
		}
		if stale *= 1 - jumped; jumped >= poorJumps {
			continue
		}
		for i := range p.states {
			for range 1 + dim/4 {
				p.walk.tune(p.walk.try(&p.states[i]), 0.05)
			}
		}
		stale *= 0.95
	}
	return nil
}

// A subsample stands in for the data until beta is so high that its noise would matter.
type subsample struct {
	model            models.Model
	scale, untilBeta float64
}

// subsamples returns growing parts of a model's data, if it has many and can split them.
func subsamples(model models.Model) (levels []subsample) {
	const shrinkage, fewest = 4, 64
	whole, ok := model.(models.Subsampler)
	for part := whole; ok && part.Observations()/shrinkage >= fewest; part, ok = model.(models.Subsampler) {
		n := part.Observations() / shrinkage
		model = part.Subsample(n)
		scale := float64(whole.Observations()) / float64(n)
		levels = append([]subsample{{model, scale, 0.6 / scale}}, levels...)
	}
	return levels
}
