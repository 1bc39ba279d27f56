// Package kernel samples the target of a BUGS model.
//
// NUTS moves the continuous coordinates together. Discrete coordinates, and continuous ones whose jumps
// turn out to defeat NUTS, are updated one at a time, by enumeration or by slice sampling.
package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/internal/nuts"
	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/bugs/internal/target"
)

// A Model is what a kernel needs besides its target.
type Model interface {
	models.Model
	models.Starter
	// Tidy moves a point that rounding has left on the edge of its range to just inside it.
	Tidy(x []float64)
}

// A Kernel is one chain. It implements [models.Kernel].
type Kernel struct {
	model    Model
	settings models.KernelSettings
	rng      *rand.Rand
	state    *target.State
	// chain moves the joint coordinates, and is nil if there are none.
	chain          *nuts.Chain
	joint, singles []int
	position       []float64
	// hitWall says that the last density that NUTS asked for was zero.
	hitWall bool

	placed bool
	// smoothOnly says that rough coordinates have been taken from NUTS.
	smoothOnly bool
	iteration  int
	survey     target.Survey
	// widths are those of slice steps, for every coordinate.
	widths []float64
	// recent counts the leapfrog steps and divergences since the last review.
	recent           tally
	steps, divergent int
}

type tally struct{ transitions, leapfrogs, divergences int }

// New returns a kernel that takes all its randomness from rng.
func New(model Model, t *target.Target, settings models.KernelSettings, rng *rand.Rand) *Kernel {
	k := &Kernel{model: model, settings: settings, rng: rng, state: t.NewState(), widths: slices.Repeat([]float64{2}, len(t.Coordinates))}
	k.divide()
	return k
}

// divide shares out the coordinates, and starts NUTS afresh.
func (k *Kernel) divide() {
	k.joint, k.singles, k.chain = nil, nil, nil
	for i, c := range k.state.Coordinates {
		if i >= k.state.Continuous || c.Rough && k.smoothOnly {
			k.singles = append(k.singles, i)
		} else {
			k.joint = append(k.joint, i)
		}
	}
	if k.position = make([]float64, len(k.joint)); len(k.joint) > 0 {
		k.chain = nuts.New((*jointTarget)(k), len(k.joint), nuts.Settings{Warmup: k.warmup()}, k.rng)
	}
}

func (k *Kernel) warmup() int {
	if len(k.state.Coordinates) == 0 {
		return 1
	}
	return cmp.Or(k.settings.Warmup, nuts.DefaultWarmup)
}

// jointTarget is a kernel as NUTS sees it.
type jointTarget Kernel

func (t *jointTarget) Gradient(dst, u []float64) nuts.Density {
	k := (*Kernel)(t)
	k.setJoint(u)
	density := k.state.Density()
	if k.hitWall = math.IsInf(density, -1); k.hitWall {
		return nuts.Density{Log: density}
	}
	if gradient := k.state.Gradient(); len(gradient) == len(dst) {
		copy(dst, gradient)
	} else {
		for j, i := range k.joint {
			dst[j] = gradient[i]
		}
	}
	return nuts.Density{Log: density}
}

func (k *Kernel) setJoint(u []float64) {
	if len(u) == k.state.Continuous {
		copy(k.state.U, u)
		return
	}
	for j, i := range k.joint {
		k.state.U[i] = u[j]
	}
}

// follow tells NUTS that something else has moved the state.
func (k *Kernel) follow() error {
	if k.chain == nil {
		return nil
	}
	for j, i := range k.joint {
		k.position[j] = k.state.U[i]
	}
	return k.chain.MoveTo(k.position)
}

// place finds the chain's first position.
func (k *Kernel) place() (err error) {
	const tries = 20
	x, values := make([]float64, models.Dimension(k.model.Params())), k.state.NewValues()
	for range tries {
		if copy(x, k.settings.Start); k.settings.Start == nil {
			if err := k.model.Start(x, k.rng); err != nil {
				return err
			}
		}
		if k.state.MoveTo(x, values); math.IsInf(k.state.Density(), -1) {
			err = nuts.ErrDensity
		} else if err = k.follow(); err == nil {
			k.placed = true
			return nil
		}
	}
	return fmt.Errorf("cannot start from %s: %w; give other initial values", models.FormatPoint(k.model.Params(), x), err)
}

