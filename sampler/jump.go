package sampler

import (
	"math"

	"github.com/mcmc/mcmc/internal/mixture"
	"github.com/mcmc/mcmc/internal/snapshot"
)

// A jump is independence Metropolis-Hastings: it proposes from a mixture fitted to the
// target, wherever the chain stands. So proposals are made and measured in batches.
type jump struct {
	*target
	proposal  *mixture.Mixture
	batch     mixture.Cloud
	densities []float64
	used      int
}

func newJump(t *target) *jump {
	const batchSize = 128
	return &jump{target: t, batch: mixture.NewCloud(t.dimension(), batchSize), densities: make([]float64, batchSize)}
}

// use changes the proposal. States must forget the old one's density.
func (j *jump) use(proposal *mixture.Mixture) { j.proposal, j.used = proposal, j.batch.Len() }

// propose evaluates the next proposal as the target's candidate.
func (j *jump) propose() {
	if j.used == j.batch.Len() {
		j.proposal.Draw(j.batch, j.rng)
		j.proposal.LogDensities(j.densities, j.batch)
		j.used = 0
	}
	j.batch.At(j.candidate.u, j.used)
	j.evaluate(&j.candidate)
	j.candidate.proposal = j.densities[j.used]
	j.used++
}

// decide accepts or rejects what was last proposed.
func (j *jump) decide(s *state) (accepted bool) {
	if math.IsNaN(s.proposal) {
		j.proposal.LogDensities(j.scratch[:1], mixture.Single(s.u))
		s.proposal = j.scratch[0]
	}
	return j.accept(s, s.proposal-j.candidate.proposal)
}

func (j *jump) try(s *state) (accepted bool) {
	j.propose()
	return j.decide(s)
}

func (j *jump) persist(c *snapshot.Codec) {
	snapshot.Pointer(c, &j.proposal, (*mixture.Mixture).Persist)
	j.batch.Persist(c)
	c.Vectors(&j.densities)
	c.Ints(&j.used)
}
