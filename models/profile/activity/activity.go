// Package activity is the geographic profile of a real series: it learns from the
// events how many bases there are, where they lie and how far they reach.
//
// Events come from spots. A spot is a base, or an activity site such as a bar or a feeding
// ground, which lies at the distance from a base that one event would. All spots spread their
// events by one kernel, each at its own range, so the likelihood is a plain mixture and only
// the prior tells a base from a site. A cluster may thus be a base, a site at a base, or a
// site far from any, and the posterior weighs all three. A few events are strays, from no spot.
//
// Places are on a plane, in any unit. docs/profile-model.md gives the priors and their reasons.
package activity

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/models"
)

const (
	// MaxBases is the most bases that can be asked for.
	MaxBases = 12
	// MaxCoordinate is the largest size of an event's coordinate.
	MaxCoordinate = 1e12

	// weighedBases is the most bases that are weighed when their number is not given.
	weighedBases = 8
	maxSites     = 12
)

// A Region is a part of the plane. It is used from several goroutines at once.
type Region interface {
	Contains(x, y float64) bool
	Bounds() (minX, minY, maxX, maxY float64)
}

// Config chooses a model. The zero value suits a case of which nothing more is known.
type Config struct {
	// Bases is their number. Zero weighs one to eight.
	Bases int
	// Kernel is how events thin out with distance. Empty weighs all of [Kernels].
	Kernel Kernel
	// Independent leaves out activity sites and keeps kernels round, as the textbook mixture does.
	Independent bool
	// Area confines the bases, and Window is where events could be seen. Nil is the whole plane.
	Area, Window Region

	// Locate turns a place on the plane into the coordinates that are reported. Nil reports it as it is.
	Locate func(x, y float64) (u, v float64)
	// Axes names those coordinates, by default x and y.
	Axes [2]string
	// Unit is that of lengths on the plane.
	Unit string
}

// An EventError says why one event cannot be used.
type EventError struct {
	// Index counts from zero.
	Index  int
	Reason string
}

func (e *EventError) Error() string { return fmt.Sprintf("event %d %s", e.Index+1, e.Reason) }

// A Model is the posterior of the bases, given events. Each goroutine needs its own [Model.Clone].
type Model struct {
	config Config
	frame  frame
	prior  *prior
	layout *layout
	window *window

	x, y    []float64
	places  *places
	anchors []point

	// work and decoded are scratch space.
	work    *likelihood
	decoded state
}

// New returns the model of events at some places, which it keeps and does not change.
func New(x, y []float64, config Config) (*Model, error) {
	if err := config.validate(x, y); err != nil {
		return nil, err
	}
	config.Axes = [2]string{cmp.Or(config.Axes[0], "x"), cmp.Or(config.Axes[1], "y")}
	addresses := findAddresses(x, y)
	if len(addresses.points) < 2 {
		return nil, errors.New("the events are all at one place, so nothing shows how far they spread; a profile needs at least two places")
	}
	m := &Model{config: config, frame: newFrame(addresses.points)}
	var err error
	if m.prior, err = newPrior(config, m.frame, len(addresses.points)); err != nil {
		return nil, err
	}
	m.layout = newLayout(m.prior, m.frame, config.Unit)
	places := newPlaces(addresses, m.frame)
	places.countAs(places.evidence / places.clumping())
	return m.withEvents(x, y, places), nil
}

func (c Config) validate(x, y []float64) error {
	switch {
	case c.Bases < 0 || c.Bases > MaxBases:
		return fmt.Errorf("the number of bases must be from 1 to %d, not %d", MaxBases, c.Bases)
	case c.Kernel != "" && !slices.Contains(Kernels(), c.Kernel):
		return fmt.Errorf("there is no kernel %q; choose from %v", c.Kernel, Kernels())
	case len(x) == 0 || len(x) != len(y):
		return fmt.Errorf("events need as many x as y values, and at least two; there are %d and %d", len(x), len(y))
	}
	for i := range x {
		switch {
		case !(max(math.Abs(x[i]), math.Abs(y[i])) <= MaxCoordinate):
			return &EventError{i, fmt.Sprintf("has a coordinate past %g", MaxCoordinate)}
		case c.Window != nil && !c.Window.Contains(x[i], y[i]):
			return &EventError{i, "lies outside the window of observation"}
		}
	}
	return nil
}

// withEvents returns a model with the same prior and other data.
func (m *Model) withEvents(x, y []float64, places *places) *Model {
	other := *m
	other.x, other.y, other.places = x, y, places
	other.anchors = other.places.anchors(max(1, m.config.Bases))
	if m.config.Window != nil {
		other.window = newWindow(m.config.Window, m.frame, other.places.points)
	}
	return other.clone()
}

func (m *Model) clone() *Model {
	other := *m
	other.work, other.decoded = newLikelihood(m.places, m.window), state{}
	return &other
}

// Clone implements [models.Cloner].
func (m *Model) Clone() models.Model { return m.clone() }

// Params implements [models.Model]. Bases and sites are in no order, and those past their number are
// mere padding, so users are shown [Model.Reported] instead.
func (m *Model) Params() []models.Param { return m.layout.params }

// LogDensity implements [models.Model].
func (m *Model) LogDensity(x []float64) (prior, likelihood float64) {
	if !m.layout.allows(x) {
		return math.Inf(-1), math.Inf(-1)
	}
	s := &m.decoded
	m.layout.decode(s, x)
	return m.prior.logDensity(s, &m.work.sites) + m.layout.logExtra(x, s), m.work.logDensity(s, 0)
}

// Observations implements [models.Pointwise].
func (m *Model) Observations() int { return len(m.x) }

// LogLikelihoods implements [models.Pointwise]. The events at one place share its term equally.
func (m *Model) LogLikelihoods(dst, x []float64, first int) {
	m.layout.decode(&m.decoded, x)
	terms := m.work.logDensities(&m.decoded)
	for i, place := range m.places.of[first:][:len(dst)] {
		dst[i] = terms[place] * m.places.perEvent[place]
	}
}

// Data implements [models.Observed].
func (m *Model) Data() models.Table {
	return models.Table{Key: "events", Title: "Events", Columns: []models.Column{{Name: "x", Numbers: m.x}, {Name: "y", Numbers: m.y}}}
}

// Events returns the places that the model was given. The caller must not change them.
func (m *Model) Events() (x, y []float64) { return m.x, m.y }

// Evidence returns how many independent events the series counts as.
func (m *Model) Evidence() float64 { return m.places.evidence }

// Places returns the number of distinct addresses among the events.
func (m *Model) Places() int { return m.places.addresses }

// BasesAt returns the places of the bases at one point.
func (m *Model) BasesAt(at []float64) (x, y []float64) {
	var s state
	m.layout.decode(&s, at)
	for _, b := range s.spots[base] {
		p := m.frame.toPlane(b.point)
		x, y = append(x, p.x), append(y, p.y)
	}
	return x, y
}

// Exchangeable implements [models.Mixture].
func (m *Model) Exchangeable() bool { return m.prior.hasWeights() }
