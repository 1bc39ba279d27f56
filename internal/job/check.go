package job

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
)

// Check holds a sampler to the grid.
func Check(ctx context.Context, p Problem, s Sampling, q Quadrature, to Destination) (*Outcome, error) {
	plan := s.plan("check", p)
	plan.Run.Nodes, plan.Run.Tolerance = q.Nodes, q.Tolerance
	return to.keep(plan, func(folder *runfolder.Folder) (*Outcome, error) {
		// The grid goes first, since it is the one that may be refused.
		exact, grid, err := q.integrate(ctx, p)
		if err != nil {
			return nil, err
		}
		sampled, err := s.sample(ctx, p, folder)
		if err != nil {
			return nil, err
		}
		return confront(sampled, exact, grid), nil
	})
}

// A checkDoc is one figure as both methods give it.
type checkDoc struct {
	Name    string `json:"name"`
	Sampler number `json:"sampler"`
	Grid    number `json:"grid"`
	// Error is their joint error, and Z their difference in units of it.
	Error number `json:"error"`
	Z     number `json:"z"`
}

func newCheck(name string, sampled, mcse float64, exact gridref.Estimate) checkDoc {
	c := checkDoc{name, number(sampled), number(exact.Value), number(math.Hypot(mcse, exact.Error)), 0}
	// A constant has no error, and differs only by rounding.
	if math.Abs(sampled-exact.Value) > 1e-12*max(math.Abs(exact.Value), 1) || math.IsNaN(sampled-exact.Value) {
		c.Z = (c.Sampler - c.Grid) / c.Error
	}
	return c
}

// size is how far apart the two are. Without an error to measure by, they cannot be said to agree.
func (c checkDoc) size() float64 {
	if math.IsNaN(float64(c.Z)) {
		return math.Inf(1)
	}
	return math.Abs(float64(c.Z))
}

// checks pairs up what a sampler and a grid found, for the whole posterior and for each observation.
func checks(sampled, exact *fit, grid []gridref.Summary) (whole, terms []checkDoc) {
	for i, p := range sampled.report.Scalars {
		s, g := sampled.report.Summaries[i], grid[i]
		whole = append(whole, newCheck(p.Name+" mean", s.Mean, s.MCSEMean, g.Mean), newCheck(p.Name+" sd", s.SD, s.MCSESD, g.SD))
		// A discrete quantile jumps, so its Monte Carlo error means little.
		if p.Kind != models.KindInteger {
			whole = append(whole, newCheck(p.Name+" 5%", s.Q5, s.MCSEQ5, g.Q5), newCheck(p.Name+" 50%", s.Q50, s.MCSEQ50, g.Q50),
				newCheck(p.Name+" 95%", s.Q95, s.MCSEQ95, g.Q95))
		}
	}
	if s, g := sampled.scores.evidence, exact.scores.evidence; s != nil && g != nil {
		whole = append(whole, newCheck("log_evidence", s.Value, s.Error, *g))
	}
	if s, g := sampled.scores.wbic, exact.scores.wbic; s != nil && g != nil {
		whole = append(whole, newCheck("wbic", s.Value, s.Error, *g))
	}
	if s, g := sampled.scores.waic, exact.scores.waic; s != nil && g != nil {
		whole = append(whole, newCheck("elpd_waic", s.ELPD, s.MCSE, gridref.Estimate{Value: g.ELPD, Error: g.MCSE}))
		for i, term := range s.Pointwise {
			terms = append(terms, newCheck(fmt.Sprintf("elpd_waic[%d]", i+1), term, s.PointwiseMCSE[i], gridref.Estimate{Value: g.Pointwise[i], Error: g.PointwiseMCSE[i]}))
		}
	}
	return whole, terms
}

// checkLimit is how many joint errors some figures may differ by. A right sampler would pass it once
// in 10,000 checks if its errors were known exactly; that they are estimates makes it about once in 1,000.
func checkLimit(figures int) float64 { return distuv.UnitNormal.Quantile(1 - 1e-4/2/float64(figures)) }

func confront(sampled, exact *fit, grid []gridref.Summary) *Outcome {
	whole, terms := checks(sampled, exact, grid)
	all := slices.Concat(whole, terms)
	limit, worst := checkLimit(len(all)), slices.MaxFunc(all, func(a, b checkDoc) int { return cmp.Compare(a.size(), b.size()) })

	o := &Outcome{title: "The sampler against the grid", setting: sampled.setting, method: sampled.method + "; " + exact.method, document: sampled.document}
	o.document.Checks, o.document.Grid = all, exact.document.Grid
	o.tables = append(o.tables, checkTable("Parameters and criteria", whole))
	if len(terms) > 0 {
		o.tables = append(o.tables, checkTable("Each observation's term of WAIC", terms))
	}
	o.Verdict = report.Verdict{
		Headline: "The sampler and the grid disagree.",
		Reason:   fmt.Sprintf("Of %d figures, %s differs most, by %.1f joint errors; the limit is %.1f.", len(all), worst.Name, worst.size(), limit),
		Warnings: slices.Concat(sampled.Verdict.Warnings, exact.Verdict.Warnings),
	}
	switch {
	case !exact.Verdict.Trusted:
		o.Verdict.Headline, o.Verdict.Reason = "The grid is too coarse to check against.", exact.Verdict.Reason
	case worst.size() > limit:
	case !sampled.Verdict.Trusted:
		o.Verdict.Headline, o.Verdict.Reason = "The sampler did not converge, so their agreement means little.", sampled.Verdict.Reason
	default:
		o.Verdict.Trusted, o.Verdict.Headline, o.answer = true, "The sampler and the grid agree.", exact.answer
	}
	o.sections = func() []report.Section {
		figures := report.Section{Title: "Figure by figure", Tables: o.tables}
		if len(terms) > 0 {
			figures.Figures = []models.Figure{report.Discrepancies(o.tables[1].Columns[4].Numbers, limit)}
		}
		return append([]report.Section{overlay(sampled.report, exact.report), figures}, sampled.report.Mixing()...)
	}
	return o
}

// overlay draws the sampler over the grid, for the reported quantities that the grid has marginals of.
func overlay(sampled, exact report.Fit) report.Section {
	var shared report.Fit
	marginals := renumbered{Posterior: exact.Posterior}
	for i, p := range sampled.Scalars {
		if k := slices.IndexFunc(exact.Scalars, func(c models.Param) bool { return c.Name == p.Name }); k >= 0 {
			shared.Scalars, shared.Draws = append(shared.Scalars, p), append(shared.Draws, sampled.Draws[i])
			shared.Summaries, marginals.coordinates = append(shared.Summaries, sampled.Summaries[i]), append(marginals.coordinates, k)
		}
	}
	return report.Check(shared, marginals)
}

type renumbered struct {
	models.Posterior
	coordinates []int
}

func (r renumbered) Marginal(i int) models.Curve { return r.Posterior.Marginal(r.coordinates[i]) }

func checkTable(title string, checks []checkDoc) models.Table {
	table := newTable("checks", title, "figure", "sampler", "grid", "joint error", "difference / error")
	for _, c := range checks {
		table.add(c.Name, float64(c.Sampler), float64(c.Grid), float64(c.Error), math.Round(100*float64(c.Z))/100)
	}
	table.spreadBy(3, 10, 1, 2, 3)
	return table.Table
}
