// Package plot draws a [models.Figure] as SVG and as PNG.
//
// A figure is laid out once for a width, in CSS pixels, and then painted on either
// of gonum/plot's canvases. Text keeps its size at every width.
package plot

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mcmc/mcmc/models"
)

// Width is how wide a figure is drawn, in CSS pixels. Its height follows from its content.
type Width int

// The widths.
const (
	// Narrow suits a phone, or one of a row of small figures.
	Narrow Width = 340
	// Wide suits a figure that is to be studied.
	Wide Width = 520
)

// A Plotter holds the fonts and colours that figures share. It is safe for concurrent use.
type Plotter struct {
	fonts *fonts
	ramp  ramp
}

// NewPlotter returns a Plotter.
func NewPlotter() (*Plotter, error) {
	fonts, err := loadFonts()
	if err != nil {
		return nil, fmt.Errorf("loading fonts: %w", err)
	}
	ramp, err := newRamp()
	if err != nil {
		return nil, fmt.Errorf("making the colour map: %w", err)
	}
	return &Plotter{fonts, ramp}, nil
}

// A Drawing is a figure that has been laid out.
type Drawing struct {
	fonts  *fonts
	name   string
	layers []layer
	heat   *heat
	isMap  bool

	title  []string
	legend legend
	x, y   axis
	// size is the whole drawing's, and frame the part that holds data. The origin is at the bottom left.
	size  vg.Point
	frame vg.Rectangle
}

// Draw lays a figure out. Numbers that are missing or not finite leave gaps.
func (p *Plotter) Draw(figure models.Figure, width Width) *Drawing {
	d := &Drawing{fonts: p.fonts, name: figure.Title, heat: newHeat(figure.Heat, p.ramp), isMap: figure.Map}
	d.layers = styled(figure.Layers, d.heat != nil)
	d.layOut(figure, vg.Length(width))
	return d
}

// Size returns the drawing's width and height in CSS pixels.
func (d *Drawing) Size() (width, height int) { return int(d.size.X), int(d.size.Y) }

// A sheet is a canvas whose rectangle is the drawing's frame.
type sheet struct {
	draw.Canvas
	fonts *fonts
	// smooths is set if whatever shows the sheet will interpolate its images.
	smooths bool
}

func (d *Drawing) paint(canvas vg.Canvas, smooths bool) {
	s := &sheet{draw.Canvas{Canvas: canvas, Rectangle: d.frame}, d.fonts, smooths}
	for i, line := range d.title {
		s.write(titleType, line, vg.Point{X: margin, Y: d.size.Y - margin - (vg.Length(i)+0.5)*titleType.leading()}, flushLeft)
	}
	d.legend.paint(s, vg.Point{X: margin, Y: d.size.Y - d.titleDepth()})
	if d.heat != nil {
		d.heat.paint(s, d.x, d.y)
	} else if !d.isMap {
		d.paintGrid(s)
	}
	for _, l := range d.layers {
		d.paintLayer(s, l)
	}
	d.paintAxes(s)
	d.paintPointLabels(s)
}

// at returns where a point of the data lies on the drawing.
func (d *Drawing) at(x, y float64) vg.Point { return vg.Point{X: d.x.place(x), Y: d.y.place(y)} }

// finite reports whether x can be drawn. It leaves room for differences not to overflow.
func finite(x float64) bool { return math.Abs(x) < 1e300 }

// element returns values[i], or NaN past the end.
func element(values []float64, i int) float64 {
	if i >= len(values) {
		return math.NaN()
	}
	return values[i]
}
