package sampler

import (
	"math"
	"math/rand/v2"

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
			natural += len(names)
			continue
		}
		for _, name := range names {
			c, logScale := newScalar(p)
			c.free, c.natural = len(s.names), natural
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

func (s *space) dimension() int { return len(s.names) }

// constrain sets x from u and returns the log Jacobian, which is -Inf where rounding puts x on a bound.
// It overwrites scratch, which is as long as u.
func (s *space) constrain(x, u, scratch []float64) (logJacobian float64) {
	exponentials := scratch
	copy(exponentials, u)
	for i := range s.scalars {
		if c := &s.scalars[i]; c.bounds == twoBounds {
			exponentials[c.free] *= 1 + bend*u[c.free]*u[c.free]
		}
	}
	vec.Exp(exponentials, exponentials)
	// Slopes are multiplied, and their logarithm taken only before they would underflow.
	slopes := 1.0
	for i := range s.scalars {
		c := &s.scalars[i]
		value, e := u[c.free], exponentials[c.free]
		switch c.bounds {
		case oneBound:
			logJacobian += value
			if value = c.origin + c.width*e; value == c.origin || math.IsInf(value, 0) {
				return math.Inf(-1)
			}
		case twoBounds:
			above := 1 / (1 + e)
			below, stretch := e*above, 1+3*bend*value*value
			if value = c.origin + c.width*below; !(value > c.origin && value < c.origin+c.width) {
				return math.Inf(-1)
			}
			if slopes *= above * below * stretch; slopes < 1e-100 {
				logJacobian, slopes = logJacobian+math.Log(slopes), 1
			}
			if c.step != 0 {
				value = c.origin + c.step*math.Floor((value-c.origin)/c.step)
			}
		}
		x[c.natural] = value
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
	return logJacobian + s.logScale + math.Log(slopes)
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
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return false
		}
	}
	return true
}
