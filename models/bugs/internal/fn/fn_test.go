package fn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A call gives a function's value, as R computes it. Nil shapes are all scalars.
type call struct {
	name       string
	shapes     [][]int
	args, want []float64
}

type v = []float64

var (
	nan      = math.NaN()
	three    = []int{3}
	twoByTwo = [][]int{{2, 2}}
)

var calls = []call{
	{"abs", nil, v{-2}, v{2}}, {"round", nil, v{-2.6}, v{-3}}, {"trunc", nil, v{-2.6}, v{-2}},
	{"step", nil, v{0.1}, v{1}}, {"!", nil, v{3}, v{0}}, {"step", nil, v{nan}, v{nan}},
	{"sin", nil, v{1}, v{0.8414709848}}, {"cos", nil, v{1}, v{0.5403023059}}, {"tan", nil, v{1}, v{1.5574077247}},
	{"sinh", nil, v{1}, v{1.1752011936}}, {"cosh", nil, v{1}, v{1.5430806348}}, {"tanh", nil, v{1}, v{0.7615941560}},
	{"asin", nil, v{0.5}, v{math.Pi / 6}}, {"acos", nil, v{0.5}, v{math.Pi / 3}}, {"atan", nil, v{1}, v{math.Pi / 4}},
	{"asinh", nil, v{1}, v{0.8813735870}}, {"acosh", nil, v{2}, v{1.3169578969}}, {"atanh", nil, v{0.5}, v{0.5493061443}},
	{"loggam", nil, v{0.5}, v{0.5723649429}}, {"loggam", nil, v{-0.5}, v{nan}}, {"logfact", nil, v{4}, v{3.1780538303}},
	{"logit", nil, v{0.75}, v{1.0986122887}}, {"cloglog", nil, v{0.5}, v{-0.3665129206}}, {"icloglog", nil, v{0}, v{0.6321205588}},
	{"probit", nil, v{0.975}, v{1.9599639845}}, {"probit", nil, v{2}, v{nan}}, {"phi", nil, v{1}, v{0.8413447461}},

	{"<", nil, v{1, 2}, v{1}}, {"<=", nil, v{3, 2}, v{0}}, {">", nil, v{1, 2}, v{0}}, {">=", nil, v{3, 2}, v{1}},
	{"==", nil, v{1, 2}, v{0}}, {"equals", nil, v{2, 2}, v{1}}, {"!=", nil, v{1, 2}, v{1}}, {"&&", nil, v{1, 0}, v{0}}, {"||", nil, v{2, 0}, v{1}},
	{"%%", nil, v{-7, 3}, v{2}}, {"%/%", nil, v{-7, 3}, v{-3}},
	{"pow", nil, v{2, 0.5}, v{math.Sqrt2}}, {"^", nil, v{-2, 3}, v{-8}}, {"pow", nil, v{0, 2}, v{0}}, {"pow", nil, v{-2, 0.5}, v{nan}},

	{"max", [][]int{three, nil}, v{1, 5, 2, 3}, v{5}}, {"min", [][]int{three, nil}, v{1, 5, 2, -3}, v{-3}},
	{"sd", [][]int{three}, v{1, 2, 6}, v{2.6457513111}},
	{"sort", [][]int{three}, v{3, 1, 2}, v{1, 2, 3}}, {"order", [][]int{three}, v{3, 1, 1}, v{2, 3, 1}}, {"rank", [][]int{three}, v{3, 1, 1}, v{3, 1, 2}},
	{"interp.lin", [][]int{nil, three, three}, v{3, 1, 2, 6, 10, 20, 0}, v{15}},
	{"interp.lin", [][]int{nil, three, three}, v{0, 1, 2, 6, 10, 20, 0}, v{10}},
	{"interp.lin", [][]int{nil, three, three}, v{9, 1, 2, 6, 10, 20, 1}, v{1}},
	{"inverse", twoByTwo, v{2, 1, 1, 3}, v{0.6, -0.2, -0.2, 0.4}}, {"inverse", twoByTwo, v{1, 3, 2, 4}, v{-2, 1.5, 1, -0.5}},
	{"inverse", twoByTwo, v{1, 1, 1, 1}, v{nan, nan, nan, nan}}, {"inverse", nil, v{4}, v{0.25}},
	{"inverse", [][]int{{3, 3}}, v{2, -1, 0, -1, 2, -1, 0, -1, 2}, v{0.75, 0.5, 0.25, 0.5, 1, 0.5, 0.25, 0.5, 0.75}},
	{"logdet", twoByTwo, v{2, 1, 1, 3}, v{1.6094379124}}, {"logdet", twoByTwo, v{1, 2, 2, 1}, v{nan}},

	{"dnorm", nil, v{1, 0, 1}, v{0.2419707245}}, {"pnorm", nil, v{3, 1, 0.25}, v{0.8413447461}}, {"qnorm", nil, v{0.975, 1, 4}, v{1.9799819923}},
	{"logdensity.pois", nil, v{2, 1}, v{-1 - math.Ln2}}, {"ppois", nil, v{1, 1}, v{2 / math.E}}, {"qbinom", nil, v{0.6, 0.5, 10}, v{5}},
	{"pgamma", nil, v{1, 2, 1}, v{1 - 2/math.E}}, {"qexp", nil, v{0.5, 2}, v{math.Ln2 / 2}}, {"pt", nil, v{1, 0, 1, 1}, v{0.75}},
	{"logdensity.mnorm", [][]int{{2}, {2}, {2, 2}}, v{1, 0, 0, 0, 1, 0, 0, 1}, v{-0.5 - math.Log(2*math.Pi)}},
	{"dinterval", [][]int{nil, three}, v{2.5, 1, 2, 3}, v{2}}, {"dround", nil, v{1.26, 1}, v{1.3}}, {"dsum", nil, v{1, 2}, v{3}},
}

