package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

// mostFeatured is how many coordinates get figures of their own.
const mostFeatured = 12

// A Fit is a posterior from chains or from a grid. Its slices have an element for each coordinate.
type Fit struct {
	// Scalars name the coordinates, as from [models.Scalars].
	Scalars []models.Param
	// Draws and their Summaries come from chains, and are nil for a grid.
	Draws     []diagnostics.Draws
	Summaries []diagnostics.Summary
	// Posterior is read only if there are no draws.
	Posterior models.Posterior
	// Truth is the point that the data were simulated from, or nil.
	Truth []float64
}

// Estimates returns the sections that show the posterior: an overview if
// there are many parameters, then marginals and pairs.
func (f Fit) Estimates() []Section {
	featured := f.featured()
	return []Section{f.overview(), f.marginals(featured), f.pairs(featured)}
}

// Mixing returns the sections that show whether the chains agree: traces and rank plots.
// A grid has none.
func (f Fit) Mixing() []Section {
	if len(f.Draws) == 0 {
		return nil
	}
	traces := Section{Title: "Traces", Small: true, Text: []string{
		"Each chain's draws in order. Chains that have mixed overlap in one even band, with no drift and no flat stretch. " +
			"Long chains keep the highest and lowest draw of every short stretch, so no excursion is hidden.",
	}}
	ranks := Section{Title: "Rank plots", Small: true, Text: []string{
		"Where each chain's draws rank among those of all chains. " +
			"If the chains agree, every histogram is level with its dashed line, apart from noise.",
	}}
	for _, i := range f.featured() {
		counts := rankCounts(f.Draws[i])
		chains := chainsToShow(counts)
		traces.Figures = append(traces.Figures, f.trace(i, chains))
		ranks.Figures = append(ranks.Figures, rankPlot(f.Scalars[i], counts, chains))
	}
	if len(f.Draws[0]) == 1 {
		return []Section{traces}
	}
	if len(f.Draws[0]) > mostChains {
		traces.Text = append(traces.Text, "Traces and rank plots show the "+format.Count(mostChains)+
			" chains that differ most from the rest, of "+format.Count(len(f.Draws[0]))+".")
	}
	return []Section{traces, ranks}
}

// featured returns the coordinates that get figures of their own: all of a few,
// or else the worst by R-hat, the worst by effective sample size, and the first.
func (f Fit) featured() []int {
	const worst = mostFeatured / 4
	chosen := largest(len(f.Summaries), worst, func(i int) float64 { return f.Summaries[i].RHat })
	chosen = append(chosen, largest(len(f.Summaries), worst, func(i int) float64 {
		return -min(f.Summaries[i].ESSBulk, f.Summaries[i].ESSTail)
	})...)
	slices.Sort(chosen)
	chosen = slices.Compact(chosen)
	for i := 0; i < len(f.Scalars) && len(chosen) < mostFeatured; i++ {
		if !slices.Contains(chosen, i) {
			chosen = append(chosen, i)
		}
	}
	slices.Sort(chosen)
	return chosen
}

// largest returns, in order, the indices below n with the highest scores. NaN scores lowest.
func largest(n, most int, score func(i int) float64) []int {
	indices, scores := make([]int, n), make([]float64, n)
	for i := range n {
		indices[i], scores[i] = i, score(i)
	}
	slices.SortStableFunc(indices, func(i, j int) int { return cmp.Compare(scores[j], scores[i]) })
	return slices.Sorted(slices.Values(indices[:min(n, most)]))
}

// interval returns the 5%, 50% and 95% quantiles of coordinate i.
func (f Fit) interval(i int) (low, median, high float64) {
	if len(f.Draws) > 0 {
		return f.Summaries[i].Q5, f.Summaries[i].Q50, f.Summaries[i].Q95
	}
	return f.Posterior.Quantile(i, 0.05), f.Posterior.Quantile(i, 0.5), f.Posterior.Quantile(i, 0.95)
}

// truth returns the true values of the coordinates.
func (f Fit) truth(coordinates ...int) []float64 {
	values := make([]float64, len(coordinates))
	for k, i := range coordinates {
		values[k] = f.Truth[i]
	}
	return values
}

func axisFor(p models.Param) models.Axis {
	if p.Unit == "" {
		return models.Axis{Label: p.Name}
	}
	return models.Axis{Label: p.Name + " (" + p.Unit + ")"}
}

// sortedDraws pools the finite draws of all chains.
func sortedDraws(draws diagnostics.Draws) []float64 {
	pooled := slices.DeleteFunc(slices.Concat(draws...), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	slices.Sort(pooled)
	return pooled
}

// counting returns n whole numbers, from first.
func counting(first, n int) []float64 {
	numbers := make([]float64, n)
	for i := range numbers {
		numbers[i] = float64(first + i)
	}
	return numbers
}
