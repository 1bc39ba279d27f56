//go:build ignore

// This writes the simulated case of docs/profile.md: hornets from two nests beside a lake.
// Run it in this folder with go run make.go.
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/mcmc/mcmc/internal/geo"
)

var (
	frame = geo.Frame{Geographic: true, Lon: 0.62, Lat: 44.32}
	nests = [][2]float64{{-1.3, 0.5}, {1.5, -0.6}}
)

// shore returns the lake's radius in km in some direction from its middle, which is at (0.3, 1).
func shore(angle float64) float64 { return 0.75 + 0.25*math.Cos(2*angle-0.6) + 0.08*math.Sin(3*angle) }

func onLand(x, y float64) bool { return math.Hypot(x-0.3, y-1) > shore(math.Atan2(y-1, x-0.3)) }

func degrees(x, y float64) string {
	lon, lat := frame.FromPlane(x, y)
	return fmt.Sprintf("%.5f,%.5f", lon, lat)
}

func write(name string, lines ...string) {
	if err := os.WriteFile(name, []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
		log.Fatal(err)
	}
}

func main() {
	rng := rand.New(rand.NewPCG(1, 0))
	sightings := []string{"ID,Date,Longitude,Latitude"}
	for len(sightings) <= 40 {
		nest, distance := nests[rng.IntN(5)/3], 0.45*(rng.ExpFloat64()+rng.ExpFloat64())
		sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
		if x, y := nest[0]+distance*cos, nest[1]+distance*sin; onLand(x, y) {
			day := time.Date(2025, time.August, len(sightings), 0, 0, 0, 0, time.UTC)
			sightings = append(sightings, fmt.Sprintf("H%02d,%s,%s", len(sightings), day.Format(time.DateOnly), degrees(x, y)))
		}
	}
	write("sightings.csv", sightings...)
	write("nests.csv", "Name,Longitude,Latitude", "West nest,"+degrees(nests[0][0], nests[0][1]), "East nest,"+degrees(nests[1][0], nests[1][1]))

	write("woods.csv", "Name,Longitude,Latitude",
		"Alder Carr,"+degrees(-0.9, 1.5), "Beech Hanger,"+degrees(nests[1][0], nests[1][1]), "Chestnut Coppice,"+degrees(0.1, -0.9),
		"Elm Row,"+degrees(2.2, 0.5), "Larch Belt,"+degrees(-2.1, -0.5), "Oak Wood,"+degrees(nests[0][0], nests[0][1]))

	var outer, lake []string
	for _, corner := range [][2]float64{{-12, -12}, {12, -12}, {12, 12}, {-12, 12}, {-12, -12}} {
		outer = append(outer, "["+degrees(corner[0], corner[1])+"]")
	}
	for step := range 49 {
		angle := -2 * math.Pi * float64(step%48) / 48
		lake = append(lake, "["+degrees(0.3+shore(angle)*math.Cos(angle), 1+shore(angle)*math.Sin(angle))+"]")
	}
	write("land.geojson", `{"type":"Polygon","coordinates":[`, "["+strings.Join(outer, ",")+"],", "["+strings.Join(lake, ",")+"]", "]}")
}
