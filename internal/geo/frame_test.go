package geo

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcmc/mcmc/internal/property"
)

func greatCircle(lon1, lat1, lon2, lat2 float64) float64 {
	half := func(degrees float64) float64 { return math.Pow(math.Sin(degrees*radian/2), 2) }
	return 2 * earthRadius * math.Asin(math.Sqrt(half(lat2-lat1)+math.Cos(lat1*radian)*math.Cos(lat2*radian)*half(lon2-lon1)))
}

func TestProjectionKeepsPlacesAndDistancesAnywhere(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		frame := Frame{Geographic: true, Lon: rapid.Float64Range(-180, 180).Draw(t, "lon"), Lat: rapid.Float64Range(-90, 90).Draw(t, "lat")}
		km := rapid.SliceOfN(rapid.Float64Range(-100, 100), 4, 4).Draw(t, "km")
		lon1, lat1 := frame.FromPlane(km[0], km[1])
		lon2, lat2 := frame.FromPlane(km[2], km[3])
		if x, y := frame.ToPlane(lon1, lat1); !(math.Hypot(x-km[0], y-km[1]) < 1e-8) || math.Abs(lon1) > 180 {
			t.Fatalf("(%g, %g) came back as (%g, %g), by way of longitude %g", km[0], km[1], x, y, lon1)
		}
		want := greatCircle(lon1, lat1, lon2, lat2)
		if got := math.Hypot(km[2]-km[0], km[3]-km[1]); !(math.Abs(got-want) < 1e-4*want+1e-8) {
			t.Fatalf("%g km on the plane is %g km on the Earth", got, want)
		}
	})
}

func TestFrameCentresOnTheBulk(t *testing.T) {
	for name, c := range map[string]struct {
		lons, lats []float64
		lon, lat   float64
	}{
		"antimeridian": {[]float64{179.99, -179.99, 180}, []float64{-17, -17.01, -17.02}, 180, -17.01},
		"pole":         {[]float64{0, 90, 180, -90, 0}, []float64{89.99, 89.99, 89.99, 89.99, 90}, 0, 90},
		"antipode":     {[]float64{10, 10.01, 10.02, -170}, []float64{50, 50.01, 50.02, -50}, 10.01, 50.01},
	} {
		places := Places{Points: Points{c.lons, c.lats}, Geographic: true}
		frame := NewFrame(places)
		if off := greatCircle(frame.Lon, frame.Lat, c.lon, c.lat); !(off < 2) {
			t.Errorf("%s: the centre is %g km off", name, off)
		}
		for _, x := range places.Map(frame.ToPlane).X {
			if math.IsNaN(x) {
				t.Errorf("%s: a place is NaN", name)
			}
		}
	}
}

func TestFrameWritesInTheUsersTerms(t *testing.T) {
	rio, metres := Frame{Geographic: true, Lon: -43.2, Lat: -22.9, Unit: "km"}, Frame{Unit: "m"}
	for _, c := range [][2]string{
		{rio.Place(0, 0, 0.5), "22.900°S, 43.200°W"},
		{Frame{}.Place(-0.01, 15.94, 0.1), "(0.0, 15.9)"},
		{metres.Length(1234), "1.2 km"},
		{metres.Length(42), "42 m"},
		{metres.Area(3.4e6), "3.4 km²"},
		{Frame{}.Area(12345), "12,000 square units"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
