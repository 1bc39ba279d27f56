package data

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/internal/table"
)

// NodeHeader heads the first column of a table that has a row for each node, such as y[2,1:3].
const NodeHeader = "node"

// ValueHeader heads the column of such a table that holds each node's k'th value, counted from zero.
func ValueHeader(k int) string {
	if k == 0 {
		return "value"
	}
	return fmt.Sprint("value", k+1)
}

func isByNode(t *table.Table) bool {
	return t.Width() > 1 && t.Headers()[0] == NodeHeader && t.Headers()[1] == ValueHeader(0) && t.IsText(0)
}

// A block is the elements of a variable from one corner to another, counted from one.
type block struct {
	name        string
	first, last []int
}

func parseBlock(text string) (b block, ok bool) {
	name, indices, indexed := strings.Cut(text, "[")
	if b.name = name; !indexed {
		indices = "1"
	}
	for index := range strings.SplitSeq(strings.TrimSuffix(indices, "]"), ",") {
		ends := strings.SplitN(index, ":", 2)
		// What is not a number reads as zero.
		first, _ := strconv.Atoi(ends[0])
		last, _ := strconv.Atoi(ends[len(ends)-1])
		if first < 1 || last < first || last > MaxGenerated {
			return b, false
		}
		b.first, b.last = append(b.first, first), append(b.last, last)
	}
	return b, true
}

// readByNode makes each variable just large enough for its nodes. Its other elements are missing.
func readByNode(t *table.Table, file string) (Set, error) {
	columns := make([][]float64, t.Width()-1)
	for k := range columns {
		var err error
		if columns[k], err = t.Measurements(k + 1); err != nil {
			return nil, err
		}
	}
	set, blocks := Set{}, make([]block, t.Rows())
	for row, text := range t.Text(0) {
		b, ok := parseBlock(text)
		if set[b.name].Dims == nil {
			set[b.name] = Array{Dims: make([]int, len(b.last)), File: file}
		}
		dims := set[b.name].Dims
		if blocks[row] = b; !ok || len(dims) != len(b.last) {
			return nil, t.Errorf(row, "%.40q does not name a node as the rows above do; write y, y[2] or y[2,1:3]", text)
		}
		for k := range dims {
			dims[k] = max(dims[k], b.last[k])
		}
	}
	room := float64(MaxGenerated)
	for row, b := range blocks {
		a, size := set[b.name], 1.0
		if a.Values == nil {
			for _, n := range a.Dims {
				size *= float64(n)
			}
			if room -= size; room < 0 {
				return nil, t.Errorf(row, "the indices of %.40s take the data past %d values", b.name, MaxGenerated)
			}
			a.Values = slices.Repeat([]float64{math.NaN()}, int(size))
			set[b.name] = a
		}
		for k := 0; ; k++ {
			offset, stride, rest := 0, 1, k
			for i, n := range a.Dims {
				extent := b.last[i] - b.first[i] + 1
				offset, stride, rest = offset+stride*(b.first[i]-1+rest%extent), stride*n, rest/extent
			}
			if rest > 0 {
				break
			} else if k == len(columns) || !math.IsNaN(a.Values[offset]) {
				return nil, t.Errorf(row, "this node has too few values, or repeats an element of an earlier one")
			}
			a.Values[offset] = columns[k][row]
		}
	}
	return set, nil
}
