package sampler

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// A space maps free coordinates, which take any real value, onto a model's support.
//
// One bound is reached by an exponential, two by the logistic function and a simplex by
// softmax. A discrete parameter is a bounded one that is rounded, so every kernel can move it.
type space struct {
	params []models.Param
	// scalars are the free coordinates outside any simplex.
	scalars   []scalar
	simplexes []simplex
	// scalarOf gives each free coordinate's index among the scalars, or -1.
	scalarOf []int
	// names belong to the free coordinates, of which a simplex has one fewer than its elements.
	names []string
	// logScale is the constant part of the log Jacobian.
	logScale float64
}

// bend adds a cubic term to the logistic function's argument, which makes it much like the normal
// distribution function. A density that reaches a bound then has short tails in u, which proposals cover.
const bend = 0.06

type bounds int

const (
	unbounded bounds = iota
	oneBound
	twoBounds
)

// A scalar is origin + width·f(u), where the width of one bound is its direction.
type scalar struct {
	free, natural int
	bounds        bounds
	origin, width float64
	// step is the spacing of a discrete parameter's values, and zero for others.
	step float64
}

type simplex struct{ free, natural, size int }

func newSpace(params []models.Param) *space {
	s := &space{params: params}
	natural := 0
	for _, p := range params {
		names := models.Names([]models.Param{p})
		if p.Kind == models.KindSimplex {
			s.simplexes = append(s.simplexes, simplex{len(s.names), natural, len(names)})
			s.names = append(s.names, names[:len(names)-1]...)
			s.scalarOf = append(s.scalarOf, slices.Repeat([]int{-1}, len(names)-1)...)
			natural += len(names)
			continue
		}
		for _, name := range names {
			c, logScale := newScalar(p)
			c.free, c.natural = len(s.names), natural
			s.scalarOf = append(s.scalarOf, len(s.scalars))
			s.scalars, s.names, s.logScale = append(s.scalars, c), append(s.names, name), s.logScale+logScale
			natural++
		}
	}
	return s
}

func newScalar(p models.Param) (c scalar, logScale float64) {
	hasLower, hasUpper := !math.IsInf(p.Lower, 0), !math.IsInf(p.Upper, 0)
	switch {
	case p.Kind == models.KindInteger:
		step, count := p.Spacing(), float64(p.Values())
		return scalar{bounds: twoBounds, origin: p.Lower, width: count * step, step: step}, math.Log(count)
	case hasLower && hasUpper:
		return scalar{bounds: twoBounds, origin: p.Lower, width: p.Upper - p.Lower}, math.Log(p.Upper - p.Lower)
	case hasLower:
		return scalar{bounds: oneBound, origin: p.Lower, width: 1}, 0
	case hasUpper:
		return scalar{bounds: oneBound, origin: p.Upper, width: -1}, 0
	}
	return scalar{}, 0
}

// freeDimension returns the dimension of a space without making it.
func freeDimension(params []models.Param) int {
	dim := models.Dimension(params)
	for _, p := range params {
		if p.Kind == models.KindSimplex {
			dim--
		}
	}
	return dim
}

// boundsOf returns the bounds of free coordinate i. The elements of a simplex have two.
func (s *space) boundsOf(i int) bounds {
	if s.scalarOf[i] < 0 {
		return twoBounds
	}
	return s.scalars[s.scalarOf[i]].bounds
}

// allBounded reports whether every coordinate has at least one bound.
func (s *space) allBounded() bool {
	return !slices.ContainsFunc(s.scalars, func(c scalar) bool { return c.bounds == unbounded })
}

func (s *space) dimension() int { return len(s.names) }

