package dist

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// mostErrors is the tolerance in standard errors. These tests make about a thousand comparisons.
const mostErrors = 4.5

// worstShare compares the share of draws up to some quantiles of an interval with their
// probability, and returns the greatest difference in standard errors.
func worstShare(d Truncatable, p []float64, lower, upper float64, n int, draw func() float64) (worst float64) {
	draws := make([]float64, n)
	for i := range draws {
		if draws[i] = draw(); !(draws[i] >= lower && draws[i] <= upper) {
			return infinity
		}
	}
	slices.Sort(draws)
	for _, u := range []float64{0.02, 0.25, 0.5, 0.75, 0.98} {
		cut := draws[int(u*float64(n))]
		reached, _ := slices.BinarySearch(draws, math.Nextafter(cut, infinity))
		want := min(1, math.Exp(d.LogMass(lower, cut, p)-d.LogMass(lower, upper, p)))
		worst = max(worst, math.Abs(float64(reached)/float64(n)-want)/math.Sqrt((want*(1-want)+1e-12)/float64(n)))
	}
	return worst
}

func drawer(t *testing.T, d Distribution, p []float64) func() float64 {
	x, rng := make([]float64, 1), newRand()
	return func() float64 {
		if d.Draw(x, p, rng); d.LogDensity(x, p) == impossible {
			t.Fatalf("the draw %v is impossible", x)
		}
		return x[0]
	}
}

func TestDrawsFollowTheCDF(t *testing.T) {
	eachExample(t, func(t *testing.T, d Distribution, e example) {
		if tails, ok := d.(Truncatable); ok {
			n := 20_000
			if e.Name == "dnt" || e.Name == "dnchisqr" || testing.Short() {
				n = 2000
			}
			if worst := worstShare(tails, e.P, -infinity, infinity, n, drawer(t, d, e.P)); !(worst < mostErrors) {
				t.Errorf("off by %.1f errors", worst)
			}
		}
	})
}

func TestWrongDrawsAreCaught(t *testing.T) {
	d := bind(t, "dgamma", make([][]int, 2)).(Truncatable)
	if worst := worstShare(d, []float64{2.5, 1}, 0, infinity, 20_000, drawer(t, d, []float64{2.5, 1.05})); worst < mostErrors {
		t.Errorf("a rate that is 5%% too high is off by only %.1f errors", worst)
	}
	wishart := bind(t, "dwish", [][]int{{2, 2}, nil})
	if worst := worstScore(t, wishart, []float64{1, 0, 0, 1, 4}, []float64{1, 0, 0, 1, 4.2}); worst < mostErrors {
		t.Errorf("degrees of freedom that are 5%% too high are off by only %.1f errors", worst)
	}
}

func TestTruncatedDrawsFollowTheCDF(t *testing.T) {
	check := func(t *testing.T, d Truncatable, p []float64, lower, upper float64) {
		rng := newRand()
		if worst := worstShare(d, p, lower, upper, 500, func() float64 { return d.DrawBetween(lower, upper, p, rng) }); !(worst < mostErrors) {
			t.Errorf("%s%v from %g to %g is off by %.1f errors", d.Info().Name, p, lower, upper, worst)
		}
	}
	eachExample(t, func(t *testing.T, d Distribution, e example) {
		if tails, ok := d.(Truncatable); ok && e.Name != "dnt" && e.Name != "dnchisqr" {
			check(t, tails, e.P, tails.Quantile(0.9, e.P), infinity)
			check(t, tails, e.P, tails.Quantile(0.01, e.P), tails.Quantile(0.1, e.P))
		}
	})
	for name, c := range map[string][]float64{
		"dnorm": {50, infinity, 0, 1}, "dgamma": {2000, infinity, 2, 1}, "dpois": {300, 310, 100}, "dweib": {40, infinity, 2, 1}, "dbeta": {0, 1e-9, 50, 2},
	} {
		check(t, bind(t, name, make([][]int, len(c)-2)).(Truncatable), c[2:], c[0], c[1])
	}
}

// worstScore draws under one set of parameters and averages the gradient in another, which has a mean
// of zero if the draws follow the density. It returns the greatest mean in standard errors.
func worstScore(t *testing.T, d Distribution, p, drawnAt []float64) (worst float64) {
	const n = 10_000
	size, rng := Size(d.Info().Shape), newRand()
	x, dx, dp, scores := make([]float64, size), make([]float64, size), make([]float64, len(p)), make([][]float64, len(p))
	for range n {
		if d.Draw(x, drawnAt, rng); d.LogDensity(x, p) == impossible {
			t.Fatalf("the draw %v is impossible: %s", x, d.Explain(x, p))
		}
		d.Gradient(dx, dp, x, p)
		for i := range p {
			scores[i] = append(scores[i], dp[i])
		}
	}
	for _, score := range scores {
		// A weight of zero, or a size, has a constant score.
		if mean, sd := stat.MeanStdDev(score, nil); sd > 1e-9 || math.IsNaN(sd) {
			worst = max(worst, math.Abs(mean)/sd*math.Sqrt(n))
		}
	}
	return worst
}

func TestMultivariateDrawsFollowTheDensity(t *testing.T) {
	eachExample(t, func(t *testing.T, d Distribution, e example) {
		if len(d.Info().Shape) > 0 {
			if worst := worstScore(t, d, e.P, e.P); !(worst < mostErrors) {
				t.Errorf("off by %.1f errors", worst)
			}
		}
	})
}

func TestVagueDrawsStayInTheSupport(t *testing.T) {
	for _, name := range []string{"dgamma", "dbeta", "dweib"} {
		draw := drawer(t, bind(t, name, make([][]int, 2)), []float64{0.001, 0.001})
		for range 1000 {
			draw()
		}
	}
}
