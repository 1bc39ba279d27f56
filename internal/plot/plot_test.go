package plot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/models"
)

func newPlotter(t *testing.T) *Plotter {
	t.Helper()
	p, err := NewPlotter()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// output is a drawing in both formats, decoded.
type output struct {
	svg, png []byte
	texts    []string
	image    image.Image
}

// encode checks that both formats are well formed.
func encode(t *testing.T, d *Drawing) (out output) {
	t.Helper()
	var svgErr, pngErr, decodeErr error
	out.svg, svgErr = d.SVG()
	out.png, pngErr = d.PNG()
	out.image, decodeErr = png.Decode(bytes.NewReader(out.png))
	if err := errors.Join(svgErr, pngErr, decodeErr); err != nil {
		t.Fatal(err)
	}
	decoder := xml.NewDecoder(bytes.NewReader(out.svg))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return out
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			out.texts = append(out.texts, string(token))
		case xml.StartElement:
			for _, a := range token.Attr {
				if a.Name.Local != "href" && (strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf")) {
					t.Fatalf("<%s> has %s=%q", token.Name.Local, a.Name.Local, a.Value)
				}
			}
		}
	}
}

// colourAt returns the colour of the PNG at a point of the data.
func (o output) colourAt(d *Drawing, x, y float64) color.NRGBA {
	p := d.at(x, y)
	return color.NRGBAModel.Convert(o.image.At(pixels(p.X), pixels(d.size.Y-p.Y))).(color.NRGBA)
}

func series(n int, f func(i float64) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = f(float64(i))
	}
	return values
}

func bump(x, y models.Span, centreX, centreY, sd float64) models.Surface {
	s := models.NewSurface(x, y)
	for j := range y.Cells {
		for i := range x.Cells {
			s.Row(j)[i] = math.Exp(-0.5 * math.Pow(math.Hypot(x.Centre(i)-centreX, y.Centre(j)-centreY)/sd, 2))
		}
	}
	return s
}

func awkwardFigures() map[string]models.Figure {
	rng := rand.New(rand.NewPCG(1, 2))
	normal := func(float64) float64 { return rng.NormFloat64() }
	index := func(i float64) float64 { return i }
	long, nan := strings.Repeat("a very long label ", 40)+"end", math.NaN()
	many := series(100_000, index)
	one := func(l models.Layer) models.Figure { return models.Figure{Layers: []models.Layer{l}} }
	return map[string]models.Figure{
		"empty":    {Layers: []models.Layer{{}, {Mark: models.Bars}, {Mark: models.Band}}, Heat: &models.Heat{}},
		"constant": one(models.Layer{X: []float64{1, 2, 3}, Y: []float64{7, 7, 7}}),
		"gaps":     one(models.Layer{X: series(7, index), Y: []float64{1, 2, nan, 3, math.Inf(1), 2, 1}}),
		"narrow":   one(models.Layer{Mark: models.Dots, X: []float64{1e6 + 0.001, 1e6 + 0.004}, Y: []float64{1e-12, 3e-12}}),
		"dots":     one(models.Layer{Mark: models.Dots, X: series(len(many), normal), Y: series(len(many), normal)}),
		"line":     one(models.Layer{X: many, Y: series(len(many), normal)}),
		"intervals": one(models.Layer{
			Mark: models.Intervals, X: series(len(many), normal), Y: many,
			Low: series(len(many), func(float64) float64 { return -5 }), High: series(len(many), func(float64) float64 { return 5 }),
		}),
		"long-labels": {
			Title: long, X: models.Axis{Label: long, Names: []string{long, "b", long}}, Y: models.Axis{Label: long, Names: []string{long, "b"}},
			Layers: []models.Layer{{Label: long, Mark: models.Dots, X: []float64{0, 2}, Y: []float64{0, 1}, Text: []string{long, "b"}}},
		},
		"scripts": {
			Title: "東京の拠点 <script>", X: models.Axis{Label: "距離 (km) 서울"}, Y: models.Axis{Label: "確率 σ² ≤ ∞"}, Map: true,
			Heat:   &models.Heat{Surface: bump(models.Span{Max: 30000, Cells: 90}, models.Span{Max: 8000, Cells: 30}, 9000, 1000, 2500), Label: "密度", Max: 0.8, Regions: []float64{0.5, 0.9}},
			Layers: []models.Layer{{Label: "推定", Mark: models.Dots, X: []float64{9000}, Y: []float64{1000}, Text: []string{"拠点"}}},
		},
		"crowded-map": {
			Map: true, Heat: &models.Heat{Surface: bump(models.Span{Min: -4, Max: 4, Cells: 50}, models.Span{Min: -4, Max: 4, Cells: 50}, 0, 0, 1)},
			Layers: []models.Layer{{Label: "Events", Mark: models.Dots, Role: models.Data, X: series(len(many), normal), Y: series(len(many), normal)}},
		},
		"tall-map": {Map: true, Heat: &models.Heat{Surface: bump(models.Span{Max: 3, Cells: 6}, models.Span{Max: 10, Cells: 20}, 1, 6, 1), Regions: []float64{0.5}}},
	}
}

