package table

import (
	"bytes"
	"slices"
	"strings"
)

// checkQuotes refuses a record that runs over several lines only because of stray quotation marks.
// It takes the record's text, its cells with their padding, and the table's width if that is known.
func checkQuotes(name string, r record, raw []byte, separator rune, width int) error {
	if bytes.IndexByte(bytes.TrimSpace(raw), '\n') < 0 {
		return nil
	}
	if _, err := newReader(raw, separator).Read(); err != nil {
		return lineError(name, r.line, "a quotation mark is not closed; close it or remove it")
	}
	lines, rows := r.unquoted(separator), 0
	for _, line := range lines {
		if width > 0 && len(line) <= max(width, len(r.cells)) && r.isEchoedBy(line) {
			rows++
		}
	}
	if rows < 2 {
		return nil
	}
	return lineError(name, r.line, "quotation marks here and on line %d make one row of lines that each look like a row; "+
		"remove the marks, or put the cell on one line if it is a note", r.line+len(lines)-1)
}

// unquoted returns the cells that each of r's lines would have if no quotation marks joined them.
func (r record) unquoted(separator rune) [][]string {
	lines := make([][]string, 1)
	for _, cell := range r.cells {
		for i, part := range strings.Split(cell, "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			cells := []string{part}
			if len(part) < len(cell) {
				cells = strings.Split(part, string(separator))
			}
			if separator == ' ' && part != "" {
				cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
			}
			lines[len(lines)-1] = append(lines[len(lines)-1], cells...)
		}
	}
	return lines
}

// isEchoedBy reports whether a line has figures in the columns where r has them, and no words where r has numbers.
func (r record) isEchoedBy(line []string) bool {
	if len(line) < len(r.cells) {
		return false
	}
	echoed := false
	for i, cell := range r.cells {
		if strings.Contains(cell, "\n") {
			continue
		}
		cell, other := trim(cell), trim(line[i])
		if isNumber(cell) && !isNumber(other) && other != "" && !isMissing(other) {
			return false
		}
		echoed = echoed || isFigure(cell) && isFigure(other)
	}
	return echoed
}
