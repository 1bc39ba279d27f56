package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A reading is what mcmc and the scripts in testdata/draws all say of some draws.
type reading struct {
	Chains, Draws int
	Parameters    []struct {
		Name           string
		Mean, SD, RHat float64
		Bulk           float64 `json:"ess_bulk"`
		Tail           float64 `json:"ess_tail"`
	}
	LOO      float64 `json:"elpd_loo"`
	Criteria *reading
}

// slack is how far elpd_loo, and tail ESS as a share, may differ by more than rounding.
type slack struct {
	loo, tail float64
	// unmixedESS leaves out the ESS of a quantity whose chains have not mixed.
	unmixedESS bool
}

// TestOtherToolsReadTheDraws needs python with ArviZ and CmdStanPy, and Rscript with posterior and loo, on PATH.
func TestOtherToolsReadTheDraws(t *testing.T) {
	if testing.Short() {
		t.Skip("the other tools are slow to start")
	}
	const scripts = "../../testdata/draws/"
	readers := map[string]struct {
		probe, read []string
		slack
	}{
		// ArviZ is told to take the draws as independent in LOO.
		"ArviZ": {[]string{"python", "-c", "import importlib.util as u; assert u.find_spec('arviz')"}, []string{"python", scripts + "read.py", "arviz"}, slack{loo: 0.02}},
		// CmdStan has no LOO, and its ESS departs from that of the other two where draws tie at a quantile or chains have not mixed.
		"CmdStanPy": {[]string{"python", "-c", "import cmdstanpy; cmdstanpy.cmdstan_path()"}, []string{"python", scripts + "read.py", "cmdstanpy"}, slack{math.Inf(1), 0.1, true}},
		"posterior": {[]string{"Rscript", "-e", "find.package(c('posterior', 'loo', 'jsonlite'))"}, []string{"Rscript", scripts + "read.R"}, slack{}},
	}
	for name, reader := range readers {
		t.Run(name, func(t *testing.T) {
			if exec.Command(reader.probe[0], reader.probe[1:]...).Run() != nil {
				t.Skip("it is not installed")
			}
			for _, flags := range []string{"--sampler auto --thin 2", "--sampler nuts"} {
				dir := t.TempDir()
				var stdout, stderr bytes.Buffer
				if status := execute(t.Context(), append(strings.Fields("run profile --draws 500 --json "+flags), "--out", dir), &stdout, &stderr); status != exitDone && status != exitUntrusted {
					t.Fatal(&stderr)
				}
				files, _ := filepath.Glob(dir + "/draws/*.csv")
				cmd := exec.Command(reader.read[0], append(reader.read[1:], files...)...)
				cmd.Stderr = &stderr
				output, err := cmd.Output()
				var ours, theirs reading
				if err != nil || json.Unmarshal(stdout.Bytes(), &ours) != nil || json.Unmarshal(output, &theirs) != nil {
					t.Fatalf("%s: %v\n%s%s", flags, err, output, &stderr)
				}
				agree(t, flags, ours, theirs, reader.slack)
			}
		})
	}
}

func agree(t *testing.T, what string, ours, theirs reading, allowed slack) {
	const rounding = 1e-6
	if ours.Chains != theirs.Chains || ours.Draws != theirs.Draws || len(ours.Parameters) != len(theirs.Parameters) {
		t.Fatalf("%s: they read %+v", what, theirs)
	}
	worst := 0.0
	for _, p := range ours.Parameters {
		differs := math.Inf(1)
		for _, q := range theirs.Parameters {
			if allowed.unmixedESS && p.RHat > 1.01 {
				q.Bulk, q.Tail = p.Bulk, p.Tail
			}
			if p.Name == q.Name {
				differs = max(math.Abs(p.Mean/q.Mean-1), math.Abs(p.SD/q.SD-1), math.Abs(p.RHat/q.RHat-1), math.Abs(p.Bulk/q.Bulk-1), math.Abs(p.Tail/q.Tail-1)-allowed.tail)
			}
		}
		if worst = max(worst, differs); !(differs < rounding) {
			t.Errorf("%s: we say %+v, and they %+v", what, p, theirs.Parameters)
		}
	}
	if !(math.Abs(ours.Criteria.LOO-theirs.LOO) <= rounding+allowed.loo) {
		t.Errorf("%s: our elpd_loo is %g, and theirs %g", what, ours.Criteria.LOO, theirs.LOO)
	}
	t.Logf("%s: summaries differ by %.1g at most; elpd_loo is %.9g against %.9g", what, worst, ours.Criteria.LOO, theirs.LOO)
}
