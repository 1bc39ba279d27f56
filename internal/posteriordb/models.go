package posteriordb

import (
	"math"
	"math/rand/v2"

	"github.com/mcmc/mcmc/models"
)

// A regression is linear, with normal errors. Its last parameter is their standard deviation.
type regression struct {
	rows   [][]float64
	y      []float64
	priors []prior
	params []models.Param
}

func newRegression(rows [][]float64, y []float64, priors []prior, coefficients ...models.Param) *regression {
	return &regression{rows, y, priors, append(coefficients, models.Positive("sigma"))}
}

func (m *regression) Params() []models.Param                    { return m.params }
func (m *regression) Clone() models.Model                       { return m }
func (m *regression) LogDensity(x []float64) (float64, float64) { return m.Gradient(nil, x) }

// Gradient skips the slopes if dst is nil, as do those below.
func (m *regression) Gradient(dst, x []float64) (prior, likelihood float64) {
	prior = sumPriors(dst, m.priors, x)
	last := len(x) - 1
	n, precision, squares := float64(len(m.y)), 1/(x[last]*x[last]), 0.0
	for i, row := range m.rows {
		residual := m.y[i]
		for j, value := range row {
			residual -= value * x[j]
		}
		if squares += residual * residual; dst != nil {
			for j, value := range row {
				dst[j] += precision * residual * value
			}
		}
	}
	if dst != nil {
		dst[last] += (precision*squares - n) / x[last]
	}
	return prior, -n*(math.Log(x[last])+logRootTwoPi) - precision*squares/2
}

// schools is the non-centred form of Rubin's eight schools.
type schools struct {
	y, sigma []float64
	// logScale is the sum of the logarithms of sigma.
	logScale float64
}

func newSchools(y, sigma []float64) schools {
	m := schools{y: y, sigma: sigma}
	for _, sd := range sigma {
		m.logScale += math.Log(sd)
	}
	return m
}

var schoolPriors = []prior{normal(0, 5), half(cauchy(5))}

func (m schools) Params() []models.Param {
	return []models.Param{models.Real("mu"), models.Positive("tau"), models.Real("z").Array(len(m.y))}
}

func (m schools) Clone() models.Model                       { return m }
func (m schools) LogDensity(x []float64) (float64, float64) { return m.Gradient(nil, x) }

func (m schools) Gradient(dst, x []float64) (prior, likelihood float64) {
	prior = sumPriors(dst, schoolPriors, x)
	mu, tau := x[0], x[1]
	for j, z := range x[2:] {
		residual := (m.y[j] - mu - tau*z) / m.sigma[j]
		prior -= z*z/2 + logRootTwoPi
		if likelihood -= residual*residual/2 + logRootTwoPi; dst != nil {
			pull := residual / m.sigma[j]
			dst[0], dst[1], dst[2+j] = dst[0]+pull, dst[1]+pull*z, pull*tau-z
		}
	}
	return prior, likelihood - m.logScale
}

func (m schools) Reported() []models.Param {
	return append(m.Params()[:2], models.Real("theta").Array(len(m.y)))
}

func (m schools) Report(dst, x []float64, _ *rand.Rand) {
	copy(dst, x[:2])
	for j, z := range x[2:] {
		dst[2+j] = x[0] + x[1]*z
	}
}

// twoNormals is a mixture whose means are in order.
type twoNormals []float64

var mixturePriors = []prior{normal(0, 2), half(normal(0, 2)), half(normal(0, 2)), half(normal(0, 2)), betaFiveFive}

func betaFiveFive(p float64) (logDensity, slope float64) {
	return math.Log(630) + 4*math.Log(p*(1-p)), 4/p - 4/(1-p)
}

func (m twoNormals) Params() []models.Param {
	return []models.Param{models.Real("mu").Array(2), models.Positive("sigma").Array(2), models.Bounded("theta", 0, 1)}
}

func (m twoNormals) Clone() models.Model                       { return m }
func (m twoNormals) LogDensity(x []float64) (float64, float64) { return m.Gradient(nil, x) }

func (m twoNormals) Gradient(dst, x []float64) (prior, likelihood float64) {
	if x[0] >= x[1] {
		return math.Inf(-1), 0
	}
	prior = sumPriors(dst, mixturePriors, x)
	theta := x[4]
	peakA, peakB := math.Log(theta/x[2])-logRootTwoPi, math.Log((1-theta)/x[3])-logRootTwoPi
	perA, perB := 1/x[2], 1/x[3]
	for _, y := range m {
		za, zb := (y-x[0])*perA, (y-x[1])*perB
		a, b := peakA-za*za/2, peakB-zb*zb/2
		odds := math.Exp(-math.Abs(a - b))
		if likelihood += max(a, b) + math.Log(1+odds); dst != nil {
			shareA, shareB := 1/(1+odds), odds/(1+odds)
			if a < b {
				shareA, shareB = shareB, shareA
			}
			dst[0] += shareA * za * perA
			dst[1] += shareB * zb * perB
			dst[2] += shareA * (za*za - 1) * perA
			dst[3] += shareB * (zb*zb - 1) * perB
			dst[4] += shareA/theta - shareB/(1-theta)
		}
	}
	return prior, likelihood
}
