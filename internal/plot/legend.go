package plot

import (
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

const (
	swatchGap   = 5
	entryGap    = 12
	mostEntries = 16
)

// A legend flows in rows between the title and the frame.
type legend []entry

// An entry shows every layer that has its label, one over another.
type entry struct {
	label    string
	swatches []func(s *sheet, box vg.Rectangle)
	// swatchWidth is as little as its marks need.
	swatchWidth vg.Length
	x           vg.Length
	row         int
}

func (d *Drawing) newLegend(width vg.Length) legend {
	var entries legend
	add := func(label string, swatchWidth vg.Length, swatch func(*sheet, vg.Rectangle)) {
		i := slices.IndexFunc(entries, func(e entry) bool { return e.label == label })
		if i < 0 {
			i, entries = len(entries), append(entries, entry{label: label})
		}
		entries[i].swatches = append(entries[i].swatches, swatch)
		entries[i].swatchWidth = max(entries[i].swatchWidth, swatchWidth)
	}
	for _, l := range d.layers {
		if l.Label != "" && l.shows() {
			add(l.Label, l.swatchWidth(), l.paintSwatch)
		}
	}
	if len(entries) > mostEntries {
		more := entry{label: "and " + format.Count(len(entries)-mostEntries+1) + " more"}
		entries = append(entries[:mostEntries-1], more)
	}
	if d.heat != nil {
		for _, r := range d.heat.regions {
			add(format.Percent(r.share)+" region", 18, func(s *sheet, box vg.Rectangle) { s.StrokeLines(r.line, across(box)) })
		}
	}
	entries.flow(d.fonts, width)
	return entries
}

// shows reports whether the layer has anything to draw.
func (l layer) shows() bool {
	switch l.Mark {
	case models.Dots:
		return len(runs(l.X, l.Y)) > 0
	case models.HorizontalRules:
		return slices.ContainsFunc(l.Y, finite)
	}
	return slices.ContainsFunc(l.X, finite)
}

func (l legend) flow(f *fonts, width vg.Length) {
	x, row := vg.Length(0), 0
	for i := range l {
		e := &l[i]
		e.label = f.shorten(noteType, e.label, width-e.swatchWidth-swatchGap)
		length := e.swatchWidth + swatchGap + f.width(noteType, e.label)
		if x > 0 && x+length > width {
			x, row = 0, row+1
		}
		e.x, e.row = x, row
		x += length + entryGap
	}
}

func (l legend) height() vg.Length {
	if len(l) == 0 {
		return 0
	}
	return 3 + vg.Length(l[len(l)-1].row+1)*noteType.leading()
}

func (l legend) paint(s *sheet, topLeft vg.Point) {
	for _, e := range l {
		x, y := topLeft.X+e.x, topLeft.Y-3-(vg.Length(e.row)+0.5)*noteType.leading()
		for _, swatch := range e.swatches {
			swatch(s, vg.Rectangle{Min: vg.Point{X: x, Y: y - 5}, Max: vg.Point{X: x + e.swatchWidth, Y: y + 5}})
		}
		s.write(noteType, e.label, vg.Point{X: x + e.swatchWidth + swatchGap, Y: y}, flushLeft)
	}
}

func (l layer) swatchWidth() vg.Length {
	switch {
	case l.Mark == models.Dots:
		return 10
	case l.Mark == models.Band || l.Mark == models.Bars || l.Role == models.Series:
		return 14
	}
	return 20
}

func (l layer) paintSwatch(s *sheet, box vg.Rectangle) {
	switch l.Mark {
	case models.Band, models.Bars:
		s.SetColor(l.fill())
		s.Fill(box.Path())
	case models.Dots:
		l.paintDot(s, middle(box), dotRadius(1))
	case models.Intervals:
		s.StrokeLines(l.solid(), across(box))
		l.paintDot(s, middle(box), dotRadius(1))
	default:
		s.StrokeLines(l.line(), across(box))
	}
}

// across returns the horizontal line through the middle of a box.
func across(box vg.Rectangle) []vg.Point {
	y := middle(box).Y
	return []vg.Point{{X: box.Min.X, Y: y}, {X: box.Max.X, Y: y}}
}
