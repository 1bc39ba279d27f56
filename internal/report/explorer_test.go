package report

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/internal/report/reporttest"
	"github.com/mcmc/mcmc/models"
)

// tileServer serves white tiles, blackened to the north-east of a place, and counts its requests.
func tileServer(t *testing.T, lon, lat float64) (address string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		var z, x, y int
		if _, err := fmt.Sscanf(r.URL.Path, "/%d/%d/%d.png", &z, &x, &y); err != nil || x < 0 || x >= 1<<z {
			t.Errorf("there is no tile %s", r.URL)
		}
		tile, world := image.NewGray(image.Rect(0, 0, 256, 256)), float64(int(256)<<z)
		for k := range tile.Pix {
			east, south := float64(256*x+k%256)/world, float64(256*y+k/256)/world
			if math.Remainder(360*east-180-lon, 360) < 0 || math.Atan(math.Sinh(math.Pi*(1-2*south)))*180/math.Pi < lat {
				tile.Pix[k] = 255
			}
		}
		_ = png.Encode(w, tile) // the browser may have gone
	}))
	t.Cleanup(server.Close)
	return server.URL + "/{z}/{x}/{y}.png", requests
}

// A reader works a page's map.
type reader struct {
	*testing.T
	tab context.Context
}

func (r reader) do(actions ...chromedp.Action[chromedp.Void]) {
	r.Helper()
	if err := chromedp.Do(r.tab, actions...); err != nil {
		r.Fatal(err)
	}
}

func ask[T any](r reader, action chromedp.Action[T]) T {
	r.Helper()
	value, err := chromedp.Run(r.tab, action)
	if err != nil {
		r.Fatal(err)
	}
	return value
}

func (r reader) text(selector string) string {
	return ask(r, chromedp.Evaluate[string](`document.querySelector("`+selector+`").textContent`))
}

type rectangle struct{ X, Y, Width, Height float64 }

func (r reader) box(selector string) rectangle {
	return ask(r, chromedp.Evaluate[rectangle](`document.querySelector("`+selector+`").getBoundingClientRect().toJSON()`))
}

func TestMapPansZoomsAndFetchesStreetsOnlyWhenAsked(t *testing.T) {
	browser := reporttest.Start(t)
	// The view is 8 km high, and spans the antimeridian.
	frame := geo.Frame{Geographic: true, Lon: 179.99, Lat: -60}
	figure := models.Figure{
		Key: "map", Title: markup, Map: true, X: models.Axis{Min: -4, Max: 4}, Y: models.Axis{Min: -4, Max: 4},
		Ground: &models.Ground{Unit: "km", Scale: 1, Earth: true, Lon: frame.Lon, Lat: frame.Lat},
		Layers: []models.Layer{{Label: markup + japanese, Mark: models.Dots, X: []float64{-3}, Y: []float64{-3}, Text: []string{markup}}},
	}
	files, err := Render(Page{Title: "Map", Sections: []Section{{Figures: []models.Figure{figure}}}})
	path := filepath.Join(t.TempDir(), FileName)
	if err != nil || os.WriteFile(path, files[0].Content, 0o666) != nil {
		t.Fatal("cannot write the page", err)
	}
	if view := browser.Check(t, path); !strings.Contains(view.Text, markup+japanese) {
		t.Errorf("the legend is not as typed: %s", view.Text)
	}

	lon, lat := frame.FromPlane(2, 1)
	address, requests := tileServer(t, lon, lat)
	r := reader{t, browser.Tab(t, path)}
	r.do(chromedp.SetValue(chromedp.CSS("[name=server]"), address))
	canvas := r.box(".viewport canvas")
	perKm, middleX, middleY := canvas.Height/8, canvas.X+canvas.Width/2, canvas.Y+canvas.Height/2
	scaleIs := func(text string, pixels float64) {
		t.Helper()
		if got, width := r.text(".scale"), r.box(".scale").Width; got != text || math.Abs(width-pixels) > 1 {
			t.Errorf("the scale bar is %q and %g px, want %q and %g px", got, width, text, pixels)
		}
	}
	scaleIs("1 km", perKm)
	r.do(chromedp.Click(chromedp.CSS("[name=in]")))
	scaleIs("500 m", perKm)
	r.do(chromedp.Click(chromedp.CSS("[name=reset]")), chromedp.DragAndDropXY(middleX+2*perKm, middleY-perKm, middleX, middleY), chromedp.MouseClickXY(middleX, middleY))
	var south, west float64
	if _, err := fmt.Sscanf(r.text(".pointer"), "%f°S, %f°W", &south, &west); err != nil || math.Abs(south+lat) > 3e-4 || math.Abs(west+lon) > 6e-4 {
		t.Errorf("after dragging, the middle is at %q, want %g, %g", r.text(".pointer"), lat, lon)
	}
	if requests.Load() > 0 {
		t.Fatal("tiles were fetched before the reader asked")
	}

	r.do(chromedp.Click(chromedp.CSS("[name=streets]")))
	// Once every tile has come, the black starts within a few pixels of the middle. If it never does, the tab times out.
	for want, got := "black white white white ", ""; got != want; {
		screen, err := png.Decode(bytes.NewReader(ask(r, chromedp.CaptureScreenshot())))
		if err != nil {
			t.Fatal(err)
		}
		got = ""
		for _, offset := range [][2]float64{{4, -4}, {-4, -4}, {-4, 4}, {4, 4}} {
			red, _, _, _ := screen.At(int(middleX+offset[0]), int(middleY+offset[1])).RGBA()
			got += map[bool]string{true: "black ", false: "white "}[red < 0x8000]
		}
	}
}
