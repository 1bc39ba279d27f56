package diagnostics

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/mcmc/mcmc/internal/prose"
)

// named is how many items a sentence names before it counts the rest.
const named = 4

// numbered names things by their indices, counting from 1: "chain 4", "chains 1 and 2".
func numbered(noun string, indices ...int) string {
	numbers := make([]string, len(indices))
	for i, index := range indices {
		numbers[i] = strconv.Itoa(index + 1)
	}
	if len(indices) > 1 {
		noun += "s"
	}
	return noun + " " + prose.List(numbers, named)
}

// above returns the indices of the values above limit, greatest first, so that a sentence names the worst.
func above(values []float64, limit float64) []int {
	var indices []int
	for i, value := range values {
		if value > limit {
			indices = append(indices, i)
		}
	}
	slices.SortStableFunc(indices, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return indices
}
