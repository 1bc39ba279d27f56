package dist

import (
	"math"
	"math/rand/v2"
)

// tiniest keeps a draw that underflows inside the support.
const tiniest = 0x1p-1022

// openUniform returns a number strictly between zero and one.
func openUniform(rng *rand.Rand) float64 { return (float64(rng.Uint64()>>12) + 0.5) * 0x1p-52 }

// drawGamma has a rate of one. The method is Marsaglia and Tsang's (2000).
func drawGamma(shape float64, rng *rand.Rand) float64 {
	if shape < 1 {
		return max(math.Exp(drawLogGamma(shape, rng)), tiniest)
	}
	d := shape - 1.0/3
	c := 1 / math.Sqrt(9*d)
	for {
		z := rng.NormFloat64()
		v := 1 + c*z
		if v <= 0 {
			continue
		}
		v *= v * v
		if u := openUniform(rng); u < 1-0.0331*z*z*z*z || math.Log(u) < z*z/2+d*(1-v+math.Log(v)) {
			return d * v
		}
	}
}

// drawLogGamma returns the log of a gamma draw, which small shapes would underflow.
func drawLogGamma(shape float64, rng *rand.Rand) float64 {
	if shape < 1 {
		return math.Log(drawGamma(shape+1, rng)) - rng.ExpFloat64()/shape
	}
	return math.Log(drawGamma(shape, rng))
}

func drawBeta(a, b float64, rng *rand.Rand) float64 {
	var oddsAgainst float64
	if min(a, b) < 1 {
		oddsAgainst = math.Exp(drawLogGamma(b, rng) - drawLogGamma(a, rng))
	} else {
		oddsAgainst = drawGamma(b, rng) / drawGamma(a, rng)
	}
	return insideUnit(1 / (1 + oddsAgainst))
}

func insideUnit(x float64) float64 { return min(max(x, tiniest), 1-0x1p-53) }

// drawBinomial splits the trials at an order statistic of their uniforms (Devroye 1986, X.4)
// until few successes are expected, and then inverts the distribution function.
func drawBinomial(p, n float64, rng *rand.Rand) float64 {
	switch {
	case p > 0.5:
		return n - drawBinomial(1-p, n, rng)
	case n*p > 30:
		rank := math.Ceil(n * p)
		cut := drawBeta(rank, n+1-rank, rng)
		if cut <= p {
			return rank + drawBinomial((p-cut)/(1-cut), n-rank, rng)
		}
		return drawBinomial(p/cut, rank-1, rng)
	}
	k, mass, odds := 0.0, math.Exp(n*math.Log1p(-p)), p/(1-p)
	for u := rng.Float64() - mass; u > 0 && k < n && mass > 0; u -= mass {
		mass *= odds * (n - k) / (k + 1)
		k++
	}
	return k
}

// drawPoisson jumps to a late arrival time (Devroye 1986, X.3) until few are expected, and then inverts.
func drawPoisson(mean float64, rng *rand.Rand) float64 {
	switch {
	case mean > 1e15:
		return math.Round(mean + math.Sqrt(mean)*rng.NormFloat64())
	case mean > 30:
		arrivals := math.Floor(mean - math.Sqrt(mean))
		time := drawGamma(arrivals, rng)
		if time < mean {
			return arrivals + drawPoisson(mean-time, rng)
		}
		return drawBinomial(mean/time, arrivals-1, rng)
	}
	k, mass := 0.0, math.Exp(-mean)
	for u := rng.Float64() - mass; u > 0 && mass > 0; u -= mass {
		k++
		mass *= mean / k
	}
	return k
}

// drawIndex picks an index in proportion to weights, of which at least one is positive.
func drawIndex(weights []float64, rng *rand.Rand) (index int) {
	u := rng.Float64() * sum(weights)
	for i, w := range weights {
		if w > 0 {
			index = i
			if u -= w; u < 0 {
				break
			}
		}
	}
	return index
}
