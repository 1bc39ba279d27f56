package sampler_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/modeltest"
	"github.com/mcmc/mcmc/sampler"
)

// From a closure to a checked posterior.
func Example() {
	weights := []float64{4.9, 5.6, 5.1, 4.4, 5.3, 4.8, 5.5, 4.4}
	model := models.Func(func(x []float64) (prior, likelihood float64) {
		mu, sigma := x[0], x[1]
		prior = distuv.Normal{Sigma: 100}.LogProb(mu) + distuv.Exponential{Rate: 1}.LogProb(sigma)
		for _, y := range weights {
			likelihood += distuv.Normal{Mu: mu, Sigma: sigma}.LogProb(y)
		}
		return prior, likelihood
	}, models.Real("mu"), models.Positive("sigma"))

	result, err := sampler.Run(context.Background(), model, sampler.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mu = %.1f ± %.1f, converged: %v\n", result.Summaries[0].Mean, result.Summaries[0].SD, result.Verdict.Converged)
	// Output: mu = 5.0 ± 0.2, converged: true
}

// line is a regression with a known noise. It is a [models.Pointwise] model.
type line struct{ x, y []float64 }

func (line) Params() []models.Param {
	return []models.Param{models.Real("intercept"), models.Real("slope")}
}

func (m line) LogDensity(p []float64) (prior, likelihood float64) {
	for i := range m.y {
		likelihood += m.term(p, i)
	}
	vague := distuv.Normal{Sigma: 10}
	return vague.LogProb(p[0]) + vague.LogProb(p[1]), likelihood
}

func (m line) Observations() int { return len(m.y) }

func (m line) LogLikelihoods(dst, p []float64, first int) {
	for i := range dst {
		dst[i] = m.term(p, first+i)
	}
}

func (m line) term(p []float64, i int) float64 {
	return distuv.Normal{Mu: p[0] + p[1]*m.x[i], Sigma: 0.5}.LogProb(m.y[i])
}

// A model that gives the likelihood of each observation gets WAIC and LOO.
func Example_regression() {
	model := line{x: []float64{1, 2, 3, 4, 5, 6, 7, 8}, y: []float64{1.3, 1.9, 3.2, 3.8, 6.6, 5.9, 7.1, 7.9}}
	ctx := context.Background()
	result, err := sampler.Run(ctx, model, sampler.Options{Draws: 5000})
	if err != nil {
		log.Fatal(err)
	}
	terms, err := result.LogLik()
	if err != nil {
		log.Fatal(err)
	}
	waic, _, err := terms.Criteria(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("elpd %.0f; observation %d is the hardest to predict\n", waic.ELPD, floats.MinIdx(waic.Pointwise)+1)
	// Output: elpd -9; observation 5 is the hardest to predict
}

// trend is a random walk that is seen through noise. It is a [models.Differentiable] model.
type trend struct{ y []float64 }

func (m trend) Params() []models.Param { return []models.Param{models.Real("level").Array(len(m.y))} }

// Clone lets chains run in parallel. The model writes nothing, so it can be its own copy.
func (m trend) Clone() models.Model { return m }

func (m trend) LogDensity(level []float64) (prior, likelihood float64) {
	return m.Gradient(make([]float64, len(level)), level)
}

func (m trend) Gradient(dst, level []float64) (prior, likelihood float64) {
	for t, y := range m.y {
		likelihood += distuv.UnitNormal.LogProb(y - level[t])
		dst[t] = y - level[t]
		if t > 0 {
			step := level[t] - level[t-1]
			prior += distuv.UnitNormal.LogProb(step)
			dst[t] -= step
			dst[t-1] += step
		}
	}
	return prior, likelihood
}

// With a gradient, a model of many parameters is sampled by NUTS. The first level has an improper prior.
func Example_gradient() {
	model := trend{make([]float64, 100)}
	for t := range model.y {
		model.y[t] = float64(t) / 10
	}
	if err := modeltest.Check(model); err != nil {
		log.Fatal(err)
	}
	result, err := sampler.Run(context.Background(), model, sampler.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4s: %s = %.1f, converged: %v\n", result.Description, result.Names[50], result.Summaries[50].Mean, result.Verdict.Converged)
	// Output: NUTS: level[51] = 5.0, converged: true
}

// Quadrature shares no code with the samplers, so in a few dimensions it checks them.
func Example_grid() {
	coin := models.PureFunc(func(x []float64) (prior, likelihood float64) {
		return 0, distuv.Binomial{N: 10, P: x[0]}.LogProb(7)
	}, models.Bounded("heads", 0, 1))

	ctx := context.Background()
	sampled, err := sampler.Run(ctx, coin, sampler.Options{})
	if err != nil {
		log.Fatal(err)
	}
	grid, err := gridref.Integrate(ctx, coin, gridref.Options{})
	if err != nil {
		log.Fatal(err)
	}
	exact, s := grid.Summaries[0].Mean.Value, sampled.Summaries[0]
	fmt.Printf("the mean is %.4f, and the sampler agrees: %v\n", exact, math.Abs(s.Mean-exact) < 4*s.MCSEMean)
	// Output: the mean is 0.6667, and the sampler agrees: true
}
