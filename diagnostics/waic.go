package diagnostics

import (
	"fmt"

	"github.com/mcmc/mcmc/internal/vec"
)

// WAIC is the widely applicable information criterion, an estimate of how well a model predicts new data.
type WAIC struct {
	// ELPD is elpd_waic, the expected log predictive density summed over observations. Higher is better.
	ELPD float64
	// SE is the standard error of ELPD over data sets, and MCSE over runs of the sampler.
	SE, MCSE float64
	// P is p_waic, the effective number of parameters.
	P float64
	// PerObservation is waic_per_obs = -ELPD/n, Watanabe's scale. Lower is better.
	PerObservation float64
	// Each observation's term of ELPD, its term of P, and the Monte Carlo standard error of the first.
	Pointwise, PointwiseP, PointwiseMCSE []float64
	// Warnings are sentences that say why the estimate may be poor.
	Warnings []string
}

// maxPointwiseP is the term of p_waic above which WAIC is known to be unreliable.
const maxPointwiseP = 0.4

// NewWAIC totals each observation's term of elpd_waic and of p_waic.
func NewWAIC(pointwise, pointwiseP []float64) WAIC {
	w := WAIC{Pointwise: pointwise, PointwiseP: pointwiseP}
	w.total()
	return w
}

func blankWAIC(n int) WAIC {
	return WAIC{Pointwise: make([]float64, n), PointwiseP: make([]float64, n), PointwiseMCSE: make([]float64, n)}
}

// total fills in what follows from the pointwise figures.
func (w *WAIC) total() {
	w.ELPD, w.SE = sumWithError(w.Pointwise)
	w.P, w.PerObservation = vec.Sum(w.PointwiseP), -w.ELPD/float64(len(w.Pointwise))
	if high := above(w.PointwiseP, maxPointwiseP); len(high) > 0 {
		w.Warnings = append(w.Warnings, fmt.Sprintf("WAIC may be unreliable: p_waic is above %g (up to %.2f) for %s. LOO is the safer guide.",
			maxPointwiseP, w.PointwiseP[high[0]], numbered("observation", high...)))
	}
}

// String gives both scales and says which way each is better.
func (w WAIC) String() string {
	return fmt.Sprintf("elpd_waic %.2f (se %.2f, higher is better), p_waic %.2f, waic_per_obs %.3f (lower is better)",
		w.ELPD, w.SE, w.P, w.PerObservation)
}
