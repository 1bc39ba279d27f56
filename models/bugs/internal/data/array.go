// Package data reads the numbers that a BUGS model is given, as data or as starting values.
package data

// An Array is a scalar, a vector or a table of any number of dimensions.
type Array struct {
	// Dims has at least one element. A scalar is a vector of one.
	Dims []int
	// Values are in column-major order, with NaN for one that is missing.
	Values []float64
	// File names where the array was read, for messages.
	File string
}

// A Set holds arrays by name.
type Set map[string]Array
