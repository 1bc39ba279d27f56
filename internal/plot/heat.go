package plot

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mcmc/mcmc/models"
)

const barHeight = 10

// A ramp runs from white to dark blue in equal steps of perceived lightness,
// so it reads the same in grey and to colour-blind eyes.
type ramp = color.Palette

func newRamp() (ramp, error) {
	colours, err := moreland.NewLuminance([]color.Color{
		color.NRGBA{0x17, 0x1f, 0x5c, 0xff}, color.NRGBA{0x24, 0x5a, 0xa3, 0xff}, color.NRGBA{0x2f, 0x9c, 0xbc, 0xff},
		color.NRGBA{0x7c, 0xcb, 0xba, 0xff}, color.NRGBA{0xd0, 0xea, 0xb8, 0xff}, color.NRGBA{0xf3, 0xf8, 0xd9, 0xff},
		white,
	})
	if err != nil {
		return nil, err
	}
	colours.SetMax(255)
	steps := make(ramp, 256)
	for i := range steps {
		c, err := colours.At(float64(255 - i))
		if err != nil {
			return nil, err
		}
		steps[i] = color.NRGBAModel.Convert(c)
	}
	return steps, nil
}

// A heat is a surface ready to be shown in colour.
type heat struct {
	models.Surface
	details []models.Surface
	ramp    ramp
	label   string
	regions []region
	bar     axis
	// overflows is set if the surface rises above the top of the bar.
	overflows bool
	root      bool
}

// A region holds a share of the mass, within outlines in the units of the data.
type region struct {
	share    float64
	outlines []models.Curve
	line     draw.LineStyle
}

// newHeat returns nil if there is no surface to show.
func newHeat(spec *models.Heat, colours ramp) *heat {
	usable := func(s models.Span) bool { return s.Cells > 0 && finite(s.Min) && finite(s.Max) && s.Width() > 0 }
	if spec == nil || !usable(spec.Surface.X) || !usable(spec.Surface.Y) {
		return nil
	}
	h := &heat{Surface: models.NewSurface(spec.Surface.X, spec.Surface.Y), ramp: colours, label: spec.Label, root: spec.Root}
	for i := range h.Z {
		if z := element(spec.Surface.Z, i); finite(z) {
			h.Z[i] = z
		}
	}
	peak := slices.Max(h.Z)
	for _, detail := range spec.Details {
		h.details, peak = append(h.details, detail), max(peak, slices.Max(detail.Z))
	}
	h.bar.extent = extent{min(0, slices.Min(h.Z)), peak}
	if spec.Max > 0 && finite(spec.Max) {
		h.bar.high, h.overflows = spec.Max, peak > spec.Max
	}
	if h.bar.span() < 1e-290 {
		h.bar.extent = extent{0, 1}
	}
	if peak <= 0 {
		return h
	}
	dashes := [][]vg.Length{nil, {5, 3}, {1.5, 2.5}}
	for i, share := range slices.Sorted(slices.Values(spec.Regions)) {
		line := draw.LineStyle{Color: ink, Width: 1.1, Dashes: dashes[i%len(dashes)]}
		level := element(spec.Levels, slices.Index(spec.Regions, share))
		if math.IsNaN(level) {
			level = h.Level(share)
		}
		h.regions = append(h.regions, region{share, h.Outlines(level, h.details...), line})
	}
	return h
}

// surfaces lists what to paint, from the bottom up.
func (h *heat) surfaces() []models.Surface { return append([]models.Surface{h.Surface}, h.details...) }

func (h *heat) paint(s *sheet, x, y axis) {
	for _, surface := range h.surfaces() {
		left, right := x.covered(surface.X)
		bottom, top := y.covered(surface.Y)
		if left < right && bottom < top {
			columns := x.samples(surface.X, left, right, s.smooths)
			rows := y.samples(surface.Y, bottom, top, s.smooths)
			slices.Reverse(rows)
			s.DrawImage(vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}, h.image(surface, columns, rows))
		}
	}
	for _, r := range h.regions {
		var lines [][]vg.Point
		for _, outline := range r.outlines {
			lines = append(lines, s.ClipLinesXY(placeOutline(outline, x, y))...)
		}
		s.StrokeLines(casing(r.line), lines...)
		s.StrokeLines(r.line, lines...)
	}
}

// placeOutline leaves out the points that would move the line by less than the eye can see.
func placeOutline(outline models.Curve, x, y axis) []vg.Point {
	const tolerance = 0.1
	at := func(i int) vg.Point { return vg.Point{X: x.place(outline.X[i]), Y: y.place(outline.Y[i])} }
	points, last := []vg.Point{at(0)}, len(outline.X)-1
	for i := 1; i < last; i++ {
		step, chord := at(i).Sub(points[len(points)-1]), at(i+1).Sub(points[len(points)-1])
		if offset := step.X*chord.Y - step.Y*chord.X; offset*offset >= tolerance*tolerance*chord.Dot(chord) {
			points = append(points, at(i))
		}
	}
	return append(points, at(last))
}

