package dist

import (
	"math"
	"math/rand/v2"
)

var noncentralChiSquared = &scalar{
	signature:  onHalfLine("dnchisqr", one("degrees of freedom k", positive), one("non-centrality delta", rule{0, 1e8, false, "must be from 0 to 1e8"})),
	logDensity: logNoncentralChiSquared,
	gradient:   byDifferences(logNoncentralChiSquared, false, false, true),
	draw: func(p []float64, rng *rand.Rand) float64 {
		return 2 * drawGamma(p[0]/2+drawPoisson(p[1]/2, rng), rng)
	},
	typical: func(p []float64) float64 { return p[0] + p[1] },
	logTails: func(x float64, p []float64) (below, above float64) {
		if x < p[0]+p[1] {
			return fromBelow(poissonMixture(x, p, func(shape float64) float64 {
				below, _ := gammaTails(shape, x/2)
				return below
			}))
		}
		return fromAbove(poissonMixture(x, p, func(shape float64) float64 {
			_, above := gammaTails(shape, x/2)
			return above
		}))
	},
}

func logNoncentralChiSquared(x float64, p []float64) float64 {
	return poissonMixture(x, p, func(shape float64) float64 { return logGammaDensity(x, shape, 0.5) })
}

// poissonMixture averages exp(logTerm(k/2 + j)) over j from a Poisson distribution with mean delta/2,
// and returns the log. It works outward from the j that contributes most to the density at x.
func poissonMixture(x float64, p []float64, logTerm func(shape float64) float64) float64 {
	const negligible, mostTerms = 40, 1e5
	k, delta := p[0], p[1]
	peak := math.Floor((math.Sqrt(k*k/4+delta*x) - k/2) / 2)
	total := impossible
	add := func(j float64) bool {
		term := logPoisson(j, delta/2) + logTerm(k/2+j)
		total = logAdd(total, term)
		return term > total-negligible
	}
	for i := 0.0; i < mostTerms && add(peak+i); {
		i++
	}
	for i := 1.0; i < mostTerms && i <= peak && add(peak-i); {
		i++
	}
	return total
}

var noncentralT = &scalar{
	signature:  onLine("dnt", one("mean mu", finite), one("precision tau", positive), one("degrees of freedom k", positive)),
	logDensity: logNoncentralT,
	gradient:   byDifferences(logNoncentralT, true, true, false, false),
	draw: func(p []float64, rng *rand.Rand) float64 {
		return normal.draw(p, rng) / math.Sqrt(drawGamma(p[2]/2, rng)*2/p[2])
	},
	typical: location,
	logTails: func(x float64, p []float64) (below, above float64) {
		return symmetricTails(x-p[0], chiMixture(x, p, func(s float64) float64 {
			below, above := normal.logTails(x*s, p)
			if x < p[0] {
				return below
			}
			return above
		}))
	},
}

func logNoncentralT(x float64, p []float64) float64 {
	return chiMixture(x, p, func(s float64) float64 { return math.Log(s) + normal.logDensity(x*s, p) })
}

// chiMixture averages exp(logTerm(s)) over the s whose square is gamma(k/2, k/2), and returns the log.
// It uses the trapezoid rule in log s, on nodes that spread out from the s that contributes most to the density at x.
func chiMixture(x float64, p []float64, logTerm func(s float64) float64) float64 {
	const step, reach = 1.0 / 16, 8
	k, cross, spread := p[2], p[1]*x*p[0], p[2]+p[1]*x*x
	peak := (cross + math.Sqrt(cross*cross+4*spread*(k+1))) / (2 * spread)
	if !positive.allows(peak) {
		return impossible
	}
	width := 1 / math.Sqrt(k+1+spread*peak*peak)
	total := impossible
	for t := -float64(reach); t <= reach; t += step {
		u := math.Log(peak) + width*math.Sinh(t)
		s := math.Exp(u)
		total = logAdd(total, possible(k*u-k*s*s/2+logTerm(s)+math.Log(math.Cosh(t))))
	}
	return total + math.Log(2*step*width) + k/2*math.Log(k/2) - LogGamma(k/2)
}
