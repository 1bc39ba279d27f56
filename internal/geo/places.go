package geo

import (
	"fmt"
	"math"

	"github.com/mcmc/mcmc/models"
)

// maxCoordinate is the largest size of a planar coordinate.
const maxCoordinate = 1e12

// Places are the points of a file, in its own coordinates.
type Places struct {
	Points
	// Geographic says that X is longitude and Y latitude.
	Geographic bool
	// Unit and EPSG are as in a [Frame], if the file states them, but Unit may be any unit of length.
	Unit string
	EPSG int
	// Labels holds each place's name, or is nil if the file gives none.
	Labels []string

	file string
	// positions holds each place's line in a table, or the number of its feature in GeoJSON.
	positions []int
	isGeoJSON bool
}

// ReadPlaces reads a table or a GeoJSON file of points. GeoJSON is in degrees
// unless it names another system, or the columns ask for planar coordinates.
func ReadPlaces(file models.File, columns Columns) (places Places, err error) {
	if isJSON(file) {
		places, err = readFeatures(file, columns.Kind)
	} else {
		places, err = readRows(file, columns)
	}
	if err != nil {
		return Places{}, err
	}
	return places, places.validate()
}

// Position says where in its file place i stands: "line 3" or "feature 2".
func (p Places) Position(i int) string {
	if p.isGeoJSON {
		return fmt.Sprintf("feature %d", p.positions[i])
	}
	return fmt.Sprintf("line %d", p.positions[i])
}

// Name returns the label of place i, or else its position.
func (p Places) Name(i int) string {
	if p.Labels != nil && p.Labels[i] != "" {
		return p.Labels[i]
	}
	return p.Position(i)
}

// Errorf returns an error that starts with the file's name and the position of place i.
func (p Places) Errorf(i int, format string, args ...any) error {
	if p.isGeoJSON {
		return fmt.Errorf("%s: %s: %w", p.file, p.Position(i), fmt.Errorf(format, args...))
	}
	return fmt.Errorf("%s:%d: %w", p.file, p.positions[i], fmt.Errorf(format, args...))
}

func (p Places) validate() error {
	for i, x := range p.X {
		if err := validate(x, p.Y[i], p.Geographic); err != nil {
			return p.Errorf(i, "%w", err)
		}
	}
	return nil
}

func validate(x, y float64, geographic bool) error {
	switch {
	case !(max(math.Abs(x), math.Abs(y)) <= maxCoordinate):
		return fmt.Errorf("(%g, %g) has a coordinate past the limit of %g", x, y, maxCoordinate)
	case !geographic:
		return nil
	case math.Abs(y) > 90 && math.Abs(y) <= 360 && math.Abs(x) <= 90:
		return fmt.Errorf("a latitude cannot be %g; longitude and latitude look exchanged", y)
	case math.Abs(y) > 90:
		return fmt.Errorf("a latitude must lie from -90 to 90 degrees, not at %g", y)
	case x < -360 || x > 360:
		return fmt.Errorf("a longitude must lie from -180 to 360 degrees, not at %g", x)
	}
	return nil
}

// WithoutMissing leaves out the places at exactly 0, 0 if all the others gather far from
// there, since that is what geocoders write when they fail. It returns their positions.
func (p Places) WithoutMissing() (kept Places, missing []string) {
	// An event ten times farther out than nine in ten of the others is no part of their series.
	const bulk, far = 0.9, 10
	kept = p
	kept.Points, kept.Labels, kept.positions = Points{}, nil, nil
	for i, x := range p.X {
		if x == 0 && p.Y[i] == 0 {
			missing = append(missing, p.Position(i))
			continue
		}
		kept.Add(x, p.Y[i])
		if kept.positions = append(kept.positions, p.positions[i]); p.Labels != nil {
			kept.Labels = append(kept.Labels, p.Labels[i])
		}
	}
	if missing == nil || kept.Len() < 2 {
		return p, nil
	}
	frame := NewFrame(kept)
	middleX, middleY, reach := kept.Map(frame.ToPlane).Core(bulk)
	if x, y := frame.ToPlane(0, 0); math.Hypot(x-middleX, y-middleY) <= far*reach {
		return p, nil
	}
	return kept, missing
}
