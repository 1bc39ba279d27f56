package nuts

import (
	"math"

	"github.com/mcmc/mcmc/internal/vec"
)

const (
	// tolerance is the change in energy over one step beyond which the step is divided.
	tolerance = 2
	// edgeLevel is the number of halvings after which a step off the support is believed.
	edgeLevel = 3
)

// A refiner carries trajectories through places where the target is too curved for the step size, as WALNUTS
// does (Bou-Rabee, Carpenter, Kleppe and Liu 2025). A step whose energy error is large is taken again in 2, 4, 8 or
// more parts. The trajectory goes on only if the way back would be divided alike, which keeps the transition exact.
type refiner struct {
	halvings int
	// from is where the step began, and back is room for retracing it.
	from, back tip
}

func newRefiner(dim, halvings int) refiner {
	newTip := func() tip {
		return tip{point: newPoint(dim), momentum: make([]float64, dim), force: make([]float64, dim)}
	}
	if halvings == 0 {
		return refiner{}
	}
	return refiner{halvings, newTip(), newTip()}
}

// resume makes p ready to go on from where other is.
func (p *tip) resume(other *tip) {
	copy(p.U, other.U)
	copy(p.momentum, other.momentum)
	copy(p.force, other.force)
	p.energy = other.energy
}

// advance moves a tip by one step and weighs the new point. It reports whether the trajectory may go on.
func (t *tree) advance(p *tip, step float64) bool {
	r := &t.refiner
	if r.halvings == 0 {
		return t.weigh(p, t.leapfrog(p, step))
	}
	r.from.resume(p)
	level := 0
	accurate, edge := t.divide(p, step, level)
	if accurate {
		return t.weigh(p, p.energy)
	}
	for !accurate && !edge && level < r.halvings {
		level++
		p.resume(&r.from)
		accurate, edge = t.divide(p, step, level)
	}
	if edge || vec.Finite(p.energy) && !t.reversible(p, step, level) {
		t.stats.Leapfrogs++
		return false
	}
	// For tuning the step size, a step that had to be divided counts as refused.
	accept, balance := t.stats.Accept, t.balance
	sound := t.weigh(p, p.energy)
	t.stats.Accept, t.balance = accept, balance
	return sound
}

// divide takes a step in 2^level parts. It reports whether the energy held, or else whether it
// held until the density ended, which is the edge of the support and no divergence.
func (t *tree) divide(p *tip, step float64, level int) (accurate, edge bool) {
	start, parts := p.energy, 1<<level
	for range parts {
		before := p.energy
		if p.energy = t.leapfrog(p, step/float64(parts)); !vec.Finite(p.energy) {
			return false, level >= edgeLevel && math.IsInf(p.Density.Log, -1) && math.Abs(before-start) < tolerance && vec.Finite(vec.Sum(p.U))
		}
	}
	return math.Abs(p.energy-start) < tolerance, false
}

// reversible reports whether the step back from p is too inaccurate at every coarser level.
func (t *tree) reversible(p *tip, step float64, level int) bool {
	for coarser := range level {
		t.refiner.back.resume(p)
		if accurate, edge := t.divide(&t.refiner.back, -step, coarser); accurate || edge {
			return false
		}
	}
	return true
}
