package job

import (
	"context"
	"fmt"
	"strings"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
)

// Quadrature says how to integrate a problem.
type Quadrature struct {
	gridref.Options
	Criteria
}

// Grid integrates a problem.
func Grid(ctx context.Context, p Problem, q Quadrature, to Destination) (*Outcome, error) {
	plan := p.plan("grid", q.Criteria)
	plan.Run.Nodes, plan.Run.Tolerance = q.Nodes, q.Tolerance
	return to.keep(plan, func(*runfolder.Folder) (*Outcome, error) {
		f, _, err := q.integrate(ctx, p)
		if err != nil {
			return nil, err
		}
		return f.Outcome, nil
	})
}

// integrate also returns the summaries of the reported quantities.
func (q Quadrature) integrate(ctx context.Context, p Problem) (*fit, []gridref.Summary, error) {
	result, err := gridref.Integrate(ctx, p.Model, q.Options)
	if err != nil {
		return nil, nil, err
	}
	var sc scores
	if !q.None && p.caveat() == "" {
		if !models.HasImproperPrior(p.Model) {
			sc.evidence = &result.LogEvidence
		}
		if p.observations() > 0 {
			if waic, err := result.WAIC(ctx); sc.succeeded("WAIC", err) {
				sc.waic = &waic
			}
		}
		if p.observations() > 0 && q.WBIC {
			if wbic, err := gridref.WBIC(ctx, p.Model, q.Options); sc.succeeded("WBIC", err) {
				sc.wbic = &wbic
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	summaries := result.Reported()
	o := integrated(result, models.Names(models.Reported(p.Model)), summaries)
	return newFit(p, o, report.Fit{Posterior: result.Posterior()}, sc), summaries, nil
}

// integrated returns an outcome with the table of parameters and the verdict of a grid.
func integrated(result *gridref.Result, names []string, summaries []gridref.Summary) *Outcome {
	const mostAxes = 8
	var shape []string
	for _, nodes := range result.Shape[:min(len(result.Shape), mostAxes)] {
		shape = append(shape, format.Count(nodes))
	}
	if len(result.Shape) > mostAxes {
		shape = append(shape, "…")
	}
	o := &Outcome{
		method:   fmt.Sprintf("quadrature on %s nodes, after %s evaluations in all", strings.Join(shape, " × "), format.Count(int(result.Evaluations))),
		document: document{Grid: &gridDoc{result.Shape, number(result.Evaluations), number(result.Error)}},
		Verdict: report.Verdict{
			Trusted: result.Converged, Headline: "Converged.",
			Reason: fmt.Sprintf("A coarser grid puts the error of each mean at no more than %.2g of its sd.", result.Error),
		},
	}
	if !result.Converged {
		o.Verdict.Headline = "Too coarse: do not trust these figures."
		o.Verdict.Reason = fmt.Sprintf("A mean may be off by %.2g of its sd. Try more --nodes, the default grid, or mcmc run. No grid suits a tail too heavy to have a variance.", result.Error)
	}

	table := newTable("parameters", "Parameters", "name", "mean", "sd", "5%", "50%", "95%", "mode", "error")
	for i, s := range summaries {
		table.add(names[i], s.Mean.Value, s.SD.Value, s.Q5.Value, s.Q50.Value, s.Q95.Value, s.Mode, s.Mean.Error)
		o.document.Parameters = append(o.document.Parameters, parameterDoc{
			Name: names[i], Mean: number(s.Mean.Value), SD: number(s.SD.Value),
			Q5: number(s.Q5.Value), Q50: number(s.Q50.Value), Q95: number(s.Q95.Value),
			MCSEMean: number(s.Mean.Error), ESSBulk: undefined, ESSTail: undefined, RHat: undefined,
			Mode: new(number(s.Mode)), Error: new(number(s.Mean.Error)), QuantileError: new(number(s.Q50.Error)),
		})
	}
	table.spreadBy(2, 0.1, 1, 2, 3, 4, 5, 6)
	table.spreadBy(7, 10, 7)
	o.tables = append(o.tables, table.Table)
	return o
}
