package activity

import "math"

// The moves here change how many bases or sites there are, or which spots are which.

// A nursery proposes one more spot.
type nursery struct {
	logReach, logWeight gaussian
	// sites are those that it may be put near.
	sites []spot
}

func (c *chain) nursery(s *state, r role) (n nursery) {
	n.logReach, n.logWeight = c.prior.nextSize(s, r, c.prior.logReaches[r].likelier)
	n.sites = attractors(s, r)
	return n
}

func (c *chain) drawSpot(n nursery) spot {
	born := newSpot(point{}, n.logReach.draw(c.rng), n.logWeight.draw(c.rng))
	born.point = c.proposePlace(born.reach, n.sites)
	return born
}

func (c *chain) logProposedSpot(n nursery, born spot) float64 {
	return n.logReach.logDensity(born.logReach) + n.logWeight.logDensity(born.logWeight) + c.logProposedPlace(born.point, born.reach, n.sites)
}

// canChange reports whether the prior allows some more spots of a role, or fewer.
func (c *chain) canChange(s *state, r role, by int) bool {
	return c.prior.counts[r].allows(len(s.spots[r]) + by)
}

func (c *chain) removeAny(s *state, r role) spot { return s.remove(r, c.rng.IntN(len(s.spots[r]))) }

func (c *chain) birthOrDeath(s *state, r role) float64 {
	switch birth := c.coin(); {
	case birth && c.canChange(s, r, 1):
		n := c.nursery(s, r)
		born := c.drawSpot(n)
		s.add(r, born)
		return -c.logProposedSpot(n, born)
	case !birth && c.canChange(s, r, -1):
		dead := c.removeAny(s, r)
		return c.logProposedSpot(c.nursery(s, r), dead)
	}
	return declined()
}

// A split says how two spots differ. With the spot that they would merge into, it fixes both.
type split struct {
	// gap is their offset, in units of their mean range.
	gap point
	// logOdds is the log of their weights' ratio, and skew half that of their ranges'.
	logOdds, skew float64
}

const (
	splitGap                bump = 2
	splitLogOdds, splitSkew      = 1.2, 0.4
)

func (p split) share() float64 { return 1 / (1 + math.Exp(-p.logOdds)) }

// widening is how much the log range of the whole exceeds the mean of its parts', if it is to keep their variance.
func (p split) widening() float64 {
	share := p.share()
	return math.Log1p(0.55*share*(1-share)*p.gap.squared()) / 2
}

// logRatio is the Hastings ratio of making the split, with its Jacobian, given the parts' mean log range.
func (p split) logRatio(logReach float64) float64 {
	logProposed := math.Log(splitGap.density(p.gap)) + gaussian{0, splitLogOdds}.logDensity(p.logOdds) + gaussian{0, splitSkew}.logDensity(p.skew)
	return math.Ln2 + 2*logReach - logProposed
}

// splitOrMerge parts a spot of either role from any other, or joins it to one.
func (c *chain) splitOrMerge(s *state) float64 {
	switch r, parting := role(c.rng.IntN(2)), c.coin(); {
	case parting && c.canChange(s, r, 1):
		whole := c.anySpot(s)
		p := split{splitGap.draw(c.rng), splitLogOdds * c.rng.NormFloat64(), splitSkew * c.rng.NormFloat64()}
		share, logReach := p.share(), whole.logReach-p.widening()
		gap, logWeight := p.gap.times(math.Exp(logReach)), whole.logWeight+math.Log(share)
		second := newSpot(whole.minus(gap.times(share)), logReach-p.skew, logWeight-p.logOdds)
		*whole = newSpot(whole.plus(gap.times(1-share)), logReach+p.skew, logWeight)
		s.add(r, second)
		return p.logRatio(logReach)
	case !parting && c.canChange(s, r, -1):
		second := c.removeAny(s, r)
		first := c.anySpot(s)
		gap, logReach := first.minus(second.point), (first.logReach+second.logReach)/2
		p := split{gap.times(math.Exp(-logReach)), first.logWeight - second.logWeight, first.logReach - logReach}
		*first = newSpot(second.plus(gap.times(p.share())), logReach+p.widening(), math.Log(first.weight+second.weight))
		return -p.logRatio(logReach)
	}
	return declined()
}

func (c *chain) exchangeRoles(s *state) float64 {
	if len(s.spots[site]) == 0 {
		return declined()
	}
	demoted, promoted := c.removeAny(s, base), c.removeAny(s, site)
	s.add(base, promoted)
	s.add(site, demoted)
	return 0
}

func (c *chain) changeRole(s *state) float64 {
	from := role(c.rng.IntN(2))
	to := 1 - from
	if !c.canChange(s, from, -1) || !c.canChange(s, to, 1) {
		return declined()
	}
	s.add(to, c.removeAny(s, from))
	return 0
}
