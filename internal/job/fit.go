package job

import (
	"slices"

	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/models"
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
	posterior.Scalars, posterior.Truth = models.Scalars(p.Model.Params()), p.Truth
	o.title, o.setting, o.document.Model = "Posterior of "+p.Family, p.describe(), p.Family
	if caveat := p.caveat(); caveat != "" {
		o.warn(caveat)
	}
	s.addTo(o)
	parameters := o.tables
	var findings models.Findings
	if interpreter, ok := p.Model.(models.Interpreter); ok {
		findings = interpreter.Interpret(posterior.Posterior)
		o.answer, o.document.tables, o.tables = findings.Answer, findings.Tables, slices.Concat(parameters, findings.Tables)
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
