package sampler

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models"
)

// A part is a model, or one of its independent factors, with what all chains share of it.
type part struct {
	model      models.Model
	start      []float64
	subsamples []subsample
}

func split(model models.Model, start []float64) (parts []part) {
	for _, factor := range models.Factors(model) {
		p := part{model: factor.Model, subsamples: subsamples(factor.Model)}
		if n := models.Dimension(factor.Model.Params()); start != nil {
			p.start, start = start[:n], start[n:]
		}
		parts = append(parts, p)
	}
	return parts
}

// NewRand returns random stream number id of a seed. Chains take theirs from zero up.
func NewRand(seed, id uint64) *rand.Rand {
	// ChaCha8 spreads small, similar keys over the whole state of the quicker PCG.
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], id)
	spreader := rand.NewChaCha8(key)
	return rand.New(rand.NewPCG(spreader.Uint64(), spreader.Uint64()))
}

// A chain holds its walkers and the draws that they have made.
type chain struct {
	id      int
	walkers []*walker
	// columns has one slice for each coordinate, then the log density and the log likelihood.
	columns [][]float64
}

func (c *chain) length() int { return len(c.columns[0]) }

// extend makes draws until there are planned of them, warming up first if need be.
func (c *chain) extend(ctx context.Context, parts []part, planned int, options Options) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the model panicked: %v", cause)
		}
	}()
	if c.walkers == nil {
		if options.OnProgress != nil {
			options.OnProgress(Progress{c.id, 0, planned})
		}
		rng := NewRand(options.Seed, uint64(c.id))
		for _, p := range parts {
			w, err := warmUp(newTarget(ctx, p.model, rng), p, options)
			if err != nil {
				return err
			}
			c.walkers = append(c.walkers, w)
		}
	}
	for i, column := range c.columns {
		c.columns[i] = slices.Grow(column, planned-len(column))
	}
	row := make([]float64, len(c.columns))
	for done := c.length() + 1; done <= planned; done++ {
		if err := c.draw(row); err != nil {
			return err
		}
		if options.OnDraw != nil {
			if err := options.OnDraw(c.id, row[:len(row)-2], row[len(row)-2]); err != nil {
				return err
			}
		}
		for i, value := range row {
			c.columns[i] = append(c.columns[i], value)
		}
		if options.OnProgress != nil && (done%256 == 1 || done == planned) {
			options.OnProgress(Progress{c.id, done, planned})
		}
	}
	return nil
}

func (c *chain) draw(row []float64) error {
	var prior, likelihood float64
	for _, w := range c.walkers {
		if w.kernel.step(&w.state); w.failure() != nil {
			return w.failure()
		}
		row = row[copy(row, w.state.x):]
		prior, likelihood = prior+w.state.prior, likelihood+w.state.likelihood
	}
	row[0], row[1] = prior+likelihood, likelihood
	return nil
}
