package job

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/drawsfile"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/sampler"
)

// foreignFit diagnoses draws whose model is not at hand.
func foreignFit(ctx context.Context, name string, draws *drawsfile.Draws, withCriteria bool) (*fit, error) {
	columns := draws.Params
	if len(columns) == 0 && len(draws.LogLik) > 0 {
		// Among thousands of terms some would fail by chance, and it is their sum that a ranking rests on.
		total := drawsfile.Column{Name: "sum of log_lik", Values: make([]float64, draws.Chains*draws.Length)}
		for _, term := range draws.LogLik {
			vec.Add(total.Values, total.Values, term.Values)
		}
		total.Chains = slices.Collect(slices.Chunk(total.Values, draws.Length))
		columns = []drawsfile.Column{total}
	}
	if len(columns) == 0 {
		return nil, fmt.Errorf("%s holds no parameters", name)
	}
	var names []string
	for _, column := range columns {
		names = append(names, column.Name)
	}
	chains, targets := byChain(columns), diagnostics.Targets{RHat: sampler.DefaultRHat, ESS: sampler.LeastESS}
	summaries := diagnostics.SummariseAll(chains)
	o := diagnosed(names, chains, summaries, diagnostics.Judge(names, chains, summaries, targets), targets)
	o.setting = name
	o.warn(draws.Warnings...)
	o.judgeTrajectories(draws.Sampler)

	f := &fit{Outcome: o}
	if withCriteria && len(draws.LogLik) > 0 {
		logLik := diagnostics.LogLik{Chains: draws.Chains, Draws: draws.Length, Observations: len(draws.LogLik)}
		for _, term := range draws.LogLik {
			logLik.Held = append(logLik.Held, term.Values)
		}
		f.scores.predict(ctx, logLik)
	}
	f.scores.addTo(o)
	return f, ctx.Err()
}

func byChain(columns []drawsfile.Column) (draws []diagnostics.Draws) {
	for _, column := range columns {
		draws = append(draws, column.Chains)
	}
	return draws
}
