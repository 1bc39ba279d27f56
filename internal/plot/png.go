package plot

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"

	"git.sr.ht/~sbinet/gg"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// density is how many pixels of an image stand for one CSS pixel.
const density = 2

// PNG returns the drawing as a PNG image, at twice its size in CSS pixels.
func (d *Drawing) PNG() ([]byte, error) {
	// Left to make its own context, the canvas would copy the image.
	img := image.NewRGBA(image.Rect(0, 0, pixels(d.size.X), pixels(d.size.Y)))
	context := gg.NewContextForRGBA(img)
	context.SetLineCapButt()
	context.InvertY()
	canvas := vgimg.NewWith(vgimg.UseImageWithContext(img, context), vgimg.UseDPI(density*int(vg.Inch)))
	d.paint(raster{canvas, d.fonts}, false)

	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img)
	return out.Bytes(), err
}

// raster is gonum's image canvas, with its slowest operations replaced.
type raster struct {
	*vgimg.Canvas
	fonts *fonts
}

// FillString fills the outlines of the glyphs, whichever font each comes from.
func (r raster) FillString(face font.Face, at vg.Point, text string) {
	r.Fill(r.fonts.outline(face, at, text))
}

// Stroke draws a long, jagged line in pieces, since the rasteriser's time grows
// with the square of how often a path crosses a row of pixels.
func (r raster) Stroke(path vg.Path) {
	const piece = 16
	if !jagged(path) {
		r.Canvas.Stroke(path)
		return
	}
	for start := 0; start < len(path)-1; start += piece {
		part := slices.Clone(path[start:min(start+piece+1, len(path))])
		part[0].Type = vg.MoveComp
		r.Canvas.Stroke(part)
	}
}

// jagged reports whether a path is made of straight lines that often turn from up to down.
func jagged(path vg.Path) bool {
	turns := 0
	for i, step := range path {
		if step.Type != vg.LineComp && step.Type != vg.MoveComp {
			return false
		}
		if i > 1 && (step.Pos.Y-path[i-1].Pos.Y)*(path[i-1].Pos.Y-path[i-2].Pos.Y) < 0 {
			turns++
		}
	}
	return turns > 40
}

// DrawImage blends in a paletted image that has exactly the pixels of its rectangle.
func (r raster) DrawImage(rect vg.Rectangle, img image.Image) {
	dst, src := r.Image().(*image.RGBA), img.(*image.Paletted)
	var colours [256]color.RGBA
	for i, c := range src.Palette {
		colours[i] = color.RGBAModel.Convert(c).(color.RGBA)
	}
	left, top := pixels(rect.Min.X), dst.Rect.Dy()-pixels(rect.Max.Y)
	for y := range src.Rect.Dy() {
		row := dst.Pix[dst.PixOffset(left, top+y):]
		for x, index := range src.Pix[y*src.Stride:][:src.Rect.Dx()] {
			c, pixel := colours[index], row[4*x:4*x+3]
			rest := uint(255 - c.A)
			pixel[0] = c.R + uint8(uint(pixel[0])*rest/255)
			pixel[1] = c.G + uint8(uint(pixel[1])*rest/255)
			pixel[2] = c.B + uint8(uint(pixel[2])*rest/255)
		}
	}
}

func pixels(l vg.Length) int { return int(math.Round(density * float64(l))) }
