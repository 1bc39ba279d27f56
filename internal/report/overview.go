package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

const (
	mostGroups = 8
	// mostNamed is how many intervals can each have a row with a name.
	mostNamed = 30
)

// A group is the coordinates of one array, which can share an axis, or all the coordinates that are in none.
type group struct {
	name        string
	coordinates []int
}

// overview shows the interval of every coordinate, when there are too many for a figure each.
func (f Fit) overview() Section {
	if len(f.Scalars) <= mostFeatured {
		return Section{}
	}
	section := Section{Title: "All parameters at a glance", Text: []string{"The median and 90% interval of each parameter."}}
	groups := f.groups()
	if len(groups) > mostGroups {
		section.Text[0] += fmt.Sprintf(" These are the first %d of %s groups of parameters.", mostGroups, format.Count(len(groups)))
	}
	for _, g := range groups[:min(len(groups), mostGroups)] {
		section.Figures = append(section.Figures, f.intervals(g))
	}
	return section
}

func (f Fit) groups() []group {
	var groups []group
	index := map[string]int{}
	for i, p := range f.Scalars {
		name, _, inArray := strings.Cut(p.Name, "[")
		if !inArray {
			name = "single parameters"
		}
		if _, seen := index[name]; !seen {
			index[name], groups = len(groups), append(groups, group{name: name})
		}
		groups[index[name]].coordinates = append(groups[index[name]].coordinates, i)
	}
	return groups
}

func (f Fit) intervals(g group) models.Figure {
	n := len(g.coordinates)
	if n > mostNamed {
		medians := make(map[int]float64, n)
		for _, i := range g.coordinates {
			_, medians[i], _ = f.interval(i)
		}
		slices.SortStableFunc(g.coordinates, func(i, j int) int { return cmp.Compare(medians[i], medians[j]) })
	}
	low, median, high, names := make([]float64, n), make([]float64, n), make([]float64, n), make([]string, n)
	value := models.Param{Name: "Value", Unit: f.Scalars[g.coordinates[0]].Unit}
	for k, i := range g.coordinates {
		low[k], median[k], high[k] = f.interval(i)
		names[k] = f.Scalars[i].Name
		if f.Scalars[i].Unit != value.Unit {
			value.Unit = ""
		}
	}
	figure := models.Figure{Key: "intervals-" + g.name, Title: "Intervals of " + g.name}
	truth := models.Layer{Label: "Truth", Mark: models.Dots, Role: models.Truth}
	if f.Truth != nil {
		truth.X, truth.Y = f.truth(g.coordinates...), counting(0, n)
	}
	if n <= mostNamed {
		figure.X, figure.Y = axisFor(value), models.Axis{Names: names}
		figure.Layers = []models.Layer{{Label: "Median and 90% interval", Mark: models.Intervals, X: median, Y: counting(0, n), Low: low, High: high}}
	} else {
		figure.X, figure.Y = models.Axis{Label: "Parameters in order of their medians"}, axisFor(value)
		figure.Caption = "The lowest of the " + format.Count(n) + " is " + names[0] + ", and the highest is " + names[n-1] + "."
		band := models.Layer{Label: "90% interval", Mark: models.Band}
		for k := range n {
			band.X = append(band.X, float64(k)+0.5, float64(k)+1.5)
			band.Low, band.High = append(band.Low, low[k], low[k]), append(band.High, high[k], high[k])
		}
		figure.Layers = []models.Layer{band, {Label: "Median", Mark: models.Line, X: counting(1, n), Y: median}}
		truth.X, truth.Y = counting(1, n), truth.X
	}
	if f.Truth != nil {
		figure.Layers = append(figure.Layers, truth)
	}
	return figure
}