// move makes one transition. Where NUTS has no gradient to set out with, it leaves that transition to the other updates.
func (k *Kernel) move(tuning bool) (stats nuts.Stats) {
	k.sweep(tuning)
	if k.chain == nil || len(k.singles) > 0 && k.follow() != nil {
		return stats
	}
	if tuning {
		stats, _ = k.chain.Warm()
	} else {
		stats = k.chain.Step()
	}
	k.setJoint(k.chain.Position())
	return stats
}

// Warm implements [models.Kernel].
func (k *Kernel) Warm() (done bool, err error) {
	if !k.placed {
		if err := k.place(); err != nil {
			return false, err
		}
	}
	k.fitEffects()
	stats := k.move(true)
	k.iteration++
	k.review(stats)
	return k.iteration >= k.warmup(), nil
}

// fitEffects refits the rescaling of the effects at growing intervals, through the first third of warm-up.
func (k *Kernel) fitEffects() {
	if k.state.Effects == 0 || k.iteration > k.warmup()/3 {
		return
	}
	k.state.Probe(&k.survey, k.rng)
	k.state.Probe(&k.survey, k.rng)
	for due := k.warmup() / 3; due >= k.iteration; due = due * 3 / 5 {
		if due == k.iteration {
			k.state.Rescale(&k.survey)
			_ = k.follow() // The place in the model is the same, and so as good as it was.
			return
		}
	}
}

// review takes rough coordinates from NUTS, and starts warm-up again, if its trajectories are very long or keep breaking down.
func (k *Kernel) review(stats nuts.Stats) {
	const reviews, mostLeapfrogs, mostDivergent = 8, 100, 0.25
	r := &k.recent
	if r.transitions, r.leapfrogs = r.transitions+1, r.leapfrogs+stats.Leapfrogs; stats.Divergent {
		r.divergences++
	}
	if r.transitions < max(20, k.warmup()/reviews) {
		return
	}
	struggling := r.leapfrogs > mostLeapfrogs*r.transitions || float64(r.divergences) > mostDivergent*float64(r.transitions)
	if *r = (tally{}); struggling && !k.smoothOnly && k.rough() {
		k.smoothOnly, k.iteration = true, 0
		k.divide()
	}
}

func (k *Kernel) rough() bool {
	return slices.ContainsFunc(k.state.Coordinates, func(c target.Coordinate) bool { return c.Rough })
}

// Step implements [models.Kernel].
func (k *Kernel) Step(dst []float64) (models.Transition, error) {
	stats := k.move(false)
	k.state.Point(dst, k.rng)
	k.model.Tidy(dst)
	prior, likelihood := k.model.LogDensity(dst)
	if math.IsNaN(prior + likelihood) {
		return models.Transition{}, errors.New("the log density is not a number at " + models.FormatPoint(k.model.Params(), dst))
	}
	return models.Transition{Prior: prior, Likelihood: likelihood, Divergent: stats.Divergent && !(k.hitWall && k.rough())}, nil
}

// String implements [models.Kernel].
func (k *Kernel) String() string {
	var parts []string
	if k.chain != nil {
		parts = append(parts, k.chain.String())
	}
	for _, part := range []struct {
		count int
		what  string
	}{{k.state.Effects, "rescaled"}, {k.state.Summed, "summed out"}, {len(k.singles), "updated singly"}} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.count, part.what))
		}
	}
	return strings.Join(parts, "; ")
}

func (k *Kernel) persist(c *snapshot.Codec) {
	c.Bool(&k.placed)
	if c.Bool(&k.smoothOnly); c.Loading() {
		k.divide()
	}
	c.Ints(&k.iteration, &k.recent.transitions, &k.recent.leapfrogs, &k.recent.divergences, &k.steps, &k.divergent)
	c.Vectors(&k.widths)
	k.state.Persist(c)
	if k.survey.Persist(c); k.chain != nil {
		c.Binary(k.chain)
	}
}

// MarshalBinary implements [models.Kernel].
func (k *Kernel) MarshalBinary() ([]byte, error) { return snapshot.Save(k.persist) }

// UnmarshalBinary implements [models.Kernel].
func (k *Kernel) UnmarshalBinary(data []byte) error { return snapshot.Load(data, k.persist) }
