package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// The methods in this file take numbers: the values of a node's Terms.

// split returns the value, the parameters and the truncation.
func (n *Node) split(numbers []float64) (x, p []float64, lower, upper float64) {
	x, p = numbers[:n.Law.Size], numbers[n.Law.Size:][:n.Law.Arity]
	if n.Truncated() {
		return x, p, numbers[len(numbers)-2], numbers[len(numbers)-1]
	}
	return x, p, math.Inf(-1), math.Inf(1)
}

// LogDensity returns the log density of the node's value given its parents.
func (n *Node) LogDensity(numbers []float64) float64 {
	x, p, lower, upper := n.split(numbers)
	density := n.Law.LogDensity(x, p)
	if !n.Truncated() {
		return density
	}
	mass := n.Law.Distribution.(dist.Truncatable).LogMass(lower, upper, p)
	if !(x[0] >= lower && x[0] <= upper && mass > math.Inf(-1)) {
		return math.Inf(-1)
	}
	return density - mass
}

// Draw sets the value among numbers to a draw given the parents.
func (n *Node) Draw(numbers []float64, rng *rand.Rand) {
	if n.Truncated() {
		n.DrawBetween(numbers, math.Inf(-1), math.Inf(1), rng)
		return
	}
	x, p, _, _ := n.split(numbers)
	n.Law.Draw(x, p, rng)
}

// DrawBetween is Draw within further bounds, for a law that can be truncated.
func (n *Node) DrawBetween(numbers []float64, least, most float64, rng *rand.Rand) {
	x, p, lower, upper := n.split(numbers)
	x[0] = n.Law.Distribution.(dist.Truncatable).DrawBetween(max(lower, least), min(upper, most), p, rng)
}

// Support returns the bounds on each element of the value.
func (n *Node) Support(numbers []float64) (lower, upper float64) {
	_, p, lower, upper := n.split(numbers)
	return max(lower, n.Law.Lower.At(p)), min(upper, n.Law.Upper.At(p))
}

// Impossible returns the error that says why a node has no density at these numbers.
func (g *Graph) Impossible(n *Node, numbers []float64) *syntax.Error {
	x, p, lower, upper := n.split(numbers)
	rule := n.Law.Explain(x, p)
	if rule == "" {
		rule = fmt.Sprintf("the value must lie within the truncation, from %g to %g, which must have some probability", lower, upper)
	}
	var parents []string
	for k, arg := range n.statement.value.args {
		size, name := dist.Size(n.Law.Shapes[k]), arg.source.String()
		if _, literal := arg.source.(*syntax.Number); literal && k < len(n.Law.Params) {
			name = n.Law.Params[k]
		}
		parents, p = append(parents, name+" = "+list(p[:size])), p[size:]
	}
	return g.Source.Errorf(n.At(), "%s = %s is impossible under %s with %s: %s", n, list(x), n.Law.Name, strings.Join(parents, ", "), rule)
}

func list(numbers []float64) string {
	const most = 9
	text := strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.7g", numbers[:min(len(numbers), most)]), "[]"), " ", ", ")
	switch {
	case len(numbers) > most:
		return "(" + text + ", ...)"
	case len(numbers) > 1:
		return "(" + text + ")"
	}
	return text
}
