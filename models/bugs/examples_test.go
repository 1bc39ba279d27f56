package bugs_test

import (
	"encoding/csv"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/bugs"
	"github.com/mcmc/mcmc/sampler"
)

// recorded returns the rows of one of JAGS's tables of results.
func recorded(t *testing.T, name string) [][]string {
	file, err := os.Open("../../testdata/bugs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

var (
	scriptComment = regexp.MustCompile(`(?s)/\*.*?\*/`)
	scriptCommand = regexp.MustCompile(`(?m)^\s*(model|data|inits|parameters|monitor)(?: in)? +"?([^"\s]+?)"?\s*(?:,\s*thin.*)?$`)
)

// classicExample builds the model that a JAGS script names, with its data, starting values and monitors.
func classicExample(t *testing.T, name, modelFile string) models.Model {
	root := os.Getenv("MCMC_BUGS_EXAMPLES")
	if root == "" {
		t.Skip("MCMC_BUGS_EXAMPLES does not name the folder of classic examples")
	}
	folder := filepath.Join(root, path.Dir(modelFile))
	script, err := os.ReadFile(filepath.Join(folder, path.Base(name)+".cmd"))
	if err != nil {
		t.Fatal(err)
	}
	settings := models.Settings{Values: map[string]string{}, Files: map[string]models.File{}}
	for _, match := range scriptCommand.FindAllStringSubmatch(scriptComment.ReplaceAllString(string(script), ""), -1) {
		switch option, word := strings.Replace(match[1], "parameters", "inits", 1), match[2]; {
		case word == "deviance" || word == "ice-inits.R": // JAGS refuses those starting values
		case option == "monitor":
			settings.Values[option] += word + ","
		default:
			if settings.Files[option], err = table.ReadFile(filepath.Join(folder, word)); err != nil {
				t.Fatal(err)
			}
		}
	}
	model, err := bugs.Family().Build(settings)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestClassicExamplesRun(t *testing.T) {
	reference := recorded(t, "reference.csv")
	for _, row := range recorded(t, "speed.csv") {
		t.Run(row[0], func(t *testing.T) {
			result, err := sampler.Run(t.Context(), classicExample(t, row[0], row[1]), sampler.Options{Seed: 1, Chains: 1, Warmup: 5, Draws: 5})
			if err != nil {
				t.Fatal(err)
			}
			for _, r := range reference {
				if r[0] == row[0] && !slices.Contains(result.Names, r[3]) {
					t.Errorf("%s is not reported", r[3])
				}
			}
		})
	}
}

// The whole suite is held to JAGS by bench/bugs. These are quick, and between them use most of the language.
func TestClassicExamplesAgreeWithJAGS(t *testing.T) {
	quick := strings.Fields("asia/test2 beetles/test3 birats/test2 dyes/test1 equiv/test2 eyes/test1 hearts/test1 jaw/test2 line/test1 pump/test1 rats/test2 seeds/test1")
	if testing.Short() {
		quick = quick[:2]
	}
	reference := recorded(t, "reference.csv")
	for _, name := range quick {
		t.Run(name, func(t *testing.T) {
			rows := slices.DeleteFunc(slices.Clone(reference), func(r []string) bool { return r[0] != name })
			result, err := sampler.Run(t.Context(), classicExample(t, name, rows[0][1]), sampler.Options{Seed: 1})
			if err != nil {
				t.Fatal(err)
			}
			if !result.Verdict.Converged {
				t.Errorf("not converged: %v", result.Verdict.Warnings)
			}
			for _, r := range rows {
				s := result.Summaries[slices.Index(result.Names, r[3])]
				if errors := errorsApart(s, r[4], r[6]); !(errors < 4) {
					t.Errorf("%s has the mean %g, which is %.1f errors from %s", r[3], s.Mean, errors, r[4])
				}
			}
		})
	}
}

// errorsApart measures a difference of means in joint Monte Carlo errors.
func errorsApart(s diagnostics.Summary, mean, mcse string) float64 {
	m, _ := strconv.ParseFloat(mean, 64)
	e, _ := strconv.ParseFloat(mcse, 64)
	return math.Abs(s.Mean-m) / math.Hypot(s.MCSEMean, e)
}
