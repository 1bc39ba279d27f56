package activity

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/models/modeltest"
	"github.com/mcmc/mcmc/sampler"
)

func TestKeepsTheContract(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	short, long := scatter(15, rng, point{}, point{6, 2}), scatter(400, rng, point{})
	short = append(short, short[0], short[0])
	for _, config := range []Config{
		{}, {Bases: MaxBases, Kernel: Ring}, {Bases: 1, Kernel: Normal, Independent: true},
		{Bases: 2, Area: box{-1, -9, 9, 9}, Window: box{-5, -5, 10, 6}},
	} {
		for _, events := range [][]point{short, long} {
			if err := modeltest.Check(mustModel(t, events, config)); err != nil {
				t.Errorf("%+v with %d events: %v", config, len(events), err)
			}
			if testing.Short() {
				return
			}
		}
	}
}

func TestRefusesWithTheCause(t *testing.T) {
	x, y := []float64{0, 1, 2}, []float64{0, 1, 0}
	for want, c := range map[string]struct {
		x, y   []float64
		config Config
	}{
		"at least two":          {},
		"all at one place":      {x: []float64{3, 3, 3}, y: []float64{4, 4, 4}},
		"event 2 has":           {x: []float64{0, math.NaN()}, y: []float64{0, 1}},
		"event 3 lies outside":  {x, y, Config{Window: box{-1, -1, 1.5, 2}}},
		"too far from":          {x, y, Config{Area: box{5000, 5000, 5001, 5001}}},
		"from 1 to 12, not 13":  {x, y, Config{Bases: 13}},
		`no kernel "parabolic"`: {x, y, Config{Kernel: "parabolic"}},
	} {
		_, err := New(c.x, c.y, c.config)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		if _, blamesEvent := errors.AsType[*EventError](err); blamesEvent != strings.HasPrefix(want, "event") {
			t.Errorf("%v: blames an event: %v", err, blamesEvent)
		}
	}
}

func shapes() (all []shape) {
	all = []shape{
		{kernel: normal}, {kernel: exponential}, {kernel: cauchy},
		{softness: 0.03}, {softness: 1}, {radius: 0.4, softness: 0.1}, {radius: 3, softness: 0.03},
	}
	for i := range all {
		all[i].complete()
	}
	return all
}

func TestKernelsAreDensitiesOfTheStatedRangeAndMatchTheirDraws(t *testing.T) {
	const reach, draws = 2.5, 20_000
	rng := rand.New(rand.NewPCG(1, 1))
	for _, s := range shapes() {
		// integrate takes the mean of a function of log distance, over log distances up to a limit.
		integrate := func(limit float64, f func(logDistance float64) float64) (total float64) {
			integrand := func(v float64) float64 {
				var profile, scratch [1]float64
				height := s.row(profile[:], scratch[:], []float64{math.Exp(v)}, []float64{0}, point{}, reach)
				return f(v) * 2 * math.Pi * math.Exp(2*v) * height * profile[0]
			}
			kink := min(limit, max(-15, math.Log(s.radius*reach/s.typical)))
			return quad.Fixed(integrand, -20, kink, 600, nil, 0) + quad.Fixed(integrand, kink, limit, 600, nil, 0)
		}
		one := func(float64) float64 { return 1 }
		if mass := integrate(20, one); math.Abs(mass-1) > 1e-5 {
			t.Errorf("%+v has mass %g", s, mass)
		}
		if got := math.Exp(integrate(20, func(v float64) float64 { return v })); math.Abs(got/reach-1) > 1e-3 {
			t.Errorf("%+v has range %g, want %g", s, got, reach)
		}
		want, got := integrate(math.Log(reach), one), 0.0
		s.stretch = point{0.3, -0.2}
		s.complete()
		for range draws {
			if s.round(s.draw(reach, rng)).length() < reach {
				got += 1.0 / draws
			}
		}
		if math.Abs(got-want) > 4*0.5/math.Sqrt(draws) {
			t.Errorf("%+v: %g of the draws are within its range, want %g", s, got, want)
		}
	}
}

func TestWindowHoldsWhatFallsInIt(t *testing.T) {
	const draws = 20_000
	rng, region := rand.New(rand.NewPCG(1, 1)), box{-1, -2, 3, 1}
	gauge := newWindow(region, frame{spread: 1}, nil).gauge()
	for _, s := range shapes() {
		s.stretch = point{0.1, 0.2}
		s.complete()
		for _, from := range []spot{newSpot(point{}, 0, 0), newSpot(point{2.9, 0.8}, -2, 0), newSpot(point{-2, 0}, 1, 0)} {
			want := 0.0
			for range draws {
				if p := from.plus(s.draw(from.reach, rng)); region.Contains(p.x, p.y) {
					want += 1.0 / draws
				}
			}
			// The draws' error is up to 0.004, and the raster's and nodes' about twice that.
			if got := gauge.mass(&from, &s); math.Abs(got-want) > 0.03 {
				t.Errorf("%+v at %v: the window holds %.3f, want %.3f", s, from.point, got, want)
			}
		}
	}
}

