package tape

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// A twin is an expression with its value by plain arithmetic.
type twin struct {
	term  expr.Term
	value float64
}

// grow adds a random operation on earlier twins, keeping to where it is smooth and of modest size.
func grow(g *expr.Graph, pool []twin, rng *rand.Rand) twin {
	pick := func() twin { return pool[rng.IntN(len(pool))] }
	a, b, c, scale := pick(), pick(), pick(), rng.NormFloat64()
	share := twin{g.Logistic(b.term), 1 / (1 + math.Exp(-b.value))}
	positive := twin{g.Exp(share.term.Times(scale)), math.Exp(share.value * scale)}
	return []func() twin{
		func() twin {
			return twin{g.Sum(a.term, b.term.Times(scale), pool[0].term, expr.Number(1)), a.value + b.value*scale + pool[0].value + 1}
		},
		func() twin { return twin{g.Mul(a.term, share.term), a.value * share.value} },
		func() twin { return twin{g.Div(a.term, positive.term.Times(2)), a.value / positive.value / 2} },
		func() twin { return twin{g.Pow(positive.term, share.term), math.Pow(positive.value, share.value)} },
		func() twin {
			return twin{g.Pow(g.Sub(share.term, expr.Number(2)), expr.Number(5)), math.Pow(share.value-2, 5)}
		},
		func() twin {
			return twin{g.Sqrt(g.Sum(positive.term, share.term)), math.Sqrt(positive.value + share.value)}
		},
		func() twin {
			return twin{g.Log(g.Div(share.term, positive.term)), math.Log(share.value / positive.value)}
		},
		func() twin { return twin{g.Log(g.Sub(expr.Number(1), share.term)), -math.Log1p(math.Exp(b.value))} },
		func() twin { return twin{g.Tap(g.Softplus(a.term)), math.Log1p(math.Exp(a.value))} },
		func() twin {
			return twin{g.Square(positive.term, share.term, g.Logistic(c.term)), positive.value * math.Pow(share.value-1/(1+math.Exp(-c.value)), 2)}
		},
		func() twin {
			precision := positive.value + 2
			return twin{g.Shrink(a.term, c.term, positive.term, expr.Number(1), expr.Number(2)), a.value/math.Sqrt(precision) + (c.value*positive.value+1)/precision}
		},
		func() twin {
			return twin{g.LogSumExp([]expr.Term{a.term, c.term, expr.Number(math.Inf(-1))}), math.Log(math.Exp(a.value) + math.Exp(c.value))}
		},
	}[rng.IntN(12)]()
}

func TestRandomGraphsMatchPlainArithmetic(t *testing.T) {
	for seed := range uint64(100) {
		g, rng := expr.New(), rand.New(rand.NewPCG(seed, 1))
		var pool []twin
		var inputs []expr.ID
		for range 4 {
			inputs = append(inputs, g.Input(expr.Continuous, math.Inf(-1), math.Inf(1)))
			pool = append(pool, twin{inputs[len(inputs)-1].Term(), rng.NormFloat64()})
		}
		total, want := g.NewTotal(), 0.0
		// Drawing on only the first few makes the batches wide.
		for range 300 {
			if next := grow(g, pool[:min(len(pool), 5+int(seed))], rng); math.Abs(next.value) < 10 {
				total.Add(next.term)
				pool, want = append(pool, next), want+next.value
			}
		}
		terms := total.Terms()
		s, values := New(g, inputs, nil, terms).NewState(), g.NewValues()
		for k, id := range inputs {
			s.Inputs[k], values.Of[id] = pool[k].value, pool[k].value
		}
		values.Update(g.NewWalker().Ancestors(terms))
		singly := 0.0
		for _, term := range terms {
			singly += values.Term(term)
		}
		if s.Forward(); !(math.Abs(s.Sum(0)-want)+math.Abs(singly-want) < 1e-9) {
			t.Fatalf("seed %d: the sum is %g in batches and %g singly, not %g", seed, s.Sum(0), singly, want)
		}
		for k, slope := range s.Backward() {
			const step = 1e-6
			at := func(x float64) float64 { s.Inputs[k] = x; s.Forward(); return s.Sum(0) }
			x := s.Inputs[k]
			if numeric := (at(x+step) - at(x-step)) / (2 * step); !(math.Abs(slope-numeric) < 1e-5*(1+math.Abs(slope))) {
				t.Fatalf("seed %d: slope %d is %g, not %g", seed, k, slope, numeric)
			}
			s.Inputs[k] = x
		}
	}
}

func TestWhatIsNotFiniteStaysOutOfWhatIgnoresIt(t *testing.T) {
	g := expr.New()
	x, k := g.Input(expr.Continuous, math.Inf(-1), math.Inf(1)), g.Input(expr.Discrete, 0, 2)
	chosen := g.Select(k.Term(), []expr.Term{x.Term().Times(3), g.Sqrt(x.Term())})
	zero := g.Mul(g.Sub(k.Term(), expr.Number(1)), g.Log(expr.Number(0)))
	s := New(g, []expr.ID{x, k}, nil, []expr.Term{chosen, zero}).NewState()
	s.Inputs[0], s.Inputs[1] = -2, 1
	if s.Forward(); s.Sum(0) != -6 || s.Backward()[0] != 3 {
		t.Errorf("the sum is %g and its slope %g, not -6 and 3", s.Sum(0), s.Backward()[0])
	}
}
