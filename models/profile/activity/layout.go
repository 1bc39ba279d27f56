package activity

import (
	"math"
	"math/rand/v2"

	"github.com/mcmc/mcmc/models"
)

// A layout says where the parts of a state stand in a point. A point has room for the most spots
// that there can be. Spare room holds independent noise of known density, which changes no answer.
type layout struct {
	prior   *prior
	frame   frame
	params  []models.Param
	scalars []models.Param

	// Each of these is the first coordinate of a part, or absent if the prior fixes it.
	spots                        [2]struct{ count, x, y, reach, weight int }
	kernel, ring, stretch, stray int
}

const absent = -1

// padding is the distribution of a spare spot's log range and log weight.
func padding() gaussian { return gaussian{0, 1} }

func newLayout(p *prior, f frame, unit string) *layout {
	l := &layout{prior: p, frame: f}
	add := func(present bool, param models.Param) int {
		if !present {
			return absent
		}
		l.params = append(l.params, param)
		return models.Dimension(l.params) - param.Size()
	}
	for r, name := range []string{base: "base", site: "site"} {
		at, count := &l.spots[r], p.counts[r]
		most := count.most()
		at.count = add(count.varies(), models.Integer(name+"s", count.least, most))
		at.x = add(most > 0, inUnit(models.Real(name+"_x"), unit).Array(most))
		at.y = add(most > 0, inUnit(models.Real(name+"_y"), unit).Array(most))
		at.reach = add(most > 0, inUnit(models.Positive(name+"_range"), unit).Array(most))
		at.weight = add(most > 0 && p.hasWeights(), models.Positive(name+"_weight").Array(most))
	}
	l.kernel = add(p.kernels.varies(), models.Integer("kernel", 1, p.kernels.most()+1))
	l.ring = add(p.hasRing(), models.Bounded("ring_radius", p.radius.lower, p.radius.upper))
	add(p.hasRing(), models.Bounded("ring_softness", p.softness.lower, p.softness.upper))
	l.stretch = add(p.stretches, models.Real("stretch").Array(2))
	l.stray = add(true, models.Bounded("strays", 0, 1))
	l.scalars = models.Scalars(l.params)
	return l
}

func inUnit(p models.Param, unit string) models.Param {
	p.Unit = unit
	return p
}

// allows reports whether a point is within the parameters' bounds. Only those of counts and of the ring are closed.
func (l *layout) allows(x []float64) bool {
	for i := range l.scalars {
		p, v := &l.scalars[i], x[i]
		switch {
		case v < p.Lower || v > p.Upper || math.IsNaN(v) || math.IsInf(v, 0):
			return false
		case p.Kind == models.KindInteger && v != math.Round(v):
			return false
		case v == 0 && p.Lower == 0 && p.Kind != models.KindInteger && i != l.ring:
			return false
		}
	}
	return true
}

// spot reads one spot, which may be a spare one.
func (l *layout) spot(x []float64, r role, k int) spot {
	at := &l.spots[r]
	s := spot{point: l.frame.fromPlane(point{x[at.x+k], x[at.y+k]}), reach: x[at.reach+k] / l.frame.spread, weight: 1}
	if at.weight != absent {
		s.weight = x[at.weight+k]
	}
	s.logReach, s.logWeight = math.Log(s.reach), math.Log(s.weight)
	return s
}

// decode sets s to the state at an allowed point.
func (l *layout) decode(s *state, x []float64) {
	for r, at := range l.spots {
		count := l.prior.counts[r].least
		if at.count != absent {
			count = int(x[at.count])
		}
		s.spots[r] = s.spots[r][:0]
		for k := range count {
			s.add(role(r), l.spot(x, role(r), k))
		}
	}
	s.shape, s.stray = shape{kernel: kernel(l.prior.kernels.least)}, x[l.stray]
	if l.kernel != absent {
		s.shape.kernel = kernel(x[l.kernel] - 1)
	}
	if l.ring != absent {
		s.shape.radius, s.shape.softness = x[l.ring], x[l.ring+1]
	}
	if l.stretch != absent {
		s.shape.stretch = point{x[l.stretch], x[l.stretch+1]}
	}
	s.shape.complete()
}

// encode sets x to a state, with fresh padding.
func (l *layout) encode(x []float64, s *state, rng *rand.Rand) {
	put := func(first int, values ...float64) {
		if first != absent {
			copy(x[first:], values)
		}
	}
	for r, at := range l.spots {
		spots := s.spots[r]
		put(at.count, float64(len(spots)))
		for k := range l.prior.counts[r].most() {
			var one spot
			if k < len(spots) {
				one = spots[k]
			} else {
				one = newSpot(basePlaces.draw(rng), padding().draw(rng), padding().draw(rng))
			}
			p := l.frame.toPlane(one.point)
			x[at.x+k], x[at.y+k], x[at.reach+k] = p.x, p.y, one.reach*l.frame.spread
			if at.weight != absent {
				x[at.weight+k] = one.weight
			}
		}
	}
	put(l.kernel, float64(s.shape.kernel+1))
	put(l.ring, s.shape.radius, s.shape.softness)
	put(l.stretch, s.shape.stretch.x, s.shape.stretch.y)
	put(l.stray, s.stray)
}

// logExtra returns what the log prior of a point has beyond that of its state: the
// density of its padding, and the Jacobian from logs in the frame to the plane's units.
func (l *layout) logExtra(x []float64, s *state) (total float64) {
	logSpread := math.Log(l.frame.spread)
	for r, spots := range s.spots {
		for k := range l.prior.counts[r].most() {
			one := l.spot(x, role(r), k)
			total -= 3*logSpread + one.logReach + one.logWeight
			if k >= len(spots) {
				total += math.Log(basePlaces.density(one.point)) + padding().logDensity(one.logReach) + padding().logDensity(one.logWeight)
			}
		}
	}
	return total
}
