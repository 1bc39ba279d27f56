package report

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/internal/plot"
	"github.com/mcmc/mcmc/models"
)

// A picture is a figure on its way to the page and to its files.
type picture struct {
	models.Figure
	name  string
	small bool

	png  []byte
	Main rendition
	// Phone is a wide figure drawn again for a narrow screen, so that its text does not shrink.
	Phone *rendition
	// Explorer is a map in the form that the page's script draws.
	Explorer *explorer
}

// A rendition is a figure as SVG at one width.
type rendition struct {
	svg           []byte
	width, height int
}

func (p *picture) draw(plotter *plot.Plotter) (err error) {
	drawing := plotter.Draw(p.Figure, plot.Narrow)
	if !p.small {
		phone, err := render(drawing)
		if err != nil {
			return err
		}
		p.Phone, drawing = &phone, plotter.Draw(p.Figure, plot.Wide)
	}
	if p.Main, err = render(drawing); err != nil {
		return err
	}
	if p.Ground != nil {
		if p.Explorer, err = newExplorer(drawing, *p.Ground); err != nil {
			return err
		}
	}
	p.png, err = drawing.PNG()
	return err
}

func render(drawing *plot.Drawing) (rendition, error) {
	svg, err := drawing.SVG()
	width, height := drawing.Size()
	return rendition{svg, width, height}, err
}

// Attributes embeds the rendition under the named attribute, with its size.
// Base64 needs no escaping, which the template would spend most of its time on.
func (r rendition) Attributes(name string) template.HTMLAttr {
	return template.HTMLAttr(fmt.Sprintf(`width="%d" height="%d" %s="data:image/svg+xml;base64,%s"`,
		r.width, r.height, name, base64.StdEncoding.EncodeToString(r.svg)))
}

// Alt describes the figure to someone who cannot see it.
func (p *picture) Alt() string {
	alt := cmp.Or(p.Title, "Figure")
	if p.X.Label != "" && p.Y.Label != "" {
		alt += ": " + p.Y.Label + " against " + p.X.Label
	}
	var shown []string
	if p.Heat != nil && p.Heat.Label != "" {
		shown = append(shown, p.Heat.Label)
	}
	for _, layer := range p.Layers {
		if layer.Label != "" && !slices.Contains(shown, layer.Label) {
			shown = append(shown, layer.Label)
		}
	}
	if len(shown) > 0 {
		alt += ". Shows " + strings.Join(shown, ", ")
	}
	return alt + "."
}

// fileNames holds the names that have been given out.
type fileNames map[string]bool

// claim returns an unused name, as close to key as every file system allows.
func (taken fileNames) claim(key string) string {
	const longest = 80
	words := strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	stem := cmp.Or(strings.Join(words, "-"), "figure")
	stem = strings.TrimSuffix(stem[:min(len(stem), longest)], "-")
	windowsDevices := []string{"aux", "com", "con", "lpt", "nul", "prn"}
	if slices.Contains(windowsDevices, strings.TrimRight(stem, "0123456789")) {
		stem = "figure-" + stem
	}
	name := stem
	for n := 2; taken[name]; n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}
