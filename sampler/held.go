package sampler

import "slices"

// held is the draws of one chain that are in memory: every stride-th of those seen, from the first.
type held struct {
	// columns has a slice for each place in a row, and then one for the log likelihood.
	columns            [][]float64
	seen, stride, most int
}

func newHeld(l Layout) held {
	return held{columns: make([][]float64, l.Width()+1), stride: 1, most: l.most}
}

// reserve makes room for a chain of some length.
func (h *held) reserve(length int) {
	if h.most > 0 {
		length = min(length, h.most)
	}
	for i, column := range h.columns {
		h.columns[i] = slices.Grow(column, max(0, length-len(column)))
	}
}

func (h *held) add(row []float64, logLikelihood float64) {
	if h.most > 0 && h.seen == h.most*h.stride {
		h.widen(2 * h.stride)
	}
	if h.seen++; (h.seen-1)&(h.stride-1) != 0 {
		return
	}
	for i, value := range row {
		column := &h.columns[i]
		*column = append(*column, value)
	}
	h.columns[len(row)] = append(h.columns[len(row)], logLikelihood)
}

// widen drops draws to reach a stride, which is a power of two.
func (h *held) widen(stride int) {
	step := stride / h.stride
	if step == 1 {
		return
	}
	for i, column := range h.columns {
		kept := column[:0]
		for k := 0; k < len(column); k += step {
			kept = append(kept, column[k])
		}
		h.columns[i] = kept
	}
	h.stride = stride
}
