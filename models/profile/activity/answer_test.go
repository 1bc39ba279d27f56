package activity

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

func mass(s models.Surface) float64 { return vec.Sum(s.Z) * s.CellArea() }

func massIn(a *Answer, b box, cells int) float64 {
	return mass(a.Search(models.Span{Min: b.minX, Max: b.maxX, Cells: cells}, models.Span{Min: b.minY, Max: b.maxY, Cells: cells}))
}

func TestTwoBasesAndAFarEvent(t *testing.T) {
	bases := []point{{0, 0}, {10, 4}}
	events := append(scatter(40, rand.New(rand.NewPCG(1, 1)), bases...), point{-4000, 9000})
	a, _ := fit(t, events, Config{})

	if p := a.Bases(); p[1] < 0.5 || math.Abs(vec.Sum(p)-1) > 1e-9 || math.Abs(vec.Sum(a.Kernels())-1) > 1e-9 {
		t.Errorf("the numbers of bases have probabilities %v, and the kernels %v", p, a.Kernels())
	}
	for _, b := range bases {
		around := box{b.x - 1.5, b.y - 1.5, b.x + 1.5, b.y + 1.5}
		if fine, coarse := massIn(a, around, 100), massIn(a, around, 1); fine < 0.35 || math.Abs(fine-coarse) > 0.01 {
			t.Errorf("around %v there is %.3f of the surface in small cells, and %.3f in one", b, fine, coarse)
		}
	}
	minX, minY, maxX, maxY := a.Extent(0.9)
	if got := massIn(a, box{minX, minY, maxX, maxY}, 100); got < 0.88 || got > 1 || maxX-minX > 40 {
		t.Errorf("the extent from %g to %g holds %g", minX, maxX, got)
	}
	cell := box{0.1, 0.1, 0.11, 0.11}
	if at, over := a.SearchAt(0.105, 0.105), massIn(a, cell, 1)/1e-4; math.Abs(at/over-1) > 0.01 {
		t.Errorf("the density is %g at a point and %g over its cell", at, over)
	}
	for x := 50.0; x < 1e9; x *= 10 {
		if nearer, farther := a.SearchAt(x, 0), a.SearchAt(1.01*x, 0); !(nearer > farther && farther > 0) {
			t.Errorf("at %g the surface falls from %g to %g", x, nearer, farther)
		}
	}

	origins := a.Origins(columns(bases))
	for i, o := range origins[:40] {
		if o.Base != i%2 || o.Probability < 0.6 || o.Probability+o.Stray > 1+1e-9 {
			t.Errorf("event %d has the origin %+v", i, o)
		}
	}
	if o, moved := origins[40], a.Influence()[40]; o.Stray < 0.9 || moved > 0.2 {
		t.Errorf("the far event has the origin %+v, and moves the answer by %g", o, moved)
	}
	d := a.Decay()
	if total, mode := vec.Sum(d.Median)*d.Distance[1], d.Distance[slices.Index(d.Median, vec.Max(d.Median))]; math.Abs(total-1) > 0.15 || math.Abs(mode-1) > 0.4 {
		t.Errorf("distances have mass %g and mode %g, want 1 and 1", total, mode)
	}
}

// With one normal base the posterior is centred on the events' mean, so leaving one out moves it by a known amount.
func TestInfluenceIsTheMoveOfTheMean(t *testing.T) {
	events := scatter(12, rand.New(rand.NewPCG(1, 1)), point{})
	a, _ := fit(t, events, Config{Bases: 1, Kernel: Normal, Independent: true})
	var mean point
	for _, p := range events {
		mean = mean.plus(p.times(1.0 / 12))
	}
	for i, got := range a.Influence() {
		// The posterior also widens, which moves its probability a little.
		if want := events[i].minus(mean).length() / 11; math.Abs(got-want) > 0.03+0.3*want {
			t.Errorf("event %d moves the answer by %.3f, want %.3f", i, got, want)
		}
	}
}

