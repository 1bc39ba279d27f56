package job

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/parallel"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// The limits on the number of cases in a calibration, and of the tasks that share them.
const (
	FewestCases = 20
	MostCases   = 1_000_000
	MostTasks   = 10_000
)

// rankedDraws is how many draws a true value is ranked among, which gives 100 possible ranks.
const rankedDraws = 99

// Calibrate checks a sampler by simulation-based calibration (Talts and others, 2018). For each case it draws
// parameters from the prior and data from them. A right sampler ranks those parameters uniformly among its draws.
//
// The cases are dealt out to some number of tasks. With a ChainID it does only that task, in a folder that the others share.
func Calibrate(ctx context.Context, p Problem, s Sampling, cases, tasks int, to Destination) (*Outcome, error) {
	_, draws := p.Model.(models.PriorSampler)
	if _, simulates := p.Model.(models.Simulator); !draws || !simulates || p.observations() == 0 {
		return nil, fmt.Errorf("%s cannot draw parameters from its prior and data from its likelihood, which calibration needs", p)
	}
	plan := p.plan("check", Criteria{})
	s.record(&plan.Run)
	plan.Run.Cases, plan.Run.CaseChains, plan.Run.Tasks = cases, s.Chains, tasks
	return to.share(plan, s.ChainID, func(folder *runfolder.Folder) (*Outcome, error) { return s.calibrate(ctx, p, cases, tasks, folder) })
}

// rankedNames lists what is ranked. The likelihood is, since a sampler that ignored the data would pass on parameters alone.
func (p Problem) rankedNames() []string {
	return append(models.Names(p.Model.Params()), "log likelihood")
}

// calibrate does the cases of its tasks that the folder, which may be nil, does not hold yet.
func (s Sampling) calibrate(ctx context.Context, p Problem, cases, tasks int, folder *runfolder.Folder) (*Outcome, error) {
	done, todo := make([]runfolder.Case, cases), []int{}
	for task := 1; task <= tasks; task++ {
		if s.ChainID != 0 && s.ChainID != task {
			continue
		}
		if folder != nil {
			saved, err := folder.ResumeCases(task, len(p.rankedNames()))
			if err != nil {
				return nil, err
			}
			place(done, saved)
		}
		for c := task - 1; c < cases; c += tasks {
			if done[c].Ranks == nil {
				todo = append(todo, c)
			}
		}
	}
	err := s.rankCases(ctx, p, todo, func(c runfolder.Case) error {
		if done[c.Number-1] = c; folder == nil {
			return nil
		}
		return folder.AddCase((c.Number-1)%tasks+1, c)
	})
	if err != nil {
		return nil, err
	}
	if s.ChainID > 0 {
		var lacking string
		if done, lacking, err = savedCases(p, folder); err != nil {
			return nil, err
		} else if lacking != "" {
			return nil, Pending{fmt.Sprintf("Task %d of %d is done. In %s, %s.", s.ChainID, tasks, folder.Path(""), lacking)}
		}
	}
	return calibrated(p, s, done), nil
}

func place(all, some []runfolder.Case) {
	for _, c := range some {
		all[c.Number-1] = c
	}
}

// savedCases returns the cases that a folder holds, in order, and names the tasks that lack any.
func savedCases(p Problem, folder *runfolder.Folder) (cases []runfolder.Case, lacking string, err error) {
	m := folder.Manifest
	if m.Tasks == 0 {
		return nil, "", fmt.Errorf("%s holds no ranks", folder.Path(""))
	}
	cases = make([]runfolder.Case, m.Cases)
	for task := 1; task <= m.Tasks; task++ {
		saved, err := folder.ReadCases(task, len(p.rankedNames()))
		if err != nil {
			return nil, "", err
		}
		place(cases, saved)
	}
	done, wanted := make([]int, m.Tasks), make([]int, m.Tasks)
	for c := range cases {
		if wanted[c%m.Tasks]++; cases[c].Ranks != nil {
			done[c%m.Tasks]++
		}
	}
	return slices.DeleteFunc(cases, func(c runfolder.Case) bool { return c.Ranks == nil }), runfolder.Lacking("task", "cases", done, wanted), nil
}

func (s Sampling) savedCalibration(p Problem, folder *runfolder.Folder) (*Outcome, error) {
	cases, lacking, err := savedCases(p, folder)
	if err != nil {
		return nil, err
	} else if len(cases) < FewestCases {
		return nil, fmt.Errorf("%s holds %s, and it takes %d to judge: %s", folder.Path(""), count(len(cases), "case"), FewestCases, lacking)
	}
	o := calibrated(p, s, cases)
	o.lacks(folder, lacking)
	return o, nil
}

// rankCases does some cases on all cores, and passes them to keep one at a time.
func (s Sampling) rankCases(ctx context.Context, p Problem, todo []int, keep func(runfolder.Case) error) error {
	var turn sync.Mutex
	progress := sampler.Progress{Planned: len(todo)}
	err := parallel.Each(models.Workers(p.Model), len(todo), func(i int) error {
		c, err := s.rankCase(ctx, p, todo[i])
		if err != nil {
			return fmt.Errorf("case %d: %w", c.Number, err)
		}
		turn.Lock()
		defer turn.Unlock()
		if progress.Done++; s.OnProgress != nil {
			s.OnProgress(progress)
		}
		return keep(c)
	})
	return cmp.Or(ctx.Err(), err)
}

// rankCase does one case. Its result depends only on the seed and the case's index.
func (s Sampling) rankCase(ctx context.Context, p Problem, index int) (c runfolder.Case, err error) {
	c.Number = index + 1
	rng, model := sampler.NewRand(s.Seed, uint64(index)), models.Private(p.Model)
	truth := make([]float64, models.Dimension(model.Params()))
	model.(models.PriorSampler).DrawPrior(truth, rng)
	if model, err = model.(models.Simulator).Simulate(truth, p.observations(), rng); err != nil {
		return c, err
	}
	options := s.options()
	options.Seed, options.ChainID, options.OnProgress = rng.Uint64(), 0, nil
	options.Targets = diagnostics.Targets{RHat: 1.05, ESS: 2 * rankedDraws}
	result, err := sampler.Run(ctx, model, options)
	if err != nil {
		return c, err
	}
	_, likelihood := model.LogDensity(truth)
	truth, c.Converged = append(truth, likelihood), result.Verdict.Converged
	for i, draws := range slices.Concat(result.Coordinates, []diagnostics.Draws{result.LogLikelihood}) {
		c.Ranks = append(c.Ranks, rank(truth[i], slices.Concat(draws...), rng))
	}
	return c, nil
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
