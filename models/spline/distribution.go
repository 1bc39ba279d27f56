package spline

import (
	"errors"
	"math"
	"math/rand/v2"
	"sort"

	"github.com/mcmc/mcmc/internal/root"
)

// A Distribution is a curve as a probability density: clipped at zero, confined to the
// range of its points and scaled to an area of one. Its methods follow gonum's distuv.
// All but Rand may be called from several goroutines at once.
type Distribution struct {
	// Src is the source for Rand. Nil means that of math/rand/v2.
	Src rand.Source

	// pieces join end to end. The first and last have mass; those between may be zero.
	pieces []piece
	// area is what the clipped curve was divided by.
	area float64
}

// A piece is a part of a density that is one cubic, in the distance from its lower end.
type piece struct {
	interval
	cubic
	// below and mass are the probabilities before the piece and within it.
	below, mass float64
}

// NewDistribution returns the continuous distribution whose density follows c.
func NewDistribution(c *Curve) (*Distribution, error) {
	d := new(Distribution)
	if !d.set(c.knots, c.cubics) {
		return nil, errors.New("the curve is zero everywhere; give at least one point a height")
	}
	return d, nil
}

// set makes d follow a spline, reusing its memory, and reports whether the spline has an area.
func (d *Distribution) set(knots []float64, cubics []cubic) bool {
	d.pieces, d.area = d.pieces[:0], 0
	for i := range cubics {
		var room [3]float64
		c, from := &cubics[i], knots[i]
		for _, zero := range c.appendRoots(room[:0], knots[i+1]-knots[i]) {
			to := min(knots[i]+zero, knots[i+1])
			d.extend(interval{from, to}, c.from(from-knots[i]))
			from = to
		}
		d.extend(interval{from, knots[i+1]}, c.from(from-knots[i]))
	}
	if !(d.area > 1e-300 && d.area < 1e300) {
		return false
	}
	for d.pieces[len(d.pieces)-1].mass == 0 {
		d.pieces = d.pieces[:len(d.pieces)-1]
	}
	scale := 1 / d.area
	for i := range d.pieces {
		p := &d.pieces[i]
		p.below, p.mass = p.below*scale, p.mass*scale
		for j := range p.cubic {
			p.cubic[j] *= scale
		}
	}
	return true
}

// extend adds a cubic that keeps one sign over the span, or zero in its place if it is negative.
func (d *Distribution) extend(span interval, c cubic) {
	if mass := c.area(span.width()); mass > 0 {
		d.pieces = append(d.pieces, piece{span, c, d.area, mass})
		d.area += mass
	} else if d.area > 0 && span.width() > 0 {
		d.pieces = append(d.pieces, piece{interval: span, below: d.area})
	}
}

// find returns the piece that holds x, or the nearest. It does not branch on x,
// since values in no order would defeat prediction.
func (d *Distribution) find(x float64) *piece {
	i := 0
	for n := len(d.pieces); n > 1; n -= n / 2 {
		reached := 0
		if x >= d.pieces[i+n/2].low {
			reached = 1
		}
		i += n / 2 * reached
	}
	return &d.pieces[i]
}

// Prob returns the density at x.
func (d *Distribution) Prob(x float64) float64 {
	p := d.find(x)
	if x < p.low || x > p.high {
		return 0
	}
	return max(p.at(x-p.low), 0)
}

// LogProb returns the log of the density at x.
func (d *Distribution) LogProb(x float64) float64 { return math.Log(d.Prob(x)) }

// CDF returns the probability of a value up to x.
func (d *Distribution) CDF(x float64) float64 {
	if x >= d.extent().high {
		return 1
	}
	p := d.find(x)
	return min(p.below+max(p.area(max(x-p.low, 0)), 0), 1)
}

// Survival returns the probability of a value above x.
func (d *Distribution) Survival(x float64) float64 { return 1 - d.CDF(x) }

// Quantile returns the least possible value whose CDF is p. It panics unless p is from 0 to 1.
func (d *Distribution) Quantile(p float64) float64 {
	checkProbability(p)
	in := &d.pieces[sort.Search(len(d.pieces)-1, func(i int) bool { return d.pieces[i+1].below >= p })]
	switch p {
	case 0:
		return in.low
	case 1:
		return d.extent().high
	}
	return min(in.low+root.Newton(in.area, in.at, p-in.below, 0, in.width()), in.high)
}

func checkProbability(p float64) {
	if !(p >= 0 && p <= 1) {
		panic("spline: probability out of bounds")
	}
}

// Draw returns a random value, using rng.
func (d *Distribution) Draw(rng *rand.Rand) float64 { return d.Quantile(rng.Float64()) }

// Rand returns a random value, using Src.
func (d *Distribution) Rand() float64 { return d.Quantile(uniform(d.Src)) }

func uniform(src rand.Source) float64 {
	if src == nil {
		return rand.Float64()
	}
	return rand.New(src).Float64()
}

// Mean returns the mean.
func (d *Distribution) Mean() float64 { return d.expect(func(x float64) float64 { return x }) }

// StdDev returns the standard deviation.
func (d *Distribution) StdDev() float64 {
	mean := d.Mean()
	return math.Sqrt(d.expect(func(x float64) float64 { return (x - mean) * (x - mean) }))
}

// expect returns the mean of f, which is exact for polynomials of low degree.
func (d *Distribution) expect(f func(float64) float64) (mean float64) {
	for _, p := range d.pieces {
		mean += p.integrate(func(x float64) float64 { return f(x) * p.at(x-p.low) })
	}
	return mean
}

func (d *Distribution) median() float64 { return d.Quantile(0.5) }

func (d *Distribution) extent() interval {
	return interval{d.pieces[0].low, d.pieces[len(d.pieces)-1].high}
}

func (d *Distribution) gaps() (gaps []interval) {
	for _, p := range d.pieces {
		if p.mass == 0 {
			gaps = append(gaps, p.interval)
		}
	}
	return gaps
}
