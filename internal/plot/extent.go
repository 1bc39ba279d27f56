package plot

import (
	"math"

	"github.com/mcmc/mcmc/models"
)

// An extent is the range of some numbers. It is empty while low exceeds high.
type extent struct {
	low, high float64
}

func emptyExtent() extent { return extent{math.Inf(1), math.Inf(-1)} }

func (e extent) span() float64 { return e.high - e.low }

func (e *extent) include(values ...float64) {
	for _, v := range values {
		if finite(v) {
			e.low, e.high = min(e.low, v), max(e.high, v)
		}
	}
}

// widened returns e stretched about its middle to a span.
func (e extent) widened(span float64) extent {
	extra := (span - e.span()) / 2
	return extent{e.low - extra, e.high + extra}
}

// drawable returns e, or something around it if it is empty or too narrow for floating point to divide.
func (e extent) drawable() extent {
	size := max(math.Abs(e.low), math.Abs(e.high))
	switch {
	case e.low > e.high:
		return extent{0, 1}
	case size < 1e-290:
		return extent{-1, 1}
	case e.span() <= 1e-13*size:
		return e.widened(size / 5)
	}
	return e
}

// A reach gathers what one axis must show.
type reach struct {
	// Marks get some air around them, but the axis may end exactly at the edge of a curve or surface.
	marks, edges extent
}

func newReach() reach { return reach{emptyExtent(), emptyExtent()} }

// settle returns the range of an axis.
func (r reach) settle(spec models.Axis) extent {
	shown := emptyExtent()
	if shown.include(spec.Min, spec.Max); shown.span() > 0 {
		return shown.drawable()
	}
	if len(spec.Names) > 0 {
		return extent{-0.6, float64(len(spec.Names)) - 0.4}
	}
	shown = r.edges
	shown.include(r.marks.low, r.marks.high)
	shown = shown.drawable()
	air := 0.04 * shown.span()
	shown.include(r.marks.low-air, r.marks.high+air)
	return shown
}

// ranges returns what each axis shows.
func (d *Drawing) ranges(figure models.Figure) (xRange, yRange extent) {
	x, y := newReach(), newReach()
	if d.heat != nil {
		x.edges.include(d.heat.X.Min, d.heat.X.Max)
		y.edges.include(d.heat.Y.Min, d.heat.Y.Max)
	}
	// A curve that falls towards zero stands on the axis; only its top needs air.
	heights := emptyExtent()
	for _, l := range d.layers {
		switch l.Mark {
		case models.Line, models.Band, models.Bars:
			x.edges.include(l.X...)
			heights.include(l.Y...)
			heights.include(l.Low...)
			heights.include(l.High...)
			if l.Mark == models.Bars {
				heights.include(0)
			}
		case models.Dots, models.Intervals:
			x.marks.include(l.X...)
			x.marks.include(l.Low...)
			x.marks.include(l.High...)
			y.marks.include(l.Y...)
		case models.VerticalRules:
			x.marks.include(l.X...)
		case models.HorizontalRules:
			y.marks.include(l.Y...)
		}
	}
	y.marks.include(heights.high)
	if heights.low >= 0 && heights.low < 0.25*heights.high {
		y.edges.include(0)
	} else {
		y.marks.include(heights.low)
	}
	return x.settle(figure.X), y.settle(figure.Y)
}

// counted reports whether every dot and bar stands at a whole number of X, so that ticks should too.
func (d *Drawing) counted() bool {
	found := false
	for _, l := range d.layers {
		if l.Mark != models.Dots && l.Mark != models.Bars && l.Mark != models.Line {
			continue
		}
		for i, x := range l.X {
			if l.Mark == models.Bars {
				x = (x + element(l.X, i+1)) / 2
			}
			if finite(x) && x != math.Round(x) {
				return false
			}
		}
		found = found || len(l.X) > 2
	}
	return found && d.heat == nil
}
