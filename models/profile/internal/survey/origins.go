package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// Origins say, for each event, where it came from and what hangs on it.
type Origins struct {
	// Peak is the index among [Survey.Peaks] of the one that the event most probably belongs to.
	Peak        []int
	Probability []float64
	// AtSite is the probability that it is one of a cluster away from its base, and Stray that it has no base.
	AtSite, Stray []float64
	// Shift is how far the search surface moves without it.
	Shift []float64
}

// EventTable returns the origins as a table.
func (s *Survey) EventTable(o Origins) models.Table {
	unit, factor := s.Frame.Scale()
	shift := models.Column{Name: strings.TrimSuffix("shift_"+unit, "_units")}
	names, peaks := make([]string, len(o.Peak)), make([]float64, len(o.Peak))
	for i, peak := range o.Peak {
		names[i], peaks[i], shift.Numbers = s.eventName(i), float64(peak+1), append(shift.Numbers, factor*o.Shift[i])
	}
	data := s.Data().Columns
	return models.Table{Key: "events", Title: "The peak that each event belongs to, and how far the answer shifts without it", Detail: true, Columns: slices.Concat(
		[]models.Column{{Name: "event", Text: names}}, s.columns(geo.Points{X: data[0].Numbers, Y: data[1].Numbers}, s.core().size()/1000),
		[]models.Column{
			{Name: "peak", Numbers: peaks}, {Name: "probability", Numbers: o.Probability, Share: true},
			{Name: "at_site", Numbers: o.AtSite, Share: true}, {Name: "stray", Numbers: o.Stray, Share: true}, shift,
		},
	)}
}

// Fragility says which event matters most.
func (s *Survey) Fragility(o Origins) string {
	most := slices.Index(o.Shift, vec.Max(o.Shift))
	return fmt.Sprintf("Leaving out any one event moves the answer by at most %s (%s).", s.Frame.Length(o.Shift[most]), s.eventName(most))
}

// OriginMaps returns the map of the peak that each event belongs to, unless they all belong to one.
func (s *Survey) OriginMaps(o Origins) []models.Figure {
	if slices.Min(o.Peak) == slices.Max(o.Peak) {
		return nil
	}
	const mostColours = 8
	peaks := s.Peaks()
	layers := make([]models.Layer, min(peaks.Len(), mostColours)+1)
	for k := range layers {
		layers[k] = models.Layer{Label: "Peak " + strconv.Itoa(k+1), Mark: models.Dots, Role: models.Series}
	}
	unsure := &layers[len(layers)-1]
	unsure.Label, unsure.Role = "Unsure", models.Data
	for i, peak := range o.Peak {
		layer := unsure
		if o.Probability[i] > 0.5 && peak < mostColours {
			layer = &layers[peak]
		}
		layer.X, layer.Y = append(layer.X, s.Events.X[i]), append(layer.Y, s.Events.Y[i])
	}
	figure := models.Figure{
		Key: "origins", Title: "The peak that each event belongs to", Map: true, Layers: append(layers, peakLayer(peaks)),
		Caption: "An event takes the colour of a peak that is more likely than not its base.",
	}
	figure.X, figure.Y = s.axes(s.view(around(peaks)))
	return []models.Figure{figure}
}

// InfluenceFigure returns the chart of the events whose absence would shift the answer most.
func (s *Survey) InfluenceFigure(shifts []float64) models.Figure {
	const mostRows = 12
	order := make([]int, len(shifts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shifts[b], shifts[a]) })
	unit, factor := s.Frame.Scale()
	figure := models.Figure{
		Key: "influence", Title: "The events that the answer hangs on most",
		Caption: "How far the search surface moves, on average, when one event is left out. Check that those at the top belong to the series.",
		X:       models.Axis{Label: "Shift without the event (" + unit + ")", Max: 1.05 * factor * shifts[order[0]]},
	}
	bars := models.Layer{Mark: models.Intervals}
	for row, i := range order[:min(len(order), mostRows)] {
		figure.Y.Names = append(figure.Y.Names, s.eventName(i))
		bars.X, bars.Y, bars.Low = append(bars.X, factor*shifts[i]), append(bars.Y, float64(row)), append(bars.Low, 0)
	}
	bars.High = bars.X
	figure.Layers = []models.Layer{bars}
	return figure
}
