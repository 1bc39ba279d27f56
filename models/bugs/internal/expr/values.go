package expr

import (
	"math"
	"slices"
)

// evaluate applies any operation that needs nothing but its arguments.
func evaluate(op Op, a []float64) float64 {
	switch op {
	case Mul:
		return Product(a[0], a[1])
	case Div:
		return a[0] / a[1]
	case Pow:
		return math.Pow(a[0], a[1])
	case Sqrt:
		return math.Sqrt(a[0])
	case Exp:
		return math.Exp(a[0])
	case Log:
		return math.Log(a[0])
	case Softplus:
		return max(a[0], 0) + math.Log1p(math.Exp(-math.Abs(a[0])))
	case Logistic:
		return 1 / (1 + math.Exp(-a[0]))
	case Square:
		return a[0] * (a[1] - a[2]) * (a[1] - a[2])
	case Shrink:
		variance := 1 / (a[2] + a[4])
		return a[0]*math.Sqrt(variance) + (a[1]*a[2]+a[3])*variance
	case Require:
		if a[0] >= 0 {
			return 0
		}
		return math.Inf(-1)
	case LogSumExp:
		return logSumExp(a)
	}
	return a[0]
}

// Product returns a·b, which is 0 if either is, whatever the other.
func Product(a, b float64) float64 {
	product := a * b
	if math.IsNaN(product) && (a == 0 || b == 0) {
		return 0
	}
	return product
}

func logSumExp(a []float64) float64 {
	most, sum := math.Inf(-1), 0.0
	for _, x := range a {
		if x > most {
			most = x
		}
	}
	for _, x := range a {
		if x-most <= 0 {
			sum += math.Exp(x - most)
		}
	}
	return most + math.Log(sum)
}

// Values holds a value for each node of a graph, and works them out one at a time.
// That suits a few nodes; package tape is faster for many.
type Values struct {
	// Of is indexed by ID.
	Of    []float64
	graph *Graph
	args  []float64
}

// NewValues returns room for the nodes that g has now, in which only constants are set.
func (g *Graph) NewValues() *Values {
	v := &Values{Of: make([]float64, g.Len()), graph: g}
	for id, n := range g.nodes {
		if n.op == Constant {
			v.Of[id] = g.coefs[n.detail]
		}
	}
	return v
}

// Term returns the value of t.
func (v *Values) Term(t Term) float64 { return t.Scale * v.Of[t.Node] }

// Terms appends the values of terms to dst.
func (v *Values) Terms(dst []float64, terms []Term) []float64 {
	for _, t := range terms {
		dst = append(dst, v.Term(t))
	}
	return dst
}

// Update works out the given nodes, in order, from their arguments.
func (v *Values) Update(ids []ID) {
	g, of := v.graph, v.Of
	for _, id := range ids {
		n := &g.nodes[id]
		args := g.args[n.first : n.first+n.count]
		switch n.op {
		case Constant, Input, Result:
		case Linear:
			sum := 0.0
			for k, c := range g.coefs[n.detail:][:len(args)] {
				sum += c * of[args[k]]
			}
			of[id] = sum
		case Select:
			of[id] = math.NaN()
			if k := Choice(of[args[0]], len(args)-1); k >= 0 {
				of[id] = of[args[1+k]]
			}
		default:
			values := slices.Grow(v.args[:0], len(args))[:len(args)]
			for k, a := range args {
				values[k] = of[a]
			}
			if v.args = values; n.op == Call {
				f := g.callees[n.detail]
				f.Eval(of[id:][:f.Results], values)
			} else {
				of[id] = evaluate(n.op, values)
			}
		}
	}
}
