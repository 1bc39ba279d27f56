package spline

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/models"
)

// recipeValues is how many evenly spaced values of the stretch the recipe tries.
const recipeValues = 100

// A recipe gives the blog post's raw weights: the product over the values of
// max(1, prior * curve), with both curves extrapolated and neither normalised.
type recipe struct {
	*problem
	values []float64
	param  models.Param
}

func newRecipe(p *problem, data dataset) (models.Model, error) {
	if p.shifts || p.shape != nil || p.groupColumn != "" || p.earlier.batches != nil {
		return nil, errors.New("--raw-weights takes only a [stretch], with no [shift], uncertainty, group or --prior")
	}
	u := p.unknowns[0]
	first, last := u.curve.Range()
	return &recipe{p, data.values, models.Param{
		Name: u.name, Unit: u.unit, Kind: models.KindInteger, Lower: first, Upper: last, Step: (last - first) / (recipeValues - 1),
	}}, nil
}

func (r *recipe) Params() []models.Param { return []models.Param{r.param} }

// LogDensity returns the weight as the likelihood, since the recipe mixes the prior into every term.
func (r *recipe) LogDensity(x []float64) (prior, likelihood float64) {
	stretch := x[0]
	if steps := (stretch - r.param.Lower) / r.param.Step; !(steps > -0.5 && steps < recipeValues-0.5 && stretch > 0) {
		return math.Inf(-1), math.Inf(-1)
	}
	height := r.unknowns[0].curve.At(stretch)
	for _, value := range r.values {
		likelihood += math.Log(max(1, height*r.likelihood.curve.At(r.per*value/stretch)))
	}
	return -math.Log(recipeValues), likelihood
}

func (r *recipe) Caveat() string {
	return fmt.Sprintf("Raw weights are not a posterior. They count the prior once for each %s, "+
		"and do not divide the stretched curve by %s, which favours large values.", r.measure, r.param.Name)
}

func (r *recipe) Data() models.Table { return r.valuesTable(r.values) }

func (r *recipe) Interpret(posterior models.Posterior) models.Findings {
	weights := posterior.Marginal(0)
	peak := weights.X[slices.Index(weights.Y, slices.Max(weights.Y))]
	return models.Findings{Answer: []string{
		fmt.Sprintf("The raw weights of %s peak at %s. Leave out --raw-weights for the posterior.",
			r.param.Name, withUnit(writeNear(peak, r.param.Step), r.param.Unit)),
	}}
}

func (r *recipe) Illustrate(posterior models.Posterior, _ []float64) []models.Figure {
	weights := posterior.Marginal(0)
	return []models.Figure{
		{
			Key: "raw-weights", Title: "Raw weights of " + r.param.Name, Caption: r.Caveat(),
			X: axis(r.param.Name, r.param.Unit), Y: models.Axis{Label: "share of the weight"},
			Layers: []models.Layer{{Mark: models.Dots, X: weights.X, Y: weights.Y}},
		},
		r.likelihoodFigure(),
		r.priorFigure(0),
	}
}
