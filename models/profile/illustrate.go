package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/profile/internal/survey"
)

// A presetSurvey is a survey with the inference behind it.
type presetSurvey struct {
	*survey.Survey
	inference *inference
}

func (m *Model) survey(posterior models.Posterior) presetSurvey {
	return m.latest.of(posterior, func() presetSurvey {
		in := m.infer(posterior)
		return presetSurvey{survey.New(m.about, in), in}
	})
}

// Illustrate implements [models.Illustrator].
func (m *Model) Illustrate(posterior models.Posterior, truth []float64) []models.Figure {
	s, m := m.survey(posterior), m.clone()
	var bases geo.Points
	var trueDensity func(x, y models.Span) models.Surface
	if truth != nil {
		for j := range m.config.Bases {
			bases.Add(m.base(truth, j).x, m.base(truth, j).y)
		}
		trueDensity = func(x, y models.Span) models.Surface { return m.eventDensity([][]float64{truth}, x, y) }
	}
	figures := s.SearchMaps(bases)
	for j, surface := range s.inference.bases {
		var own geo.Points
		if truth != nil {
			own.Add(bases.X[j], bases.Y[j])
		}
		figure := s.BaseMap(surface, own)
		figure.Key, figure.Title = fmt.Sprintf("base-%d", j+1), strings.TrimSuffix(m.baseName(j), ",")
		figure.Caption = "The posterior of this base's place."
		if surface.Peaks()[0].Share < 0.95 && m.config.Bases > 1 {
			figure.Caption += " Separate hills are rival answers: the events do not settle which base is the more used."
		}
		figures = append(figures, figure)
	}
	figures = append(figures, s.NextMaps(trueDensity, bases)...)

	distances := s.inference.observedDistances()
	// On the plane, a few far events must not squeeze the curve.
	reach := min(slices.Max(distances), max(1.5*m.config.Preset.Side, 8/m.config.Preset.Decay))
	decay := s.inference.decay(max(reach, 3*m.config.Preset.MaxRadius))
	var trueDecay []float64
	if truth != nil {
		trueDecay = m.distanceDensity(truth, decay.Distance)
	}
	return append(figures, s.DecayFigure(decay, distances, trueDecay))
}

// Export implements [models.Exporter].
func (m *Model) Export(posterior models.Posterior) ([]models.File, error) {
	return m.survey(posterior).Export(m.Interpret(posterior).Tables)
}
