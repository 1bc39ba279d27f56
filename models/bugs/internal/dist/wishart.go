package dist

import (
	"math"
	"math/rand/v2"
)

// A wishart is the distribution of a precision matrix whose mean is k times the inverse of R.
type wishart struct {
	signature
	*Workshop
	n int
}

func matrixValued(name string, n int, params ...parameter) wishart {
	w := wishart{onLine(name, params...), NewWorkshop(n), n}
	if w.info.Shape, w.info.Domain = square(n), PositiveDefinite; n == 1 {
		w.info.Lower = fixed(0)
	}
	return w
}

func newWishart(shapes [][]int) (Distribution, error) {
	n := extent(shapes, 0)
	freedom := rule{math.Nextafter(float64(n-1), infinity), math.MaxFloat64, false, "must exceed the number of rows less one"}
	w := matrixValued("dwish", n, parameter{"scale matrix R", finite, n * n}, one("degrees of freedom k", freedom))
	return &w, w.fit(shapes, 0)
}

// logConstant returns the log of the part of the normalising constant that depends only on k, and its derivative.
func (w *wishart) logConstant(k float64) (value, slope float64) {
	n := float64(w.n)
	value, slope = -n*k/2*math.Ln2-n*(n-1)/4*logPi, -n/2*math.Ln2
	for i := range w.n {
		half := (k - float64(i)) / 2
		value, slope = value-LogGamma(half), slope-Digamma(half)/2
	}
	return value, slope
}

// logDet is NaN unless a is positive definite. If dst is not nil, it is set to the inverse of a times a weight.
func (w *wishart) logDet(a, dst []float64, weight float64) float64 {
	c, ok := w.Factor(a)
	defer w.Release(c)
	if !ok {
		return math.NaN()
	}
	if dst != nil {
		c.Inverse(dst)
		for i := range dst {
			dst[i] *= weight
		}
	}
	return c.LogDet()
}

func (w *wishart) LogDensity(x, p []float64) float64 {
	if !w.valid(p) {
		return impossible
	}
	r, k := p[:len(x)], p[len(x)]
	constant, _ := w.logConstant(k)
	return possible(constant + ((k-float64(w.n)-1)*w.logDet(x, nil, 0)+k*w.logDet(r, nil, 0)-dot(r, x))/2)
}

func (w *wishart) Gradient(dx, dp, x, p []float64) {
	r, k := p[:len(x)], p[len(x)]
	_, slope := w.logConstant(k)
	dp[len(x)] = slope + (w.logDet(x, dx, (k-float64(w.n)-1)/2)+w.logDet(r, dp[:len(x)], k/2))/2
	for i := range x {
		dx[i] -= r[i] / 2
		dp[i] -= x[i] / 2
	}
}

func (w *wishart) Draw(x, p []float64, rng *rand.Rand) {
	if fill(x, math.NaN()); w.valid(p) {
		w.draw(x, p[:len(x)], p[len(x)], rng)
	}
}

// draw adds up the outer products of the columns of Bartlett's factor. x may be r.
func (w *wishart) draw(x, r []float64, k float64, rng *rand.Rand) {
	c, ok := w.Factor(r)
	defer w.Release(c)
	if fill(x, math.NaN()); !ok {
		return
	}
	clear(x)
	for j := range w.n {
		column := c.work
		clear(column[:j])
		column[j] = math.Sqrt(2 * drawGamma((k-float64(j))/2, rng))
		for i := j + 1; i < w.n; i++ {
			column[i] = rng.NormFloat64()
		}
		c.solveTransposed(column)
		for i := range x {
			x[i] += column[i%w.n] * column[i/w.n]
		}
	}
}

func (w *wishart) Typical(x, p []float64) {
	if fill(x, math.NaN()); w.valid(p) {
		w.logDet(p[:len(x)], x, p[len(x)])
	}
}

func (w *wishart) Explain(x, p []float64) string {
	return explain(w.LogDensity(x, p), w.brokenRule(p), w.indefinite("scale matrix R", p[:len(x)]), w.indefinite("value", x))
}

// A scaledWishart is Huang and Wand's (2013) precision matrix, whose standard deviations are half-t.
// It is Wishart on df+n-1 degrees of freedom with a diagonal R, each element of which is 2 df times gamma(1/2, 1/s²).
type scaledWishart struct{ wishart }

func newScaledWishart(shapes [][]int) (Distribution, error) {
	n := extent(shapes, 0)
	w := &scaledWishart{matrixValued("dscaled.wishart", n, parameter{"scales s", positive, n}, one("degrees of freedom df", positive))}
	return w, w.fit(shapes)
}

func (w *scaledWishart) LogDensity(x, p []float64) float64 {
	if !w.valid(p) {
		return impossible
	}
	df := p[w.n]
	k := df + float64(w.n) - 1
	total, _ := w.logConstant(k)
	total += (df - 2) / 2 * w.logDet(x, nil, 0)
	for i, s := range p[:w.n] {
		total += k/2*math.Log(2*df) - math.Log(s) - logPi/2 + LogGamma((k+1)/2) - (k+1)/2*math.Log(df*x[i+i*w.n]+1/(s*s))
	}
	return possible(total)
}

func (w *scaledWishart) Gradient(dx, dp, x, p []float64) {
	df := p[w.n]
	k := df + float64(w.n) - 1
	_, slope := w.logConstant(k)
	slope += w.logDet(x, dx, (df-2)/2) / 2
	for i, s := range p[:w.n] {
		diagonal := x[i+i*w.n]
		rate := df*diagonal + 1/(s*s)
		pull := (k + 1) / 2 / rate
		dx[i+i*w.n] -= pull * df
		dp[i] = (2*pull/(s*s) - 1) / s
		slope += (math.Log(2*df/rate)+k/df+Digamma((k+1)/2))/2 - pull*diagonal
	}
	dp[w.n] = slope
}

func (w *scaledWishart) Draw(x, p []float64, rng *rand.Rand) {
	if fill(x, math.NaN()); !w.valid(p) {
		return
	}
	clear(x)
	df := p[w.n]
	for i, s := range p[:w.n] {
		x[i+i*w.n] = 2 * df * s * s * drawGamma(0.5, rng)
	}
	w.draw(x, x, df+float64(w.n)-1, rng)
}

func (w *scaledWishart) Typical(x, p []float64) {
	if fill(x, math.NaN()); w.valid(p) {
		clear(x)
		for i, s := range p[:w.n] {
			x[i+i*w.n] = 1 / (s * s)
		}
	}
}

func (w *scaledWishart) Explain(x, p []float64) string {
	return explain(w.LogDensity(x, p), w.brokenRule(p), w.indefinite("value", x))
}
