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
		summaries = append(summaries, r.summarise(derived[i], p.Kind == models.KindInteger))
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

func (r *Result) summarise(values []float64, discrete bool) Summary {
	mean, sd := stat.PopMeanStdDev(values, nil)
	momentError := (r.Error + 3/math.Sqrt(float64(len(values)))) * sd
	slices.Sort(values)
	quantile := func(p float64) Estimate {
		// Many points may share a node, and then the quantile is known only to the gap between nodes.
		value := values[int(p*float64(len(values)))]
		first, _ := slices.BinarySearch(values, value)
		end, _ := slices.BinarySearch(values, math.Nextafter(value, math.Inf(1)))
		gap := (values[min(end, len(values)-1)] - values[max(first-1, 0)]) / 2
		if discrete {
			gap = 0
		}
		return Estimate{value, gap + sdAllowance*momentError}
	}
	return Summary{
		Mean: Estimate{mean, momentError}, SD: Estimate{sd, sdAllowance * momentError}, Mode: math.NaN(),
		Q5: quantile(0.05), Q50: quantile(0.5), Q95: quantile(0.95),
	}
}
