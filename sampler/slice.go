package sampler

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/internal/vec"
)

// The bounds on a slice sampler's loops.
const (
	maxDoublings = 30
	maxShrinks   = 1200
	// maxFailures is how often in a row a coordinate may fail to move, or to find the slice's ends.
	maxFailures = 10
)

// A slicer updates one coordinate after another by doubling and shrinking (Neal 2003).
type slicer struct {
	*target
	widths, before   []float64
	failures         []int
	iterations, done int

	// Over the second half of warm-up: each coordinate's spread and its squared moves, and whether the model ruled out any point.
	seen   *moments
	moves  []float64
	walled bool
}

func newSlicer(t *target, iterations int) *slicer {
	dim := t.dimension()
	return &slicer{
		target: t, widths: slices.Repeat([]float64{1}, dim), before: make([]float64, dim), failures: make([]int, dim), iterations: iterations,
		seen: newDiagonalMoments(dim), moves: make([]float64, dim),
	}
}

// adapt sets each width to a few times the distance that its coordinate has lately moved in a step.
func (k *slicer) adapt(s *state) (done bool) {
	copy(k.before, s.u)
	k.refusals = 0
	k.step(s)
	gain := 1 / (2 + float64(k.done)/4)
	for i := range k.widths {
		k.widths[i] += gain * (6*math.Abs(s.u[i]-k.before[i]) - k.widths[i])
	}
	if k.done++; 2*k.done > k.iterations {
		k.seen.add(s.u)
		vec.Sub(k.before, s.u, k.before)
		vec.AddProduct(k.moves, k.before, k.before)
		k.walled = k.walled || k.refusals > 0
	}
	return k.done == k.iterations
}

// correlation returns the highest correlation of a coordinate from one sweep to the next, late in warm-up.
func (k *slicer) correlation() (highest float64) {
	for i, moves := range k.moves {
		highest = max(highest, 1-moves/(2*k.seen.squares[i]))
	}
	return highest
}

func (k *slicer) String() string { return "slice sampling, one coordinate at a time" }

func (k *slicer) persist(c *snapshot.Codec) {
	c.Ints(&k.done)
	c.Vectors(&k.widths, &k.moves)
	c.Bool(&k.walled)
	k.seen.persist(c)
	for i := range k.failures {
		c.Ints(&k.failures[i])
	}
}

func (k *slicer) step(s *state) {
	k.candidate.copyFrom(s)
	for i := range s.u {
		from := s.u[i]
		bracketed := k.update(s, i)
		k.copyAlong(&k.candidate, s, i)
		if bracketed && s.u[i] != from {
			k.failures[i] = 0
		} else if k.failures[i]++; k.failures[i] == maxFailures && k.err == nil {
			k.err = k.explain(i, bracketed)
		}
	}
	// Rounding must not build up in the Jacobian, which the updates change term by term.
	s.logJacobian = k.constrain(k.candidate.x, s.u, k.scratch)
	s.density = s.prior + s.likelihood + s.logJacobian
}

// update moves coordinate i, and reports whether both ends of the slice were found.
func (k *slicer) update(s *state, i int) (bracketed bool) {
	from, width := s.u[i], k.widths[i]
	level := s.density - k.rng.ExpFloat64()
	inside := func(u float64) bool {
		k.evaluateAlong(&k.candidate, s, i, u)
		return k.candidate.density >= level
	}

	left := from - width*k.rng.Float64()
	right, doublings := left+width, 0
	for leftIn, rightIn := inside(left), inside(right); (leftIn || rightIn) && doublings < maxDoublings; doublings++ {
		if k.rng.Uint64()&1 == 0 {
			left -= right - left
			leftIn = inside(left)
		} else {
			right += right - left
			rightIn = inside(right)
		}
	}

	// reversible reports whether doubling from u would have come to the same interval, and not stopped short of it.
	reversible := func(u float64) bool {
		low, high, parted := left, right, false
		for range doublings {
			middle := (low + high) / 2
			if parted = parted || (from < middle) != (u < middle); u < middle {
				high = middle
			} else {
				low = middle
			}
			if parted && !inside(low) && !inside(high) {
				return false
			}
		}
		return true
	}
	for low, high, shrinks := left, right, 0; shrinks < maxShrinks; shrinks++ {
		u := low + (high-low)*k.rng.Float64()
		if inside(u) {
			// The test moves the candidate, but only along this coordinate, which is soon put back.
			found := k.candidate
			if reversible(u) {
				k.candidate = found
				k.placeAlong(&k.candidate, s, i, u)
				*s, k.candidate = k.candidate, *s
				break
			}
		}
		if u < from {
			low = u
		} else {
			high = u
		}
	}
	return doublings < maxDoublings
}

func (k *slicer) explain(i int, bracketed bool) error {
	if bracketed {
		return fmt.Errorf("the slice sampler cannot move %s: the density is zero all around it", k.names[i])
	}
	return fmt.Errorf("the slice sampler finds no end to the density along %s: the posterior may be improper, so give it bounds or a proper prior", k.names[i])
}
