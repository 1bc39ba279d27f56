package crosscheck

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/profile"
	"github.com/mcmc/mcmc/models/spline"
)

const testdata = "../../testdata/"

// A problem is a series of the preset profile model with its number of bases, or an example of the spline model.
type problem struct {
	name  string
	bases int
}

func (p problem) String() string {
	if p.bases == 0 {
		return "spline-" + p.name
	}
	return fmt.Sprintf("%s-bases%d", p.name, p.bases)
}

func series(names ...string) (problems []problem) {
	for _, name := range names {
		problems = append(problems, problem{name, 1}, problem{name, 2})
	}
	return problems
}

// gridded lists the problems whose grid results are stored.
func gridded() []problem {
	return append(series("window30", "plane30", "window300"), problem{name: "flat"}, problem{name: "humped"})
}

func (p problem) model(t *testing.T) models.Model {
	t.Helper()
	family, settings := spline.Family(), models.Settings{Values: map[string]string{"example": p.name}}
	if p.bases > 0 {
		events, err := os.ReadFile(testdata + "profile/" + p.name + ".csv")
		check(t, err)
		family, settings = profile.Family(), models.Settings{
			Values: map[string]string{"preset": "numb3rs", "bases": fmt.Sprint(p.bases), "edge": strings.TrimRight(p.name, "30")},
			Files:  map[string]models.File{"data": {Name: p.name + ".csv", Content: events}},
		}
	}
	m, err := family.Build(settings)
	check(t, err)
	return m
}

// A reference is a posterior by quasi-Monte Carlo, with standard errors.
type reference struct {
	Mean         []float64 `json:"mean"`
	MeanErr      []float64 `json:"mean_err"`
	SD           []float64 `json:"sd"`
	SDErr        []float64 `json:"sd_err"`
	ELPD         float64   `json:"elpd_waic"`
	ELPDErr      float64   `json:"elpd_waic_err"`
	Evidence     float64   `json:"log_evidence"`
	EvidenceErr  float64   `json:"log_evidence_err"`
	Pointwise    []float64 `json:"pointwise_elpd_waic"`
	PointwiseErr []float64 `json:"pointwise_elpd_waic_err"`
	WBIC         float64   `json:"wbic"`
	WBICErr      float64   `json:"wbic_err"`
}

func (p problem) reference(t *testing.T) (r reference) {
	t.Helper()
	var all map[string]map[string]json.RawMessage
	readJSON(t, "profile/expected.json", &all)
	check(t, json.Unmarshal(all[p.name][fmt.Sprint("bases=", p.bases)], &r))
	return r
}

func readJSON[T any](t *testing.T, name string, into *T) {
	t.Helper()
	content, err := os.ReadFile(testdata + name)
	check(t, err)
	check(t, json.Unmarshal(content, into))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// each runs a test on some problems at once. Short runs leave out those with many events.
func each(t *testing.T, problems []problem, test func(*testing.T, problem)) {
	for _, p := range problems {
		t.Run(p.String(), func(t *testing.T) {
			if testing.Short() && strings.Contains(p.name, "300") {
				t.Skip("many events")
			}
			t.Parallel()
			test(t, p)
		})
	}
}
