// Package drawsfile writes chains as Stan CSV, and reads draws from Stan CSV files
// or from a table with a chain column.
package drawsfile

import (
	"strings"
)

// Draws are chains of equal length, without their warm-up.
type Draws struct {
	// Chains is the number of chains, and Length the number of draws in each.
	Chains, Length int
	// The draws are every Stride-th of the first Span in each chain.
	Span, Stride int
	// Found is the number of draws in each chain that was found, those left out included.
	Found  []int
	Params []Column
	// LogLik holds the elements of log_lik, in the files' order.
	LogLik []Column
	// Sampler holds the columns whose names end in two underscores, such as lp__.
	Sampler []Column
	// Warnings say what was left out or assumed.
	Warnings []string
}

// A Column is the draws of one quantity.
type Column struct {
	// Name has any indices in brackets, as in beta[1,2].
	Name string
	// Values holds one chain after another.
	Values []float64
	// Chains holds the same memory, by chain.
	Chains [][]float64
}

// allocate makes room for the named columns, sorts them by kind, and returns their values in the order given.
func (d *Draws) allocate(names []string) [][]float64 {
	size := d.Chains * d.Length
	memory := make([]float64, len(names)*size)
	values := make([][]float64, len(names))
	for i, name := range names {
		values[i] = memory[i*size : (i+1)*size : (i+1)*size]
		column := Column{Name: name, Values: values[i], Chains: make([][]float64, d.Chains)}
		for c := range column.Chains {
			column.Chains[c] = values[i][c*d.Length : (c+1)*d.Length : (c+1)*d.Length]
		}
		switch base, _, _ := strings.Cut(name, "["); {
		case strings.HasSuffix(name, samplerSuffix):
			d.Sampler = append(d.Sampler, column)
		case base == logLikName:
			d.LogLik = append(d.LogLik, column)
		default:
			d.Params = append(d.Params, column)
		}
	}
	return values
}
