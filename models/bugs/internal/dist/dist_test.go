package dist

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcmc/mcmc/internal/property"
)

// An example is a distribution with parameters, and its values at some points. Those that JAGS does not give are nil.
type example struct {
	Name   string
	Shapes [][]int
	P      []float64
	Points []point
}

type point struct {
	X          []float64
	LogDensity *float64 `json:"log_density"`
	CDF        *float64
}

func bind(t testing.TB, name string, shapes [][]int) Distribution {
	t.Helper()
	family, ok := Lookup(name)
	if !ok {
		t.Fatalf("there is no %s", name)
	}
	d, err := family(shapes)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func examples(t *testing.T) (all []example) {
	content, err := os.ReadFile("testdata/jags.json")
	if err == nil {
		err = json.Unmarshal(content, &all)
	}
	if err != nil {
		t.Fatal(err)
	}
	inside := []point{{X: []float64{0.7}}, {X: []float64{4.2}}}
	return append(all,
		example{"dspline", [][]int{{4}, {4}}, []float64{0, 1, 3, 5, 0.2, 2, 1, 0.5}, inside},
		example{"dspline", [][]int{{4}, {4}, nil}, []float64{0, 1, 3, 5, 0.2, 2, 1, 0.5, 3}, inside},
	)
}

func eachExample(t *testing.T, test func(t *testing.T, d Distribution, e example)) {
	for _, e := range examples(t) {
		t.Run(fmt.Sprint(e.Name, e.P), func(t *testing.T) { test(t, bind(t, e.Name, e.Shapes), e) })
	}
}

func near(got, want, tolerance float64) bool {
	return got == want || math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

func TestEveryDistributionHasAnExample(t *testing.T) {
	tested := []string{"dflat", "dinterval", "dround", "dsum", "sum"} // by tests of their own
	for _, e := range examples(t) {
		tested = append(tested, e.Name)
	}
	for name := range families {
		if !slices.Contains(tested, name) {
			t.Errorf("%s has no example", name)
		}
	}
	for _, name := range Names() {
		if _, ok := Lookup(name); !ok {
			t.Errorf("%s is listed but not found", name)
		}
	}
}

func TestValuesAreThoseOfJAGS(t *testing.T) {
	eachExample(t, func(t *testing.T, d Distribution, e example) {
		for _, at := range e.Points {
			got := d.LogDensity(at.X, e.P)
			if e.Name == "dscaled.wishart" {
				// JAGS differs by a constant that depends only on df. The test of the draws shows that ours is the right one.
				got += *e.Points[0].LogDensity - d.LogDensity(e.Points[0].X, e.P)
			}
			if at.LogDensity != nil && !near(got, *at.LogDensity, 1e-8) {
				t.Errorf("log density at %v is %.12g, want %.12g", at.X, got, *at.LogDensity)
			}
			if at.CDF != nil {
				if got := d.(Truncatable).CDF(at.X[0], e.P); math.Abs(got-*at.CDF) > 1e-7**at.CDF {
					t.Errorf("CDF at %v is %.12g, want %.12g", at.X, got, *at.CDF)
				}
			}
			if rule := d.Explain(at.X, e.P); rule != "" {
				t.Errorf("%v is refused: %s", at.X, rule)
			}
		}
	})
}

func TestGradientsMatchDifferences(t *testing.T) {
	eachExample(t, func(t *testing.T, d Distribution, e example) {
		for _, at := range e.Points {
			n, all := len(at.X), slices.Concat(at.X, e.P)
			gradient := slices.Repeat([]float64{math.NaN()}, len(all))
			d.Gradient(gradient[:n], gradient[n:], at.X, e.P)
			for i, centre := range all {
				h := 1e-6 * math.Abs(centre)
				if centre == 0 {
					h = 1e-6
				}
				shifted := func(by float64) float64 {
					moved := slices.Clone(all)
					moved[i] += by
					return d.LogDensity(moved[:n], moved[n:])
				}
				// A difference is not finite for what is discrete, or at an edge.
				want := (shifted(h) - shifted(-h)) / (2 * h)
				if math.IsNaN(gradient[i]) && at.X[0] != 0 || finite.allows(want) && !near(gradient[i], want, 2e-4) {
					t.Errorf("at %v, derivative %d is %g, want %g", at.X, i, gradient[i], want)
				}
			}
		}
	})
}

func TestTypicalValuesArePossible(t *testing.T) {
	eachExample(t, func(t *testing.T, d Distribution, e example) {
		x := make([]float64, Size(d.Info().Shape))
		if d.Typical(x, e.P); d.LogDensity(x, e.P) == impossible {
			t.Errorf("%v: %s", x, d.Explain(x, e.P))
		}
	})
}

func TestQuantilesInvertTheCDF(t *testing.T) {
	eachExample(t, func(t *testing.T, d Distribution, e example) {
		tails, ok := d.(Truncatable)
		if !ok {
			return
		}
		for _, u := range []float64{1e-9, 0.01, 0.5, 0.9, 1 - 1e-7} {
			x := tails.Quantile(u, e.P)
			switch got := tails.CDF(x, e.P); {
			case !d.Info().Discrete && math.Abs(got-u) > 1e-5*min(u, 1-u):
				t.Errorf("quantile %g is %g, whose CDF is %g", u, x, got)
			case d.Info().Discrete && (x != math.Floor(x) || got < u-1e-12 || tails.CDF(x-1, e.P) >= u):
				t.Errorf("quantile %g is %g, which is not the least to reach it", u, x)
			}
		}
	})
}

// A narrow interval has the density times its width, however far out it lies.
func TestMassesAgreeWithDensities(t *testing.T) {
	check := func(t *testing.T, d Distribution, x float64, p []float64) {
		want, h := d.LogDensity([]float64{x}, p), 0.0
		if !d.Info().Discrete {
			h = 1e-6 * math.Abs(x)
			want += math.Log(2 * h)
		}
		if got := d.(Truncatable).LogMass(x-h, x+h, p); math.Abs(got-want) > 1e-3 {
			t.Errorf("%s%v: log mass about %g is %g, want %g", d.Info().Name, p, x, got, want)
		}
	}
	eachExample(t, func(t *testing.T, d Distribution, e example) {
		info := d.Info()
		for _, at := range e.Points {
			x := at.X[0]
			if _, ok := d.(Truncatable); ok && (info.Discrete || x != 0 && x > info.Lower.At(e.P) && x < info.Upper.At(e.P)) {
				check(t, d, x, e.P)
			}
		}
	})
	for name, xp := range map[string][]float64{
		"dnorm": {-100, 0, 1}, "dlnorm": {1e30, 0, 1}, "dgamma": {5000, 2, 1}, "dbeta": {1e-20, 50, 2}, "dt": {1e9, 0, 1, 60},
		"dpois": {900, 2}, "dbin": {1, 0.9, 2000}, "dnegbin": {9000, 0.5, 3}, "dweib": {60, 2, 1}, "dlogis": {900, 0, 1},
	} {
		check(t, bind(t, name, make([][]int, len(xp)-1)), xp[0], xp[1:])
	}
}

func TestBrokenRulesAreNamed(t *testing.T) {
	two, square := []int{2}, []int{2, 2}
	for _, c := range []struct {
		name   string
		shapes [][]int
		x, p   []float64
		want   string
	}{
		{"dbin", nil, []float64{7}, []float64{0.5, 5}, "must not exceed the size n"},
		{"dbin", nil, []float64{1}, []float64{0.5, 5.5}, "the size n must be a whole number"},
		{"dbin", nil, []float64{1}, []float64{0, 5}, "zero probability"},
		{"dbern", nil, []float64{1}, []float64{1.01}, "the probability p must be from 0 to 1"},
		{"dpois", nil, []float64{1.5}, []float64{2}, "must be a whole number"},
		{"dpois", nil, []float64{1}, []float64{0}, "zero probability"},
		{"dnorm", nil, []float64{0}, []float64{0, 0}, "the precision tau must be above 0"},
		{"dnorm", nil, []float64{0}, []float64{math.NaN(), 1}, "the mean mu must be a finite number"},
		{"dgamma", nil, []float64{-1}, []float64{1, 1}, "must not be below 0"},
		{"dgamma", nil, []float64{0}, []float64{0.5, 1}, "must not be exactly 0"},
		{"dlnorm", nil, []float64{0}, []float64{0, 1}, "must not be exactly 0"},
		{"dbeta", nil, []float64{1}, []float64{2, 2}, "must not be exactly 1"},
		{"dunif", nil, []float64{1}, []float64{2, 1}, "must be below the upper limit"},
		{"dpar", nil, []float64{1}, []float64{2, 3}, "must not be below the scale c"},
		{"dhyper", nil, []float64{0}, []float64{3, 2, 4, 1}, "zero probability"},
		{"dcat", [][]int{two}, []float64{3}, []float64{1, 1}, "must not exceed 2"},
		{"dcat", [][]int{two}, []float64{1}, []float64{0, 0}, "at least one of the weights"},
		{"ddirch", [][]int{two}, []float64{0.5, 0.6}, []float64{1, 1}, "add up to 1"},
		{"ddirch", [][]int{two}, []float64{0.5, 0.5}, []float64{1, 0}, "whose weight is 0 must be 0"},
		{"dmulti", [][]int{two, nil}, []float64{1, 1}, []float64{1, 1, 3}, "add up to the size n"},
		{"dmnorm", [][]int{two, square}, []float64{0, 0}, []float64{0, 0, 1, 2, 2, 1}, "positive definite"},
		{"dmnorm", [][]int{two, square}, []float64{0, 0}, []float64{0, 0, 1, 0.5, 0, 1}, "symmetric"},
		{"dwish", [][]int{square, nil}, []float64{1, 0, 0, 1}, []float64{1, 0, 0, 1, 1}, "must exceed the number of rows"},
		{"dwish", [][]int{square, nil}, []float64{1, 0, 0, 0}, []float64{1, 0, 0, 1, 3}, "the value must be symmetric and positive definite"},
		{"dinterval", [][]int{nil, two}, []float64{0}, []float64{1.5, 1, 2}, "number of cut points"},
		{"dinterval", [][]int{nil, two}, []float64{0}, []float64{0, 2, 1}, "must increase"},
		{"dspline", [][]int{two, two}, []float64{0.5}, []float64{0, 1, 0, 0}, "area above zero"},
	} {
		if c.shapes == nil {
			c.shapes = make([][]int, len(c.p))
		}
		d := bind(t, c.name, c.shapes)
		if got := d.Explain(c.x, c.p); !strings.Contains(got, c.want) || d.LogDensity(c.x, c.p) != impossible {
			t.Errorf("%s%v at %v: %q, want %q and no density", c.name, c.p, c.x, got, c.want)
		}
	}
}

func TestWrongShapesAreNamed(t *testing.T) {
	for want, c := range map[string]struct {
		name   string
		shapes [][]int
	}{
		"dnorm(mu, tau) takes 2 parameters, not 1":                                                   {"dnorm", [][]int{nil}},
		"dcat(pi) takes 1 parameter, not 0":                                                          {"dcat", nil},
		"the mean mu of dnorm must be one number, but here it is a vector of 3":                      {"dnorm", [][]int{{3}, nil}},
		"the precision matrix Omega of dmnorm must be a 3 by 3 matrix, but here it is a vector of 3": {"dmnorm", [][]int{{3}, {3}}},
	} {
		family, _ := Lookup(c.name)
		if _, err := family(c.shapes); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestObservableFunctions(t *testing.T) {
	for _, c := range []struct {
		name    string
		shapes  [][]int
		p, want []float64
	}{
		{"dinterval", [][]int{nil, {2}}, []float64{1, 1, 2}, []float64{0}},
		{"dinterval", [][]int{nil, {2}}, []float64{2, 1, 2}, []float64{1}},
		{"dinterval", [][]int{nil, nil}, []float64{2.1, 2}, []float64{1}},
		{"dround", [][]int{nil, nil}, []float64{1.2345, 2}, []float64{1.23}},
		{"dround", [][]int{nil, nil}, []float64{1251, -2}, []float64{1300}},
		{"dsum", [][]int{{2}, {2}}, []float64{1, 2, 10, 20}, []float64{11, 22}},
		{"sum", [][]int{{2}, nil}, []float64{0.1, 0.2, 10}, []float64{10.3}},
	} {
		d, x := bind(t, c.name, c.shapes), make([]float64, len(c.want))
		d.Draw(x, c.p, nil)
		if !near(x[0], c.want[0], 1e-15) || d.LogDensity(c.want, c.p) != 0 {
			t.Errorf("%s%v is %v, want %v", c.name, c.p, x, c.want)
		}
		if x[len(x)-1]++; d.LogDensity(x, c.p) != impossible {
			t.Errorf("%s%v allows %v", c.name, c.p, x)
		}
	}
}

func TestFlatIsImproper(t *testing.T) {
	d := bind(t, "dflat", nil)
	if _, hasTails := d.(Truncatable); hasTails || !d.Info().Improper || d.LogDensity([]float64{-1e300}, nil) != 0 {
		t.Error("dflat must be level everywhere, with no tails")
	}
}

// Whatever a sampler proposes, a density is finite or has a reason not to be.
func TestExtremeArgumentsAreSafe(t *testing.T) {
	extremes := rapid.SampledFrom([]float64{0, 1, -1, 0.5, 5e-324, 1e-300, 1e300, -1e300, math.MaxFloat64, infinity, -infinity, math.NaN()})
	all := examples(t)
	property.Check(t, func(t *rapid.T) {
		for _, e := range all {
			family, _ := Lookup(e.Name)
			d, _ := family(e.Shapes)
			n := len(e.Points[0].X)
			args := slices.Concat(e.Points[0].X, e.P)
			for range 2 {
				args[rapid.IntRange(0, len(args)-1).Draw(t, "index")] = extremes.Draw(t, "value")
			}
			x, p := args[:n], args[n:]
			density, rule := d.LogDensity(x, p), d.Explain(x, p)
			if !(density < infinity) || (density == impossible) != (rule != "") {
				t.Fatalf("%s%v at %v has log density %g, and the reason %q", e.Name, p, x, density, rule)
			}
			d.Draw(x, p, newRand())
		}
	})
}

func TestCommonDistributionsDoNotAllocate(t *testing.T) {
	eachExample(t, func(t *testing.T, d Distribution, e example) {
		if _, isScalar := d.(truncatable); !isScalar || slices.Contains([]string{"dnt", "dnchisqr", "dspline"}, e.Name) {
			return
		}
		x, dx, dp, rng := slices.Clone(e.Points[0].X), make([]float64, 1), make([]float64, len(e.P)), newRand()
		if n := testing.AllocsPerRun(5, func() {
			d.LogDensity(x, e.P)
			d.Gradient(dx, dp, x, e.P)
			d.Draw(x, e.P, rng)
		}); n > 0 {
			t.Errorf("%g allocations", n)
		}
	})
}
