package sampler

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/models"
)

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("a statistical study")
	}
}

// seeds returns how many seeds a study runs. MCMC_SEEDS asks for a longer one, with the default limit on draws.
func seeds() (count, maxDraws int) {
	if n, err := strconv.Atoi(os.Getenv("MCMC_SEEDS")); err == nil {
		return n, 0
	}
	return 3, 4000
}

func TestHardTargetsAreRightOrFlagged(t *testing.T) {
	skipIfShort(t)
	count, maxDraws := seeds()
	for _, test := range []struct {
		name string
		known
		// mustPass is set where a flag would be a failure too.
		mustPass bool
	}{
		{"funnel of 2", funnel(1), false},
		{"funnel of 10", funnel(9), false},
		{"banana", banana(1, 0.5), false},
		{"thin banana", banana(1, 0.1), false},
		{"long banana", banana(2.2, 0.1), false},
		{"Cauchy", cauchy(1), true},
		{"five Cauchys", cauchy(5), false},
		{"modes at 0 and 50", twoModes(1, 0, 50), true},
		{"modes at 20 and -20", twoModes(2, 20, -20), true},
		{"modes in 10 dimensions", twoModes(10, 0, 10), true},
		{"modes in 30 dimensions", twoModes(30, 0, 10), true},
		{"1,000 scales", badlyScaled(1000), true},
	} {
		forms := map[string]models.Model{"gradient": test.Model, "no gradient": blind(test.Model)}
		runs := count
		if models.Dimension(test.Params()) > maxPopulationDimension {
			delete(forms, "no gradient")
			runs = (count + 2) / 3
		}
		for form, model := range forms {
			t.Run(test.name+"/"+form, func(t *testing.T) {
				passed := 0
				for seed := range runs {
					r := mustRun(t, model, Options{Seed: uint64(seed), MaxDraws: maxDraws})
					if !r.Verdict.Converged {
						continue
					}
					if passed++; test.refute(r) != "" {
						t.Errorf("seed %d is wrong and passed: %s", seed, test.refute(r))
					}
				}
				if t.Logf("%d of %d passed, and the rest were flagged", passed, runs); test.mustPass && passed < runs {
					t.Fail()
				}
			})
		}
	}
}

func TestNUTSFlagsAFunnel(t *testing.T) {
	r := mustRun(t, funnel(9).Model, Options{Method: NUTS, Draws: 1000})
	if r.Verdict.Converged || r.Divergences == 0 && !strings.Contains(fmt.Sprint(r.Verdict.Warnings), "E-BFMI") {
		t.Errorf("%d divergences, and the warnings %q", r.Divergences, r.Verdict.Warnings)
	}
}

func TestLocalSamplersCrossBetweenModes(t *testing.T) {
	modes := twoModes(2, 20, -20)
	for _, method := range []Method{Metropolis, Slice, NUTS} {
		r := mustRun(t, modes.Model, Options{Method: method})
		if wrong := modes.refute(r); wrong != "" || !r.Verdict.Converged {
			t.Errorf("%s: %s %q", method, wrong, r.Verdict.Warnings)
		}
	}
}

// stepped is a normal whose mean is a discrete parameter.
func stepped() known {
	return known{newSmooth(func(g, x []float64) float64 {
		g[1] = x[0] - x[1]
		return math.Log(x[0]) - g[1]*g[1]/2
	}, models.Integer("k", 1, 4), models.Real("x")), []fact{{0, 1.5, 0.1}, {0, 2.5, 0.3}, {0, 3.5, 0.6}}}
}

// fenced is unit normals, with the first cut off below zero by the density and not by a bound.
func fenced(dim int) known {
	return known{newSmooth(func(g, x []float64) float64 {
		if _, density := unitNormals(dim).Gradient(g, x); x[0] > 0 {
			return density
		}
		return math.Inf(-1)
	}, models.Real("x").Array(dim)), quantiles(0, func(p float64) float64 { return math.Sqrt2 * math.Erfinv(p) })}
}

func TestAutoChoosesAndSaysSo(t *testing.T) {
	skipIfShort(t)
	hide := func(k known) known { return known{blind(k.Model), k.facts} }
	for _, test := range []struct {
		name string
		known
		want string
	}{
		{"one coordinate", badlyScaled(1), "jumps from a fitted mixture ("},
		{"a ridge", ridge(8, 0.99999), "jumps from a fitted mixture ("},
		{"24 scales, no gradient", hide(badlyScaled(24)), "jumps from a fitted mixture ("},
		{"heavy tails", cauchy(1), "slice sampling, one coordinate at a time, and jumps"},
		{"a discrete parameter", stepped(), "slice sampling, one coordinate at a time, and jumps"},
		{"an undeclared edge", fenced(3), "slice sampling, one coordinate at a time, and jumps"},
		{"25 scales", badlyScaled(25), "NUTS with a diagonal metric"},
		{"a ridge in 60", ridge(60, 0.99), "NUTS with a diagonal plus rank-"},
		{"25 scales, no gradient", hide(badlyScaled(25)), "slice sampling"},
		{"a ridge in 30, no gradient", hide(ridge(30, 0.99)), "NUTS with a diagonal plus rank-"},
	} {
		r := mustRun(t, test.Model, Options{MaxDraws: 10_000})
		if wrong := test.refute(r); wrong != "" || !r.Verdict.Converged || !strings.HasPrefix(r.Description, test.want) {
			t.Errorf("%s: %s; %s %q", test.name, r.Description, wrong, r.Verdict.Warnings)
		}
	}
}

func TestTenThousandCoordinates(t *testing.T) {
	skipIfShort(t)
	normal := badlyScaled(10_000)
	r := mustRun(t, normal.Model, Options{Chains: 1, Warmup: 120, Draws: 100})
	// With exact scales, each coordinate's draws are close to independent.
	squares := 0.0
	for i, s := range r.Summaries {
		z := s.Mean/math.Pow(10, 6*(float64(i)+0.5)/10_000-3) - 3
		squares += z * z * 100 / 10_000
	}
	if leapfrogs := r.Evaluations / 220; squares > 2 || leapfrogs > 80 {
		t.Errorf("the means have %.1f times the squared error of independent draws, at %d gradients a draw", squares, leapfrogs)
	}
}

func TestChainThatMissesATailIsNamed(t *testing.T) {
	r := mustRun(t, unitNormals(1), Options{})
	r.Chains[0].Tailed = true
	if r.judge(false); !r.Verdict.Converged || !r.settled {
		t.Fatal(r.Verdict.Warnings)
	}
	for i, x := range r.Coordinates[0][2] {
		if x > 1.9 {
			r.Coordinates[0][2][i] = 1.8 + x/100
		}
	}
	if r.judge(false); r.Verdict.Converged || r.settled || !strings.HasPrefix(r.Verdict.Warnings[0], "Chain 3 has hardly been in a tail of x[1]") {
		t.Error(r.Verdict.Warnings)
	}
}
