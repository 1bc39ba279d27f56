package activity

import (
	"math"
	"slices"
)

// A move changes a copy of a chain's state, and returns the log of its Hastings ratio, or declines.
// Ratios are over the logs of ranges and weights, and treat the spots of a role as shuffled.
type move func(c *chain, s *state) (logRatio float64)

func declined() float64 { return math.Inf(-1) }

// menu lists the moves that a prior leaves room for, each as many times as it should be made.
func menu(p *prior) (moves []move) {
	add := func(times int, useful bool, m move) {
		if useful {
			moves = append(moves, slices.Repeat([]move{m}, times)...)
		}
	}
	hasSites, openBases := p.counts[site].varies(), p.counts[base].varies()
	add(16, true, (*chain).shift)
	add(8, true, (*chain).shiftBase)
	add(6, true, func(c *chain, s *state) float64 { return c.relocate(s, base) })
	add(2, hasSites, func(c *chain, s *state) float64 { return c.relocate(s, site) })
	add(8, true, (*chain).resize)
	add(3, p.hasWeights(), (*chain).resizeRole)
	add(4, p.hasWeights(), (*chain).reweigh)
	add(4, p.hasWeights(), (*chain).reweighRole)
	add(2, true, (*chain).changeStrays)
	add(2, p.stretches, (*chain).restretch)
	add(2, p.hasRing(), (*chain).reshapeRing)
	add(3, p.hasRing(), (*chain).changeKernel)
	add(14, hasSites, func(c *chain, s *state) float64 { return c.birthOrDeath(s, site) })
	add(6, openBases, func(c *chain, s *state) float64 { return c.birthOrDeath(s, base) })
	add(14, hasSites || openBases, (*chain).splitOrMerge)
	add(4, hasSites, (*chain).exchangeRoles)
	add(6, hasSites && openBases, (*chain).changeRole)
	add(6, hasSites, (*chain).hideOrRevealBases)
	return moves
}

func (c *chain) coin() bool { return c.rng.IntN(2) == 0 }

func (c *chain) anySpot(s *state) *spot { return s.at(c.rng.IntN(s.count())) }

// stride returns a step size that suits something known from a number of events. It is
// random, since a posterior may be much narrower than that suggests, or much wider.
func (c *chain) stride(events float64) float64 {
	return [...]float64{0.7, 1.4, 2, 3.5}[c.rng.IntN(4)] / math.Sqrt(1+c.power*events)
}

// events returns about how many events a spot accounts for.
func (c *chain) events(s *state, of *spot) float64 {
	return c.work.evidence * of.weight * s.perWeight()
}

func (c *chain) normalPoint(sd float64) point {
	return point{c.rng.NormFloat64(), c.rng.NormFloat64()}.times(sd)
}

func (c *chain) shift(s *state) float64 { return c.nudge(s, c.anySpot(s)) }

func (c *chain) shiftBase(s *state) float64 {
	return c.nudge(s, &s.spots[base][c.rng.IntN(len(s.spots[base]))])
}

func (c *chain) nudge(s *state, one *spot) float64 {
	one.moveTo(one.plus(c.normalPoint(one.reach * c.stride(c.events(s, one)))))
	return 0
}

// relocate moves a spot of some role anywhere that one might be born.
func (c *chain) relocate(s *state, r role) float64 {
	if len(s.spots[r]) == 0 {
		return declined()
	}
	one, sites := &s.spots[r][c.rng.IntN(len(s.spots[r]))], attractors(s, r)
	from := one.point
	one.moveTo(c.proposePlace(one.reach, sites))
	return c.logProposedPlace(from, one.reach, sites) - c.logProposedPlace(one.point, one.reach, sites)
}

// attractors returns the sites that a spot of some role is proposed near.
func attractors(s *state, r role) []spot {
	if r == site {
		return nil
	}
	return s.spots[site]
}

func (c *chain) resize(s *state) float64 {
	one := c.anySpot(s)
	one.widen(c.rng.NormFloat64() * c.stride(4+2*c.events(s, one)))
	return 0
}

// resizeRole widens all the spots of one role alike, which the prior hardly resists.
func (c *chain) resizeRole(s *state) float64 {
	spots := s.spots[c.rng.IntN(2)]
	if len(spots) == 0 {
		return declined()
	}
	by := c.rng.NormFloat64() * c.stride(1+2*c.work.evidence*totalWeight(spots)*s.perWeight())
	for i := range spots {
		spots[i].widen(by)
	}
	return 0
}

func (c *chain) reweigh(s *state) float64 {
	c.anySpot(s).boost(c.rng.NormFloat64() * c.stride(c.work.evidence/float64(s.count())))
	return 0
}

// reweighRole boosts all the sites alike, or all the spots, which only the prior notices.
func (c *chain) reweighRole(s *state) float64 {
	first, by := 0, 0.7*c.rng.NormFloat64()
	if c.coin() && len(s.spots[site]) > 0 {
		first, by = len(s.spots[base]), by*c.stride(0)
	}
	for i := first; i < s.count(); i++ {
		s.at(i).boost(by)
	}
	return 0
}

func (c *chain) changeStrays(s *state) float64 {
	by := 1.5 * c.rng.NormFloat64()
	s.stray *= math.Exp(by)
	return by
}

func (c *chain) restretch(s *state) float64 {
	s.shape.stretch = s.shape.stretch.plus(c.normalPoint(c.stride(30 + 2*c.work.evidence)))
	s.shape.completeStretch()
	s.forgetRows()
	return 0
}

func (c *chain) reshapeRing(s *state) float64 {
	if s.shape.kernel != ring {
		return declined()
	}
	by := c.normalPoint(c.stride(c.work.evidence / 10))
	s.shape.radius, s.shape.softness = c.prior.radius.step(s.shape.radius, by.x), c.prior.softness.step(s.shape.softness, by.y)
	if c.prior.logShape(&s.shape) == declined() {
		return declined()
	}
	s.shape.completeKernel()
	s.forgetRows()
	return by.x + by.y
}

func (c *chain) changeKernel(s *state) float64 {
	c.prior.drawKernel(&s.shape, c.rng)
	s.shape.completeKernel()
	s.forgetRows()
	return c.logShape - c.prior.logShape(&s.shape)
}

// The shares of proposed places that come from the prior of a base, and that are near a site if there
// is one. The rest are near an event, to within nearEvent times the range of the spot to be placed.
const fromPrior, nearSite, nearEvent = 0.2, 0.35, 0.6

func (c *chain) proposePlace(reach float64, sites []spot) point {
	switch u := c.rng.Float64(); {
	case u < fromPrior:
		return basePlaces.draw(c.rng)
	case u < fromPrior+nearSite && len(sites) > 0:
		near := &sites[c.rng.IntN(len(sites))]
		return near.plus(bump(near.reach).draw(c.rng))
	}
	return c.work.points[c.rng.IntN(len(c.work.points))].plus(bump(nearEvent * reach).draw(c.rng))
}

func (c *chain) logProposedPlace(at point, reach float64, sites []spot) float64 {
	density, rest, nearEvents := fromPrior*basePlaces.density(at), 1-fromPrior, 0.0
	for i := range sites {
		density += nearSite * bump(sites[i].reach).density(at.minus(sites[i].point)) / float64(len(sites))
		rest = 1 - fromPrior - nearSite
	}
	for _, p := range c.work.points {
		nearEvents += bump(nearEvent * reach).density(at.minus(p))
	}
	return math.Log(density + rest*nearEvents/float64(len(c.work.points)))
}
