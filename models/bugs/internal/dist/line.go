package dist

// The continuous distributions on the whole line, and those between two bounds.

import (
	"math"
	"math/rand/v2"
)

func location(p []float64) float64 { return p[0] }

var normal = &scalar{
	signature: onLine("dnorm", one("mean mu", finite), one("precision tau", positive)),
	logDensity: func(x float64, p []float64) float64 {
		d, tau := x-p[0], p[1]
		return (math.Log(tau) - logTwoPi - tau*d*d) / 2
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		d, tau := x-p[0], p[1]
		dp[0], dp[1] = tau*d, (1/tau-d*d)/2
		return -dp[0]
	},
	draw:     func(p []float64, rng *rand.Rand) float64 { return p[0] + rng.NormFloat64()/math.Sqrt(p[1]) },
	typical:  location,
	logTails: func(x float64, p []float64) (float64, float64) { return normalTails((x - p[0]) * math.Sqrt(p[1])) },
	invert: func(below, above float64, p []float64) float64 {
		return p[0] + normalQuantile(below, above)/math.Sqrt(p[1])
	},
}

var student = &scalar{
	signature: onLine("dt", one("location mu", finite), one("precision tau", positive), one("degrees of freedom k", positive)),
	logDensity: func(x float64, p []float64) float64 {
		d, tau, k := x-p[0], p[1], p[2]
		return logRising(k/2, 0.5) + (math.Log(tau/k)-logPi-(k+1)*math.Log1p(tau*d*d/k))/2
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		d, tau, k := x-p[0], p[1], p[2]
		q := tau * d * d
		weight := (k + 1) / (k + q)
		dp[0], dp[1] = weight*tau*d, (1-weight*q)/(2*tau)
		dp[2] = (logRisingSlope(k/2, 0.5) - math.Log1p(q/k) + (weight*q-1)/k) / 2
		return -dp[0]
	},
	draw: func(p []float64, rng *rand.Rand) float64 {
		return p[0] + rng.NormFloat64()/math.Sqrt(p[1]*drawGamma(p[2]/2, rng)*2/p[2])
	},
	typical: location,
	logTails: func(x float64, p []float64) (float64, float64) {
		d, tau, k := x-p[0], p[1], p[2]
		_, beyond := oddsTails(0.5, k/2, tau*d*d/k)
		return symmetricTails(d, beyond-math.Ln2)
	},
}

var laplace = &scalar{
	signature:  onLine("ddexp", one("location mu", finite), one("rate tau", positive)),
	logDensity: func(x float64, p []float64) float64 { return math.Log(p[1]/2) - p[1]*math.Abs(x-p[0]) },
	gradient: func(dp []float64, x float64, p []float64) float64 {
		d := x - p[0]
		dp[0], dp[1] = p[1]*over(d, math.Abs(d)), 1/p[1]-math.Abs(d)
		return -dp[0]
	},
	draw:    func(p []float64, rng *rand.Rand) float64 { return p[0] + (rng.ExpFloat64()-rng.ExpFloat64())/p[1] },
	typical: location,
	logTails: func(x float64, p []float64) (float64, float64) {
		return symmetricTails(x-p[0], -p[1]*math.Abs(x-p[0])-math.Ln2)
	},
}

var logistic = &scalar{
	signature: onLine("dlogis", one("location mu", finite), one("rate tau", positive)),
	logDensity: func(x float64, p []float64) float64 {
		z := p[1] * math.Abs(x-p[0])
		return math.Log(p[1]) - z - 2*math.Log1p(math.Exp(-z))
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		d, tau := x-p[0], p[1]
		pull := math.Tanh(tau * d / 2)
		dp[0], dp[1] = tau*pull, 1/tau-d*pull
		return -dp[0]
	},
	draw: func(p []float64, rng *rand.Rand) float64 {
		u := openUniform(rng)
		return p[0] + math.Log(u/(1-u))/p[1]
	},
	typical: location,
	logTails: func(x float64, p []float64) (float64, float64) {
		z := p[1] * (x - p[0])
		return -logAdd(0, -z), -logAdd(0, z)
	},
	invert: func(below, above float64, p []float64) float64 { return p[0] + (below-above)/p[1] },
}

