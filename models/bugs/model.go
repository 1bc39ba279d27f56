package bugs

import (
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/bugs/internal/density"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
	"github.com/mcmc/mcmc/models/bugs/internal/kernel"
	"github.com/mcmc/mcmc/models/bugs/internal/start"
	"github.com/mcmc/mcmc/models/bugs/internal/tape"
	"github.com/mcmc/mcmc/models/bugs/internal/target"
)

// A Model is a compiled BUGS model. Its parameters are the unobserved stochastic nodes that the data depend on,
// and its observations are the observed ones. One goroutine uses it at a time.
type Model struct {
	*compiled

	// The rest is room to work in, made when it is first needed.
	state   *tape.State
	values  *expr.Values
	numbers []float64
	block   block
}

// A block is the observations that LogLikelihoods was last asked for, and what they depend on.
type block struct {
	first, count int
	walker       *expr.Walker
	nodes        []expr.ID
	coordinates  []int
}

// Interpret passes on what is legal in the model and its data, but may not be meant.
func (m *Model) Interpret(models.Posterior) models.Findings {
	return models.Findings{Title: "Posterior of " + filepath.Base(m.file.Name), Warnings: m.notes}
}

// Params implements [models.Model].
func (m *Model) Params() []models.Param { return m.params }

// Clone implements [models.Cloner].
func (m *Model) Clone() models.Model { return &Model{compiled: m.compiled} }

// LogDensity implements [models.Model].
func (m *Model) LogDensity(x []float64) (prior, likelihood float64) {
	if !m.inRange(x) {
		return math.Inf(-1), math.Inf(-1)
	}
	if m.state == nil {
		m.state = m.tape().NewState()
	}
	copy(m.state.Inputs, x)
	m.state.Forward()
	return finiteOrNone(m.state.Sum(0)), finiteOrNone(m.state.Sum(1))
}

// finiteOrNone gives no density where parameters are invalid, or at a pole.
func finiteOrNone(density float64) float64 {
	if density <= math.MaxFloat64 {
		return density
	}
	return math.Inf(-1)
}

func (m *Model) inRange(x []float64) bool {
	const slack = 1e-8
	for k, r := range m.ranges {
		if v := x[k]; !(v >= r.lower && v <= r.upper) || r.whole && v != math.Floor(v) {
			return false
		}
	}
	return !slices.ContainsFunc(m.simplexes, func(s [2]int) bool { return math.Abs(vec.Sum(x[s[0]:][:s[1]])-1) > slack })
}

// Gradient implements [models.Differentiable].
func (m *Model) Gradient(dst, x []float64) (prior, likelihood float64) {
	if prior, likelihood = m.LogDensity(x); prior+likelihood > math.Inf(-1) {
		copy(dst, m.state.Backward())
	}
	return prior, likelihood
}

// Observations implements [models.Pointwise].
func (m *Model) Observations() int { return len(m.posterior.Observed) }

// LogLikelihoods implements [models.Pointwise].
func (m *Model) LogLikelihoods(dst, x []float64, first int) {
	p, b, values := m.posterior, &m.block, m.nodeValues()
	observed := p.Observed[first:][:len(dst)]
	if b.walker == nil {
		b.walker = p.Expr.NewWalker()
	}
	if b.first != first || b.count != len(dst) {
		var parents []expr.Term
		for _, n := range observed {
			parents = append(parents, n.Parents()...)
		}
		b.first, b.count, b.nodes, b.coordinates = first, len(dst), b.walker.Ancestors(parents), b.coordinates[:0]
		for _, id := range b.nodes {
			if k, ok := slices.BinarySearch(p.Inputs, id); ok {
				b.coordinates = append(b.coordinates, k)
			}
		}
	}
	for _, k := range b.coordinates {
		values.Of[p.Inputs[k]] = x[k]
	}
	values.Update(b.nodes)
	// Normal observations mostly share a precision, and so the logarithm in their density at the mean.
	precision, peak := math.NaN(), 0.0
	for i, n := range observed {
		if n.Law.Name != "dnorm" || n.Truncated() {
			m.numbers = values.Terms(m.numbers[:0], n.Terms)
			dst[i] = n.LogDensity(m.numbers)
			continue
		}
		if own := values.Term(n.Terms[2]); own != precision {
			m.numbers = append(m.numbers[:0], 0, 0, own)
			precision, peak = own, n.LogDensity(m.numbers)
		}
		gap := values.Term(n.Terms[0]) - values.Term(n.Terms[1])
		dst[i] = finiteOrNone(peak - precision*gap*gap/2)
	}
}

