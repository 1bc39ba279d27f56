package table

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/models"
)

// WriteCSV writes a table with a header. Its numbers read back exactly, and a spreadsheet
// takes none of its text for a formula.
func WriteCSV(w io.Writer, table models.Table) error {
	out := csv.NewWriter(w)
	cells := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		cells[i] = inert(column.Name)
	}
	if err := out.Write(cells); err != nil {
		return err
	}
	for row := range table.Rows() {
		for i, column := range table.Columns {
			if column.Text != nil {
				cells[i] = inert(column.Text[row])
			} else {
				cells[i] = formatNumber(column.Numbers[row])
			}
		}
		// Alone on its line, 1.234 could be a thousand and more.
		if len(cells) == 1 && table.Columns[0].Text == nil && readNumeral(cells[0]).isAmbiguous() {
			cells[0] += "0"
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// formatNumber writes a million as 1000000, and uses an exponent only for extremes.
func formatNumber(x float64) string {
	if size := math.Abs(x); size >= 1 && size < 1e15 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// inert puts an apostrophe before text that would start a formula.
func inert(text string) string {
	if bare := trim(text); strings.IndexAny(bare, "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}
