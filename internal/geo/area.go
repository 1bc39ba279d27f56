package geo

import (
	"errors"
	"fmt"
	"math"

	"github.com/mcmc/mcmc/models"
)

// maxCorners is the most corners that an area may have.
const maxCorners = 5_000_000

// A Polygon is an outer ring, then the rings of any holes. Each ring ends where it starts.
type Polygon []Points

// ReadArea reads the polygons of a GeoJSON file in the user's coordinates, and lays them on the frame's plane.
func ReadArea(file models.File, frame Frame) ([]Polygon, error) {
	if !isJSON(file) {
		return nil, fmt.Errorf("%s: this is not GeoJSON; convert it, as with ogr2ogr -f GeoJSON", file.Name)
	}
	features, projected, err := parseGeoJSON(file)
	if err != nil {
		return nil, err
	} else if projected != 0 && frame.Geographic {
		return nil, fmt.Errorf("%s: the polygons are in EPSG:%d, but the events are in longitude and latitude", file.Name, projected)
	}
	var area []Polygon
	corners := 0
	for n, feature := range features {
		polygons, err := shapes[[][]position](&feature, "Polygon")
		if err != nil {
			return nil, featureError(file, n, err)
		}
		for _, rings := range polygons {
			var polygon Polygon
			for _, positions := range rings {
				ring, err := frame.ring(positions, maxCorners-corners)
				if err != nil {
					return nil, featureError(file, n, err)
				}
				polygon, corners = append(polygon, ring), corners+ring.Len()
			}
			if polygon != nil {
				area = append(area, polygon)
			}
		}
	}
	if area == nil {
		return nil, fmt.Errorf("%s: the file has no polygons", file.Name)
	}
	return area, nil
}

// ring closes a ring and lays it on the plane. A side that is straight in degrees bends there, so it gets more corners.
func (f Frame) ring(positions []position, most int) (Points, error) {
	const longestSide = 0.02 // degrees, which bend by under 20 cm
	var corners Points
	for _, p := range positions {
		x, y, err := p.xy()
		if err == nil {
			err = validate(x, y, f.Geographic)
		}
		if err != nil {
			return Points{}, err
		}
		corners.Add(x, y)
	}
	if n := corners.Len(); n > 0 && (corners.X[0] != corners.X[n-1] || corners.Y[0] != corners.Y[n-1]) {
		corners.Add(corners.X[0], corners.Y[0])
	}
	if corners.Len() < 4 {
		return Points{}, errors.New("a ring needs at least three corners")
	}
	var ring Points
	for i := range corners.Len() - 1 {
		x, y := corners.X[i], corners.Y[i]
		across, up, steps := corners.X[i+1]-x, corners.Y[i+1]-y, 1.0
		if f.Geographic {
			// A side takes the short way across the antimeridian, unless it circles a pole.
			if math.Abs(across) < 360 {
				across = math.Remainder(across, 360)
			}
			steps = math.Floor(math.Hypot(across, up)/longestSide) + 1
		}
		if ring.Len()+int(steps) > most {
			return Points{}, fmt.Errorf("the area has more than the limit of %d corners; simplify it, or cut it down to the case", maxCorners)
		}
		for step := range int(steps) {
			ring.Add(f.ToPlane(x+across*float64(step)/steps, y+up*float64(step)/steps))
		}
	}
	if ring.Add(ring.X[0], ring.Y[0]); ring.signedArea() == 0 {
		return Points{}, errors.New("a ring encloses no area; its corners may be out of order")
	}
	return ring, nil
}
