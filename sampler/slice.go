package sampler

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/snapshot"
)

// The bounds on a slice sampler's loops.
const (
	maxStepsOut = 32
	maxShrinks  = 1200
	// maxFailures is how often in a row a coordinate may fail to move, or to find the slice's ends.
	maxFailures = 25
)

// A slicer updates one coordinate after another by stepping out and shrinking (Neal 2003).
type slicer struct {
	*target
	widths, before   []float64
	failures         []int
	iterations, done int
}

func newSlicer(t *target, iterations int) *slicer {
	dim := t.dimension()
	return &slicer{target: t, widths: slices.Repeat([]float64{1}, dim), before: make([]float64, dim), failures: make([]int, dim), iterations: iterations}
}

// adapt sets each width to a few times the distance that its coordinate has lately moved in a step.
func (k *slicer) adapt(s *state) (done bool) {
	copy(k.before, s.u)
	k.step(s)
	gain := 1 / (2 + float64(k.done)/4)
	for i := range k.widths {
		k.widths[i] += gain * (3*math.Abs(s.u[i]-k.before[i]) - k.widths[i])
	}
	k.done++
	return k.done == k.iterations
}

func (k *slicer) String() string { return "slice sampling, one coordinate at a time" }

func (k *slicer) persist(c *snapshot.Codec) {
	c.Ints(&k.done)
	c.Vectors(&k.widths)
	for i := range k.failures {
		c.Ints(&k.failures[i])
	}
}

func (k *slicer) step(s *state) {
	copy(k.candidate.u, s.u)
	for i := range s.u {
		from := s.u[i]
		bracketed := k.update(s, i)
		k.candidate.u[i] = s.u[i]
		if bracketed && s.u[i] != from {
			k.failures[i] = 0
		} else if k.failures[i]++; k.failures[i] == maxFailures && k.err == nil {
			k.err = k.explain(i, bracketed)
		}
	}
}

// update moves coordinate i, and reports whether both ends of the slice were found.
func (k *slicer) update(s *state, i int) (bracketed bool) {
	from, width := s.u[i], k.widths[i]
	level := s.density - k.rng.ExpFloat64()
	inside := func(u float64) bool {
		k.candidate.u[i] = u
		k.evaluate(&k.candidate)
		return k.candidate.density >= level
	}

	left := from - width*k.rng.Float64()
	right := left + width
	leftSteps := k.rng.IntN(maxStepsOut)
	rightSteps := maxStepsOut - 1 - leftSteps
	for ; leftSteps > 0 && inside(left); leftSteps-- {
		left -= width
	}
	for ; rightSteps > 0 && inside(right); rightSteps-- {
		right += width
	}

	for range maxShrinks {
		u := left + (right-left)*k.rng.Float64()
		if inside(u) {
			*s, k.candidate = k.candidate, *s
			break
		}
		if u < from {
			left = u
		} else {
			right = u
		}
	}
	return leftSteps+rightSteps > 0
}

func (k *slicer) explain(i int, bracketed bool) error {
	if bracketed {
		return fmt.Errorf("the slice sampler cannot move %s: the density is zero all around it", k.names[i])
	}
	return fmt.Errorf("the slice sampler finds no end to the density along %s: the posterior may be improper, so give it bounds or a proper prior", k.names[i])
}
