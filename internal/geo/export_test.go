package geo

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/models"
)

// crater is a ridge of radius 3 around (1, -2), so its regions have a hole, and any flip or shift shows.
func crater(x, y float64) float64 { return math.Exp(-math.Pow(math.Hypot(x-1, y+2)-3, 2)) }

func craterSurface() models.Surface {
	s := models.NewSurface(models.Span{Min: -6, Max: 10, Cells: 160}, models.Span{Min: -8, Max: 4, Cells: 120})
	for k := range s.Z {
		s.Z[k] = crater(s.X.Centre(k%160), s.Y.Centre(k/160))
	}
	return s
}

func TestGDALPlacesTheExportsRightly(t *testing.T) {
	if _, err := exec.LookPath("gdallocationinfo"); err != nil {
		t.Skip("GDAL is not on PATH")
	}
	earth := func(lon, lat float64) Frame { return Frame{Geographic: true, Lon: lon, Lat: lat, Unit: "km"} }
	for name, frame := range map[string]Frame{
		"plane": {}, "national grid": {EPSG: 27700}, "Sydney": earth(151.2, -33.9), "antimeridian": earth(-179.99, 65), "pole": earth(40, 89.99),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			gdal := func(input, program string, args ...string) string {
				cmd := exec.Command(program, args...)
				cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
				out, err := cmd.CombinedOutput()
				if err != nil || strings.Contains(string(out), "Warning") {
					t.Fatalf("%s: %v: %s", program, err, out)
				}
				return string(out)
			}
			contours := must(frame.Contours(craterSurface(), []Region{{Probability: 0.9, Level: math.Exp(-1), Area: 1}}))
			for file, content := range map[string][]byte{"s.tif": frame.GeoTIFF(craterSurface()), "s.geojson": contours} {
				if err := os.WriteFile(filepath.Join(dir, file), content, 0o666); err != nil {
					t.Fatal(err)
				}
			}
			system := map[bool]string{true: `ID["EPSG",4326]`, false: fmt.Sprintf(`ID["EPSG",%d]`, frame.EPSG)}[frame.Geographic]
			if info := gdal("", "gdalinfo", "s.tif"); strings.Contains(info, system) != (frame != Frame{}) {
				t.Errorf("want %s in %s", system, info)
			}

			// The probes lie on the slopes all round, just inside and outside both edges of the region.
			var probes Points
			var places strings.Builder
			query := "SELECT ST_IsValid(geometry)"
			for step := range 32 {
				sin, cos := math.Sincos(float64(step))
				radius := []float64{1.9, 2.1, 3.9, 4.1}[step%4]
				probes.Add(1+radius*cos, -2+radius*sin)
				x, y := frame.FromPlane(probes.X[step], probes.Y[step])
				query += fmt.Sprintf(" || ST_Contains(geometry, MakePoint(%.9f, %.9f))", x, y)
				if name == "antimeridian" && x < 0 {
					x += 360
				}
				fmt.Fprintln(&places, x, y)
			}
			values := strings.Fields(gdal(places.String(), "gdallocationinfo", "-valonly", "-geoloc", "s.tif"))
			if len(values) != probes.Len() {
				t.Fatalf("GDAL found %d of %d places", len(values), probes.Len())
			}
			for i, value := range values {
				if got, want := must(strconv.ParseFloat(value, 64)), crater(probes.X[i], probes.Y[i]); math.Abs(got-want) > 0.06 {
					t.Errorf("probe %d has %g, want %g", i, got, want)
				}
			}
			want := "1" + strings.Repeat("0110", 8)
			if got := gdal("", "ogrinfo", "-q", "-dialect", "sqlite", "-sql", query+" AS found FROM s", "s.geojson"); !strings.Contains(got, want) {
				t.Errorf("want a valid polygon that holds the middle probes, %s, in %s", want, got)
			}
		})
	}
}
