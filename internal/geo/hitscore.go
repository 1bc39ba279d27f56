package geo

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// The search area that hit scores are usually quoted for.
const (
	DefaultMargin = 0.25
	DefaultCells  = 200
)

// A Search is the area within which methods of ranking places are scored: the events'
// bounding box with a margin, cut into cells. Its methods take places on the frame's plane.
//
// A hit score is the percentage of cells that rank at least as high as the cell of
// a true source, so lower is better.
type Search struct {
	x, y   models.Span
	events Points
	// Published scores take longitude and latitude to an equirectangular chart, so the cells lie on that.
	toChart, toPlane func(x, y float64) (float64, float64)
}

// NewSearch returns the search around some events, with a margin on each side
// that is a share of their width and height, and with cells by cells cells.
func NewSearch(frame Frame, events Points, margin float64, cells int) *Search {
	s := &Search{toChart: Frame{}.ToPlane, toPlane: Frame{}.ToPlane}
	if frame.Geographic {
		s.chooseChart(frame, events, margin)
	}
	s.events = events.Map(s.toChart)
	s.x, s.y = spanOf(s.events.X, cells), spanOf(s.events.Y, cells)
	longer := cmp.Or(max(s.x.Max-s.x.Min, s.y.Max-s.y.Min), 1)
	for _, span := range []*models.Span{&s.x, &s.y} {
		room := margin * (span.Max - span.Min)
		// Events on one line along an axis would leave the box with no area.
		if span.Max-span.Min < 1e-3*longer {
			room = (0.5 + margin) * longer
		}
		span.Min, span.Max = span.Min-room, span.Max+room
	}
	return s
}

func spanOf(values []float64, cells int) models.Span {
	return models.Span{Min: vec.Min(values), Max: vec.Max(values), Cells: cells}
}

// chooseChart keeps the frame's own plane near a pole, where meridians are far from parallel.
func (s *Search) chooseChart(frame Frame, events Points, margin float64) {
	degrees := events.Map(frame.Unwrapped)
	lon, lat := spanOf(degrees.X, 1), spanOf(degrees.Y, 1)
	if lon.Width() > 90 || math.Abs(lat.Centre(0))+(0.5+margin)*lat.Width() > 89 {
		return
	}
	north := earthRadius * radian
	east := north * math.Cos(lat.Centre(0)*radian)
	s.toChart = func(x, y float64) (float64, float64) {
		x, y = frame.Unwrapped(x, y)
		return east * (x - lon.Centre(0)), north * (y - lat.Centre(0))
	}
	s.toPlane = func(x, y float64) (float64, float64) {
		return frame.ToPlane(x/east+lon.Centre(0), y/north+lat.Centre(0))
	}
}

// Holds reports whether a place lies within the search. One that does not is
// still scored, by the cell that would hold it if the cells went on.
func (s *Search) Holds(x, y float64) bool {
	x, y = s.toChart(x, y)
	_, across := s.x.Cell(x)
	_, up := s.y.Cell(y)
	return across && up
}

// Cells returns the centre of every cell, and then that of each source's cell.
func (s *Search) Cells(sources Points) Points { return s.centres(sources).Map(s.toPlane) }

func (s *Search) centres(sources Points) (centres Points) {
	for j := range s.y.Cells {
		for i := range s.x.Cells {
			centres.Add(s.x.Centre(i), s.y.Centre(j))
		}
	}
	snap := func(span models.Span, at float64) float64 {
		if cell, inside := span.Cell(at); inside {
			return span.Centre(cell)
		}
		return span.Min + (math.Floor((at-span.Min)/span.Width())+0.5)*span.Width()
	}
	for i, x := range sources.X {
		x, y := s.toChart(x, sources.Y[i])
		centres.Add(snap(s.x, x), snap(s.y, y))
	}
	return centres
}

// HitScores returns each source's hit score, given a method's value at each of [Search.Cells].
// Higher values are searched first.
func (s *Search) HitScores(values []float64) []float64 {
	cells := s.x.Cells * s.y.Cells
	var scores []float64
	for _, source := range values[cells:] {
		before := 0
		for _, value := range values[:cells] {
			if value >= source {
				before++
			}
		}
		scores = append(scores, 100*float64(before)/float64(cells))
	}
	return scores
}

// Score returns the hit scores of any surface.
func (s *Search) Score(sources Points, surface func(x, y float64) float64) []float64 {
	return s.HitScores(evaluate(s.Cells(sources), surface))
}

func evaluate(at Points, f func(x, y float64) float64) []float64 {
	values := make([]float64, at.Len())
	for i, x := range at.X {
		values[i] = f(x, at.Y[i])
	}
	return values
}

// Ring returns the hit scores of searching outward from every event at once.
func (s *Search) Ring(sources Points) []float64 {
	distances := make([]float64, s.events.Len())
	return s.HitScores(evaluate(s.centres(sources), func(x, y float64) float64 {
		vec.Distances(distances, s.events.X, s.events.Y, x, y)
		return -vec.Min(distances)
	}))
}

// Rossmo returns the hit scores of Rossmo's formula: the sum over events of D^-f beyond a buffer B,
// and of B^(g-f) / (2B-D)^g within it. D is Manhattan distance, f = g = 1.2, and B is half the
// mean distance from an event to its nearest neighbour.
func (s *Search) Rossmo(sources Points) []float64 {
	const exponent = 1.2
	buffer := meanNearestNeighbour(s.events) / 2
	terms := make([]float64, s.events.Len())
	return s.HitScores(evaluate(s.centres(sources), func(x, y float64) float64 {
		for i, eventX := range s.events.X {
			distance := math.Abs(eventX-x) + math.Abs(s.events.Y[i]-y)
			terms[i] = buffer + math.Abs(distance-buffer)
		}
		vec.Log(terms, terms)
		vec.Affine(terms, terms, -exponent, 0)
		vec.Exp(terms, terms)
		return vec.Sum(terms)
	}))
}

// meanNearestNeighbour sweeps along a slant that no street grid follows. Points that
// are far apart along it are at least as far apart in Manhattan distance.
func meanNearestNeighbour(points Points) float64 {
	type point struct{ along, x, y float64 }
	if points.Len() < 2 {
		return 0
	}
	sorted := make([]point, points.Len())
	for i, x := range points.X {
		sorted[i] = point{x + points.Y[i]/math.Phi, x, points.Y[i]}
	}
	slices.SortFunc(sorted, func(a, b point) int { return cmp.Compare(a.along, b.along) })
	total := 0.0
	for i, p := range sorted {
		nearest := math.Inf(1)
		for _, step := range []int{-1, 1} {
			for k := i + step; k >= 0 && k < len(sorted) && math.Abs(sorted[k].along-p.along) < nearest; k += step {
				nearest = min(nearest, math.Abs(sorted[k].x-p.x)+math.Abs(sorted[k].y-p.y))
			}
		}
		total += nearest
	}
	return total / float64(len(sorted))
}
