package sampler

import (
	"cmp"
	"slices"

	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/models"
)

// An Account is what a chain knows that its draws do not show. Its counts include the steps that thinning drops.
type Account struct {
	// Description says which kernel warm-up settled on, and is empty until it has.
	Description string `json:"description,omitempty"`
	// Warmup is the number of iterations that tuned it.
	Warmup int `json:"warmup,omitempty"`
	// Evaluations counts the calls of the model, warm-up included. A model's own kernel counts none.
	Evaluations int `json:"evaluations,omitempty"`
	// Faults counts the proposals where the model gave NaN or +Inf, and FirstFault shows one.
	Faults     int    `json:"faults,omitempty"`
	FirstFault string `json:"first_fault,omitempty"`
	// Divergences counts the steps after warm-up that diverged.
	Divergences int `json:"divergences,omitempty"`
	// Doubt is a reason that warm-up found not to trust the chain, if it found one.
	Doubt string `json:"doubt,omitempty"`
	// Tailed says that warm-up found the posterior far from normal, so that jumps might miss part of it.
	Tailed bool `json:"tailed,omitempty"`
	// EBFMI is the energy's Bayesian fraction of missing information (Betancourt, 2016), or zero without NUTS.
	EBFMI float64 `json:"e_bfmi,omitempty"`
	// RestartedAt is the number of draws after which the chain had to warm up again, if it did.
	RestartedAt int `json:"restarted_at,omitempty"`
	// Adaptation is nil without NUTS. If the model has several factors, it has their least step size and diagonal metric.
	Adaptation *models.Adaptation `json:"-"`
}

// An auditor is a kernel that counts its own work.
type auditor interface{ audit() audit }

type audit struct {
	warmup, evaluations, faults int
	tailed                      bool
	firstFault, doubt           string
}

func (c *chain) account() Account {
	a := c.earlier
	a.Divergences, a.EBFMI = c.tally.divergences, cmp.Or(c.tally.ebfmi(), a.EBFMI)
	if c.warmed < len(c.members) {
		return a
	}
	a.Description, a.Warmup = c.members[0].String(), 0
	for _, m := range c.members {
		work := audit{warmup: m.warmup}
		if kernel, ok := m.Kernel.(auditor); ok {
			work = kernel.audit()
		}
		a.Warmup, a.Evaluations = max(a.Warmup, work.warmup), a.Evaluations+work.evaluations
		a.Faults, a.FirstFault = a.Faults+work.faults, cmp.Or(a.FirstFault, work.firstFault)
		a.Doubt, a.Tailed = cmp.Or(a.Doubt, work.doubt), a.Tailed || work.tailed
		if kernel, ok := m.Kernel.(models.Hamiltonian); ok {
			a.Adaptation = joinAdaptations(a.Adaptation, kernel.Adaptation())
		}
	}
	return a
}

func joinAdaptations(a, b *models.Adaptation) *models.Adaptation {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &models.Adaptation{
		StepSize: min(a.StepSize, b.StepSize), MaxDepth: max(a.MaxDepth, b.MaxDepth),
		InverseMetric: [][]float64{slices.Concat(a.Diagonal(), b.Diagonal())},
	}
}

// A tally sums up a chain's steps.
type tally struct {
	divergences, trajectories int
	// Of the energies: the last, their mean, and their squared distances from it and from each other.
	last, mean, spread, jumps float64
}

func (t *tally) add(step *models.Transition) {
	if step.Divergent {
		t.divergences++
	}
	if step.Trajectory.Leapfrogs == 0 {
		return
	}
	energy := step.Trajectory.Energy
	if t.trajectories++; t.trajectories > 1 {
		t.jumps += (energy - t.last) * (energy - t.last)
	}
	gap := energy - t.mean
	t.last, t.mean = energy, t.mean+gap/float64(t.trajectories)
	t.spread += gap * (energy - t.mean)
}

func (t *tally) ebfmi() float64 {
	// The ratio of these two sums cannot pass 4, so this leaves out only NaN and infinity.
	if ratio := t.jumps / t.spread; ratio <= 4 {
		return ratio
	}
	return 0
}

func (t *tally) persist(c *snapshot.Codec) {
	c.Ints(&t.divergences, &t.trajectories)
	c.Floats(&t.last, &t.mean, &t.spread, &t.jumps)
}