// constrain sets x from u and returns the log Jacobian, which is -Inf where rounding puts x on a bound.
// It overwrites exponentials, which is as long as u.
func (s *space) constrain(x, u, exponentials []float64) (logJacobian float64) {
	for i := range s.scalars {
		c := &s.scalars[i]
		exponentials[c.free] = c.exponent(u[c.free])
	}
	for _, c := range s.simplexes {
		copy(exponentials[c.free:][:c.size-1], u[c.free:])
	}
	vec.Exp(exponentials, exponentials)
	// Slopes are multiplied, and their logarithm taken only before they would underflow.
	slopes := 1.0
	for i := range s.scalars {
		c := &s.scalars[i]
		if c.bounds == unbounded {
			x[c.natural] = u[c.free]
			continue
		}
		value, logSlope, slope := c.bound(u[c.free], exponentials[c.free])
		x[c.natural], logJacobian = value, logJacobian+logSlope
		if slopes *= slope; slopes < 1e-100 {
			logJacobian, slopes = logJacobian+math.Log(slopes), 1
		}
	}
	for _, c := range s.simplexes {
		elements := x[c.natural:][:c.size]
		copy(elements, exponentials[c.free:][:c.size-1])
		elements[c.size-1] = 1
		total := vec.Sum(elements)
		if math.IsInf(total, 0) {
			return math.Inf(-1)
		}
		vec.Affine(elements, elements, 1/total, 0)
		logJacobian += vec.SumLog(elements)
	}
	if logJacobian += s.logScale; slopes != 1 {
		logJacobian += math.Log(slopes)
	}
	return logJacobian
}

// exponent returns what a scalar's map takes the exponential of.
func (c *scalar) exponent(u float64) float64 {
	if c.bounds == twoBounds {
		return u * (1 + bend*u*u)
	}
	return u
}

// bound maps u within a scalar's bounds, given the exponential. The map's slope is slope·exp(logSlope),
// up to a constant, or zero where rounding puts x on a bound.
func (c *scalar) bound(u, e float64) (x, logSlope, slope float64) {
	if c.bounds == oneBound {
		if x = c.origin + c.width*e; x == c.origin || !vec.Finite(x) {
			return x, 0, 0
		}
		return x, u, 1
	}
	above := 1 / (1 + e)
	below := e * above
	if x = c.origin + c.width*below; !(x > c.origin && x < c.origin+c.width) {
		return x, 0, 0
	}
	if c.step != 0 {
		x = c.origin + c.step*math.Floor((x-c.origin)/c.step)
	}
	return x, 0, above * below * (1 + 3*bend*u*u)
}

// constrain maps one scalar alone. Its log Jacobian lacks a constant.
func (c *scalar) constrain(u float64) (x, logJacobian float64) {
	if c.bounds == unbounded {
		return u, 0
	}
	x, logSlope, slope := c.bound(u, math.Exp(c.exponent(u)))
	return x, logSlope + math.Log(slope)
}

// pullBack turns a gradient in natural units into one in free coordinates, and adds that of the log Jacobian.
// It needs x and the exponentials as constrain left them.
func (s *space) pullBack(dst, gradient, x, u, exponentials []float64) {
	for i := range s.scalars {
		switch c := &s.scalars[i]; c.bounds {
		case unbounded:
			dst[c.free] = gradient[c.natural]
		case oneBound:
			dst[c.free] = gradient[c.natural]*c.width*exponentials[c.free] + 1
		case twoBounds:
			free, above := u[c.free], 1/(1+exponentials[c.free])
			below, stretch := exponentials[c.free]*above, 1+3*bend*free*free
			dst[c.free] = (gradient[c.natural]*c.width*above*below+above-below)*stretch + 6*bend*free/stretch
		}
	}
	for _, c := range s.simplexes {
		elements, slopes := x[c.natural:][:c.size], gradient[c.natural:]
		shared := vec.Dot(elements, slopes) + float64(c.size)
		for i, element := range elements[:c.size-1] {
			dst[c.free+i] = element*(slopes[i]-shared) + 1
		}
	}
}

// unconstrain sets u from x, and reports whether x lies strictly inside the support.
// A discrete value goes to a uniform place among those that round to it.
func (s *space) unconstrain(u, x []float64, rng *rand.Rand) bool {
	for _, c := range s.scalars {
		value := x[c.natural]
		if c.step != 0 {
			value += c.step * rng.Float64()
		}
		switch c.bounds {
		case oneBound:
			value = math.Log((value - c.origin) * c.width)
		case twoBounds:
			logit := math.Log((value - c.origin) / (c.origin + c.width - value))
			root := math.Sqrt(3 * bend)
			value = 2 / root * math.Sinh(math.Asinh(1.5*root*logit)/3)
		}
		u[c.free] = value
	}
	for _, c := range s.simplexes {
		for i := range c.size - 1 {
			u[c.free+i] = math.Log(x[c.natural+i] / x[c.natural+c.size-1])
		}
	}
	for _, value := range u {
		if !vec.Finite(value) {
			return false
		}
	}
	return true
}
