package activity

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// Lengths are in units of the events' spread.
const (
	// basePlaces is where a base is expected: among the events, but possibly far outside.
	basePlaces bump = 1
	// atBase is the chance that a site is at its base, as a roost is at the nest, and not a journey away.
	atBase = 0.15
	// distantTowns is the chance that the bases' ranges are tiny beside the spread of all the events.
	distantTowns = 0.05
	// stretchSD makes a kernel's long axis typically 1.25 times its short one.
	stretchSD = 0.1
	// One event in strayOdds + 1 is expected to be a stray. Strays follow a Cauchy kernel of length strayLength.
	strayOdds, strayLength = 30, 4
)

// A prior is what is believed before the events' pattern is seen. Of the events it knows only their frame and number.
type prior struct {
	counts [2]count
	// The ranges of sites are relative to the geometric mean of those of the bases.
	logReaches       [2]hedged
	logWeights       [2]*hierarchy
	kernels          count
	radius, softness logUniform
	stretches        bool

	frame frame
	area  Region
	// logInArea is the log of the chance that a base from basePlaces lies in the area.
	logInArea float64
}

func newPrior(config Config, f frame, addresses int) (*prior, error) {
	p := &prior{
		logReaches: [2]hedged{base: newHedged(gaussian{-0.7, 1}, 0.25, distantTowns), site: newHedged(gaussian{-1.5, 0.7}, 0.45, 0)},
		logWeights: [2]*hierarchy{base: newHierarchy(gaussian{}, 0.5), site: newHierarchy(gaussian{0, 2}, 0.7)},
		radius:     logUniform{0, 3, 0.01}, softness: logUniform{0.03, 1, 0},
		stretches: !config.Independent, frame: f, area: config.Area,
	}
	leastBases, mostBases, mostSites := 1, weighedBases, maxSites
	if config.Bases > 0 {
		leastBases, mostBases = config.Bases, config.Bases
	}
	if config.Independent {
		mostSites = 0
	}
	// A base shows only through several events, so a short series leaves less room for each further one.
	further := min(0.5, float64(addresses)/float64(addresses+50))
	p.counts[base] = newCount(leastBases, mostBases, func(n float64) float64 { return math.Pow(further, n) })
	p.counts[site] = newCount(0, mostSites, func(n float64) float64 { return 1 / (n + 1) })
	// The ring alone can be sharply peaked or hollow, so it counts for as much as the other three.
	p.kernels = newCount(int(ring), int(cauchy), func(n float64) float64 { return []float64{ring: 3, normal: 1, exponential: 1, cauchy: 1}[int(n)] })
	if only := slices.Index(Kernels(), config.Kernel); only >= 0 {
		p.kernels = count{only, []float64{0}}
	}
	if p.area != nil {
		const nodes, fewest = 1 << 16, 20
		inside := 0
		for i := range nodes {
			if f.contains(p.area, spiral(i, nodes, basePlaces.quantile)) {
				inside++
			}
		}
		if inside < fewest {
			return nil, errors.New("the area is too small, or too far from the events, to hold their bases; check that both are in the same coordinates")
		}
		p.logInArea = math.Log(float64(inside) / nodes)
	}
	return p, nil
}

// hasWeights is false where a lone base is the only spot, whose weight is then one.
func (p *prior) hasWeights() bool { return p.counts[base].most()+p.counts[site].most() > 1 }

func (p *prior) hasRing() bool { return p.kernels.allows(int(ring)) }

// logDensity is the density of a state, over the logs of its ranges and weights.
func (p *prior) logDensity(s *state, scratch *siteScratch) float64 {
	for _, b := range s.spots[base] {
		if !p.frame.contains(p.area, b.point) {
			return math.Inf(-1)
		}
	}
	return p.logShape(&s.shape) + logStray(s.stray) + p.logSpots(s, scratch)
}

func (p *prior) logShape(s *shape) float64 {
	total := p.kernels.logMass(int(s.kernel))
	if p.hasRing() {
		total += p.radius.logDensity(s.radius) + p.softness.logDensity(s.softness)
	}
	if p.stretches {
		total += gaussian{0, stretchSD}.logDensity(s.stretch.x) + gaussian{0, stretchSD}.logDensity(s.stretch.y)
	}
	return total
}

// logStray is the density of Beta(1, strayOdds).
func logStray(share float64) float64 {
	if share <= 0 || share >= 1 {
		return math.Inf(-1)
	}
	return math.Log(strayOdds) + (strayOdds-1)*math.Log1p(-share)
}

func strayDensity(p point) float64 {
	return math.Pow(1+p.squared()/(strayLength*strayLength), -1.5) / (2 * math.Pi * strayLength * strayLength)
}