// Run with -artifacts to look at the figures.
func TestAwkwardFiguresStaySmall(t *testing.T) {
	p, dir := newPlotter(t), t.ArtifactDir()
	for name, figure := range awkwardFigures() {
		out := encode(t, p.Draw(figure, Narrow))
		if len(out.svg) > 100_000 || len(out.png) > 300_000 {
			t.Errorf("%s: %d bytes of SVG and %d of PNG", name, len(out.svg), len(out.png))
		}
		if err := os.WriteFile(filepath.Join(dir, name+".png"), out.png, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRandomFiguresAreWellFormed(t *testing.T) {
	p, rng := newPlotter(t), rand.New(rand.NewPCG(3, 4))
	odd := []float64{0, 1, -1, math.NaN(), math.Inf(1), math.Inf(-1), 1e-310, 1e-200, 1e299, -1e299, math.MaxFloat64, 1e15, 1e15 + 1}
	number := func(float64) float64 {
		if rng.IntN(4) == 0 {
			return odd[rng.IntN(len(odd))]
		}
		return rng.NormFloat64()
	}
	numbers := func() []float64 { return series(rng.IntN(6), number) }
	axis := func() models.Axis {
		return []models.Axis{{}, {}, {Min: number(0), Max: number(0)}, {Names: []string{"a", "\x00\uffff", ""}}}[rng.IntN(4)]
	}
	span := func() models.Span { return models.Span{Min: -math.Abs(number(0)), Max: number(0), Cells: rng.IntN(40)} }
	for range 150 {
		figure := models.Figure{X: axis(), Y: axis(), Map: rng.IntN(3) == 0}
		if rng.IntN(2) == 0 {
			figure.Heat = &models.Heat{Surface: models.Surface{X: span(), Y: span(), Z: series(100, number)}, Max: number(0), Regions: []float64{0.5}}
		}
		for range rng.IntN(4) {
			figure.Layers = append(figure.Layers, models.Layer{
				Label: "a", Mark: models.Mark(rng.IntN(7)), Role: models.Role(rng.IntN(5)),
				X: numbers(), Y: numbers(), Low: numbers(), High: numbers(), Text: []string{"b", "c"},
			})
		}
		encode(t, p.Draw(figure, Narrow))
	}
}

func TestEveryMarkAndRoleShows(t *testing.T) {
	p, fixed := newPlotter(t), models.Axis{Min: 0, Max: 4}
	for mark := range models.HorizontalRules + 1 {
		for role := range models.Series + 1 {
			d := p.Draw(models.Figure{X: fixed, Y: fixed, Layers: []models.Layer{{
				Mark: mark, Role: role, X: []float64{1, 2, 3}, Y: []float64{2.5, 2.5, 2.5}, Low: []float64{1, 1, 1}, High: []float64{3, 3, 3},
			}}}, Narrow)
			out := encode(t, d)
			// The probe crosses (2, 2.5) both ways, in case it meets the gap of a dash or a ring.
			if !slices.ContainsFunc(series(20, func(i float64) float64 { return (i - 10) / 100 }), func(step float64) bool {
				return out.colourAt(d, 2+step, 2.5) != white || out.colourAt(d, 2, 2.5+step) != white
			}) {
				t.Errorf("mark %d in role %d left no trace", mark, role)
			}
			if got := out.colourAt(d, 3.5, 3.5); got != white {
				t.Errorf("mark %d in role %d painted %v far from its data", mark, role, got)
			}
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	const label = `<script>"&" <g 東京`
	out := encode(t, newPlotter(t).Draw(models.Figure{
		Title: label, X: models.Axis{Label: label}, Y: models.Axis{Label: label},
		Layers: []models.Layer{{Label: label, Mark: models.Dots, X: []float64{1}, Y: []float64{1}, Text: []string{label}}},
	}, Wide))
	if n := len(slices.DeleteFunc(out.texts, func(text string) bool { return text != label })); n != 6 {
		t.Errorf("the label shows as typed %d times, want 6", n)
	}
}

func TestJapaneseIsDrawnFromSystemFonts(t *testing.T) {
	p := newPlotter(t)
	if !slices.ContainsFunc(systemFonts(), func(path string) bool { return strings.Contains(path, "CJK") }) {
		t.Skip("no CJK font is installed")
	}
	title := func(p *Plotter, text string) []byte { return encode(t, p.Draw(models.Figure{Title: text}, Narrow)).png }
	if bytes.Equal(title(p, "東京"), title(p, "大阪")) {
		t.Error("two Japanese titles look the same")
	}
	bare := newPlotter(t)
	bare.fonts.system = func() []string { return nil }
	if !bytes.Equal(title(bare, "東京"), title(bare, "大阪")) {
		t.Error("with no system fonts, both titles should be boxes")
	}
}

func TestTicks(t *testing.T) {
	f := newPlotter(t).fonts
	labels := func(e extent) (labels []string) {
		for _, tick := range numberTicks(e, f.stepAcross(axis{extent: e, to: 280}, 0)) {
			labels = append(labels, tick.label)
		}
		return labels
	}
	for e, want := range map[extent]string{
		{0, 40000}:             "0 10,000 20,000 30,000 40,000",
		{-0.3, 0.3}:            "−0.3 −0.2 −0.1 0 0.1 0.2 0.3",
		{1e6, 1e6 + 0.0041}:    "1,000,000.000 1,000,000.002 1,000,000.004",
		{0, 3e-9}:              "0 1e−09 2e−09 3e−09",
		{1.00e20, 1.00041e+20}: "1e+20 1.0002e+20 1.0004e+20",
	} {
		if got := strings.Join(labels(e), " "); got != want {
			t.Errorf("%v: got %q, want %q", e, got, want)
		}
	}
	rng := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		low := rng.NormFloat64() * math.Pow10(rng.IntN(40)-20)
		e := extent{low, low + math.Abs(low)*math.Pow(10, 2-12*rng.Float64())}
		if got := labels(e); len(got) == 0 || len(slices.Compact(slices.Clone(got))) != len(got) {
			t.Fatalf("%v: got %q", e, got)
		}
	}
}

func TestMapsHaveEqualAxes(t *testing.T) {
	p := newPlotter(t)
	for _, height := range []float64{0.001, 0.7, 1, 1.4, 1000} {
		d := p.Draw(models.Figure{Map: true, Layers: []models.Layer{{X: []float64{0, 1}, Y: []float64{0, height}}}}, Wide)
		if step := d.at(1, 1).Sub(d.at(0, 0)); math.Abs(float64(step.X/step.Y)-1) > 1e-9 {
			t.Errorf("height %v: one unit is %v across and %v up", height, step.X, step.Y)
		}
	}
}

func TestSurfacesAreNotShifted(t *testing.T) {
	span := models.Span{Max: 40, Cells: 40}
	d := newPlotter(t).Draw(models.Figure{Map: true, Heat: &models.Heat{Surface: bump(span, span, 10.5, 30.5, 2)}}, Wide)
	out := encode(t, d)
	var mass, meanX, meanY float64
	for x := 2.5; x <= 18.5; x += 0.125 {
		for y := 22.5; y <= 38.5; y += 0.125 {
			darkness := float64(255 - out.colourAt(d, x, y).G)
			mass, meanX, meanY = mass+darkness, meanX+darkness*x, meanY+darkness*y
		}
	}
	// A pixel is a twentieth of a cell.
	if shift := math.Hypot(meanX/mass-10.5, meanY/mass-30.5); !(shift < 0.07) {
		t.Errorf("the peak is drawn %.2f cells from its place", shift)
	}
}

func TestOutlinesOfANormalAreCircles(t *testing.T) {
	span := models.Span{Min: -6, Max: 6, Cells: 160}
	for _, share := range []float64{0.5, 0.9} {
		surface := bump(span, span, 1, -0.5, 1)
		curves, want := surface.Outlines(surface.Level(share)), math.Sqrt(-2*math.Log(1-share))
		if len(curves) != 1 {
			t.Fatalf("share %v has %d outlines", share, len(curves))
		}
		for i, x := range curves[0].X {
			if radius := math.Hypot(x-1, curves[0].Y[i]+0.5); math.Abs(radius-want) > span.Width()/5 {
				t.Fatalf("share %v: radius %v, want %v", share, radius, want)
			}
		}
	}
}

func TestALoneOutlierShowsAmongManyDots(t *testing.T) {
	x := append(make([]float64, 100_000), 1)
	d := newPlotter(t).Draw(models.Figure{Layers: []models.Layer{{Mark: models.Dots, X: x, Y: x}}}, Narrow)
	if got := encode(t, d).colourAt(d, 1, 1); got.R > 200 {
		t.Errorf("the outlier has colour %v", got)
	}
}
