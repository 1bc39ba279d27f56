package sampler

import "github.com/mcmc/mcmc/models"

// A part is a model, or one of its independent factors, with what all chains share of it.
type part struct {
	model      models.Model
	start      []float64
	subsamples []subsample
}

func split(model models.Model, start []float64) (parts []part) {
	for _, factor := range models.Factors(model) {
		parts = append(parts, part{model: factor.Model, subsamples: subsamples(factor.Model)})
	}
	return startingAt(parts, start)
}

// startingAt returns the parts, each with its share of a starting point unless that is nil.
func startingAt(parts []part, start []float64) (started []part) {
	for _, p := range parts {
		if n := models.Dimension(p.model.Params()); start != nil {
			p.start, start = start[:n], start[n:]
		}
		started = append(started, p)
	}
	return started
}

// A subsample stands in for the data until beta is so high that its noise would matter.
type subsample struct {
	model            models.Model
	scale, untilBeta float64
}

// subsamples returns growing parts of a model's data, if it has many and can split them.
func subsamples(model models.Model) (levels []subsample) {
	const shrinkage, fewest = 4, 64
	whole, ok := model.(models.Subsampler)
	for part := whole; ok && part.Observations()/shrinkage >= fewest; part, ok = model.(models.Subsampler) {
		n := part.Observations() / shrinkage
		model = part.Subsample(n)
		scale := float64(whole.Observations()) / float64(n)
		levels = append([]subsample{{model, scale, 0.6 / scale}}, levels...)
	}
	return levels
}