// logSpots is the density of the spots given the shape, if the bases are in the area.
func (p *prior) logSpots(s *state, scratch *siteScratch) (total float64) {
	offset := 0.0
	for r, spots := range s.spots {
		if !p.counts[r].allows(len(spots)) {
			return math.Inf(-1)
		}
		reach, weight := logMoments(spots, offset)
		total += p.counts[r].logMass(len(spots)) + p.logReaches[r].logDensity(reach)
		if p.hasWeights() {
			total += p.logWeights[r].logDensity(weight)
		}
		offset = reach.mean()
	}
	bases, sites := s.spots[base], len(s.spots[site])
	densities := scratch.densities[:sites+len(bases)]
	clear(densities)
	for k, term := range scratch.journeys(s) {
		densities[k%sites] += term
	}
	for k := range bases {
		densities[sites+k] = basePlaces.density(bases[k].point)
	}
	return total + vec.SumLog(densities) - float64(len(bases))*p.logInArea
}

// siteScratch is the space that the prior of the sites' places is worked out in.
type siteScratch struct {
	distances, heights, terms [2 * MaxBases * maxSites]float64
	densities                 [MaxBases + maxSites]float64
}

// journeys returns, base by base and then site by site, the chance that the site is that base's times the density of its place.
func (w *siteScratch) journeys(s *state) []float64 {
	bases, sites := s.spots[base], s.spots[site]
	pairs := len(bases) * len(sites)
	if pairs == 0 {
		return nil
	}
	perWeight := 1 / totalWeight(bases)
	for k := range bases {
		share := bases[k].weight * perWeight
		awayPerLength, awayHeight := s.shape.scale(bases[k].reach)
		for j := range sites {
			i, distance := k*len(sites)+j, s.shape.round(sites[j].minus(bases[k].point)).length()
			perLength, height := s.shape.scale(sites[j].reach)
			w.distances[i], w.heights[i] = distance*awayPerLength, share*(1-atBase)*awayHeight
			w.distances[pairs+i], w.heights[pairs+i] = distance*perLength, share*atBase*height
		}
	}
	s.shape.profile(w.terms[:2*pairs], w.distances[:])
	for i := range pairs {
		w.terms[i] = w.terms[i]*w.heights[i] + w.terms[pairs+i]*w.heights[pairs+i]
	}
	return w.terms[:pairs]
}

// nextSize returns the distributions of the log range and log weight of one more spot, given the
// others of its role and a choice, from the moments of their log ranges, of the hierarchy that those follow.
func (p *prior) nextSize(s *state, r role, follow func(moments) *hierarchy) (logReach, logWeight gaussian) {
	reach, weight := logMoments(s.spots[base], 0)
	offset := 0.0
	if r == site {
		offset = reach.mean()
		reach, weight = logMoments(s.spots[site], offset)
	}
	logReach = follow(reach).next(reach)
	logReach.mean += offset
	return logReach, p.logWeights[r].next(weight)
}

// draw sets s to an exact draw.
func (p *prior) draw(s *state, rng *rand.Rand) {
	*s = state{stray: -math.Expm1(-rng.ExpFloat64() / strayOdds)}
	p.drawKernel(&s.shape, rng)
	if p.stretches {
		s.shape.stretch = point{rng.NormFloat64(), rng.NormFloat64()}.times(stretchSD)
	}
	s.shape.complete()
	for _, r := range []role{base, site} {
		picked := p.logReaches[r].pick(rng)
		for range p.counts[r].draw(rng) {
			logReach, logWeight := p.nextSize(s, r, func(moments) *hierarchy { return picked })
			if !p.hasWeights() {
				logWeight = gaussian{}
			}
			added := newSpot(point{}, logReach.draw(rng), logWeight.draw(rng))
			if r == base {
				added.point = p.drawBasePlace(rng)
			} else {
				added.point = drawSitePlace(s, added.reach, rng)
			}
			s.add(r, added)
		}
	}
}

// drawKernel draws all of a shape but its stretch, and leaves it to be completed.
func (p *prior) drawKernel(s *shape, rng *rand.Rand) {
	s.kernel = kernel(p.kernels.draw(rng))
	if p.hasRing() {
		s.radius, s.softness = p.radius.draw(rng), p.softness.draw(rng)
	}
}

func (p *prior) drawBasePlace(rng *rand.Rand) point {
	for {
		if at := basePlaces.draw(rng); p.frame.contains(p.area, at) {
			return at
		}
	}
}

func drawSitePlace(s *state, reach float64, rng *rand.Rand) point {
	bases := s.spots[base]
	from := bases[choose(len(bases), rng.Float64()*totalWeight(bases), func(k int) float64 { return bases[k].weight })]
	if rng.Float64() >= atBase {
		reach = from.reach
	}
	return from.plus(s.shape.draw(reach, rng))
}
