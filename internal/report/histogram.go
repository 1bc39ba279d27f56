package report

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

// A histogram gives a density in each bin or, if it has a spacing, the probability of each value.
type histogram struct {
	edges, heights []float64
	// spacing is the distance between the values of a discrete quantity, and otherwise zero.
	spacing float64
	// outside is the share of the draws that fall in no bin.
	outside float64
}

// histogramOfValues sets out the probabilities of a discrete parameter's values.
func histogramOfValues(p models.Param, probabilities models.Curve) histogram {
	h := histogram{spacing: p.Spacing()}
	for i, x := range probabilities.X {
		if i > 0 && x-probabilities.X[i-1] > 1.5*h.spacing {
			h.edges, h.heights = append(h.edges, probabilities.X[i-1]+h.spacing/2), append(h.heights, 0)
		}
		h.edges, h.heights = append(h.edges, x-h.spacing/2), append(h.heights, probabilities.Y[i])
	}
	if len(h.edges) > 0 {
		h.edges = append(h.edges, h.edges[len(h.edges)-1]+h.spacing)
	}
	return h
}

// histogramOf has no bars if the draws do not vary.
func histogramOf(p models.Param, draws diagnostics.Draws) histogram {
	sorted := sortedDraws(draws)
	if len(sorted) == 0 || sorted[0] == sorted[len(sorted)-1] {
		return histogram{}
	}
	// A heavy tail must not squeeze the bulk into one bin.
	near, far := sorted[len(sorted)/50], sorted[len(sorted)-1-len(sorted)/50]
	shown := sorted
	if reach := far - near; reach > 0 {
		shown = slices.DeleteFunc(slices.Clone(sorted), func(x float64) bool { return x < near-reach || x > far+reach })
	}

	var h histogram
	bins := models.Span{Min: shown[0], Max: shown[len(shown)-1], Cells: min(int(2*math.Cbrt(float64(len(shown))))+4, 60)}
	if p.Kind == models.KindInteger || !slices.ContainsFunc(shown, func(x float64) bool { return x != math.Round(x) }) {
		// Each bin holds the same number of values, or the bars would have a false pattern.
		h.spacing = p.Spacing()
		values := math.Round((bins.Max-bins.Min)/h.spacing) + 1
		each := math.Ceil(values / float64(bins.Cells))
		bins.Min, bins.Cells = bins.Min-h.spacing/2, int(math.Ceil(values/each))
		bins.Max = bins.Min + float64(bins.Cells)*each*h.spacing
	}
	if !(bins.Width() > 0) || math.IsInf(bins.Width(), 0) {
		return histogram{outside: 1}
	}

	total := float64(len(draws) * len(draws[0]))
	height := 1 / total / bins.Width()
	if h.spacing > 0 {
		height *= h.spacing
	}
	h.edges, h.heights, h.outside = bins.Edges(), make([]float64, bins.Cells), 1-float64(len(shown))/total
	for _, x := range shown {
		bin, _ := bins.Cell(x)
		h.heights[bin] += height
	}
	return h
}

// split cuts the bars into those for the values from low to high, and grey tails on either side.
func (h histogram) split(low, high float64) (tails []models.Layer, central models.Layer) {
	if h.spacing > 0 {
		low, high = h.edgeBelow(low), h.edgeBelow(high)+h.spacing
	}
	tails = []models.Layer{h.between(math.Inf(-1), low, models.Reference), h.between(high, math.Inf(1), models.Reference)}
	return tails, h.between(low, high, models.Estimate)
}

// edgeBelow returns the lower edge of the discrete value nearest to x.
func (h histogram) edgeBelow(x float64) float64 {
	if len(h.edges) == 0 {
		return x
	}
	return h.edges[0] + math.Floor((x-h.edges[0])/h.spacing)*h.spacing
}

func (h histogram) between(low, high float64, role models.Role) models.Layer {
	part := models.Layer{Mark: models.Bars, Role: role}
	for i, height := range h.heights {
		if h.edges[i+1] > low && h.edges[i] < high {
			if part.X == nil {
				part.X = []float64{max(h.edges[i], low)}
			}
			part.X, part.Y = append(part.X, min(h.edges[i+1], high)), append(part.Y, height)
		}
	}
	return part
}

func (h histogram) heightLabel() string {
	if h.spacing > 0 {
		return "Probability"
	}
	return "Density"
}

// note owns up to draws that are left out, in a sentence to add to a caption.
func (h histogram) note() string {
	if h.outside == 0 {
		return ""
	}
	return " " + format.Percent(h.outside) + " of the draws lie beyond the bars."
}
