package sampler

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
)

// counts has Poisson data, whose rate has a Gamma(2, 3) prior. So evidence and WBIC have closed forms.
type counts []float64

const priorShape, priorRate = 2, 3

func (counts) Params() []models.Param { return []models.Param{models.Positive("rate")} }
func (m counts) Observations() int    { return len(m) }

func (m counts) LogDensity(x []float64) (prior, likelihood float64) {
	total, constant := m.sums()
	return distuv.Gamma{Alpha: priorShape, Beta: priorRate}.LogProb(x[0]), total*math.Log(x[0]) - float64(len(m))*x[0] + constant
}

func (m counts) LogLikelihoods(dst, x []float64, first int) {
	for i := range dst {
		dst[i] = distuv.Poisson{Lambda: x[0]}.LogProb(m[first+i])
	}
}

func (m counts) Gradient(dst, x []float64) (prior, likelihood float64) {
	total, _ := m.sums()
	dst[0] = (priorShape-1+total)/x[0] - priorRate - float64(len(m))
	return m.LogDensity(x)
}

func (m counts) sums() (total, constant float64) {
	for _, y := range m {
		total, constant = total+y, constant-logGamma(y+1)
	}
	return total, constant
}

// temperable adds the gradient of the prior.
type temperable struct{ counts }

func (temperable) PriorGradient(dst, x []float64) { dst[0] = (priorShape-1)/x[0] - priorRate }

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

var someCounts = counts{3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8}

func TestEvidence(t *testing.T) {
	total, constant := someCounts.sums()
	shape, rate := priorShape+total, priorRate+float64(len(someCounts))
	want := constant + priorShape*math.Log(priorRate) - logGamma(priorShape) + logGamma(shape) - shape*math.Log(rate)
	got, se, err := mustRun(t, someCounts, Options{}).LogEvidence(t.Context())
	if err != nil || !(math.Abs(got-want) < maxError*se && se < 0.01) {
		t.Errorf("the log evidence is %.4f ± %.4f, not %.4f: %v", got, se, want, err)
	}
}

func TestWBIC(t *testing.T) {
	total, constant := someCounts.sums()
	n := float64(len(someCounts))
	exact := func(power float64) float64 {
		shape, rate := priorShape+power*total, priorRate+power*n
		return -(total*(mathext.Digamma(shape)-math.Log(rate)) - n*shape/rate + constant)
	}
	for _, method := range Methods() {
		for _, model := range []models.Model{someCounts, temperable{someCounts}} {
			got, se, err := WBIC(t.Context(), model, Options{Method: method})
			if want := exact(diagnostics.WBICTemperature(len(someCounts))); err != nil || !(math.Abs(got-want) < maxError*se) {
				t.Errorf("%s, %T: WBIC is %.3f ± %.3f, not %.3f: %v", method, model, got, se, want, err)
			}
			if math.Abs(got-exact(1)) < maxError*se {
				t.Errorf("%s: the test could not tell a run that is not tempered", method)
			}
		}
	}
}

func TestWBICLeavesJournalsAlone(t *testing.T) {
	want, _, err := WBIC(t.Context(), someCounts, Options{})
	if err != nil {
		t.Fatal(err)
	}
	options, journals := journalled(Options{}, memoryJournal{})
	length := mustRun(t, someCounts, options).Length
	if got, _, err := WBIC(t.Context(), someCounts, options); err != nil || got != want || len(journals[0].rows) != length {
		t.Errorf("WBIC is %g, not %g, and a journal went from %d to %d rows: %v", got, want, length, len(journals[0].rows), err)
	}
}

// brokenTerms samples well, but cannot give its observations' terms.
type brokenTerms struct{ models.Model }

func (brokenTerms) Observations() int                    { return 1000 }
func (brokenTerms) LogLikelihoods(_, _ []float64, _ int) { panic("no such observation") }

func TestPanicInCriteriaIsAnError(t *testing.T) {
	logLik, err := mustRun(t, brokenTerms{unitNormals(1)}, Options{Draws: 100}).LogLik()
	if err == nil {
		_, _, err = logLik.Criteria(t.Context())
	}
	if err == nil || !strings.Contains(err.Error(), "no such observation") {
		t.Errorf("the error is %v", err)
	}
}
