package table

import (
	"fmt"
	"slices"
	"strings"
)

// capacity is how much room to make for a table.
type capacity struct{ bytes, rows, cells int }

// build gathers the rows that a layout describes.
func build(name string, l layout, records source, room capacity) (*Table, error) {
	if l.strayLine != 0 {
		return nil, lineError(name, l.strayLine, "the row looks like data, but the table seems to start below it, after line %d; "+
			"keep one table in the file, under one header", l.firstLine-1)
	}
	t := &Table{
		name: name, separator: l.separator,
		bounds:    make([]uint32, 1, room.cells+1),
		firstCell: make([]uint32, 1, room.rows+1),
		lines:     make([]uint32, 0, room.rows),
	}
	var text strings.Builder
	text.Grow(room.bytes)
	filled := make([]bool, l.width)
	for r, err := range records {
		if err != nil {
			return nil, err
		}
		if r.line < l.firstLine || l.repeatsHeader(r) {
			continue
		}
		if comment, err := l.skips(name, r); err != nil {
			return nil, err
		} else if comment {
			continue
		}
		if i := slices.IndexFunc(r.cells, isTotal); i >= 0 {
			return nil, lineError(name, r.line, "the row is labelled %q, so it seems to sum up others; remove it, or change the label if it is data", r.cells[i])
		}
		for i, cell := range r.cells {
			if i == len(filled) {
				filled = append(filled, false)
			}
			filled[i] = filled[i] || cell != ""
			text.WriteString(cell)
			t.bounds = append(t.bounds, uint32(text.Len()))
		}
		t.firstCell = append(t.firstCell, uint32(len(t.bounds)-1))
		t.lines = append(t.lines, uint32(r.line))
		if text.Len() > MaxBytes { // a workbook can show one long string in many cells
			return nil, tooManyBytes(name)
		}
	}
	t.text = text.String()
	if t.Rows() == 0 {
		return nil, fmt.Errorf("%s: the file has no rows of data", name)
	}
	if l.separator != sheetCells {
		if err := t.checkRowLengths(l.width); err != nil {
			return nil, err
		}
	}
	t.nameColumns(l.header, filled)
	return t, nil
}

// repeatsHeader reports whether r is the header again, as in files joined end to end.
func (l layout) repeatsHeader(r record) bool {
	return l.header != nil && slices.EqualFunc(r.cells, l.header.cells, strings.EqualFold)
}

// checkRowLengths refuses rows whose cells may have slipped into the wrong columns.
// Rows may leave out notes at the end, and may all end with a spare separator.
func (t *Table) checkRowLengths(width int) error {
	needed := -1
	for row := range t.Rows() {
		count := t.cellCount(row)
		if count < width && needed < 0 {
			needed = t.numericWidth(width)
		}
		if count < needed {
			return t.Errorf(row, "the row has only %d of the table's %d cells; fill it in or remove it", count, width)
		}
		for position := width; position < count; position++ {
			if t.cellAt(row, position) != "" || count != t.cellCount(0) {
				return t.Errorf(row, "the row has %d cells, but the table has %d columns; "+
					"put quotation marks around any cell that holds the separator %q", count, width, t.separator)
			}
		}
	}
	return nil
}

// numericWidth returns how many cells it takes to reach the last column that holds a number.
func (t *Table) numericWidth(width int) int {
	needed := 0
	for row := range t.Rows() {
		for position := needed; position < min(width, t.cellCount(row)); position++ {
			if isNumber(t.cellAt(row, position)) {
				needed = position + 1
			}
		}
	}
	return needed
}

// nameColumns keeps the columns that have a name or a value, and notes names that clash.
func (t *Table) nameColumns(header *record, filled []bool) {
	names := make([]string, len(filled))
	if header != nil {
		copy(names, header.cells)
		t.headerLine = header.line
	}
	for position, name := range names {
		if name == "" && !filled[position] {
			continue
		}
		t.columns = append(t.columns, position)
		if header != nil {
			t.headers = append(t.headers, name)
		}
	}
	t.twins = findTwins(t.headers)
}

// findTwins pairs the names that Find cannot choose between. It can between n and N.
func findTwins(headers []string) map[int]int {
	twins, seen := map[int]int{}, make(map[string]int, len(headers))
	for column, name := range headers {
		key := name
		if lower := strings.ToLower(name); lower != name {
			key = "\x00" + lower
		}
		if other, clash := seen[key]; clash && name != "" {
			twins[column], twins[other] = other, column
		}
		seen[key] = column
	}
	return twins
}
