// Package geo reads places, lays them on a plane, scores searches of that plane,
// and writes surfaces in the formats that map programs open.
package geo

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/format"
)

const (
	// earthRadius is the mean radius in km. Taking the Earth for a sphere changes no length by over 0.6%.
	earthRadius = 6371.0088
	radian      = math.Pi / 180
)

// Points are places, by coordinate.
type Points struct {
	X, Y []float64
}

// Len returns the number of points.
func (p Points) Len() int { return len(p.X) }

// Add appends a point.
func (p *Points) Add(x, y float64) { p.X, p.Y = append(p.X, x), append(p.Y, y) }

// Map returns the points that f takes these to.
func (p Points) Map(f func(x, y float64) (float64, float64)) Points {
	mapped := Points{make([]float64, p.Len()), make([]float64, p.Len())}
	for i, x := range p.X {
		mapped.X[i], mapped.Y[i] = f(x, p.Y[i])
	}
	return mapped
}

// Core returns the points' median, and the radius around it that holds a share of them.
func (p Points) Core(share float64) (x, y, radius float64) {
	x, y = quantile(slices.Clone(p.X), 0.5), quantile(slices.Clone(p.Y), 0.5)
	return x, y, quantile(evaluate(p, func(u, v float64) float64 { return math.Hypot(u-x, v-y) }), share)
}

// A Frame ties a user's coordinates to the plane that a model works on.
//
// Longitude and latitude go to km east and north of a centre, by Lambert's azimuthal
// projection, which keeps areas and has no trouble with poles or the antimeridian.
// Coordinates that are already planar stay as they are, as in the zero Frame.
type Frame struct {
	// Geographic says that the user's coordinates are longitude and latitude, and Lon and Lat are the centre.
	Geographic bool
	Lon, Lat   float64
	// Unit is that of the plane: a key of [Units], or empty if it is not known.
	Unit string
	// EPSG is the number of the system that planar coordinates are in, or zero if it is not known.
	EPSG int
}

// Units gives the length in km of each unit that planar coordinates may be said to have.
func Units() map[string]float64 {
	return map[string]float64{"km": 1, "m": 0.001, "mi": 1.609344, "ft": 0.0003048}
}

// NewFrame returns a frame centred on some places. A few far-off ones do not move it.
func NewFrame(places Places) Frame {
	if !places.Geographic {
		frame := Frame{EPSG: places.EPSG}
		if _, known := Units()[places.Unit]; known {
			frame.Unit = places.Unit
		}
		return frame
	}
	var x, y, z []float64
	for i, lon := range places.X {
		sinLon, cosLon := math.Sincos(lon * radian)
		sinLat, cosLat := math.Sincos(places.Y[i] * radian)
		x, y, z = append(x, cosLat*cosLon), append(y, cosLat*sinLon), append(z, sinLat)
	}
	a, b, c := quantile(x, 0.5), quantile(y, 0.5), quantile(z, 0.5)
	return Frame{Geographic: true, Lon: math.Atan2(b, a) / radian, Lat: math.Atan2(c, math.Hypot(a, b)) / radian, Unit: "km"}
}

// quantile returns the value that a share of the values lie below. It sorts them.
func quantile(values []float64, share float64) float64 {
	slices.Sort(values)
	return values[int(math.Round(share*float64(len(values)-1)))]
}

// ToPlane takes a place in the user's coordinates to the plane.
func (f Frame) ToPlane(x, y float64) (float64, float64) {
	if !f.Geographic {
		return x, y
	}
	sinLon, cosLon := math.Sincos((x - f.Lon) * radian)
	sinLat, cosLat := math.Sincos(y * radian)
	sin0, cos0 := math.Sincos(f.Lat * radian)
	east, north, up := cosLat*sinLon, cos0*sinLat-sin0*cosLat*cosLon, sin0*sinLat+cos0*cosLat*cosLon
	// The distance on the plane is the chord through the Earth.
	aside := math.Hypot(east, north)
	chord := earthRadius * math.Hypot(aside, 1-up)
	if aside == 0 {
		return 0, chord
	}
	return chord * east / aside, chord * north / aside
}

