package dist

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// A scalar is a distribution of one number. Its functions see only valid parameters,
// and values that are finite, within the bounds, and whole if it is discrete.
type scalar struct {
	signature
	logDensity func(x float64, p []float64) float64
	// gradient sets the elements of dp that are not zero, and returns the derivative in x.
	gradient func(dp []float64, x float64, p []float64) float64
	draw     func(p []float64, rng *rand.Rand) float64
	// typical may be nil, for the median.
	typical func(p []float64) float64
	// logTails returns log P(X <= x) and log P(X > x). It is nil for an improper distribution.
	logTails func(x float64, p []float64) (below, above float64)
	// invert, which may be nil, returns the x at which logTails has these values.
	invert func(below, above float64, p []float64) float64
}

func continuous(name string, lower, upper Bound, params ...parameter) signature {
	return signature{info: Info{Name: name, Lower: lower, Upper: upper}, params: params}
}

func onLine(name string, params ...parameter) signature {
	return continuous(name, fixed(-infinity), fixed(infinity), params...)
}

func onHalfLine(name string, params ...parameter) signature {
	return continuous(name, fixed(0), fixed(infinity), params...)
}

func discrete(name string, lower float64, upper Bound, params ...parameter) signature {
	return signature{info: Info{Name: name, Discrete: true, Lower: fixed(lower), Upper: upper}, params: params}
}

func (s signature) requiring(joint func(p []float64) string) signature {
	s.joint = joint
	return s
}

func (s *scalar) bind(shapes [][]int) (Distribution, error) {
	if err := s.fit(shapes); err != nil {
		return nil, err
	}
	if s.logTails == nil {
		return s, nil
	}
	return truncatable{s}, nil
}

func (s *scalar) supports(x float64, p []float64) bool {
	return x >= s.info.Lower.At(p) && x <= s.info.Upper.At(p) && !math.IsInf(x, 0) && (!s.info.Discrete || x == math.Floor(x))
}

func (s *scalar) LogDensity(x, p []float64) float64 {
	if !s.valid(p) || !s.supports(x[0], p) {
		return impossible
	}
	return possible(s.logDensity(x[0], p))
}

func (s *scalar) Gradient(dx, dp, x, p []float64) {
	clear(dp)
	dx[0] = s.gradient(dp, x[0], p)
}

func (s *scalar) Draw(x, p []float64, rng *rand.Rand) {
	if x[0] = math.NaN(); s.valid(p) {
		x[0] = s.draw(p, rng)
	}
}

func (s *scalar) Typical(x, p []float64) {
	switch {
	case !s.valid(p):
		x[0] = math.NaN()
	case s.typical == nil:
		x[0] = truncatable{s}.Quantile(0.5, p)
	default:
		x[0] = s.typical(p)
	}
}

func (s *scalar) Explain(x, p []float64) string {
	if rule := s.brokenRule(p); rule != "" {
		return rule
	}
	switch value := x[0]; {
	case !finite.allows(value):
		return "the value " + finite.text
	case s.info.Discrete && value != math.Floor(value):
		return "the value must be a whole number"
	case value < s.info.Lower.At(p):
		return "the value must not be below " + s.describe(s.info.Lower, p)
	case value > s.info.Upper.At(p):
		return "the value must not exceed " + s.describe(s.info.Upper, p)
	case !s.info.Discrete && (value == s.info.Lower.At(p) || value == s.info.Upper.At(p)):
		return explain(s.LogDensity(x, p), fmt.Sprintf("the value must not be exactly %g, where the density is zero or infinite", value))
	}
	return explain(s.LogDensity(x, p))
}

func (s *scalar) describe(b Bound, p []float64) string {
	if b.Param >= 0 && len(p) == len(s.params) {
		return "the " + s.params[b.Param].name
	}
	return fmt.Sprint(b.At(p))
}

// byDifferences is the gradient of the rare densities that are series or integrals.
// Parameters that may be zero are stepped only upward.
func byDifferences(logDensity func(x float64, p []float64) float64, linear ...bool) func(dp []float64, x float64, p []float64) float64 {
	const step = 1e-5
	return func(dp []float64, x float64, p []float64) float64 {
		var room [4]float64
		point := append(append(room[:0], x), p...)
		slope := func(i int) float64 {
			centre := point[i]
			h := step * math.Abs(centre)
			if linear[i] {
				h = max(h, step)
			}
			at := func(steps float64) float64 {
				point[i] = centre + steps*h
				return logDensity(point[0], point[1:])
			}
			return (4*at(1) - at(2) - 3*at(0)) / (2 * h)
		}
		for i := range dp {
			dp[i] = slope(i + 1)
		}
		return slope(0)
	}
}
