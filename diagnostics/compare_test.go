package diagnostics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func compared(t testing.TB, candidates ...Candidate) []Standing {
	t.Helper()
	standings, err := Compare(candidates)
	if err != nil {
		t.Fatal(err)
	}
	return standings
}

func TestCompareMatchesR(t *testing.T) {
	r := readReference(t)
	var byLOO, byWAIC []Candidate
	for _, name := range []string{"mean", "linear", "quadratic"} {
		byLOO = append(byLOO, Candidate{Name: name, Pointwise: r.Models[name].LOO.Pointwise["elpd_loo"]})
		byWAIC = append(byWAIC, Candidate{Name: name, Pointwise: r.Models[name].WAIC.Pointwise["elpd_waic"]})
	}
	check := func(standings []Standing, want comparison) {
		for i, s := range standings {
			mentions(t, s.Name, want[i].Model)
			allNear(t, s.Name, []float64{s.Diff, s.SEDiff}, []float64{want[i].Diff, want[i].SEDiff}, 1e-6)
		}
	}
	check(compared(t, byLOO...), r.CompareLOO)
	check(compared(t, byWAIC...), r.CompareWAIC)
	for _, s := range compared(t, byLOO...) {
		near(t, "weight of "+s.Name, s.Weight, r.Stacking.Weights[s.Name], 1e-6)
	}
}

func TestCompareRefusesDifferentData(t *testing.T) {
	a := Candidate{Name: "a", Pointwise: normals(1, 20), Fingerprint: "abc"}
	unknown := Candidate{Name: "unknown", Pointwise: normals(2, 20)}
	for cause, candidates := range map[string][]Candidate{
		"a was fitted to 20 observations and b to 19": {a, {Name: "b", Pointwise: normals(2, 19)}},
		"a and b were fitted to different observations, or to the same ones in a different order": {
			unknown, a, unknown, {Name: "b", Pointwise: a.Pointwise, Fingerprint: "cba"},
		},
		"b gives observation 20 a log density of NaN": {a, {Name: "b", Pointwise: append(normals(2, 19), math.NaN())}},
		"b has no pointwise":                          {a, {Name: "b"}},
		"at least two":                                {a},
	} {
		_, err := Compare(candidates)
		mentions(t, fmt.Sprint(err), cause)
	}
	compared(t, a, unknown, a)
}

func TestJudgeLead(t *testing.T) {
	for _, c := range []struct {
		lead, se float64
		n        int
		want     Judgement
	}{
		{0, 0, 500, CannotTell}, {10, 11, 500, CannotTell}, {1, 0.1, 500, CannotTell}, {50, math.NaN(), 1, CannotTell},
		{10, 6, 500, Leaning}, {3.9, 0.1, 500, Leaning}, {10, 4, 30, Leaning}, {10, 1, 5, Leaning},
		{10, 4, 500, Clear}, {10, 3, 30, Clear},
	} {
		if got, reason := judgeLead(c.lead, c.se, c.n); got != c.want {
			t.Errorf("%+v: %s, because %s", c, got, reason)
		}
	}
}

func TestDeciders(t *testing.T) {
	s := compared(t,
		Candidate{Name: "worse", Pointwise: []float64{-1, -4, 0, -9, -1}},
		Candidate{Name: "better", Pointwise: []float64{-1, -1, -1, -1, -1}})[1]
	if want := []Decider{{3, -8}, {1, -3}}; s.Index != 0 || s.Judgement != Leaning || !slices.Equal(s.Deciders, want) {
		t.Errorf("got %+v", s)
	}
}

// rivals returns models that differ by noise of the given size, and on average by multiples of gap.
func rivals(rng *rand.Rand, models, n int, noise, gap float64) [][]float64 {
	return mapped(autoregressive(rng, models, n, 0), func(k int, x float64) float64 { return noise*x - gap*float64(k) - 1000 })
}

// regret bounds how far the mean log score of a mixture is from the best: it is the steepest slope towards any model.
func regret(pointwise [][]float64, weights []float64) float64 {
	slopes := make([]float64, len(weights))
	for i := range pointwise[0] {
		best, mixture := math.Inf(-1), 0.0
		for _, model := range pointwise {
			best = max(best, model[i])
		}
		for k, model := range pointwise {
			mixture += weights[k] * math.Exp(model[i]-best)
		}
		for k, model := range pointwise {
			slopes[k] += math.Exp(model[i]-best) / mixture
		}
	}
	return slices.Max(slopes)/float64(len(pointwise[0])) - 1
}

func TestStackingFindsTheOptimum(t *testing.T) {
	rng := seeded(1)
	problems := [][][]float64{rivals(rng, 50, 200, 30, 10), rivals(rng, 50, 200, 3000, 10)} // gaps in the thousands
	for range 150 {
		problems = append(problems, rivals(rng, 2+rng.IntN(30), 1+rng.IntN(200), math.Pow(10, 7*rng.Float64()-4), math.Pow(10, 7*rng.Float64()-5)))
	}
	for i, pointwise := range problems {
		weights := stack(pointwise)
		sum, _ := sumWithError(weights)
		near(t, "sum of weights", sum, 1, 1e-12)
		if r := regret(pointwise, weights); !(r < 1e-7) || slices.Min(weights) < 0 || !slices.Equal(weights, stack(pointwise)) {
			t.Errorf("problem %d: regret %g with weights %v", i, r, weights)
		}
	}
	if even := slices.Repeat([]float64{0.02}, 50); regret(problems[0], even) < 1 {
		t.Error("even weights pass for the optimum")
	}
}

func TestCopiesShareTheirWeight(t *testing.T) {
	two := rivals(seeded(2), 2, 100, 1, 0)
	want := stack(two)
	allNear(t, "weights", stack([][]float64{two[0], two[1], two[0]}), []float64{want[0] / 2, want[1], want[0] / 2}, 1e-4)
}

func BenchmarkCompare(b *testing.B) {
	var candidates []Candidate
	for _, pointwise := range rivals(seeded(1), 50, 10_000, 1, 0.01) {
		candidates = append(candidates, Candidate{Pointwise: pointwise})
	}
	for b.Loop() {
		compared(b, candidates...)
	}
}
