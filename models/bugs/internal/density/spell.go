package density

import (
	"math"

	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

const logRootTwoPi = 0.9189385332046727417803297

var one = expr.Number(1)

// spell writes a density in arithmetic, and reports whether it could.
func (w *Writer) spell(law *graph.Law, value, p []expr.Term) bool {
	g, x := w.g, value[0]
	switch law.Name {
	case "dflat":
	case "dnorm":
		w.normal(x, p[0], p[1])
	case "dlnorm":
		w.normal(g.Log(x), p[0], p[1])
		w.add(g.Log(x).Times(-1))
	case "dt":
		half := g.Sum(p[2], one).Times(0.5)
		spread := g.Log(g.Sum(one, g.Square(g.Div(p[1], p[2]), x, p[0])))
		w.add(w.logGamma(half), w.logGamma(p[2].Times(0.5)).Times(-1), g.Log(p[1]).Times(0.5), g.Log(p[2].Times(math.Pi)).Times(-0.5), g.Mul(half, spread).Times(-1))
	case "dunif":
		if !x.Fixed() && p[0].Fixed() && p[1].Fixed() {
			w.add(g.Log(g.Sub(p[1], p[0])).Times(-1))
			break
		}
		w.require(g.Sub(x, p[0]), g.Sub(p[1], x))
		w.add(g.Log(g.Sub(p[1], p[0])).Times(-1))
	case "dexp":
		w.add(g.Log(p[0]), g.Mul(p[0], x).Times(-1))
	case "dgamma":
		w.require(p[0])
		w.add(g.Mul(p[0], g.Log(p[1])), w.logGamma(p[0]).Times(-1), w.powerLess1(x, p[0]), g.Mul(p[1], x).Times(-1))
	case "dweib":
		w.add(g.Log(p[0]), g.Log(p[1]), w.powerLess1(x, p[0]), g.Mul(p[1], g.Pow(x, p[0])).Times(-1))
	case "dbeta":
		w.dirichlet([]expr.Term{x, g.Sub(one, x)}, p)
	case "ddirch":
		if expr.AllFixed(value) {
			return false
		}
		w.dirichlet(value, p)
	case "dbern":
		w.trials(x, g.Sub(one, x), p[0])
	case "dbin":
		if g.Has(p[1], expr.Continuous) {
			return false
		}
		failures := g.Sub(p[1], x)
		w.add(w.logFactorial(p[1]), w.logFactorial(x).Times(-1), w.logFactorial(failures).Times(-1))
		w.trials(x, failures, p[0])
	case "dpois":
		w.add(w.logTimes(p[0], x), p[0].Times(-1), w.logFactorial(x).Times(-1))
		w.require(p[0])
	case "dcat":
		w.add(w.logChosen(x, p), g.Log(g.Sum(p...)).Times(-1))
		w.require(p...)
	case "dmulti":
		return w.multinomial(value, p[:len(value)], p[len(value)])
	case "dmnorm":
		return w.multinormal(value, p[:len(value)], p[len(value):])
	case "dwish":
		return w.wishart(value, p[:len(value)], p[len(value)])
	default:
		return false
	}
	return true
}

func (w *Writer) logFactorial(t expr.Term) expr.Term {
	if t.Fixed() {
		return expr.Number(w.logFactorialOf.Function.(logFactorial).of(t.Scale))
	}
	return w.g.Call1(w.logFactorialOf, t)
}

func (w *Writer) logGamma(t expr.Term) expr.Term { return w.g.Call1(w.logGammaOf, t) }

// logTimes returns count·log t.
func (w *Writer) logTimes(t expr.Term, count expr.Term) expr.Term {
	if count.Scale == 0 {
		return expr.Term{}
	}
	return w.g.Mul(count, w.g.Log(t))
}

// logChosen returns the log of the option that an index picks.
func (w *Writer) logChosen(index expr.Term, options []expr.Term) expr.Term {
	if index.Fixed() {
		return w.g.Log(w.g.Select(index, options))
	}
	logs := make([]expr.Term, len(options))
	for k, t := range options {
		logs[k] = w.g.Log(t)
	}
	return w.g.Select(index, logs)
}

// powerLess1 returns (a − 1)·log x.
func (w *Writer) powerLess1(x, a expr.Term) expr.Term { return w.g.Mul(w.g.Sub(a, one), w.g.Log(x)) }

func (w *Writer) normal(x, mean, precision expr.Term) {
	w.add(w.g.Log(precision).Times(0.5), expr.Number(-logRootTwoPi))
	if w.residuals != nil && x.Fixed() && precision.Scale > 0 {
		*w.residuals = append(*w.residuals, residual{precision: precision.Node, weight: precision.Scale, x: x.Scale, mean: mean})
		return
	}
	w.add(w.g.Square(precision, x, mean).Times(-0.5))
}

func (w *Writer) dirichlet(x, weights []expr.Term) {
	w.require(weights...)
	w.add(w.logGamma(w.g.Sum(weights...)))
	for k, a := range weights {
		if x[k] != expr.Number(0) {
			w.add(w.logGamma(a).Times(-1), w.powerLess1(x[k], a))
		}
	}
}

// trials writes the probability of a sequence of trials. It sees through the link functions, to be exact far into their tails.
func (w *Writer) trials(successes, failures, p expr.Term) {
	g, op := w.g, w.g.Op(p.Node)
	switch {
	case p.Scale == 1 && op == expr.Logistic:
		odds := g.Arg(p.Node, 0)
		w.add(g.Mul(successes, odds), g.Mul(g.Sum(successes, failures), g.Softplus(odds)).Times(-1))
	case p.Scale == 1 && op == expr.Call && g.Callee(p.Node).Name == "phi":
		z := g.Arg(p.Node, 0)
		w.add(g.Mul(successes, g.Call1(w.logPhi, z)), g.Mul(failures, g.Call1(w.logPhi, z.Times(-1))))
	case p.Scale == 1 && op == expr.Call && g.Callee(p.Node).Name == "icloglog":
		hazard := g.Exp(g.Arg(p.Node, 0))
		w.add(g.Mul(successes, g.Call1(w.logOneLessExp, hazard)), g.Mul(failures, hazard).Times(-1))
	default:
		q := g.Sub(one, p)
		w.add(w.logTimes(p, successes), w.logTimes(q, failures))
		w.require(p, q)
	}
}

func (w *Writer) multinomial(counts, weights []expr.Term, size expr.Term) bool {
	total := 0.0
	for _, count := range counts {
		total += count.Scale
	}
	if size != expr.Number(total) {
		return false
	}
	w.require(weights...)
	w.add(w.logFactorial(size), w.logTimes(w.g.Sum(weights...), size.Times(-1)))
	for k, count := range counts {
		w.add(w.logTimes(weights[k], count), w.logFactorial(count).Times(-1))
	}
	return true
}
