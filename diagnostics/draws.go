package diagnostics

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// Draws holds one quantity: a slice for each chain, all of the same length.
type Draws [][]float64

// minDraws is the length of the shortest chain that has an ESS. The halves of a shorter one are too
// short for Geyer's rule to look at any autocorrelation.
const minDraws = 12

// length returns the number of draws in each chain, or 0 if the chains differ in length.
func (d Draws) length() int {
	if len(d) == 0 || slices.ContainsFunc(d, func(chain []float64) bool { return len(chain) != len(d[0]) }) {
		return 0
	}
	return len(d[0])
}

// splitSize returns the number of draws in the halves of all chains.
func (d Draws) splitSize() int { return d.length() / 2 * 2 * len(d) }

// split lays out the halves of all chains in dst, followed by the middle draws of chains of odd length.
// The chains must be equally long.
func split[T any](dst []T, chains [][]T) []T {
	n := len(chains[0])
	dst = slices.Grow(dst[:0], n*len(chains))
	for _, chain := range chains {
		dst = append(append(dst, chain[:n/2]...), chain[n-n/2:]...)
	}
	for _, chain := range chains {
		dst = append(dst, chain[n/2:n-n/2]...)
	}
	return dst
}

// constant reports whether every draw of every chain is the same.
func (d Draws) constant() bool {
	return !slices.ContainsFunc(d, func(chain []float64) bool { return chain[0] != d[0][0] || moves(chain, 1) > 0 })
}

// busy is a number of moves so large that a chain will not make none, or repeat another's, by chance.
const busy = 20

// stuck returns the chains that never move although they should. Standing still is no fault in a rare
// event, so it counts only if another chain moves often, or if all stand still in different places.
func (d Draws) stuck() []int {
	var still []int
	anyBusy := false
	for c, chain := range d {
		switch moves(chain, busy) {
		case 0:
			still = append(still, c)
		case busy:
			anyBusy = true
		}
	}
	if anyBusy || len(still) == len(d) && !d.constant() {
		return still
	}
	return nil
}

// moves counts the draws that differ from the one before, and stops at limit.
func moves(chain []float64, limit int) int {
	count := 0
	for i := 1; i < len(chain) && count < limit; i++ {
		count += oneIf(chain[i] != chain[i-1])
	}
	return count
}

// hasNaN reports whether x holds a NaN. A sum of squares is NaN for no other reason.
func hasNaN(x []float64) bool { return math.IsNaN(vec.Dot(x, x)) }

// oneIf compiles without a branch, which matters where the condition is a coin toss.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// resize returns a slice of n elements with arbitrary contents, reusing s if it can.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
