package dist

// The continuous distributions of positive numbers.

import (
	"math"
	"math/rand/v2"
)

// insideHalfLine keeps a draw that underflows or overflows inside the support.
func insideHalfLine(x float64) float64 { return min(max(x, tiniest), math.MaxFloat64) }

func logGammaDensity(x, shape, rate float64) float64 {
	return shape*math.Log(rate) + timesLog(shape-1, x) - rate*x - LogGamma(shape)
}

var gamma = &scalar{
	signature:  onHalfLine("dgamma", one("shape r", positive), one("rate lambda", positive)),
	logDensity: func(x float64, p []float64) float64 { return logGammaDensity(x, p[0], p[1]) },
	gradient: func(dp []float64, x float64, p []float64) float64 {
		dp[0], dp[1] = math.Log(p[1])+math.Log(x)-Digamma(p[0]), p[0]/p[1]-x
		return over(p[0]-1, x) - p[1]
	},
	draw:     func(p []float64, rng *rand.Rand) float64 { return insideHalfLine(drawGamma(p[0], rng) / p[1]) },
	typical:  func(p []float64) float64 { return insideHalfLine(p[0] / p[1]) },
	logTails: func(x float64, p []float64) (float64, float64) { return gammaTails(p[0], p[1]*x) },
}

var chiSquared = &scalar{
	signature:  onHalfLine("dchisqr", one("degrees of freedom k", positive)),
	logDensity: func(x float64, p []float64) float64 { return logGammaDensity(x, p[0]/2, 0.5) },
	gradient: func(dp []float64, x float64, p []float64) float64 {
		dp[0] = (math.Log(x/2) - Digamma(p[0]/2)) / 2
		return over(p[0]/2-1, x) - 0.5
	},
	draw:     func(p []float64, rng *rand.Rand) float64 { return 2 * drawGamma(p[0]/2, rng) },
	typical:  func(p []float64) float64 { return p[0] },
	logTails: func(x float64, p []float64) (float64, float64) { return gammaTails(p[0]/2, x/2) },
}

var exponential = &scalar{
	signature:  onHalfLine("dexp", one("rate lambda", positive)),
	logDensity: func(x float64, p []float64) float64 { return math.Log(p[0]) - p[0]*x },
	gradient: func(dp []float64, x float64, p []float64) float64 {
		dp[0] = 1/p[0] - x
		return -p[0]
	},
	draw:     func(p []float64, rng *rand.Rand) float64 { return insideHalfLine(rng.ExpFloat64() / p[0]) },
	logTails: func(x float64, p []float64) (float64, float64) { return fromAbove(-p[0] * x) },
	invert:   func(_, above float64, p []float64) float64 { return -above / p[0] },
}

var weibull = &scalar{
	signature: onHalfLine("dweib", one("shape v", positive), one("rate lambda", positive)),
	logDensity: func(x float64, p []float64) float64 {
		return math.Log(p[0]*p[1]) + timesLog(p[0]-1, x) - p[1]*math.Pow(x, p[0])
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		v, lambda := p[0], p[1]
		power := math.Pow(x, v)
		dp[0], dp[1] = 1/v+math.Log(x)*(1-lambda*power), 1/lambda-power
		return over(v-1, x) - lambda*v*math.Pow(x, v-1)
	},
	draw: func(p []float64, rng *rand.Rand) float64 {
		return insideHalfLine(math.Pow(rng.ExpFloat64()/p[1], 1/p[0]))
	},
	logTails: func(x float64, p []float64) (float64, float64) { return fromAbove(-p[1] * math.Pow(x, p[0])) },
	invert:   func(_, above float64, p []float64) float64 { return insideHalfLine(math.Pow(-above/p[1], 1/p[0])) },
}

var generalGamma = &scalar{
	signature: onHalfLine("dgen.gamma", one("shape r", positive), one("rate lambda", positive), one("power b", positive)),
	logDensity: func(x float64, p []float64) float64 {
		r, lambda, b := p[0], p[1], p[2]
		return math.Log(b*lambda) + timesLog(b*r-1, lambda*x) - math.Pow(lambda*x, b) - LogGamma(r)
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		r, lambda, b := p[0], p[1], p[2]
		logScaled, excess := math.Log(lambda*x), r-math.Pow(lambda*x, b)
		dp[0], dp[1], dp[2] = b*logScaled-Digamma(r), b*excess/lambda, 1/b+logScaled*excess
		return over(b*excess-1, x)
	},
	draw: func(p []float64, rng *rand.Rand) float64 {
		return insideHalfLine(math.Exp(drawLogGamma(p[0], rng)/p[2]) / p[1])
	},
	typical:  func(p []float64) float64 { return insideHalfLine(math.Pow(p[0], 1/p[2]) / p[1]) },
	logTails: func(x float64, p []float64) (float64, float64) { return gammaTails(p[0], math.Pow(p[1]*x, p[2])) },
}

