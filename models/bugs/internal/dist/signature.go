package dist

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

var (
	infinity   = math.Inf(1)
	impossible = math.Inf(-1)
)

// A rule is what every element of a parameter must meet.
type rule struct {
	least, most float64
	whole       bool
	text        string
}

var (
	anything    = rule{-infinity, infinity, false, "must be a number"}
	finite      = rule{-math.MaxFloat64, math.MaxFloat64, false, "must be a finite number"}
	positive    = rule{math.SmallestNonzeroFloat64, math.MaxFloat64, false, "must be above 0 and finite"}
	nonNegative = rule{0, math.MaxFloat64, false, "must be 0 or more, and finite"}
	probability = rule{0, 1, false, "must be from 0 to 1"}
	count       = rule{0, 1 << 53, true, "must be a whole number, 0 or more"}
)

func (r *rule) allows(x float64) bool {
	return x >= r.least && x <= r.most && (!r.whole || x == math.Floor(x))
}

// A parameter is named as messages call it: what it is, and then its usual symbol.
type parameter struct {
	name string
	rule rule
	size int
}

func one(name string, r rule) parameter { return parameter{name, r, 1} }

// A signature is what all distributions share: a description, and the rules on their parameters.
type signature struct {
	info   Info
	params []parameter
	// joint, if it is not nil, names a broken rule that involves several elements.
	joint func(p []float64) string
}

// Info describes the distribution.
func (s *signature) Info() Info {
	info := s.info
	for _, param := range s.params {
		info.Params = append(info.Params, param.name[strings.LastIndexByte(param.name, ' ')+1:])
	}
	return info
}

// offender returns the first parameter that breaks its own rule, or nil.
func (s *signature) offender(p []float64) *parameter {
	for i := range s.params {
		param := &s.params[i]
		for _, x := range p[:param.size] {
			if !param.rule.allows(x) {
				return param
			}
		}
		p = p[param.size:]
	}
	return nil
}

func (s *signature) valid(p []float64) bool {
	return s.offender(p) == nil && (s.joint == nil || s.joint(p) == "")
}

// brokenRule is empty if the parameters are valid.
func (s *signature) brokenRule(p []float64) string {
	switch param := s.offender(p); {
	case param != nil && param.size > 1:
		return "each of the " + param.name + " " + param.rule.text
	case param != nil:
		return "the " + param.name + " " + param.rule.text
	case s.joint != nil:
		return s.joint(p)
	}
	return ""
}

// fit checks the number and the sizes of the parameters that a model gives.
// Only those at the listed positions are matrices.
func (s *signature) fit(shapes [][]int, matrices ...int) error {
	if len(shapes) != len(s.params) {
		noun := "parameters"
		if len(s.params) == 1 {
			noun = "parameter"
		}
		return fmt.Errorf("%s(%s) takes %d %s, not %d", s.info.Name, strings.Join(s.Info().Params, ", "), len(s.params), noun, len(shapes))
	}
	for i, param := range s.params {
		wanted := vector(param.size)
		if slices.Contains(matrices, i) {
			wanted = square(int(math.Round(math.Sqrt(float64(param.size)))))
		}
		if !slices.Equal(shapes[i], wanted) {
			return fmt.Errorf("the %s of %s must be %s, but here it is %s", param.name, s.info.Name, Describe(wanted), Describe(shapes[i]))
		}
	}
	return nil
}

// extent returns the first dimension of a parameter, and one if it has none or is absent.
func extent(shapes [][]int, i int) int {
	if i >= len(shapes) || len(shapes[i]) == 0 {
		return 1
	}
	return shapes[i][0]
}

func vector(n int) []int {
	if n == 1 {
		return nil
	}
	return []int{n}
}

func square(n int) []int { return append(vector(n), vector(n)...) }

// Size returns the number of elements in an array of some shape.
func Size(shape []int) int {
	size := 1
	for _, n := range shape {
		size *= n
	}
	return size
}

// Describe puts a shape into words.
func Describe(shape []int) string {
	switch len(shape) {
	case 0:
		return "one number"
	case 1:
		return fmt.Sprintf("a vector of %d", shape[0])
	case 2:
		return fmt.Sprintf("a %d by %d matrix", shape[0], shape[1])
	}
	return fmt.Sprintf("an array with dimensions %v", shape)
}

// possible turns what overflow or a pole leaves of a log density into -Inf.
func possible(logDensity float64) float64 {
	if logDensity < infinity {
		return logDensity
	}
	return impossible
}

const noDensity = "the value has zero probability under these parameters"

// explain returns the first of the reasons that is not empty, or else a general one if the density is zero.
func explain(logDensity float64, reasons ...string) string {
	if logDensity > impossible {
		return ""
	}
	reasons = append(reasons, noDensity)
	return reasons[slices.IndexFunc(reasons, func(reason string) bool { return reason != "" })]
}

func fill(x []float64, value float64) {
	for i := range x {
		x[i] = value
	}
}

func sum(x []float64) (total float64) {
	for _, value := range x {
		total += value
	}
	return total
}

// somePositive is the joint rule on n weights that start at p[from].
func somePositive(from, n int) func(p []float64) string {
	return func(p []float64) string {
		if total := sum(p[from : from+n]); !positive.allows(total) {
			return "at least one of the weights must be above 0, and their sum finite"
		}
		return ""
	}
}
