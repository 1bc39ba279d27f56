package survey

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// mostNamed is how many candidates have their names on a map.
const mostNamed = 8

// SearchMaps returns the map of where to search, and closer ones if its regions are small.
// Truth holds the bases that the events were simulated from, if any.
func (s *Survey) SearchMaps(truth geo.Points) []models.Figure {
	search := s.search()
	regions := search.extent(search.Surface)
	draw := func(view box) models.Figure {
		figure := s.draw(search, view, "a base", search)
		if peaks := s.Peaks(); peaks.Len() > 1 && s.candidates.Len() == 0 {
			figure.Layers = append(figure.Layers, peakLayer(peaks))
		}
		figure.Layers = slices.Concat(figure.Layers, s.placeLayers(), truthLayers(truth))
		return figure
	}
	view := s.view(regions.union(s.notable()))
	whole := draw(view)
	unit, scale := s.Frame.Scale()
	whole.Key, whole.Title = "search", "Where to search"
	whole.Ground = &models.Ground{Unit: unit, Scale: scale, Earth: s.Frame.Geographic, Lon: s.Frame.Lon, Lat: s.Frame.Lat}
	whole.Caption = "Darker ground is likelier to hold a base. Each outline is the smallest region with that share of the probability. " +
		s.beyond(view) + Caution
	figures, closer := []models.Figure{whole}, []box{regions.padded(0.3)}
	if len(search.details) > 1 {
		closer = nil
		for _, detail := range search.details[:min(len(search.details), 4)] {
			part := search.extent(detail).padded(0.3)
			if !(part.size() > 0) {
				part = box{detail.X.Min, detail.Y.Min, detail.X.Max, detail.Y.Max}
			}
			closer = append(closer, part)
		}
	}
	for _, part := range closer {
		if part.size() > 0 && part.size() < view.size()/3 {
			figure := draw(part)
			figure.Key, figure.Title, figure.Caption = "search-close", "Where to search, close up", "The same surface, at a larger scale."
			figures = append(figures, figure)
		}
	}
	return figures
}

// BaseMap returns the map of one base's density, without a key or any text.
func (c *Case) BaseMap(surface models.Surface, truth geo.Points) models.Figure {
	r := newRelief(surface)
	view := c.view(r.extent(surface))
	if regions := r.extent(surface).union(around(truth)); regions.size() < view.size()/5 {
		view = regions.padded(0.5)
	}
	figure := c.draw(r, view, "the base", r)
	figure.Layers = append(figure.Layers, truthLayers(truth)...)
	return figure
}

// NextMaps returns the map of where another event is likely. For simulated events it takes the true density
// and bases, and adds their map in the same colours.
func (s *Survey) NextMaps(density func(x, y models.Span) models.Surface, truth geo.Points) []models.Figure {
	next := s.next()
	view := s.view(next.extent(next.Surface))
	predicted := s.draw(next, view, "the next event", next)
	predicted.Key, predicted.Title = "next-event", "Where the next event is likely"
	predicted.Caption = "This allows for all that is unknown about the bases, so it is broader than the pattern around any one of them."
	if density == nil {
		return []models.Figure{predicted}
	}
	exact := newRelief(density(next.X, next.Y)).sharpened(density)
	actual := s.draw(exact, view, "an event", next)
	actual.Key, actual.Title = "true-density", "The density that the events were simulated from"
	actual.Caption = "Its colours are those of the prediction, which should be a blurred form of it."
	actual.Layers = append(actual.Layers, truthLayers(truth)...)
	predicted.Heat.Max = max(next.top(), exact.top()) * vec.Max(predicted.Heat.Surface.Z) / vec.Max(next.Z)
	actual.Heat.Max, actual.Heat.Root = predicted.Heat.Max, predicted.Heat.Root
	return []models.Figure{predicted, actual}
}

// view returns what a map shows of the events and of some regions.
func (c *Case) view(regions box) box {
	events := c.core()
	if c.Events.Len() > 1000 {
		// Among so many, some always stray far.
		events = c.within(2)
	}
	if c.Ground.Len() > 0 {
		return around(c.Ground).union(events).union(regions)
	}
	return events.union(regions).padded(0.06)
}

// notable returns the box around the known sources and the first few candidates, where they are near the events.
func (s *Survey) notable() box {
	places := s.known.Map(s.Frame.ToPlane)
	order, _ := s.ranking()
	for _, i := range order[:min(len(order), mostNamed)] {
		places.Add(s.Frame.ToPlane(s.candidates.X[i], s.candidates.Y[i]))
	}
	b, near := around(), s.ground().padded(0.5)
	for i, x := range places.X {
		if y := places.Y[i]; near.holds(x, y) {
			b = b.union(box{x, y, x, y})
		}
	}
	return b
}

// beyond tells of the events that a view leaves out.
func (c *Case) beyond(view box) string {
	count := 0
	for i, x := range c.Events.X {
		if !view.holds(x, c.Events.Y[i]) {
			count++
		}
	}
	switch count {
	case 0:
		return ""
	case 1:
		return "One event lies beyond this view. "
	}
	return format.Count(count) + " events lie beyond this view. "
}

