package dist

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// An observable is a function of its parameters that may be given as data. Its density is one or zero.
type observable struct {
	signature
	// element returns one element of the function.
	element func(p []float64, i int) float64
	// demand says what the function is.
	demand string
}

func (o *observable) bind(shapes [][]int) (Distribution, error) { return o, o.fit(shapes) }

func (o *observable) LogDensity(x, p []float64) float64 {
	const tolerance = 1e-10 // for decimal fractions and the rounding of sums
	if !o.valid(p) {
		return impossible
	}
	for i := range x {
		if want := o.element(p, i); !(math.Abs(x[i]-want) <= tolerance*max(1, math.Abs(want))) {
			return impossible
		}
	}
	return 0
}

func (o *observable) Gradient(dx, dp, _, _ []float64) {
	clear(dx)
	clear(dp)
}

func (o *observable) Draw(x, p []float64, _ *rand.Rand) { o.Typical(x, p) }

func (o *observable) Typical(x, p []float64) {
	if fill(x, math.NaN()); o.valid(p) {
		for i := range x {
			x[i] = o.element(p, i)
		}
	}
}

func (o *observable) Explain(x, p []float64) string {
	return explain(o.LogDensity(x, p), o.brokenRule(p), "the value must be "+o.demand)
}

func newInterval(shapes [][]int) (Distribution, error) {
	n := extent(shapes, 1)
	return (&observable{
		discrete("dinterval", 0, fixed(float64(n)), one("quantity t", anything), parameter{"cut points c", anything, n}).requiring(increasing),
		func(p []float64, _ int) float64 { return cutsBelow(p[0], p[1:]) },
		"the number of cut points that lie below t",
	}).bind(shapes)
}

func newRounding(shapes [][]int) (Distribution, error) {
	return (&observable{
		onLine("dround", one("quantity t", finite), one("number of decimals d", rule{-300, 300, true, "must be a whole number"})),
		func(p []float64, _ int) float64 {
			scale := math.Pow10(int(p[1]))
			return math.RoundToEven(p[0]*scale) / scale
		},
		"t rounded to d decimals",
	}).bind(shapes)
}

// terms makes a signature of any number of arrays.
func terms(name string, shapes [][]int) (signature, error) {
	s := onLine(name)
	for i, shape := range shapes {
		s.params = append(s.params, parameter{fmt.Sprint("term x", i+1), finite, Size(shape)})
	}
	if len(shapes) == 0 {
		return s, fmt.Errorf("%s needs at least one term", name)
	}
	return s, nil
}

// newSum adds arrays element by element.
func newSum(shapes [][]int) (Distribution, error) {
	s, err := terms("dsum", shapes)
	if err != nil {
		return nil, err
	}
	for _, shape := range shapes {
		if !slices.Equal(shape, shapes[0]) {
			return nil, fmt.Errorf("the terms of dsum must be alike, but one is %s and another %s", Describe(shapes[0]), Describe(shape))
		}
	}
	s.info.Shape = shapes[0]
	size := Size(shapes[0])
	return &observable{s, func(p []float64, i int) (total float64) {
		for ; i < len(p); i += size {
			total += p[i]
		}
		return total
	}, "the sum of the terms"}, nil
}

// newTotal adds up every element of its arguments.
func newTotal(shapes [][]int) (Distribution, error) {
	s, err := terms("sum", shapes)
	return &observable{s, func(p []float64, _ int) float64 { return sum(p) }, "the sum of the terms"}, err
}
