package crosscheck

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// A tally finds the figure that differs most, in units of its joint error.
type tally struct {
	figures int
	worst   float64
	name    string
}

func (c *tally) add(name string, value, mcse float64, exact gridref.Estimate) {
	c.figures++
	if z := math.Abs(value-exact.Value) / math.Hypot(mcse, exact.Error); !(z <= c.worst) {
		c.worst, c.name = z, name
	}
}

// agrees is false for a right sampler about once in 10,000 runs.
func (c *tally) agrees() bool {
	return c.worst < distuv.UnitNormal.Quantile(1-1e-4/2/float64(c.figures))
}

func (c *tally) String() string {
	return fmt.Sprintf("of %d figures, %s differs most, by %.1f joint errors", c.figures, c.name, c.worst)
}

func sample(t *testing.T, m models.Model, method sampler.Method) (*sampler.Result, diagnostics.WAIC) {
	t.Helper()
	result, err := sampler.Run(t.Context(), m, sampler.Options{Method: method, Seed: 1, MaxDraws: 100_000})
	check(t, err)
	logLik, err := result.LogLik()
	check(t, err)
	waic, err := logLik.WAIC(t.Context())
	check(t, err)
	return result, waic
}

// against compares moments, marginals and the terms of WAIC.
func against(grid stored, result *sampler.Result, waic diagnostics.WAIC) *tally {
	c := new(tally)
	for i, name := range result.Names {
		s := result.Summaries[i]
		c.add(name+" mean", s.Mean, s.MCSEMean, grid.Summaries[i].Mean)
		c.add(name+" sd", s.SD, s.MCSESD, grid.Summaries[i].SD)
		for k, decile := range grid.Deciles[i] {
			share, mcse := shareBelow(result.Draws[i], decile)
			// A density is seldom above 1/sd, which turns the quantile's error into one of probability.
			c.add(fmt.Sprint(name, " decile ", k+1), share, mcse, gridref.Estimate{Value: float64(k+1) / 10, Error: min(grid.Summaries[i].Q50.Error/s.SD, 0.01)})
		}
	}
	for i, term := range grid.Pointwise {
		c.add(fmt.Sprint("WAIC term ", i+1), waic.Pointwise[i], waic.PointwiseMCSE[i], term)
	}
	return c
}

func shareBelow(draws diagnostics.Draws, limit float64) (share, mcse float64) {
	below := make(diagnostics.Draws, len(draws))
	for c, chain := range draws {
		below[c] = make([]float64, len(chain))
		for k, value := range chain {
			if value < limit {
				below[c][k] = 1
				share += 1 / float64(len(draws)*len(chain))
			}
		}
	}
	return share, diagnostics.Summarise(below).MCSEMean
}

func TestEverySamplerMatchesTheGrid(t *testing.T) {
	each(t, gridded(), func(t *testing.T, p problem) {
		for _, method := range sampler.Methods() {
			m := p.model(t)
			if _, hasGradient := m.(models.Differentiable); method == "nuts" && !hasGradient {
				continue
			}
			twoModes := p.bases == 2 && p.name != "window300"
			// Local samplers take seconds over two modes, so one such series serves for them.
			if twoModes && method != sampler.Auto && (testing.Short() || p.name != "window30") {
				continue
			}
			result, waic := sample(t, m, method)
			switch c := against(p.stored(t), result, waic); {
			case result.Verdict.Converged && !c.agrees():
				t.Errorf("%s: %v", method, c)
			case !result.Verdict.Converged && (method == sampler.Auto || !twoModes):
				// A local sampler that seldom crosses between modes need only say so.
				t.Errorf("%s: %v", method, result.Verdict.Warnings)
			}
		}
	})
}

func TestAutoMatchesTheProfileReference(t *testing.T) {
	each(t, series("window30", "window300", "plane30", "plane300", "plane3000"), func(t *testing.T, p problem) {
		result, waic := sample(t, p.model(t), sampler.Auto)
		evidence, se, err := result.LogEvidence(t.Context())
		check(t, err)
		c, want := new(tally), p.reference(t)
		for i, s := range result.Summaries {
			c.add(result.Names[i]+" mean", s.Mean, s.MCSEMean, gridref.Estimate{Value: want.Mean[i], Error: want.MeanErr[i]})
			c.add(result.Names[i]+" sd", s.SD, s.MCSESD, gridref.Estimate{Value: want.SD[i], Error: want.SDErr[i]})
		}
		c.add("elpd_waic", waic.ELPD, waic.MCSE, gridref.Estimate{Value: want.ELPD, Error: want.ELPDErr})
		c.add("log evidence", evidence, se, gridref.Estimate{Value: want.Evidence, Error: want.EvidenceErr})
		if !result.Verdict.Converged || !c.agrees() {
			t.Errorf("%v; %v", c, result.Verdict.Warnings)
		}
	})
}

// A tilted model has a term added to its log density, as if a sampler or the model had lost one.
type tilted struct {
	models.Model
	models.Pointwise
	tilt func(m tilted, x []float64) float64
}

func tilt(m models.Model, by func(tilted, []float64) float64) tilted {
	return tilted{m, m.(models.Pointwise), by}
}

func (m tilted) Clone() models.Model { return tilt(models.Private(m.Model), m.tilt) }

func (m tilted) LogDensity(x []float64) (prior, likelihood float64) {
	prior, likelihood = m.Model.LogDensity(x)
	return prior, likelihood + m.tilt(m, x)
}

// withoutJacobian undoes a logistic transform's at the first parameter's lower bound. It stops short of the
// bound itself, since the whole fault leaves a density with no integral, which no sampler would converge on.
func withoutJacobian(m tilted, x []float64) float64 {
	p := m.Params()[0]
	return -math.Log((x[0]-p.Lower)/(p.Upper-p.Lower) + 0.01)
}

// withoutNormaliser multiplies each event's density by V, which it finds from the first event's.
func withoutNormaliser(m tilted, x []float64) float64 {
	events := m.Model.(models.Observed).Data().Columns
	distance := math.Hypot(events[0].Numbers[0]-x[0], events[1].Numbers[0]-x[1])
	var term [1]float64
	m.LogLikelihoods(term[:], x, 0)
	return float64(m.Observations()) * (-0.05*distance - math.Log(10+math.Abs(distance-x[2])) - term[0])
}

func TestWrongSamplersFail(t *testing.T) {
	for name, c := range map[string]struct {
		problem
		fault func(tilted, []float64) float64
	}{
		"profile without a Jacobian": {problem{"window30", 2}, withoutJacobian},
		"spline without a Jacobian":  {problem{name: "flat"}, withoutJacobian},
		"profile without V":          {problem{"window30", 1}, withoutNormaliser},
	} {
		result, waic := sample(t, tilt(c.model(t), c.fault), sampler.Auto)
		if tally := against(c.stored(t), result, waic); tally.agrees() || !result.Verdict.Converged {
			t.Errorf("%s: %v; %v", name, tally, result.Verdict.Warnings)
		}
	}
}
