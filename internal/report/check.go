package report

import (
	"math"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

// Check shows the histogram of the sampler's draws over the grid's marginal, for each parameter.
func Check(sampled Fit, grid models.Posterior) Section {
	section := Section{Title: "Sampler over grid", Small: true, Text: []string{
		"The grid finds the same posterior without random numbers. If the sampler is right, its bars follow the grid, apart from noise.",
	}}
	for _, i := range sampled.featured() {
		p, h, curve := sampled.Scalars[i], sampled.histogram(i), grid.Marginal(i)
		bars := models.Layer{Label: "Sampler", Mark: models.Bars, X: h.edges, Y: h.heights}
		exact := models.Layer{Label: "Grid", Mark: models.Line, Role: models.Data, X: curve.X, Y: curve.Y}
		if p.Kind == models.KindInteger {
			exact.Mark = models.Dots
		}
		section.Figures = append(section.Figures, models.Figure{
			Key: "check-" + p.Name, Title: "Posterior of " + p.Name, Caption: h.note(),
			X: axisFor(p), Y: models.Axis{Label: h.heightLabel()}, Layers: []models.Layer{bars, exact},
		})
	}
	return section
}

// Discrepancies shows, for each observation, the sampler's WAIC less the grid's in units of
// their joint error. Limit is how many units the check allows either way.
func Discrepancies(scores []float64, limit float64) models.Figure {
	return models.Figure{
		Key: "waic-discrepancies", Title: "WAIC by observation: sampler less grid",
		Caption: "Each difference is divided by the joint error of sampler and grid. " +
			"If both are right, the dots stay within " + format.Fixed(limit, 1) + " of zero. " +
			"They come from the same draws, so they may lean to one side together.",
		X: models.Axis{Label: "Observation"}, Y: models.Axis{Label: "Difference, in joint errors"},
		Layers: []models.Layer{
			{Label: "Limit", Mark: models.HorizontalRules, Role: models.Reference, Y: []float64{-limit, limit}},
			byObservation(scores, func(score float64) float64 { return math.Abs(score) - limit }),
		},
	}
}
