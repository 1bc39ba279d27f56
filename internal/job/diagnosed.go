package job

import (
	"fmt"
	"math"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/drawsfile"
	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/internal/vec"
)

const biasedHeadline = "The chains agree, but may be biased: do not trust these figures."

// diagnosed returns an outcome with the table of parameters and the verdict of any chains.
func diagnosed(names []string, draws []diagnostics.Draws, summaries []diagnostics.Summary, v diagnostics.Verdict, targets diagnostics.Targets) *Outcome {
	o := &Outcome{Verdict: report.Verdict{Trusted: v.Converged, Headline: "Converged.", Warnings: v.Warnings}}
	o.document.Chains, o.document.Draws = len(draws[0]), len(draws[0][0])
	o.method = count(o.document.Chains, "chain") + " of " + count(o.document.Draws, "draw")
	leastESS := v.MinESSBulk
	if v.MinESSTail < leastESS { // false if no tail has an ESS
		leastESS = v.MinESSTail
	}
	rhat, ess := format.Fixed(v.MaxRHat, 3), format.Fixed(math.Floor(leastESS), 0)
	o.Verdict.Reason = fmt.Sprintf("R-hat is at most %s, and every effective sample size at least %s.", rhat, ess)
	if !v.Converged {
		o.Verdict.Headline = "Not converged: do not trust these figures."
		o.Verdict.Reason = fmt.Sprintf("The worst R-hat is %s (limit %g) and the least effective sample size %s (limit %s).", rhat, targets.RHat, ess, format.Number(targets.ESS))
	}

	table := newTable("parameters", "Parameters", "name", "mean", "sd", "5%", "50%", "95%", "mcse", "ess_bulk", "ess_tail", "rhat")
	for i, s := range summaries {
		table.add(names[i], s.Mean, s.SD, s.Q5, s.Q50, s.Q95, s.MCSEMean, math.Round(s.ESSBulk), math.Round(s.ESSTail), s.RHat)
		o.document.Parameters = append(o.document.Parameters, parameterDoc{
			Name: names[i], Mean: number(s.Mean), SD: number(s.SD), Q5: number(s.Q5), Q50: number(s.Q50), Q95: number(s.Q95),
			MCSEMean: number(s.MCSEMean), ESSBulk: number(s.ESSBulk), ESSTail: number(s.ESSTail), RHat: number(s.RHat),
			MAD: new(number(s.MAD)), ESSMean: new(number(s.ESSMean)), MCSESD: new(number(s.MCSESD)), MCSEQ5: new(number(s.MCSEQ5)),
		})
	}
	table.spreadBy(2, 1, 1, 2, 3, 4, 5)
	table.spreadBy(6, 10, 6)
	o.tables = append(o.tables, table.Table)
	return o
}

// judgeTrajectories denies trust to a run of NUTS whose own statistics show that it may be biased.
func (o *Outcome) judgeTrajectories(statistics []drawsfile.Column) {
	var trajectories diagnostics.Trajectories
	for _, column := range statistics {
		switch column.Name {
		case "divergent__":
			trajectories.Divergences = int(vec.Sum(column.Values))
		case "energy__":
			trajectories.EBFMI = diagnostics.EBFMI(column.Chains)
		}
	}
	o.document.Divergences = trajectories.Divergences
	if doubts := trajectories.Doubts(); len(doubts) > 0 {
		o.warn(doubts...)
		o.distrust(biasedHeadline, doubts[0])
	}
}
