package plot

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

// A Scene is a map in the units of its data, with the look that a [Drawing] gives it,
// for a viewer to draw at any scale. It holds the surface, the lines and the dots.
type Scene struct {
	// View is the left, bottom, right and top of what the drawing shows.
	View  [4]float64
	Heat  *SceneHeat
	Marks []SceneMark
}

// A SceneHeat is a surface and its colour bar.
type SceneHeat struct {
	// Images lie one over another, the finest last.
	Images  []SceneImage
	Label   string
	Colours []string
	// Ticks stand along the bar at Places from 0 to 1.
	Ticks  []string
	Places []float64
}

// A SceneImage has a pixel for each cell of a surface, and covers a box that is given as a Scene's View is.
type SceneImage struct {
	PNG []byte
	Box [4]float64
}

// A SceneMark is a set of lines or of dots that look alike.
type SceneMark struct {
	Label string
	// Shape is line, disc, ring or diamond. Size is a line's width or a dot's radius, in CSS pixels.
	Shape  string
	Colour string
	Size   vg.Length
	Dashes []vg.Length
	// Paths hold x and y by turns. Text goes with the points of the first.
	Paths [][]float64
	Text  []string
}

// Scene returns the drawing as a scene.
func (d *Drawing) Scene() (Scene, error) {
	scene := Scene{View: [4]float64{d.x.low, d.y.low, d.x.high, d.y.high}}
	// Digits finer than a millionth of the view would only make the page larger.
	perUnit := math.Pow10(6 - int(math.Floor(math.Log10(d.x.span()))))
	path := func(x, y []float64) (turns []float64) {
		for i := range x {
			turns = append(turns, math.Round(x[i]*perUnit)/perUnit, math.Round(y[i]*perUnit)/perUnit)
		}
		return turns
	}
	if h := d.heat; h != nil {
		var err error
		if scene.Heat, err = h.scene(); err != nil {
			return Scene{}, err
		}
		for _, r := range h.regions {
			mark := lineMark(format.Percent(r.share)+" region", r.line)
			for _, outline := range r.outlines {
				mark.Paths = append(mark.Paths, path(outline.X, outline.Y))
			}
			scene.Marks = append(scene.Marks, mark)
		}
	}
	for _, l := range d.layers {
		mark := lineMark(l.Label, l.line())
		if l.Mark == models.Dots {
			mark = SceneMark{Label: l.Label, Shape: l.shape(), Colour: mark.Colour, Size: dotRadius(len(l.X)), Text: l.Text}
		} else if l.Mark != models.Line {
			continue
		}
		for _, run := range runs(l.X, l.Y) {
			mark.Paths = append(mark.Paths, path(l.X[run.from:run.to], l.Y[run.from:run.to]))
		}
		if mark.Paths != nil {
			scene.Marks = append(scene.Marks, mark)
		}
	}
	return scene, nil
}

func lineMark(label string, style draw.LineStyle) SceneMark {
	return SceneMark{Label: label, Shape: "line", Colour: css(style.Color), Size: style.Width, Dashes: style.Dashes}
}

func (l layer) shape() string {
	switch l.Role {
	case models.Truth:
		return "diamond"
	case models.Reference:
		return "ring"
	}
	return "disc"
}

func css(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

func (h *heat) scene() (*SceneHeat, error) {
	scene := &SceneHeat{Label: h.label}
	for i := 0; i < len(h.ramp); i += 15 {
		scene.Colours = append(scene.Colours, css(h.ramp[i]))
	}
	for _, t := range h.bar.ticks {
		scene.Ticks, scene.Places = append(scene.Ticks, t.label), append(scene.Places, (t.value-h.bar.low)/h.bar.span())
	}
	each := func(span models.Span) []sample {
		samples := make([]sample, span.Cells)
		for i := range samples {
			samples[i] = sample{cell: i, next: i}
		}
		return samples
	}
	for _, s := range h.surfaces() {
		rows := each(s.Y)
		slices.Reverse(rows)
		var out bytes.Buffer
		if err := png.Encode(&out, h.image(s, each(s.X), rows)); err != nil {
			return nil, err
		}
		scene.Images = append(scene.Images, SceneImage{out.Bytes(), [4]float64{s.X.Min, s.Y.Min, s.X.Max, s.Y.Max}})
	}
	return scene, nil
}
