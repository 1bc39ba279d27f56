package gridref_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/models"
)

// normalMean is data with unit variance around a mean that has a standard normal prior. All its criteria have closed forms.
type normalMean []float64

func (normalMean) Params() []models.Param { return []models.Param{models.Real("mu")} }
func (m normalMean) Observations() int    { return len(m) }

func (m normalMean) LogDensity(x []float64) (prior, likelihood float64) {
	for _, y := range m {
		likelihood += distuv.UnitNormal.LogProb(y - x[0])
	}
	return distuv.UnitNormal.LogProb(x[0]), likelihood
}

func (m normalMean) LogLikelihoods(dst, x []float64, first int) {
	for i := range dst {
		dst[i] = distuv.UnitNormal.LogProb(m[first+i] - x[0])
	}
}

func (m normalMean) tempered(power float64) (mean, variance float64) {
	variance = 1 / (1 + power*float64(len(m)))
	for _, y := range m {
		mean += power * y * variance
	}
	return mean, variance
}

func (m normalMean) logPredictive(y float64) float64 {
	mean, variance := m.tempered(1)
	return distuv.Normal{Mu: mean, Sigma: math.Sqrt(1 + variance)}.LogProb(y)
}

func (m normalMean) waicTerm(y float64) float64 {
	mean, variance := m.tempered(1)
	return m.logPredictive(y) - (y-mean)*(y-mean)*variance - variance*variance/2
}

func (m normalMean) logEvidence() (sum float64) {
	for i, y := range m {
		sum += m[:i].logPredictive(y)
	}
	return sum
}

func TestCriteriaOfANormalMean(t *testing.T) {
	m := normalMean{0.3, 2.1, -0.4, 1.7, 4}
	result := integrate(t, m, gridref.Options{})
	covers(t, "log evidence", result.LogEvidence, m.logEvidence(), 1e-6)

	waic, err := result.WAIC(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for i, y := range m {
		covers(t, "a term of WAIC", gridref.Estimate{Value: waic.Pointwise[i], Error: waic.PointwiseMCSE[i]}, m.waicTerm(y), 1e-5)
	}

	predicted, err := result.Predictive(t.Context(), normalMean{-2})
	if want := m.logPredictive(-2); err != nil || math.Abs(predicted[0]-want) > 1e-6 {
		t.Errorf("predictive = %v, %v, want %g", predicted, err, want)
	}

	mean, variance := m.tempered(1 / math.Log(5))
	_, atMean := m.LogDensity([]float64{mean})
	wbic, err := gridref.WBIC(t.Context(), m, gridref.Options{})
	if err != nil {
		t.Fatal(err)
	}
	covers(t, "WBIC", wbic, 5*variance/2-atMean, 1e-5)
}

// groups is a normalMean for each group, with the observations dealt to them in turn.
type groups []normalMean

func (g groups) Params() []models.Param { return []models.Param{models.Real("mu").Array(len(g))} }

func (g groups) LogDensity([]float64) (float64, float64) { panic("a grid needs only the factors") }

func (g groups) Factors() []models.Factor {
	factors, dealt := make([]models.Factor, len(g)), 0
	for row := range len(g[0]) {
		for k, m := range g {
			if factors[k].Model = m; row < len(m) {
				factors[k].Observations, dealt = append(factors[k].Observations, dealt), dealt+1
			}
		}
	}
	return factors
}

func TestFactorsAreIntegratedOneByOne(t *testing.T) {
	g := groups{{1, 2, 3}, {}, {-5, -4}}
	for range 2 * gridref.MaxDimension {
		g = append(g, normalMean{0.5})
	}
	result := integrate(t, g, gridref.Options{})
	waic, err := result.WAIC(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	evidence := 0.0
	for k, factor := range g.Factors() {
		mean, variance := g[k].tempered(1)
		matches(t, result.Summaries[k], distuv.Normal{Mu: mean, Sigma: math.Sqrt(variance)}, 1e-6)
		for row, i := range factor.Observations {
			covers(t, "a term of WAIC", gridref.Estimate{Value: waic.Pointwise[i], Error: waic.PointwiseMCSE[i]}, g[k].waicTerm(g[k][row]), 1e-5)
		}
		evidence += g[k].logEvidence()
	}
	covers(t, "log evidence", result.LogEvidence, evidence, 1e-5)
}

// reporting shows a function of the mean, the mean itself, and a new observation.
type reporting struct{ normalMean }

func (reporting) Reported() []models.Param {
	return []models.Param{models.Positive("growth"), models.Real("mu"), models.Real("next")}
}

func (reporting) Report(dst, x []float64, rng *rand.Rand) {
	dst[0], dst[1], dst[2] = math.Exp(x[0]), x[0], x[0]+rng.NormFloat64()
}

func TestReportedQuantities(t *testing.T) {
	m := reporting{normalMean{0.3, 2.1, -0.4}}
	mean, variance := m.tempered(1)
	summaries := integrate(t, m, gridref.Options{}).Reported()
	matches(t, summaries[0], distuv.LogNormal{Mu: mean, Sigma: math.Sqrt(variance)}, 0.5)
	matches(t, summaries[1], distuv.Normal{Mu: mean, Sigma: math.Sqrt(variance)}, 1e-6)
	matches(t, summaries[2], distuv.Normal{Mu: mean, Sigma: math.Sqrt(1 + variance)}, 0.05)
}
