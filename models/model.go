// Package models is the contract between a model and whatever evaluates it.
//
// A [Model] needs two methods, and [Func] makes one from a closure. All else is
// a small optional interface that samplers, quadrature and reports look for.
package models

import (
	"math/rand/v2"
	"runtime"
)

// A Model is a prior and a likelihood over named parameters.
//
// A point x lays the parameters end to end in the order of Params, with arrays
// in column-major order. No method may keep or change a point it is given.
// A run calls them from one goroutine at a time, so a model may keep scratch space.
// To use more cores than one, make it a [Cloner].
type Model interface {
	// Params describes the parameters. The caller must not change the result.
	Params() []Param

	// LogDensity returns the log prior and the log likelihood at x. It takes
	// natural units, keeps every constant, and returns -Inf outside the support,
	// though it need not check the bounds that Params declares.
	// NaN is a fault: samplers reject the point and report it.
	LogDensity(x []float64) (prior, likelihood float64)
}

// Func makes a model from a function that follows the rules of [Model.LogDensity].
// It is called from one goroutine at a time, so it may write to what it captures.
func Func(logDensity func(x []float64) (prior, likelihood float64), params ...Param) Model {
	return closure{params, logDensity}
}

type closure struct {
	params     []Param
	logDensity func(x []float64) (prior, likelihood float64)
}

func (c closure) Params() []Param                           { return c.params }
func (c closure) LogDensity(x []float64) (float64, float64) { return c.logDensity(x) }

// PureFunc is [Func] for a function that only reads what it captures, so that all cores may call it at once.
func PureFunc(logDensity func(x []float64) (prior, likelihood float64), params ...Param) Model {
	return pureClosure{closure{params, logDensity}}
}

type pureClosure struct{ closure }

func (c pureClosure) Clone() Model { return c }

// A Cloner can be used on several cores at once, each with a copy of its own.
type Cloner interface {
	// Clone returns a copy with the same methods, which shares only what neither writes.
	// A model that writes nothing returns itself. Several goroutines may call Clone at once.
	Clone() Model
}

// Workers returns how many goroutines may use m at once, each through [Private]:
// one for each core if m and its factors are [Cloner]s, and otherwise one.
func Workers(m Model) int {
	for _, part := range append([]Factor{{Model: m}}, Factors(m)...) {
		if _, ok := part.Model.(Cloner); !ok {
			return 1
		}
	}
	return runtime.GOMAXPROCS(0)
}

// Private returns the form of m that one of its [Workers] should use.
func Private(m Model) Model {
	if c, ok := m.(Cloner); ok {
		return c.Clone()
	}
	return m
}

// A Pointwise model splits its likelihood by observation, which WAIC and LOO need.
type Pointwise interface {
	// Observations returns how many observations there are.
	Observations() int

	// LogLikelihoods sets dst[i] to the log likelihood of observation first+i at x.
	// Over all observations these add up to the likelihood of LogDensity.
	LogLikelihoods(dst, x []float64, first int)
}

// A PriorSampler draws from its prior, which gives warm-up the best place to start.
type PriorSampler interface {
	// DrawPrior sets dst to an exact draw from the prior.
	DrawPrior(dst []float64, rng *rand.Rand)
}

// A Mover knows moves that no general sampler would find, such as exchanging two labels.
type Mover interface {
	// Move sets dst to a proposal from x, and returns the log of its Hastings
	// ratio q(x | dst) / q(dst | x) in natural units. The sampler accepts or
	// rejects it. Returning -Inf declines to move.
	Move(dst, x []float64, rng *rand.Rand) (logRatio float64)
}

// A Subsampler can stand in for itself with part of its data, which makes early warm-up cheap.
type Subsampler interface {
	Pointwise

	// Subsample returns the same model with n of its observations. They are always
	// the same n, and represent the whole in whatever order the data came.
	Subsample(n int) Model
}

// An Incremental model re-evaluates cheaply after one coordinate changes.
type Incremental interface {
	// CostOrder lists every coordinate, from the dearest to change to the cheapest.
	CostOrder() []int

	// LogDensityAlong sets prior[k] and likelihood[k] as LogDensity would at x with
	// x[i] replaced by values[k]. It reuses what those points share with each other
	// and with the previous call.
	LogDensityAlong(prior, likelihood, x []float64, i int, values []float64)
}

// A Factored model is a product of independent models, such as one for each group.
// Its parameters are those of its factors, end to end.
type Factored interface {
	// Factors returns the independent parts, or nothing if the model does not split.
	Factors() []Factor
}

// A Factor is one independent part of a [Factored] model.
type Factor struct {
	Model Model
	// Observations gives, for each observation of Model, its index in the whole.
	Observations []int
}

// Factors returns the independent parts of any model. One that does not
// split is its own only factor, whose Observations are nil.
func Factors(m Model) []Factor {
	if f, ok := m.(Factored); ok {
		if factors := f.Factors(); len(factors) > 0 {
			return factors
		}
	}
	return []Factor{{Model: m}}
}

// An Observed model can show its data.
type Observed interface {
	// Data returns one row for each observation, in a form that the model reads back.
	Data() Table
}

// A Simulator draws data sets from its likelihood.
type Simulator interface {
	// Simulate returns the same model, with the same parameters and prior, holding n
	// observations drawn at x in place of its own.
	Simulate(x []float64, n int, rng *rand.Rand) (Model, error)
}

// An Exemplar has a typical point to simulate from when the user names none.
type Exemplar interface {
	// Example returns that point, and whether the model's own data were drawn there.
	Example() (x []float64, isTruth bool)
}

// A Drawer is built from distributions that can be drawn from one at a time.
type Drawer interface {
	// Variates lists those distributions.
	Variates() []Variate
}

// A Variate is a named distribution of one number.
type Variate struct {
	Name string
	Draw func(rng *rand.Rand) float64
}

// A Heuristic model may return weights that are no posterior, such as those of a
// published recipe. They have no evidence and no information criteria.
type Heuristic interface {
	// Caveat says why the weights are not a posterior, or is empty if they are one.
	Caveat() string
}
