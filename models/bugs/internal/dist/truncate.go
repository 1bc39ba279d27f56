package dist

import (
	"math"
	"math/rand/v2"
)

// A truncatable is a scalar that has tails.
type truncatable struct{ *scalar }

// tails is logTails for any x.
func (t truncatable) tails(x float64, p []float64) (below, above float64) {
	if t.info.Discrete {
		x = math.Floor(x)
	}
	switch lower := t.info.Lower.At(p); {
	case x < lower || x == lower && !t.info.Discrete:
		return impossible, 0
	case x >= t.info.Upper.At(p):
		return 0, impossible
	}
	return t.logTails(x, p)
}

// between returns the log probabilities of lying below an interval, within it and above it.
func (t truncatable) between(lower, upper float64, p []float64) (below, within, above float64) {
	if !t.valid(p) || !(lower <= upper) {
		return 0, impossible, 0
	}
	if t.info.Discrete {
		lower = math.Ceil(lower) - 1
	}
	below, fromLower := t.tails(lower, p)
	toUpper, above := t.tails(upper, p)
	if below < above {
		return below, possible(logSub(toUpper, below)), above
	}
	return below, possible(logSub(fromLower, above)), above
}

func (t truncatable) LogMass(lower, upper float64, p []float64) float64 {
	_, within, _ := t.between(lower, upper, p)
	return within
}

func (t truncatable) DrawBetween(lower, upper float64, p []float64, rng *rand.Rand) float64 {
	if !t.valid(p) {
		return math.NaN()
	}
	// Plain draws are far cheaper than a search, and one that lands inside has the right distribution.
	tries := 16
	if t.invert != nil {
		tries = 2
	}
	for range tries {
		if x := t.draw(p, rng); x >= lower && x <= upper {
			return x
		}
	}
	below, within, above := t.between(lower, upper, p)
	if within == impossible {
		return math.NaN()
	}
	if t.info.Discrete {
		lower, upper = math.Ceil(lower), math.Floor(upper)
	}
	u := openUniform(rng)
	x := t.solve(logAdd(below, within+math.Log(u)), logAdd(above, within+math.Log1p(-u)), p)
	return min(max(x, lower), upper)
}

func (t truncatable) CDF(x float64, p []float64) float64 {
	if !t.valid(p) || math.IsNaN(x) {
		return math.NaN()
	}
	below, _ := t.tails(x, p)
	return math.Exp(below)
}

func (t truncatable) Quantile(u float64, p []float64) float64 {
	switch {
	case !t.valid(p) || !probability.allows(u):
		return math.NaN()
	case u == 0:
		return t.info.Lower.At(p)
	case u == 1:
		return t.info.Upper.At(p)
	case t.info.Discrete:
		u *= 1 - 1e-13 // so that rounding does not carry the CDF of a value on to the next
	}
	return t.solve(math.Log(u), math.Log1p(-u), p)
}

// solve returns the least x whose tails reach these logs, judging by the smaller.
// It halves the range of floating-point numbers, which takes 64 steps at any scale.
func (t truncatable) solve(below, above float64, p []float64) float64 {
	if t.invert != nil {
		return t.invert(below, above, p)
	}
	low, high := ordinal(t.info.Lower.At(p)), ordinal(t.info.Upper.At(p))
	if t.info.Discrete {
		high = min(high, ordinal(count.most))
	}
	for low < high {
		middle := low + (high-low)/2
		if b, a := t.tails(fromOrdinal(middle), p); below < above && b >= below || below >= above && a <= above {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return fromOrdinal(low)
}

// ordinal numbers the floating-point values in increasing order.
func ordinal(x float64) uint64 {
	if math.Signbit(x) {
		return ^math.Float64bits(x)
	}
	return math.Float64bits(x) | 1<<63
}

func fromOrdinal(n uint64) float64 {
	if n < 1<<63 {
		return math.Float64frombits(^n)
	}
	return math.Float64frombits(n &^ (1 << 63))
}

// bySummation gives the tails of a discrete distribution on the whole numbers from first to last.
func bySummation(x, first, last float64, logMass func(k float64) float64) (below, above float64) {
	below, above = impossible, impossible
	for k := first; k <= last; k++ {
		if k <= x {
			below = logAdd(below, logMass(k))
		} else {
			above = logAdd(above, logMass(k))
		}
	}
	total := logAdd(below, above)
	return below - total, above - total
}
