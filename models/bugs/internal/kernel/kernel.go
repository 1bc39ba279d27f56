// Package kernel samples the target of a BUGS model.
//
// NUTS moves the continuous coordinates together. Discrete coordinates, and continuous ones whose jumps
// turn out to defeat NUTS, are updated one at a time, by enumeration or by slice sampling.
// Small models add independence jumps and slice steps where warm-up finds that they pay.
package kernel

import (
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
	chain           *nuts.Chain
	joint, singles  []int
	position, saved []float64

	placed bool
	// smoothOnly says that rough coordinates have been taken from NUTS.
	smoothOnly bool
	iteration  int
	survey     target.Survey
	// widths are those of slice steps, for every coordinate.
	widths []float64
	// peaks holds the places of separate modes, end to end.
	peaks []float64
	// evaluations counts gradients, since the last review during warm-up, and restarts how often warm-up has begun again.
	evaluations, restarts int
	// atWall says that the last density was zero, and walls counts the transitions that ended so since the last review.
	atWall bool
	walls  int
	// repeats is the number of transitions in a draw.
	repeats int
	// cheap says that a draw also has a slice step along each joint coordinate.
	cheap bool
	// trail holds the positions of the second half of warm-up, end to end, and jumper is nil unless they led to a good proposal.
	trail  []float64
	jumper *jumper
}

// NUTS may halve its steps this often where it has to, since users of BUGS do not expect to reparameterise.
// No halving gets over a jump, so it gives up sooner where there may be some.
const smoothHalvings, roughHalvings = 10, 6

// accept is lower than NUTS usually aims for, as halving takes care of the few places that need short steps.
const accept = 0.8

// New returns a kernel that takes all its randomness from rng.
func New(model Model, t *target.Target, settings models.KernelSettings, rng *rand.Rand) *Kernel {
	k := &Kernel{model: model, settings: settings, rng: rng, state: t.NewState(), widths: slices.Repeat([]float64{2}, len(t.Coordinates))}
	k.saved, k.repeats = make([]float64, len(t.Coordinates)), 1
	k.divide()
	return k
}

// divide shares out the coordinates, and starts NUTS afresh.
func (k *Kernel) divide() {
	k.joint, k.singles, k.chain, k.trail = nil, nil, nil, nil
	halvings := smoothHalvings
	for i, c := range k.state.Coordinates {
		if i >= k.state.Continuous || c.Rough && k.smoothOnly {
			k.singles = append(k.singles, i)
		} else if k.joint = append(k.joint, i); c.Rough {
			halvings = roughHalvings
		}
	}
	if k.position = make([]float64, len(k.joint)); len(k.joint) > 0 {
		k.chain = nuts.New((*jointTarget)(k), len(k.joint), nuts.Settings{Warmup: k.warmup(), Accept: accept, Halvings: halvings}, k.rng)
	}
}

// jointTarget is a kernel as NUTS sees it.
type jointTarget Kernel

func (t *jointTarget) Gradient(dst, u []float64) nuts.Density {
	k := (*Kernel)(t)
	k.setJoint(u)
	density := k.state.Density()
	k.evaluations++
	if k.atWall = math.IsInf(density, -1); k.atWall {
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

func (k *Kernel) gatherJoint() []float64 {
	for j, i := range k.joint {
		k.position[j] = k.state.U[i]
	}
	return k.position
}

// follow tells NUTS that something else has moved the state.
func (k *Kernel) follow() error {
	if k.chain == nil {
		return nil
	}
	return k.chain.MoveTo(k.gatherJoint())
}

// move makes one transition. Where NUTS has no gradient to set out with, it leaves that transition to the other updates.
func (k *Kernel) move(tuning bool) (stats nuts.Stats) {
	k.sweep(tuning)
	if k.chain == nil || (k.hop() || len(k.singles) > 0) && k.follow() != nil {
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

// draw makes the transitions of one draw, and reports whether any diverged.
func (k *Kernel) draw() (divergent bool) {
	repeats := k.repeats
	if k.jumper != nil {
		// Local steps reach where the proposal is too thin. Only beside jumps that seldom fail are some of them spared.
		k.jump(k.jumper.tries)
		turn := k.rng.IntN(4)
		if turn == 0 && k.cheap {
			k.sliceJoint(false)
		}
		return (turn > 1 || !k.jumper.reliable) && k.follow() == nil && k.move(false).Divergent
	}
	if k.cheap {
		if k.sliceJoint(false); k.follow() != nil {
			return false
		}
		repeats--
	}
	for range repeats {
		divergent = k.move(false).Divergent || divergent
	}
	return divergent
}

// Step implements [models.Kernel].
func (k *Kernel) Step(dst []float64) (t models.Transition, err error) {
	t.Divergent = k.draw()
	k.state.Point(dst, k.rng)
	k.model.Tidy(dst)
	if k.state.Summed == 0 && k.settings.Power == 1 {
		t.Prior, t.Likelihood = k.state.Parts()
	} else {
		t.Prior, t.Likelihood = k.model.LogDensity(dst)
	}
	return t, nil
}

// String implements [models.Kernel].
func (k *Kernel) String() string {
	var parts []string
	if k.chain != nil {
		parts = append(parts, k.chain.String())
	}
	if k.jumper != nil {
		parts[0] = "jumps from a fitted Student-t, and " + parts[0]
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
	c.Bool(&k.cheap)
	if c.Bool(&k.smoothOnly); c.Loading() {
		k.divide()
	}
	c.Ints(&k.iteration, &k.evaluations, &k.walls, &k.restarts, &k.repeats)
	c.Vectors(&k.widths, &k.peaks, &k.trail)
	if jumping := k.jumper != nil; c.Bool(&jumping) {
		if c.Loading() {
			k.jumper = newJumper(len(k.state.U))
		}
		k.jumper.persist(c)
	}
	k.state.Persist(c)
	if k.survey.Persist(c); k.chain != nil {
		c.Binary(k.chain)
	}
}

// MarshalBinary implements [models.Kernel].
func (k *Kernel) MarshalBinary() ([]byte, error) { return snapshot.Save(k.persist) }

// UnmarshalBinary implements [models.Kernel].
func (k *Kernel) UnmarshalBinary(data []byte) error { return snapshot.Load(data, k.persist) }
