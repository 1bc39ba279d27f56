package activity

import (
	"math"
	"math/rand/v2"
)

// A gaussian is a normal distribution.
type gaussian struct{ mean, sd float64 }

func (g gaussian) draw(rng *rand.Rand) float64 { return g.mean + g.sd*rng.NormFloat64() }

func (g gaussian) logDensity(v float64) float64 {
	z := (v - g.mean) / g.sd
	return -z*z/2 - math.Log(g.sd*math.Sqrt(2*math.Pi))
}

// A hierarchy is the distribution of numbers that are normal about a level, which is normal itself.
// The level is integrated out, so that no sampler has to drag it along.
type hierarchy struct {
	level gaussian
	own   float64
	// logNorms holds the log of the normalising constant for each count.
	logNorms [max(MaxBases, maxSites) + 1]float64
}

func newHierarchy(level gaussian, own float64) *hierarchy {
	h := &hierarchy{level: level, own: own}
	for n := 1; n < len(h.logNorms); n++ {
		next := h.next(moments{count: n - 1})
		h.logNorms[n] = h.logNorms[n-1] + next.logDensity(next.mean)
	}
	return h
}

// pull returns how far each of n numbers moves the level towards itself.
func (h *hierarchy) pull(n int) float64 {
	variance := h.level.sd * h.level.sd
	return variance / (h.own*h.own + float64(n)*variance)
}

// next returns the distribution of one more number.
func (h *hierarchy) next(m moments) gaussian {
	pull := h.pull(m.count)
	return gaussian{h.level.mean + pull*(m.sum-float64(m.count)*h.level.mean), h.own * math.Sqrt(1+pull)}
}

func (h *hierarchy) logDensity(m moments) float64 {
	sum := m.sum - float64(m.count)*h.level.mean
	squares := m.squares - h.level.mean*(m.sum+sum)
	return h.logNorms[m.count] - (squares-h.pull(m.count)*sum*sum)/(2*h.own*h.own)
}

// A hedged hierarchy allows a chance that the level is far lower than usual.
type hedged struct {
	usual, low *hierarchy
	lowChance  float64
}

func newHedged(level gaussian, own, lowChance float64) hedged {
	return hedged{newHierarchy(level, own), newHierarchy(gaussian{level.mean - 4, 2}, own), lowChance}
}

func (h hedged) logDensity(m moments) float64 {
	if h.lowChance == 0 {
		return h.usual.logDensity(m)
	}
	usual, low := h.usual.logDensity(m), h.low.logDensity(m)
	if usual > low {
		return usual + math.Log(1-h.lowChance+h.lowChance*math.Exp(low-usual))
	}
	return low + math.Log(h.lowChance+(1-h.lowChance)*math.Exp(usual-low))
}

// pick draws which of the two holds.
func (h hedged) pick(rng *rand.Rand) *hierarchy {
	if rng.Float64() < h.lowChance {
		return h.low
	}
	return h.usual
}

// likelier returns the one that suits some numbers better.
func (h hedged) likelier(m moments) *hierarchy {
	if h.low.logDensity(m)-h.usual.logDensity(m) > math.Log((1-h.lowChance)/h.lowChance) {
		return h.low
	}
	return h.usual
}

// A logUniform is the distribution between two bounds under which log(v + shift) is uniform.
type logUniform struct{ lower, upper, shift float64 }

func (l logUniform) span() float64 { return math.Log((l.upper + l.shift) / (l.lower + l.shift)) }

func (l logUniform) draw(rng *rand.Rand) float64 { return l.step(l.lower, l.span()*rng.Float64()) }

// step moves v by some amount on the scale where it is uniform.
func (l logUniform) step(v, by float64) float64 { return (v+l.shift)*math.Exp(by) - l.shift }

func (l logUniform) logDensity(v float64) float64 {
	if v < l.lower || v > l.upper {
		return math.Inf(-1)
	}
	return -math.Log((v + l.shift) * l.span())
}

// A count is a distribution of whole numbers.
type count struct {
	least     int
	logMasses []float64
}

func newCount(least, most int, weight func(n float64) float64) count {
	total := 0.0
	for n := least; n <= most; n++ {
		total += weight(float64(n))
	}
	c := count{least: least}
	for n := least; n <= most; n++ {
		c.logMasses = append(c.logMasses, math.Log(weight(float64(n))/total))
	}
	return c
}

func (c count) most() int         { return c.least + len(c.logMasses) - 1 }
func (c count) varies() bool      { return len(c.logMasses) > 1 }
func (c count) allows(n int) bool { return n >= c.least && n <= c.most() }

func (c count) logMass(n int) float64 { return c.logMasses[n-c.least] }

func (c count) draw(rng *rand.Rand) int {
	return c.least + choose(len(c.logMasses), rng.Float64(), func(i int) float64 { return math.Exp(c.logMasses[i]) })
}

// choose returns the first of n items at which their weights add up to more than some amount.
func choose(n int, amount float64, weight func(i int) float64) int {
	for i := range n - 1 {
		if amount -= weight(i); amount < 0 {
			return i
		}
	}
	return n - 1
}
