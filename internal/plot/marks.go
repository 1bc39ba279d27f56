package plot

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mcmc/mcmc/models"
)

func (d *Drawing) paintLayer(s *sheet, l layer) {
	switch l.Mark {
	case models.Line:
		d.paintLine(s, l)
	case models.Dots:
		d.paintDots(s, l)
	case models.Band:
		d.paintBand(s, l)
	case models.Bars:
		d.paintBars(s, l)
	case models.Intervals:
		d.paintIntervals(s, l)
	case models.VerticalRules:
		for _, x := range d.x.places(l.X) {
			l.stroke(s, l.line(), []vg.Point{{X: x, Y: s.Min.Y}, {X: x, Y: s.Max.Y}})
		}
	case models.HorizontalRules:
		for _, y := range d.y.places(l.Y) {
			l.stroke(s, l.line(), []vg.Point{{X: s.Min.X, Y: y}, {X: s.Max.X, Y: y}})
		}
	}
}

// places returns where the values fall, one for each pixel that they reach.
func (a axis) places(values []float64) []vg.Length {
	var places []vg.Length
	for _, v := range values {
		if v >= a.low && v <= a.high {
			places = append(places, a.place(v))
		}
	}
	slices.Sort(places)
	return slices.CompactFunc(places, func(a, b vg.Length) bool { return pixels(a) == pixels(b) })
}

func (l layer) solid() draw.LineStyle {
	style := l.line()
	style.Dashes = nil
	return style
}

// stroke draws the part of a line that lies in the frame.
func (l layer) stroke(s *sheet, style draw.LineStyle, points []vg.Point) {
	visible := s.ClipLinesXY(points)
	if l.cased {
		s.StrokeLines(casing(style), visible...)
	}
	s.StrokeLines(style, visible...)
}

func (d *Drawing) paintLine(s *sheet, l layer) {
	for _, run := range runs(l.X, l.Y) {
		points, style := d.curve(l.X[run.from:run.to], l.Y[run.from:run.to]), l.line()
		if len(points) == 1 && s.Contains(points[0]) {
			l.paintDot(s, points[0], style.Width)
		}
		// A line that fills an area, as a trace does, must let others show through.
		if travel(points) > 8*s.Size().Y {
			style.Width, style.Color = 0.7, faded(l.colour, 0.7)
		}
		l.stroke(s, style, points)
	}
}

// travel returns how far a line goes up and down in all.
func travel(points []vg.Point) vg.Length {
	var total float64
	for i := 1; i < len(points); i++ {
		total += math.Abs(float64(points[i].Y - points[i-1].Y))
	}
	return vg.Length(total)
}

func (d *Drawing) paintBand(s *sheet, l layer) {
	for _, run := range runs(l.X, l.Low, l.High) {
		x := l.X[run.from:run.to]
		low, high := d.curve(x, l.Low[run.from:run.to]), d.curve(x, l.High[run.from:run.to])
		slices.Reverse(low)
		s.FillPolygon(l.fill(), s.ClipPolygonXY(append(high, low...)))
	}
}

// paintBars fills the bars as one shape with a line along its top, so that no seams show.
func (d *Drawing) paintBars(s *sheet, l layer) {
	if len(l.X) < 2 {
		return
	}
	for _, run := range runs(l.X, l.X[1:], l.Y) {
		x, y := []float64{l.X[run.from]}, []float64{0}
		for i := run.from; i < run.to; i++ {
			x, y = append(x, l.X[i], l.X[i+1]), append(y, l.Y[i], l.Y[i])
		}
		outline := d.curve(append(x, l.X[run.to]), append(y, 0))
		s.FillPolygon(l.fill(), s.ClipPolygonXY(outline))
		edge := l.fill()
		edge.A = 0xc0
		l.stroke(s, draw.LineStyle{Color: edge, Width: 0.75}, outline)
	}
}

func (d *Drawing) paintIntervals(s *sheet, l layer) {
	style := l.solid()
	style.Width = min(style.Width, max(0.5, 0.6*s.Size().Y/vg.Length(len(l.Y)+1)))
	// Bars that share a row of pixels are merged, which bounds the size of the file.
	rows := make([]extent, pixels(s.Max.Y)+1)
	for i := range rows {
		rows[i] = emptyExtent()
	}
	for i, y := range l.Y {
		low, high := element(l.Low, i), element(l.High, i)
		if !(y >= d.y.low && y <= d.y.high) || math.IsNaN(low) || math.IsNaN(high) {
			continue
		}
		if len(l.Y) <= mostDots {
			l.stroke(s, style, []vg.Point{d.at(low, y), d.at(high, y)})
		} else {
			rows[pixels(d.y.place(y))].include(low, high)
		}
	}
	for row, e := range rows {
		if y := vg.Length(row) / density; e.span() >= 0 {
			l.stroke(s, draw.LineStyle{Color: l.fill(), Width: 1}, []vg.Point{{X: d.x.place(e.low), Y: y}, {X: d.x.place(e.high), Y: y}})
		}
	}
	d.paintDots(s, l)
}

// A run is a stretch of indices.
type run struct{ from, to int }

// runs returns the stretches over which every column has a finite number.
func runs(columns ...[]float64) []run {
	var found []run
	for i := range columns[0] {
		switch {
		case slices.ContainsFunc(columns, func(c []float64) bool { return !finite(element(c, i)) }):
		case len(found) > 0 && found[len(found)-1].to == i:
			found[len(found)-1].to++
		default:
			found = append(found, run{i, i + 1})
		}
	}
	return found
}

// curve places a line. Of consecutive points in one column of pixels it keeps the first,
// lowest, highest and last, which draw the same picture as all of them.
func (d *Drawing) curve(x, y []float64) []vg.Point {
	var points []vg.Point
	for first := 0; first < len(x); {
		column := pixels(d.x.place(x[first]))
		lowest, highest, last := first, first, first
		for ; last+1 < len(x) && pixels(d.x.place(x[last+1])) == column; last++ {
			if y[last+1] < y[lowest] {
				lowest = last + 1
			} else if y[last+1] > y[highest] {
				highest = last + 1
			}
		}
		for _, i := range slices.Compact([]int{first, min(lowest, highest), max(lowest, highest), last}) {
			points = append(points, d.at(x[i], y[i]))
		}
		first = last + 1
	}
	return points
}
