package report

import (
	"fmt"
	"math"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

func (f Fit) marginals(featured []int) Section {
	section := Section{Title: "Parameters one at a time", Small: true, Text: []string{
		"The posterior of each parameter, with its median and the central interval that holds 90% of the probability.",
	}}
	if len(featured) < len(f.Scalars) {
		which := "the first."
		if len(f.Draws) > 0 {
			which = "the first, and those with the worst R-hat or effective sample size."
		}
		section.Text = append(section.Text, fmt.Sprintf("Of %s parameters, %d have figures of their own: %s",
			format.Count(len(f.Scalars)), len(featured), which))
	}
	for _, i := range featured {
		section.Figures = append(section.Figures, f.marginal(i))
	}
	return section
}

func (f Fit) marginal(i int) models.Figure {
	p := f.Scalars[i]
	low, median, high := f.interval(i)
	written := format.Cells(models.Column{Numbers: []float64{median, low, high}})
	figure := models.Figure{
		Key: "marginal-" + p.Name, Title: "Posterior of " + p.Name, X: axisFor(p), Y: models.Axis{Label: "Density"},
		Caption: fmt.Sprintf("Median %s; 90%% interval %s to %s.", typeset(written[0]), typeset(written[1]), typeset(written[2])),
	}
	var central models.Layer
	if len(f.Draws) == 0 && p.Kind != models.KindInteger {
		curve := f.Posterior.Marginal(i)
		figure.Layers, central = []models.Layer{{Mark: models.Line, X: curve.X, Y: curve.Y}}, areaBetween(curve, low, high)
	} else {
		h := f.histogram(i)
		figure.Layers, central = h.split(low, high)
		figure.Y.Label, figure.Caption = h.heightLabel(), figure.Caption+h.note()
	}
	if math.IsNaN(median) {
		figure.Caption = "Some of its values are not numbers, so it has no median."
	} else if low == high {
		figure.Caption = "At least 90% of the probability is at " + number(median) + "."
	}
	central.Label = "90% interval"
	figure.Layers = append(figure.Layers, central, models.Layer{Label: "Median", Mark: models.VerticalRules, X: []float64{median}})
	if f.Truth != nil {
		figure.Layers = append(figure.Layers, models.Layer{Label: "Truth", Mark: models.VerticalRules, Role: models.Truth, X: f.truth(i)})
	}
	return figure
}

func (f Fit) histogram(i int) histogram {
	if len(f.Draws) > 0 {
		return histogramOf(f.Scalars[i], f.Draws[i])
	}
	return histogramOfValues(f.Scalars[i], f.Posterior.Marginal(i))
}

// areaBetween returns the area under a curve from low to high.
func areaBetween(curve models.Curve, low, high float64) models.Layer {
	area := models.Layer{Mark: models.Band}
	for i := 1; i < len(curve.X); i++ {
		left, right := curve.X[i-1], curve.X[i]
		if right < low || left > high {
			continue
		}
		for _, x := range []float64{max(left, low), min(right, high)} {
			area.X = append(area.X, x)
			area.High = append(area.High, curve.Y[i-1]+(curve.Y[i]-curve.Y[i-1])*(x-left)/(right-left))
		}
	}
	area.Low = make([]float64, len(area.X))
	return area
}
