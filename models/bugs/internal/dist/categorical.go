package dist

import (
	"math"
	"math/rand/v2"
	"slices"
)

func categorical(shapes [][]int) (Distribution, error) {
	n := extent(shapes, 0)
	return (&scalar{
		signature:  discrete("dcat", 1, fixed(float64(n)), parameter{"weights pi", nonNegative, n}).requiring(somePositive(0, n)),
		logDensity: func(x float64, p []float64) float64 { return math.Log(p[int(x)-1] / sum(p)) },
		gradient: func(dp []float64, x float64, p []float64) float64 {
			fill(dp, -1/sum(p))
			dp[int(x)-1] += 1 / p[int(x)-1]
			return 0
		},
		draw:    func(p []float64, rng *rand.Rand) float64 { return float64(drawIndex(p, rng) + 1) },
		typical: func(p []float64) float64 { return float64(slices.Index(p, slices.Max(p)) + 1) },
		logTails: func(x float64, p []float64) (float64, float64) {
			total := sum(p)
			return math.Log(sum(p[:int(x)]) / total), math.Log(sum(p[int(x):]) / total)
		},
	}).bind(shapes)
}

// increasing is the joint rule on cut points that follow one other parameter.
func increasing(p []float64) string {
	for i := 2; i < len(p); i++ {
		if p[i] <= p[i-1] {
			return "the cut points must increase"
		}
	}
	return ""
}

// cutsBelow counts the cut points that lie below t.
func cutsBelow(t float64, cuts []float64) float64 {
	n, _ := slices.BinarySearch(cuts, t)
	return float64(n)
}

// unitNoise is a location of zero and a precision of one.
var unitNoise = []float64{0, 1}

// ordered is the category in which cut points put the sum of a location and some noise.
func ordered(name string, noise *scalar) Family {
	// edges returns the range of the noise that gives a category.
	edges := func(x float64, p []float64) (lower, upper float64) {
		lower, upper = -infinity, infinity
		if i := int(x); i > 1 {
			lower = p[i-1] - p[0]
		}
		if i := int(x); i < len(p) {
			upper = p[i] - p[0]
		}
		return lower, upper
	}
	logDensity := func(x float64, p []float64) float64 {
		lower, upper := edges(x, p)
		return truncatable{noise}.LogMass(lower, upper, unitNoise)
	}
	return func(shapes [][]int) (Distribution, error) {
		n := extent(shapes, 1)
		return (&scalar{
			signature:  discrete(name, 1, fixed(float64(n+1)), one("location mu", finite), parameter{"cut points c", finite, n}).requiring(increasing),
			logDensity: logDensity,
			gradient: func(dp []float64, x float64, p []float64) float64 {
				lower, upper := edges(x, p)
				logMass, i := logDensity(x, p), int(x)
				if i > 1 {
					dp[i-1] = -math.Exp(noise.logDensity(lower, unitNoise) - logMass)
				}
				if i <= n {
					dp[i] = math.Exp(noise.logDensity(upper, unitNoise) - logMass)
				}
				dp[0] = -sum(dp[1:])
				return 0
			},
			draw: func(p []float64, rng *rand.Rand) float64 {
				return 1 + cutsBelow(p[0]+noise.draw(unitNoise, rng), p[1:])
			},
			typical:  func(p []float64) float64 { return 1 + cutsBelow(p[0], p[1:]) },
			logTails: func(x float64, p []float64) (float64, float64) { return noise.logTails(p[int(x)]-p[0], unitNoise) },
		}).bind(shapes)
	}
}
