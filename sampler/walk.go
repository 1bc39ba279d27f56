package sampler

import (
	"math"
	"math/rand/v2"

	"github.com/mcmc/mcmc/internal/mixture"
	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/internal/vec"
)

// A shape spreads symmetric proposals around a point.
type shape interface {
	Jitter(dst, from []float64, scale float64, rng *rand.Rand)
}

// axes is a shape without correlations, given by its standard deviations. Nil means ones.
type axes []float64

func (a axes) Jitter(dst, from []float64, scale float64, rng *rand.Rand) {
	for i := range dst {
		dst[i] = scale * rng.NormFloat64()
	}
	if a != nil {
		vec.Mul(dst, dst, a)
	}
	vec.Add(dst, dst, from)
}

// A walk is random-walk Metropolis.
type walk struct {
	*target
	shape shape
	scale float64
}

// newWalk starts with the scale that is best if the target is normal and has the given shape.
func newWalk(t *target, s shape) *walk {
	return &walk{t, s, 2.38 / math.Sqrt(float64(t.dimension()))}
}

func (w *walk) step(s *state) { w.try(s) }

func (w *walk) try(s *state) (accepted bool) {
	w.shape.Jitter(w.candidate.u, s.u, w.scale, w.rng)
	w.evaluate(&w.candidate)
	return w.accept(s, 0)
}

// tune moves the scale toward the best acceptance rate, which falls from 0.44 in one dimension to 0.234 in many.
func (w *walk) tune(accepted bool, gain float64) {
	miss := -(0.234 + 0.206/float64(w.dimension()))
	if accepted {
		miss++
	}
	w.scale = min(w.scale*math.Exp(gain*miss), 1e6)
}

func (w *walk) persist(c *snapshot.Codec) {
	c.Floats(&w.scale)
	fit, _ := w.shape.(*mixture.Mixture)
	ellipse, _ := w.shape.(*mixture.Ellipse)
	deviations, _ := w.shape.(axes)
	snapshot.Pointer(c, &fit, (*mixture.Mixture).Persist)
	snapshot.Pointer(c, &ellipse, (*mixture.Ellipse).Persist)
	switch c.Vectors((*[]float64)(&deviations)); {
	case fit != nil:
		w.shape = fit
	case ellipse != nil:
		w.shape = ellipse
	default:
		w.shape = deviations
	}
}
