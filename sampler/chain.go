package sampler

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/mcmc/mcmc/internal/parallel"
	"github.com/mcmc/mcmc/models"
)

// A chain holds its kernels and the draws that they have made.
type chain struct {
	*run
	id      int
	journal Journal
	// Reports have a stream of their own, so that what is reported does not change the chain.
	source, reportSource *rand.PCG
	reporter             models.Reporter
	reportRand           *rand.Rand

	members []member
	// warmed counts the members that are tuned, and steps those made toward the next draw.
	warmed, steps int
	// divergent says that one of those steps was.
	divergent bool
	planned   int
	tally     tally
	// earlier is the account of the chain before it lost its state, if it did.
	earlier Account

	point, row []float64
	held       held
	// unsaved is set if the chain has moved since it was last saved.
	unsaved bool
	saved   time.Time
}

// A member is a kernel with its share of the chain's point.
type member struct {
	models.Kernel
	point  []float64
	warmup int
}

func (r *run) newChains() (chains []*chain) {
	for i, id := range r.options.ChainIDs() {
		c := &chain{run: r, id: id - 1, held: newHeld(r.layout), row: make([]float64, r.layout.Width()), point: make([]float64, len(r.layout.coordinates))}
		if r.options.Journals != nil {
			c.journal = r.options.Journals[i]
		}
		chains = append(chains, c)
	}
	return chains
}

func (c *chain) guard(work func(*chain) error) (err error) {
	defer parallel.Recover(&err)
	return work(c)
}

// start gives the chain new random streams and kernels. It may have draws from a state that is lost.
func (c *chain) start(ctx context.Context, drawsBefore int) error {
	c.source = newSource(c.options.Seed, uint64(c.id), 0, uint64(drawsBefore))
	c.reportSource = newSource(c.options.Seed, uint64(c.id), 1, uint64(drawsBefore))
	c.members, c.warmed, c.steps, c.divergent, c.planned, c.tally = nil, 0, 0, false, 0, tally{}
	model, rng := models.Private(c.model), rand.New(c.source)
	if reporter, ok := model.(models.Reporter); ok && reporter.Reported() != nil {
		c.reporter, c.reportRand = reporter, rand.New(c.reportSource)
	}

	if own, err := c.ownKernel(model, c.options.Start, rng); own != nil || err != nil {
		c.members = []member{{Kernel: own, point: c.point}}
		return err
	}
	start, err := startOf(model, c.options.Start, rng)
	if err != nil {
		return err
	}
	rest := c.point
	for _, p := range startingAt(c.parts, start) {
		kernel, err := c.kernelOf(ctx, p, rng)
		if err != nil {
			return err
		}
		n := models.Dimension(p.model.Params())
		c.members, rest = append(c.members, member{Kernel: kernel, point: rest[:n]}), rest[n:]
	}
	return nil
}

func (c *chain) kernelOf(ctx context.Context, p part, rng *rand.Rand) (kernel models.Kernel, err error) {
	if len(c.parts) > 1 {
		factor := models.Private(p.model)
		if kernel, err = c.ownKernel(factor, p.start, rng); kernel != nil || err != nil {
			return kernel, err
		}
		if p.start, err = startOf(factor, p.start, rng); err != nil {
			return nil, err
		}
	}
	return newKernel(ctx, p, c.options, rng)
}

// ownKernel returns nil unless the model has a kernel that the run should use.
func (c *chain) ownKernel(model models.Model, start []float64, rng *rand.Rand) (models.Kernel, error) {
	if stepper, ok := model.(models.Stepper); ok && c.options.Method == Auto {
		return stepper.NewKernel(models.KernelSettings{Chain: c.id, Power: c.options.power, Warmup: c.options.Warmup, Start: start}, rng)
	}
	return nil, nil
}

