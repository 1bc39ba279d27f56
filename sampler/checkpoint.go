package sampler

import (
	"context"
	"math"
	"time"

	"github.com/mcmc/mcmc/internal/snapshot"
)

// A Journal keeps one chain outside memory. An error from any method ends the run.
type Journal interface {
	// Resume returns the last checkpoint, or the zero one if there is none. It passes the rows
	// that were written before that checkpoint to replay, and forgets any later ones.
	Resume(replay func(row []float64)) (Checkpoint, error)

	// Write adds a draw: its row, as the run's [Layout] has it, and its point. It may keep neither.
	Write(row, point []float64) error

	// Save records a checkpoint that follows all the rows so far. One always comes between warm-up and the first row.
	Save(Checkpoint) error
}

// A Checkpoint is all that a chain needs in order to go on, apart from its draws.
type Checkpoint struct {
	Account Account
	// State is only for the same model, options and version of this package. A chain that has draws
	// but no state that fits warms up again, with new random numbers, and says so in its account.
	State []byte
}

// open readies the chain, where its journal left off.
func (c *chain) open(ctx context.Context) (err error) {
	var last Checkpoint
	if c.journal != nil {
		if last, err = c.journal.Resume(func(row []float64) { c.held.add(row, math.NaN()) }); err != nil {
			return err
		}
	}
	c.saved = time.Now()
	if last.State != nil {
		if err := c.start(ctx, 0); err != nil {
			return err
		}
		if c.guard(func(c *chain) error { return snapshot.Load(last.State, c.persist) }) == nil {
			c.earlier.RestartedAt = last.Account.RestartedAt
			return nil
		}
	}
	if err := c.start(ctx, c.held.seen); err != nil || c.held.seen == 0 {
		return err
	}
	c.earlier, c.tally.divergences = last.Account, last.Account.Divergences
	c.earlier.RestartedAt = c.held.seen
	return nil
}

// save writes a checkpoint, if there is a journal and anything new to tell it.
func (c *chain) save() error {
	if c.journal == nil || !c.unsaved {
		return nil
	}
	state, err := snapshot.Save(c.persist)
	if err == nil {
		err = c.journal.Save(Checkpoint{c.account(), state})
	}
	c.unsaved, c.saved = false, time.Now()
	return err
}

func (c *chain) persist(codec *snapshot.Codec) {
	codec.Ints(&c.warmed, &c.steps, &c.planned)
	codec.Bool(&c.divergent)
	c.tally.persist(codec)
	for i := range c.members {
		codec.Ints(&c.members[i].warmup)
		codec.Binary(c.members[i].Kernel)
	}
	// The streams come last, in case restoring a kernel draws from them.
	codec.Binary(c.source)
	codec.Binary(c.reportSource)
}
