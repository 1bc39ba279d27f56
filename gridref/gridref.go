// Package gridref integrates a posterior of a few parameters by deterministic quadrature.
// It shares no transform and no randomness with package sampler, so each checks the other.
//
// Grids are products of one-dimensional rules. They are swept in log space on all cores,
// and never held in memory. Every figure comes with an error, from a coarser grid.
package gridref

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcmc/mcmc/models"
)

const (
	// MaxDimension is the most coordinates that a model, or each factor of a [models.Factored] one, may have.
	MaxDimension = 8
	// FewestNodes is the least that one axis may have.
	FewestNodes = 3
	// MostNodes is the most.
	MostNodes = 1 << 17
)

const (
	// maxWork bounds any grid, and refinementWork one that was not asked for by size.
	// Work is nodes times the cost of one, and a unit of it takes about a nanosecond.
	maxWork, refinementWork = 1e12, 4e10
	// trustedError is the most error, in standard deviations, of a result that counts as converged.
	trustedError = 0.03
)

// ErrTooLarge is why a grid that would not finish is refused.
var ErrTooLarge = errors.New("the grid is too large")

// Options choose a grid. The zero value closes in on where the mass is, and refines until the error is small.
type Options struct {
	// Nodes asks instead for a plain midpoint grid, with this many on each continuous axis.
	Nodes int
	// Tolerance is the error to refine to, in standard deviations and in the log evidence.
	// Zero means 1e-7 in one dimension, 1e-5 in two, 3e-4 in three and 0.01 in more.
	Tolerance float64
}

// An Estimate is a figure with a bound on its numerical error.
type Estimate struct {
	Value, Error float64
}

// A Summary describes one coordinate.
type Summary struct {
	Mean, SD     Estimate
	Q5, Q50, Q95 Estimate
	// Mode is where the marginal density is highest.
	Mode float64
}

// A Result is an integrated posterior. Names, Summaries and Shape have one entry for each coordinate.
type Result struct {
	Names       []string
	Summaries   []Summary
	LogEvidence Estimate
	// Error is the most error in any mean, in units of its standard deviation.
	Error float64
	// Converged says that Error is under 0.03.
	Converged bool
	// Shape holds the number of nodes on each axis of the last grid. Evaluations counts those of every grid.
	Shape       []int
	Evaluations float64

	model       models.Model
	factors     []models.Factor
	refinements []refinement
	posterior   *posterior
}

// Integrate computes a model's posterior. The result does not depend on the number of cores.
func Integrate(ctx context.Context, model models.Model, options Options) (*Result, error) {
	return integrate(ctx, model, options, 1)
}

func integrate(ctx context.Context, model models.Model, options Options, power float64) (*Result, error) {
	if options.Nodes != 0 && (options.Nodes < FewestNodes || options.Nodes > MostNodes) {
		return nil, fmt.Errorf("an axis needs from %d to %d nodes, not %d", FewestNodes, MostNodes, options.Nodes)
	}
	if !(options.Tolerance >= 0 && options.Tolerance < 1) {
		return nil, fmt.Errorf("the tolerance must be from 0 to 1, not %g", options.Tolerance)
	}
	result := &Result{model: model, factors: models.Factors(model)}
	var passes []*pass
	for _, factor := range result.factors {
		r, err := newIntegrand(factor.Model, power).refine(ctx, options)
		if err != nil {
			return nil, err
		}
		result.add(r)
		passes = append(passes, r.fine)
	}
	result.Names, result.Converged, result.posterior = models.Names(model.Params()), result.Error < trustedError, newPosterior(passes)
	return result, nil
}

func (f integrand) refine(ctx context.Context, options Options) (refinement, error) {
	domains, err := f.domains()
	if err == nil {
		err = f.stretchSpikes(domains)
	}
	switch {
	case err != nil:
		return refinement{}, err
	case options.Nodes > 0:
		return f.plain(ctx, domains, options.Nodes)
	}
	return f.closeIn(ctx, domains, options.Tolerance)
}

// add takes in one factor.
func (r *Result) add(one refinement) {
	for i, a := range one.fine.axes {
		r.Summaries, r.Shape = append(r.Summaries, one.summary(i)), append(r.Shape, len(a.x))
	}
	relative := one.error()
	r.LogEvidence = Estimate{r.LogEvidence.Value + one.fine.unit, r.LogEvidence.Error + relative}
	r.Error, r.Evaluations = max(r.Error, relative), r.Evaluations+one.evaluated
	r.refinements = append(r.refinements, one)
}

// Posterior returns the marginals, the densities of pairs, and weighted points that stand for the grid.
func (r *Result) Posterior() models.Posterior { return r.posterior }
