// Package table reads tables as people save them: delimited text in any common dialect, or xlsx.
// What it cannot read with confidence it refuses, naming the file and the line.
package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Table is the rows below a file's header. Rows and columns count from zero.
// It is safe for concurrent use.
type Table struct {
	name       string
	separator  rune
	headers    []string
	headerLine int
	// columns holds each column's position in the file, where empty columns count too.
	columns []int
	// twins maps a column to another whose name cannot be told from its own.
	twins map[int]int

	// All cells lie end to end in text. Cell k runs from bounds[k] to bounds[k+1],
	// and a row's cells from firstCell[row] to firstCell[row+1].
	text      string
	bounds    []uint32
	firstCell []uint32
	lines     []uint32

	surveyOnce sync.Once
	surveyed   notation
}

// Headers returns the columns' names without padding, or nil if the file has no header.
func (t *Table) Headers() []string { return t.headers }

// Rows returns the number of rows of data, which is at least one.
func (t *Table) Rows() int { return len(t.lines) }

// Width returns the number of columns, leaving out those with neither a name nor a value.
func (t *Table) Width() int { return len(t.columns) }

// Line returns the line of the file, or the row of the sheet, where a row starts.
func (t *Table) Line(row int) int { return int(t.lines[row]) }

// Find returns the column with the first of names that the header holds. It ignores case and
// padding, but prefers an exact match. If two columns have the name, Numbers refuses both.
func (t *Table) Find(names ...string) (column int, ok bool) {
	for _, name := range names {
		if column := slices.Index(t.headers, name); column >= 0 {
			return column, true
		}
		if column := slices.IndexFunc(t.headers, func(header string) bool { return sameName(header, name) }); column >= 0 {
			return column, true
		}
	}
	return 0, false
}

// Text returns a column's cells without padding. Bytes that are not UTF-8 are escaped,
// so that different labels stay different.
func (t *Table) Text(column int) []string {
	cells := make([]string, t.Rows())
	for row := range cells {
		cells[row] = t.cell(row, column)
		if !utf8.ValidString(cells[row]) {
			cells[row] = strings.Trim(strconv.QuoteToASCII(cells[row]), `"`)
		}
	}
	return cells
}

// IsText reports whether a column has words in it, and nothing that is or stands for a number.
func (t *Table) IsText(column int) bool {
	words := false
	for row := range t.Rows() {
		cell := t.cell(row, column)
		if isNumber(cell) || isMissing(cell) {
			return false
		}
		words = words || cell != ""
	}
	return words
}

// Errorf returns an error that starts with the file's name and the row's line.
func (t *Table) Errorf(row int, format string, args ...any) error {
	return lineError(t.name, t.Line(row), format, args...)
}

func (t *Table) cell(row, column int) string { return t.cellAt(row, t.columns[column]) }

// cellAt returns the cell at a position in the file, which is empty past the end of a short row.
func (t *Table) cellAt(row, position int) string {
	if position >= t.cellCount(row) {
		return ""
	}
	k := int(t.firstCell[row]) + position
	return t.text[t.bounds[k]:t.bounds[k+1]]
}

func (t *Table) cellCount(row int) int { return int(t.firstCell[row+1] - t.firstCell[row]) }

// label names a column in a message.
func (t *Table) label(column int) string {
	if t.headers == nil || t.headers[column] == "" {
		return fmt.Sprintf("column %d", t.columns[column]+1)
	}
	return fmt.Sprintf("column %.40q", t.headers[column])
}

func lineError(name string, line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", name, line, fmt.Errorf(format, args...))
}

func sameName(a, b string) bool { return strings.EqualFold(trim(a), trim(b)) }