// FromPlane takes a place on the plane to the user's coordinates. Longitudes lie from -180 to 180.
func (f Frame) FromPlane(x, y float64) (float64, float64) {
	if !f.Geographic {
		return x, y
	}
	squared := min((x*x+y*y)/(earthRadius*earthRadius), 4)
	scale := math.Sqrt(1-squared/4) / earthRadius
	east, north, up := scale*x, scale*y, 1-squared/2
	sin0, cos0 := math.Sincos(f.Lat * radian)
	outward := cos0*up - sin0*north
	lon, lat := math.Atan2(east, outward), math.Atan2(sin0*up+cos0*north, math.Hypot(east, outward))
	return math.Remainder(f.Lon+lon/radian, 360), lat / radian
}

// Unwrapped is FromPlane with longitudes that run on across the antimeridian.
func (f Frame) Unwrapped(x, y float64) (lon, lat float64) {
	lon, lat = f.FromPlane(x, y)
	return f.Lon + math.Remainder(lon-f.Lon, 360), lat
}

// OverGround returns how far it is over the ground to a place at some distance from the plane's centre.
func (f Frame) OverGround(distance float64) float64 {
	if !f.Geographic {
		return distance
	}
	return 2 * earthRadius * math.Asin(min(distance/(2*earthRadius), 1))
}

// Axes names the user's coordinates.
func (f Frame) Axes() (x, y string) {
	if f.Geographic {
		return "lon", "lat"
	}
	return "x", "y"
}

// Scale returns the unit that lengths are told in, and how many of it make one unit of the plane.
// That is km wherever the plane's own unit is known.
func (f Frame) Scale() (unit string, factor float64) {
	if f.Unit == "" {
		return "units", 1
	}
	return "km", Units()[f.Unit]
}

// Length writes a length on the plane, as in "1.2 km" or "40 m".
func (f Frame) Length(length float64) string {
	unit, factor := f.Scale()
	if unit == "km" && factor*length < 0.1 {
		unit, factor = "m", 1000*factor
	}
	return format.Number(significant(factor*length, 2)) + " " + unit
}

// Area writes an area on the plane, as in "3.4 km²".
func (f Frame) Area(area float64) string {
	unit, factor := f.Scale()
	number := format.Number(significant(factor*factor*area, 2))
	if f.Unit == "" {
		return number + " square " + unit
	}
	return number + " " + unit + "²"
}

func significant(x float64, digits int) float64 {
	step := math.Pow10(int(math.Floor(math.Log10(cmp.Or(x, 1)))) + 1 - digits)
	return math.Round(x/step) * step
}

// Step returns a length on the plane in the user's coordinates, going north.
func (f Frame) Step(length float64) float64 {
	if f.Geographic {
		return length / (earthRadius * radian)
	}
	return length
}

// decimals returns how many decimals of the user's coordinates resolve a length on the plane.
func (f Frame) decimals(resolution float64) int {
	return int(min(max(math.Ceil(-math.Log10(f.Step(resolution))), 0), 15))
}

// Place writes a place on the plane in the user's coordinates, as in "51.513°N, 0.137°W"
// or "(15.9, 2.9)", with the digits that resolve a length.
func (f Frame) Place(x, y, resolution float64) string {
	x, y = f.FromPlane(x, y)
	decimals := f.decimals(resolution)
	x, y = rounded(x, decimals), rounded(y, decimals)
	if !f.Geographic {
		return fmt.Sprintf("(%.*f, %.*f)", decimals, x, decimals, y)
	}
	angle := func(degrees float64, positive, negative string) string {
		if degrees < 0 {
			positive = negative
		}
		return fmt.Sprintf("%.*f°%s", decimals, math.Abs(degrees), positive)
	}
	return angle(y, "N", "S") + ", " + angle(x, "E", "W")
}

func rounded(x float64, decimals int) float64 {
	// Adding zero turns -0 into 0.
	return math.Round(x*math.Pow10(decimals))/math.Pow10(decimals) + 0
}
