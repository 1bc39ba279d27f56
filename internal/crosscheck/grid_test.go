package crosscheck

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/gridref"
)

var update = flag.Bool("update", false, "write the grid's results to testdata/grid")

// stored is what the samplers are held to.
type stored struct {
	Summaries []gridref.Summary
	// Deciles holds nine for each parameter.
	Deciles     [][]float64
	LogEvidence gridref.Estimate
	ELPD        gridref.Estimate
	Pointwise   []gridref.Estimate
}

func (p problem) file() string { return "grid/" + p.String() + ".json" }

func (p problem) stored(t *testing.T) (s stored) {
	t.Helper()
	readJSON(t, p.file(), &s)
	return s
}

func (p problem) integrate(t *testing.T) stored {
	result, err := gridref.Integrate(t.Context(), p.model(t), gridref.Options{})
	check(t, err)
	waic, err := result.WAIC(t.Context())
	check(t, err)
	if !result.Converged {
		t.Errorf("the grid did not converge: its error is %g", result.Error)
	}
	s := stored{Summaries: result.Summaries, LogEvidence: result.LogEvidence, ELPD: gridref.Estimate{Value: waic.ELPD, Error: waic.MCSE}}
	for i := range result.Names {
		s.Deciles = append(s.Deciles, nil)
		for k := range 9 {
			s.Deciles[i] = append(s.Deciles[i], result.Posterior().Quantile(i, float64(k+1)/10))
		}
	}
	for i, term := range waic.Pointwise {
		s.Pointwise = append(s.Pointwise, gridref.Estimate{Value: term, Error: waic.PointwiseMCSE[i]})
	}
	return s
}

func (s stored) estimates() []gridref.Estimate {
	all := append([]gridref.Estimate{s.LogEvidence, s.ELPD}, s.Pointwise...)
	for _, p := range s.Summaries {
		all = append(all, p.Mean, p.SD, p.Q5, p.Q50, p.Q95)
	}
	return all
}

func TestGridIsAsStored(t *testing.T) {
	each(t, gridded(), func(t *testing.T, p problem) {
		if testing.Short() && p.bases == 2 {
			t.Skip("six dimensions")
		}
		now := p.integrate(t)
		if *update {
			content, err := json.Marshal(now)
			check(t, err)
			check(t, os.WriteFile(testdata+p.file(), append(content, '\n'), 0o666))
		}
		was := p.stored(t).estimates()
		for k, figure := range now.estimates() {
			if !(math.Abs(figure.Value-was[k].Value) <= was[k].Error/4) {
				t.Errorf("figure %d is %+v, but was %+v", k, figure, was[k])
			}
		}
	})
}

// holds checks a figure against a reference: within a limit, and within the errors of both.
func holds(t *testing.T, what string, got gridref.Estimate, want, wantErr, limit float64) {
	t.Helper()
	// The reference's standard errors come from eight replicates.
	reach := distuv.StudentsT{Sigma: 1, Nu: 7}.Quantile(0.9995)
	if gap := math.Abs(got.Value - want); !(gap <= limit && gap <= got.Error+reach*wantErr) {
		t.Errorf("%s = %.6f ± %.2g, want %.6f ± %.2g, within %.2g", what, got.Value, got.Error, want, wantErr, limit)
	}
}

func TestGridMatchesTheProfileReference(t *testing.T) {
	each(t, series("window30", "plane30", "window300"), func(t *testing.T, p problem) {
		got, want := p.stored(t), p.reference(t)
		for i, s := range got.Summaries {
			holds(t, "mean", s.Mean, want.Mean[i], want.MeanErr[i], 0.01*want.SD[i])
			holds(t, "sd", s.SD, want.SD[i], want.SDErr[i], 0.03*want.SD[i])
		}
		holds(t, "elpd_waic", got.ELPD, want.ELPD, want.ELPDErr, 0.03)
		holds(t, "log evidence", got.LogEvidence, want.Evidence, want.EvidenceErr, 0.02)
		for i, term := range want.Pointwise {
			holds(t, "a term of WAIC", got.Pointwise[i], term, want.PointwiseErr[i], 0.005)
		}
		if want.WBIC != 0 && !testing.Short() {
			wbic, err := gridref.WBIC(t.Context(), p.model(t), gridref.Options{})
			check(t, err)
			holds(t, "WBIC", wbic, want.WBIC, want.WBICErr, 0.05)
		}
	})
}

// With one base a far finer grid is cheap, and is a sharper test of the errors than the reference is.
func TestErrorsCoverAFinerGrid(t *testing.T) {
	each(t, []problem{{"window30", 1}, {"plane30", 1}}, func(t *testing.T, p problem) {
		fine, err := gridref.Integrate(t.Context(), p.model(t), gridref.Options{Nodes: 160})
		check(t, err)
		got := p.stored(t)
		got.ELPD, got.Pointwise = gridref.Estimate{}, nil
		exact := stored{Summaries: fine.Summaries, LogEvidence: fine.LogEvidence}.estimates()
		for k, figure := range got.estimates() {
			if !(math.Abs(figure.Value-exact[k].Value) <= figure.Error+exact[k].Error) {
				t.Errorf("figure %d is %+v, but %+v on the finer grid", k, figure, exact[k])
			}
		}
	})
}

func TestGridMatchesTheSplineReference(t *testing.T) {
	var expected struct {
		Posteriors map[string]struct {
			Mean, SD, Mode float64
			LogEvidence    float64 `json:"log_evidence"`
		}
	}
	readJSON(t, "spline/expected.json", &expected)
	if len(expected.Posteriors) != 2 {
		t.Fatalf("%d references", len(expected.Posteriors))
	}
	for name, want := range expected.Posteriors {
		got := problem{name: name}.stored(t)
		s := got.Summaries[0]
		for _, ratio := range []float64{s.Mean.Value / want.Mean, s.SD.Value / want.SD, s.Mode / want.Mode, math.Exp(got.LogEvidence.Value - want.LogEvidence)} {
			if !(math.Abs(ratio-1) < 1e-4) {
				t.Errorf("%s: got %+v and %+v, want %+v", name, s, got.LogEvidence, want)
			}
		}
	}
}
