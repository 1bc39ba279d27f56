package format

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/models"
)

// mostDigits is where rounding error starts to show in computed numbers.
const mostDigits = 12

// Cells writes a whole column. Text is made [Plain]. Numbers share their decimals, with
// enough to tell the rows apart; only one too small to show at all, or with a spread, has its own.
func Cells(column models.Column) []string {
	var cells []string
	if len(column.Text) > 0 {
		for _, text := range column.Text {
			cells = append(cells, Plain(text))
		}
		return cells
	}
	if column.Share {
		return shares(column.Numbers)
	}
	decimals := commonDecimals(column.Numbers)
	for i, x := range column.Numbers {
		if column.Spread != nil && column.Spread[i] > 0 {
			cells = append(cells, Near(x, column.Spread[i]))
		} else {
			cells = append(cells, cell(x, decimals))
		}
	}
	return cells
}

func shares(numbers []float64) []string {
	cells := make([]string, len(numbers))
	for i, share := range numbers {
		if share == 0 || share == 1 || share >= 0.001 && share <= 0.999 {
			cells[i] = Fixed(100*share, 1) + "%"
		} else {
			cells[i] = Percent(share)
		}
	}
	return cells
}

func cell(x float64, decimals int) string {
	if !ordinary(x) {
		return scientific(x, significant)
	}
	if decimals < decimalsFor(x, 1) {
		decimals = decimalsFor(x, 2)
	}
	return Fixed(x, decimals)
}

// commonDecimals chooses the decimals for a column.
func commonDecimals(numbers []float64) int {
	values := slices.DeleteFunc(slices.Clone(numbers), func(x float64) bool { return !ordinary(x) })
	slices.Sort(values)
	values = slices.Compact(values)
	if len(values) == 0 {
		return 0
	}
	low, high := values[0], values[len(values)-1]
	largest := max(-low, high)

	// Small numbers beside large ones earn the column up to two more decimals.
	decimals := decimalsFor(largest, significant)
	if largest < 1 {
		decimals--
	}
	decimals = max(decimals, min(decimalsFor(smallSize(values), 2), decimals+2))
	// Rows that look alike earn it one more, or as many as show their spread.
	limit := min(max(decimals+1, decimalsFor(high-low, 2)), decimalsFor(largest, mostDigits))
	if told := tellApart(values, decimals, limit); told >= 0 {
		decimals = told
	} else {
		decimals = max(decimals, min(limit, decimalsFor(high-low, 2)))
	}
	for decimals > 0 && exact(values, decimals-1) {
		decimals--
	}
	return decimals
}

// smallSize returns the size of the small values, ignoring zero and, in a long column, the odd one near it.
func smallSize(values []float64) float64 {
	var sizes []float64
	for _, x := range values {
		if x != 0 {
			sizes = append(sizes, math.Abs(x))
		}
	}
	if len(sizes) == 0 {
		return 0
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/10]
}

// tellApart returns the fewest decimals in a range at which sorted values all differ, or -1.
func tellApart(values []float64, fewest, most int) int {
	for decimals := fewest; decimals <= most; decimals++ {
		alike := func(a, b float64) bool { return rounded(a, decimals) == rounded(b, decimals) }
		if len(slices.CompactFunc(slices.Clone(values), alike)) == len(values) {
			return decimals
		}
	}
	return -1
}

// exact reports whether the decimals lose nothing of any value.
func exact(values []float64, decimals int) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return rounded(x, decimals) != x })
}