var flat = &scalar{
	signature:  signature{info: Info{Name: "dflat", Improper: true, Lower: fixed(-infinity), Upper: fixed(infinity)}},
	logDensity: func(float64, []float64) float64 { return 0 },
	gradient:   func([]float64, float64, []float64) float64 { return 0 },
	draw:       func([]float64, *rand.Rand) float64 { return math.NaN() },
	typical:    func([]float64) float64 { return 0 },
}

var uniform = &scalar{
	signature: continuous("dunif", Bound{-infinity, 0}, Bound{infinity, 1}, one("lower limit a", finite), one("upper limit b", finite)).
		requiring(func(p []float64) string {
			if p[0] >= p[1] {
				return "the lower limit a must be below the upper limit b"
			}
			return ""
		}),
	logDensity: func(_ float64, p []float64) float64 { return -math.Log(p[1] - p[0]) },
	gradient: func(dp []float64, _ float64, p []float64) float64 {
		dp[0], dp[1] = 1/(p[1]-p[0]), -1/(p[1]-p[0])
		return 0
	},
	draw:    func(p []float64, rng *rand.Rand) float64 { return p[0] + (p[1]-p[0])*openUniform(rng) },
	typical: func(p []float64) float64 { return (p[0] + p[1]) / 2 },
	logTails: func(x float64, p []float64) (float64, float64) {
		return math.Log((x - p[0]) / (p[1] - p[0])), math.Log((p[1] - x) / (p[1] - p[0]))
	},
	invert: func(below, _ float64, p []float64) float64 { return p[0] + (p[1]-p[0])*math.Exp(below) },
}

var beta = &scalar{
	signature: continuous("dbeta", fixed(0), fixed(1), one("shape a", positive), one("shape b", positive)),
	logDensity: func(x float64, p []float64) float64 {
		return timesLog(p[0]-1, x) + timesLogRest(p[1]-1, x) - logBeta(p[0], p[1])
	},
	gradient: func(dp []float64, x float64, p []float64) float64 {
		a, b := p[0], p[1]
		dp[0], dp[1] = math.Log(x)+logRisingSlope(a, b), math.Log1p(-x)+logRisingSlope(b, a)
		return over(a-1, x) - over(b-1, 1-x)
	},
	draw:     func(p []float64, rng *rand.Rand) float64 { return drawBeta(p[0], p[1], rng) },
	typical:  func(p []float64) float64 { return insideUnit(p[0] / (p[0] + p[1])) },
	logTails: func(x float64, p []float64) (float64, float64) { return betaTails(p[0], p[1], x, 1-x) },
}

func normalMixture(shapes [][]int) (Distribution, error) {
	n := extent(shapes, 0)
	logPart := func(x float64, p []float64, i int) float64 {
		d, tau, weight := x-p[i], p[n+i], p[2*n+i]
		return math.Log(weight) + (math.Log(tau)-logTwoPi-tau*d*d)/2
	}
	logTotal := func(x float64, p []float64) float64 {
		total := impossible
		for i := range n {
			total = logAdd(total, logPart(x, p, i))
		}
		return total
	}
	return (&scalar{
		signature: onLine("dnormmix", parameter{"means mu", finite, n}, parameter{"precisions tau", positive, n}, parameter{"weights pi", positive, n}).
			requiring(somePositive(2*n, n)),
		logDensity: func(x float64, p []float64) float64 { return logTotal(x, p) - math.Log(sum(p[2*n:])) },
		gradient: func(dp []float64, x float64, p []float64) (dx float64) {
			total, weights := logTotal(x, p), sum(p[2*n:])
			for i := range n {
				share, d, tau := math.Exp(logPart(x, p, i)-total), x-p[i], p[n+i]
				dp[i], dp[n+i], dp[2*n+i] = share*tau*d, share*(1/tau-d*d)/2, share/p[2*n+i]-1/weights
				dx -= dp[i]
			}
			return dx
		},
		draw: func(p []float64, rng *rand.Rand) float64 {
			i := drawIndex(p[2*n:], rng)
			return p[i] + rng.NormFloat64()/math.Sqrt(p[n+i])
		},
		logTails: func(x float64, p []float64) (below, above float64) {
			below, above = impossible, impossible
			weights := sum(p[2*n:])
			for i := range n {
				b, a := normalTails((x - p[i]) * math.Sqrt(p[n+i]))
				share := math.Log(p[2*n+i] / weights)
				below, above = logAdd(below, share+b), logAdd(above, share+a)
			}
			return below, above
		},
	}).bind(shapes)
}
