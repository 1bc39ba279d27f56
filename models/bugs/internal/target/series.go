package target

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// A series has a term for each value of a Poisson count, from the greatest of its binomial samples up:
// the joint probability, relative to that of the first.
type series struct {
	// missed is the count's mean times the chance of being in no sample.
	missed  float64
	samples []float64
}

// ratio returns the term for a count over that for one less, but for the factor of missed.
func (s series) ratio(count float64) float64 {
	above, below := 1.0, count
	for _, y := range s.samples {
		if above, below = above*count, below*(count-y); above > 1e200 {
			above, below = above/below, 1
		}
	}
	return above / below
}

// span returns the first count whose term matters, and the log of that term.
func (s series) span() (first, logTerm float64) {
	// The terms fall away at least as fast as a Poisson's below its mean.
	least := slices.Max(s.samples)
	if first = max(least, math.Floor(s.missed-9*math.Sqrt(s.missed))); first == least {
		return first, 0
	}
	logTerm = (first-least)*math.Log(s.missed) + float64(len(s.samples)-1)*(dist.LogGamma(first+1)-dist.LogGamma(least+1))
	for _, y := range s.samples {
		logTerm -= dist.LogGamma(first-y+1) - dist.LogGamma(least-y+1)
	}
	return first, logTerm
}

// sum returns the log of the series and the mean count, or NaN if they are out of reach.
func (s series) sum() (logSum, mean float64) {
	const mostMissed, negligible, huge = 1e9, 1e-16, 1e100
	if !(s.missed >= 0 && s.missed < mostMissed) {
		return math.NaN(), math.NaN()
	}
	count, logScale := s.span()
	term, total, moment := 1.0, 1.0, count
	for term > negligible*total {
		count++
		term *= s.missed * s.ratio(count)
		if total, moment = total+term, moment+term*count; total > huge {
			term, moment, logScale, total = term/total, moment/total, logScale+math.Log(total), 1
		}
	}
	return logScale + math.Log(total), moment / total
}

// draw returns a count with probability in proportion to its term.
func (s series) draw(rng *rand.Rand) float64 {
	const underflow = -600
	logSum, mean := s.sum()
	count, logTerm := s.span()
	for logTerm -= logSum; logTerm < underflow; logTerm += math.Log(s.missed * s.ratio(count)) {
		count++
	}
	for term, u := math.Exp(logTerm), rng.Float64(); u > term && (count < mean || term > 1e-18); term *= s.missed * s.ratio(count) {
		u, count = u-term, count+1
	}
	return count
}

// unseenSeries takes missed and then the samples. Its second result is the derivative of the first, the log of the series.
var unseenSeries = &expr.Callee{Function: logSeries{}, Results: 2}

type logSeries struct{}

func (logSeries) Eval(dst, args []float64) {
	s, least := series{args[0], args[1:]}, slices.Max(args[1:])
	logSum, mean := s.sum()
	if dst[0], dst[1] = logSum, (mean-least)/s.missed; logSum < 1e-8 {
		dst[1] = s.ratio(least + 1)
	}
}

func (logSeries) Adjoint(dargs, ddst, dst, _ []float64) {
	clear(dargs)
	dargs[0] = ddst[0] * dst[1]
}
