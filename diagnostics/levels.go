package diagnostics

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/mcmc/mcmc/internal/vec"
)

// levels are the distinct values among some draws, in order. One sort gives them, and they give every
// quantile and rank.
type levels struct {
	values []float64 // ascending
	ends   []int32   // ends[l] draws are at or below values[l]
	of     []int32   // of[i] is the level of draw i

	runs        []int32 // where each run of equal draws starts
	keys, spare []uint64
}

// build sorts x, whose values lie in [least, greatest]. A rejected proposal repeats the draw before it, so
// only the first draw of each run is sorted.
func (l *levels) build(x []float64, least, greatest float64) {
	of, runs := resize(l.of, len(x)), resize(l.runs, len(x)+1)
	last := 0
	of[0], runs[0] = 0, 0
	for i := 1; i < len(x); i++ {
		runs[last+1] = int32(i)
		last += oneIf(math.Float64bits(x[i]) != math.Float64bits(x[i-1]))
		of[i] = int32(last)
	}
	runs[last+1] = int32(len(x))

	order := l.sortRuns(x, runs[:last+1], least, greatest)
	values, ends, levelOfRun := resize(l.values, len(x)), resize(l.ends, len(x)), l.spare
	for i, key := range order { // a loop of its own, so that cache misses overlap
		run := uint32(key)
		values[i], ends[i] = x[runs[run]], runs[run+1]-runs[run]
	}
	level, seen, previous := -1, int32(0), math.NaN()
	for i, key := range order {
		level += oneIf(values[i] != previous)
		seen, previous = seen+ends[i], values[i]
		values[level], ends[level], levelOfRun[uint32(key)] = previous, seen, uint64(level)
	}
	for i, run := range of {
		of[i] = int32(levelOfRun[run])
	}
	l.values, l.ends, l.of, l.runs = values[:level+1], ends[:level+1], of, runs
}

// sortRuns returns keys in order of value, each with the number of a run in its low half. The high half holds
// the leading bits of the value, which settle nearly all of the order by a radix sort.
func (l *levels) sortRuns(x []float64, starts []int32, least, greatest float64) []uint64 {
	const digit, mask = 11, 1<<11 - 1
	keys, spare := resize(l.keys, len(x))[:len(starts)], resize(l.spare, len(x))[:len(starts)]
	base := orderedBits(least)
	shift := uint(max(0, bits.Len64(orderedBits(greatest)-base)-32))
	var offsets [3][mask + 1]uint32
	for run, start := range starts {
		lead := (orderedBits(x[start]) - base) >> (shift & 63)
		keys[run] = lead<<32 | uint64(run)
		offsets[0][lead&mask]++
		offsets[1][lead>>digit&mask]++
		offsets[2][lead>>(2*digit)&mask]++
	}
	for pass := range offsets {
		next, total := &offsets[pass], uint32(0)
		for d, count := range next {
			next[d], total = total, total+count
		}
		for _, key := range keys {
			d := key >> (uint(32+digit*pass) & 63) & mask
			spare[next[d]] = key
			next[d]++
		}
		keys, spare = spare, keys
	}
	l.keys, l.spare = keys, spare

	byValue := func(a, b uint64) int { return cmp.Compare(x[starts[uint32(a)]], x[starts[uint32(b)]]) }
	for i := 0; i < len(keys); {
		first := i
		for i < len(keys) && keys[i]>>32 == keys[first]>>32 {
			i++
		}
		if i-first > 1 {
			slices.SortFunc(keys[first:i], byValue)
		}
	}
	return keys
}

// sortDescending puts x in descending order.
func (l *levels) sortDescending(x []float64) {
	l.build(x, vec.Min(x), vec.Max(x))
	level := 0
	for i := range x {
		level += oneIf(i == int(l.ends[level]))
		x[len(x)-1-i] = l.values[level]
	}
}

// orderedBits maps floats to integers in the same order, and both zeros to the same one.
func orderedBits(x float64) uint64 {
	const sign = 1 << 63
	b := math.Float64bits(x)
	negative := uint64(int64(b) >> 63)
	return (b&^sign ^ negative) - negative + sign
}

// at returns the draw that has k others before it in order.
func (l *levels) at(k int) float64 {
	level, _ := slices.BinarySearch(l.ends, int32(k+1))
	return l.values[level]
}

// quantile follows R's default rule, type 7.
func (l *levels) quantile(p float64) float64 {
	whole, part := math.Modf(1 + p*float64(len(l.of)-1))
	below := l.at(int(whole) - 1)
	if part == 0 || l.at(int(whole)) == below {
		return below
	}
	// The conversions forbid a fused multiply-add: folded ranks depend on the median's last bit.
	return float64((1-part)*below) + float64(part*l.at(int(whole)))
}

// medianDistance returns the median distance of the draws from their median.
func (l *levels) medianDistance(median float64) float64 {
	size := len(l.of)
	// The k+1 nearest draws are neighbours in order, so search for the best window of that many.
	nearest := func(k int) float64 {
		first := sort.Search(size-k-1, func(i int) bool { return median-l.at(i) <= l.at(i+k+1)-median })
		return max(median-l.at(first), l.at(first+k)-median)
	}
	return nearest((size-1)/2)/2 + nearest(size/2)/2
}
