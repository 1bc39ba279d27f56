package kernel

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/mixture"
	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/internal/vec"
)

// mostJumping is the most coordinates for which jumps are tried. Few are accepted in more.
const mostJumping = 20

// A jumper is independence Metropolis-Hastings from a Student-t density. On a small posterior that
// is not far from normal, it makes a fresh draw for less than the cost of a trajectory.
type jumper struct {
	proposal *mixture.Mixture
	// tries is the number of jumps in a draw.
	tries int
	// reliable says that most are accepted.
	reliable bool
	// batch holds proposals, of which some are used, and densities the proposal's at each.
	batch     mixture.Cloud
	densities []float64
	used      int
}

func newJumper(dim int) *jumper {
	const batchSize = 128
	return &jumper{batch: mixture.NewCloud(dim, batchSize), densities: make([]float64, batchSize), used: batchSize}
}

func (j *jumper) persist(c *snapshot.Codec) {
	snapshot.Pointer(c, &j.proposal, (*mixture.Mixture).Persist)
	j.batch.Persist(c)
	c.Vectors(&j.densities)
	c.Bool(&j.reliable)
	c.Ints(&j.tries, &j.used)
}

// fit makes the proposal match the moments of weighted points, which lie end to end.
func (j *jumper) fit(points, weights []float64) {
	dim, total := len(points)/len(weights), vec.Sum(weights)
	// Heavy tails are safe, but waste more proposals the more coordinates there are.
	freedom := min(4+dim/4*2, 8)
	centre, covariance, gap := make([]float64, dim), make([]float64, dim*dim), make([]float64, dim)
	for i, w := range weights {
		vec.AddScaled(centre, points[i*dim:], w/total)
	}
	for i, w := range weights {
		vec.Sub(gap, points[i*dim:], centre)
		for row, d := range gap {
			vec.AddScaled(covariance[row*dim:][:dim], gap, d*w/total)
		}
	}
	j.proposal, j.used = mixture.New([]mixture.Ellipse{mixture.NewEllipse(centre, covariance)}, []float64{1}, freedom), len(j.densities)
}

// propose moves the state to a proposal, and returns the log of its importance weight.
func (k *Kernel) propose() float64 {
	j := k.jumper
	if j.used == len(j.densities) {
		j.proposal.Draw(j.batch, k.rng)
		j.proposal.LogDensities(j.densities, j.batch)
		j.used = 0
	}
	j.batch.At(k.state.U, j.used)
	j.used++
	return k.state.Density() - j.densities[j.used-1]
}

// jump makes some tries, and returns how many were accepted.
func (k *Kernel) jump(tries int) (accepted int) {
	var proposal [1]float64
	k.jumper.proposal.LogDensities(proposal[:], mixture.Single(k.state.U))
	weight := k.state.Density() - proposal[0]
	copy(k.saved, k.state.U)
	for range tries {
		if proposed := k.propose(); proposed >= weight || proposed-weight > -k.rng.ExpFloat64() {
			weight, accepted = proposed, accepted+1
			copy(k.saved, k.state.U)
		}
	}
	copy(k.state.U, k.saved)
	return accepted
}

// tryJumps fits a proposal to the trail of warm-up, improves it by importance sampling, and keeps
// it if the jumps for a fresh draw cost less than the given number of gradients.
func (k *Kernel) tryJumps(gradients float64) {
	const trials, leastAcceptance, movesEach, costEach = 128, 0.25, 2, 0.5
	dim := len(k.state.U)
	points, weights := k.trail, slices.Repeat([]float64{1}, len(k.trail)/dim)
	if k.trail = nil; len(weights) < 5*dim {
		return
	}
	k.jumper = newJumper(dim)
	k.jumper.fit(points, weights)
	drawn := make([]float64, 128+64*dim)
	for i := range drawn {
		drawn[i] = k.propose()
		points = append(points, k.state.U...)
	}
	k.setJoint(k.chain.Position())
	vec.Affine(drawn, drawn, 1, -vec.Max(drawn))
	vec.Exp(drawn, drawn)
	// The weights add up to their effective number, as those of the trail do.
	if vec.Affine(drawn, drawn, vec.Sum(drawn)/vec.Dot(drawn, drawn), 0); vec.Sum(drawn) > 0 {
		k.jumper.fit(points, append(weights, drawn...))
	}
	acceptance := float64(k.jump(trials)) / trials
	if k.setJoint(k.chain.Position()); acceptance < leastAcceptance || costEach*movesEach/acceptance > gradients {
		k.jumper = nil
	} else {
		k.jumper.tries, k.jumper.reliable = max(int(math.Ceil(movesEach/acceptance)), 2*k.repeats), acceptance > 0.5
	}
}
