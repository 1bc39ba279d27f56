package sampler

import (
	"fmt"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/density"
	"github.com/mcmc/mcmc/models"
)

// A Result holds a run's draws and what the diagnostics make of them.
// Names, Draws and Summaries have one entry for each coordinate.
type Result struct {
	Names     []string
	Draws     []diagnostics.Draws
	Summaries []diagnostics.Summary
	Verdict   diagnostics.Verdict

	// LogDensity is the log prior plus the log likelihood of each draw, in natural units.
	LogDensity    diagnostics.Draws
	LogLikelihood diagnostics.Draws

	// Description says which kernel the first chain settled on.
	Description string
	// Warmup is the number of iterations that tuned each chain.
	Warmup int
	// Evaluations counts the calls of the model by all chains, warm-up included.
	Evaluations int

	model   models.Model
	posterior models.Posterior
	options Options
}

// newResult diagnoses the draws that every chain has made, and returns nil if there are none.
func newResult(model models.Model, chains []*chain, options Options) *Result {
	length := chains[0].length()
	for _, c := range chains {
		length = min(length, c.length())
	}
	if length == 0 {
		return nil
	}
	columns := make([]diagnostics.Draws, len(chains[0].columns))
	for _, c := range chains {
		for i, column := range c.columns {
			columns[i] = append(columns[i], column[:length:length])
		}
	}
	dim, first := len(columns)-2, chains[0].walkers[0]
	r := &Result{
		Names: models.Names(model.Params()), Draws: columns[:dim], LogDensity: columns[dim], LogLikelihood: columns[dim+1],
		Description: first.description, Warmup: first.iterations, model: model, options: options,
	}
	r.Summaries = diagnostics.SummariseAll(r.Draws)
	r.posterior = density.FromDraws(model.Params(), r.Draws, r.Summaries)
	r.Verdict = diagnostics.Judge(r.Names, r.Draws, r.Summaries, options.Targets)

	faults, example := 0, ""
	for _, c := range chains {
		for _, w := range c.walkers {
			r.Evaluations += w.evaluations
			if faults += w.faults.count; example == "" && w.faults.first != nil {
				example = models.FormatPoint(w.params, w.faults.first)
			}
		}
	}
	if faults > 0 {
		r.Verdict.Warnings = append(r.Verdict.Warnings, fmt.Sprintf(
			"The model gave NaN or +Inf at %d proposals, which were rejected. The first was at %s.", faults, example))
	}
	return r
}

// Posterior returns the pooled draws, with smooth estimates of their densities.
func (r *Result) Posterior() models.Posterior { return r.posterior }
