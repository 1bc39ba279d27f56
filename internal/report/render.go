package report

import (
	"bytes"
	_ "embed" // for the template and the style sheet
	"fmt"
	"html/template"
	"runtime"
	"slices"

	"github.com/mcmc/mcmc/internal/parallel"
	"github.com/mcmc/mcmc/internal/plot"
	"github.com/mcmc/mcmc/models"
)

// FileName is the name of the page among the files that [Render] returns.
const FileName = "report.html"

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	styleSheet string
)

// pageView and the other views are what the template reads.
type pageView struct {
	Page
	Style template.CSS
	Body  []sectionView
	// Script is empty unless the page has a map to pan and zoom.
	Script template.JS
	Policy string
}

type sectionView struct {
	Section
	Pictures []*picture
	Listings []listing
}

// Render returns the page, then figures/KEY.png and figures/KEY.svg for each figure.
// Keys are made safe and unique. Names have forward slashes.
func Render(page Page) ([]models.File, error) {
	view := pageView{Page: page, Style: template.CSS(styleSheet)}
	var pictures []*picture
	names := fileNames{}
	for _, section := range slices.DeleteFunc(slices.Clone(page.Sections), Section.empty) {
		v := sectionView{Section: section}
		for _, figure := range section.Figures {
			v.Pictures = append(v.Pictures, &picture{Figure: figure, small: section.Small, name: names.claim(figure.Key)})
		}
		for _, table := range section.Tables {
			v.Listings = append(v.Listings, newListing(table))
		}
		pictures = append(pictures, v.Pictures...)
		view.Body = append(view.Body, v)
	}
	if err := drawAll(pictures); err != nil {
		return nil, err
	}

	view.Script, view.Policy = scriptFor(pictures)
	html, err := view.html()
	if err != nil {
		return nil, fmt.Errorf("writing %s: %w", FileName, err)
	}
	files := []models.File{{Name: FileName, Content: html}}
	for _, p := range pictures {
		files = append(files,
			models.File{Name: "figures/" + p.name + ".png", Content: p.png},
			models.File{Name: "figures/" + p.name + ".svg", Content: p.Main.svg})
	}
	return files, nil
}

func drawAll(pictures []*picture) error {
	plotter, err := plot.NewPlotter()
	if err != nil {
		return err
	}
	return parallel.Each(runtime.GOMAXPROCS(0), len(pictures), func(i int) error {
		if err := pictures[i].draw(plotter); err != nil {
			return fmt.Errorf("drawing figure %s: %w", pictures[i].name, err)
		}
		return nil
	})
}

func (v pageView) html() ([]byte, error) {
	page, err := template.New(FileName).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, v)
	return out.Bytes(), err
}
