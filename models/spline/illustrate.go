package spline

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

const (
	// lineSteps is how many segments make a smooth line.
	lineSteps = 400
	// curveDraws is how many points of the posterior are averaged for a curve or its band.
	curveDraws = 400
	// maxSeries is how many groups can be told apart by colour, and maxRows how many by name.
	maxSeries, maxRows = 8, 60
)

func (m *model) Illustrate(posterior models.Posterior, truth []float64) []models.Figure {
	m = m.clone()
	draws := posterior.Points().Thin(curveDraws)
	var figures []models.Figure
	for i := range m.unknowns {
		if len(m.groups) <= maxSeries {
			figures = append(figures, m.updateFigure(i, posterior, truth))
		}
		if len(m.groups) > 1 {
			figures = append(figures, m.groupsFigure(i, posterior, truth))
		}
	}
	likelihood := m.likelihoodFigure()
	if m.shape != nil {
		m.addLearntCurve(&likelihood, draws, truth)
	}
	figures = append(figures, m.predictiveFigure(draws, truth), likelihood)
	if m.earlier.batches == nil {
		for i := range m.unknowns {
			figures = append(figures, m.priorFigure(i))
		}
	}
	return figures
}

func axis(name, unit string) models.Axis {
	if unit != "" {
		name += " (" + unit + ")"
	}
	return models.Axis{Label: name}
}

func densityAxis(unit string) models.Axis {
	if unit != "" {
		unit = "per " + unit
	}
	return axis("Density", unit)
}

// role names unknown i in the keys of figures, which cannot hold users' text.
func (p *problem) role(i int) string {
	if p.stretches && i == 0 {
		return "stretch"
	}
	return "shift"
}

func line(label string, role models.Role, x []float64, f func(float64) float64) models.Layer {
	y := make([]float64, len(x))
	for i := range x {
		y[i] = f(x[i])
	}
	return models.Layer{Label: label, Role: role, X: x, Y: y}
}

// updateFigure sets the posterior of unknown i against its prior.
func (m *model) updateFigure(i int, posterior models.Posterior, truth []float64) models.Figure {
	u := m.unknowns[i]
	figure := models.Figure{
		Key: "posterior-" + m.role(i), Title: "Prior and posterior of " + u.name,
		Caption: "The prior is what was believed before these data, and the posterior is what to believe now.",
		X:       axis(u.name, u.unit), Y: densityAxis(u.unit),
	}
	view := interval{math.Inf(1), math.Inf(-1)}
	var truths []float64
	for g, group := range m.groups {
		k := g*len(m.unknowns) + i
		marginal := m.marginalLine(g, i, posterior)
		layer := models.Layer{Label: "Posterior", X: marginal.X, Y: marginal.Y}
		if len(m.groups) > 1 {
			layer.Label, layer.Role = group.label, models.Series
		}
		// Draw a hard edge as the cliff that it is.
		layer.X = slices.Concat(layer.X[:1], layer.X, layer.X[len(layer.X)-1:])
		layer.Y = slices.Concat([]float64{0}, layer.Y, []float64{0})
		figure.Layers = append(figure.Layers, layer)

		// Show the prior for some way round, but not so far that the posterior becomes a spike.
		e := estimateOf(posterior, k)
		near := group.priors[i].extent().intersect(interval{e.along(-4), e.along(5)})
		view = interval{min(view.low, near.low), max(view.high, near.high)}
		if truth != nil {
			truths, view = append(truths, truth[k]), interval{min(view.low, truth[k]), max(view.high, truth[k])}
		}
	}
	figure.X.Min, figure.X.Max = view.low, view.high
	for g, group := range m.groups {
		if g == 0 || group.priors[i] != m.groups[0].priors[i] {
			figure.Layers = slices.Insert(figure.Layers, 0, densityLine(group.priors[i], view))
		}
	}
	figure.Layers[0].Label = "Prior"
	if truth != nil {
		figure.Layers = append(figure.Layers, models.Layer{Label: "Truth", Mark: models.VerticalRules, Role: models.Truth, X: truths})
	}
	return figure
}

// marginalLine returns the posterior density of a group's unknown. It prefers the
// compressed curve, which has neither the noise nor the blur of an estimate from draws.
func (m *model) marginalLine(g, i int, posterior models.Posterior) models.Curve {
	if m.unsavable() != "" {
		return posterior.Marginal(g*len(m.unknowns) + i)
	}
	curve := m.saved()[g].curves[i]
	layer := densityLine(curve, interval{curve.quantile(1e-5), curve.quantile(1 - 1e-4)})
	return models.Curve{X: layer.X, Y: layer.Y}
}

