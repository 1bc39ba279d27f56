package job

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// A fit is a problem's posterior, from chains or from a grid, with the outcome that tells of it.
type fit struct {
	Problem
	report report.Fit
	scores scores
	*Outcome
}

// newFit completes an outcome that so far holds the table of parameters and the verdict.
func newFit(p Problem, o *Outcome, posterior report.Fit, s scores) *fit {
	// Chains draw the reported quantities, and a grid has marginals of the coordinates.
	posterior.Scalars, posterior.Truth = models.Scalars(p.Model.Params()), p.Truth
	if reporter, ok := p.Model.(models.Reporter); ok && posterior.Draws != nil && reporter.Reported() != nil {
		if posterior.Scalars = models.Scalars(reporter.Reported()); p.Truth != nil {
			posterior.Truth = p.reportedTruth()
		}
	}
	o.title, o.setting, o.document.Model = "Posterior of "+p.Family, p.describe(), p.Family
	if caveat := p.caveat(); caveat != "" {
		o.warn(caveat)
	}
	s.addTo(o)
	parameters := o.tables
	var findings models.Findings
	if interpreter, ok := p.Model.(models.Interpreter); ok {
		findings = interpreter.Interpret(posterior.Posterior)
		o.title = cmp.Or(findings.Title, o.title)
		o.answer, o.document.tables, o.tables = findings.Answer, findings.Tables, slices.Concat(parameters, findings.Tables)
		if o.warn(findings.Warnings...); findings.Doubt != "" {
			o.distrust("Do not rely on these figures.", findings.Doubt)
		}
	}
	if exporter, ok := p.Model.(models.Exporter); ok && o.Verdict.Trusted {
		o.exports = func() ([]models.File, error) { return exporter.Export(posterior.Posterior) }
	}
	o.sections = func() []report.Section {
		own := report.Section{Title: "What the model found", Tables: findings.Tables}
		if illustrator, ok := p.Model.(models.Illustrator); ok {
			own.Figures = illustrator.Illustrate(posterior.Posterior, p.Truth)
		}
		return slices.Concat(
			[]report.Section{own}, posterior.Estimates(),
			[]report.Section{{Title: "Summary and diagnostics", Tables: parameters}}, posterior.Mixing(),
			[]report.Section{s.section(o.figures)},
		)
	}
	return &fit{p, posterior, s, o}
}

// reportedTruth returns the reported quantities at the true point. Those that are random have no true value, and are NaN.
func (p Problem) reportedTruth() []float64 {
	const trials = 32
	reporter, rng := models.Private(p.Model).(models.Reporter), sampler.NewRand(0, 0)
	truth, again := make([]float64, models.Dimension(reporter.Reported())), make([]float64, models.Dimension(reporter.Reported()))
	reporter.Report(truth, p.Truth, rng)
	for range trials {
		reporter.Report(again, p.Truth, rng)
		for i, value := range again {
			if value != truth[i] {
				truth[i] = math.NaN()
			}
		}
	}
	return truth
}
