package survey

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/models"
)

// A bell is a normal density around (3, 2), of some sd.
type bell float64

func (b bell) Search(x, y models.Span) models.Surface {
	mean := func(span models.Span, cell int, centre float64) float64 {
		normal, at := distuv.Normal{Mu: centre, Sigma: float64(b)}, span.Centre(cell)
		return (normal.CDF(at+span.Width()/2) - normal.CDF(at-span.Width()/2)) / span.Width()
	}
	s := models.NewSurface(x, y)
	for k := range s.Z {
		s.Z[k] = mean(x, k%x.Cells, 3) * mean(y, k/x.Cells, 2)
	}
	return s
}

func (b bell) SearchAt(x, y float64) float64 {
	return distuv.Normal{Mu: 3, Sigma: float64(b)}.Prob(x) * distuv.Normal{Mu: 2, Sigma: float64(b)}.Prob(y)
}

func (b bell) Extent(share float64) (minX, minY, maxX, maxY float64) {
	reach := float64(b) * distuv.UnitNormal.Quantile(1-(1-share)/4)
	return 3 - reach, 2 - reach, 3 + reach, 2 + reach
}

func (b bell) NextEvent(x, y models.Span) models.Surface { return bell(6).Search(x, y) }

func caseOf(t *testing.T, files map[string]string) *Case {
	t.Helper()
	settings := models.Settings{Files: map[string]models.File{"data": {Content: []byte("x_km,y_km\n0,0\n8,0\n0,8\n8,8\n1,1\n")}}}
	for option, content := range files {
		settings.Files[option] = models.File{Name: option, Content: []byte(content)}
	}
	c, err := Read(settings, geo.AnyKind)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func column(f models.Findings, key, name string) models.Column {
	table := f.Tables[slices.IndexFunc(f.Tables, func(t models.Table) bool { return t.Key == key })]
	return table.Columns[slices.IndexFunc(table.Columns, func(c models.Column) bool { return c.Name == name })]
}

func TestRegionsAreRightAtAnySharpness(t *testing.T) {
	for _, sd := range []float64{1e-4, 0.002, 0.01, 0.05, 0.3, 2, 50} {
		var f models.Findings
		s := New(caseOf(t, nil), bell(sd))
		s.TellSearch(&f)
		s.TellNext(&f)
		for key, sd := range map[string]float64{"regions": sd, "next_event_regions": 6} {
			for i, share := range []float64{inner, outer} {
				want := -2 * math.Pi * sd * sd * math.Log(1-share)
				if got := column(f, key, "area_km2").Numbers[i]; math.Abs(got/want-1) > 0.05 {
					t.Errorf("sd %g: in %s, %g takes %g km², want %g", sd, key, share, got, want)
				}
			}
		}
		if peaks := s.Peaks(); peaks.Len() != 1 || math.Hypot(peaks.X[0]-3, peaks.Y[0]-2) > sd/10 {
			t.Errorf("sd %g: the peaks are %v", sd, peaks)
		}
	}
}

// twoTowns is a bell, and the same again 500 km to the east.
type twoTowns struct{ bell }

func (t twoTowns) Search(x, y models.Span) models.Surface {
	s, east := t.bell.Search(x, y), t.bell.Search(models.Span{Min: x.Min - 500, Max: x.Max - 500, Cells: x.Cells}, y)
	for k := range s.Z {
		s.Z[k] = 0.6*s.Z[k] + 0.4*east.Z[k]
	}
	return s
}

func (t twoTowns) Extent(share float64) (minX, minY, maxX, maxY float64) {
	minX, minY, maxX, maxY = t.bell.Extent(share)
	return minX, minY, maxX + 500, maxY
}

func TestSharpBasesFarApart(t *testing.T) {
	const sd = 0.1
	s := New(caseOf(t, map[string]string{"data": "x_km,y_km\n0,0\n5,5\n500,0\n505,4\n"}), twoTowns{sd})
	var f models.Findings
	s.TellSearch(&f)
	// Each bell leaves out a quarter of the whole, at the same density.
	want := 2 * math.Pi * sd * sd * (math.Log(0.6/0.25) + math.Log(0.4/0.25))
	if got := column(f, "regions", "area_km2").Numbers[0]; math.Abs(got/want-1) > 0.05 {
		t.Errorf("half takes %g km², want %g", got, want)
	}
	if peaks := s.Peaks(); peaks.Len() != 2 || math.Hypot(peaks.X[1]-503, peaks.Y[1]-2) > sd/10 {
		t.Errorf("the peaks are %v", peaks)
	}
	if figures := s.SearchMaps(geo.Points{}); len(figures) != 3 || figures[2].X.Max-figures[2].X.Min > 10*sd {
		t.Errorf("there are %d maps, and no close one of the second base", len(figures))
	}
}

func TestCandidatesAndHitScores(t *testing.T) {
	const places = "name,x,y\nfar,3,40\nnear,3,3\nfarther,3,60\nmiddling,5,2\n"
	var f models.Findings
	New(caseOf(t, map[string]string{"candidates": places, "known": places}), bell(1)).TellPlaces(&f)
	if order := column(f, "candidates", "name").Text; !slices.Equal(order, []string{"near", "middling", "far", "farther"}) {
		t.Errorf("the order is %v", order)
	}
	if got, want := column(f, "candidates", "probability").Numbers[0], 1/(1+math.Exp(-1.5)); math.Abs(got-want) > 1e-9 {
		t.Errorf("the first has probability %g, want %g", got, want)
	}
	// The search is 12 km square, and finds a source after the disc that reaches it.
	for i, want := range []float64{100, 100 * math.Pi / 144, 100, 100 * 4 * math.Pi / 144} {
		if got := column(f, "hit_scores", "model").Numbers[i]; math.Abs(got/want-1) > 0.06 {
			t.Errorf("source %d scores %g, want %g", i+1, got, want)
		}
	}
	if len(f.Warnings) != 2 || !strings.Contains(f.Warnings[0], "(far) lies outside") {
		t.Errorf("the warnings are %q", f.Warnings)
	}
}

func TestOneFarEventDoesNotStretchTheMap(t *testing.T) {
	c := caseOf(t, map[string]string{"data": "x,y\n0,0\n8,0\n0,8\n8,8\n900,5\n"})
	if figure := New(c, bell(1)).SearchMaps(geo.Points{})[0]; figure.X.Max > 20 || !strings.Contains(figure.Caption, "One event lies beyond") {
		t.Errorf("the map reaches %g, and says %q", figure.X.Max, figure.Caption)
	}
}

func TestAPeakIsNeverInAHollow(t *testing.T) {
	s := bell(1).Search(box{-2, -3, 8, 7}.spans(100))
	for k := range s.Z {
		if math.Hypot(s.X.Centre(k%100)-3, s.Y.Centre(k/100)-2) < 1 {
			s.Z[k] = 0
		}
	}
	if peak := s.Peaks()[0]; s.At(peak.X, peak.Y) == 0 {
		t.Errorf("the peak is at (%g, %g)", peak.X, peak.Y)
	}
}
