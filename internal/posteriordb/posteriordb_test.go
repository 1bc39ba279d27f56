package posteriordb_test

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/posteriordb"
	"github.com/mcmc/mcmc/models/modeltest"
	"github.com/mcmc/mcmc/sampler"
)

// referenceDraws is how many draws, as good as independent, the references sum up.
const referenceDraws = 10_000

func TestDefaultsAgreeWithTheReferences(t *testing.T) {
	if os.Getenv("MCMC_SHARED") == "" {
		t.Skip("MCMC_SHARED is not set")
	}
	files, _ := filepath.Glob(filepath.Join(os.Getenv("MCMC_SHARED"), "reference/posteriordb/*/reference.csv"))
	if len(files) != 6 {
		t.Fatalf("found %d references, not 6", len(files))
	}
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			model, err := posteriordb.Load(filepath.Dir(file))
			if err != nil {
				t.Fatal(err)
			}
			if err := modeltest.Check(model); err != nil {
				t.Error(err)
			}
			runs := []sampler.Options{{}, {Seed: 1}, {Seed: 2}, {Method: sampler.NUTS}}
			if testing.Short() {
				runs = runs[:1]
			}
			worst := 0.0
			for _, options := range runs {
				result, err := sampler.Run(t.Context(), model, options)
				if err != nil {
					t.Fatal(err)
				}
				if !result.Mixed || options.Method == "" && !result.Verdict.Converged {
					t.Errorf("%s: %q", result.Description, result.Verdict.Warnings)
				}
				worst = max(worst, largestError(t, result, file))
			}
			if t.Logf("the largest error is %.1f standard errors", worst); !(worst < 4.5) {
				t.Fail()
			}
		})
	}
}

// largestError holds each mean and quantile to the reference, in the Monte Carlo errors of both.
func largestError(t *testing.T, result *sampler.Result, path string) (worst float64) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		column := func(name string) float64 {
			value, err := strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)
			if err != nil {
				t.Fatal(err)
			}
			return value
		}
		i := slices.Index(result.Names, row[0])
		s := result.Summaries[i]
		worst = max(worst, math.Abs(s.Mean-column("mean"))/math.Hypot(s.MCSEMean, column("mcse_mean")))
		for name, p := range map[string]float64{"q5": 0.05, "q50": 0.5, "q95": 0.95} {
			below := diagnostics.Summarise(indicators(result.Draws[i], column(name)))
			worst = max(worst, math.Abs(below.Mean-p)/math.Sqrt(p*(1-p))/math.Hypot(below.MCSEMean/below.SD, 1/math.Sqrt(referenceDraws)))
		}
	}
	return worst
}

func indicators(draws diagnostics.Draws, limit float64) (below diagnostics.Draws) {
	for c, chain := range draws {
		below = append(below, make([]float64, len(chain)))
		for i, x := range chain {
			if x < limit {
				below[c][i] = 1
			}
		}
	}
	return below
}
