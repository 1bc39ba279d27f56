package sampler

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/models"
)

// newKernel returns the general sampler of one chain, or of its part in one factor of the model.
func newKernel(ctx context.Context, p part, options Options, rng *rand.Rand) (models.Kernel, error) {
	if options.Method == NUTS {
		return nil, errors.New("NUTS is not available")
	}
	w := &walker{target: newTarget(ctx, p.model, rng), part: p, method: options.Method, warmup: options.Warmup}
	w.state, w.power = w.newStates(1)[0], options.power
	if w.method == Auto && w.dimension() > maxPopulationDimension {
		w.method = Slice
	}
	return w, nil
}

// alwaysNUTS reports whether every chain is sure to sample with NUTS alone, whatever its warm-up measures.
// Only then do draws have NUTS's statistics, since all chains must have the same columns.
func alwaysNUTS(_ models.Model, options Options) bool { return options.Method == NUTS }

// A kernel is a Markov transition that leaves its target's density invariant, once it has been tuned.
type kernel interface {
	// adapt does a small part of the tuning, and reports whether that was the last.
	adapt(*state) (done bool)
	step(*state)
	persist(*snapshot.Codec)
	String() string
}

// The phases of a walker.
const (
	unplaced = iota
	seeking
	placed
)

// A walker is a [models.Kernel] that finds a place to start, tunes a kernel there, and then freezes it.
type walker struct {
	*target
	part   part
	method Method
	warmup int

	phase int
	// While seeking, a walker has one of these two.
	search     *search
	population *population

	state  state
	kernel kernel
}

func (w *walker) Warm() (done bool, err error) {
	if w.phase == placed {
		done = w.kernel.adapt(&w.state)
		return done, w.err
	}
	found, err := w.seek()
	if found && err == nil {
		w.phase = placed
		w.chooseKernel()
	}
	return false, err
}

// seek goes a little toward a place to start. Local kernels cannot leave a minor mode, so unless
// they are told where to start, they too set out from a tempered population.
func (w *walker) seek() (found bool, err error) {
	switch {
	case w.method != Auto && w.part.start != nil:
		return true, w.place(&w.state, w.part.start)
	case w.phase == unplaced:
		w.phase = seeking
		w.chooseSearch()
	case w.search != nil:
		if found, err = w.search.advance([]state{w.state}); found {
			w.beta = 1
			w.evaluate(&w.state)
		}
	default:
		if found, err = w.population.advance(); found {
			w.state.copyFrom(&w.population.states[w.rng.IntN(len(w.population.states))])
			if math.IsInf(w.state.density, -1) {
				err = errors.New("the model's subsamples allow points that its whole data rule out")
			}
		}
	}
	return found, err
}

func (w *walker) chooseSearch() {
	if w.dimension() > maxPopulationDimension {
		w.search = newSearch(w.target, nil)
	} else {
		w.population = newPopulation(w.target, w.part)
	}
}

func (w *walker) chooseKernel() {
	switch dim := w.dimension(); w.method {
	case Auto:
		w.warmup = cmp.Or(w.warmup, 600+100*dim)
		w.kernel = newBlend(w.population, w.warmup)
	case Metropolis:
		w.warmup = cmp.Or(w.warmup, 2000+min(100*dim*dim, 100_000))
		w.kernel = newMetropolis(w.target, w.warmup)
	default:
		w.warmup = cmp.Or(w.warmup, 500)
		w.kernel = newSlicer(w.target, w.warmup)
	}
	w.search, w.population = nil, nil
}

func (w *walker) Step(dst []float64) (models.Transition, error) {
	w.kernel.step(&w.state)
	copy(dst, w.state.x)
	return models.Transition{Prior: w.state.prior, Likelihood: w.state.likelihood / w.power}, w.err
}

func (w *walker) String() string { return w.kernel.String() }

func (w *walker) audit() audit {
	a := audit{warmup: w.warmup, evaluations: w.evaluations, faults: w.faults.count}
	if a.faults > 0 {
		a.firstFault = models.FormatPoint(w.params, w.faults.first)
	}
	return a
}

func (w *walker) MarshalBinary() ([]byte, error)    { return snapshot.Save(w.persist) }
func (w *walker) UnmarshalBinary(data []byte) error { return snapshot.Load(data, w.persist) }

func (w *walker) persist(c *snapshot.Codec) {
	if c.Ints(&w.phase); c.Loading() && w.phase != unplaced {
		if w.chooseSearch(); w.phase == placed {
			w.chooseKernel()
		}
	}
	switch {
	case w.kernel != nil:
		w.kernel.persist(c)
	case w.search != nil:
		w.search.persist(c)
	case w.population != nil:
		w.population.persist(c)
	}
	w.target.persist(c)
	w.state.persist(c)
}
