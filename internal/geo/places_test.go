package geo

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/models"
)

func fileOf(content string) models.File { return models.File{Name: "f", Content: []byte(content)} }

const pointFeature = `{"type":"Feature","properties":{"Name":"A"},"geometry":{"type":"Point","coordinates":[-0.125,51.5,12]}}`

// sameDegrees all start with 51.5°N, 0.125°W.
var sameDegrees = []string{
	"lon,lat\n-0.125,51.5\n",
	"id,Latitude,Longitude\n7,51.5,-0.125\n",
	"LAT\tLNG\n51.5\t-0.125\n",
	"X Coordinate,Y Coordinate,Latitude,Longitude\n1,2,51.5,-0.125\n",
	"decimalLatitude;decimalLongitude\n51,5;-0,125\n",
	"location-long,location-lat\n-0.125,51.5\n",
	"Latitude (deg),Longitude (deg)\n51.5,-0.125\n",
	"緯度,経度\n51.5,-0.125\n",
	"lat,lon\n51.5°N,0.125° W\n",
	"lat,lon\nN 51.5,W 0.125\n",
	"lat\tlon\n51°30′N\t0°07′30″W\n",
	"lat,lon\n51:30:00,-0:07:30\n",
	"lat,lon\n51°30'00\"N,0°07'30\"W\n",
	"GPS Latitude\tGPS Longitude\tcount\tdepth\n51.5\t-0.125\t3\t4\n",
	"Longitude (W),Latitude (N)\n0.125,51.5\n",
	"Home longitude [°W],Home latitude (d m s)\n0.125,51.5\n",
	"lon_degrees_west,lat\n0.125W,51.5\n",
	"Longitude (E),Site's latitude\n-0.125,51.5\n",
	"Longitude (E/W),Latitude (N/S)\n-0.125,51.5\n",
	"lon_s,lat_s\n-0.125,51.5\n",
	"lon (rad),lat (rad)\n-0.002181661564992912,0.8988445647770797\n",
	"Lat,NS,Lon,EW\n51.5,N,0.125,W\n1,S,1,E\n",
	"lat,lon,lat_ref,lon_ref\n51.5,-0.125,north,west\n",
	"lat,,lon,\n51.5,N,0.125,W\n",
	"size,lat,lon,wind\nS,51.5,-0.125,W\nS,51.5,-0.125,NE\n",
	"id,lat,lon\n#1,51.5°N,0.125°W\nb,1°N,1°W\n",
	"Sightings\nlat, lon, note\n51.5, -0.125, by the gate\n",
	`{"type":"Point","coordinates":["-0.125","51.5"]}`,
	pointFeature,
	"\ufeff" + `{"type":"FeatureCollection","crs":{"properties":{"name":"urn:ogc:def:crs:OGC:1.3:CRS84"}},"features":[` + pointFeature + `]}`,
	`{"type":"GeometryCollection","geometries":[{"type":"MultiPoint","coordinates":[[-0.125,51.5],[1,2]]}]}`,
}

func TestDegreesAsPeopleWriteThem(t *testing.T) {
	for _, content := range sameDegrees {
		places, err := ReadPlaces(fileOf(content), Columns{})
		if err != nil || !places.Geographic || math.Abs(places.X[0]+0.125)+math.Abs(places.Y[0]-51.5) > 1e-12 {
			t.Errorf("%q gave %+v, %v", content, places, err)
		}
	}
}

func TestPlanarCoordinates(t *testing.T) {
	for _, c := range []struct {
		content string
		columns Columns
		unit    string
		epsg    int
	}{
		{content: "y,x\n2000,1000\n"},
		{content: "1000\t2000\n"},
		{content: "Easting (m),Northing (m)\n1000,2000\n", unit: "m"},
		{content: "x (m)\ty (m)\ta\tb\n1000\t2000\t3\t4\n", unit: "m"},
		{content: "x (m),y (km)\n1000,2\n", unit: "m"},
		{content: "x (metres) OSGB,y\n1000,2000\n", unit: "m"},
		{content: "x (m);y (m);depth\n1.000;2.000;0,5\n", unit: "m"},
		{content: "x_km,y_km\n1000,2000\n", unit: "km"},
		{content: "lon,lat,a,b\n0,0,1000,2000\n", columns: Columns{X: "A", Y: "B", Kind: Planar}},
		{content: "lon,lat,x,y\n0,0,1000,2000\n", columns: Columns{X: "a", Y: "b", Kind: Planar, Optional: true}},
		{content: `{"type":"Point","coordinates":[1000,2000]}`, columns: Columns{Kind: Planar}},
		{content: `{"type":"Point","crs":{"properties":{"name":"urn:ogc:def:crs:EPSG::27700"}},"coordinates":[1000,2000]}`, epsg: 27700},
	} {
		p, err := ReadPlaces(fileOf(c.content), c.columns)
		if err != nil || p.Geographic || p.X[0] != 1000 || p.Y[0] != 2000 || p.Unit != c.unit || p.EPSG != c.epsg {
			t.Errorf("%q gave %+v, %v", c.content, p, err)
		}
	}
}

