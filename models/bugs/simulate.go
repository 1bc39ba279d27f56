package bugs

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/bugs/internal/data"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

// HasImproperPrior implements [models.Improper].
func (m *Model) HasImproperPrior() bool {
	return slices.ContainsFunc(m.posterior.Latent, func(n *graph.Node) bool { return n.Law.Improper })
}

// A properModel has no improper prior, so that its prior can be drawn from.
type properModel struct{ *Model }

// DrawPrior implements [models.PriorSampler].
func (m properModel) DrawPrior(dst []float64, rng *rand.Rand) { m.drawPrior(dst, rng) }

// Clone implements [models.Cloner].
func (m properModel) Clone() models.Model { return properModel{&Model{compiled: m.compiled}} }

// withPrior returns m, as a [models.PriorSampler] if it can be one.
func (m *Model) withPrior() models.Model {
	if m.HasImproperPrior() {
		return m
	}
	return properModel{m}
}

// Data implements [models.Observed]. One whole vector is a column with its own name.
// Anything else has a row for each node, with its name and its values.
func (m *Model) Data() models.Table {
	observed := m.posterior.Observed
	var columns []models.Column
	isVector := len(observed) > 0 && slices.Equal(observed[0].Variable().Dims, []int{len(observed)})
	for row, n := range observed {
		isVector = isVector && n.Variable() == observed[0].Variable() && n.Offset(0) == row
		for k, t := range n.Value() {
			if k == len(columns) {
				columns = append(columns, models.Column{Name: data.ValueHeader(k), Numbers: slices.Repeat([]float64{math.NaN()}, len(observed))})
			}
			columns[k].Numbers[row] = t.Scale
		}
	}
	if isVector {
		columns[0].Name = observed[0].Variable().Name
		return models.Table{Columns: columns}
	}
	names := models.Column{Name: data.NodeHeader}
	for _, n := range observed {
		names.Text = append(names.Text, n.String())
	}
	return models.Table{Columns: slices.Insert(columns, 0, names)}
}

// Complete implements [models.Completer]. It draws each node from its prior, given its parents.
func (m *Model) Complete(x []float64, rng *rand.Rand) error {
	values := m.nodeValues()
	err := forwardFrom(m.posterior.Graph, m.posterior.Sweep, values, rng, func(n *graph.Node, k int) float64 { return m.coordinate(x, n.Terms[k]) })
	m.point(x, values)
	return err
}

// coordinate returns the value of a term that is a constant or an element of a point, and NaN for any other.
func (c *compiled) coordinate(x []float64, t expr.Term) float64 {
	if k, ok := slices.BinarySearch(c.posterior.Inputs, t.Node); ok {
		return x[k]
	} else if t.Fixed() {
		return t.Scale
	}
	return math.NaN()
}

// forwardFrom makes a sweep that draws whichever elements of nodes are given as NaN.
func forwardFrom(g *graph.Graph, sweep *graph.Sweep, values *expr.Values, rng *rand.Rand, given func(n *graph.Node, k int) float64) (err error) {
	sweep.Run(values, nil, func(n *graph.Node, numbers []float64) {
		n.Draw(numbers, rng)
		for k := range n.Value() {
			if x := given(n, k); !math.IsNaN(x) {
				numbers[k] = x
			}
		}
		switch {
		case err != nil:
		case n.Law.Improper && math.IsNaN(numbers[0]):
			err = fmt.Errorf("%s has an improper prior, so it needs a value", n)
		case math.IsInf(n.LogDensity(numbers), -1):
			err = g.Impossible(n, numbers).Advise("Simulate at another point.")
		}
	})
	return err
}

// An element is one number of a variable, in any graph of the same model.
type element struct {
	variable string
	offset   int
}

func elementOf(n *graph.Node, k int) element { return element{n.Variable().Name, n.Offset(k)} }

// Simulate implements [models.Simulator]. It draws the observed nodes anew, and keeps all other data.
// In a model with none, it draws the variables that come last.
func (m *Model) Simulate(x []float64, n int, rng *rand.Rand) (models.Model, error) {
	if n != m.Observations() {
		return nil, fmt.Errorf("the model and its data fix the number of observations at %d; change the data to change it", m.Observations())
	}
	given := map[element]float64{}
	for _, n := range m.posterior.Latent {
		for k, t := range n.Value() {
			given[elementOf(n, k)] = m.coordinate(x, t)
		}
	}
	outcomes := m.outcomes()
	set := data.Set{}
	maps.Copy(set, m.posterior.Data)
	owned := map[string]bool{}
	var wanted []element
	for _, n := range outcomes {
		if v := n.Variable(); !owned[v.Name] {
			values := slices.Repeat([]float64{math.NaN()}, v.Size())
			copy(values, set[v.Name].Values)
			set[v.Name], owned[v.Name] = data.Array{Dims: v.Dims, Values: values}, true
		}
		for k := range n.Value() {
			e := elementOf(n, k)
			set[e.variable].Values[e.offset], wanted = math.NaN(), append(wanted, e)
			delete(given, e)
		}
	}

	// An observed value is a constant to its children, so the model is unrolled again without them.
	file := *m.file
	file.Data = nil
	g, err := graph.Build(&file, set, nil)
	if err != nil {
		return nil, fmt.Errorf("the model needs its observed values in order to be laid out, so they cannot be simulated: %w", err)
	}
	terms := make([]expr.Term, len(wanted))
	for i, e := range wanted {
		terms[i], _ = g.Variable(e.variable).Value(e.offset)
	}
	values := g.Expr.NewValues()
	err = forwardFrom(g, g.NewSweep(expr.Nodes(terms), func(*graph.Node) bool { return true }), values, rng, func(n *graph.Node, k int) float64 {
		if x, ok := given[elementOf(n, k)]; ok {
			return x
		}
		return math.NaN()
	})
	if err != nil {
		return nil, err
	}
	for i, e := range wanted {
		set[e.variable].Values[e.offset] = values.Term(terms[i])
	}
	simulated, err := Compile(&file, Input{Data: set})
	if err != nil {
		return nil, err
	}
	if n > 0 && !m.hasPriorOf(simulated, x) {
		return nil, fmt.Errorf("%s: the unknowns or their prior depend on observed values, as a gap in a time series does; leave those values out of the data to simulate them all", file.Name)
	}
	return simulated.withPrior(), nil
}

func (m *Model) hasPriorOf(other *Model, x []float64) bool {
	if !slices.Equal(models.Names(other.params), models.Names(m.params)) {
		return false
	}
	ours, _ := m.LogDensity(x)
	theirs, _ := other.LogDensity(x)
	return ours == theirs || math.Abs(ours-theirs) <= 1e-9*(1+math.Abs(ours))
}

// outcomes returns the observed nodes or, if there are none, the nodes of each variable that has one without children.
func (m *Model) outcomes() (nodes []*graph.Node) {
	p := m.posterior
	if len(p.Observed) > 0 {
		return p.Observed
	}
	var parents []expr.Term
	for _, n := range p.Nodes {
		parents = append(parents, n.Parents()...)
	}
	hasChildren := map[*graph.Node]bool{}
	for _, id := range p.Expr.NewWalker().Ancestors(parents) {
		hasChildren[p.Owner(id)] = true
	}
	for _, v := range p.Variables {
		if slices.ContainsFunc(v.Unobserved, func(n *graph.Node) bool { return !hasChildren[n] }) {
			nodes = append(nodes, v.Unobserved...)
		}
	}
	return nodes
}
