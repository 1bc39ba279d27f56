package sampler

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/internal/mixture"
	"github.com/mcmc/mcmc/internal/nuts"
	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/models"
)

// newKernel returns the general sampler of one chain, or of its part in one factor of the model.
func newKernel(ctx context.Context, p part, options Options, rng *rand.Rand) (models.Kernel, error) {
	if options.Method == NUTS {
		if err := checkNUTS(p.model); err != nil {
			return nil, err
		}
	}
	w := &walker{target: newTarget(ctx, p.model, rng), part: p, options: options, method: firstChoice(p.model, options)}
	w.state, w.power = w.newStates(1)[0], options.power
	// Local kernels cannot leave a minor mode, so unless they are told where to start, they too look for all the modes.
	switch small := w.dimension() <= maxPopulationDimension; {
	case w.method != Auto && p.start != nil:
		w.enter(placing)
	case small && scoutable(w.model, p.start), !small && w.method == NUTS && w.dimension() <= maxScoutedDimension:
		w.enter(scouting)
	case small:
		w.enter(tempering)
	default:
		w.enter(searching)
	}
	return w, nil
}

// A kernel is a Markov transition that leaves its target's density invariant, once it has been tuned.
type kernel interface {
	// adapt does a small part of the tuning, and reports whether that was the last.
	adapt(*state) (done bool)
	step(*state)
	persist(*snapshot.Codec)
	String() string
}

// The phases of a walker. It sets out in one of the first four.
const (
	placing   = iota // at the point that it was given
	searching        // for any point of positive density
	scouting         // for peaks
	tempering        // a population from far and wide
	weighing         // a population drawn around the peaks
	placed           // with a kernel
)

// A walker is a [models.Kernel] that finds a place to start, tunes a kernel there, and then freezes it.
type walker struct {
	*target
	part    part
	options Options

	// A phase uses one of these, or none.
	phase      int
	search     *search
	scout      *scout
	population *population
	// peaks covers the modes that the scout found, of which there are so many. Normal says that it covers them well.
	peaks  *mixture.Mixture
	modes  int
	normal bool

	// The kernel is a blend, or a local kernel of some method, or both.
	kernel, local kernel
	blend         *blend
	method        Method
	// final says that the method is not to be reconsidered.
	final bool
	// doubt is a reason not to trust the chain, whatever its draws look like.
	doubt string

	state state
}

func (w *walker) enter(phase int) {
	w.phase, w.search, w.scout, w.population = phase, nil, nil, nil
	switch w.beta = 1; phase {
	case searching:
		w.search = newNearSearch(w.target)
	case scouting:
		w.scout = newScout(w.target, w.part.start)
	case tempering:
		w.population = newPopulation(w.target, w.part.model, w.part.subsamples, newSearch(w.target, w.part.start))
	case weighing:
		w.population = newPopulation(w.target, w.part.model, nil, newSearchFrom(w.target, fromMixture{w.target, w.peaks}))
	}
}

func (w *walker) Warm() (done bool, err error) {
	switch w.phase {
	case placing:
		err = w.place(&w.state, w.part.start)
		w.settle()
	case searching:
		if done, err = w.search.advance([]state{w.state}); done {
			w.beta = 1
			w.evaluate(&w.state)
			w.settle()
		}
	case scouting:
		if done, err = w.scout.explore(); done {
			w.followScout()
		}
	case tempering, weighing:
		err = w.temper()
	default:
		done = w.kernel.adapt(&w.state)
		if w.err != nil && w.options.Method == Auto && w.method == Slice && w.blend != nil {
			// The user did not ask for slices, so their failure only casts doubt on what the jumps give.
			w.doubt, w.err, w.method, w.local = w.err.Error(), nil, Auto, nil
			w.settle()
			return true, nil
		}
		done = done && w.err == nil && !w.reconsider()
		return done, w.err
	}
	return false, err
}

func (w *walker) followScout() {
	var sure bool
	w.peaks, w.modes, sure = w.scout.findings()
	w.normal, w.refusals = sure && w.scout.seemsNormal(), 0
	switch small := w.dimension() <= maxPopulationDimension; {
	case small && sure:
		w.enter(weighing)
	case small:
		w.enter(tempering)
	case w.modes > 1:
		// Any mode is as likely a start as another, so that the chains disagree if their jumps fail.
		copy(w.state.u, w.scout.notable()[w.rng.IntN(w.modes)].centre)
		w.evaluate(&w.state)
		w.blend = onlyJumps(newJump(w.target))
		w.blend.jump.use(w.peaks)
		w.settle()
	default:
		w.enter(searching)
	}
}

