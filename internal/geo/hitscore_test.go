package geo

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcmc/mcmc/internal/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestHitScoresMatchThePublishedOnes(t *testing.T) {
	if os.Getenv("MCMC_SHARED") == "" {
		t.Skip("MCMC_SHARED is not set")
	}
	cases := filepath.Join(os.Getenv("MCMC_SHARED"), "cases")
	published := must(table.Read(must(table.ReadFile(filepath.Join(cases, "hitscores.csv")))))
	column := func(name string) []float64 {
		i, _ := published.Find(name)
		return must(published.Numbers(i))
	}
	for row, name := range published.Text(0) {
		read := func(file string) Places {
			return must(ReadPlaces(must(table.ReadFile(filepath.Join(cases, name, file))), Columns{}))
		}
		events, source := read("events.csv"), int(column("source")[row])-1
		frame := NewFrame(events)
		search := NewSearch(frame, events.Map(frame.ToPlane), DefaultMargin, DefaultCells)
		sources := read("sources.csv").Map(frame.ToPlane)
		for method, scores := range map[string][]float64{"ring": search.Ring(sources), "rossmo": search.Rossmo(sources)} {
			if want := column(method)[row]; math.Abs(scores[source]-want) > 1e-9 {
				t.Errorf("%s, source %d: %s scores %g, want %g", name, source+1, method, scores[source], want)
			}
		}
	}
}

func TestScoreCountsCellsThatRankAtLeastAsHigh(t *testing.T) {
	search := NewSearch(Frame{}, Points{[]float64{2, 10}, []float64{2, 10}}, 0.25, 12)
	sources := Points{[]float64{11.9, 0.1, 13}, []float64{5, 5, 5}}
	eastward := search.Score(sources, func(x, _ float64) float64 { return x })
	if eastward[0] != 100.0/12 || eastward[1] != 100 || eastward[2] != 0 {
		t.Errorf("a slope scores %v", eastward)
	}
	if flat := search.Score(sources, func(_, _ float64) float64 { return 1 }); flat[0] != 100 {
		t.Errorf("a flat surface scores %v", flat)
	}
	if !search.Holds(11.9, 5) || search.Holds(13, 5) || (search.x.Max-search.x.Min)*(search.y.Max-search.y.Min) != 144 {
		t.Errorf("the search is %v by %v", search.x, search.y)
	}
}

func TestSearchHasAreaAroundDegenerateEvents(t *testing.T) {
	for _, events := range []Points{{[]float64{1, 2, 3}, []float64{5, 5, 5}}, {[]float64{1, 1}, []float64{5, 5}}} {
		search := NewSearch(Frame{}, events, DefaultMargin, 50)
		for _, scores := range [][]float64{search.Ring(events), search.Rossmo(events)} {
			if !(scores[0] > 0 && scores[0] < 50) {
				t.Errorf("%v scores %v", events, scores)
			}
		}
	}
}

func TestNearestNeighboursMatchBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var points Points
	for range 300 {
		points.Add(float64(rng.IntN(40)), math.Round(20*rng.NormFloat64()))
	}
	want := 0.0
	for i := range points.X {
		nearest := math.Inf(1)
		for k := range points.X {
			if k != i {
				nearest = min(nearest, math.Abs(points.X[i]-points.X[k])+math.Abs(points.Y[i]-points.Y[k]))
			}
		}
		want += nearest / 300
	}
	if got := meanNearestNeighbour(points); math.Abs(got-want) > 1e-9 {
		t.Errorf("got %g, want %g", got, want)
	}
}
