// Package profile is geographic profiling: it infers where a series of events
// was committed from, given the places where they happened.
//
// [Family] offers two models. Real cases get that of package activity. A [Model] is
// that of a preset, whose constants are fixed. With D_j the distance from a place
// to base j, its events have the density
//
//	p(x, y) = (1/V) · Σ_j a_j · exp(-Decay·D_j) / (Softness + |D_j - d|)
//
// where V is the integral of the whole sum over the window or the plane.
package profile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/profile/internal/survey"
)

// MaxCoordinate is the largest size of an event's coordinate.
const MaxCoordinate = 1e12

// Events are places, by coordinate.
type Events struct {
	X, Y []float64
}

// Config chooses a model.
type Config struct {
	Preset Preset
	// Bases is 1 or 2.
	Bases int
	Edge  Edge
}

// A Model is the posterior of the bases, given events. Its parameters are
// a[1] x[1] y[1] x[2] y[2] d, or x[1] y[1] d with one base.
// Each goroutine needs its own [Model.Clone].
type Model struct {
	config   Config
	params   []models.Param
	logPrior float64
	radial   *radialMass
	window   *windowTable

	events Events
	// lifts holds Decay times each event's distance from the middle of the square.
	// Adding it to the exponent keeps the kernel of a far outlier from underflowing.
	lifts     []float64
	totalLift float64
	isExample bool

	about  *survey.Case
	latest *memo[presetSurvey]

	scratch *scratch
}

// An EventError says why one event cannot be used.
type EventError struct {
	// Index counts from zero.
	Index  int
	Reason string
}

func (e *EventError) Error() string { return fmt.Sprintf("event %d %s", e.Index+1, e.Reason) }

// New returns the model of some events, which it keeps and does not change.
func New(events Events, config Config) (*Model, error) {
	if err := errors.Join(config.validate(), config.validateEvents(events)); err != nil {
		return nil, err
	}
	m := &Model{config: config, params: config.params(), radial: newRadialMass(config.Preset)}
	square := []float64{0, config.Preset.Side}
	m.about = &survey.Case{Ground: geo.Points{X: square, Y: square}}
	for _, p := range m.params {
		m.logPrior -= math.Log(p.Upper)
	}
	if config.Edge == Window {
		m.window = &windowTable{radial: m.radial, preset: config.Preset}
	}
	return m.withEvents(events), nil
}

func (c Config) validate() error {
	if c.Bases != 1 && c.Bases != 2 {
		return fmt.Errorf("a preset takes 1 or 2 bases, not %d", c.Bases)
	}
	return c.Preset.validate()
}

func (c Config) validateEvents(events Events) error {
	if len(events.X) == 0 || len(events.X) != len(events.Y) {
		return fmt.Errorf("events need as many x as y values, and at least one; there are %d and %d", len(events.X), len(events.Y))
	}
	for i, x := range events.X {
		y := events.Y[i]
		switch {
		case !(max(math.Abs(x), math.Abs(y)) <= MaxCoordinate):
			return &EventError{i, fmt.Sprintf("at (%g, %g) has a coordinate past %g", x, y, MaxCoordinate)}
		case !c.observes(x, y):
			return &EventError{i, fmt.Sprintf("at (%g, %g) lies outside the window from 0 to %g", x, y, c.Preset.Side)}
		}
	}
	return nil
}

func (c Config) observes(x, y float64) bool {
	return c.Edge == Plane || min(x, y) >= 0 && max(x, y) <= c.Preset.Side
}

func (c Config) params() (params []models.Param) {
	if c.Bases == 2 {
		params = append(params, models.Bounded("a[1]", 0, c.Preset.MaxShare))
	}
	for j := range c.Bases {
		for _, axis := range []string{"x", "y"} {
			params = append(params, models.Bounded(fmt.Sprintf("%s[%d]", axis, j+1), 0, c.Preset.Side))
		}
	}
	return append(params, models.Bounded("d", 0, c.Preset.MaxRadius))
}

// coordinates returns where base j's x and y stand in a point.
func (m *Model) coordinates(j int) (x, y int) {
	x = m.config.Bases - 1 + 2*j
	return x, x + 1
}

// A base is one base's place, with the radius of its ring.
type base struct{ x, y, radius float64 }

func (m *Model) base(x []float64, j int) base {
	i, k := m.coordinates(j)
	return base{x[i], x[k], x[len(x)-1]}
}

// shares returns a_j for each base.
func (m *Model) shares(x []float64) [2]float64 {
	if m.config.Bases == 1 {
		return [2]float64{1}
	}
	return [2]float64{x[0], 1 - x[0]}
}

func (m *Model) withEvents(events Events) *Model {
	other := m.clone()
	other.events, other.isExample = events, false
	other.about, other.latest = m.about.With(geo.Points(events)), new(memo[presetSurvey])
	other.lifts, other.totalLift = make([]float64, len(events.X)), 0
	middle := m.config.Preset.Side / 2
	for i, x := range events.X {
		other.lifts[i] = m.config.Preset.Decay * math.Hypot(x-middle, events.Y[i]-middle)
		other.totalLift += other.lifts[i]
	}
	return other
}

func (m *Model) clone() *Model {
	other := *m
	other.scratch = new(scratch)
	return &other
}

// Clone implements [models.Cloner].
func (m *Model) Clone() models.Model { return m.clone() }

// Params implements [models.Model].
func (m *Model) Params() []models.Param { return m.params }

// DrawPrior implements [models.PriorSampler].
func (m *Model) DrawPrior(dst []float64, rng *rand.Rand) {
	for i, p := range m.params {
		dst[i] = p.Upper * rng.Float64()
	}
}

// Move implements [models.Mover] by exchanging the places of the two bases.
// Their shares stay, since the prior allows a[1] only on one side of a half.
func (m *Model) Move(dst, x []float64, _ *rand.Rand) float64 {
	if m.config.Bases == 1 {
		return math.Inf(-1)
	}
	copy(dst, x)
	dst[1], dst[2], dst[3], dst[4] = x[3], x[4], x[1], x[2]
	return 0
}

// Subsample implements [models.Subsampler]. It takes events at even steps
// through bands across the map, so that every part keeps its share of them.
func (m *Model) Subsample(n int) models.Model {
	total := len(m.events.X)
	bandHeight := m.config.Preset.Side / math.Sqrt(float64(n))
	type keyed struct {
		key   float64
		index int
	}
	order := make([]keyed, total)
	for i, y := range m.events.Y {
		// The arctangent orders a band from left to right, however far its events lie.
		order[i] = keyed{math.Floor(y/bandHeight) + math.Atan(m.events.X[i]/m.config.Preset.Side)/math.Pi, i}
	}
	slices.SortFunc(order, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	kept := Events{make([]float64, n), make([]float64, n)}
	for k := range n {
		i := order[(2*k+1)*total/(2*n)].index
		kept.X[k], kept.Y[k] = m.events.X[i], m.events.Y[i]
	}
	return m.withEvents(kept)
}

// Data implements [models.Observed].
func (m *Model) Data() models.Table { return m.about.Data() }
