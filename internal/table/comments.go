package table

import "strings"

// A firstColumn is what the rows that are surely data start with. It tells a row
// that was commented out from one with a label such as "# 7 High St".
type firstColumn struct {
	numbers, labels bool
	// hashes and digits say that some cell starts with # or with a digit.
	hashes, digits bool
	// figures is the fewest figures that a row has in its other cells.
	figures int
}

func firstColumnOf(rows []record) firstColumn {
	var c firstColumn
	for i, r := range rows {
		if figures := r.figuresAfterLabel(); i == 0 || figures < c.figures {
			c.figures = figures
		}
		first := r.cells[0]
		if first == "" || isMissing(first) {
			continue
		}
		c.numbers, c.labels = c.numbers || isNumber(first), c.labels || !isNumber(first)
		c.hashes, c.digits = c.hashes || first[0] == '#', c.digits || isDigit(first[0])
	}
	return c
}

func (r record) figuresAfterLabel() int { return record{cells: r.cells[1:]}.count(isFigure) }

// skips reports whether a row below the header is a comment. It fails if there is no telling.
func (l layout) skips(name string, r record) (bool, error) {
	if !r.isComment(l.width) {
		return false, nil
	}
	column, figures := l.firstColumn, r.figuresAfterLabel()
	// A row of the wrong length may still hold data, unless it is only a sentence cut into words.
	likeRow := figures > 0 && (r.fits(l.width) || figures >= column.figures && l.separator != ' ')
	if r.cells[0][0] != '#' || !likeRow || column.numbers && !column.labels {
		return true, nil
	}
	rest, spaced := strings.CutPrefix(r.cells[0], "# ")
	switch {
	case !spaced, column == (firstColumn{}) && r.fits(l.width): // no row starts otherwise
		return false, nil
	case isDigit(rest[0]) && (column.hashes || !column.digits): // # stands for "number"
		return false, nil
	}
	return false, lineError(name, r.line, "%.40q could be a label, or start a row that is commented out; "+
		"remove the # to keep the row, or else remove the row", r.cells[0])
}
