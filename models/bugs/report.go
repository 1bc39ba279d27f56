package bugs

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

// A report is the quantities that users are shown, and the sweep that finds them from a point.
type report struct {
	params []models.Param
	terms  []expr.Term
	sweep  *graph.Sweep
	// deviance says that the last quantity is that, and has no term.
	deviance bool
}

// devianceName monitors minus twice the log likelihood, unless the model has a variable of that name.
const devianceName = "deviance"

func newReport(p *graph.Posterior, monitors []string) (*report, error) {
	r := &report{}
	chosen := map[*graph.Variable][]int{}
	var order []*graph.Variable
	for _, monitor := range monitors {
		if monitor == devianceName && p.Variable(monitor) == nil {
			r.deviance = true
			continue
		}
		v, offsets, err := p.Select(monitor)
		if err != nil {
			return nil, err
		}
		if chosen[v] == nil {
			order = append(order, v)
		}
		chosen[v] = append(chosen[v], offsets...)
	}
	if len(monitors) == 0 {
		order = p.Variables
		for _, v := range order {
			for _, n := range v.Unobserved {
				for k := range n.Value() {
					chosen[v] = append(chosen[v], n.Offset(k))
				}
			}
		}
	}
	for _, v := range order {
		slices.Sort(chosen[v])
		for _, offset := range slices.Compact(chosen[v]) {
			// A constant has no posterior to summarise.
			if t, ok := v.Value(offset); ok && !t.Fixed() {
				r.params, r.terms = append(r.params, describeTerm(p.Graph, v.Element(offset), t)), append(r.terms, t)
			}
		}
	}
	if r.deviance {
		r.params = append(r.params, models.Real(devianceName))
	}
	if len(monitors) > 0 && len(r.params) == 0 {
		return nil, fmt.Errorf("nothing in %s is unknown; monitor a node that depends on an unobserved one", graph.Some(monitors))
	}
	r.sweep = p.NewSweep(expr.Nodes(r.terms), func(n *graph.Node) bool {
		_, latent := slices.BinarySearch(p.Inputs, n.Terms[n.Free()[0]].Node)
		return !latent
	})
	for _, n := range p.Nodes {
		if !n.Observed && n.Law.Improper && (p.PriorOnly || slices.Contains(r.sweep.Nodes, n)) {
			return nil, p.Source.Errorf(n.At(), "%s has an improper prior and no data, so it has no posterior", n).Advise("Give it a proper prior, or check that the data depend on it.")
		}
	}
	return r, nil
}

func describeTerm(g *graph.Graph, name string, t expr.Term) models.Param {
	p := models.Real(name)
	if n := g.Owner(t.Node); n != nil && t.Scale == 1 {
		if lower, upper := n.Range(); lower < upper {
			if p.Lower, p.Upper = lower, upper; n.Law.Discrete {
				p.Kind, p.Lower, p.Upper = models.KindInteger, max(lower, -vast), min(upper, vast)
			}
		}
	}
	return p
}

// Reported implements [models.Reporter].
func (m *Model) Reported() []models.Param { return m.report.params }

// Report implements [models.Reporter]. It simulates forward the nodes that no data depend on.
func (m *Model) Report(dst, x []float64, rng *rand.Rand) {
	values := m.nodeValues()
	for k, id := range m.posterior.Inputs {
		values.Of[id] = x[k]
	}
	m.numbers = m.report.sweep.Run(values, m.numbers, func(n *graph.Node, numbers []float64) { n.Draw(numbers, rng) })
	values.Terms(dst[:0], m.report.terms)
	if m.report.deviance {
		_, likelihood := m.LogDensity(x)
		dst[len(m.report.terms)] = -2 * likelihood
	}
}
