package plot

import (
	"bytes"
	"fmt"
	"html"
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// svgHead names the figure. Text is measured in Liberation Sans, which has the widths of Arial and Helvetica.
const svgHead = `<title>%s</title>
<style>text{font-family:"Liberation Sans",Arial,Helvetica,sans-serif!important}path{stroke-linejoin:round}</style>
<g `

// SVG returns the drawing as an SVG document, in which text stays text.
func (d *Drawing) SVG() ([]byte, error) {
	canvas := vgsvg.New(d.size.X, d.size.Y)
	canvas.SetColor(color.White)
	canvas.Fill(vg.Rectangle{Max: d.size}.Path())
	d.paint(canvas, true)

	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return nil, err
	}
	// Users' text cannot match these patterns, because its quotes and brackets are escaped.
	svg := bytes.Replace(out.Bytes(), []byte("<g "), fmt.Appendf(nil, svgHead, html.EscapeString(printable(d.name))), 1)
	// gonum's images would keep the shape of their pixels in place of filling their rectangle, and have the wrong media type.
	svg = bytes.ReplaceAll(svg, []byte("<image "), []byte(`<image preserveAspectRatio="none" `))
	return bytes.ReplaceAll(svg, []byte(`"data:image/jpg;`), []byte(`"data:image/png;`)), nil
}