var logNormal = &scalar{
	signature: onHalfLine("dlnorm", one("mean of the log mu", finite), one("precision tau", positive)),
	logDensity: func(x float64, p []float64) float64 {
		y := math.Log(x)
		return normal.logDensity(y, p) - y
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		return (normal.gradient(dp, math.Log(x), p) - 1) / x
	},
	draw:     func(p []float64, rng *rand.Rand) float64 { return insideHalfLine(math.Exp(normal.draw(p, rng))) },
	logTails: func(x float64, p []float64) (float64, float64) { return normal.logTails(math.Log(x), p) },
	invert: func(below, above float64, p []float64) float64 {
		return insideHalfLine(math.Exp(normal.invert(below, above, p)))
	},
}

var pareto = &scalar{
	signature:  continuous("dpar", Bound{0, 1}, fixed(infinity), one("shape alpha", positive), one("scale c", positive)),
	logDensity: func(x float64, p []float64) float64 { return math.Log(p[0]) - math.Log(x) - p[0]*math.Log(x/p[1]) },
	gradient: func(dp []float64, x float64, p []float64) float64 {
		dp[0], dp[1] = 1/p[0]-math.Log(x/p[1]), p[0]/p[1]
		return -(p[0] + 1) / x
	},
	draw: func(p []float64, rng *rand.Rand) float64 {
		return insideHalfLine(p[1] * math.Exp(rng.ExpFloat64()/p[0]))
	},
	logTails: func(x float64, p []float64) (float64, float64) { return fromAbove(-p[0] * math.Log(x/p[1])) },
	invert:   func(_, above float64, p []float64) float64 { return insideHalfLine(p[1] * math.Exp(-above/p[0])) },
}

var fisher = &scalar{
	signature: onHalfLine("df", one("degrees of freedom n", positive), one("degrees of freedom m", positive)),
	logDensity: func(x float64, p []float64) float64 {
		a, b := p[0]/2, p[1]/2
		return a*math.Log(a/b) + timesLog(a-1, x) - (a+b)*math.Log1p(a*x/b) - logBeta(a, b)
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		a, b := p[0]/2, p[1]/2
		logSpread, pull := math.Log1p(a*x/b), (a+b)/(b+a*x)
		dp[0] = (math.Log(a*x/b) + 1 - logSpread - pull*x + logRisingSlope(a, b)) / 2
		dp[1] = (a/b*(pull*x-1) - logSpread + logRisingSlope(b, a)) / 2
		return over(a-1, x) - pull*a
	},
	draw: func(p []float64, rng *rand.Rand) float64 {
		return insideHalfLine(math.Exp(drawLogGamma(p[0]/2, rng)-drawLogGamma(p[1]/2, rng)) * p[1] / p[0])
	},
	typical:  func([]float64) float64 { return 1 },
	logTails: func(x float64, p []float64) (float64, float64) { return oddsTails(p[0]/2, p[1]/2, p[0]*x/p[1]) },
}

// scaledGamma is the precision whose standard deviation is half-t, so that s² times it is F on k and 1.
var scaledGamma = &scalar{
	signature: onHalfLine("dscaled.gamma", one("scale s", positive), one("degrees of freedom k", positive)),
	logDensity: func(x float64, p []float64) float64 {
		s, k := p[0], p[1]
		return k/2*math.Log(k*s*s) + timesLog(k/2-1, x) - (k+1)/2*math.Log1p(k*s*s*x) - logBeta(k/2, 0.5)
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		s, k := p[0], p[1]
		odds := k * s * s * x
		slope := k/2 - (k+1)/2*odds/(1+odds) // in the log of the odds
		dp[0], dp[1] = 2*slope/s, slope/k+(logRisingSlope(k/2, 0.5)-math.Log1p(1/odds))/2
		return over(slope-1, x)
	},
	draw: func(p []float64, rng *rand.Rand) float64 {
		return insideHalfLine(drawGamma(p[1]/2, rng) / drawGamma(0.5, rng) / (p[1] * p[0] * p[0]))
	},
	typical:  func(p []float64) float64 { return insideHalfLine(1 / (p[0] * p[0])) },
	logTails: func(x float64, p []float64) (float64, float64) { return oddsTails(p[1]/2, 0.5, p[1]*p[0]*p[0]*x) },
}
