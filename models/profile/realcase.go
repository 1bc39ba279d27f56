package profile

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/profile/activity"
	"github.com/mcmc/mcmc/models/profile/internal/survey"
)

// A realCase is the activity model of a user's events, which answers in the user's coordinates.
type realCase struct {
	*activity.Model
	about  *survey.Case
	latest *memo[caseSurvey]
}

type caseSurvey struct {
	*survey.Survey
	answer  *activity.Answer
	origins survey.Origins
}

func buildRealCase(settings models.Settings) (models.Model, error) {
	if settings.Values["edge"] != "" {
		return nil, models.UsageErrorf("--edge applies only with --preset numb3rs; without it, say where events could be seen with --window")
	}
	bases, err := strconv.Atoi(cmp.Or(settings.Values["bases"], "0"))
	if err != nil {
		return nil, models.UsageErrorf("--bases must be a whole number, not %q", settings.Values["bases"])
	}
	about, err := survey.Read(settings, geo.AnyKind)
	if err != nil {
		return nil, err
	}
	config := activity.Config{
		Bases: bases, Kernel: activity.Kernel(settings.Values["kernel"]), Independent: settings.Values["independent"] != "",
		Area: region(about.Area), Window: region(about.Window), Unit: about.Frame.Unit,
	}
	if config.Axes[0], config.Axes[1] = about.Frame.Axes(); about.Frame.Geographic {
		config.Locate = about.Frame.Unwrapped
	}
	model, err := activity.New(about.Events.X, about.Events.Y, config)
	if bad, ok := errors.AsType[*activity.EventError](err); ok {
		return nil, about.Rows.Errorf(bad.Index, "the event %s", bad.Reason)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", settings.Files["data"].Name, err)
	}
	return &realCase{model, about, new(memo[caseSurvey])}, nil
}

func region(polygons []geo.Polygon) activity.Region {
	if polygons == nil {
		return nil
	}
	return geo.NewZone(polygons)
}

func (c *realCase) Clone() models.Model {
	return &realCase{c.Model.Clone().(*activity.Model), c.about, c.latest}
}

func (c *realCase) Simulate(x []float64, n int, rng *rand.Rand) (models.Model, error) {
	simulated, err := c.Model.Simulate(x, n, rng)
	if err != nil {
		return nil, err
	}
	model := simulated.(*activity.Model)
	return &realCase{model, c.about.With(pointsOf(model.Events())), new(memo[caseSurvey])}, nil
}

func pointsOf(x, y []float64) geo.Points { return geo.Points{X: x, Y: y} }

func (c *realCase) Data() models.Table { return c.about.Data() }

func (c *realCase) survey(posterior models.Posterior) caseSurvey {
	return c.latest.of(posterior, func() caseSurvey {
		answer := c.Answer(posterior)
		s := caseSurvey{survey.New(c.about, answer), answer, survey.Origins{Shift: answer.Influence()}}
		peaks, o := s.Peaks(), &s.origins
		for _, origin := range answer.Origins(peaks.X, peaks.Y) {
			o.Peak, o.Probability = append(o.Peak, origin.Base), append(o.Probability, origin.Probability)
			o.AtSite, o.Stray = append(o.AtSite, origin.AtSite), append(o.Stray, origin.Stray)
		}
		return s
	})
}

func (c *realCase) Interpret(posterior models.Posterior) models.Findings {
	s, f := c.survey(posterior), models.Findings{Title: reportTitle, Warnings: slices.Clone(c.about.Warnings)}
	s.TellSearch(&f)
	s.TellPlaces(&f)
	s.TellNext(&f)
	bases := s.answer.Bases()
	background := s.Describe(c.Places())
	if evidence := c.Evidence(); evidence < 0.9*float64(c.Places()) {
		background += fmt.Sprintf(" They count as %.0f independent events.", evidence)
	}
	if best := slices.Index(bases, slices.Max(bases)); bases[best] < 1 {
		background += fmt.Sprintf(" The likeliest number of bases is %d, with probability %s.", best+1, survey.Roughly(bases[best]))
	}
	f.Answer = append(f.Answer, background+" "+s.Fragility(s.origins), survey.Caution)
	f.Tables = append(f.Tables, basesTable(bases), kernelsTable(s.answer.Kernels()), s.EventTable(s.origins))
	return f
}

func basesTable(shares []float64) models.Table {
	counts := make([]float64, len(shares))
	for i := range counts {
		counts[i] = float64(i + 1)
	}
	return models.Table{Key: "bases", Title: "Number of bases", Detail: true, Columns: []models.Column{
		{Name: "bases", Numbers: counts}, {Name: "probability", Numbers: shares, Share: true},
	}}
}

func kernelsTable(shares []float64) models.Table {
	return models.Table{Key: "kernels", Title: "Kernel", Detail: true, Columns: []models.Column{
		{Name: "kernel", Text: kernelNames()}, {Name: "probability", Numbers: shares, Share: true},
	}}
}

func kernelNames() (names []string) {
	for _, kernel := range activity.Kernels() {
		names = append(names, string(kernel))
	}
	return names
}

func (c *realCase) Illustrate(posterior models.Posterior, truth []float64) []models.Figure {
	s := c.survey(posterior)
	var bases geo.Points
	var trueDensity func(x, y models.Span) models.Surface
	if truth != nil {
		bases, trueDensity = pointsOf(c.BasesAt(truth)), c.Answer(certainty{posterior, truth}).NextEvent
	}
	decay := s.DecayFigure(survey.Decay(s.answer.Decay()), s.answer.Distances(), nil)
	decay.Caption += " A cluster of events away from its base counts once."
	return slices.Concat(s.SearchMaps(bases), s.NextMaps(trueDensity, bases), s.OriginMaps(s.origins), []models.Figure{decay, s.InfluenceFigure(s.origins.Shift)})
}

// A certainty is a posterior whose points are all one.
type certainty struct {
	models.Posterior
	point []float64
}

func (c certainty) Points() (points models.Points) {
	for _, value := range c.point {
		points.Columns = append(points.Columns, []float64{value})
	}
	return points
}

func (c *realCase) Export(posterior models.Posterior) ([]models.File, error) {
	return c.survey(posterior).Export(c.Interpret(posterior).Tables)
}
