package plot

import (
	"math"

	"gonum.org/v1/plot/vg"

	"github.com/mcmc/mcmc/models"
)

const (
	margin      = 6
	rightMargin = 14
)

// layOut stacks the title, legend, frame, X axis and colour bar, so that nothing covers the data.
func (d *Drawing) layOut(figure models.Figure, width vg.Length) {
	d.title = d.fonts.wrap(titleType, figure.Title, width-2*margin)
	d.legend = d.newLegend(width - 2*margin)

	// The labels of Y decide the frame's width, which on a map decides those labels in turn.
	xRange, yRange := d.ranges(figure)
	left := vg.Length(0)
	for {
		d.x, d.y = axis{extent: xRange, from: left, to: width - rightMargin}, axis{extent: yRange}
		d.y.to = frameHeight(figure, width)
		if figure.Map {
			d.equalise()
		}
		d.labelY(figure, width)
		needed := whole(margin + d.leftRoom())
		if needed <= left {
			break
		}
		left = needed
	}
	d.labelX(figure)

	bottom := margin + d.x.depth()
	if d.heat != nil {
		bottom += d.heat.layOutBar(d.fonts, d.x)
	}
	d.frame = vg.Rectangle{Min: vg.Point{X: d.x.from, Y: bottom}, Max: vg.Point{X: d.x.to, Y: bottom + d.y.length()}}
	d.y.from, d.y.to = d.frame.Min.Y, d.frame.Max.Y
	if d.y.named {
		// Names read from the top, like the rows of a table.
		d.y.from, d.y.to = d.y.to, d.y.from
	}
	d.size = vg.Point{X: width, Y: d.frame.Max.Y + 10 + d.legend.height() + d.titleDepth()}
}

func whole(l vg.Length) vg.Length { return vg.Length(math.Ceil(float64(l))) }

func (d *Drawing) titleDepth() vg.Length {
	return margin + vg.Length(len(d.title))*titleType.leading()
}

// leftRoom returns the room that the Y axis needs beside the frame.
func (d *Drawing) leftRoom() vg.Length {
	return vg.Length(len(d.y.label))*labelType.leading() + 6 + d.fonts.widest(d.y.ticks) + tickRoom
}

func frameHeight(figure models.Figure, width vg.Length) vg.Length {
	const tallest = 720
	switch rows := vg.Length(len(figure.Y.Names)); {
	case rows > 0:
		return min(max(18*rows, min(40*rows, 200), 90), tallest)
	case figure.Heat != nil:
		return whole(0.62 * width)
	}
	return whole(0.52 * width)
}

// equalise gives both axes one scale. The frame takes the shape of the data, within
// reason, and beyond that the shorter range is widened.
func (d *Drawing) equalise() {
	room := d.x.length()
	shape := vg.Length(min(max(d.y.span()/d.x.span(), 0.45), 1.6))
	d.y.to = whole(room * min(shape, 1))
	spare := whole(max(0, room-d.y.to/shape) / 2)
	d.x.from, d.x.to = d.x.from+spare, d.x.to-spare

	perPixel := max(d.x.span()/float64(d.x.length()), d.y.span()/float64(d.y.length()))
	d.x.extent = d.x.widened(perPixel * float64(d.x.length()))
	d.y.extent = d.y.widened(perPixel * float64(d.y.length()))
}

func (d *Drawing) labelY(figure models.Figure, width vg.Length) {
	d.y.label = d.fonts.wrap(labelType, figure.Y.Label, d.y.length()+20)
	d.y.named = len(figure.Y.Names) > 0
	switch {
	case d.y.named:
		d.y.ticks = d.fonts.nameTicks(d.y, figure.Y.Names, tickType.size+2, 0.38*width)
	case figure.Map:
		// A map has one step on both axes, unless that leaves Y with a single tick.
		d.y.ticks = numberTicks(d.y.extent, min(d.fonts.stepAcross(d.x, 0), roundStep(d.y.span()/5)))
	default:
		d.y.ticks = numberTicks(d.y.extent, stepUp(d.y))
	}
}

func (d *Drawing) labelX(figure models.Figure) {
	d.x.label = d.fonts.wrap(labelType, figure.X.Label, d.x.length())
	if names := figure.X.Names; len(names) > 0 {
		const gap, longest = 8, 64
		slot := d.x.length() / vg.Length(d.x.span())
		spacing := gap + d.fonts.widest(d.fonts.nameTicks(d.x, names, 0, longest))
		d.x.ticks = d.fonts.nameTicks(d.x, names, spacing, min(max(slot, spacing+1)-gap, d.x.length()))
		return
	}
	least := 0.0
	if !figure.Map && d.x.span() >= 1 && d.counted() {
		least = 1
	}
	d.x.ticks = numberTicks(d.x.extent, d.fonts.stepAcross(d.x, least))
}
