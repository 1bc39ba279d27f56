package survey

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

// Export returns each surface as a GeoTIFF with its regions as GeoJSON, and each table as CSV.
func (s *Survey) Export(tables []models.Table) ([]models.File, error) {
	var files []models.File
	for _, surface := range []struct {
		name string
		relief
	}{{"search", s.search()}, {"next-event", s.next()}} {
		// The widest comes first, so that map programs draw the others over it.
		contours, err := s.Frame.Contours(surface.Surface, surface.regions(outer, 0.75, inner, 0.25, 0.1), surface.details...)
		if err != nil {
			return nil, err
		}
		files = append(files,
			models.File{Name: surface.name + ".tif", Content: s.Frame.GeoTIFF(surface.Surface)},
			models.File{Name: surface.name + ".geojson", Content: contours})
		for i, detail := range surface.details {
			files = append(files, models.File{Name: fmt.Sprintf("%s-close-%d.tif", surface.name, i+1), Content: s.Frame.GeoTIFF(detail)})
		}
	}
	for _, t := range tables {
		var text bytes.Buffer
		if err := table.WriteCSV(&text, t); err != nil {
			return nil, err
		}
		files = append(files, models.File{Name: "tables/" + strings.ReplaceAll(t.Key, "_", "-") + ".csv", Content: text.Bytes()})
	}
	return files, nil
}
