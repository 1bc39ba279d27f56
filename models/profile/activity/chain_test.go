package activity

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/models"
)

// features are what a wrong move would be likely to bend.
func features(s *state) map[string]float64 {
	reach, weight := logMoments(s.spots[base], 0)
	siteReach, siteWeight := logMoments(s.spots[site], reach.mean()-1.5)
	f := map[string]float64{
		"bases": float64(reach.count), "sites": float64(siteReach.count),
		"log range": reach.mean(), "log weight": weight.mean(), "squared log weight": weight.squares,
		"sites' log range": siteReach.sum, "sites' squared log range": siteReach.squares, "sites' log weight": siteWeight.sum,
		"strays": math.Log(s.stray), "stretch": s.shape.stretch.length(), "radius": s.shape.radius, "softness": s.shape.softness,
		"kernel": float64(s.shape.kernel),
	}
	for _, b := range s.spots[base] {
		f["distance"] += math.Log(b.length()) / float64(reach.count)
	}
	f["journeys"] = 0
	for _, one := range s.spots[site] {
		f["journeys"] += math.Tanh(one.minus(s.spots[base][0].point).length() / s.spots[base][0].reach)
	}
	return f
}

// drift starts chains at the truth of data that were simulated from the prior, which is an exact draw from
// their posterior. Right moves keep it one, so no feature may change on average. It returns the worst z-score.
func drift(t *testing.T, config Config, moves []move, cases, steps int) (worst float64, name string) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	m := mustModel(t, scatter(20, rng, point{}), config)
	changes, truth := map[string][]float64{}, make([]float64, len(m.layout.scalars))
	for range cases {
		m.DrawPrior(truth, rng)
		simulated, err := m.Simulate(truth, 6, rng)
		if err != nil {
			t.Fatal(err)
		}
		kernel, err := simulated.(*Model).NewKernel(models.KernelSettings{Power: 1, Start: truth}, rng)
		if err != nil {
			t.Fatal(err)
		}
		c := kernel.(*chain)
		if c.power = 1; moves != nil {
			c.menu = moves
		}
		before := features(c.current)
		for range steps {
			c.try(c.menu[rng.IntN(len(c.menu))])
		}
		c.shuffle()
		for name, value := range features(c.current) {
			changes[name] = append(changes[name], value-before[name])
		}
	}
	for _, feature := range slices.Sorted(maps.Keys(changes)) {
		mean, sd := stat.MeanStdDev(changes[feature], nil)
		if z := math.Abs(mean) / (sd + 1e-9) * math.Sqrt(float64(cases)); z > worst {
			worst, name = z, feature
		}
	}
	return worst, name
}

// driftLimit is passed by chance in about one run of a thousand, over all the features of all the tests.
const driftLimit = 4.5

func TestSweepKeepsThePosterior(t *testing.T) {
	for _, config := range []Config{
		{}, {Bases: 3, Kernel: Ring}, {Kernel: Cauchy, Independent: true}, {Bases: 1, Kernel: Normal, Independent: true},
		{Area: box{-9, -9, 0.3, 9}},
	} {
		t.Run(fmt.Sprint(config.Bases, config.Kernel, config.Area), func(t *testing.T) {
			t.Parallel()
			if z, name := drift(t, config, nil, scaled(1500), 400); z > driftLimit {
				t.Errorf("%s drifts by %.1f standard errors", name, z)
			}
		})
	}
}

func TestEachJumpKeepsThePosteriorAndAWrongRatioDoesNot(t *testing.T) {
	for name, jump := range map[string]move{
		"sites":      func(c *chain, s *state) float64 { return c.birthOrDeath(s, site) },
		"bases":      func(c *chain, s *state) float64 { return c.birthOrDeath(s, base) },
		"splits":     (*chain).splitOrMerge,
		"roles":      (*chain).changeRole,
		"hiding":     (*chain).hideOrRevealBases,
		"hiding two": (*chain).hideOrRevealBases,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := Config{}
			if name == "hiding two" {
				config.Bases = 2
			}
			if z, name := drift(t, config, []move{jump}, scaled(4000), 100); z > driftLimit {
				t.Errorf("%s drifts by %.1f standard errors", name, z)
			}
			if testing.Short() {
				return
			}
			// The likeliest mistake is a lost factor, such as 2 for each site or base that is gained.
			wrong := func(c *chain, s *state) float64 {
				logRatio := jump(c, s)
				gained := len(s.spots[site]) - len(c.current.spots[site])
				if gained == 0 {
					gained = s.count() - c.current.count()
				}
				return logRatio + math.Ln2*float64(gained)
			}
			if z, _ := drift(t, config, []move{wrong}, 4000, 100); z < driftLimit {
				t.Errorf("a wrong ratio drifts by only %.1f standard errors", z)
			}
		})
	}
}
