package job

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/models"
)

type modelDoc struct {
	Name        string `json:"name"`
	ELPDWAIC    number `json:"elpd_waic"`
	WAICPerObs  number `json:"waic_per_obs"`
	ELPDLOO     number `json:"elpd_loo"`
	Diff        number `json:"elpd_diff"`
	SEDiff      number `json:"se_diff"`
	Weight      number `json:"weight"`
	LogEvidence number `json:"log_evidence"`
	// Judgement says how sure it is that the best model beats this one, and Deciders count from 1.
	Judgement diagnostics.Judgement `json:"judgement,omitempty"`
	Deciders  []int                 `json:"deciding_observations,omitempty"`
	// Pointwise holds the terms that the ranking used.
	Pointwise []float64 `json:"pointwise"`
}

func rankEntrants(entrants []entrant) (*Outcome, error) {
	criterion := "elpd_loo"
	for _, e := range entrants {
		if e.scores.waic == nil {
			return nil, fmt.Errorf("%s has no pointwise log-likelihoods to compare by; a draws file needs columns log_lik.1, log_lik.2 and so on. %s",
				e.name, strings.Join(e.scores.warnings, " "))
		} else if e.scores.loo == nil {
			criterion = "elpd_waic"
		}
	}
	var candidates []diagnostics.Candidate
	for _, e := range entrants {
		c := diagnostics.Candidate{Name: e.name, Pointwise: e.scores.waic.Pointwise, Fingerprint: e.fingerprint}
		if criterion == "elpd_loo" {
			c.Pointwise = e.scores.loo.Pointwise
		}
		candidates = append(candidates, c)
	}
	standings, err := diagnostics.Compare(candidates)
	if err != nil {
		return nil, err
	}

	o := &Outcome{
		title: comparisonTitle, setting: count(len(entrants), "saved run") + ", with " + count(len(candidates[0].Pointwise), "observation"),
		method:  "ranked by " + criterion + ", on which higher is better; weights are for stacking",
		Verdict: report.Verdict{Trusted: true, Headline: "Every fit converged.", Reason: "The ranking is as sure as its standard errors say."},
	}
	for _, s := range standings {
		e := entrants[s.Index]
		o.document.Models = append(o.document.Models, newModelDoc(s, e.scores, candidates[s.Index].Pointwise))
		for _, warning := range e.verdict.Warnings {
			o.warn(e.name + ": " + warning)
		}
		if !e.verdict.Trusted {
			o.Verdict.Trusted, o.Verdict.Headline, o.Verdict.Reason = false, e.name+" did not converge: do not trust this ranking.", e.verdict.Reason
		}
	}
	if slices.ContainsFunc(entrants, func(e entrant) bool { return e.fingerprint == "" }) {
		o.warn("Draws files do not say what data they were fitted to. The ranking holds only if all have the same observations in the same order.")
	}
	o.setRanking()
	o.answer = judge(standings[0], standings[1], criterion, entrants[standings[0].Index].data)
	return o, nil
}

func newModelDoc(s diagnostics.Standing, sc scores, pointwise []float64) modelDoc {
	d := modelDoc{
		Name: s.Name, ELPDWAIC: number(sc.waic.ELPD), WAICPerObs: number(sc.waic.PerObservation), ELPDLOO: undefined, LogEvidence: undefined,
		Diff: number(s.Diff), SEDiff: number(s.SEDiff), Weight: number(s.Weight), Judgement: s.Judgement, Pointwise: pointwise,
	}
	if sc.loo != nil {
		d.ELPDLOO = number(sc.loo.ELPD)
	}
	if sc.evidence != nil {
		d.LogEvidence = number(sc.evidence.Value)
	}
	for _, decider := range s.Deciders {
		d.Deciders = append(d.Deciders, decider.Observation+1)
	}
	return d
}

// setRanking makes the table and the figures from the document's models.
func (o *Outcome) setRanking() {
	table := newTable("models", "Models, best first", "model", "elpd_loo", "elpd_waic", "waic_per_obs", "elpd_diff", "se_diff", "weight", "log_evidence")
	var candidates []report.Candidate
	for _, m := range o.document.Models {
		table.add(m.Name, float64(m.ELPDLOO), float64(m.ELPDWAIC), float64(m.WAICPerObs), float64(m.Diff), float64(m.SEDiff),
			math.Round(1000*float64(m.Weight))/1000, float64(m.LogEvidence))
		candidates = append(candidates, report.Candidate{Name: m.Name, Difference: float64(m.Diff), SE: float64(m.SEDiff), Pointwise: m.Pointwise})
	}
	o.tables = []models.Table{table.Table}
	o.sections = func() []report.Section {
		return append(report.Comparison(candidates), report.Section{Title: "The criteria", Tables: o.tables})
	}
}

// judge says in words how the best model stands to the next, and which observations put it ahead.
func judge(best, next diagnostics.Standing, criterion string, data models.Table) []string {
	claim := map[diagnostics.Judgement]string{
		diagnostics.Clear:      "%s clearly predicts better than %s: it",
		diagnostics.Leaning:    "%s probably predicts better than %s: it",
		diagnostics.CannotTell: "These data cannot tell whether %s or %s predicts better: the first",
	}[next.Judgement]
	sentences := []string{fmt.Sprintf(claim+" leads by %s in %s, with a standard error of %s, and %s.",
		best.Name, next.Name, format.Near(-next.Diff, 10*next.SEDiff), criterion, format.Near(next.SEDiff, 10*next.SEDiff), next.Reason)}
	var deciders []string
	for _, d := range next.Deciders {
		deciders = append(deciders, fmt.Sprintf("number %d%s by %s", d.Observation+1, describeRow(data, d.Observation), format.Near(-d.Diff, -10*next.Deciders[0].Diff)))
	}
	if len(deciders) > 0 {
		sentences = append(sentences, fmt.Sprintf("The observations that most favour %s are %s.", best.Name, strings.Join(deciders, ", ")))
	}
	return sentences
}

func describeRow(data models.Table, row int) string {
	if row >= data.Rows() {
		return ""
	}
	var cells []string
	for _, column := range data.Columns {
		if column.Text != nil {
			cells = append(cells, column.Text[row])
		} else {
			cells = append(cells, format.Number(column.Numbers[row]))
		}
	}
	return " (" + strings.Join(cells, ", ") + ")"
}