// covered returns the stretch of the axis that a span covers, to the nearest pixel.
func (a axis) covered(span models.Span) (from, to vg.Length) {
	snap := func(v float64) vg.Length { return vg.Length(pixels(a.place(min(max(v, a.low), a.high)))) / density }
	return min(snap(span.Min), snap(span.Max)), max(snap(span.Min), snap(span.Max))
}

// A sample says that a pixel lies a share of the way from one cell's centre to the next one's.
type sample struct {
	cell, next int
	share      float64
}

// samples locates each pixel of a stretch among the cells. A few large cells, as of a
// discrete coordinate, are shown as they are. Many are interpolated between their centres.
func (a axis) samples(span models.Span, from, to vg.Length, smoothed bool) []sample {
	const fewCells = 24
	count := pixels(to - from)
	if smoothed && span.Cells > fewCells {
		cellsShown := math.Abs(a.value(to)-a.value(from)) / span.Width()
		count = min(count, int(max(1.5*cellsShown, float64(to-from)/2))+1)
	}
	samples := make([]sample, count)
	for i := range samples {
		value := a.value(from + (to-from)*(vg.Length(i)+0.5)/vg.Length(count))
		position := min(max((value-span.Min)/span.Width()-0.5, 0), float64(span.Cells-1))
		if span.Cells <= fewCells {
			position = math.Round(position)
		}
		cell, share := math.Modf(position)
		samples[i] = sample{int(cell), min(int(cell)+1, span.Cells-1), share}
	}
	return samples
}

// shade returns how far along the colour bar a value lies, from 0 to 1 or beyond.
func (h *heat) shade(z float64) float64 {
	share := min((z-h.bar.low)/h.bar.span(), 1e6)
	if h.root {
		return math.Sqrt(max(share, 0))
	}
	return share
}

func (h *heat) image(surface models.Surface, columns, rows []sample) *image.Paletted {
	img := image.NewPaletted(image.Rect(0, 0, len(columns), len(rows)), h.ramp)
	darkest := float64(len(h.ramp) - 1)
	shades := make([]float64, surface.X.Cells)
	for j, row := range rows {
		next := surface.Row(row.next)
		for i, z := range surface.Row(row.cell) {
			shades[i] = h.shade(z+row.share*(next[i]-z)) * darkest
		}
		line := img.Pix[j*img.Stride:]
		for i, c := range columns {
			line[i] = uint8(min(int(shades[c.cell]+c.share*(shades[c.next]-shades[c.cell])+0.5), int(darkest)))
		}
	}
	return img
}

// layOutBar puts the colour bar under the frame, and returns the height that it takes.
func (h *heat) layOutBar(f *fonts, x axis) vg.Length {
	inset := whole(max(0, x.length()-300) / 2)
	h.bar.from, h.bar.to = x.from+inset, x.to-inset
	h.bar.label = f.wrap(labelType, h.label, h.bar.length())
	h.bar.ticks = numberTicks(h.bar.extent, f.stepAcross(h.bar, 0))
	if h.root {
		h.bar.ticks = h.rootTicks(f)
	}
	return 10 + barHeight + h.bar.depth()
}

// rootTicks steps down from the top of the bar through 5, 2 and 1 times each power of ten, wherever there is room.
func (h *heat) rootTicks(f *fonts) []tick {
	const gap = 14
	ticks := []tick{{h.bar.low, "0"}}
	free := vg.Length(math.Inf(1))
	for value := roundStep(h.bar.high); value > h.bar.high/1000; value = roundStep(0.39 * value) {
		t := numberTicks(extent{value, value}, value)[0]
		t.value = h.bar.low + h.bar.span()*h.shade(value)
		at, half := h.bar.place(t.value), f.width(tickType, t.label)/2
		if value <= h.bar.high && at+half+gap < free && at-half-gap > h.bar.from {
			ticks, free = append(ticks, t), at-half
		}
	}
	return ticks
}

func (h *heat) paintBar(s *sheet, width vg.Length) {
	bottom := margin + h.bar.depth()
	box := vg.Rectangle{Min: vg.Point{X: h.bar.from, Y: bottom}, Max: vg.Point{X: h.bar.to, Y: bottom + barHeight}}
	img := image.NewPaletted(image.Rect(0, 0, pixels(h.bar.length()), pixels(barHeight)), h.ramp)
	for i := range img.Pix {
		img.Pix[i] = uint8(i % img.Stride * len(h.ramp) / img.Stride)
	}
	s.DrawImage(box, img)
	s.SetLineStyle(draw.LineStyle{Color: slate, Width: 0.5})
	s.Stroke(box.Path())
	if h.overflows {
		tip := vg.Point{X: box.Max.X + 8, Y: bottom + barHeight/2}
		s.FillPolygon(h.ramp[len(h.ramp)-1], []vg.Point{box.Max, tip, {X: box.Max.X, Y: bottom}})
	}
	h.bar.paintBelow(s, bottom, width)
}
