package sampler

import (
	"fmt"
	"slices"
	"sync"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/density"
	"github.com/mcmc/mcmc/models"
)

// A Result holds a run's draws and what the diagnostics make of them. Names, Draws and Summaries have
// one entry for each reported quantity. Those are the coordinates, unless the model is a [models.Reporter].
type Result struct {
	Names     []string
	Draws     []diagnostics.Draws
	Summaries []diagnostics.Summary
	// Verdict says whether the summaries meet the Targets, and no step went wrong. Mixed says the former alone.
	Verdict diagnostics.Verdict
	Mixed   bool
	Targets diagnostics.Targets

	// Coordinates holds the draws of each of the model's coordinates.
	Coordinates []diagnostics.Draws
	// LogDensity is the log prior plus the log likelihood of each draw, in natural units.
	LogDensity diagnostics.Draws
	// LogLikelihood is NaN for the draws that a [Journal] gave back.
	LogLikelihood diagnostics.Draws
	// Statistics holds the draws of each of [Layout.Statistics].
	Statistics map[string]diagnostics.Draws

	// Length is the number of draws that each chain made. The result holds, and is of, every Stride-th
	// of them. That is all of them, except in a very long run with [Options.BoundMemory].
	Length, Stride int

	// Chains has each chain's account of itself. Description and Warmup are those
	// of the first, and Evaluations and Divergences are the sums over all.
	Chains                           []Account
	Description                      string
	Warmup, Evaluations, Divergences int

	model     models.Model
	options   Options
	posterior models.Posterior
	// settled says that more draws would not change the verdict.
	settled bool
}

// Saved is what was kept of a run.
type Saved struct {
	// Values has the draws of each of [Layout.Names].
	Values     []diagnostics.Draws
	LogDensity diagnostics.Draws
	// Length, Stride and Chains are as in [Result].
	Length, Stride int
	Chains         []Account
}

// FromSaved returns the result that [Run] gave when it made some draws with the same seed and targets,
// without the log likelihoods and statistics.
func FromSaved(model models.Model, saved Saved, options Options) (*Result, error) {
	layout := NewLayout(model, options)
	if len(saved.Values) != len(layout.Names) || len(saved.Values) == 0 {
		return nil, fmt.Errorf("there are draws of %d quantities, but the model has %d", len(saved.Values), len(layout.Names))
	}
	options.Targets = options.targets()
	return (&run{model: model, options: options, layout: layout}).diagnose(saved), nil
}

func (r *run) diagnose(saved Saved) *Result {
	n := r.layout.Reported
	result := &Result{
		Names: r.layout.Names[:n:n], Draws: saved.Values[:n:n], Summaries: diagnostics.SummariseAll(saved.Values[:n]), Targets: r.options.Targets,
		LogDensity: saved.LogDensity, Length: saved.Length, Stride: saved.Stride, Chains: saved.Chains, model: r.model, options: r.options,
	}
	for _, place := range r.layout.coordinates {
		result.Coordinates = append(result.Coordinates, saved.Values[place])
	}
	for i, a := range result.Chains {
		// A restart that no draws have followed has changed nothing.
		if a.RestartedAt >= saved.Length {
			result.Chains[i].RestartedAt = 0
		}
	}
	if len(saved.Chains) > 0 {
		result.Description, result.Warmup = saved.Chains[0].Description, saved.Chains[0].Warmup
	}
	hidden := len(saved.Values) > n
	result.judge(hidden)

	result.posterior = lazyPosterior{density.FromDraws(r.model.Params(), result.Coordinates, nil), sync.OnceValue(func() models.Posterior {
		all := slices.Concat(result.Summaries, diagnostics.SummariseAll(saved.Values[n:]))
		var summaries []diagnostics.Summary
		for _, place := range r.layout.coordinates {
			summaries = append(summaries, all[place])
		}
		return density.FromDraws(r.model.Params(), result.Coordinates, summaries)
	})}
	return result
}

// result diagnoses the draws that every chain has made, and returns nil if there are none.
func (r *run) result(chains []*chain) *Result {
	saved := Saved{Length: chains[0].held.seen}
	for _, c := range chains {
		saved.Length, saved.Stride = min(saved.Length, c.held.seen), max(saved.Stride, c.held.stride)
	}
	if saved.Length == 0 {
		return nil
	}
	kept := (saved.Length-1)/saved.Stride + 1
	columns := make([]diagnostics.Draws, r.layout.Width()+1)
	for _, c := range chains {
		c.held.widen(saved.Stride)
		for i, column := range c.held.columns {
			columns[i] = append(columns[i], column[:kept:kept])
		}
		saved.Chains = append(saved.Chains, c.account())
	}
	saved.LogDensity, saved.Values = columns[0], columns[len(r.layout.Statistics):r.layout.Width()]
	result := r.diagnose(saved)
	result.LogLikelihood, result.Statistics = columns[r.layout.Width()], map[string]diagnostics.Draws{}
	for i, name := range r.layout.Statistics {
		result.Statistics[name] = columns[i]
	}
	return result
}

func (r *Result) coordinateNames() []string { return models.Names(r.model.Params()) }

// Posterior returns the pooled draws of the model's coordinates, with smooth estimates of their densities.
func (r *Result) Posterior() models.Posterior { return r.posterior }

// A lazyPosterior summarises its coordinates only if it is asked for more than their points.
type lazyPosterior struct {
	points     models.Posterior
	summarised func() models.Posterior
}

func (p lazyPosterior) Points() models.Points             { return p.points.Points() }
func (p lazyPosterior) Quantile(i int, q float64) float64 { return p.summarised().Quantile(i, q) }
func (p lazyPosterior) Marginal(i int) models.Curve       { return p.summarised().Marginal(i) }
func (p lazyPosterior) Joint(i, j int) models.Surface     { return p.summarised().Joint(i, j) }
