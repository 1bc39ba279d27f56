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
	// Verdict says whether the summaries meet the Targets.
	Verdict diagnostics.Verdict
	Targets diagnostics.Targets

	// LogDensity is the log prior plus the log likelihood of each draw, in natural units.
	LogDensity    diagnostics.Draws
	LogLikelihood diagnostics.Draws

	// Description says which kernel the first chain settled on.
	Description string
	// Warmup is the number of iterations that tuned each chain.
	Warmup int
	// Evaluations counts the calls of the model by all chains, warm-up included.
	Evaluations int

	model     models.Model
	posterior models.Posterior
	options   Options
}

// FromDraws returns the result that [Run] gave when it made some draws with the same seed and targets,
// without the log densities and without what it knew of warm-up.
func FromDraws(model models.Model, draws []diagnostics.Draws, options Options) (*Result, error) {
	if dimension := models.Dimension(model.Params()); len(draws) != dimension || dimension == 0 {
		return nil, fmt.Errorf("there are draws of %d parameters, but the model has %d", len(draws), dimension)
	}
	options.Chains = len(draws[0])
	options, err := options.complete(model.Params())
	if err != nil {
		return nil, err
	}
	return diagnose(model, draws, options), nil
}

func diagnose(model models.Model, draws []diagnostics.Draws, options Options) *Result {
	r := &Result{Names: models.Names(model.Params()), Draws: draws, Summaries: diagnostics.SummariseAll(draws), Targets: options.Targets, model: model, options: options}
	r.Verdict = diagnostics.Judge(r.Names, r.Draws, r.Summaries, options.Targets)
	r.posterior = density.FromDraws(model.Params(), r.Draws, r.Summaries)
	return r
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
	r := diagnose(model, columns[:dim], options)
	r.LogDensity, r.LogLikelihood = columns[dim], columns[dim+1]
	r.Description, r.Warmup = first.description, first.iterations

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