// startOf returns the given point, or else the model's own, or else nil.
func startOf(model models.Model, given []float64, rng *rand.Rand) ([]float64, error) {
	starter, ok := model.(models.Starter)
	if !ok || given != nil {
		return given, nil
	}
	start := make([]float64, models.Dimension(model.Params()))
	return start, starter.Start(start, rng)
}

// extend makes draws until there are planned of them, warming up first if need be.
func (c *chain) extend(ctx context.Context, planned int) error {
	c.planned = planned
	c.held.reserve(planned)
	c.report()
	for c.held.seen < planned && ctx.Err() == nil {
		if err := c.inTurn(func() error { return c.advance(ctx) }); err != nil {
			return err
		}
	}
	return errors.Join(c.inTurn(c.save), ctx.Err())
}

// inTurn does some work that may call the model.
func (c *chain) inTurn(work func() error) error {
	if c.turn != nil {
		c.turn.Lock()
		defer c.turn.Unlock()
	}
	return work()
}

// advance calls the kernels for one turn, which a checkpoint ends early.
func (c *chain) advance(ctx context.Context) (err error) {
	const callsInTurn = 64
	for range callsInTurn {
		if c.warmed < len(c.members) {
			err = c.warm()
		} else {
			err = c.step()
		}
		// A kernel that fails may be halfway through a step, so its state is not saved.
		if c.unsaved = true; err != nil || c.held.seen == c.planned || ctx.Err() != nil {
			return err
		}
		if c.journal != nil && time.Since(c.saved) >= c.options.CheckpointEvery {
			return c.save()
		}
	}
	return nil
}

func (c *chain) report() {
	if c.options.OnProgress != nil {
		c.options.OnProgress(Progress{c.id, c.held.seen, c.planned})
	}
}

func (c *chain) warm() error {
	m := &c.members[c.warmed]
	done, err := m.Warm()
	if m.warmup++; !done || err != nil {
		return err
	}
	if c.warmed++; c.warmed < len(c.members) {
		return nil
	}
	c.unsaved = true
	return c.save()
}

// step moves every member, and keeps a draw if one is due.
func (c *chain) step() error {
	var all models.Transition
	for i := range c.members {
		t, err := c.members[i].Step(c.members[i].point)
		if err != nil {
			return err
		}
		all.Prior, all.Likelihood, all.Divergent = all.Prior+t.Prior, all.Likelihood+t.Likelihood, all.Divergent || t.Divergent
		if t.Trajectory.Leapfrogs > 0 {
			join(&all.Trajectory, t.Trajectory, len(c.members))
		}
	}
	c.tally.add(&all)
	if c.steps, c.divergent = c.steps+1, c.divergent || all.Divergent; c.steps < c.options.Thin {
		return nil
	}
	all.Divergent, c.steps, c.divergent = c.divergent, 0, false
	return c.keep(&all)
}

// join adds one factor's trajectory to that of the whole, which has some number of factors.
func join(whole *models.Trajectory, t models.Trajectory, factors int) {
	whole.Acceptance += t.Acceptance / float64(factors)
	whole.StepSize, whole.Depth = min(cmp.Or(whole.StepSize, t.StepSize), t.StepSize), max(whole.Depth, t.Depth)
	whole.Leapfrogs += t.Leapfrogs
	whole.Energy += t.Energy
}

func (c *chain) keep(t *models.Transition) error {
	c.layout.describe(c.row, t)
	values := c.row[len(c.layout.Statistics):]
	if c.reporter != nil {
		c.reporter.Report(values[:c.layout.Reported], c.point, c.reportRand)
	}
	for i, place := range c.layout.coordinates {
		values[place] = c.point[i]
	}
	if c.journal != nil {
		if err := c.journal.Write(c.row, c.point); err != nil {
			return err
		}
	}
	c.held.add(c.row, t.Likelihood)
	// Slow chains report every draw, for as long as that shows.
	if done := c.held.seen; done < 256 || done%(1+c.planned/1024) == 0 || done == c.planned {
		c.report()
	}
	return nil
}
