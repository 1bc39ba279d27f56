package spline

import (
	"math"

	"github.com/mcmc/mcmc/internal/root"
)

// A cubic holds the coefficients of 1, t, t² and t³.
type cubic [4]float64

func (c *cubic) at(t float64) float64    { return c[0] + t*(c[1]+t*(c[2]+t*c[3])) }
func (c *cubic) slope(t float64) float64 { return c[1] + t*(2*c[2]+3*t*c[3]) }

// area returns the integral from 0 to t.
func (c *cubic) area(t float64) float64 { return t * (c[0] + t*(c[1]/2+t*(c[2]/3+t*c[3]/4))) }

// from returns the same cubic with its origin moved to t.
func (c *cubic) from(t float64) cubic { return cubic{c.at(t), c.slope(t), c[2] + 3*t*c[3], c[3]} }

// appendRoots appends, in order, the places between 0 and h where c changes sign.
func (c *cubic) appendRoots(roots []float64, h float64) []float64 {
	// A cubic lies within the hull of its Bézier points.
	end := c.at(h)
	if c[0] >= 0 && end >= 0 && c[0]+h*c[1]/3 >= 0 && end-h*c.slope(h)/3 >= 0 {
		return roots
	}
	// Between its turning points it crosses zero at most once.
	q := -(c[2] + math.Copysign(math.Sqrt(c[2]*c[2]-3*c[3]*c[1]), c[2]))
	first, second := q/(3*c[3]), c[1]/q
	if second < first {
		first, second = second, first
	}
	from := 0.0
	for _, to := range [...]float64{first, second, h} {
		if !(to > from && to <= h) {
			continue
		}
		switch a, b := c.at(from), c.at(to); {
		case a < 0 && b > 0:
			roots = append(roots, root.Newton(c.at, c.slope, 0, from, to))
		case a > 0 && b < 0:
			roots = append(roots, root.Newton(c.at, c.slope, 0, to, from))
		}
		from = to
	}
	return roots
}
