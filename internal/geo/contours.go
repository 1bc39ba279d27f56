package geo

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/models"
)

// A Region is all of a surface that stands at a level or above.
type Region struct {
	// Probability is what the region holds. Level and Area are in the units of the plane.
	Probability, Level, Area float64
}

type collection struct {
	Type     string          `json:"type"`
	CRS      json.RawMessage `json:"crs,omitempty"`
	Features []feature       `json:"features"`
}

type feature struct {
	Type       string             `json:"type"`
	Properties map[string]float64 `json:"properties"`
	Geometry   multiPolygon       `json:"geometry"`
}

type multiPolygon struct {
	Type        string           `json:"type"`
	Coordinates [][][][2]float64 `json:"coordinates"`
}

// Contours returns regions of a surface on the frame's plane as GeoJSON in the user's coordinates:
// a MultiPolygon for each, cut at the antimeridian. Details are finer surfaces of parts of s.
func (f Frame) Contours(s models.Surface, regions []Region, details ...models.Surface) ([]byte, error) {
	document := collection{Type: "FeatureCollection"}
	if f.EPSG != 0 {
		document.CRS = fmt.Appendf(nil, `{"type":"name","properties":{"name":"urn:ogc:def:crs:EPSG::%d"}}`, f.EPSG)
	}
	sides, decimals := f.sides(f.raster(s)), f.decimals(min(s.X.Width(), s.Y.Width())/1e5)
	var finer []models.Surface
	for _, detail := range details {
		finer = append(finer, f.sides(f.raster(detail))...)
	}
	_, factor := f.Scale()
	for _, region := range regions {
		geometry := multiPolygon{"MultiPolygon", [][][][2]float64{}}
		for _, side := range sides {
			for _, polygon := range nested(side.Outlines(region.Level, finer...)) {
				geometry.Coordinates = append(geometry.Coordinates, polygon.coordinates(decimals))
			}
		}
		properties := map[string]float64{"probability": region.Probability, f.AreaKey(): significant(factor*factor*region.Area, 4)}
		document.Features = append(document.Features, feature{"Feature", properties, geometry})
	}
	text, err := json.Marshal(document)
	return append(text, '\n'), err
}

// AreaKey names a column or property that holds areas in the unit of [Frame.Scale].
func (f Frame) AreaKey() string {
	if f.Unit == "" {
		return "area"
	}
	return "area_km2"
}

func (p Polygon) coordinates(decimals int) [][][2]float64 {
	rings := make([][][2]float64, len(p))
	for k, ring := range p {
		for i, x := range ring.X {
			rings[k] = append(rings[k], [2]float64{rounded(x, decimals), rounded(ring.Y[i], decimals)})
		}
		rings[k] = slices.Compact(rings[k])
	}
	return rings
}

// nested gives each clockwise outline, as a hole, to the smallest anticlockwise one around it.
func nested(outlines []models.Curve) (polygons []Polygon) {
	var holes []Points
	var areas []float64
	for _, outline := range outlines {
		ring := Points(outline)
		if area := ring.signedArea(); area > 0 {
			polygons, areas = append(polygons, Polygon{ring}), append(areas, area)
		} else if area < 0 {
			holes = append(holes, ring)
		}
	}
	for _, hole := range holes {
		owner, least := 0, math.Inf(1)
		for k, polygon := range polygons {
			if areas[k] < least && polygon[0].encloses(hole.X[0], hole.Y[0]) {
				owner, least = k, areas[k]
			}
		}
		polygons[owner] = append(polygons[owner], hole)
	}
	return polygons
}

// signedArea is the area of a closed ring, positive if it runs anticlockwise.
func (p Points) signedArea() (area float64) {
	for i := 1; i < p.Len(); i++ {
		area += (p.X[i-1] - p.X[i]) * (p.Y[i-1] + p.Y[i] - 2*p.Y[0]) / 2
	}
	return area
}

// encloses reports whether a ray from a place crosses a closed ring an odd number of times.
func (p Points) encloses(x, y float64) (inside bool) {
	for i := 1; i < p.Len(); i++ {
		if (p.Y[i] > y) != (p.Y[i-1] > y) && x < p.X[i]+(p.X[i-1]-p.X[i])*(y-p.Y[i])/(p.Y[i-1]-p.Y[i]) {
			inside = !inside
		}
	}
	return inside
}