func densityLine(p prior, view interval) models.Layer {
	return line("", models.Reference, view.steps(lineSteps), func(x float64) float64 { return math.Exp(p.LogProb(x)) })
}

// groupsFigure sets the groups' intervals for unknown i side by side.
func (m *model) groupsFigure(i int, posterior models.Posterior, truth []float64) models.Figure {
	u := m.unknowns[i]
	figure := models.Figure{
		Key: "groups-" + m.role(i), Title: fmt.Sprintf("Posterior of %s by %s", u.name, m.groupColumn),
		Caption: "Each dot is a median, and each bar has a 90% chance of holding the true value.",
		X:       axis(u.name, u.unit), Y: models.Axis{Label: m.groupColumn, Names: m.data.labels},
	}
	order, estimates := make([]int, len(m.groups)), make([]estimate, len(m.groups))
	for g := range m.groups {
		order[g], estimates[g] = g, estimateOf(posterior, g*len(m.unknowns)+i)
	}
	if len(m.groups) > maxRows {
		figure.Y = models.Axis{Label: m.groupColumn + ", in order of the medians"}
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(estimates[a].median, estimates[b].median) })
	}
	bars, truths := models.Layer{Mark: models.Intervals}, models.Layer{Label: "Truth", Mark: models.Dots, Role: models.Truth}
	for row, g := range order {
		e := estimates[g]
		bars.X, bars.Y = append(bars.X, e.median), append(bars.Y, float64(row))
		bars.Low, bars.High = append(bars.Low, e.low), append(bars.High, e.high)
		if truth != nil {
			truths.X, truths.Y = append(truths.X, m.unknownsAt(truth, g)[i]), bars.Y
		}
	}
	figure.Layers = []models.Layer{bars}
	if truth != nil {
		figure.Layers = append(figure.Layers, truths)
	}
	return figure
}

// predictiveFigure sets the density of another observation against those seen, with all groups together.
func (m *model) predictiveFigure(draws models.Points, truth []float64) models.Figure {
	seen := interval{slices.Min(m.data.values), slices.Max(m.data.values)}
	// Many groups average out the noise of fewer draws.
	draws = draws.Thin(max(curveDraws/len(m.groups), 20))
	x := make([]float64, len(m.params))
	var lows, highs []float64
	for k := range draws.Len() {
		curve, _ := m.curveAt(draws.At(x, k))
		for g := range m.groups {
			covered := m.place(m.unknownsAt(x, g)).covers(curve)
			lows, highs = append(lows, covered.low), append(highs, covered.high)
		}
	}
	view := interval{min(seen.low, band(lows).low), max(seen.high, band(highs).high)}

	values := view.steps(lineSteps)
	predicted := make([]float64, len(values))
	for k := range draws.Len() {
		vec.AddScaled(predicted, m.pooledDensity(draws.At(x, k), values), 1/float64(draws.Len()))
	}
	figure := models.Figure{
		Key: "predictive", Title: "Predicted and observed " + m.measure,
		Caption: "The line is what the model expects of further data. With many values, bars far from it mean that the drawn curve does not suit them.",
		X:       axis(m.measure, m.unit), Y: densityAxis(m.unit),
		Layers: []models.Layer{observed(m.data.values, view), {Label: "Predicted", X: values, Y: predicted}},
	}
	if truth != nil {
		figure.Layers = append(figure.Layers, models.Layer{Label: "Truth", Role: models.Truth, X: values, Y: m.pooledDensity(truth, values)})
	}
	return figure
}

// pooledDensity returns the density at x of each value, weighting the groups by their size.
func (m *model) pooledDensity(x, values []float64) []float64 {
	pooled, one := make([]float64, len(values)), make([]float64, len(values))
	curve, _ := m.curveAt(x)
	for g, group := range m.groups {
		m.place(m.unknownsAt(x, g)).densities(one, curve, values)
		vec.AddScaled(pooled, one, float64(group.sample.size)/float64(len(m.data.values)))
	}
	return pooled
}

// observed shows values as a histogram or, if they are too few for one, as dots along the axis.
func observed(values []float64, view interval) models.Layer {
	if len(values) < 20 {
		return models.Layer{Label: "Observed", Mark: models.Dots, Role: models.Data, X: values, Y: make([]float64, len(values))}
	}
	span := models.Span{Min: view.low, Max: view.high, Cells: min(max(int(2*math.Cbrt(float64(len(values)))), 8), 60)}
	return models.Layer{Label: "Observed", Mark: models.Bars, Role: models.Data, X: span.Edges(), Y: span.Histogram(values)}
}

// band sorts the values, and returns the range that holds the middle 90%.
func band(values []float64) interval {
	slices.Sort(values)
	return interval{values[len(values)/20], values[len(values)-1-len(values)/20]}
}
