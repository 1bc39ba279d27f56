package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/internal/table"
)

// A profileAnswer is the part of the JSON of a real case that these tests compare.
type profileAnswer struct {
	Parameters []profileParameter
	Peaks      []struct{ X, Y, Lon, Lat, Probability float64 }
	Regions    []struct {
		Area float64 `json:"area_km2"`
	}
}

type profileParameter struct {
	Name string
	Mean float64
	MCSE float64 `json:"mcse_mean"`
}

// A spelling is a way to write places that are given in km.
type spelling struct {
	header string
	write  func(x, y float64) (float64, float64)
	read   func(x, y float64) (float64, float64)
}

func onEarth(lon, lat float64) spelling {
	frame := geo.Frame{Geographic: true, Lon: lon, Lat: lat}
	return spelling{"lon,lat", frame.FromPlane, frame.ToPlane}
}

func inKm() spelling { return spelling{"x_km,y_km", geo.Frame{}.ToPlane, geo.Frame{}.ToPlane} }

func placesInKm(t *testing.T, path string) geo.Points {
	file, err := table.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	places, err := geo.ReadPlaces(file, geo.Columns{})
	if err != nil {
		t.Fatal(err)
	}
	return places.Map(geo.Frame{Geographic: true, Lon: places.X[0], Lat: places.Y[0]}.ToPlane)
}

// profileOf runs the command with its defaults, and returns the answer with its peaks in km.
func profileOf(t *testing.T, events geo.Points, s spelling, seed int) (answer profileAnswer) {
	t.Helper()
	text, path := s.header+"\n", filepath.Join(t.TempDir(), "events.csv")
	for i, x := range events.X {
		u, v := s.write(x, events.Y[i])
		text += fmt.Sprintf("%.12f,%.12f\n", u, v)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr bytes.Buffer
	args := []string{"run", "profile", "--data", path, "--json", "--no-criteria", "--seed", fmt.Sprint(seed)}
	if status := execute(t.Context(), args, &stdout, &stderr); status != exitDone {
		t.Fatalf("exit status %d: %s", status, &stderr)
	}
	if err := json.Unmarshal(stdout.Bytes(), &answer); err != nil {
		t.Fatal(err)
	}
	for i, peak := range answer.Peaks {
		answer.Peaks[i].X, answer.Peaks[i].Y = s.read(peak.X+peak.Lon, peak.Y+peak.Lat)
	}
	return answer
}

// differences lists where two answers differ by more than Monte Carlo error. Surfaces have no
// stated error, so their limits are what a thousand effective draws should resolve.
func (a profileAnswer) differences(b profileAnswer) (found []string) {
	for i, p := range a.Parameters {
		// The places and ranges of bases are in each file's own coordinates.
		other := b.Parameters[i]
		if !strings.Contains(p.Name, "[") && math.Abs(p.Mean-other.Mean) > 4.5*math.Hypot(p.MCSE, other.MCSE) {
			found = append(found, fmt.Sprintf("%s is %g, not %g", p.Name, other.Mean, p.Mean))
		}
	}
	for i, region := range a.Regions {
		if ratio := b.Regions[i].Area / region.Area; math.Abs(math.Log(ratio)) > 0.25 {
			found = append(found, fmt.Sprintf("region %d is %g times as large", i+1, ratio))
		}
	}
	radius, nearest := math.Sqrt(a.Regions[0].Area/math.Pi), math.Inf(1)
	for _, peak := range b.Peaks {
		nearest = min(nearest, math.Hypot(peak.X-a.Peaks[0].X, peak.Y-a.Peaks[0].Y))
	}
	if nearest > radius/3 {
		found = append(found, fmt.Sprintf("the first peak has moved %g km", nearest))
	}
	return found
}

func repeated(events geo.Points, times int) geo.Points {
	return geo.Points{X: slices.Repeat(events.X, times), Y: slices.Repeat(events.Y, times)}
}

func TestProfileIsTheSameHoweverACaseIsWritten(t *testing.T) {
	if testing.Short() {
		t.Skip("fits a case many times")
	}
	events := placesInKm(t, "../../docs/example/sightings.csv")
	events = geo.Points{X: events.X[:20], Y: events.Y[:20]}
	reversed := repeated(events, 1)
	slices.Reverse(reversed.X)
	slices.Reverse(reversed.Y)
	feet := spelling{
		"x (ft),y (ft)",
		func(x, y float64) (float64, float64) { return x/0.0003048 + 2e6, y/0.0003048 - 7e5 },
		func(x, y float64) (float64, float64) { return (x - 2e6) * 0.0003048, (y + 7e5) * 0.0003048 },
	}
	want := profileOf(t, events, inKm(), 1)
	for i, c := range []struct {
		name   string
		events geo.Points
		spelling
	}{
		{"in feet, shifted and reversed", reversed, feet},
		{"on the antimeridian, and entered three times", repeated(events, 3), onEarth(179.99, -65)},
		{"around the pole", events, onEarth(30, 89.99)},
	} {
		if found := want.differences(profileOf(t, c.events, c.spelling, i+2)); found != nil {
			t.Errorf("%s: %s", c.name, strings.Join(found, "; "))
		}
	}
	squeezed := events.Map(func(x, y float64) (float64, float64) { return x * math.Cos(1), y })
	if want.differences(profileOf(t, squeezed, inKm(), 9)) == nil {
		t.Error("a wrong projection goes unnoticed")
	}
}

func TestProfileOfBostonEnteredThreeTimes(t *testing.T) {
	if os.Getenv("MCMC_SHARED") == "" || testing.Short() {
		t.Skip("needs MCMC_SHARED, and fits a case twice")
	}
	events := placesInKm(t, filepath.Join(os.Getenv("MCMC_SHARED"), "cases/boston/events.csv"))
	if found := profileOf(t, events, inKm(), 1).differences(profileOf(t, repeated(events, 3), inKm(), 2)); found != nil {
		t.Error(strings.Join(found, "; "))
	}
}