// draw returns the map of a density, with the events and any borders. Its unit is one that suits like.
func (c *Case) draw(r relief, view box, subject string, like relief) models.Figure {
	figure := models.Figure{Map: true, Heat: c.heat(r, subject, like.top())}
	figure.X, figure.Y = c.axes(view)
	figure.Layers = []models.Layer{
		border("Edge of the area", models.Series, c.Area, view), border("Window", models.Reference, c.Window, view),
		{Label: "Events", Mark: models.Dots, Role: models.Data, X: c.Events.X, Y: c.Events.Y},
	}
	return figure
}

// heat gives a density in percent for each unit of area, where the unit is one that keeps a peak's number short.
func (c *Case) heat(r relief, subject string, peak float64) *models.Heat {
	_, factor := c.Frame.Scale()
	peak *= 100 / (factor * factor)
	area := 1.0
	if peak < 0.01 || peak >= 100 {
		area = math.Pow(100, -math.Floor(math.Log10(10*peak)/2))
	}
	scale := 100 * area / (factor * factor)
	scaled := func(s models.Surface) models.Surface {
		percent := models.NewSurface(s.X, s.Y)
		vec.Affine(percent.Z, s.Z, scale, 0)
		return percent
	}
	heat := &models.Heat{Surface: scaled(r.Surface), Label: fmt.Sprintf("Probability of %s (%% per %s)", subject, c.areaName(area))}
	for _, detail := range r.details {
		heat.Details = append(heat.Details, scaled(detail))
	}
	for _, region := range r.regions(inner, outer) {
		heat.Regions, heat.Levels = append(heat.Regions, region.Probability), append(heat.Levels, scale*region.Level)
		heat.Root = region.Level < r.top()/30
	}
	return heat
}

// areaName names an area in square km, or in square units, that is a power of a hundred.
func (c *Case) areaName(area float64) string {
	unit := "km²"
	switch {
	case c.Frame.Unit == "" && area == 1:
		return "square unit"
	case c.Frame.Unit == "":
		unit = "square units"
	case math.Abs(area-0.01) < 1e-9:
		return "hectare"
	case area < 0.1:
		area, unit = 1e6*area, "m²"
	}
	return strings.TrimPrefix(format.Number(area)+" "+unit, "1 ")
}

func (c *Case) axes(view box) (x, y models.Axis) {
	x, y = models.Axis{Label: "x", Min: view.minX, Max: view.maxX}, models.Axis{Label: "y", Min: view.minY, Max: view.maxY}
	if c.Frame.Geographic {
		// The centre has digits enough to read places off the axes.
		x.Label, y.Label = "km east of "+c.Frame.Place(0, 0, view.size()/200), "km north"
	} else if c.Frame.Unit != "" {
		x.Label, y.Label = "x ("+c.Frame.Unit+")", "y ("+c.Frame.Unit+")"
	}
	return x, y
}

// border outlines polygons, leaving out the corners that are too close together to see from a view.
func border(label string, role models.Role, polygons []geo.Polygon, view box) models.Layer {
	var line geo.Points
	for _, ring := range slices.Concat(polygons...) {
		for i, x := range ring.X {
			y := ring.Y[i]
			least := max(view.size()/1000, (view.union(box{x, y, x, y}).size()-view.size())/50)
			if last := line.Len() - 1; i == 0 || i == ring.Len()-1 || math.Hypot(x-line.X[last], y-line.Y[last]) > least {
				line.Add(x, y)
			}
		}
		line.Add(math.NaN(), math.NaN())
	}
	return models.Layer{Label: label, Role: role, X: line.X, Y: line.Y}
}

// placeLayers marks the best candidates by rank and name, and any known sources.
func (s *Survey) placeLayers() []models.Layer {
	const mostShown = 200
	candidates := models.Layer{Label: "Candidates, by rank", Mark: models.Dots, Role: models.Reference}
	order, _ := s.ranking()
	if len(order) > mostShown {
		order, candidates.Label = order[:mostShown], fmt.Sprintf("The first %d candidates, by rank", mostShown)
	}
	candidates.Text = ranks(min(len(order), 20))
	for rank, i := range order {
		x, y := s.Frame.ToPlane(s.candidates.X[i], s.candidates.Y[i])
		candidates.X, candidates.Y = append(candidates.X, x), append(candidates.Y, y)
		if rank < mostNamed && s.candidates.Labels != nil {
			candidates.Text[rank] += " " + s.candidates.Labels[i]
		}
	}
	known := s.known.Map(s.Frame.ToPlane)
	return []models.Layer{candidates, {Label: "Known sources", Mark: models.Dots, Role: models.Truth, X: known.X, Y: known.Y}}
}

func truthLayers(bases geo.Points) []models.Layer {
	label := "True base"
	if bases.Len() > 1 {
		label += "s"
	}
	return []models.Layer{{Label: label, Mark: models.Dots, Role: models.Truth, X: bases.X, Y: bases.Y}}
}

func ranks(n int) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = strconv.Itoa(i + 1)
	}
	return texts
}

func peakLayer(peaks geo.Points) models.Layer {
	return models.Layer{Label: "Peaks", Mark: models.Dots, Role: models.Reference, X: peaks.X, Y: peaks.Y, Text: ranks(peaks.Len())}
}
