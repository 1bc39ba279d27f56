package plot

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

// mostDots is how many dots are drawn one by one. More become an image, whose size does not grow with them.
const mostDots = 300

func dotRadius(count int) vg.Length {
	return vg.Length(min(max(8/math.Pow(float64(count), 0.25), 1.1), 3.25))
}

// thinned keeps evenly spaced dots of a layer that would hide the surface under it, and says so in its label.
func thinned(l models.Layer) models.Layer {
	const most = 600
	if l.Mark != models.Dots || len(l.X) <= most {
		return l
	}
	kept := models.Layer{Mark: l.Mark, Role: l.Role}
	kept.Label = cmp.Or(l.Label, "Points") + " (" + format.Count(most) + " of " + format.Count(len(l.X)) + ")"
	// Steps of the golden ratio cannot fall in with a cycle in the order of the data.
	for k := range most {
		_, offset := math.Modf(float64(k) * math.Phi)
		from, to := k*len(l.X)/most, (k+1)*len(l.X)/most
		i := from + int(offset*float64(to-from))
		kept.X, kept.Y = append(kept.X, l.X[i]), append(kept.Y, element(l.Y, i))
	}
	return kept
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
	const shades = 7
	radius, faintest := dotRadius(len(points)), max(0.3, min(20/math.Sqrt(float64(len(points))), 0.9))
	if l.cased {
		faintest = 0.65
	}
	// The image overhangs the frame, so that dots at its edge are whole.
	overhang := vg.Point{X: whole(radius) + 2, Y: whole(radius) + 2}
	box := vg.Rectangle{Min: s.Min.Sub(overhang), Max: s.Max.Add(overhang)}
	palette := color.Palette{faded(l.colour, 0)}
	for i := range shades {
		palette = append(palette, faded(l.colour, faintest+(1-faintest)*float64(i)/(shades-1)))
	}
	const rim = shades + 1
	palette = append(palette, faded(white, 0.5))
	img := image.NewPaletted(image.Rect(0, 0, pixels(box.Size().X), pixels(box.Size().Y)), palette)

	cover, offsets := make([]int32, len(img.Pix)), disc(float64(radius)*density, img.Stride)
	var casing []int
	if l.cased {
		casing = disc(float64(radius)*density+1, img.Stride)
	}
	for _, p := range points {
		centre := img.PixOffset(int((p.X-box.Min.X)*density), int((box.Max.Y-p.Y)*density))
		for _, offset := range offsets {
			cover[centre+offset]++
		}
		for _, offset := range casing {
			img.Pix[centre+offset] = rim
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
	reach := int(math.Round(radius))
	for y := -reach; y <= reach; y++ {
		for x := -reach; x <= reach; x++ {
			if x*x+y*y < reach*(reach+1) {
				offsets = append(offsets, y*stride+x)
			}
		}
	}
	return offsets
}