// The grid knows only LogDensity, in the plane's units, so it checks the chain's own densities and their Jacobians.
func TestChainAgreesWithTheGrid(t *testing.T) {
	if testing.Short() {
		t.Skip("integrates in four dimensions")
	}
	events := scatter(8, rand.New(rand.NewPCG(1, 1)), point{})
	for i := range events {
		events[i] = events[i].times(30).plus(point{500, -70})
	}
	m := mustModel(t, events, Config{Bases: 1, Kernel: Exponential, Independent: true})
	exact, err := gridref.Integrate(t.Context(), m, gridref.Options{Tolerance: 0.02})
	if err != nil {
		t.Fatal(err)
	}
	sampled, err := sampler.Run(t.Context(), m, sampler.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	for i, s := range sampled.Summaries {
		if g := exact.Summaries[i].Q50; math.Abs(s.Q50-g.Value) > 4*math.Hypot(s.MCSEQ50, g.Error) {
			t.Errorf("the median of %s is %g by the chains and %g by the grid", sampled.Names[i], s.Q50, g.Value)
		}
	}
}

// A site that could shrink onto a single event would make WAIC far too hopeful.
func TestWAICAgreesWithLOO(t *testing.T) {
	_, result := fit(t, scatter(50, rand.New(rand.NewPCG(1, 1)), point{}, point{8, 3}), Config{})
	logLik, err := result.LogLik()
	if err != nil {
		t.Fatal(err)
	}
	waic, loo, err := logLik.Criteria(t.Context())
	if err != nil || math.Abs(waic.ELPD-loo.ELPD) > loo.SE/2 {
		t.Errorf("WAIC is %g and LOO %g with standard error %g (%v)", waic.ELPD, loo.ELPD, loo.SE, err)
	}
}

// The sampler sees only the places in their frame. If those agree, so do the answers, up to Monte Carlo error.
func TestUnitOriginOrderAndRepeatsChangeNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{2, 3, 13, 50, 160, 3000} {
		events := scatter(n, rng, point{}, point{5, 1})
		moved := slices.Clone(events)
		if n <= 160 {
			moved = slices.Repeat(events, 3)
		}
		rng.Shuffle(len(moved), func(i, j int) { moved[i], moved[j] = moved[j], moved[i] })
		for i := range moved {
			moved[i] = moved[i].times(1609).plus(point{5e5, 4e6})
		}
		a, b := mustModel(t, events, Config{Bases: 2}), mustModel(t, moved, Config{Bases: 2})
		near := func(p, q point) bool { return p.minus(q).length() < 1e-9 }
		if !slices.EqualFunc(a.places.points, b.places.points, near) || !slices.EqualFunc(a.anchors, b.anchors, near) ||
			!slices.EqualFunc(a.places.weights, b.places.weights, func(v, w float64) bool { return math.Abs(v-w) < 1e-9 }) {
			t.Errorf("with %d events the places differ", n)
		}
		if a.Places() != b.Places() || math.Abs(b.frame.spread/a.frame.spread-1609) > 1e-6 {
			t.Errorf("with %d events there are %d and %d addresses, of spread %g and %g", n, a.Places(), b.Places(), a.frame.spread, b.frame.spread)
		}
	}
}

func TestEvidenceCountsOnlyWhatIsIndependent(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	jittered := func(addresses, times int, by float64) (events []point) {
		for _, p := range slices.Repeat(scatter(addresses, rng, point{}), times) {
			events = append(events, p.plus(scatter(1, rng, point{})[0].times(by)))
		}
		return events
	}
	for name, c := range map[string]struct {
		events      []point
		least, most float64
	}{
		"independent events":          {scatter(50, rng, point{}), 48, 50},
		"a geocoder's error":          {jittered(13, 3, 0.001), 13, 13},
		"clumps that can be sites":    {jittered(10, 5, 0.1), 45, 50},
		"too many clumps to be sites": {jittered(25, 4, 0.02), 20, 40},
		"a very long series":          {scatter(scaled(100_000), rng, point{}), mostEvidence - 1, mostEvidence},
	} {
		m := mustModel(t, c.events, Config{})
		if got := m.Evidence(); got < c.least || got > c.most || len(m.places.points) > 3*mostEvidence {
			t.Errorf("%s count as %g at %d places, want %g to %g", name, got, len(m.places.points), c.least, c.most)
		}
	}
}

func TestLabelsFollowThePlaces(t *testing.T) {
	var centres []point
	for i := range 8 {
		centres = append(centres, point{float64(12 * (i % 3)), float64(12 * (i / 3))})
	}
	_, result := fit(t, scatter(80, rand.New(rand.NewPCG(1, 1)), centres...), Config{Bases: 8})
	found := map[int]bool{}
	for k := range centres {
		x := result.Summaries[slices.Index(result.Names, fmt.Sprintf("x[%d]", k+1))]
		y := result.Summaries[slices.Index(result.Names, fmt.Sprintf("y[%d]", k+1))]
		at := point{x.Q50, y.Q50}
		if i := nearest(centres, at); at.minus(centres[i]).length() < 1.5 && x.MAD < 1 && y.MAD < 1 {
			found[i] = true
		}
	}
	if len(found) != len(centres) {
		t.Errorf("only the bases %v have a label of their own", found)
	}
}
