package gridref

import (
	"context"
	"errors"
	"math"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/pointwise"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// WAIC computes the criterion for a [models.Pointwise] model. Its MCSE fields hold the grid's errors.
func (r *Result) WAIC(ctx context.Context) (diagnostics.WAIC, error) {
	var terms, penalties, errs []float64
	totalError := 0.0
	for n, one := range r.refinements {
		if len(r.refinements) > 1 && len(r.factors[n].Observations) == 0 {
			continue
		}
		waic, err := one.waic(ctx)
		if err != nil || len(r.refinements) == 1 {
			return waic, err
		}
		for k, i := range r.factors[n].Observations {
			for len(terms) <= i {
				terms, penalties, errs = append(terms, 0), append(penalties, 0), append(errs, 0)
			}
			terms[i], penalties[i], errs[i] = waic.Pointwise[k], waic.PointwiseP[k], waic.PointwiseMCSE[k]
		}
		totalError += waic.MCSE
	}
	if terms == nil {
		return diagnostics.WAIC{}, pointwise.ErrUnavailable
	}
	waic := diagnostics.NewWAIC(terms, penalties)
	waic.PointwiseMCSE, waic.MCSE = errs, totalError
	return waic, nil
}

func (r refinement) waic(ctx context.Context) (diagnostics.WAIC, error) {
	coarse, err := weightedWAIC(ctx, r.coarse.model, r.coarse.weighted())
	if err != nil {
		return coarse, err
	}
	fine, err := weightedWAIC(ctx, r.fine.model, r.fine.weighted())
	if err != nil {
		return fine, err
	}
	// A term's error is in proportion to its posterior standard deviation, so all share the worst relative change.
	relative := sdAllowance * r.error()
	for i, term := range fine.Pointwise {
		if change := math.Abs(term - coarse.Pointwise[i]); change > rounding {
			relative = max(relative, r.margin*change/math.Sqrt(fine.PointwiseP[i]))
		}
	}
	fine.PointwiseMCSE = make([]float64, len(fine.Pointwise))
	for i, penalty := range fine.PointwiseP {
		fine.PointwiseMCSE[i] = relative*math.Sqrt(penalty) + rounding
	}
	fine.MCSE = max(r.margin*math.Abs(fine.ELPD-coarse.ELPD), relative*math.Sqrt(fine.P))
	return fine, nil
}

func weightedWAIC(ctx context.Context, model models.Model, points models.Points) (diagnostics.WAIC, error) {
	logLik, err := pointwise.LogLik(model, points, 1)
	if err != nil {
		return diagnostics.WAIC{}, err
	}
	weights := points.Weights
	if weights == nil {
		weights = make([]float64, points.Len())
		vec.Affine(weights, weights, 0, 1)
	}
	return logLik.WeightedWAIC(ctx, weights)
}

// Predictive returns the log posterior predictive density of each observation of
// future, a [models.Pointwise] model with the same parameters and other data.
func (r *Result) Predictive(ctx context.Context, future models.Model) ([]float64, error) {
	if models.Dimension(future.Params()) != len(r.Names) {
		return nil, errors.New("the model of the new data has other parameters")
	}
	waic, err := weightedWAIC(ctx, future, r.posterior.Points())
	// A term of WAIC is the log predictive density less a penalty.
	vec.Add(waic.Pointwise, waic.Pointwise, waic.PointwiseP)
	return waic.Pointwise, err
}

// WBIC computes the widely applicable Bayesian information criterion of a [models.Pointwise] model,
// which approximates minus the log evidence. It needs a grid of its own, with the likelihood tempered.
func WBIC(ctx context.Context, model models.Model, options Options) (wbic Estimate, err error) {
	data, ok := model.(models.Pointwise)
	if !ok {
		return wbic, pointwise.ErrUnavailable
	}
	power := diagnostics.WBICTemperature(data.Observations())
	result, err := integrate(ctx, model, options, power)
	if err != nil {
		return wbic, err
	}
	for _, r := range result.refinements {
		wbic.Value -= r.fine.likelihood
		// The log likelihood's standard deviation is about this, and its mean errs as any other does.
		sd := math.Sqrt(float64(len(r.fine.axes))/2) / power
		wbic.Error += max(r.margin*math.Abs(r.fine.likelihood-r.coarse.likelihood), r.error()*sd)
	}
	return wbic, nil
}
