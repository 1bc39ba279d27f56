package main

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"
)

// A habit is a way in which real series depart from independent events. The cases share no code
// with the model and are not drawn from its prior. Places are complex numbers.
type habit struct {
	name                                        string
	sites, routes, repeats, outliers, stretched bool
}

func habits() []habit {
	return []habit{
		{name: "independent events"},
		{name: "activity sites", sites: true},
		{name: "sites and routes to them", sites: true, routes: true},
		{name: "repeats and outliers", repeats: true, outliers: true},
		{name: "stretched and lopsided", stretched: true},
		{"all of these", true, true, true, true, true},
	}
}

// journey returns a distance with a median near one. The last two kernels are none of the model's.
func journey(kernel int, rng *rand.Rand) float64 {
	switch kernel {
	case 0: // normal
		return math.Sqrt(rng.ExpFloat64() / math.Ln2)
	case 1: // exponential
		return (rng.ExpFloat64() + rng.ExpFloat64()) / 1.68
	case 2: // Cauchy
		return math.Sqrt((math.Pow(1-rng.Float64(), -2) - 1) / 3)
	case 3: // a sharp peak: the distance itself is exponential
		return rng.ExpFloat64() / math.Ln2
	default: // a buffer zone: the distance is log-normal
		return math.Exp(0.5 * rng.NormFloat64())
	}
}

// simulate draws 5 to 50 events from one to three bases in a square of side 20, with median journeys of 1 to 6.
func (h habit) simulate(rng *rand.Rand) (c series) {
	between := func(low, high float64) float64 { return low * math.Pow(high/low, rng.Float64()) }
	heading := func() complex128 { return cmplx.Rect(1, 2*math.Pi*rng.Float64()) }
	normal := func(sd float64) complex128 { return complex(sd*rng.NormFloat64(), sd*rng.NormFloat64()) }
	n, bases, kernel, usual := 5+rng.IntN(46), 1+rng.IntN(3), rng.IntN(5), between(1, 6)
	atSites, siteSize := 0.5+0.5*rng.Float64(), between(0.03, 0.3)

	var draws []func() complex128
	for range bases {
		home, reach := complex(20*rng.Float64(), 20*rng.Float64()), usual*between(0.7, 1.4)
		c.sources.Add(real(home), imag(home))
		axis, stretch, lean := heading(), 1.0, 0.0
		if h.stretched {
			stretch, lean = math.Sqrt(between(1.5, 3)), 0.7*rng.Float64()
		}
		trip := func() complex128 {
			direction := heading() + complex(lean, 0)
			step := cmplx.Rect(reach*journey(kernel, rng), cmplx.Phase(direction))
			return home + axis*complex(real(step)*stretch, imag(step)/stretch)
		}
		sites := make([]complex128, 2+rng.IntN(5))
		sizes := make([]float64, len(sites))
		for i := range sites {
			sites[i], sizes[i] = trip(), reach*siteSize*between(0.5, 2)
		}
		draws = append(draws, func() complex128 {
			if h.sites && rng.Float64() < atSites {
				// The lesser of two picks makes the first sites the favourites.
				j := min(rng.IntN(len(sites)), rng.IntN(len(sites)))
				if h.routes && rng.Float64() < 0.35 {
					return home + (sites[j]-home)*complex(rng.Float64(), 0) + normal(0.05*reach)
				}
				return sites[j] + normal(sizes[j])
			}
			return trip()
		})
	}
	var events []complex128
	for i := range n {
		var event complex128
		switch u := rng.Float64(); {
		case i < bases:
			event = draws[i]()
		case h.repeats && u < 0.3 && i > 2:
			event = events[rng.IntN(i)] + normal(0.005*float64(rng.IntN(2)))
		case h.outliers && u > 0.95:
			event = 10 + 10i + heading()*complex(between(10, 60), 0)
		default:
			event = draws[rng.IntN(bases)]()
		}
		events = append(events, event)
		c.events.Add(real(event), imag(event))
	}
	return c
}

// simulated scores cases of each habit in turn.
func (s study) simulated(cases int) error {
	kinds, results := habits(), make([]scores, cases)
	sizes := make([]int, cases)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for k := range cases {
		group.Go(func() (err error) {
			h := kinds[k%len(kinds)]
			c := h.simulate(rand.New(rand.NewPCG(s.seed, uint64(k))))
			c.name, sizes[k] = fmt.Sprintf("case %d (%s, %d bases)", k+1, h.name, c.sources.Len()), c.events.Len()
			results[k], err = s.score(c)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	printHeader("cases", "number", "mcmc", "Rossmo", "ring search", "mcmc less Rossmo", "in the 50% region", "in the 90% region")
	row := func(name string, chosen func(k int) bool) {
		var model, rossmo, ring, gain, half, most []float64
		for k, r := range results {
			if chosen(k) {
				model, rossmo, ring = append(model, mean(r.model)), append(rossmo, mean(r.rossmo)), append(ring, mean(r.ring))
				gain, half, most = append(gain, mean(r.model)-mean(r.rossmo)), append(half, below(r.within, 0.5)), append(most, below(r.within, 0.9))
			}
		}
		printRow(name, strconv.Itoa(len(model)), percent(mean(model)), percent(mean(rossmo)), percent(mean(ring)),
			withError("%.2f ± %.2f", gain), withError("%.0f ± %.0f%%", half), withError("%.0f ± %.0f%%", most))
	}
	for i, h := range kinds {
		row(h.name, func(k int) bool { return k%len(kinds) == i })
	}
	for i, name := range []string{"one base", "two bases", "three bases"} {
		row(name, func(k int) bool { return len(results[k].model) == i+1 })
	}
	row("5 to 15 events", func(k int) bool { return sizes[k] <= 15 })
	row("16 to 50 events", func(k int) bool { return sizes[k] > 15 })
	row("all", func(int) bool { return true })
	if s.draws == 0 {
		printConvergence(results)
	}
	return nil
}

func printConvergence(results []scores) {
	var lengths []int
	converged := 0
	for _, r := range results {
		if lengths = append(lengths, r.draws); r.converged {
			converged++
		}
	}
	slices.Sort(lengths)
	n := len(lengths)
	fmt.Printf("\n%d of %d converged. Draws a chain: median %d, 90%% within %d, most %d.\n", converged, n, lengths[n/2], lengths[n*9/10], lengths[n-1])
}

// below returns the percentage of some values that are under a limit.
func below(values []float64, limit float64) (share float64) {
	for _, v := range values {
		if v < limit {
			share += 100 / float64(len(values))
		}
	}
	return share
}

// withError writes a mean and its standard error.
func withError(format string, values []float64) string {
	mean, sd := stat.MeanStdDev(values, nil)
	return fmt.Sprintf(format, mean, stat.StdErr(sd, float64(len(values))))
}
