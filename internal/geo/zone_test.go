package geo

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// lakeside is a square with a lake, whose rings both run clockwise, and an unclosed triangle that overlaps the square.
const lakeside = `{"type":"MultiPolygon","coordinates":[
	[[[0,0],[0,10],[10,10],[10,0],[0,0]], [[2,2],[2,4],[4,4],[4,2],[2,2]]],
	[[[8,0],[16,0],[8,8]]]]}`

func TestZoneIsTheUnionWithoutHoles(t *testing.T) {
	zone := NewZone(must(ReadArea(fileOf(lakeside), Frame{})))
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		// Quarters put many places exactly on a border or level with a corner.
		x, y := float64(rng.IntN(80))/4-2, float64(rng.IntN(56))/4-2
		inSquare, inLake := max(math.Abs(x-5), math.Abs(y-5)) <= 5, max(math.Abs(x-3), math.Abs(y-3)) < 1
		if want := inSquare && !inLake || x >= 8 && y >= 0 && x+y <= 16; zone.Contains(x, y) != want {
			t.Fatalf("(%g, %g): want %t", x, y, want)
		}
	}
}

func TestAreasInDegrees(t *testing.T) {
	for name, c := range map[string]struct {
		ring    string
		in, out [2]float64
	}{
		"along a parallel":        {"[0,60],[10,60],[10,61],[0,61]", [2]float64{5, 60.001}, [2]float64{5, 59.999}},
		"across the antimeridian": {"[179,0],[-179,0],[-179,1],[179,1]", [2]float64{-179.5, 0.5}, [2]float64{178.5, 0.5}},
		"around a pole":           {"[-180,89],[180,89],[180,90],[-180,90]", [2]float64{30, 89.5}, [2]float64{-100, 88.9}},
	} {
		frame := Frame{Geographic: true, Lon: c.in[0], Lat: c.in[1]}
		zone := NewZone(must(ReadArea(fileOf(`{"type":"Polygon","coordinates":[[`+c.ring+`]]}`), frame)))
		if !zone.Contains(frame.ToPlane(c.in[0], c.in[1])) || zone.Contains(frame.ToPlane(c.out[0], c.out[1])) {
			t.Errorf("%s: the zone should hold %v and not %v", name, c.in, c.out)
		}
	}
}

func TestBadAreasNameTheirCause(t *testing.T) {
	for content, want := range map[string]string{
		"lon,lat\n1,2\n": "not GeoJSON",
		pointFeature:     `it is a "Point", but must be a Polygon`,
		`{"type":"Polygon","coordinates":[[[0,0],[1,1]]]}`:                               "three corners",
		`{"type":"Polygon","coordinates":[[[0,0],[1,100],[2,0]]]}`:                       "look exchanged",
		`{"type":"Polygon","coordinates":[]}`:                                            "no polygons",
		`{"type":"Polygon","crs":{"properties":{"name":"EPSG:27700"}},"coordinates":[]}`: "in EPSG:27700, but the events",
	} {
		if _, err := ReadArea(fileOf(content), Frame{Geographic: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", content, err, want)
		}
	}
}
