package plot

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mcmc/mcmc/internal/format"
)

const (
	tickLength = 4
	// tickRoom is the distance from the frame to the labels of its ticks.
	tickRoom = 7
)

// An axis maps a range of numbers to a stretch of the drawing.
type axis struct {
	extent
	// from and to are where low and high fall.
	from, to vg.Length
	ticks    []tick
	label    []string
	named    bool
}

type tick struct {
	value float64
	label string
}

func (a axis) length() vg.Length { return max(a.to-a.from, a.from-a.to) }

func (a axis) place(v float64) vg.Length {
	// Points far outside a fixed range are held where clipping keeps its precision.
	const far = 1e6
	return a.from + (a.to-a.from)*vg.Length(min(max((v-a.low)/a.span(), -far), far))
}

func (a axis) value(at vg.Length) float64 {
	return a.low + a.span()*float64((at-a.from)/(a.to-a.from))
}

// roundStep returns the first of 1, 2, 5, 10, 20 and so on, at any scale, that is at least the given step.
func roundStep(least float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*unit >= least {
			return multiple * unit
		}
	}
	return 10 * unit
}

// numberTicks returns a tick at each multiple of step, with just the digits that tell them apart.
func numberTicks(e extent, step float64) []tick {
	power := func(x float64) int { return int(math.Floor(math.Log10(x) + 1e-9)) }
	size := max(math.Abs(e.low), math.Abs(e.high), step)
	var ticks []tick
	for n := math.Ceil(e.low/step - 1e-9); n <= e.high/step+1e-9; n++ {
		label := format.Fixed(n*step, -power(step))
		if n == 0 {
			label = "0"
		} else if size >= 1e12 || size < 1e-6 {
			label = strconv.FormatFloat(n*step, 'g', power(size)-power(step)+1, 64)
		}
		ticks = append(ticks, tick{n * step, strings.ReplaceAll(label, "-", "−")})
	}
	return ticks
}

// stepAcross returns the least round step at which labels side by side leave each other room.
func (f *fonts) stepAcross(a axis, least float64) float64 {
	const spacing, gap = 40, 14
	perPixel := a.span() / float64(a.length())
	step := roundStep(max(least, spacing*perPixel))
	for step < float64(f.widest(numberTicks(a.extent, step))+gap)*perPixel {
		step = roundStep(1.5 * step)
	}
	return step
}

// stepUp returns the round step for labels above one another.
func stepUp(a axis) float64 {
	const spacing = 28
	return roundStep(a.span() * min(spacing/float64(a.length()), 0.2))
}

// nameTicks labels positions with their names, cut to a width. Where there is less than
// spacing for each, it labels every second, third and so on.
func (f *fonts) nameTicks(a axis, names []string, spacing, width vg.Length) []tick {
	stride := max(1, int(math.Ceil(min(float64(spacing/a.length())*a.span(), float64(len(names))))))
	var ticks []tick
	for i := 0; i < len(names); i += stride {
		if at := float64(i); at >= a.low && at <= a.high {
			ticks = append(ticks, tick{at, f.shorten(tickType, names[i], width)})
		}
	}
	return ticks
}

func (f *fonts) widest(ticks []tick) vg.Length {
	var widest vg.Length
	for _, t := range ticks {
		widest = max(widest, f.width(tickType, t.label))
	}
	return widest
}

func (d *Drawing) paintGrid(s *sheet) {
	faint := draw.LineStyle{Color: mist, Width: 1}
	for _, t := range d.y.ticks {
		y := d.y.place(t.value)
		s.StrokeLine2(faint, s.Min.X, y, s.Max.X, y)
	}
}

func axisLine() draw.LineStyle { return draw.LineStyle{Color: slate, Width: 1} }

func (d *Drawing) paintAxes(s *sheet) {
	s.SetLineStyle(axisLine())
	if d.heat != nil || d.isMap {
		s.Stroke(d.frame.Path())
	} else {
		s.StrokeLines(axisLine(), []vg.Point{{X: s.Min.X, Y: s.Max.Y}, s.Min, {X: s.Max.X, Y: s.Min.Y}})
	}
	if d.heat != nil {
		d.heat.paintBar(s, d.size.X)
	}
	d.x.paintBelow(s, s.Min.Y, d.size.X)

	for _, t := range d.y.ticks {
		y := d.y.place(t.value)
		s.StrokeLine2(axisLine(), s.Min.X-tickLength, y, s.Min.X, y)
		s.write(tickType, t.label, vg.Point{X: s.Min.X - tickRoom, Y: y}, flushRight)
	}
	left := s.Min.X - d.leftRoom()
	for i, line := range d.y.label {
		s.writeUp(labelType, line, vg.Point{X: left + (vg.Length(i)+0.4)*labelType.leading(), Y: s.Center().Y})
	}
}

// depth returns the room that a horizontal axis needs below its line.
func (a axis) depth() vg.Length {
	return tickRoom + tickType.leading() + vg.Length(len(a.label))*labelType.leading()
}

// paintBelow hangs a horizontal axis from a height, keeping its labels within the drawing's width.
func (a axis) paintBelow(s *sheet, top, width vg.Length) {
	for _, t := range a.ticks {
		x, half := a.place(t.value), s.fonts.width(tickType, t.label)/2
		s.StrokeLine2(axisLine(), x, top, x, top-tickLength)
		s.write(tickType, t.label, vg.Point{X: min(max(x, half+1), width-half-1), Y: top - tickRoom - tickType.size/2}, centred)
	}
	for i, line := range a.label {
		y := top - tickRoom - tickType.leading() - (vg.Length(i)+0.5)*labelType.leading()
		s.write(labelType, line, vg.Point{X: (a.from + a.to) / 2, Y: y}, centred)
	}
}
