package models

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// MaxDimension is the most coordinates that a model may have.
const MaxDimension = 10_000_000

// mostValues keeps the values of a discrete parameter apart as float64s.
const mostValues = float64(1 << 52)

// Kind is the sort of set that a parameter lives in.
type Kind int

// The kinds of parameter.
const (
	// KindContinuous is any number between the bounds.
	KindContinuous Kind = iota
	// KindInteger is a whole number between the bounds, inclusive.
	KindInteger
	// KindSimplex is a vector of positive numbers that sum to one.
	// Its density is taken over all of its elements but the last.
	KindSimplex
)

// A Param is a named scalar or array, with its support.
type Param struct {
	Name string
	// Shape holds the dimensions of an array, and nothing for a scalar.
	Shape []int
	Kind  Kind
	// Lower and Upper bound every element. Either may be infinite.
	Lower, Upper float64
	// Step is the spacing of a KindInteger parameter's values, counted from Lower. Zero means 1.
	Step float64
	// Unit labels the parameter's axis in figures.
	Unit string
}

// Real returns an unbounded parameter.
func Real(name string) Param { return Bounded(name, math.Inf(-1), math.Inf(1)) }

// Positive returns a parameter above zero.
func Positive(name string) Param { return Bounded(name, 0, math.Inf(1)) }

// Bounded returns a parameter between two bounds, either of which may be infinite.
func Bounded(name string, lower, upper float64) Param {
	return Param{Name: name, Lower: lower, Upper: upper}
}

// Integer returns a parameter that takes the whole numbers from lower to upper.
func Integer(name string, lower, upper int) Param {
	return Param{Name: name, Kind: KindInteger, Lower: float64(lower), Upper: float64(upper)}
}

// Simplex returns a vector of n positive numbers that sum to one.
func Simplex(name string, n int) Param {
	return Param{Name: name, Shape: []int{n}, Kind: KindSimplex, Upper: 1}
}

// Array returns an array of p with the given dimensions.
func (p Param) Array(shape ...int) Param {
	p.Shape = shape
	return p
}

// Size returns how many coordinates p takes up.
func (p Param) Size() int {
	size := 1
	for _, n := range p.Shape {
		size *= n
	}
	return size
}

// Inside returns the least and the greatest value whose distance from a bound a float64 holds to a few digits.
func (p Param) Inside() (lowest, highest float64) {
	gap := func(bound float64) float64 { return min(max(1e-300, 1e-13*math.Abs(bound)), math.MaxFloat64) }
	return p.Lower + gap(p.Lower), p.Upper - gap(p.Upper)
}

// Spacing returns the distance between neighbouring values of a KindInteger parameter.
func (p Param) Spacing() float64 {
	if p.Step == 0 {
		return 1
	}
	return p.Step
}

// Values returns how many values a KindInteger parameter has.
func (p Param) Values() int { return int((p.Upper-p.Lower)/p.Spacing()+1e-9) + 1 }

// Scalars returns one scalar parameter for each coordinate, named as in "beta[1,2]".
func Scalars(params []Param) []Param {
	var scalars []Param
	for _, p := range params {
		for i := range p.Size() {
			element := p
			element.Name, element.Shape = p.elementName(i), nil
			scalars = append(scalars, element)
		}
	}
	return scalars
}

// Names returns the name of each coordinate.
func Names(params []Param) []string {
	var names []string
	for _, p := range Scalars(params) {
		names = append(names, p.Name)
	}
	return names
}

// Dimension returns the length of a point.
func Dimension(params []Param) int {
	dimension := 0
	for _, p := range params {
		dimension += p.Size()
	}
	return dimension
}

func (p Param) elementName(offset int) string {
	if len(p.Shape) == 0 {
		return p.Name
	}
	indices := make([]string, len(p.Shape))
	for k, n := range p.Shape {
		indices[k] = strconv.Itoa(offset%n + 1)
		offset /= n
	}
	return p.Name + "[" + strings.Join(indices, ",") + "]"
}

// Validate returns the first reason that params cannot describe a model.
func Validate(params []Param) error {
	if len(params) == 0 {
		return errors.New("the model has no parameters")
	}
	seen := make(map[string]bool, len(params))
	room := MaxDimension
	for _, p := range params {
		if err := p.validate(room); err != nil {
			return fmt.Errorf("parameter %q %w", p.Name, err)
		}
		if seen[p.Name] {
			return fmt.Errorf("parameter %q is declared twice", p.Name)
		}
		seen[p.Name] = true
		room -= p.Size()
	}
	return nil
}

func (p Param) validate(room int) error {
	for _, n := range p.Shape {
		if n < 1 {
			return fmt.Errorf("has shape %v, but each dimension must be at least 1", p.Shape)
		}
		room /= n
	}
	switch {
	case room < 1:
		return fmt.Errorf("takes the model past %d coordinates", MaxDimension)
	case p.Name == "":
		return errors.New("needs a name")
	case !(p.Lower < p.Upper):
		return fmt.Errorf("has bounds %g and %g; make it with models.Real, Positive or Bounded, lower bound first", p.Lower, p.Upper)
	case p.Kind == KindSimplex && (len(p.Shape) != 1 || p.Shape[0] < 2):
		return errors.New("is a simplex, so it must be a vector of at least 2")
	case p.Kind == KindInteger && (math.IsInf(p.Upper-p.Lower, 0) || !(p.Step >= 0)):
		return errors.New("is discrete, so it needs finite bounds and a positive step")
	case p.Kind == KindInteger && (p.Upper-p.Lower)/p.Spacing() > mostValues:
		return fmt.Errorf("is discrete, with more than the limit of %.2g values; give it tighter bounds", mostValues)
	}
	return nil
}

// FormatPoint writes a point as "mu=0.5, sigma=2", leaving out all but its first coordinates.
func FormatPoint(params []Param, x []float64) string {
	const most = 12
	var parts []string
	for i, name := range Names(params) {
		if i == most {
			parts = append(parts, fmt.Sprintf("and %d more", len(x)-most))
			break
		}
		parts = append(parts, fmt.Sprintf("%s=%.6g", name, x[i]))
	}
	return strings.Join(parts, ", ")
}
