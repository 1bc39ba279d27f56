package gridref

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/models"
)

// Reported summarises the quantities of [models.Reported]. Those that are not coordinates are
// computed at points that stand for the grid, so their errors are larger, and they have no mode.
func (r *Result) Reported() (summaries []Summary) {
	var derived [][]float64
	for i, p := range models.Scalars(models.Reported(r.model)) {
		if k := slices.Index(r.Names, p.Name); k >= 0 {
			summaries = append(summaries, r.Summaries[k])
			continue
		}
		if derived == nil {
			derived = r.derive()
		}
		summaries = append(summaries, r.summarise(derived[i]))
	}
	return summaries
}

// derive returns each reported quantity at points of equal weight.
func (r *Result) derive() [][]float64 {
	const mostPoints, mostValues = 1 << 16, 1 << 23
	row := make([]float64, models.Dimension(models.Reported(r.model)))
	points, x := r.posterior.Points().Thin(min(max(mostValues/len(row), 1000), mostPoints)), make([]float64, len(r.Names))
	// A quantity may be a random draw. A fixed stream keeps the result repeatable.
	reporter, rng := models.Private(r.model).(models.Reporter), rand.New(rand.NewPCG(0, 0))
	columns := make([][]float64, len(row))
	for k := range points.Len() {
		reporter.Report(row, points.At(x, k), rng)
		for i, value := range row {
			columns[i] = append(columns[i], value)
		}
	}
	return columns
}

func (r *Result) summarise(values []float64) Summary {
	mean, sd := stat.PopMeanStdDev(values, nil)
	momentError := (r.Error + 3/math.Sqrt(float64(len(values)))) * sd
	slices.Sort(values)
	whole := !slices.ContainsFunc(values, func(v float64) bool { return v != math.Floor(v) })
	quantile := func(p float64) Estimate {
		place := p * float64(len(values))
		value := values[int(place)]
		if whole {
			return Estimate{value, sdAllowance * momentError}
		}
		// The points that share a node stand for its whole cell, so they are spread across it.
		first, _ := slices.BinarySearch(values, value)
		end, _ := slices.BinarySearch(values, math.Nextafter(value, math.Inf(1)))
		low, high := (value+values[max(first-1, 0)])/2, (value+values[min(end, len(values)-1)])/2
		return Estimate{low + (high-low)*(place-float64(first))/float64(end-first), (high-low)/2 + sdAllowance*momentError}
	}
	return Summary{
		Mean: Estimate{mean, momentError}, SD: Estimate{sd, sdAllowance * momentError}, Mode: math.NaN(),
		Q5: quantile(0.05), Q50: quantile(0.5), Q95: quantile(0.95),
	}
}
