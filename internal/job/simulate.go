package job

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// MostRows is the most rows that a simulation may have.
const MostRows = 10_000_000

// SimulateData draws n observations from the model at a point. With no n it draws as many as the problem has.
func SimulateData(p Problem, x []float64, n int, seed uint64) (models.Table, error) {
	simulator, ok := p.Model.(models.Simulator)
	if !ok {
		return models.Table{}, fmt.Errorf("%s cannot simulate data", p)
	}
	if n == 0 {
		n = p.observations()
	}
	model, err := simulator.Simulate(x, n, sampler.NewRand(seed, 0))
	return Problem{Model: model}.data(), err
}

// SimulateFrom makes n draws from the "prior", from the "posterior", or from one of the model's own distributions.
func SimulateFrom(ctx context.Context, p Problem, source string, n int, seed uint64) (models.Table, error) {
	rng, names := sampler.NewRand(seed, 0), models.Names(p.Model.Params())
	sources := []string{"posterior"}
	if drawer, ok := p.Model.(models.Drawer); ok {
		for _, variate := range drawer.Variates() {
			if sources = append(sources, variate.Name); variate.Name == source {
				return tabulate([]string{source}, n, func(row []float64) { row[0] = variate.Draw(rng) }), nil
			}
		}
	}
	if prior, ok := p.Model.(models.PriorSampler); ok {
		if sources = append(sources, "prior"); source == "prior" {
			return tabulate(names, n, func(row []float64) { prior.DrawPrior(row, rng) }), nil
		}
	}
	if source != "posterior" {
		slices.Sort(sources)
		return models.Table{}, fmt.Errorf("there is no %q to draw from; choose from %s", source, strings.Join(slices.Compact(sources), ", "))
	}
	points, err := posteriorDraws(ctx, p.Model, n, seed, rng)
	if err != nil {
		return models.Table{}, err
	}
	k := 0
	return tabulate(names, n, func(row []float64) { points.At(row, k); k++ }), nil
}

// posteriorDraws returns n draws that are as good as independent: they are thinned from a run with that many effective.
func posteriorDraws(ctx context.Context, model models.Model, n int, seed uint64, rng *rand.Rand) (models.Points, error) {
	options := sampler.Options{Seed: seed, Targets: diagnostics.Targets{ESS: float64(max(n, sampler.DefaultESS))}, MaxDraws: max(10*n, sampler.DefaultMaxDraws)}
	result, err := sampler.Run(ctx, model, options)
	if err != nil {
		return models.Points{}, err
	}
	if !result.Verdict.Converged {
		return models.Points{}, fmt.Errorf("the chains did not converge: %s", result.Verdict.Warnings[0])
	}
	points := result.Posterior().Points().Thin(n)
	points.Shuffle(rng)
	return points, nil
}

func tabulate(names []string, n int, draw func(row []float64)) (table models.Table) {
	for _, name := range names {
		table.Columns = append(table.Columns, models.Column{Name: name, Numbers: make([]float64, n)})
	}
	row := make([]float64, len(names))
	for k := range n {
		draw(row)
		for i, value := range row {
			table.Columns[i].Numbers[k] = value
		}
	}
	return table
}
