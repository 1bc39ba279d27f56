package spline

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// A prior is the distribution of one unknown, either drawn or saved by an earlier run.
type prior interface {
	LogProb(x float64) float64
	Draw(rng *rand.Rand) float64
	median() float64
	// extent is the range that holds the mass, and gaps returns a new list of the parts that have none.
	extent() interval
	gaps() []interval
}

// A group is the observations that share one value of each unknown.
type group struct {
	label string
	// rows are the indices of its observations in the data.
	rows   []int
	sample sample
	// priors and bounds have an element for each unknown.
	priors []prior
	bounds []interval
}

// name returns the name of the group's own copy of an unknown.
func (g *group) name(unknown drawing) string {
	if g.label == "" {
		return unknown.name
	}
	return unknown.name + "[" + g.label + "]"
}

// A model is a problem with data. A point holds each group's unknowns in turn, then any learnt heights.
type model struct {
	*problem
	data   dataset
	groups []group
	params []models.Param
	// truth is the point that the data were simulated from, or nil.
	truth []float64
	// saved returns each group's posterior as control points, which it works out once.
	saved func() []savedGroup

	// Each clone has its own.
	scratch []float64
	learnt  learnt
}

func newModel(p *problem, data dataset) (*model, error) {
	groups := make([]group, len(data.labels))
	for i, g := range data.member {
		groups[g].rows = append(groups[g].rows, i)
	}
	for i, label := range data.labels {
		g := &groups[i]
		g.label, g.sample, g.priors = label, newSample(data.pick(g.rows)), p.priorsOf(label)
		if g.bounds = p.bounds(g.priors, &g.sample); g.bounds == nil {
			return nil, p.blame(g, data)
		}
		if p.stretches && g.bounds[0].low <= 0 && len(g.rows) > 0 {
			return nil, data.errorf(g.rows[0], "these values would be explained infinitely well if %s were 0; start its points above 0",
				g.name(p.unknowns[0]))
		}
	}
	return assemble(p, data, groups), nil
}

func assemble(p *problem, data dataset, groups []group) *model {
	m := &model{problem: p, data: data, groups: groups, scratch: make([]float64, min(chunk, len(data.values)))}
	for _, g := range groups {
		for i, u := range p.unknowns {
			param := models.Bounded(g.name(u), g.bounds[i].low, g.bounds[i].high)
			param.Unit = u.unit
			m.params = append(m.params, param)
		}
	}
	if p.shape != nil {
		m.params = append(m.params, p.shape.params()...)
	}
	m.saved = sync.OnceValue(m.saveGroups)
	return m
}

func (m *model) Params() []models.Param { return m.params }

func (m *model) Clone() models.Model { return m.clone() }

func (m *model) clone() *model {
	return &model{
		problem: m.problem, data: m.data, groups: m.groups, params: m.params, truth: m.truth, saved: m.saved,
		scratch: make([]float64, len(m.scratch)),
	}
}

// unknownsAt returns the part of a point that belongs to group g.
func (p *problem) unknownsAt(x []float64, g int) []float64 {
	return x[g*len(p.unknowns) : (g+1)*len(p.unknowns)]
}

// heightsAt returns the part of a point that holds the learnt heights.
func (m *model) heightsAt(x []float64) []float64 { return x[len(m.groups)*len(m.unknowns):] }

// place returns the placement that one group's unknowns stand for.
func (p *problem) place(unknowns []float64) placement {
	at := placement{stretch: 1}
	if p.stretches {
		at.stretch = unknowns[0]
	}
	if p.shifts {
		at.shift = unknowns[len(unknowns)-1]
	}
	return at
}

// curveAt returns the standard curve at x, and the log prior of its heights.
// The curve lasts until the next call, and is of no use if the log prior is -Inf.
func (m *model) curveAt(x []float64) (*Distribution, float64) {
	if m.shape == nil {
		return m.standard, 0
	}
	m.learnt.update(m.shape, m.heightsAt(x))
	return &m.learnt.density, m.learnt.logPrior
}

func (m *model) LogDensity(x []float64) (prior, likelihood float64) {
	curve, prior := m.curveAt(x)
	for g := range m.groups {
		group, unknowns := &m.groups[g], m.unknownsAt(x, g)
		for i, value := range unknowns {
			prior += group.priors[i].LogProb(value)
		}
		if !(prior > math.Inf(-1)) {
			return math.Inf(-1), math.Inf(-1)
		}
		likelihood += group.sample.logLikelihood(curve, m.place(unknowns), m.scratch)
	}
	return prior, likelihood
}

func (m *model) Observations() int { return len(m.data.values) }

func (m *model) LogLikelihoods(dst, x []float64, first int) {
	curve, logPrior := m.curveAt(x)
	clear(dst)
	if logPrior > math.Inf(-1) {
		values, member := m.data.values[first:first+len(dst)], m.data.member[first:first+len(dst)]
		for start, end := 0, 0; start < len(dst); start = end {
			for end < len(dst) && member[end] == member[start] {
				end++
			}
			m.place(m.unknownsAt(x, int(member[start]))).densities(dst[start:end], curve, values[start:end])
		}
	}
	vec.Log(dst, dst)
}

// Factors returns a model for each group, unless they share a learnt shape.
// A group that only an earlier batch had comes with no observations.
func (m *model) Factors() []models.Factor {
	if m.shape != nil || len(m.groups) == 1 {
		return nil
	}
	factors := make([]models.Factor, len(m.groups))
	for i, g := range m.groups {
		data := ungrouped(m.data.pick(g.rows), nil)
		data.labels[0] = g.label
		factors[i].Observations = g.rows
		g.rows = make([]int, len(g.rows))
		for row := range g.rows {
			g.rows[row] = row
		}
		factors[i].Model = assemble(m.problem, data, []group{g})
	}
	return factors
}
