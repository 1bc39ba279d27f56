package spline

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models"
)

// DrawPrior draws from the whole prior, so the point may lie outside the bounds that the data set.
func (m *model) DrawPrior(dst []float64, rng *rand.Rand) {
	for g, group := range m.groups {
		for i, prior := range group.priors {
			m.unknownsAt(dst, g)[i] = prior.Draw(rng)
		}
	}
	if m.shape != nil {
		m.shape.drawPrior(m.heightsAt(dst), rng)
	}
}

// Example returns the median of each prior and the heights as drawn, unless the data were simulated.
func (m *model) Example() (x []float64, isTruth bool) {
	if m.truth != nil {
		return slices.Clone(m.truth), true
	}
	for _, group := range m.groups {
		for _, prior := range group.priors {
			x = append(x, prior.median())
		}
	}
	if m.shape != nil {
		for _, i := range m.shape.free {
			x = append(x, m.shape.drawn.heights[i])
		}
	}
	return x, false
}

// Simulate deals the observations to the groups in turn. The new model's bounds follow its own data.
func (m *model) Simulate(x []float64, n int, rng *rand.Rand) (models.Model, error) {
	if n < 1 || len(x) != len(m.params) {
		return nil, fmt.Errorf("simulating needs at least one observation, and a value for each of %d parameters", len(m.params))
	}
	m = m.clone()
	if prior, _ := m.LogDensity(x); math.IsInf(prior, -1) {
		return nil, fmt.Errorf("the prior rules out %s", models.FormatPoint(m.params, x))
	}
	curve, _ := m.curveAt(x)
	data := ungrouped(make([]float64, n), func(i int, format string, args ...any) error {
		return place{"simulated data", i + 1}.errorf(format, args...)
	})
	data.labels = m.data.labels
	for i := range n {
		g := i % len(m.groups)
		data.values[i], data.member[i] = m.place(m.unknownsAt(x, g)).value(curve.Draw(rng)), int32(g)
	}
	simulated, err := newModel(m.problem, data)
	if err != nil {
		return nil, err
	}
	simulated.truth = slices.Clone(x)
	return simulated, nil
}

// Variates lists the likelihood's curve as drawn, then the priors.
// Those from an earlier run differ by group, so they take the parameters' names.
func (m *model) Variates() []models.Variate {
	variates := []models.Variate{{Name: m.likelihood.name, Draw: m.likelihood.Draw}}
	for i, u := range m.unknowns {
		if m.earlier.batches == nil {
			variates = append(variates, models.Variate{Name: u.name, Draw: u.Draw})
			continue
		}
		for _, g := range m.groups {
			variates = append(variates, models.Variate{Name: g.name(u), Draw: g.priors[i].Draw})
		}
	}
	return variates
}
