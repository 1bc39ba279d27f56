package kernel

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/target"
)

// warmup returns the number of iterations to tune for.
func (k *Kernel) warmup() int {
	const usual = 300
	if len(k.state.Coordinates) == 0 {
		return 1
	}
	return cmp.Or(k.settings.Warmup, usual)
}

// longestTrail is the most positions that are kept to fit jumps to.
const longestTrail = 1000

// Warm implements [models.Kernel].
func (k *Kernel) Warm() (done bool, err error) {
	if !k.placed {
		if err := k.place(); err != nil {
			return false, err
		}
		k.evaluations = 0
	}
	k.fitEffects()
	if k.move(true); k.atWall {
		k.walls++
	}
	if k.iteration++; 2*k.iteration > k.warmup() && k.iteration+longestTrail > k.warmup() && len(k.singles) == 0 && len(k.joint) <= mostJumping {
		k.trail = append(k.trail, k.state.U...)
	}
	k.review()
	return k.iteration >= k.warmup(), nil
}

// fitEffects refits the rescaling of the effects at growing intervals, through the first third of warm-up.
func (k *Kernel) fitEffects() {
	if k.state.Effects == 0 || k.iteration > k.warmup()/3 {
		return
	}
	k.state.Probe(&k.survey, k.rng)
	for due := k.warmup() / 3; due >= k.iteration && due > 3; due = due * 3 / 5 {
		if due == k.iteration {
			k.state.Rescale(&k.survey)
			_ = k.follow() // The place in the model is the same, and so as good as it was.
			return
		}
	}
}

// review looks, six times in warm-up, at what transitions have been costing. If that is very much, or they keep meeting walls, it starts warm-up again
// without the rough coordinates in NUTS, or else, at the end, with what has been learnt.
func (k *Kernel) review() {
	const reviews, dearIfRough, dear, mostRestarts = 6, 100, 250, 2
	period := max(k.warmup()/reviews, 20)
	if k.chain == nil || (k.warmup()-k.iteration)%period != 0 {
		return
	}
	each, last := float64(k.evaluations)/float64(period), k.iteration == k.warmup()
	walled := k.walls > period/4
	k.evaluations, k.walls = 0, 0
	switch rough := slices.ContainsFunc(k.state.Coordinates, func(c target.Coordinate) bool { return c.Rough }); {
	case rough && !k.smoothOnly && (each > dearIfRough || walled) && k.iteration > period:
		k.smoothOnly, k.iteration = true, 0
		k.divide()
	case last && each > dear && k.restarts < mostRestarts && k.settings.Warmup == 0:
		k.restarts, k.iteration = k.restarts+1, 0
		k.divide()
	case last:
		k.conclude(each)
		return
	default:
		return
	}
	_ = k.follow() // With fewer coordinates the gradient is no less finite.
}

// conclude chooses what makes up a draw, given the gradients that a transition takes.
func (k *Kernel) conclude(gradients float64) {
	// A draw costs about this many nodes' work to store and diagnose, and a gradient as much again as this to use.
	const drawCost, overhead, mostRepeats, sliceTrials = 900, 40, 4, 20
	k.repeats = int(min(math.Ceil(drawCost/(gradients*float64(k.state.Cost()+overhead))), mostRepeats))
	if len(k.peaks) <= len(k.state.U) {
		k.tryJumps(gradients * float64(k.repeats))
	}
	if k.cheap = k.repeats > 1; k.cheap {
		for range sliceTrials {
			k.sliceJoint(true)
		}
		k.setJoint(k.chain.Position())
	}
}
