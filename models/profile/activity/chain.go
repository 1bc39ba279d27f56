package activity

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models"
)

const (
	defaultWarmup = 200
	// A draw takes more moves the sharper the posterior is, and the more spots warm-up found on average.
	leastMoves, movesPerEvent, movesPerSpot = 40, 3, 40
)

// A chain is a reversible-jump sampler (Green, 1995) over the number, roles, places and sizes of the spots.
type chain struct {
	model    *Model
	prior    *prior
	work     *likelihood
	rng      *rand.Rand
	settings models.KernelSettings
	menu     []move

	current, proposed *state
	// The log densities of the current state.
	logShape, logSpots, logLikelihood float64
	// power is what the likelihood is raised to just now.
	power float64

	warmed    int
	meanSpots float64
}

// NewKernel implements [models.Stepper].
func (m *Model) NewKernel(settings models.KernelSettings, rng *rand.Rand) (models.Kernel, error) {
	if settings.Warmup == 0 {
		settings.Warmup = defaultWarmup
	}
	c := &chain{
		model: m.clone(), prior: m.prior, work: newLikelihood(m.places, m.window), rng: rng, settings: settings,
		menu: menu(m.prior), current: new(state), proposed: new(state),
	}
	if settings.Start == nil {
		m.prior.draw(c.current, rng)
	} else if prior, _ := c.model.LogDensity(settings.Start); prior > math.Inf(-1) {
		m.layout.decode(c.current, settings.Start)
		for i := range c.current.count() {
			// A checkpoint holds only the logs, so the rest must follow from them to the last digit.
			one := c.current.at(i)
			*one = newSpot(one.point, one.logReach, one.logWeight)
		}
	} else {
		return nil, errors.New("the prior does not allow the starting point")
	}
	c.evaluate()
	return c, nil
}

func (c *chain) evaluate() {
	s := c.current
	c.logShape, c.logSpots, c.logLikelihood = c.prior.logShape(&s.shape), c.prior.logSpots(s, &c.work.sites), c.work.logDensity(s, 0)
}

// Warm implements [models.Kernel]. The first half of warm-up lets the events in
// gradually, so that the chain does not freeze in the first explanation that it meets.
func (c *chain) Warm() (done bool, err error) {
	c.warmed++
	coldest := 1 / c.work.evidence
	c.sweep(c.settings.Power * math.Pow(coldest, max(0, 1-2*float64(c.warmed)/float64(c.settings.Warmup))))
	c.meanSpots += (float64(c.current.count()) - c.meanSpots) / float64(min(c.warmed, c.settings.Warmup/4+1))
	return c.warmed >= c.settings.Warmup, nil
}

// Step implements [models.Kernel].
func (c *chain) Step(dst []float64) (models.Transition, error) {
	c.sweep(c.settings.Power)
	c.shuffle()
	c.model.layout.encode(dst, c.current, c.rng)
	prior, likelihood := c.model.LogDensity(dst)
	return models.Transition{Prior: prior, Likelihood: likelihood}, nil
}

// shuffle forgets the order that the moves left the spots in. It sums their densities anew, as a restored chain would.
func (c *chain) shuffle() {
	for _, spots := range c.current.spots {
		c.rng.Shuffle(len(spots), func(i, j int) { spots[i], spots[j] = spots[j], spots[i] })
	}
	c.evaluate()
}

func (c *chain) moves() int {
	return leastMoves + int(movesPerEvent*c.work.evidence+movesPerSpot*c.meanSpots)
}

func (c *chain) sweep(power float64) {
	c.power = power
	for range c.moves() {
		c.try(c.menu[c.rng.IntN(len(c.menu))])
	}
}

// try makes one Metropolis-Hastings step.
func (c *chain) try(propose move) {
	s := c.proposed
	s.copyFrom(c.current)
	logRatio := propose(c, s)
	if !(logRatio > declined()) {
		return
	}
	logShape := c.logShape
	if s.shape != c.current.shape {
		logShape = c.prior.logShape(&s.shape)
	}
	if s.stray != c.current.stray {
		logRatio += logStray(s.stray) - logStray(c.current.stray)
	}
	logSpots := c.prior.logSpots(s, &c.work.sites)
	logRatio += logShape - c.logShape + logSpots - c.logSpots
	if !(logRatio > declined()) || !c.inArea(s) {
		return
	}
	logLikelihood := c.work.logDensity(s, c.current.rows())
	if !(logRatio+c.power*(logLikelihood-c.logLikelihood) > -c.rng.ExpFloat64()) {
		return
	}
	c.current, c.proposed = s, c.current
	c.logShape, c.logSpots, c.logLikelihood = logShape, logSpots, logLikelihood
}

// inArea reports whether a proposal's bases are in the area. It asks only about those that are new there.
func (c *chain) inArea(s *state) bool {
	return c.prior.area == nil || !slices.ContainsFunc(s.spots[base], func(b spot) bool {
		known := slices.ContainsFunc(c.current.spots[base], func(old spot) bool { return old.point == b.point })
		return !known && !c.prior.frame.contains(c.prior.area, b.point)
	})
}

func (c *chain) String() string {
	return fmt.Sprintf("reversible jumps among bases and sites, %d moves a draw", c.moves())
}

// A checkpoint is all that a chain needs to go on, in the frame, so that no digit is lost.
type checkpoint struct {
	Warmed, Kernel                                         int64
	MeanSpots, Radius, Softness, StretchX, StretchY, Stray float64
	Counts                                                 [2]uint8
	Spots                                                  [2][max(MaxBases, maxSites)]struct{ X, Y, LogReach, LogWeight float64 }
}

// MarshalBinary implements [models.Kernel].
func (c *chain) MarshalBinary() ([]byte, error) {
	s := c.current
	saved := checkpoint{
		Warmed: int64(c.warmed), Kernel: int64(s.shape.kernel), MeanSpots: c.meanSpots,
		Radius: s.shape.radius, Softness: s.shape.softness, StretchX: s.shape.stretch.x, StretchY: s.shape.stretch.y, Stray: s.stray,
	}
	for r, spots := range s.spots {
		saved.Counts[r] = uint8(len(spots))
		for k, one := range spots {
			to := &saved.Spots[r][k]
			to.X, to.Y, to.LogReach, to.LogWeight = one.x, one.y, one.logReach, one.logWeight
		}
	}
	return binary.Append(nil, binary.LittleEndian, &saved)
}

// UnmarshalBinary implements [models.Kernel].
func (c *chain) UnmarshalBinary(data []byte) error {
	var saved checkpoint
	if _, err := binary.Decode(data, binary.LittleEndian, &saved); err != nil {
		return fmt.Errorf("reading a chain's state: %w", err)
	}
	if !c.prior.kernels.allows(int(saved.Kernel)) ||
		!c.prior.counts[base].allows(int(saved.Counts[base])) || !c.prior.counts[site].allows(int(saved.Counts[site])) {
		return errors.New("the chain's state is that of another model")
	}
	c.warmed, c.meanSpots = int(saved.Warmed), saved.MeanSpots
	*c.current = state{stray: saved.Stray, shape: shape{
		kernel: kernel(saved.Kernel), radius: saved.Radius, softness: saved.Softness, stretch: point{saved.StretchX, saved.StretchY},
	}}
	for r, count := range saved.Counts {
		for _, one := range saved.Spots[r][:count] {
			c.current.add(role(r), newSpot(point{one.X, one.Y}, one.LogReach, one.LogWeight))
		}
	}
	c.current.shape.complete()
	c.evaluate()
	return nil
}
