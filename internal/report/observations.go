package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

// mostNumbered is how many observations a figure picks out by number.
const mostNumbered = 6

// ParetoK shows each observation's Pareto k from leave-one-out cross-validation against its threshold.
func ParetoK(k []float64, threshold float64) models.Figure {
	above, ceiling := 0, max(1, threshold)
	for _, value := range k {
		if value > threshold {
			above++
		}
		if value > ceiling && !math.IsInf(value, 1) {
			ceiling = value
		}
	}
	caption := fmt.Sprintf("Above %s, an observation sways the fit too much for its leave-one-out estimate to be reliable. "+
		"Observations above it: %s of %s.", format.Fixed(threshold, 2), format.Count(above), format.Count(len(k)))
	dots := byObservation(slices.Clone(k), func(value float64) float64 { return value - threshold })
	for i, value := range k {
		if math.IsInf(value, 1) {
			dots.Y[i] = 1.1 * ceiling
		}
	}
	if slices.Contains(k, math.Inf(1)) {
		caption += " Those with infinite k are drawn at the top."
	}
	return models.Figure{
		Key: "pareto-k", Title: "Pareto k by observation", Caption: caption,
		X: models.Axis{Label: "Observation"}, Y: models.Axis{Label: "Pareto k"},
		Layers: []models.Layer{{Label: "Threshold", Mark: models.HorizontalRules, Role: models.Reference, Y: []float64{threshold}}, dots},
	}
}

// byObservation returns a dot for each observation, with a number beside the few of greatest positive excess.
func byObservation(values []float64, excess func(value float64) float64) models.Layer {
	dots := models.Layer{Mark: models.Dots, X: counting(1, len(values)), Y: values, Text: make([]string, len(values))}
	for _, i := range largest(len(values), mostNumbered, func(i int) float64 { return excess(values[i]) }) {
		if excess(values[i]) > 0 {
			dots.Text[i] = format.Count(i + 1)
		}
	}
	return dots
}
