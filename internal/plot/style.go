package plot

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mcmc/mcmc/models"
)

// The colours of the roles stay apart under the common kinds of colour blindness, and differ in shape too.
var (
	white     = color.NRGBA{0xff, 0xff, 0xff, 0xff}
	ink       = color.NRGBA{0x1c, 0x21, 0x28, 0xff}
	slate     = color.NRGBA{0x4d, 0x55, 0x5f, 0xff}
	grey      = color.NRGBA{0x7d, 0x85, 0x8f, 0xff}
	mist      = color.NRGBA{0xea, 0xed, 0xf0, 0xff}
	blue      = color.NRGBA{0x00, 0x65, 0xa8, 0xff}
	vermilion = color.NRGBA{0xd5, 0x5e, 0x00, 0xff}

	// seriesColours follow Okabe and Ito's set, with darker hues in place of its yellow and of Truth's vermilion.
	seriesColours = [...]color.NRGBA{
		blue, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0x56, 0xb4, 0xe9, 0xff}, {0x88, 0x22, 0x55, 0xff}, {0x99, 0x99, 0x33, 0xff}, {0x33, 0x22, 0x88, 0xff},
	}

	titleType = typeStyle{size: 14, bold: true, colour: ink}
	labelType = typeStyle{size: 13, colour: ink}
	noteType  = typeStyle{size: 12, colour: ink}
	tickType  = typeStyle{size: 12, colour: slate}
)

// A layer is a layer of a figure, with its look.
type layer struct {
	models.Layer
	colour color.NRGBA
	// cased marks get a white edge, which shows them on any colour of a surface.
	cased bool
}

// styled gives each layer its look. Series with one label share a colour. Those without a
// label are counted by mark, so that the second band goes with the second line.
func styled(layers []models.Layer, onHeat bool) []layer {
	byLabel, byMark := map[string]int{}, map[models.Mark]int{}
	result := make([]layer, len(layers))
	for i, l := range layers {
		result[i] = layer{Layer: l, cased: onHeat}
		if onHeat {
			result[i].Layer = thinned(l)
		}
		switch l.Role {
		case models.Estimate:
			result[i].colour = blue
		case models.Data:
			result[i].colour = ink
		case models.Reference:
			result[i].colour = grey
		case models.Truth:
			result[i].colour = vermilion
		case models.Series:
			n := byMark[l.Mark]
			byMark[l.Mark]++
			if l.Label != "" {
				if _, seen := byLabel[l.Label]; !seen {
					byLabel[l.Label] = len(byLabel)
				}
				n = byLabel[l.Label]
			}
			result[i].colour = seriesColours[n%len(seriesColours)]
		}
	}
	return result
}

func (l layer) line() draw.LineStyle {
	style := draw.LineStyle{Color: l.colour, Width: 1.75}
	switch l.Role {
	case models.Reference:
		style.Width, style.Dashes = 1.25, []vg.Length{5, 3}
	case models.Truth:
		style.Dashes = []vg.Length{8, 2.5, 2, 2.5}
	case models.Data:
		style.Width = 1.25
	}
	return style
}

// fill returns the colour of the layer's areas, through which other layers show.
func (l layer) fill() color.NRGBA {
	switch {
	case l.Role == models.Data || l.Role == models.Reference:
		return faded(grey, 0.3)
	case l.Mark == models.Bars:
		return faded(l.colour, 0.35)
	}
	return faded(l.colour, 0.22)
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

// casing returns the white line that goes under a line drawn on a surface.
func casing(line draw.LineStyle) draw.LineStyle {
	return draw.LineStyle{Color: faded(white, 0.8), Width: line.Width + 1.6}
}
