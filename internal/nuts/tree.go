package nuts

import (
	"math"
	"math/rand/v2"

	"github.com/mcmc/mcmc/internal/vec"
)

const (
	// maxEnergyError is the rise in energy that counts as a divergence.
	maxEnergyError = 1000
	// maxLogWeight keeps sums of weights finite. Only a chain far from its target reaches it.
	maxLogWeight = 600
)

// A point is a position with what the target says of it.
type point struct {
	U, Gradient []float64
	Density     Density
}

func newPoint(dim int) point { return point{U: make([]float64, dim), Gradient: make([]float64, dim)} }

func (p *point) copyFrom(other *point) {
	copy(p.U, other.U)
	copy(p.Gradient, other.Gradient)
	p.Density = other.Density
}

// A tip is a growing end of a trajectory. Momentum and force are whitened by the metric,
// so kinetic energy and U-turns are measured by plain dot products.
type tip struct {
	point
	momentum, force []float64
	energy          float64
}

// A span is a stretch of trajectory: the momenta at its ends, in the order that they were reached, and their sum over all of it.
type span struct{ first, last, sum []float64 }

// A tree builds trajectories by doubling. It keeps nothing from one to the next but memory.
type tree struct {
	target Target
	metric *metric
	rng    *rand.Rand

	tips    [2]tip
	refiner refiner
	// pending holds the subtrees that wait for their other halves, largest first.
	pending [MaxDepth]span
	// inner is the momentum at the tip before its latest doubling, and sum that of the trajectory up to there.
	inner, sum, scratch []float64

	// candidate is the draw from the latest doubling, whose points have this weight in all.
	candidate       point
	candidateEnergy float64
	weight          float64

	startEnergy float64
	stats       Stats
	// balance is an acceptance statistic that counts falls in energy like rises, and so varies less.
	balance float64
	moved   bool
}

func newTree(target Target, m *metric, rng *rand.Rand) *tree {
	dim := len(m.Scales)
	vector := func() []float64 { return make([]float64, dim) }
	t := &tree{target: target, metric: m, rng: rng, inner: vector(), sum: vector(), scratch: vector(), candidate: newPoint(dim)}
	for i := range t.tips {
		t.tips[i] = tip{point: newPoint(dim), momentum: vector(), force: vector()}
	}
	for i := range t.pending {
		t.pending[i] = span{vector(), vector(), vector()}
	}
	return t
}

// transition moves at to a draw from a trajectory through it, which doubles until it turns back on itself.
func (t *tree) transition(at *point, stepSize float64, maxDepth int) Stats {
	t.launch(at)
	t.stats, t.balance, t.moved = Stats{StepSize: stepSize, Energy: t.startEnergy}, 0, false
	for total := 1.0; t.stats.Depth < maxDepth; total += t.weight {
		side := t.rng.Uint64() & 1
		growing, other := &t.tips[side], &t.tips[1-side]
		copy(t.inner, growing.momentum)
		if !t.double(growing, stepSize*(2*float64(side)-1)) {
			break
		}
		t.stats.Depth++
		// Favouring the new half carries the chain further.
		if t.rng.Float64()*total < t.weight {
			*at, t.candidate = t.candidate, *at
			t.stats.Energy, t.moved = t.candidateEnergy, true
		}
		if !t.join(span{other.momentum, t.inner, t.sum}, t.pending[0], t.stats.Depth == 1) {
			break
		}
	}
	t.stats.Accept /= float64(t.stats.Leapfrogs)
	t.balance /= float64(t.stats.Leapfrogs)
	return t.stats
}

// launch starts both tips at a point, with a fresh momentum.
func (t *tree) launch(at *point) {
	for i := range t.sum {
		t.sum[i] = t.rng.NormFloat64()
	}
	t.metric.force(t.tips[0].force, at.Gradient)
	copy(t.tips[1].force, t.tips[0].force)
	for i := range t.tips {
		copy(t.tips[i].U, at.U)
		copy(t.tips[i].momentum, t.sum)
	}
	t.startEnergy = vec.Dot(t.sum, t.sum)/2 - at.Density.Log
	t.tips[0].energy, t.tips[1].energy = t.startEnergy, t.startEnergy
}

// double adds as many points as the trajectory has, and leaves their span in pending[0].
// It reports whether they are free of divergences and of U-turns.
func (t *tree) double(growing *tip, step float64) bool {
	t.weight = 0
	for i, waiting := 0, 0; i < 1<<t.stats.Depth; i++ {
		if !t.advance(growing, step) {
			return false
		}
		p := growing.momentum
		if i%2 == 0 {
			leaf := &t.pending[waiting]
			copy(leaf.first, p)
			copy(leaf.last, p)
			copy(leaf.sum, p)
			waiting++
			continue
		}
		// Each trailing one of i completes a subtree.
		later := span{p, p, p}
		for bits := i; bits%2 == 1; bits /= 2 {
			waiting--
			earlier := t.pending[waiting]
			if !t.join(earlier, later, bits == i) {
				return false
			}
			later = earlier
			copy(later.last, p)
		}
		waiting++
	}
	return true
}

// leapfrog moves a tip by one step, and returns its energy.
func (t *tree) leapfrog(p *tip, step float64) float64 {
	vec.AddScaled(p.momentum, p.force, step/2)
	t.metric.velocity(t.scratch, p.momentum)
	vec.AddScaled(p.U, t.scratch, step)
	p.Density = t.target.Gradient(p.Gradient, p.U)
	t.metric.force(p.force, p.Gradient)
	vec.AddScaled(p.momentum, p.force, step/2)
	return vec.Dot(p.momentum, p.momentum)/2 - p.Density.Log
}

// weigh gives a new point its chance to be the candidate, and reports whether its energy is sound.
func (t *tree) weigh(p *tip, energy float64) bool {
	t.stats.Leapfrogs++
	if !vec.Finite(energy) || energy-t.startEnergy > maxEnergyError {
		t.stats.Divergent = true
		return false
	}
	weight := math.Exp(min(t.startEnergy-energy, maxLogWeight))
	t.stats.Accept += min(1, weight)
	t.balance += 2 * min(1, weight) / (1 + weight)
	if t.weight += weight; t.rng.Float64()*t.weight < weight {
		t.candidate.copyFrom(&p.point)
		t.candidateEnergy = energy
	}
	return true
}

// join adds the later span's sum to the earlier's, and reports whether the two make no U-turn. As in Stan, each is also
// checked with the nearest point of the other, which catches a turn at the seam. For single points that would add nothing.
func (t *tree) join(earlier, later span, single bool) bool {
	if !single {
		if vec.Add(t.scratch, earlier.sum, later.first); turns(earlier.first, later.first, t.scratch) {
			return false
		}
		if vec.Add(t.scratch, later.sum, earlier.last); turns(earlier.last, later.last, t.scratch) {
			return false
		}
	}
	vec.AddScaled(earlier.sum, later.sum, 1)
	return !turns(earlier.first, later.last, earlier.sum)
}

func turns(first, last, sum []float64) bool {
	return vec.Dot(first, sum) <= 0 || vec.Dot(last, sum) <= 0
}