func TestClustersMayBeSitesOfABaseBetweenThem(t *testing.T) {
	events := scatter(20, rand.New(rand.NewPCG(1, 1)), point{-15, 0}, point{15, 2}, point{0, 16}, point{3, -14})
	between := box{-9, -9, 9, 9}
	hedged, _ := fit(t, events, Config{Kernel: Normal})
	textbook, _ := fit(t, events, Config{Kernel: Normal, Independent: true})
	if with, without := massIn(hedged, between, 20), massIn(textbook, between, 20); with < 5*without {
		t.Errorf("between the clusters lies %.3f of the surface, and %.3f without sites", with, without)
	}
	if hedged.SearchAt(-15, 0) < hedged.SearchAt(0, 0) {
		t.Error("the clusters should still be searched first")
	}
}

func TestTownsFarApartKeepTheirOwnScale(t *testing.T) {
	a, _ := fit(t, scatter(40, rand.New(rand.NewPCG(1, 1)), point{}, point{1000, 0}), Config{})
	if got := massIn(a, box{-2, -2, 2, 2}, 10) + massIn(a, box{998, -2, 1002, 2}, 10); got < 0.7 {
		t.Errorf("only %.2f of the surface is in the towns' centres", got)
	}
}

func TestAreaConfinesTheSurface(t *testing.T) {
	a, _ := fit(t, scatter(20, rand.New(rand.NewPCG(1, 1)), point{}), Config{Area: box{0, -50, 50, 50}})
	if inside, outside := massIn(a, box{0, -10, 20, 10}, 400), massIn(a, box{-20, -10, 0, 10}, 400); math.Abs(inside-1) > 0.03 || outside > 0 || a.SearchAt(-0.1, 0) > 0 {
		t.Errorf("%g of the surface is in the area, and %g outside", inside, outside)
	}
}

func TestWindowFindsABaseAtItsEdge(t *testing.T) {
	window := box{0, -9, 9, 9}
	events := slices.DeleteFunc(scatter(160, rand.New(rand.NewPCG(1, 1)), point{}), func(p point) bool { return p.x < 0 })
	for _, region := range []Region{window, nil} {
		_, result := fit(t, events, Config{Bases: 1, Kernel: Normal, Independent: true, Window: region})
		if x := result.Summaries[0]; (math.Abs(x.Mean) < 3*x.SD) != (region != nil) {
			t.Errorf("with the window %v the base is at %.2f ± %.2f; it is truly at 0", region, x.Mean, x.SD)
		}
	}
}

func TestBasesThatTheWindowHidesTakeNoShare(t *testing.T) {
	a, _ := fit(t, scatter(30, rand.New(rand.NewPCG(1, 1)), point{}), Config{Bases: 3, Independent: true, Window: box{-4, -4, 4, 4}})
	if got := massIn(a, box{-4, -4, 4, 4}, 20); got < 0.9 {
		t.Errorf("only %.2f of the surface is in the window", got)
	}
}

func TestDegenerateEventsHaveFiniteAnswers(t *testing.T) {
	for name, events := range map[string][]point{
		"two events":       {{0, 0}, {1, 1}},
		"one line":         {{0, 5}, {1, 5}, {2, 5}, {4, 5}, {7, 5}},
		"a millimetre":     {{5e5, 4e6}, {5e5 + 0.001, 4e6}, {5e5, 4e6 + 0.001}},
		"nearly all alike": append(slices.Repeat([]point{{3, 3}}, 30), point{4, 3}),
		"two scales":       {{0, 0}, {1e-9, 0}, {0, 1e-9}, {1e-9, 1e-9}, {2e-9, 0}, {1e9, 1e9}},
	} {
		a, _ := fit(t, events, Config{})
		minX, minY, maxX, maxY := a.Extent(0.9)
		if got := massIn(a, box{minX, minY, maxX, maxY}, 50); !(got > 0.8 && got <= 1.01) {
			t.Errorf("%s: the extent holds %g of the surface", name, got)
		}
		if total := vec.Sum(a.Influence()) + vec.Sum(a.Decay().High) + a.Origins([]float64{minX}, []float64{minY})[0].Probability; math.IsNaN(total) || math.IsInf(total, 0) {
			t.Errorf("%s: an answer is %g", name, total)
		}
	}
}
