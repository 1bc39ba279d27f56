package survey

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// A Decay is the density of an event's distance from its base, with a 90% band.
type Decay struct {
	Distance, Median, Low, High []float64
}

// DecayFigure sets the decay against the distances of the events from their bases. Truth is its true curve, or nil.
func (c *Case) DecayFigure(decay Decay, distances, truth []float64) models.Figure {
	unit, factor := c.Frame.Scale()
	scaled := func(values []float64, by float64) []float64 {
		values = slices.Clone(values)
		vec.Affine(values, values, by, 0)
		return values
	}
	x := scaled(decay.Distance, factor)
	bins := models.Span{Max: x[len(x)-1], Cells: min(max(int(3*math.Cbrt(float64(c.Events.Len()))), 8), 40)}
	figure := models.Figure{
		Key: "distance-decay", Title: "How far events fall from their base",
		Caption: "The bars measure each event from where its base is thought to be. With many events, bars far outside the band mean that the kernel does not suit them.",
		X:       models.Axis{Label: "Distance from the base"}, Y: models.Axis{Label: "Density"},
		Layers: []models.Layer{
			{Label: "Observed", Mark: models.Bars, Role: models.Data, X: bins.Edges(), Y: bins.Histogram(scaled(distances, factor))},
			{Label: "Median and 90% band", Mark: models.Band, X: x, Low: scaled(decay.Low, 1/factor), High: scaled(decay.High, 1/factor)},
			{Label: "Median and 90% band", X: x, Y: scaled(decay.Median, 1/factor)},
		},
	}
	if c.Frame.Unit != "" {
		figure.X.Label, figure.Y.Label = figure.X.Label+" ("+unit+")", "Density (per "+unit+")"
	}
	if truth != nil {
		figure.Layers = append(figure.Layers, models.Layer{Label: "Truth", Role: models.Truth, X: x, Y: scaled(truth, 1/factor)})
	}
	return figure
}
