package diagnostics

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/parallel"
	"github.com/mcmc/mcmc/internal/vec"
)

// A LogLik gives the log-likelihood of each observation at each draw, on demand: the whole matrix is never held.
type LogLik struct {
	// Draws is the number of draws in each chain.
	Chains, Draws, Observations int
	// NewReader is called once by each goroutine that reads. A reader fills dst with the log-likelihoods of
	// observations first, first+1, ... at one draw. Draws count from 0, chain after chain.
	NewReader func() func(dst []float64, draw, first int)
	// Held, in place of NewReader, is a matrix that is in memory already: the draws of each observation, chain after chain.
	Held [][]float64
}

// Thinned returns l with at most some number of draws in each chain, at even steps. A matrix that is held stays whole.
func (l LogLik) Thinned(most int) LogLik {
	if l.Held != nil {
		return l
	}
	step := (l.Draws-1)/max(most, 1) + 1
	thinned := LogLik{Chains: l.Chains, Draws: l.Draws / step, Observations: l.Observations}
	thinned.NewReader = func() func(dst []float64, draw, first int) {
		read := l.NewReader()
		return func(dst []float64, draw, first int) {
			read(dst, draw/thinned.Draws*l.Draws+draw%thinned.Draws*step, first)
		}
	}
	return thinned
}

const (
	blockWidth  = 64      // observations in a block: enough to hide the fixed cost of a read
	blockValues = 1 << 22 // values in a block, unless one observation has more
	heldValues  = 1 << 23 // values in the blocks of all goroutines, though two may always work
	tileHeight  = 8       // draws that are transposed together, to fill a cache line
)

var errNothingToPredict = errors.New("predictive accuracy needs at least one observation and two draws")

// A blocking cuts observations into blocks of even width. It ignores the number of cores, as results must.
type blocking struct {
	observations, count int
	cores               int // as many as memory allows
}

func newBlocking(observations, draws int) blocking {
	width := max(1, min(blockWidth, blockValues/draws))
	return blocking{observations, (observations + width - 1) / width, max(2, heldValues/(width*draws))}
}

// span returns the first observation of block i and the number in it.
func (b blocking) span(i int) (first, width int) {
	first = i * b.observations / b.count
	return first, (i+1)*b.observations/b.count - first
}

// A block holds the log-likelihoods of a few observations, one observation after another.
type block struct {
	source LogLik
	reader func(dst []float64, draw, first int)
	tile   [tileHeight][blockWidth]float64

	height int
	values []float64
}

func (l LogLik) newBlock() *block {
	if l.Held != nil {
		return &block{source: l}
	}
	return &block{source: l, reader: l.NewReader()}
}

func (b *block) column(i int) []float64 { return b.values[i*b.height : (i+1)*b.height] }

// read fills the block from the given draws, and refuses values too wild to have a variance.
func (b *block) read(ctx context.Context, draws []int, first, width int) (err error) {
	defer parallel.Recover(&err)
	b.height, b.values = len(draws), resize(b.values, width*len(draws))
	if err := b.fill(ctx, draws, first, width); err != nil {
		return err
	}
	if vec.Finite(vec.Dot(b.values, b.values)) {
		return nil
	}
	at := slices.IndexFunc(b.values, func(x float64) bool { return !(math.Abs(x) < 1e100) })
	draw := draws[at%b.height]
	return fmt.Errorf("observation %d has a log-likelihood of %g at draw %d of chain %d",
		first+at/b.height+1, b.values[at], draw%b.source.Draws+1, draw/b.source.Draws+1)
}

func (b *block) fill(ctx context.Context, draws []int, first, width int) error {
	if b.source.Held != nil {
		for i, held := range b.source.Held[first:][:width] {
			column := b.column(i)
			for k, draw := range draws {
				column[k] = held[draw]
			}
		}
		return ctx.Err()
	}
	for top := 0; top < len(draws); top += tileHeight {
		if err := ctx.Err(); err != nil {
			return err
		}
		rows := draws[top:min(top+tileHeight, len(draws))]
		for r, draw := range rows {
			b.reader(b.tile[r][:width], draw, first)
		}
		for i := range width {
			dst := b.values[i*len(draws)+top:][:len(rows)]
			for r := range dst {
				dst[r] = b.tile[r%tileHeight][i%blockWidth]
			}
		}
	}
	return nil
}

// splitOrder lists the draws in the order of split.
func (l LogLik) splitOrder() []int {
	chains := make([][]int, l.Chains)
	for c := range chains {
		chains[c] = make([]int, l.Draws)
		for i := range chains[c] {
			chains[c][i] = c*l.Draws + i
		}
	}
	return split(nil, chains)
}
