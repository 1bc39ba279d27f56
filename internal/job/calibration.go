package job

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
)

// A calibrationDoc is the ranks of one quantity's true values.
type calibrationDoc struct {
	Name string `json:"name"`
	// P is the chance that uniform ranks would be as uneven as these.
	P     number `json:"p"`
	Ranks []int  `json:"ranks"`
}

// histogram counts the ranks in as many equal bins as leave each at least five to expect.
func (c calibrationDoc) histogram() (counts []float64, expected float64) {
	bins := 4
	for _, n := range []int{5, 10, 20} {
		if len(c.Ranks) >= 10*n {
			bins = n
		}
	}
	counts = make([]float64, bins)
	for _, r := range c.Ranks {
		counts[min(max(r, 0), rankedDraws)*bins/(rankedDraws+1)]++
	}
	return counts, float64(len(c.Ranks)) / float64(bins)
}

func calibrated(p Problem, s Sampling, cases []runfolder.Case) *Outcome {
	const falseAlarms = 0.001
	var quantities []calibrationDoc
	for i, name := range p.rankedNames() {
		q := calibrationDoc{Name: name}
		for _, c := range cases {
			q.Ranks = append(q.Ranks, c.Ranks[i])
		}
		quantities = append(quantities, q)
	}
	table := newTable("calibration", "Ranks of the true values", "quantity", "chi-square", "degrees of freedom", "p")
	for i, q := range quantities {
		counts, expected := q.histogram()
		chiSquare, freedom := 0.0, float64(len(counts)-1)
		for _, n := range counts {
			chiSquare += (n - expected) * (n - expected) / expected
		}
		quantities[i].P = number(distuv.ChiSquared{K: freedom}.Survival(chiSquare))
		table.add(q.Name, chiSquare, freedom, float64(quantities[i].P))
	}
	leastEven := slices.SortedStableFunc(slices.Values(quantities), func(a, b calibrationDoc) int { return cmp.Compare(a.P, b.P) })
	worst, limit := leastEven[0], falseAlarms/float64(len(quantities))
	o := &Outcome{
		title: "Calibration of the sampler", setting: p.describe(), tables: []models.Table{table.Table},
		method:   fmt.Sprintf("%s simulated from the prior, seed %d, sampler %s", count(len(worst.Ranks), "case"), s.Seed, s.Method),
		document: document{Model: p.Family, Seed: &s.Seed, Sampler: string(s.Method), Calibration: quantities},
		Verdict: report.Verdict{
			Trusted: float64(worst.P) >= limit, Headline: "Calibrated: the ranks are uniform.",
			Reason: fmt.Sprintf("The least even are those of %s, with p = %.2g; the limit is %.1g.", worst.Name, worst.P, limit),
		},
	}
	if !o.Verdict.Trusted {
		o.Verdict.Headline = "Not calibrated: the sampler, or the model's own simulation, is wrong."
	}
	if n := len(slices.DeleteFunc(slices.Clone(cases), func(c runfolder.Case) bool { return c.Converged })); n > 0 {
		o.warn(fmt.Sprintf("The chains did not converge in %s, whose ranks are counted all the same.", count(n, "case")))
	}
	o.sections = func() []report.Section {
		const mostFigures = 12
		section := report.Section{Title: "Ranks", Small: true, Tables: o.tables, Text: []string{
			"Each true value was ranked among 99 draws. A slope means bias, a U means too narrow a posterior, and a hump too wide a one.",
		}}
		for _, q := range leastEven[:min(len(leastEven), mostFigures)] {
			section.Figures = append(section.Figures, q.figure())
		}
		return []report.Section{section}
	}
	return o
}

func (c calibrationDoc) figure() models.Figure {
	counts, expected := c.histogram()
	return models.Figure{
		Key: "calibration-" + c.Name, Title: c.Name, X: models.Axis{Label: "Rank of the true value"}, Y: models.Axis{Label: "Cases"},
		Layers: []models.Layer{
			{Mark: models.Bars, X: models.Span{Max: rankedDraws + 1, Cells: len(counts)}.Edges(), Y: counts},
			{Mark: models.HorizontalRules, Role: models.Reference, Y: []float64{expected}},
		},
	}
}
