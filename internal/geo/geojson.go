package geo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcmc/mcmc/models"
)

// An object is any GeoJSON object: a collection, a feature or a geometry.
type object struct {
	Type        string
	Features    []object
	Geometry    *object
	Geometries  []object
	Coordinates json.RawMessage
	Properties  map[string]json.RawMessage
	// CRS is how files older than RFC 7946, and GDAL still, say that coordinates are not degrees.
	CRS struct{ Properties struct{ Name string } }
}

// A position is a place's coordinates, which some programs put in quotes.
type position []json.Number

func (p position) xy() (x, y float64, err error) {
	if len(p) >= 2 {
		x, errX := p[0].Float64()
		if y, errY := p[1].Float64(); errX == nil && errY == nil {
			return x, y, nil
		}
	}
	return 0, 0, errors.New("a position needs two numbers")
}

// decoded returns a file's text as UTF-8, without any byte-order mark.
func decoded(content []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // what cannot be decoded fails as JSON
	return text
}

func isJSON(file models.File) bool {
	start := decoded(file.Content[:min(len(file.Content), 1024)])
	return bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) || strings.HasSuffix(strings.ToLower(file.Name), "json")
}

// parseGeoJSON returns a file's features, and the EPSG number of their system if it is not in degrees.
// A bare geometry counts as one feature.
func parseGeoJSON(file models.File) (features []object, projected int, err error) {
	text := decoded(file.Content)
	var root object
	if err := json.Unmarshal(text, &root); err != nil {
		var offset int64
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = syntax.Offset
		} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			offset, err = mismatch.Offset, fmt.Errorf("%s cannot be a JSON %s", strings.ToLower(mismatch.Field), mismatch.Value)
		}
		return nil, 0, fmt.Errorf("%s:%d: this is not GeoJSON: %w", file.Name, 1+bytes.Count(text[:offset], []byte("\n")), err)
	}
	switch root.Type {
	case "":
		return nil, 0, fmt.Errorf(`%s: this is not GeoJSON: it has no "type"`, file.Name)
	case "FeatureCollection":
		features = root.Features
	case "Feature":
		features = []object{root}
	default:
		features = []object{{Geometry: &root}}
	}
	name := root.CRS.Properties.Name
	code, _ := strconv.Atoi(name[strings.LastIndexAny(name, ":/")+1:]) // CRS84 has no number, and is in degrees
	// EPSG numbers the older systems in degrees from 4000. The others are the present ones of the USA, Japan and Australia.
	if code/1000 == 4 || code == 6318 || code == 6668 || code == 7844 {
		code = 0
	}
	return features, code, nil
}

// parts returns the geometries of a feature, with collections opened.
func (o *object) parts() (parts []*object) {
	switch {
	case o == nil:
		return nil
	case o.Geometry != nil:
		return o.Geometry.parts()
	case o.Coordinates != nil:
		return []*object{o}
	}
	for i := range o.Geometries {
		parts = append(parts, o.Geometries[i].parts()...)
	}
	return parts
}

// shapes returns the coordinates of a feature whose geometries are all of one type, or of its Multi form.
func shapes[Shape any](feature *object, kind string) ([]Shape, error) {
	var all []Shape
	for _, part := range feature.parts() {
		several := make([]Shape, 1)
		var err error
		switch part.Type {
		case kind:
			err = json.Unmarshal(part.Coordinates, &several[0])
		case "Multi" + kind:
			err = json.Unmarshal(part.Coordinates, &several)
		default:
			return nil, fmt.Errorf("it is a %.40q, but must be a %s or Multi%[2]s", part.Type, kind)
		}
		if err != nil {
			return nil, fmt.Errorf("its coordinates are not those of a %s", part.Type)
		}
		all = append(all, several...)
	}
	if len(all) == 0 {
		return nil, errors.New("it has no geometry; give it one or remove it")
	}
	return all, nil
}

func (o *object) label() string {
	keys := slices.Sorted(maps.Keys(o.Properties))
	for _, header := range labelHeaders() {
		for _, key := range keys {
			if !strings.EqualFold(key, header) {
				continue
			}
			var text string
			if json.Unmarshal(o.Properties[key], &text) != nil {
				return string(o.Properties[key])
			}
			return text
		}
	}
	return ""
}

func readFeatures(file models.File, kind Kind) (Places, error) {
	features, projected, err := parseGeoJSON(file)
	if err != nil {
		return Places{}, err
	}
	places := Places{Geographic: projected == 0 && kind != Planar, EPSG: projected, file: file.Name, isGeoJSON: true}
	for n, feature := range features {
		points, err := shapes[position](&feature, "Point")
		if err != nil {
			return Places{}, featureError(file, n, err)
		}
		for _, point := range points {
			x, y, err := point.xy()
			if err != nil {
				return Places{}, featureError(file, n, err)
			}
			places.Add(x, y)
			places.positions, places.Labels = append(places.positions, n+1), append(places.Labels, feature.label())
		}
	}
	if places.Len() == 0 {
		return Places{}, fmt.Errorf("%s: the file has no points", file.Name)
	}
	if slices.Max(places.Labels) == "" {
		places.Labels = nil
	}
	return places, nil
}

func featureError(file models.File, index int, err error) error {
	return fmt.Errorf("%s: feature %d: %w", file.Name, index+1, err)
}