func (m *Model) nodeValues() *expr.Values {
	if m.values == nil {
		m.values = m.posterior.Expr.NewValues()
	}
	return m.values
}

// point sets dst to the latent nodes among values.
func (m *Model) point(dst []float64, values *expr.Values) {
	for k, id := range m.posterior.Inputs {
		dst[k] = values.Of[id]
	}
}

// Start implements [models.Starter]. It takes one of the sets of initial values at random.
func (m *Model) Start(dst []float64, rng *rand.Rand) error {
	return m.startFrom(m.inits[rng.IntN(len(m.inits))], dst, rng)
}

func (m *Model) startFrom(given start.Given, dst []float64, rng *rand.Rand) error {
	values := m.posterior.Expr.NewValues()
	err := start.Find(m.posterior, given, values, rng)
	m.point(dst, values)
	return err
}

// drawPrior simulates the latent nodes, parents first.
func (m *Model) drawPrior(dst []float64, rng *rand.Rand) {
	m.numbers = m.posterior.Sweep.Run(m.nodeValues(), m.numbers, func(n *graph.Node, numbers []float64) { n.Draw(numbers, rng) })
	m.point(dst, m.values)
}

// NewKernel implements [models.Stepper].
func (m *Model) NewKernel(settings models.KernelSettings, rng *rand.Rand) (models.Kernel, error) {
	p, t := m.posterior, m.target
	if p.PriorOnly {
		return &forward{chainModel{m, settings.Chain}, rng}, nil
	}
	if settings.Power != 1 {
		fork := p.Expr.Fork()
		t = target.New(p, fork, density.NewWriter(fork), settings.Power)
	}
	return kernel.New(chainModel{m, settings.Chain}, t, settings, rng), nil
}

// chainModel is a model as its kernels see it.
type chainModel struct {
	*Model
	chain int
}

// Start deals the sets of initial values to the chains in turn.
func (m chainModel) Start(dst []float64, rng *rand.Rand) error {
	return m.startFrom(m.inits[m.chain%len(m.inits)], dst, rng)
}

// Tidy implements [kernel.Model].
func (m chainModel) Tidy(x []float64) {
	for k, r := range m.ranges {
		if !r.whole && x[k] <= r.lower {
			x[k] = max(math.Nextafter(r.lower, r.upper), r.lower+0x1p-1022)
		} else if !r.whole && x[k] >= r.upper {
			x[k] = math.Nextafter(r.upper, r.lower)
		}
	}
}

// forward is the kernel of a model with no data, whose draws are exact and independent.
type forward struct {
	model chainModel
	rng   *rand.Rand
}

func (f *forward) Step(dst []float64) (models.Transition, error) {
	f.model.drawPrior(dst, f.rng)
	if slices.ContainsFunc(dst, math.IsNaN) {
		return models.Transition{}, errors.New("the prior gave some node invalid parameters, at " + models.FormatPoint(f.model.params, dst))
	}
	f.model.Tidy(dst)
	prior, likelihood := f.model.LogDensity(dst)
	return models.Transition{Prior: prior, Likelihood: likelihood}, nil
}

func (*forward) Warm() (bool, error)            { return true, nil }
func (*forward) String() string                 { return "independent draws from the prior" }
func (*forward) MarshalBinary() ([]byte, error) { return nil, nil }
func (*forward) UnmarshalBinary([]byte) error   { return nil }