func (c call) bind(t *testing.T) Function {
	family, ok := Lookup(c.name)
	if !ok {
		t.Fatalf("there is no %s", c.name)
	}
	if c.shapes == nil {
		c.shapes = make([][]int, len(c.args))
	}
	f, err := family(c.shapes)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestValues(t *testing.T) {
	for _, c := range calls {
		got := make([]float64, len(c.want))
		c.bind(t).Eval(got, c.args)
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 || math.IsNaN(a) && math.IsNaN(b) }) {
			t.Errorf("%s%v is %v, want %v", c.name, c.args, got, c.want)
		}
	}
}

func TestAdjointsMatchDifferences(t *testing.T) {
	const h = 1e-6
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range calls {
		f := c.bind(t)
		if math.IsNaN(c.want[0]) || f.Info().Jumps && c.name != "%%" {
			continue
		}
		dst, weights, got := slices.Clone(c.want), slices.Clone(c.want), slices.Repeat(v{nan}, len(c.args))
		for i := range weights {
			weights[i] = rng.NormFloat64()
		}
		f.Adjoint(got, weights, dst, c.args)
		for j := range c.args {
			shifted := func(by float64) (total float64) {
				moved := slices.Clone(c.args)
				moved[j] += by
				f.Eval(dst, moved)
				for i := range dst {
					total += weights[i] * dst[i]
				}
				return total
			}
			// A whole number has no slope, though its function may jump there.
			want := (shifted(h) - shifted(-h)) / (2 * h)
			if !(math.Abs(want) < 1e4) {
				want = 0
			}
			if !(math.Abs(got[j]-want) < 1e-6) {
				t.Errorf("%s%v: derivative %d is %g, want %g", c.name, c.args, j, got[j], want)
			}
		}
	}
}

func TestEveryFunctionIsTested(t *testing.T) {
	for _, name := range Names() {
		if _, ok := Lookup(name); !ok {
			t.Errorf("%s is listed but not found", name)
		}
		_, isOfDistribution := ofDistribution(name)
		if !isOfDistribution && !slices.ContainsFunc(calls, func(c call) bool { return canonical(c.name) == canonical(name) }) {
			t.Errorf("%s is not tested", name)
		}
	}
}

func TestElementwise(t *testing.T) {
	for name, want := range map[string]bool{"acos": true, "<": true, "pnorm": true, "dround": true, "max": false, "dcat": false, "dinterval": false, "logdensity.mnorm": false, "nothing": false} {
		if Elementwise(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestWrongArgumentsAreNamed(t *testing.T) {
	for want, c := range map[string]call{
		"pow takes 2 arguments, not 1":                   {name: "pow", shapes: [][]int{nil}},
		"inverse takes a square matrix, not a vector of": {name: "inverse", shapes: [][]int{three}},
		"a distribution follows ~":                       {name: "dnorm", shapes: [][]int{nil, nil}},
		"for the rank of one element":                    {name: "rank", shapes: [][]int{three, nil}},
	} {
		family, _ := Lookup(c.name)
		if _, err := family(c.shapes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
