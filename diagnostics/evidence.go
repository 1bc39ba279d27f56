package diagnostics

import (
	"errors"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// WBICTemperature returns the power to which WBIC raises the likelihood of n observations: 1/log(n), but at most 1.
func WBICTemperature(n int) float64 { return 1 / max(1, math.Log(float64(n))) }

// WBIC returns the widely applicable Bayesian information criterion (Watanabe, 2013) and its Monte Carlo
// standard error. It approximates minus the log evidence, so lower is better. The draws are of the whole
// log-likelihood, not raised to any power, from a run tempered at [WBICTemperature].
func WBIC(logLik Draws) (wbic, mcse float64) {
	s := summariseMean(logLik)
	return -s.Mean, s.MCSEMean
}

// Bridge estimates the log evidence and its standard error by optimal bridge sampling (Meng and Wong, 1996;
// the error is from Frühwirth-Schnatter, 2004). Both arguments hold log(target/proposal), where the target is
// prior times likelihood and the proposal is a normalised density that was not fitted to these posterior draws.
// The draws from the proposal are independent, and may give -Inf.
func Bridge(atPosterior Draws, atProposal []float64) (logEvidence, se float64, err error) {
	start := summariseMean(atPosterior)
	switch {
	case atPosterior.length() < minDraws || len(atProposal) < minDraws:
		return 0, 0, errors.New("bridge sampling has too few draws")
	case !vec.Finite(start.Mean) || hasNaN(atProposal) || vec.Max(atProposal) > math.MaxFloat64:
		return 0, 0, errors.New("bridge sampling met a density ratio that is infinite or NaN")
	case atPosterior.stuck() != nil:
		return 0, 0, errors.New("bridge sampling cannot use a stuck chain")
	}
	ratios := split(nil, atPosterior)
	// Correlated draws deserve less of the bridge's weight. A perfect proposal leaves the ESS undefined.
	odds := lower(float64(len(ratios)), start.ESSMean) / float64(len(atProposal))
	posterior, proposal := newBridgeEnd(ratios, 1, odds), newBridgeEnd(atProposal, -1, 1/odds)

	logEvidence = start.Mean
	for range 100 {
		posterior.weigh(logEvidence)
		proposal.weigh(logEvidence)
		// Newton's method, on an equation whose slope is from 1 to 2 for any draws that make sense.
		step := math.Log(proposal.mean/(odds*posterior.mean)) / max(0.5, posterior.slope()+proposal.slope())
		if !vec.Finite(step) {
			break
		}
		logEvidence += step
		if math.Abs(step) > 1e-10*(1+math.Abs(logEvidence)) {
			continue
		}
		if proposal.mean*float64(len(atProposal)) < 1 {
			break
		}
		_, seOfSum := sumWithError(proposal.shares)
		return logEvidence, math.Hypot(seOfSum/vec.Sum(proposal.shares),
			new(halves).errorOfMean(posterior.shares, len(atPosterior))/posterior.mean), nil
	}
	return 0, 0, errors.New("bridge sampling failed: the proposal hardly overlaps the posterior")
}

// A bridgeEnd is the draws from one of the two densities.
type bridgeEnd struct {
	logRatios  []float64
	sign, odds float64   // odds are this end's weight against the other's
	shares     []float64 // the chance that each draw, had the two ends been pooled, came from the other
	mean       float64   // of the shares
}

func newBridgeEnd(logRatios []float64, sign, odds float64) *bridgeEnd {
	return &bridgeEnd{logRatios: logRatios, sign: sign, odds: odds, shares: slices.Clone(logRatios)}
}

func (e *bridgeEnd) weigh(logEvidence float64) {
	vec.Affine(e.shares, e.logRatios, e.sign, -e.sign*logEvidence)
	vec.Exp(e.shares, e.shares)
	for i, ratio := range e.shares {
		e.shares[i] = 1 / (1 + e.odds*ratio)
	}
	e.mean = vec.Sum(e.shares) / float64(len(e.shares))
}

// slope is the size of the derivative of log(mean) with respect to the log evidence.
func (e *bridgeEnd) slope() float64 { return 1 - vec.Dot(e.shares, e.shares)/vec.Sum(e.shares) }
