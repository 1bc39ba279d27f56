package plot

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mcmc/mcmc/models"
)

// mostLabels is how many points can have text before the text hides them.
const mostLabels = 60

// paintPointLabels writes each point's text on a side of it that is in the frame
// and free of other text. A label with no such side is left out.
func (d *Drawing) paintPointLabels(s *sheet) {
	var taken []vg.Rectangle
	blocked := func(box vg.Rectangle) bool {
		return !s.Contains(box.Min) || !s.Contains(box.Max) || slices.ContainsFunc(taken, func(t vg.Rectangle) bool {
			return box.Min.X < t.Max.X && t.Min.X < box.Max.X && box.Min.Y < t.Max.Y && t.Min.Y < box.Max.Y
		})
	}
	for _, l := range d.layers {
		for i, text := range l.Text {
			p, visible := d.dot(l, i)
			if !visible || text == "" || len(taken) == mostLabels {
				continue
			}
			text = d.fonts.shorten(noteType, text, s.Size().X/2)
			size := vg.Point{X: d.fonts.width(noteType, text) + 2, Y: noteType.size}
			sides := slices.DeleteFunc(sidesOf(p, size, l.Mark), blocked)
			if len(sides) == 0 {
				continue
			}
			box := slices.MinFunc(sides, func(a, b vg.Rectangle) int { return cmp.Compare(d.hidden(a), d.hidden(b)) })
			taken = append(taken, box)
			if d.heat != nil {
				s.SetLineStyle(draw.LineStyle{Color: faded(white, 0.85), Width: 2.5})
				s.Stroke(d.fonts.outline(d.fonts.face(noteType), d.fonts.pen(noteType, text, middle(box), centred), text))
			}
			s.write(noteType, text, middle(box), centred)
		}
	}
}

// hidden scores what a label would cover: each nearby dot counts 1, and the top of the colour bar 2.
func (d *Drawing) hidden(box vg.Rectangle) float64 {
	var score float64
	if d.heat != nil {
		score = 2 * d.heat.At(d.x.value(middle(box).X), d.y.value(middle(box).Y)) / d.heat.bar.high
	}
	area := draw.Crop(draw.Canvas{Rectangle: box}, -3, 3, -3, 3)
	for _, l := range d.layers {
		if l.Mark != models.Dots || len(l.X) > mostDots {
			continue
		}
		for i := range l.X {
			if p, visible := d.dot(l, i); visible && area.Contains(p) {
				score++
			}
		}
	}
	return score
}

func middle(box vg.Rectangle) vg.Point { return box.Min.Add(box.Max).Scale(0.5) }

// sidesOf returns boxes of a size around a point, best first. They keep off the bar of an interval.
func sidesOf(p, size vg.Point, mark models.Mark) []vg.Rectangle {
	const gap = 6
	corners := []vg.Point{
		{X: gap, Y: -size.Y / 2}, {X: -gap - size.X, Y: -size.Y / 2},
		{X: -size.X / 2, Y: gap}, {X: -size.X / 2, Y: -gap - size.Y},
		{X: 0, Y: gap}, {X: -size.X, Y: gap}, {X: 0, Y: -gap - size.Y}, {X: -size.X, Y: -gap - size.Y},
	}
	if mark == models.Intervals {
		corners = corners[2:]
	}
	boxes := make([]vg.Rectangle, len(corners))
	for i, corner := range corners {
		boxes[i] = vg.Rectangle{Max: size}.Add(p.Add(corner))
	}
	return boxes
}
