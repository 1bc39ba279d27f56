package diagnostics

import (
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// normalScores holds the normal quantile of each whole and half rank up to the middle one.
// It depends only on the number of draws, so all quantities share it.
type normalScores []float64

func newNormalScores(size int) normalScores {
	const chunk = 1 << 14
	scores := make(normalScores, size+1)
	inParallel(size/chunk+1, func() func(int) {
		return func(job int) {
			for i := job * chunk; i < min((job+1)*chunk, len(scores)); i++ {
				rank := float64(i+1) / 2
				scores[i] = mathext.NormalQuantile((rank - 3.0/8) / (float64(size) + 1.0/4))
			}
		}
	})
	return scores
}

// of returns the score shared by some tied draws, given how many draws are below them.
func (s normalScores) of(below, tied int) float64 {
	i := 2*below + tied
	if i < len(s) {
		return s[i]
	}
	return -s[2*(len(s)-1)-i]
}

// ranks replaces draws by the normal scores of their ranks.
type ranks struct {
	levels *levels
	table  normalScores
	counts []int32   // of the ranked draws, at each level
	scores []float64 // at each level
}

// load prepares to rank as many draws as the table was made for. The rest are the middles of odd chains.
func (r *ranks) load(l *levels, table normalScores) {
	r.levels, r.table = l, table
	r.counts, r.scores = resize(r.counts, len(l.of)), resize(r.scores, len(l.of))
	previous := int32(0)
	for level, end := range l.ends {
		r.counts[level], previous = end-previous, end
	}
	for _, level := range l.of[len(table)-1:] {
		r.counts[level]--
	}
}

// plain ranks the draws by value.
func (r *ranks) plain(dst []float64) []float64 {
	r.walk(0, len(r.levels.values), 1, 0)
	return r.spread(dst)
}

// folded ranks the draws by distance from the median, by merging the levels on its two sides.
func (r *ranks) folded(dst []float64, median float64) []float64 {
	values, counts, scores := r.levels.values, r.counts, r.scores
	high, _ := slices.BinarySearch(values, median)
	low, below := high-1, 0
	for low >= 0 && high < len(values) {
		down, up := median-values[low], values[high]-median
		takeLow, takeHigh := oneIf(down <= up), oneIf(up <= down)
		tied := takeLow*int(counts[low]) + takeHigh*int(counts[high])
		score := r.table.of(below, tied)
		scores[low], scores[high] = score, score // a side that is not taken is scored again
		low, high, below = low-takeLow, high+takeHigh, below+tied
	}
	r.walk(low, -1, -1, below)
	r.walk(high, len(values), 1, below)
	return r.spread(dst)
}

// walk scores the levels from first up to but excluding end, which rank next after below draws.
func (r *ranks) walk(first, end, step, below int) {
	for level := first; level != end; level += step {
		tied := int(r.counts[level])
		r.scores[level] = r.table.of(below, tied)
		below += tied
	}
}

// spread gives each draw the score of its level.
func (r *ranks) spread(dst []float64) []float64 {
	scores := r.scores
	for i, level := range r.levels.of {
		dst[i] = scores[level]
	}
	return dst
}
