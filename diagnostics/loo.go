package diagnostics

import (
	"fmt"
	"math"

	"github.com/mcmc/mcmc/internal/vec"
)

// LOO is leave-one-out cross-validation, estimated by Pareto-smoothed importance sampling.
type LOO struct {
	// ELPD is elpd_loo, on the same scale as [WAIC.ELPD], and SE its standard error over data sets.
	ELPD, SE float64
	// P is p_loo, the effective number of parameters.
	P float64
	// Each observation's term of ELPD, its term of P, and the Monte Carlo standard error of the first.
	Pointwise, PointwiseP, PointwiseMCSE []float64
	// ParetoK is the shape of the tail of each observation's importance ratios. It is +Inf if no shape could
	// be fitted, and NaN if the largest ratios are all about equal, so that there is no tail to fear.
	ParetoK []float64
	// ParetoLimit is the most that a shape may be, with this many draws, for its term to be reliable.
	ParetoLimit float64
	// NEff is the effective number of draws behind each term. REff is the ESS per draw of each likelihood.
	NEff, REff []float64
	// Warnings are sentences that say why the estimate may be poor.
	Warnings []string
}

// minDrawsForLOO is the number of draws below which even a light tail fails the test of Pareto k.
const minDrawsForLOO = 100

func newLOO(n int) LOO {
	column := func() []float64 { return make([]float64, n) }
	return LOO{
		Pointwise: column(), PointwiseP: column(), PointwiseMCSE: column(),
		ParetoK: column(), NEff: column(), REff: column(),
	}
}

// total fills in what follows from the pointwise figures.
func (l *LOO) total(draws int) {
	l.ELPD, l.SE = sumWithError(l.Pointwise)
	l.P = vec.Sum(l.PointwiseP)
	l.ParetoLimit = min(0.7, 1-1/math.Log10(float64(draws)))
	if draws < minDrawsForLOO {
		l.Warnings = append(l.Warnings, fmt.Sprintf("LOO is unreliable: there are too few draws (%d, where it needs at least %d).",
			draws, minDrawsForLOO))
	} else if high := above(l.ParetoK, l.ParetoLimit); len(high) > 0 {
		l.Warnings = append(l.Warnings, fmt.Sprintf("LOO may be too hopeful: Pareto k is above %.2g (up to %.2f) for %s, on which the fit leans heavily.",
			l.ParetoLimit, l.ParetoK[high[0]], numbered("observation", high...)))
	}
}

// String says which way is better.
func (l LOO) String() string {
	return fmt.Sprintf("elpd_loo %.2f (se %.2f, higher is better), p_loo %.2f", l.ELPD, l.SE, l.P)
}
