package job

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// The limits on the number of cases in a calibration.
const (
	FewestCases = 20
	MostCases   = 1_000_000
)

// rankedDraws is how many draws a true value is ranked among, which gives 100 possible ranks.
const rankedDraws = 99

// Calibrate checks a sampler by simulation-based calibration (Talts and others, 2018). For each case it draws
// parameters from the prior and data from them. A right sampler ranks those parameters uniformly among its draws.
func Calibrate(ctx context.Context, p Problem, s Sampling, cases int, to Destination) (*Outcome, error) {
	_, draws := p.Model.(models.PriorSampler)
	if _, simulates := p.Model.(models.Simulator); !draws || !simulates || p.observations() == 0 {
		return nil, fmt.Errorf("%s cannot draw parameters from its prior and data from its likelihood, which calibration needs", p)
	}
	plan := p.plan("check", Criteria{})
	plan.Run.Seed, plan.Run.Sampler, plan.Run.Warmup, plan.Run.Draws, plan.Run.Cases = s.Seed, string(s.Method), s.Warmup, s.Draws, cases
	return to.keep(plan, func(*runfolder.Folder) (*Outcome, error) {
		// The likelihood is ranked too, since a sampler that ignored the data would pass on parameters alone.
		var quantities []calibrationDoc
		for _, name := range append(models.Names(p.Model.Params()), "log likelihood") {
			quantities = append(quantities, calibrationDoc{Name: name, Ranks: make([]int, cases)})
		}
		var done, unconverged atomic.Int64
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for c := 0; c < cases && ctx.Err() == nil; c++ {
			group.Go(func() error {
				converged, err := s.rankCase(ctx, p, c, quantities)
				if err != nil {
					return fmt.Errorf("case %d: %w", c+1, err)
				}
				if !converged {
					unconverged.Add(1)
				}
				if s.OnProgress != nil {
					s.OnProgress(sampler.Progress{Done: int(done.Add(1)), Planned: cases})
				}
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		o := calibrated(p, s, quantities)
		if n := int(unconverged.Load()); n > 0 {
			o.warn(fmt.Sprintf("The chains did not converge in %s, whose ranks are counted all the same.", count(n, "case")))
		}
		return o, nil
	})
}

// rankCase fills in case c of each quantity. Its result depends only on the seed and c.
func (s Sampling) rankCase(ctx context.Context, p Problem, c int, quantities []calibrationDoc) (converged bool, err error) {
	rng, model := sampler.NewRand(s.Seed, uint64(c)), models.Private(p.Model)
	truth := make([]float64, len(quantities)-1)
	model.(models.PriorSampler).DrawPrior(truth, rng)
	if model, err = model.(models.Simulator).Simulate(truth, p.observations(), rng); err != nil {
		return false, err
	}
	options := s.Options
	options.Seed, options.OnProgress = rng.Uint64(), nil
	options.Targets = diagnostics.Targets{RHat: 1.05, ESS: 2 * rankedDraws}
	result, err := sampler.Run(ctx, model, options)
	if err != nil {
		return false, err
	}
	_, likelihood := model.LogDensity(truth)
	for i, draws := range slices.Concat(result.Coordinates, []diagnostics.Draws{result.LogLikelihood}) {
		quantities[i].Ranks[c] = rank(append(truth, likelihood)[i], slices.Concat(draws...), rng)
	}
	return result.Verdict.Converged, nil
}

// rank counts the draws below a value among some that are evenly spaced, and breaks ties at random.
func rank(value float64, draws []float64, rng *rand.Rand) int {
	below, equal := 0, 0
	for k := range rankedDraws {
		if draw := draws[k*len(draws)/rankedDraws]; draw < value {
			below++
		} else if draw == value {
			equal++
		}
	}
	return below + rng.IntN(equal+1)
}

type calibrationDoc struct {
	Name string `json:"name"`
	// P is the chance that uniform ranks would be as uneven as these.
	P     number `json:"p"`
	Ranks []int  `json:"ranks"`
}

// histogram counts the ranks in as many equal bins as leave each at least five to expect.
func (c calibrationDoc) histogram() (counts []float64, expected float64) {
	bins := 4
	for _, n := range []int{5, 10, 20} {
		if len(c.Ranks) >= 10*n {
			bins = n
		}
	}
	counts = make([]float64, bins)
	for _, r := range c.Ranks {
		counts[min(max(r, 0), rankedDraws)*bins/(rankedDraws+1)]++
	}
	return counts, float64(len(c.Ranks)) / float64(bins)
}

func calibrated(p Problem, s Sampling, quantities []calibrationDoc) *Outcome {
	const falseAlarms = 0.001
	table := newTable("calibration", "Ranks of the true values", "quantity", "chi-square", "degrees of freedom", "p")
	for i, q := range quantities {
		counts, expected := q.histogram()
		chiSquare, freedom := 0.0, float64(len(counts)-1)
		for _, n := range counts {
			chiSquare += (n - expected) * (n - expected) / expected
		}
		quantities[i].P = number(distuv.ChiSquared{K: freedom}.Survival(chiSquare))
		table.add(q.Name, chiSquare, freedom, float64(quantities[i].P))
	}
	worst := slices.MinFunc(quantities, func(a, b calibrationDoc) int { return cmp.Compare(a.P, b.P) })
	limit := falseAlarms / float64(len(quantities))
	o := &Outcome{
		title: "Calibration of the sampler", setting: p.describe(), tables: []models.Table{table.Table},
		method:   fmt.Sprintf("%s simulated from the prior, seed %d, sampler %s", count(len(worst.Ranks), "case"), s.Seed, s.Method),
		document: document{Model: p.Family, Seed: &s.Seed, Sampler: string(s.Method), Calibration: quantities},
		Verdict: report.Verdict{
			Trusted: float64(worst.P) >= limit, Headline: "Calibrated: the ranks are uniform.",
			Reason: fmt.Sprintf("The least even are those of %s, with p = %.2g; the limit is %.1g.", worst.Name, worst.P, limit),
		},
	}
	if !o.Verdict.Trusted {
		o.Verdict.Headline = "Not calibrated: the sampler, or the model's own simulation, is wrong."
	}
	o.sections = func() []report.Section {
		const mostFigures = 12
		section := report.Section{Title: "Ranks", Small: true, Tables: o.tables, Text: []string{
			"Each true value was ranked among 99 draws. A slope means bias, a U means too narrow a posterior, and a hump too wide a one.",
		}}
		leastEven := slices.SortedStableFunc(slices.Values(quantities), func(a, b calibrationDoc) int { return cmp.Compare(a.P, b.P) })
		for _, q := range leastEven[:min(len(leastEven), mostFigures)] {
			section.Figures = append(section.Figures, q.figure())
		}
		return []report.Section{section}
	}
	return o
}

func (c calibrationDoc) figure() models.Figure {
	counts, expected := c.histogram()
	return models.Figure{
		Key: "calibration-" + c.Name, Title: c.Name, X: models.Axis{Label: "Rank of the true value"}, Y: models.Axis{Label: "Cases"},
		Layers: []models.Layer{
			{Mark: models.Bars, X: models.Span{Max: rankedDraws + 1, Cells: len(counts)}.Edges(), Y: counts},
			{Mark: models.HorizontalRules, Role: models.Reference, Y: []float64{expected}},
		},
	}
}
