package plot

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mcmc/mcmc/models"
)

// mostDots is how many dots are drawn one by one. More become an image, whose size does not grow with them.
const mostDots = 300

func dotRadius(count int) vg.Length {
	return vg.Length(min(max(8/math.Pow(float64(count), 0.25), 1.1), 3.25))
}

// dot returns where point i of a layer lies, and whether that is in the frame.
func (d *Drawing) dot(l layer, i int) (vg.Point, bool) {
	x, y := element(l.X, i), element(l.Y, i)
	return d.at(x, y), x >= d.x.low && x <= d.x.high && y >= d.y.low && y <= d.y.high
}

func (d *Drawing) paintDots(s *sheet, l layer) {
	points := make([]vg.Point, 0, len(l.X))
	for i := range l.X {
		if p, visible := d.dot(l, i); visible {
			points = append(points, p)
		}
	}
	if len(points) > mostDots {
		l.paintCloud(s, points)
		return
	}
	for _, p := range points {
		l.paintDot(s, p, dotRadius(len(points)))
	}
}

// paintDot draws a diamond for the truth, a ring for a reference and otherwise a disc, each edged in white.
func (l layer) paintDot(s *sheet, at vg.Point, radius vg.Length) {
	shape := func(c color.Color, r vg.Length) {
		if l.Role == models.Truth {
			r *= 1.6
			s.FillPolygon(c, []vg.Point{{X: at.X - r, Y: at.Y}, {X: at.X, Y: at.Y + r}, {X: at.X + r, Y: at.Y}, {X: at.X, Y: at.Y - r}})
		} else {
			s.DrawGlyphNoClip(draw.GlyphStyle{Color: c, Radius: r, Shape: draw.CircleGlyph{}}, at)
		}
	}
	if l.cased {
		shape(white, radius+1.1)
	} else if l.Mark == models.Dots {
		shape(white, radius+0.5)
	}
	shape(l.colour, radius)
	if l.Role == models.Reference {
		shape(white, radius*0.55)
	}
}

// paintCloud draws every point into one image. Shade grows with the logarithm of how many
// dots cover a pixel, so that both a lone outlier and the shape of the bulk show.
func (l layer) paintCloud(s *sheet, points []vg.Point) {
	const shades, faintest = 7, 0.3
	radius := dotRadius(len(points))
	// The image overhangs the frame, so that dots at its edge are whole.
	overhang := vg.Point{X: whole(radius) + 1, Y: whole(radius) + 1}
	box := vg.Rectangle{Min: s.Min.Sub(overhang), Max: s.Max.Add(overhang)}
	palette := color.Palette{faded(l.colour, 0)}
	for i := range shades {
		palette = append(palette, faded(l.colour, faintest+(1-faintest)*float64(i)/(shades-1)))
	}
	img := image.NewPaletted(image.Rect(0, 0, pixels(box.Size().X), pixels(box.Size().Y)), palette)

	cover, offsets := make([]int32, len(img.Pix)), disc(float64(radius)*density, img.Stride)
	for _, p := range points {
		centre := img.PixOffset(int((p.X-box.Min.X)*density), int((box.Max.Y-p.Y)*density))
		for _, offset := range offsets {
			cover[centre+offset]++
		}
	}
	perLog := (shades - 1) / math.Log(float64(max(slices.Max(cover), 4)))
	for i, count := range cover {
		if count > 0 {
			img.Pix[i] = 1 + uint8(math.Log(float64(count))*perLog+0.5)
		}
	}
	s.DrawImage(box, img)
}

// disc returns the offsets of the pixels within a radius of a pixel.
func disc(radius float64, stride int) []int {
	var offsets []int
	reach := int(radius)
	for y := -reach; y <= reach; y++ {
		for x := -reach; x <= reach; x++ {
			if float64(x*x+y*y) <= radius*radius+0.5 {
				offsets = append(offsets, y*stride+x)
			}
		}
	}
	return offsets
}

// paintPointLabels writes each point's text on the first side of it that is in
// the frame and free of other text. A label with no such side is left out.
func (d *Drawing) paintPointLabels(s *sheet) {
	var taken []vg.Rectangle
	free := func(box vg.Rectangle) bool {
		return s.Contains(box.Min) && s.Contains(box.Max) && !slices.ContainsFunc(taken, func(t vg.Rectangle) bool {
			return box.Min.X < t.Max.X && t.Min.X < box.Max.X && box.Min.Y < t.Max.Y && t.Min.Y < box.Max.Y
		})
	}
	for _, l := range d.layers {
		for i, text := range l.Text {
			p, visible := d.dot(l, i)
			if !visible || text == "" {
				continue
			}
			text = d.fonts.shorten(noteType, text, s.Size().X/2)
			sides := sidesOf(p, vg.Point{X: d.fonts.width(noteType, text) + 4, Y: noteType.size + 2}, l.Mark)
			side := slices.IndexFunc(sides, free)
			if side < 0 {
				continue
			}
			box := sides[side]
			taken = append(taken, box)
			s.SetColor(faded(white, 0.8))
			s.Fill(box.Path())
			s.write(noteType, text, box.Min.Add(box.Max).Scale(0.5), centred)
		}
	}
}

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