// weighPeaks tests the peaks by a population that was just drawn around them, and reports whether to go on with it.
func (w *walker) weighPeaks() bool {
	const usable, good = 0.25, 0.5
	efficiency := w.population.efficiency()
	if w.normal = w.normal && efficiency >= good; efficiency >= usable {
		return true
	}
	suitsNUTS := w.method == NUTS || w.method == Auto && w.dimension() > fewDimensions
	if suitsNUTS && w.modes == 1 && w.refusals == 0 && hasGradient(w.model, w.power) {
		w.method = NUTS
		w.enter(searching)
	} else {
		w.enter(tempering)
	}
	return false
}

func (w *walker) temper() error {
	p := w.population
	if w.phase == weighing && p.task == reweighting && p.stage == 0 && !w.weighPeaks() {
		return nil
	}
	if done, err := p.advance(); !done || err != nil {
		return err
	}
	if w.state.copyFrom(&p.states[w.rng.IntN(len(p.states))]); math.IsInf(w.state.density, -1) {
		return errors.New("the model's subsamples allow points that its whole data rule out")
	}
	if w.modes > 1 || w.modes == 1 && w.phase == tempering {
		p.remember(w.peaks)
		w.state.proposal = math.NaN()
	}
	if w.method == Auto {
		w.blend = w.newBlend()
	} else if w.modes > 1 || p.isDivided(&w.state) {
		w.blend = onlyJumps(p.jump)
	}
	w.settle()
	return nil
}

// settle gives the walker the kernel of its method.
func (w *walker) settle() {
	switch w.method {
	case Metropolis:
		w.local = newMetropolis(w.target, w.warmup())
	case Slice:
		w.local = newSlicer(w.target, w.warmup())
	case NUTS:
		accept := nuts.DefaultAccept
		if w.modes > 0 && !w.normal && w.dimension() <= maxPopulationDimension {
			accept = waryAccept
		}
		w.local = newHamiltonian(w.target, w.warmup(), accept)
	}
	switch {
	case w.local == nil:
		w.kernel = w.blend
	case w.blend == nil:
		w.kernel = w.local
	default:
		w.kernel = &hopper{w.local, w.blend, w.localShare(), w.modes > 1 || w.options.Method != Auto}
	}
	w.peaks = nil
	w.enter(placed)
}

func (w *walker) Step(dst []float64) (models.Transition, error) {
	w.kernel.step(&w.state)
	copy(dst, w.state.x)
	t := models.Transition{Prior: w.state.prior, Likelihood: w.state.likelihood / w.power}
	if h, ok := w.local.(*hamiltonian); ok {
		h.describe(&t)
	}
	return t, w.err
}

func (w *walker) String() string { return w.kernel.String() }

// Adaptation implements [models.Hamiltonian].
func (w *walker) Adaptation() *models.Adaptation {
	h, ok := w.local.(*hamiltonian)
	if !ok {
		return nil
	}
	return &models.Adaptation{StepSize: h.chain.StepSize, MaxDepth: nuts.MaxDepth, InverseMetric: h.chain.InverseMetric()}
}

func (w *walker) audit() audit {
	a := audit{warmup: w.warmup(), doubt: w.doubt, tailed: w.blend != nil && !w.jumpsSuffice(), evaluations: w.evaluations, faults: w.faults.count}
	if a.faults > 0 {
		a.firstFault = models.FormatPoint(w.params, w.faults.first)
	}
	return a
}

func (w *walker) MarshalBinary() ([]byte, error)    { return snapshot.Save(w.persist) }
func (w *walker) UnmarshalBinary(data []byte) error { return snapshot.Load(data, w.persist) }

func (w *walker) persist(c *snapshot.Codec) {
	method, blended := slices.Index(Methods(), w.method), w.blend != nil
	c.Ints(&w.phase, &method, &w.modes)
	c.Bool(&w.normal)
	c.Bool(&w.final)
	c.Bool(&blended)
	c.Text(&w.doubt)
	snapshot.Pointer(c, &w.peaks, (*mixture.Mixture).Persist)
	if c.Loading() {
		w.method = Methods()[min(uint(method), uint(len(Methods())-1))]
		w.rebuild(blended)
	}
	switch {
	case w.kernel != nil:
		w.kernel.persist(c)
	case w.search != nil:
		w.search.persist(c)
	case w.scout != nil:
		w.scout.persist(c)
	case w.population != nil:
		w.population.persist(c)
	}
	w.target.persist(c)
	w.state.persist(c)
}

// rebuild makes the parts that the walker's phase uses, for saved state to fill.
func (w *walker) rebuild(blended bool) {
	if w.phase != placed {
		w.enter(w.phase)
		return
	}
	if blended && w.method == Auto {
		w.enter(tempering)
		w.blend = w.newBlend()
	} else if blended {
		w.blend = onlyJumps(newJump(w.target))
	}
	w.settle()
}
