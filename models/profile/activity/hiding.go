package activity

import (
	"cmp"
	"math"
	"slices"
)

// hideOrRevealBases crosses between two accounts that fit the events alike, with no way between them in small
// steps. In one the clusters are bases. In the other they are the widest sites of the fewest bases that the
// prior allows, which are hidden: they have few events of their own.
func (c *chain) hideOrRevealBases(s *state) float64 {
	if c.coin() {
		return c.hide(s)
	}
	return c.reveal(s)
}

func byReach(a, b spot) int { return cmp.Compare(a.logReach, b.logReach) }

func (c *chain) hide(s *state) float64 {
	clusters, sites := s.spots[base], s.spots[site]
	if !c.canChange(s, site, len(clusters)) || len(sites) > 0 && byReach(slices.MaxFunc(sites, byReach), slices.MinFunc(clusters, byReach)) > 0 {
		return declined()
	}
	n, boost := len(clusters), c.hidingBoost().draw(c.rng)
	s.spots[site], s.spots[base] = append(sites, clusters...), clusters[:0]
	boostAll(s.spots[site], boost)
	for k := range c.prior.counts[base].least {
		s.add(base, c.drawSpot(c.hiddenNursery(s, k)))
	}
	return c.logHiding(s, n, boost)
}

func (c *chain) reveal(s *state) float64 {
	bases, sites := s.spots[base], s.spots[site]
	if len(bases) > c.prior.counts[base].least || len(sites) < len(bases) {
		return declined()
	}
	slices.SortFunc(sites, byReach)
	c.rng.Shuffle(len(bases), func(i, j int) { bases[i], bases[j] = bases[j], bases[i] })
	n := len(bases) + c.rng.IntN(c.revealable(s))
	boost := c.revealingBoost(s, n).draw(c.rng)
	logRatio := -c.logHiding(s, n, boost)
	boostAll(sites, -boost)
	s.spots[base], s.spots[site] = append(bases[:0], sites[len(sites)-n:]...), sites[:len(sites)-n]
	return logRatio
}

// hidingBoost is what is added to the log weights of clusters when they become sites.
func (c *chain) hidingBoost() gaussian {
	return gaussian{2 + math.Log(float64(c.prior.counts[base].least)), 1.2}
}

// revealingBoost is what is taken from them when the last n become bases.
func (c *chain) revealingBoost(s *state, n int) gaussian {
	_, weight := logMoments(s.spots[site][len(s.spots[site])-n:], 0)
	return gaussian{weight.mean(), c.prior.logWeights[base].own / math.Sqrt(float64(n))}
}

// revealable returns how many choices there are for the number of sites that become bases.
func (c *chain) revealable(s *state) int {
	return min(len(s.spots[site]), c.prior.counts[base].most()) - c.prior.counts[base].least + 1
}

// hiddenNursery proposes hidden base k, given the sites and the bases before it.
func (c *chain) hiddenNursery(s *state, k int) nursery {
	n := c.nursery(&state{spots: [2][]spot{s.spots[base][:k], s.spots[site]}}, base)
	if k == 0 {
		// It must reach its sites, which lie about the spread of the events apart, and be wider than they are.
		implied, _ := logMoments(s.spots[site], c.prior.logReaches[site].usual.level.mean)
		n.logReach = gaussian{max(implied.mean(), 0)/2 - 0.3, 0.6}
	}
	return n
}

// logHiding is the Hastings ratio of the move that reached s by making its last n sites out of bases.
func (c *chain) logHiding(s *state, n int, boost float64) float64 {
	// Which n of the sites were the bases is left to no chance, though the prior shuffles them.
	ways := 1.0
	for k := range n {
		ways *= float64(len(s.spots[site])-k) / float64(k+1)
	}
	logRatio := math.Log(ways/float64(c.revealable(s))) + c.revealingBoost(s, n).logDensity(boost) - c.hidingBoost().logDensity(boost)
	for k, hidden := range s.spots[base] {
		logRatio -= c.logProposedSpot(c.hiddenNursery(s, k), hidden)
	}
	return logRatio
}

func boostAll(spots []spot, by float64) {
	for i := range spots {
		spots[i].boost(by)
	}
}
