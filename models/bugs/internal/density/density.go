// Package density writes the log densities of stochastic nodes as expressions.
//
// The commonest distributions are spelt out in arithmetic, where what their nodes share is
// worked out once and exponentials cancel against logarithms. The rest are calls to package dist.
package density

import (
	"math"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

// A Writer adds densities to an expression graph.
type Writer struct {
	g *expr.Graph
	// terms is the density that is being written.
	terms []expr.Term
	// residuals, unless nil, takes the squares of observed normal nodes in place of terms.
	residuals *[]residual

	densities, masses                                 map[*graph.Law]*expr.Callee
	logFactorialOf, logGammaOf, logPhi, logOneLessExp *expr.Callee
	factors                                           map[string]*Factors
}

// NewWriter returns a writer that adds to g.
func NewWriter(g *expr.Graph) *Writer {
	return &Writer{
		g: g, densities: map[*graph.Law]*expr.Callee{}, masses: map[*graph.Law]*expr.Callee{}, factors: map[string]*Factors{},
		logGammaOf:     &expr.Callee{Function: logGamma{}, Results: 1},
		logFactorialOf: &expr.Callee{Function: newLogFactorial(), Results: 1},
		logPhi:         &expr.Callee{Function: newLogPhi(), Results: 1},
		logOneLessExp:  &expr.Callee{Function: logOneLessExp{}, Results: 1},
	}
}

// Density returns terms that sum to the log density of a node, given others in place of its own. A value that is not
// a constant must lie in the node's Range. Where there is no density the sum may be NaN. The result lasts until the next call.
func (w *Writer) Density(n *graph.Node, terms []expr.Term) []expr.Term {
	law := n.Law
	x, p := terms[:law.Size], terms[law.Size:][:law.Arity]
	w.terms = w.terms[:0]
	if expr.AllFixed(terms[:law.Size+law.Arity]) || !inside(law, x) || !w.spell(law, x, p) {
		if w.densities[law] == nil {
			w.densities[law] = &expr.Callee{Function: logDensity{law}, Name: law.Name, Results: 1, Jumps: Rigid(law)}
		}
		w.add(w.g.Call1(w.densities[law], terms[:law.Size+law.Arity]...))
	}
	if n.Truncated() {
		lower, upper := terms[len(terms)-2], terms[len(terms)-1]
		if n.Observed || !lower.Fixed() {
			w.requireOrder(lower, x[0])
		}
		if n.Observed || !upper.Fixed() {
			w.requireOrder(x[0], upper)
		}
		w.add(w.Mass(law, lower, upper, p).Times(-1))
	}
	return w.terms
}

// Rigid reports whether a law fixes its value, so that its density is one or zero.
func Rigid(law *graph.Law) bool {
	return law.Name == "dinterval" || law.Name == "dround" || law.Name == "dsum" || law.Name == "sum"
}

// inside reports whether a value is clear of the special cases that package dist is left to handle.
func inside(law *graph.Law, x []expr.Term) bool {
	for _, t := range x {
		switch v := t.Scale; {
		case !t.Fixed():
			if law.Discrete && law.Size > 1 {
				return false
			}
		case law.Discrete && !(v >= law.Lower.Value && v <= law.Upper.Value && v == math.Floor(v)):
			return false
		case !law.Discrete && law.Domain != dist.Simplex && !(v > law.Lower.Value && v < law.Upper.Value):
			return false
		}
	}
	return true
}

func (w *Writer) add(terms ...expr.Term) { w.terms = append(w.terms, terms...) }

// require rules out negative values of terms.
func (w *Writer) require(terms ...expr.Term) {
	for _, t := range terms {
		w.add(w.g.Require(t))
	}
}

func (w *Writer) requireOrder(less, more expr.Term) {
	if less != expr.Number(math.Inf(-1)) && more != expr.Number(math.Inf(1)) {
		w.require(w.g.Sub(more, less))
	}
}

// Mass returns the log probability that a law gives to an interval.
func (w *Writer) Mass(law *graph.Law, lower, upper expr.Term, p []expr.Term) expr.Term {
	g := w.g
	above, below := upper == expr.Number(math.Inf(1)), lower == expr.Number(math.Inf(-1))
	switch positive := lower.Fixed() && lower.Scale > 0; {
	case above && positive && law.Name == "dweib":
		return g.Sum(g.Mul(p[1], g.Pow(lower, p[0])).Times(-1), g.Require(p[0]), g.Require(p[1]))
	case above && positive && law.Name == "dexp":
		return g.Sum(p[0].Times(-lower.Scale), g.Require(p[0]))
	case above && !below && law.Name == "dnorm":
		return g.Call1(w.logPhi, g.Mul(g.Sub(p[0], lower), g.Sqrt(p[1])))
	case below && !above && law.Name == "dnorm":
		return g.Call1(w.logPhi, g.Mul(g.Sub(upper, p[0]), g.Sqrt(p[1])))
	}
	if w.masses[law] == nil {
		w.masses[law] = &expr.Callee{Function: logMass{law.Distribution.(dist.Truncatable), law.Discrete}, Results: 1}
	}
	return g.Call1(w.masses[law], append([]expr.Term{lower, upper}, p...)...)
}
