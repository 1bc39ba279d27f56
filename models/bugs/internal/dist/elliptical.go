package dist

import (
	"math"
	"math/rand/v2"
)

// An elliptical is a multivariate normal or t distribution.
type elliptical struct {
	signature
	*Workshop
	n int
	// byCovariance says that the matrix is a covariance and not a precision.
	byCovariance bool
	// heavy says that the last parameter is the degrees of freedom of a t distribution.
	heavy bool
}

func newElliptical(name string) Family {
	return func(shapes [][]int) (Distribution, error) {
		n := extent(shapes, 0)
		e := &elliptical{
			signature: onLine(name, parameter{"means mu", finite, n}, parameter{"precision matrix Omega", finite, n * n}),
			Workshop:  NewWorkshop(n), n: n, byCovariance: name == "dmnorm.vcov", heavy: name == "dmt",
		}
		e.info.Shape = vector(n)
		if e.byCovariance {
			e.params[1].name = "covariance matrix Sigma"
		}
		if e.heavy {
			e.params = append(e.params, one("degrees of freedom k", positive))
		}
		return e, e.fit(shapes, 1)
	}
}

func (e *elliptical) matrix(p []float64) []float64 { return p[e.n : e.n+e.n*e.n] }

// whiten leaves x in c.work as independent standard deviates, and returns the sum of their squares.
func (e *elliptical) whiten(c *Cholesky, x, p []float64) float64 {
	for i := range x {
		c.work[i] = x[i] - p[i]
	}
	if e.byCovariance {
		c.solve(c.work)
	} else {
		c.multiplyTransposed(c.work)
	}
	return dot(c.work, c.work)
}

func (e *elliptical) LogDensity(x, p []float64) float64 {
	c, ok := e.Factor(e.matrix(p))
	defer e.Release(c)
	if !ok || !e.valid(p) {
		return impossible
	}
	n, distance, logDet := float64(e.n), e.whiten(c, x, p), c.LogDet()
	if e.byCovariance {
		logDet = -logDet
	}
	if k := p[len(p)-1]; e.heavy {
		return possible(logRising(k/2, n/2) + (logDet-n*math.Log(k*math.Pi)-(k+n)*math.Log1p(distance/k))/2)
	}
	return possible((logDet - n*logTwoPi - distance) / 2)
}

func (e *elliptical) Gradient(dx, dp, x, p []float64) {
	c, _ := e.Factor(e.matrix(p))
	defer e.Release(c)
	distance, weight := e.whiten(c, x, p), 1.0
	if n, k := float64(e.n), p[len(p)-1]; e.heavy {
		weight = (k + n) / (k + distance)
		dp[len(p)-1] = (logRisingSlope(k/2, n/2) - math.Log1p(distance/k) + (weight*distance-n)/k) / 2
	}
	// The precision times the residual is the pull on the mean.
	if e.byCovariance {
		c.solveTransposed(c.work)
	} else {
		c.multiply(c.work)
	}
	outer, half := c.work, -0.5
	for i := range x {
		dp[i], dx[i] = weight*c.work[i], -weight*c.work[i]
		if !e.byCovariance {
			outer[i], half = x[i]-p[i], 0.5
		}
	}
	dMatrix := e.matrix(dp)
	c.Inverse(dMatrix)
	for j := range x {
		column := dMatrix[j*e.n:]
		for i := range x {
			column[i] = half * (column[i] - weight*outer[i]*outer[j])
		}
	}
}

func (e *elliptical) Draw(x, p []float64, rng *rand.Rand) {
	c, ok := e.Factor(e.matrix(p))
	defer e.Release(c)
	if fill(x, math.NaN()); !ok || !e.valid(p) {
		return
	}
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	if e.byCovariance {
		c.multiply(x)
	} else {
		c.solveTransposed(x)
	}
	scale := 1.0
	if k := p[len(p)-1]; e.heavy {
		scale = math.Sqrt(k / 2 / drawGamma(k/2, rng))
	}
	for i := range x {
		x[i] = p[i] + scale*x[i]
	}
}

func (e *elliptical) Typical(x, p []float64) {
	if fill(x, math.NaN()); e.valid(p) && e.isDefinite(e.matrix(p)) {
		copy(x, p)
	}
}

func (e *elliptical) Explain(x, p []float64) string {
	return explain(e.LogDensity(x, p), e.brokenRule(p), e.indefinite(e.params[1].name, e.matrix(p)))
}

// indefinite is empty unless a matrix breaks the rule that it names.
func (w *Workshop) indefinite(name string, a []float64) string {
	if w.isDefinite(a) {
		return ""
	}
	return "the " + name + " must be symmetric and positive definite"
}
