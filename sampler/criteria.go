package sampler

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/mixture"
	"github.com/mcmc/mcmc/internal/parallel"
	"github.com/mcmc/mcmc/internal/pointwise"
	"github.com/mcmc/mcmc/models"
)

// LogLik returns the log-likelihoods of a [models.Pointwise] model at the draws, for WAIC and LOO.
func (r *Result) LogLik() (diagnostics.LogLik, error) {
	return pointwise.LogLik(r.model, r.Posterior().Points(), len(r.Coordinates[0]))
}

// WBIC estimates the widely applicable Bayesian information criterion of a [models.Pointwise] model,
// which approximates minus the log evidence. It needs a run of its own, with the likelihood tempered.
// That run leaves any [Options.Journals] alone, since they hold chains of the posterior.
func WBIC(ctx context.Context, model models.Model, options Options) (wbic, mcse float64, err error) {
	data, ok := model.(models.Pointwise)
	if !ok {
		return 0, 0, pointwise.ErrUnavailable
	}
	options.power, options.Journals = diagnostics.WBICTemperature(data.Observations()), nil
	result, err := Run(ctx, model, options)
	if err != nil {
		return 0, 0, err
	}
	if !result.Verdict.Converged {
		return 0, 0, fmt.Errorf("the tempered run for WBIC did not converge: %s", result.Verdict.Warnings[0])
	}
	wbic, mcse = diagnostics.WBIC(result.LogLikelihood)
	return wbic, mcse, nil
}

// maxEvidenceDimension is the most coordinates that a mixture can be expected to fit.
const maxEvidenceDimension = 100

// ErrTooManyParameters is why a model of more than 100 coordinates has no estimate of its evidence.
var ErrTooManyParameters = errors.New("the model has too many parameters for bridge sampling")

// LogEvidence estimates the log marginal likelihood and its standard error by bridge sampling.
// It means something only if the prior is proper.
func (r *Result) LogEvidence(ctx context.Context) (logEvidence, se float64, err error) {
	defer parallel.Recover(&err)
	if models.Exchangeable(r.model) {
		return 0, 0, errors.New("the parts of this model trade labels, so its draws cover only some of its modes")
	}
	// Chains use the low streams.
	rng, draws := NewRand(r.options.Seed, math.MaxUint64), r.Coordinates
	for _, factor := range models.Factors(r.model) {
		t, dim := newTarget(ctx, factor.Model, rng), models.Dimension(factor.Model.Params())
		if dim > maxEvidenceDimension {
			return 0, 0, ErrTooManyParameters
		} else if len(draws[0][0]) < 100 {
			return 0, 0, errors.New("it needs at least 100 draws in each chain")
		}
		part, partSE, err := t.bridge(draws[:dim])
		if err != nil {
			return 0, 0, err
		}
		logEvidence, se, draws = logEvidence+part, math.Hypot(se, partSE), draws[dim:]
	}
	return logEvidence, se, nil
}

// bridge fits a proposal to the first half of each chain, and bridges from it to the second half.
func (t *target) bridge(draws []diagnostics.Draws) (logEvidence, se float64, err error) {
	const freedom, mostPoints = 12, 4000
	chains, half := len(draws[0]), len(draws[0][0])/2
	perChain := min(half, max(mostPoints/chains, 50))
	cloud, s := mixture.NewCloud(t.dimension(), chains*perChain), &t.candidate
	load := func(from int) {
		for k := range cloud.Len() {
			for i := range s.x {
				s.x[i] = draws[i][k/perChain][from+k%perChain*half/perChain]
			}
			t.unconstrain(s.u, s.x, t.rng)
			cloud.Set(k, s.u)
		}
	}
	load(0)
	proposal := new(mixture.Fitter).Fit(cloud, slices.Repeat([]float64{1}, cloud.Len()), freedom, t.rng)
	logRatios := func() []float64 {
		ratios := make([]float64, cloud.Len())
		proposal.LogDensities(ratios, cloud)
		for k := 0; k < len(ratios) && t.failure() == nil; k++ {
			cloud.At(s.u, k)
			t.evaluate(s)
			ratios[k] = s.density - ratios[k]
		}
		return ratios
	}
	load(half)
	atPosterior := slices.Collect(slices.Chunk(logRatios(), perChain))
	proposal.Draw(cloud, t.rng)
	atProposal := logRatios()
	if err := t.failure(); err != nil {
		return 0, 0, err
	}
	return diagnostics.Bridge(atPosterior, atProposal)
}
