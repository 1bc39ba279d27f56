package sampler

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// A walker is a kernel with its place: one chain, or its part in one factor of the model.
type walker struct {
	*target
	kernel kernel
	state  state
	// description says what warm-up settled on.
	description string
	iterations  int
}

// warmUp finds a place to start and tunes a kernel, which it then freezes.
func warmUp(t *target, p part, options Options) (*walker, error) {
	w := &walker{target: t, state: t.newStates(1)[0]}
	t.power = options.power
	method, dim := options.Method, t.dimension()
	if method == Auto && dim > maxPopulationDimension {
		method = Slice
	}
	population, err := w.findStart(p, method)
	if err != nil {
		return nil, err
	}
	switch method {
	case Auto:
		w.iterations = cmp.Or(options.Warmup, 600+100*dim)
		w.kernel, err = adaptBlend(population, &w.state, w.iterations)
		w.description = fmt.Sprint(w.kernel)
	case Metropolis:
		w.iterations, w.description = cmp.Or(options.Warmup, 2000+min(100*dim*dim, 100_000)), "random-walk Metropolis"
		w.kernel, err = adaptMetropolis(t, &w.state, w.iterations)
	case Slice:
		w.iterations, w.description = cmp.Or(options.Warmup, 500), "slice sampling, one coordinate at a time"
		w.kernel, err = adaptSlice(t, &w.state, w.iterations)
	}
	return w, err
}

// findStart places the walker. Local kernels cannot leave a minor mode, so unless
// they are told where to start, they too set out from a tempered population.
func (w *walker) findStart(p part, method Method) (*population, error) {
	switch {
	case method != Auto && p.start != nil:
		return nil, w.place(&w.state, p.start)
	case w.dimension() > maxPopulationDimension:
		states := []state{w.state}
		err := w.scatter(states, nil)
		w.beta = 1
		w.evaluate(&w.state)
		return nil, err
	}
	population, err := temper(w.target, p.subsamples, p.start)
	if err != nil {
		return nil, err
	}
	w.state.copyFrom(&population.states[w.rng.IntN(len(population.states))])
	if math.IsInf(w.state.density, -1) {
		return nil, errors.New("the model's subsamples allow points that its whole data rule out")
	}
	return population, nil
}
