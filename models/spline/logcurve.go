package spline

import (
	"math"
	"math/rand/v2"
	"sort"

	"github.com/mcmc/mcmc/internal/root"
)

// An arc is the parabola that a log density follows over an interval.
type arc struct {
	interval
	// left, centre and right are the log heights at the ends and in the middle.
	left, centre, right float64
	// slack is how far the true log density may be from the arc.
	slack float64
}

func (a *arc) at(x float64) float64 {
	t := 2*(x-a.low)/a.width() - 1
	return a.centre + t*((a.right-a.left)/2+t*((a.left+a.right)/2-a.centre))
}

// heights returns the range of the arc's log heights over part of it.
func (a *arc) heights(part interval) interval {
	first, last := a.at(part.low), a.at(part.high)
	heights := interval{min(first, last), max(first, last)}
	if turn := a.along(0.5 + (a.left-a.right)/(4*(a.left+a.right-2*a.centre))); turn > part.low && turn < part.high {
		heights = interval{min(heights.low, a.at(turn)), max(heights.high, a.at(turn))}
	}
	return heights
}

// A logCurve is a distribution whose log density is made of arcs. Logs keep their
// relative accuracy however thin a tail is, and the arcs being local, neither
// an edge nor a gap makes the curve ring.
type logCurve struct {
	// arcs are in order. The density is zero outside them.
	arcs []arc
	// cells cut the arcs that hold the mass into parts that are nearly level.
	cells []cell
	// logArea is the log of what the arcs were divided by.
	logArea float64
}

type cell struct {
	interval
	arc *arc
	// upTo is the probability of this cell and those before it.
	upTo float64
}

// newLogCurve takes the arcs over, of which there must be one, and scales them to an area of one.
func newLogCurve(arcs []arc) *logCurve {
	const level, negligible = 2, 50 // in log height
	peak := math.Inf(-1)
	for i := range arcs {
		peak = max(peak, arcs[i].heights(arcs[i].interval).high)
	}
	c, area := &logCurve{arcs: arcs}, 0.0
	var cut func(a *arc, part interval)
	cut = func(a *arc, part interval) {
		switch heights, middle := a.heights(part), part.middle(); {
		case heights.high < -negligible:
		case heights.width() > level && middle > part.low && middle < part.high && part.width() > 1e-15*a.width():
			cut(a, interval{part.low, middle})
			cut(a, interval{middle, part.high})
		default:
			area += part.integrate(func(x float64) float64 { return math.Exp(a.at(x)) })
			c.cells = append(c.cells, cell{part, a, area})
		}
	}
	for i := range arcs {
		arcs[i].lower(peak)
		cut(&arcs[i], arcs[i].interval)
	}
	for i := range arcs {
		arcs[i].lower(math.Log(area))
	}
	for i := range c.cells {
		c.cells[i].upTo /= area
	}
	c.logArea = peak + math.Log(area)
	return c
}

func (a *arc) lower(by float64) { a.left, a.centre, a.right = a.left-by, a.centre-by, a.right-by }

// reaching returns the arcs from the first that reaches x.
func (c *logCurve) reaching(x float64) []arc {
	return c.arcs[sort.Search(len(c.arcs), func(i int) bool { return c.arcs[i].high >= x }):]
}

func (c *logCurve) LogProb(x float64) float64 {
	if arcs := c.reaching(x); len(arcs) > 0 && x >= arcs[0].low {
		return arcs[0].at(x)
	}
	return math.Inf(-1)
}

func (c *logCurve) quantile(p float64) float64 {
	i := sort.Search(len(c.cells)-1, func(i int) bool { return c.cells[i].upTo >= p })
	in := c.cells[i]
	density := func(x float64) float64 { return math.Exp(in.arc.at(x)) }
	cdf := func(x float64) float64 { return in.upTo - interval{x, in.high}.integrate(density) }
	return root.Newton(cdf, density, p, in.low, in.high)
}

func (c *logCurve) Draw(rng *rand.Rand) float64 { return c.quantile(rng.Float64()) }
func (c *logCurve) median() float64             { return c.quantile(0.5) }
func (c *logCurve) extent() interval            { return interval{c.arcs[0].low, c.arcs[len(c.arcs)-1].high} }

func (c *logCurve) gaps() (gaps []interval) {
	for i, a := range c.arcs[1:] {
		if gap := (interval{c.arcs[i].high, a.low}); gap.width() > 0 {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// slackOver returns the most slack of any arc that overlaps r.
func (c *logCurve) slackOver(r interval) (slack float64) {
	for _, a := range c.reaching(r.low) {
		if a.low >= r.high {
			break
		}
		if a.high > r.low {
			slack = max(slack, a.slack)
		}
	}
	return slack
}

// expect returns the mean of a function of the value and the slack there.
func (c *logCurve) expect(f func(x, slack float64) float64) (mean float64) {
	for _, in := range c.cells {
		mean += in.integrate(func(x float64) float64 { return f(x, in.arc.slack) * math.Exp(in.arc.at(x)) })
	}
	return mean
}

// errorBounds bounds the total variation and the shift of the mean between the curve q and
// any density in proportion to q exp(δ), where |δ| is at most the slack s. They are
// E[exp(s) - 1], and E[|x - mean| (exp(s) - 1)] / E[exp(-s)].
func (c *logCurve) errorBounds() (variation, shift float64) {
	mean := c.expect(func(x, _ float64) float64 { return x })
	variation = c.expect(func(_, s float64) float64 { return math.Expm1(s) })
	if !(variation < 1) {
		return 1, c.extent().width()
	}
	return variation, c.expect(func(x, s float64) float64 { return math.Abs(x-mean) * math.Expm1(s) }) /
		c.expect(func(_, s float64) float64 { return math.Exp(-s) })
}
