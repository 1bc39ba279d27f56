package report

import (
	"math"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

// mostRivals is how many models are set against the best, observation by observation.
const mostRivals = 5

// A Candidate is one model in a comparison.
type Candidate struct {
	Name string
	// Difference is its elpd less that of the best model, and SE is the standard error of that.
	Difference, SE float64
	// Pointwise is its elpd for each observation. Every candidate has the same observations.
	Pointwise []float64
}

// Comparison shows how far each candidate falls behind the first, which must be the
// best, and what each observation contributes to that.
func Comparison(candidates []Candidate) []Section {
	if len(candidates) == 0 {
		return nil
	}
	ranking := Section{Title: "The ranking", Figures: []models.Figure{differences(candidates)}, Text: []string{
		"Models are ranked by elpd, the expected log density that they would give to new data. Higher is better.",
	}}
	parts := Section{Title: "Where the differences come from"}
	best, rivals := candidates[0], candidates[1:]
	if len(rivals) > mostRivals {
		rivals = rivals[:mostRivals]
		parts.Text = []string{"These are the " + format.Count(mostRivals) + " models closest to the best."}
	}
	for _, rival := range rivals {
		parts.Figures = append(parts.Figures, contributions(best, rival))
	}
	return []Section{ranking, parts}
}

func differences(candidates []Candidate) models.Figure {
	bars := models.Layer{Label: "Difference ± 2 standard errors", Mark: models.Intervals, Y: counting(0, len(candidates))}
	var names []string
	for _, c := range candidates {
		names, bars.X = append(names, c.Name), append(bars.X, c.Difference)
		bars.Low, bars.High = append(bars.Low, c.Difference-2*c.SE), append(bars.High, c.Difference+2*c.SE)
	}
	return models.Figure{
		Key: "elpd-differences", Title: "Difference from the best model",
		Caption: "Where a bar reaches the dashed line, the data do not clearly tell that model from the best.",
		X:       models.Axis{Label: "Difference in elpd (higher is better)"}, Y: models.Axis{Names: names},
		Layers: []models.Layer{{Label: "Best model", Mark: models.VerticalRules, Role: models.Reference, X: []float64{0}}, bars},
	}
}

func contributions(best, rival Candidate) models.Figure {
	gaps := make([]float64, len(best.Pointwise))
	for i := range gaps {
		gaps[i] = rival.Pointwise[i] - best.Pointwise[i]
	}
	return models.Figure{
		Key: "contributions-" + rival.Name, Title: rival.Name + " against " + best.Name + ", by observation",
		Caption: "Observations below the line favour " + best.Name + ", and those above it favour " + rival.Name +
			". The most influential are numbered.",
		X: models.Axis{Label: "Observation"}, Y: models.Axis{Label: "Difference in elpd"},
		Layers: []models.Layer{{Mark: models.HorizontalRules, Role: models.Reference, Y: []float64{0}}, byObservation(gaps, math.Abs)},
	}
}
