package graph

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Select returns the elements that a text such as "beta" or "y[1:3,]" names.
func (g *Graph) Select(text string) (v *Variable, offsets []int, err error) {
	name, indices, indexed := strings.Cut(strings.Join(strings.Fields(text), ""), "[")
	if v = g.byName[name]; v == nil || v.Dims == nil {
		return nil, nil, fmt.Errorf("cannot monitor %q, as the model has no such variable. %s", text, suggest(name, slices.Sorted(maps.Keys(g.byName)), "Check its name."))
	}
	parts := make([]string, len(v.Dims))
	if indexed && indices != "]" {
		parts = strings.Split(strings.TrimSuffix(indices, "]"), ",")
	}
	misfit := fmt.Errorf("cannot monitor %q: the elements are %s", text, v.span(0, v.Size()-1))
	if len(parts) != len(v.Dims) {
		return nil, nil, misfit
	}
	offsets = []int{0}
	for k, part := range slices.Backward(parts) {
		from, to := 1, v.Dims[k]
		if first, last, ranged := strings.Cut(part, ":"); part != "" {
			if !ranged {
				last = first
			}
			// What is not a number reads as zero, which is out of range.
			from, _ = strconv.Atoi(first)
			to, _ = strconv.Atoi(last)
		}
		if from < 1 || to < from || to > v.Dims[k] {
			return nil, nil, misfit
		}
		var inner []int
		for _, offset := range offsets {
			for i := from - 1; i < to; i++ {
				inner = append(inner, offset*v.Dims[k]+i)
			}
		}
		offsets = inner
	}
	return v, offsets, nil
}
