package dist

import (
	"math"
	"math/rand/v2"
)

// summable is the rule on a size whose every value is visited.
var summable = rule{0, 1e7, true, "must be a whole number from 0 to 10,000,000"}

var bernoulli = &scalar{
	signature:  discrete("dbern", 0, fixed(1), one("probability p", probability)),
	logDensity: func(x float64, p []float64) float64 { return timesLog(x, p[0]) + timesLogRest(1-x, p[0]) },
	gradient: func(dp []float64, x float64, p []float64) float64 {
		dp[0] = over(x, p[0]) - over(1-x, 1-p[0])
		return 0
	},
	draw: func(p []float64, rng *rand.Rand) float64 {
		if rng.Float64() < p[0] {
			return 1
		}
		return 0
	},
	typical:  func(p []float64) float64 { return math.Round(p[0]) },
	logTails: func(_ float64, p []float64) (float64, float64) { return math.Log1p(-p[0]), math.Log(p[0]) },
}

var binomial = &scalar{
	signature: discrete("dbin", 0, Bound{infinity, 1}, one("probability p", probability), one("size n", count)),
	logDensity: func(x float64, p []float64) float64 {
		return logChoose(p[1], x) + timesLog(x, p[0]) + timesLogRest(p[1]-x, p[0])
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		dp[0] = over(x, p[0]) - over(p[1]-x, 1-p[0])
		return 0
	},
	draw:     func(p []float64, rng *rand.Rand) float64 { return drawBinomial(p[0], p[1], rng) },
	typical:  func(p []float64) float64 { return math.Round(p[0] * p[1]) },
	logTails: func(x float64, p []float64) (float64, float64) { return betaTails(p[1]-x, x+1, 1-p[0], p[0]) },
}

func logPoisson(x, mean float64) float64 { return timesLog(x, mean) - mean - LogGamma(x+1) }

var poisson = &scalar{
	signature:  discrete("dpois", 0, fixed(infinity), one("mean lambda", nonNegative)),
	logDensity: func(x float64, p []float64) float64 { return logPoisson(x, p[0]) },
	gradient: func(dp []float64, x float64, p []float64) float64 {
		dp[0] = over(x, p[0]) - 1
		return 0
	},
	draw:    func(p []float64, rng *rand.Rand) float64 { return drawPoisson(p[0], rng) },
	typical: func(p []float64) float64 { return math.Floor(p[0]) },
	logTails: func(x float64, p []float64) (below, above float64) {
		above, below = gammaTails(x+1, p[0])
		return below, above
	},
}

var negativeBinomial = &scalar{
	signature: discrete("dnegbin", 0, fixed(infinity),
		one("probability p", rule{positive.least, 1, false, "must be above 0 and at most 1"}), one("size r", nonNegative)),
	logDensity: func(x float64, p []float64) float64 {
		if x == 0 {
			return timesLog(p[1], p[0])
		}
		return logRising(p[1], x) - LogGamma(x+1) + timesLog(p[1], p[0]) + timesLogRest(x, p[0])
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		if dp[0], dp[1] = p[1]/p[0]-over(x, 1-p[0]), math.Log(p[0]); x > 0 {
			dp[1] += logRisingSlope(p[1], x)
		}
		return 0
	},
	draw: func(p []float64, rng *rand.Rand) float64 {
		if p[1] == 0 {
			return 0
		}
		return drawPoisson(min(drawGamma(p[1], rng)*(1-p[0])/p[0], math.MaxFloat64), rng)
	},
	typical: func(p []float64) float64 { return math.Floor(p[1] * (1 - p[0]) / p[0]) },
	logTails: func(x float64, p []float64) (float64, float64) {
		if p[1] == 0 {
			return 0, impossible
		}
		return betaTails(p[1], x+1, p[0], 1-p[0])
	},
}

func logBetaBinomial(x float64, p []float64) float64 {
	a, b, n := p[0], p[1], p[2]
	return logChoose(n, x) + logRising(a, x) + logRising(b, n-x) - logRising(a+b, n)
}

var betaBinomial = &scalar{
	signature:  discrete("dbetabin", 0, Bound{infinity, 2}, one("shape a", positive), one("shape b", positive), one("size n", summable)),
	logDensity: logBetaBinomial,
	gradient: func(dp []float64, x float64, p []float64) float64 {
		a, b, n := p[0], p[1], p[2]
		shared := logRisingSlope(a+b, n)
		dp[0], dp[1] = logRisingSlope(a, x)-shared, logRisingSlope(b, n-x)-shared
		return 0
	},
	draw:    func(p []float64, rng *rand.Rand) float64 { return drawBinomial(drawBeta(p[0], p[1], rng), p[2], rng) },
	typical: func(p []float64) float64 { return math.Round(p[2] * p[0] / (p[0] + p[1])) },
	logTails: func(x float64, p []float64) (float64, float64) {
		return bySummation(x, 0, p[2], func(k float64) float64 { return logBetaBinomial(k, p) })
	},
}

// An urn holds the parameters of the hypergeometric distribution: how many balls are
// white, black and drawn, and the odds ratio in favour of white.
type urn []float64

func (u urn) first() float64 { return max(0, u[2]-u[1]) }
func (u urn) last() float64  { return min(u[0], u[2]) }

func (u urn) logWeight(x float64) float64 {
	if x < u.first() || x > u.last() {
		return impossible
	}
	return logChoose(u[0], x) + logChoose(u[1], u[2]-x) + x*math.Log(u[3])
}

// totals returns the log of the sum of the weights, and the mean.
func (u urn) totals() (logTotal, mean float64) {
	logTotal = impossible
	for x := u.first(); x <= u.last(); x++ {
		logWeight := u.logWeight(x)
		logTotal = logAdd(logTotal, logWeight)
		mean += (x - mean) * math.Exp(logWeight-logTotal)
	}
	return logTotal, mean
}

var hypergeometric = &scalar{
	signature: discrete("dhyper", 0, Bound{infinity, 2},
		one("size n1", summable), one("size n2", summable), one("number drawn m1", summable), one("odds ratio psi", positive)).
		requiring(func(p []float64) string {
			if p[2] > p[0]+p[1] {
				return "the number drawn m1 must not exceed n1 + n2"
			}
			return ""
		}),
	logDensity: func(x float64, p []float64) float64 {
		logTotal, _ := urn(p).totals()
		return urn(p).logWeight(x) - logTotal
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		_, mean := urn(p).totals()
		dp[3] = (x - mean) / p[3]
		return 0
	},
	draw: func(p []float64, rng *rand.Rand) float64 {
		u := urn(p)
		logTotal, _ := u.totals()
		x := u.first()
		for rest := rng.Float64(); x < u.last(); x++ {
			if rest -= math.Exp(u.logWeight(x) - logTotal); rest < 0 {
				break
			}
		}
		return x
	},
	typical: func(p []float64) float64 {
		_, mean := urn(p).totals()
		return math.Round(mean)
	},
	logTails: func(x float64, p []float64) (float64, float64) {
		return bySummation(x, urn(p).first(), urn(p).last(), urn(p).logWeight)
	},
}
