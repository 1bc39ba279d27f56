package models

import (
	"encoding"
	"math/rand/v2"
)

// A Differentiable model gives its gradient, which NUTS needs.
type Differentiable interface {
	// Gradient returns what LogDensity does, and sets dst to the gradient of their sum in
	// natural units. Where the sum is -Inf, dst may hold anything.
	Gradient(dst, x []float64) (prior, likelihood float64)
}

// A PriorDifferentiable model lets its gradient be used when the likelihood is tempered, as for WBIC.
type PriorDifferentiable interface {
	Differentiable

	// PriorGradient sets dst to the gradient of the log prior alone.
	PriorGradient(dst, x []float64)
}

// A Starter knows where chains should set out from, such as a user's initial values.
type Starter interface {
	// Start sets dst to a point of positive density, which should differ from call to call.
	Start(dst []float64, rng *rand.Rand) error
}

// A Stepper has a sampler of its own, such as a sweep over full conditionals, which
// the default sampler prefers to its general ones.
type Stepper interface {
	// NewKernel returns a kernel for one chain, or nil if the general samplers suit this
	// model better. The kernel takes all its randomness from rng.
	NewKernel(settings KernelSettings, rng *rand.Rand) (Kernel, error)
}

// KernelSettings are what a run asks of a [Kernel].
type KernelSettings struct {
	// Chain counts from zero.
	Chain int
	// Power is what the likelihood is raised to: one, except for WBIC.
	Power float64
	// Warmup is the number of iterations to tune for. Zero leaves it to the kernel.
	Warmup int
	// Start is where the caller asks every chain to set out from, or nil.
	Start []float64
}

// A Kernel is one chain's Markov transition, with the place where the chain stands.
//
// Between any two calls, a new kernel that is given this one's marshalled state and
// the state of its random stream must go on exactly as this one does.
type Kernel interface {
	// Warm does one iteration of warm-up, and reports whether tuning is over. Its choices
	// may depend on counts of work but not on the clock, so that a seed fixes the draws.
	Warm() (done bool, err error)

	// Step makes a transition that leaves the posterior invariant, and sets dst to the new point.
	Step(dst []float64) (Transition, error)

	// String says what warm-up settled on.
	String() string

	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// A Transition describes one step of a [Kernel].
type Transition struct {
	// Prior and Likelihood are what LogDensity returns at the new point.
	Prior, Likelihood float64
	// Divergent says that a trajectory broke down, so the chain may be missing part of the posterior.
	Divergent bool
	// Trajectory is filled in by a [Hamiltonian] kernel.
	Trajectory Trajectory
}

// A Trajectory describes one step of NUTS, as Stan does.
type Trajectory struct {
	// Acceptance is the mean chance of accepting the trajectory's points.
	Acceptance, StepSize float64
	Depth, Leapfrogs     int
	// Energy is the Hamiltonian at the new point.
	Energy float64
}

// A Hamiltonian kernel may sample with NUTS.
type Hamiltonian interface {
	// Adaptation returns what warm-up settled on, or nil if that was not NUTS.
	Adaptation() *Adaptation
}

// An Adaptation is the tuning of NUTS.
type Adaptation struct {
	StepSize float64
	MaxDepth int
	// InverseMetric has a row for each free coordinate if it is dense, and otherwise one row: its diagonal.
	InverseMetric [][]float64
}

// Diagonal returns the diagonal of the inverse metric.
func (a *Adaptation) Diagonal() (diagonal []float64) {
	if len(a.InverseMetric) == 1 {
		return a.InverseMetric[0]
	}
	for i, row := range a.InverseMetric {
		diagonal = append(diagonal, row[i])
	}
	return diagonal
}

// A Mixture may have parts that trade labels, so that bridge sampling cannot estimate its evidence.
type Mixture interface {
	// Exchangeable reports whether it has.
	Exchangeable() bool
}

// Exchangeable reports whether any model is a [Mixture] whose parts trade labels.
func Exchangeable(m Model) bool {
	mixture, ok := m.(Mixture)
	return ok && mixture.Exchangeable()
}

// An Improper model may have a prior with no integral, which leaves its evidence without meaning.
type Improper interface {
	// HasImproperPrior reports whether it has.
	HasImproperPrior() bool
}

// HasImproperPrior reports whether any model says that it is [Improper].
func HasImproperPrior(m Model) bool {
	improper, ok := m.(Improper)
	return ok && improper.HasImproperPrior()
}

// A Reporter shows users other quantities than the coordinates that it is sampled in: a choice
// of them, functions of them, or draws that depend on them. Summaries and verdicts are of these.
type Reporter interface {
	// Reported describes the quantities, or returns nil if they are the parameters.
	// One that has the name of a coordinate must be that coordinate.
	Reported() []Param

	// Report sets dst to the quantities at x.
	Report(dst, x []float64, rng *rand.Rand)
}

// Reported returns the quantities that users of any model are shown.
func Reported(m Model) []Param {
	if r, ok := m.(Reporter); ok {
		if reported := r.Reported(); reported != nil {
			return reported
		}
	}
	return m.Params()
}
