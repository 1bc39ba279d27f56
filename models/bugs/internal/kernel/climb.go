package kernel

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// A stride is one step of a climb, with the fall in the gradient over it.
type stride struct {
	step, change []float64
	// curvature is their product, and share is room for the recursion.
	curvature, share float64
}

// climb moves the joint coordinates uphill by L-BFGS, and returns the density there.
//
// A trajectory that sets out far below a peak turns the difference into speed, and may be flung
// into a region that it never leaves. A climb only gains height, and in far fewer steps.
func (k *Kernel) climb(steps int) float64 {
	const memory, trials, enoughRise, negligible, patience = 8, 30, 1e-4, 0.005, 4
	target, n := (*jointTarget)(k), len(k.joint)
	u, gradient := slices.Clone(k.gatherJoint()), make([]float64, n)
	next, nextGradient, direction := make([]float64, n), make([]float64, n), make([]float64, n)
	height := target.Gradient(gradient, u).Log
	spreads := k.spreads(u, gradient)
	var history []stride
	for idle := 0; steps > 0 && idle < patience && height > math.Inf(-1); steps-- {
		heading(direction, gradient, spreads, history)
		slope, length, reached := vec.Dot(direction, gradient), 1.0, math.Inf(-1)
		for i, d := range direction {
			length = min(length, (2+math.Abs(u[i])+math.Sqrt(spreads[i]))/math.Abs(d))
		}
		rose := false
		for trial := 0; trial < trials && !rose && slope > 0; trial, length = trial+1, length/4 {
			copy(next, u)
			vec.AddScaled(next, direction, length)
			reached = target.Gradient(nextGradient, next).Log
			rose = reached > height+enoughRise*length*slope && math.Abs(vec.Sum(nextGradient)) <= math.MaxFloat64
		}
		if !rose {
			break
		}
		// The old point's room becomes the stride's.
		vec.Sub(u, next, u)
		vec.Sub(gradient, gradient, nextGradient)
		if curvature := vec.Dot(u, gradient); curvature > 0 {
			history = append(history[max(0, len(history)+1-memory):], stride{step: u, change: gradient, curvature: curvature})
		} else {
			history = nil
		}
		if idle++; reached-height > negligible {
			idle = 0
		}
		u, gradient, height = slices.Clone(next), slices.Clone(nextGradient), reached
	}
	k.setJoint(u)
	return height
}

// spreads guesses the variance of each joint coordinate given the others, from the curvature along it.
func (k *Kernel) spreads(u, gradient []float64) []float64 {
	const mostMeasured = 64
	spreads, nudged, measured := slices.Repeat([]float64{1}, len(u)), make([]float64, len(u)), 0
	for j, i := range k.joint {
		if k.state.Coordinates[i].Standard || measured == mostMeasured {
			continue
		}
		measured++
		was := u[j]
		u[j] += 1e-6 * (1 + math.Abs(was))
		if (*jointTarget)(k).Gradient(nudged, u).Log > math.Inf(-1) {
			// On a straight slope, the first step is about as long as the coordinate, or as this.
			reach := 2 + math.Abs(was)
			if !k.state.Coordinates[i].Warped {
				reach += 100
			}
			spreads[j] = 1 / max(math.Abs(nudged[j]-gradient[j])/(u[j]-was), math.Abs(gradient[j])/reach, 1/(reach*reach))
		}
		u[j] = was
	}
	return spreads
}

// heading sets dst to the gradient times the inverse curvature that the strides imply (Nocedal 1980), starting from the spreads.
func heading(dst, gradient, spreads []float64, history []stride) {
	copy(dst, gradient)
	for i := len(history) - 1; i >= 0; i-- {
		s := &history[i]
		s.share = vec.Dot(s.step, dst) / s.curvature
		vec.AddScaled(dst, s.change, -s.share)
	}
	if vec.Mul(dst, dst, spreads); len(history) > 0 {
		last, bend := history[len(history)-1], 0.0
		for i, change := range last.change {
			bend += change * change * spreads[i]
		}
		vec.Affine(dst, dst, last.curvature/bend, 0)
	}
	for _, s := range history {
		vec.AddScaled(dst, s.step, s.share-vec.Dot(s.change, dst)/s.curvature)
	}
}
