package activity

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models"
)

// Reported implements [models.Reporter]. The bases of a draw are in no order, so they are named after
// the events: base 1 is the one nearest the busiest part of the map. When the number of bases is open,
// the others come and go, and only that one is reported. A share is that of the events straight from a base.
func (m *Model) Reported() (params []models.Param) {
	add := func(present bool, p models.Param) {
		if present {
			params = append(params, p)
		}
	}
	named, unit, placeUnit := len(m.anchors), m.config.Unit, m.config.Unit
	if m.config.Locate != nil {
		placeUnit = ""
	}
	add(m.prior.counts[base].varies(), m.param("bases"))
	add(true, inUnit(models.Real(m.config.Axes[0]), placeUnit).Array(named))
	add(true, inUnit(models.Real(m.config.Axes[1]), placeUnit).Array(named))
	add(true, inUnit(models.Positive("range"), unit).Array(named))
	add(m.prior.hasWeights(), models.Bounded("share", 0, 1).Array(named))
	for _, length := range []string{"decay", "softness", "d"} {
		add(m.config.Kernel == Ring, inUnit(models.Positive(length), unit))
	}
	add(m.prior.counts[site].varies(), models.Bounded("at_sites", 0, 1))
	add(m.prior.stretches, models.Bounded("elongation", 1, math.Inf(1)))
	add(true, m.param("strays"))
	return params
}

// param returns the parameter of some name, if there is one.
func (m *Model) param(name string) (p models.Param) {
	if i := slices.IndexFunc(m.layout.params, func(p models.Param) bool { return p.Name == name }); i >= 0 {
		p = m.layout.params[i]
	}
	return p
}

// Report implements [models.Reporter].
func (m *Model) Report(dst, x []float64, _ *rand.Rand) {
	s := &m.decoded
	m.layout.decode(s, x)
	dst = dst[:0]
	add := func(present bool, values ...float64) {
		if present {
			dst = append(dst, values...)
		}
	}
	add(m.prior.counts[base].varies(), float64(len(s.spots[base])))
	named := relabel(s.spots[base], m.anchors)
	for axis := range 2 {
		for _, b := range named {
			add(true, m.locate(b.point)[axis])
		}
	}
	for _, b := range named {
		add(true, b.reach*m.frame.spread)
	}
	for _, b := range named {
		add(m.prior.hasWeights(), b.weight*s.perWeight())
	}
	reach, _ := logMoments(s.spots[base], 0)
	decay := math.Exp(reach.mean()) * m.frame.spread / s.shape.typical
	add(m.config.Kernel == Ring, decay, decay*s.shape.softness, decay*s.shape.radius)
	add(m.prior.counts[site].varies(), totalWeight(s.spots[site])*s.perWeight())
	add(m.prior.stretches, math.Exp(2*s.shape.stretch.length()))
	add(true, s.stray)
}

func (m *Model) locate(p point) [2]float64 {
	p = m.frame.toPlane(p)
	if m.config.Locate != nil {
		p.x, p.y = m.config.Locate(p.x, p.y)
	}
	return [2]float64{p.x, p.y}
}

// relabel reorders bases so that each of the first is near its anchor, and returns those. It exchanges
// labels for as long as that shortens the total distance, from an order that does not depend on theirs.
func relabel(bases []spot, anchors []point) []spot {
	cost := func(label int, b spot) float64 {
		if label >= len(anchors) {
			return 0
		}
		return b.minus(anchors[label]).length()
	}
	slices.SortFunc(bases, func(a, b spot) int { return cmp.Compare(cost(0, a), cost(0, b)) })
	for improved := true; improved; {
		improved = false
		for i := range bases {
			for j := range i {
				if cost(i, bases[j])+cost(j, bases[i]) < cost(i, bases[i])+cost(j, bases[j]) {
					bases[i], bases[j], improved = bases[j], bases[i], true
				}
			}
		}
	}
	return bases[:len(anchors)]
}

// anchors picks n places, busiest first, so that as many events as possible are near one.
func (p *places) anchors(n int) []point {
	const near, passes = bump(0.4), 3
	anchors, served := make([]point, 0, n), make([]float64, len(p.points))
	for turn := range passes * n {
		k := turn % n
		if turn < n {
			anchors = append(anchors, point{})
		}
		clear(served)
		for other, anchor := range anchors {
			for i, at := range p.points {
				if other != k {
					served[i] = max(served[i], near.density(at.minus(anchor)))
				}
			}
		}
		best := -1.0
		for _, candidate := range p.points {
			gain := 0.0
			for i, at := range p.points {
				gain += p.weights[i] * max(0, near.density(at.minus(candidate))-served[i])
			}
			// Rounding must not decide between equals, or the unit would.
			if gain > best+1e-6 {
				best, anchors[k] = gain, candidate
			}
		}
	}
	return anchors
}
