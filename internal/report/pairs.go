package report

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

// mostPairs is every pair of six parameters.
const mostPairs = 15

func (f Fit) pairs(featured []int) Section {
	points := f.points(featured)
	type pair struct {
		a, b        int // indices into featured
		correlation float64
	}
	var all []pair
	for a := range featured {
		for b := a + 1; b < len(featured); b++ {
			if x, y := points.Columns[a], points.Columns[b]; varies(x) && varies(y) {
				all = append(all, pair{a, b, stat.Correlation(x, y, nil)})
			}
		}
	}
	if len(all) == 0 {
		return Section{}
	}

	section := Section{Title: "Parameters two at a time", Small: true, Text: []string{
		"A tilted or curved shape means that the two parameters are known better together than apart.",
	}}
	if len(all) > mostPairs {
		section.Text[0] += " These are the " + format.Count(mostPairs) + " most correlated pairs of the parameters above."
	}
	for _, k := range largest(len(all), mostPairs, func(k int) float64 { return math.Abs(all[k].correlation) }) {
		a, b := all[k].a, all[k].b
		i, j := featured[a], featured[b]
		x, y := f.Scalars[i], f.Scalars[j]
		figure := models.Figure{Key: "pair-" + x.Name + "-" + y.Name, Title: x.Name + " and " + y.Name, X: axisFor(x), Y: axisFor(y)}
		if len(f.Draws) > 0 {
			figure.Layers = []models.Layer{{Mark: models.Dots, X: jittered(x, points.Columns[a], math.Phi), Y: jittered(y, points.Columns[b], math.Sqrt2)}}
			figure.Caption = "Correlation " + typeset(format.Fixed(all[k].correlation, 2)) + "."
			if x.Kind == models.KindInteger || y.Kind == models.KindInteger {
				figure.Caption += " Discrete values are spread out, to show how many there are."
			}
		} else {
			figure.Heat = &models.Heat{Surface: f.Posterior.Joint(i, j), Label: "Posterior density", Regions: []float64{0.5, 0.9}}
		}
		if f.Truth != nil {
			figure.Layers = append(figure.Layers, models.Layer{Label: "Truth", Mark: models.Dots, Role: models.Truth, X: f.truth(i), Y: f.truth(j)})
		}
		section.Figures = append(section.Figures, figure)
	}
	return section
}

// jittered spreads the values of a discrete parameter evenly around where they stand, in steps of an irrational number.
func jittered(p models.Param, values []float64, step float64) []float64 {
	if p.Kind != models.KindInteger {
		return values
	}
	spread := make([]float64, len(values))
	for k, value := range values {
		spread[k] = value + 0.6*p.Spacing()*math.Remainder(float64(k)*step, 1)
	}
	return spread
}

func varies(values []float64) bool { return len(values) > 0 && slices.Min(values) < slices.Max(values) }

// points returns equally weighted points over the coordinates: every draw, or enough of a grid to rank pairs by.
func (f Fit) points(coordinates []int) models.Points {
	var points models.Points
	if len(f.Draws) > 0 {
		for _, i := range coordinates {
			points.Columns = append(points.Columns, slices.Concat(f.Draws[i]...))
		}
		return points
	}
	thinned := f.Posterior.Points().Thin(2000)
	for _, i := range coordinates {
		points.Columns = append(points.Columns, thinned.Columns[i])
	}
	return points
}
