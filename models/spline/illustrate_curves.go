package spline

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// figure shows the curve through its control points.
func (d drawing) figure(key, title, caption string) models.Figure {
	first, last := d.curve.Range()
	figure := models.Figure{
		Key: key, Title: title, Caption: caption, X: axis(d.name, d.unit), Y: models.Axis{Label: "Height"},
		Layers: []models.Layer{
			line("Curve as drawn", models.Estimate, interval{first, last}.steps(lineSteps), func(x float64) float64 { return max(d.curve.At(x), 0) }),
			{Label: "Control points", Mark: models.Dots, Role: models.Data, X: d.curve.knots, Y: d.curve.heights},
		},
	}
	for i, knot := range d.curve.knots {
		if math.Abs(d.curve.At(knot)-d.curve.heights[i]) > 0.01*slices.Max(d.curve.heights) {
			figure.Caption += " It is smoothed, so it passes near its points and not through them."
			break
		}
	}
	fitHeights(&figure)
	return figure
}

// fitHeights starts the axis of heights at zero, since only their ratios matter.
func fitHeights(figure *models.Figure) {
	for _, layer := range figure.Layers {
		figure.Y.Max = max(figure.Y.Max, 1.08*slices.Max(slices.Concat(layer.Y, layer.High)))
	}
}

func (p *problem) priorFigure(i int) models.Figure {
	u := p.unknowns[i]
	return u.figure("prior-"+p.role(i), "The prior of "+u.name, "How likely each value was thought to be, before any data.")
}

func (p *problem) likelihoodFigure() models.Figure {
	figure := p.likelihood.figure("likelihood", "The curve of "+p.likelihood.name, "This curve is laid over the data. Twice as high means twice as likely.")
	if p.likelihood.name == "likelihood" { // the user gave it no name
		figure.Title, figure.X = "The likelihood's curve", axis("position", p.likelihood.unit)
	}
	return figure
}

// addLearntCurve adds the posterior of the curve, scaled to the same area as the drawn one.
func (m *model) addLearntCurve(figure *models.Figure, draws models.Points, truth []float64) {
	figure.Layers[0].Role = models.Reference
	positions := figure.Layers[0].X
	heightsAt := func(x []float64) []float64 {
		heights := make([]float64, len(positions))
		curve, _ := m.curveAt(x)
		placement{stretch: m.per}.densities(heights, curve, positions)
		vec.Affine(heights, heights, m.likelihood.area, 0)
		return heights
	}
	mean, spread := make([]float64, len(positions)), make([][]float64, len(positions))
	x := make([]float64, len(m.params))
	for k := range draws.Len() {
		for j, height := range heightsAt(draws.At(x, k)) {
			mean[j], spread[j] = mean[j]+height/float64(draws.Len()), append(spread[j], height)
		}
	}
	shaded := models.Layer{Label: "90% band", Mark: models.Band, X: positions}
	for _, heights := range spread {
		middle := band(heights)
		shaded.Low, shaded.High = append(shaded.Low, middle.low), append(shaded.High, middle.high)
	}
	figure.Layers = slices.Insert(figure.Layers, 0, shaded, models.Layer{Label: "Learnt curve", X: positions, Y: mean})
	if truth != nil {
		figure.Layers = append(figure.Layers, models.Layer{Label: "Truth", Role: models.Truth, X: positions, Y: heightsAt(truth)})
	}
	fitHeights(figure)
	figure.Caption += " The learnt curve has the same area as the drawn one."
}
