package drawsfile

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/internal/parallel"
	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

// The names that R's posterior, ArviZ and CmdStanPy give to the columns that place a draw.
var (
	chainNames = []string{".chain", "chain__", "chain"}
	orderNames = []string{".iteration", "iter__", ".draw", "draw__", "draw", "iteration"}
)

// stackedNames head the labels in a table that has all of its parameters in one column.
var stackedNames = []string{"parameter", "param", "variable", ".variable", "name", "term"}

// findTableChains splits a table by its chain column. Without one it is a single chain.
func findTableChains(file models.File) ([]chain, error) {
	if err := refuseSavedWarmup(file); err != nil {
		return nil, err
	}
	t, err := table.Read(file, slices.Concat(chainNames, orderNames, []string{"lp__"})...)
	if err != nil {
		return nil, err
	}
	names, columns, warnings, err := readQuantities(file.Name, t)
	if err != nil {
		return nil, err
	}
	chainColumn, labelled := t.Find(chainNames...)
	labels := make([]string, t.Rows())
	if labelled {
		labels = t.Text(chainColumn)
	}
	rowsByLabel := map[string][]int{}
	for row, label := range labels {
		if labelled && label == "" {
			return nil, t.Errorf(row, "the row names no chain; fill in its chain")
		}
		rowsByLabel[label] = append(rowsByLabel[label], row)
	}
	order, err := readOrder(t)
	if err != nil {
		return nil, err
	}

	var chains []chain
	naturally := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	for _, label := range slices.SortedFunc(maps.Keys(rowsByLabel), naturally) {
		rows := rowsByLabel[label]
		if err := sortDraws(t, rows, order); err != nil {
			return nil, err
		}
		c := chain{source: fmt.Sprintf("chain %.40s of %s", label, file.Name), names: names, length: len(rows), fill: gather(columns, rows)}
		if !labelled {
			c.source, warnings = file.Name, append(warnings, file.Name+" has no chain column, so it is taken as one chain")
		}
		chains = append(chains, c)
	}
	chains[0].warning = strings.Join(warnings, "; ")
	return chains, nil
}

// refuseSavedWarmup stops a Stan CSV file that a spreadsheet has saved in another dialect
// from passing its warm-up off as draws.
func refuseSavedWarmup(file models.File) error {
	const commentBytes = 16 << 10
	head := file.Content[:min(len(file.Content), commentBytes)]
	head = bytes.ReplaceAll(head, []byte{0}, nil) // enough to see ASCII through UTF-16
	var config stanConfig
	for _, line := range bytes.FieldsFunc(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		config.note(line)
	}
	if config.warmupRows() > 0 {
		return fmt.Errorf("%s includes warm-up but is no longer as Stan wrote it; give the original file", file.Name)
	}
	return nil
}

// readQuantities parses every column but those that place a draw, hold notes, or number the rows without a name.
func readQuantities(path string, t *table.Table) (names []string, values [][]float64, warnings []string, err error) {
	if t.Headers() == nil {
		return nil, nil, nil, fmt.Errorf("%s has no header; add a first line that names the columns, one of them chain", path)
	}
	var columns []int
	for column, header := range t.Headers() {
		isHeader := func(name string) bool { return strings.EqualFold(name, header) }
		switch {
		case header == "" && column > 0:
			return nil, nil, nil, fmt.Errorf("%s: column %d has no name; name it or remove it", path, column+1)
		case header == "" || slices.ContainsFunc(chainNames, isHeader) || slices.ContainsFunc(orderNames, isHeader):
		case !t.IsText(column):
			names, columns = append(names, bracketName(header)), append(columns, column)
		case slices.ContainsFunc(stackedNames, isHeader):
			return nil, nil, nil, fmt.Errorf("%s names its parameters in the column %q; give each a column of its own", path, header)
		default:
			warnings = append(warnings, fmt.Sprintf("the column %.40q of %s holds no numbers, and is left out", header, path))
		}
	}
	if len(columns) == 0 {
		return nil, nil, nil, fmt.Errorf("%s has no columns of draws", path)
	}
	values = make([][]float64, len(columns))
	err = parallel.Each(runtime.GOMAXPROCS(0), len(columns), func(i int) (err error) {
		values[i], err = t.Floats(columns[i])
		return err
	})
	return names, values, warnings, err
}

// readOrder returns each row's draw number, or nil if the table has none.
func readOrder(t *table.Table) ([]float64, error) {
	column, ok := t.Find(orderNames...)
	if !ok {
		return nil, nil
	}
	return t.Numbers(column)
}

// sortDraws puts a chain's rows in the order that they were drawn.
func sortDraws(t *table.Table, rows []int, order []float64) error {
	if order == nil {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(order[a], order[b]) })
	for i := 1; i < len(rows); i++ {
		if order[rows[i]] == order[rows[i-1]] {
			return t.Errorf(rows[i], "draw %g of this chain is also on line %d; a table of draws has a chain column, and one row for each draw",
				order[rows[i]], t.Line(rows[i-1]))
		}
	}
	return nil
}

func gather(from [][]float64, rows []int) func(columns [][]float64, stride int) error {
	return func(columns [][]float64, stride int) error {
		for i, column := range columns {
			for k := range column {
				column[k] = from[i][rows[k*stride]]
			}
		}
		return nil
	}
}
