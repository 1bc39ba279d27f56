// Package spline makes distributions from a few control points, and infers the
// quantities that stretch or shift them.
//
// [Fit] draws a [Curve] through points. [NewDistribution] and [NewDiscrete] turn
// it into a distribution that any model can use as a prior. [Family] builds whole
// models from a TOML spec.
package spline

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// MaxPoints is the most control points that a curve may have.
const MaxPoints = 10_000

// maxMagnitude keeps cubes and products of users' numbers far from overflow.
const maxMagnitude = 1e30

// ErrDF is wrapped by the error for degrees of freedom that the points do not allow.
var ErrDF = errors.New("df must be between 2, for a straight line, and the number of points")

// A Point is a control point: the height Y that a curve should have at X.
type Point struct {
	X, Y float64
}

// A PointError is a fault in one control point.
type PointError struct {
	// Index counts from zero, in the order that the points were given.
	Index  int
	Reason string
}

func (e *PointError) Error() string { return fmt.Sprintf("point %d %s", e.Index+1, e.Reason) }

// A Curve is a natural cubic smoothing spline. It is linear beyond its end points.
type Curve struct {
	knots, heights []float64
	df             float64
	// cubics[i] runs from knots[i] to knots[i+1].
	cubics []cubic
}

// Fit returns the smoothing spline with df degrees of freedom, as R's smooth.spline
// defines them. A df of zero means the number of points, which passes through them
// all. The points may come in any order. Beyond sorting them, it takes linear time.
func Fit(points []Point, df float64) (*Curve, error) {
	sorted, err := sortPoints(points)
	if err != nil {
		return nil, err
	}
	if df == 0 {
		df = float64(len(points))
	}
	if !(df >= 2 && df <= float64(len(points))) {
		return nil, fmt.Errorf("%w (%d), but is %g", ErrDF, len(points), df)
	}
	c := &Curve{df: df}
	for _, p := range sorted {
		c.knots, c.heights = append(c.knots, p.X), append(c.heights, p.Y)
	}
	c.cubics = interpolate(c.knots, newSmoother(c.knots, df).smooth(c.heights))
	return c, nil
}

func sortPoints(points []Point) ([]Point, error) {
	if len(points) < 2 || len(points) > MaxPoints {
		return nil, fmt.Errorf("a curve needs from 2 to %d points, but has %d", MaxPoints, len(points))
	}
	order := make([]int, len(points))
	for i, p := range points {
		switch {
		case !usable(p.X) || !usable(p.Y):
			return nil, &PointError{i, fmt.Sprintf("is (%g, %g), but needs numbers no larger than %g", p.X, p.Y, maxMagnitude)}
		case p.Y < 0:
			return nil, &PointError{i, fmt.Sprintf("has the negative height %g; use 0 for what cannot happen", p.Y)}
		}
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(points[i].X, points[j].X) })

	// Points that differ only by rounding would make the curve vertical.
	closest := max(1e-12*(points[order[len(order)-1]].X-points[order[0]].X), 1/maxMagnitude)
	sorted := make([]Point, len(points))
	for k, i := range order {
		sorted[k] = points[i]
		if k > 0 && sorted[k].X-sorted[k-1].X < closest {
			return nil, &PointError{i, fmt.Sprintf("repeats the position %g of point %d", points[i].X, order[k-1]+1)}
		}
	}
	return sorted, nil
}

func usable(x float64) bool { return math.Abs(x) <= maxMagnitude }

// Range returns the positions of the first and last control points.
func (c *Curve) Range() (first, last float64) { return c.knots[0], c.knots[len(c.knots)-1] }

// At returns the curve's height at x, which may be negative.
func (c *Curve) At(x float64) float64 {
	first, last := c.Range()
	inside := min(max(x, first), last)
	after, _ := slices.BinarySearch(c.knots, inside)
	i := max(after-1, 0)
	t := inside - c.knots[i]
	return c.cubics[i].at(t) + (x-inside)*c.cubics[i].slope(t)
}

// dividedBy returns the same curve with its positions divided by a positive number.
func (c *Curve) dividedBy(per float64) *Curve {
	divided := &Curve{heights: c.heights, df: c.df}
	for _, x := range c.knots {
		divided.knots = append(divided.knots, x/per)
	}
	for _, k := range c.cubics {
		divided.cubics = append(divided.cubics, cubic{k[0], k[1] * per, k[2] * per * per, k[3] * per * per * per})
	}
	return divided
}

// interpolate returns the natural cubic spline through the points (x, y).
func interpolate(x, y []float64) []cubic {
	n := len(x)
	// Solve the tridiagonal system for the second derivatives, which are zero at both ends.
	bend, upper := make([]float64, n), make([]float64, n)
	for i := 1; i < n-1; i++ {
		left, right := x[i]-x[i-1], x[i+1]-x[i]
		pivot := 2*(left+right) - left*upper[i-1]
		upper[i] = right / pivot
		bend[i] = (6*((y[i+1]-y[i])/right-(y[i]-y[i-1])/left) - left*bend[i-1]) / pivot
	}
	cubics := make([]cubic, n-1)
	for i := n - 2; i >= 0; i-- {
		bend[i] -= upper[i] * bend[i+1]
		h := x[i+1] - x[i]
		cubics[i] = cubic{y[i], (y[i+1]-y[i])/h - h*(2*bend[i]+bend[i+1])/6, bend[i] / 2, (bend[i+1] - bend[i]) / (6 * h)}
	}
	return cubics
}