func TestThreeDecimalsNeedNoFourth(t *testing.T) {
	for _, content := range []string{
		"x (km);y (km)\n29,844;79,711\n", "x_km\ty_km\n29.844\t79.711\n", "lon;lat\n29,844;79,711\n", "x (m),y (m)\n29.844,79.711\n",
	} {
		if p, err := ReadPlaces(fileOf(content), Columns{}); err != nil || p.X[0] != 29.844 || p.Y[0] != 79.711 {
			t.Errorf("%q gave %+v, %v", content, p, err)
		}
	}
}

func TestBadPlacesNameTheirCause(t *testing.T) {
	for content, want := range map[string]string{
		"lat,lon\n35,35\n139.7,35.6\n":                         "f:3: a latitude cannot be 139.7; longitude and latitude look exchanged",
		"lon,lat\n530000,180000\n":                             "f:2: a latitude must lie from -90 to 90",
		"lon,lat\n1,2\n,3\n":                                   `f:3: column "lon" is empty`,
		"lon,lat\n1°N,2°E\n":                                   `f:2: "1°N" in column "lon" is not an angle`,
		"lon,lat\n-1°W,2°N\n":                                  "is not an angle",
		"lon,lat\n1°75'E,2°N\n":                                "is not an angle",
		"home_lon,home_lat,scene_lon,scene_lat\n1,2,3,4\n":     "several columns could hold the coordinates",
		"a,b,c\n1,2,3\n":                                       "name them with --lon and --lat, or --x and --y, from a, b, c",
		"1\t2\t3\n":                                            "there is no header",
		"Longitude (W),lat\n1,2\n-1,2\n":                       `f:3: "-1" in column "Longitude (W)" could lie west or east`,
		"lat,NS,lon,EW\n-1,N,2,E\n":                            `f:2: "-1" in column "lat" is not in the hemisphere`,
		"lat,NS,lon,EW\n1,S,2,E\n1,,2,E\n":                     `f:3: "" in column "NS" is neither north nor south`,
		"lat,lon,side\n1,2,E\n1,2,W\n":                         `f:3: "W" in column "side" could be the hemisphere`,
		"x (m);y (m)\n529,844;179,711\n":                       `f:2: "529,844" in column "x (m)" could be a whole number`,
		"x_ft\ty_ft\n529.844\t179.711\n":                       `f:2: "529.844" in column "x_ft" could be a whole number`,
		"x,y\n1e13,0\n":                                        "past the limit",
		"{\n\"type\": Point}":                                  "f:2: this is not GeoJSON",
		`{"type":"FeatureCollection","features":[]}`:           "no points",
		`{"type":"Feature","geometry":null}`:                   "feature 1: it has no geometry",
		`{"type":"Point","coordinates":[null,1]}`:              "needs two numbers",
		`{"type":"LineString","coordinates":[[0,1],[1,2]]}`:    `it is a "LineString", but must be a Point`,
		`{"type":"Point","coordinates":[35.6,139.7]}`:          "look exchanged",
		`{"type":"Point","coordinates":["35.6","a latitude"]}`: "not those of a Point",
	} {
		if _, err := ReadPlaces(fileOf(content), Columns{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", content, err, want)
		}
	}
}

func TestZeroZeroIsMissingOnlyFarFromTheRest(t *testing.T) {
	for content, want := range map[string][]string{
		"name,lon,lat\nA,-71.08,42.34\nB,0,0\nC,-71.14,42.35\n":   {"line 3"},
		"name,x,y\nA,530100,180200\nB,0,0\nC,530900,181000\n":     {"line 3"},
		"name,x,y\nA,3,4\nB,0,0\nC,-2,5\n":                        nil,
		"name,lon,lat\nA,0.01,0.02\nB,0,0\nC,-0.02,0.01\nD,0,0\n": nil,
	} {
		all := must(ReadPlaces(fileOf(content), Columns{}))
		kept, missing := all.WithoutMissing()
		if !slices.Equal(missing, want) || kept.Len() != all.Len()-len(want) || want != nil && (kept.Name(1) != "C" || kept.Position(1) != "line 4") {
			t.Errorf("%q left %+v without %v", content, kept, missing)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, content := range append(sameDegrees, lakeside) {
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		file := models.File{Name: "f", Content: content}
		if area, err := ReadArea(file, Frame{}); err == nil {
			NewZone(area).Contains(1, 1)
		}
		places, err := ReadPlaces(file, Columns{})
		if err != nil {
			return
		}
		places, _ = places.WithoutMissing()
		plane := places.Map(NewFrame(places).ToPlane)
		for i, x := range plane.X {
			if math.IsNaN(x+plane.Y[i]) || places.Name(i) == "" {
				t.Fatalf("place %d is at (%g, %g), and named %q", i, x, plane.Y[i], places.Name(i))
			}
		}
	})
}
