package geo

import (
	"math"

	"github.com/mcmc/mcmc/models"
)

// raster returns a surface on the plane as one in the user's coordinates, with the same values.
// Its longitudes may run past 180, which is then the border between two columns.
func (f Frame) raster(s models.Surface) models.Surface {
	if !f.Geographic {
		return s
	}
	var border Points
	for _, x := range s.X.Edges() {
		border.Add(f.Unwrapped(x, s.Y.Min))
		border.Add(f.Unwrapped(x, s.Y.Max))
	}
	for _, y := range s.Y.Edges() {
		border.Add(f.Unwrapped(s.X.Min, y))
		border.Add(f.Unwrapped(s.X.Max, y))
	}
	// Cells half as wide lose next to nothing to interpolation.
	lon, lat := spanOf(border.X, 2*s.X.Cells), spanOf(border.Y, 2*s.Y.Cells)
	for _, pole := range []float64{-90, 90} {
		if s.Covers(f.ToPlane(0, pole)) {
			lon, lat.Min, lat.Max = models.Span{Min: -180, Max: 180, Cells: 3 * (s.X.Cells + s.Y.Cells)}, min(lat.Min, pole), max(lat.Max, pole)
		}
	}
	turns := 360 * math.Floor((lon.Min+180)/360)
	if lon.Min, lon.Max = lon.Min-turns, lon.Max-turns; lon.Max > 180 {
		width := lon.Width()
		west, east := math.Ceil((180-lon.Min)/width), math.Ceil((lon.Max-180)/width)
		lon = models.Span{Min: 180 - west*width, Max: 180 + east*width, Cells: int(west + east)}
	}
	raster := models.NewSurface(lon, lat)
	for j := range lat.Cells {
		for i := range lon.Cells {
			raster.Row(j)[i] = s.Between(f.ToPlane(lon.Centre(i), lat.Centre(j)))
		}
	}
	return raster
}

// sides cuts a raster at the antimeridian, if it crosses that.
func (f Frame) sides(raster models.Surface) []models.Surface {
	if !f.Geographic || raster.X.Max <= 180 {
		return []models.Surface{raster}
	}
	cut := int(math.Round((180 - raster.X.Min) / raster.X.Width()))
	west := models.NewSurface(models.Span{Min: raster.X.Min, Max: 180, Cells: cut}, raster.Y)
	east := models.NewSurface(models.Span{Min: -180, Max: raster.X.Max - 360, Cells: raster.X.Cells - cut}, raster.Y)
	for j := range raster.Y.Cells {
		copy(west.Row(j), raster.Row(j))
		copy(east.Row(j), raster.Row(j)[cut:])
	}
	return []models.Surface{west, east}
}
