package table

import (
	"slices"
	"strings"
)

func isFilled(cell string) bool { return cell != "" }

// isMissing reports whether a cell is a mark that programs write in place of a number.
func isMissing(cell string) bool {
	switch strings.ToLower(cell) {
	case "na", "n/a", "nan", "null", "none", "inf", "-inf", "+inf", "infinity", "-infinity", "-", "?",
		"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!":
		return true
	}
	return false
}

// isSpoiltNumber reports whether a cell is more like a mistyped number than a column's name.
func isSpoiltNumber(cell string) bool {
	bare := strings.TrimLeft(cell, "+-(<>~.")
	return isMissing(cell) || bare != "" && isDigit(bare[0]) || slices.ContainsFunc(strings.Fields(cell), isNumber)
}

// isFigure reports whether a cell is a number, or starts like one as dates and angles do.
func isFigure(cell string) bool {
	bare := strings.TrimLeft(cell, "+-−NSEW ")
	return bare != "" && isDigit(bare[0]) || isNumber(cell)
}

// isTotal reports whether a cell labels a row that sums up others.
func isTotal(cell string) bool {
	if len(cell) < 3 || len(cell) > 12 || isDigit(cell[0]) || cell[0] == '-' {
		return false
	}
	return slices.ContainsFunc(
		[]string{"total", "totals", "subtotal", "grand total", "sum", "average", "summe", "gesamt", "totale", "totaal", "合計", "小計", "総計", "平均"},
		func(label string) bool { return strings.EqualFold(strings.TrimSuffix(cell, ":"), label) })
}

func (r record) count(is func(cell string) bool) int {
	n := 0
	for _, cell := range r.cells {
		if is(cell) {
			n++
		}
	}
	return n
}

func (r record) matches(wanted []string) int {
	return r.count(func(cell string) bool {
		return slices.ContainsFunc(wanted, func(name string) bool { return sameName(cell, name) })
	})
}

// isComment tells what may be a comment from a row that starts with a label such as #12, or with #N/A.
func (r record) isComment(width int) bool {
	first := r.cells[0]
	switch {
	case strings.HasPrefix(first, "```"): // the fence around a table copied from a page
		return true
	case !strings.HasPrefix(first, "#") || isMissing(first):
		return false
	case len(first) > 2 && strings.Trim(first, "#") == "": // what a spreadsheet shows in too narrow a cell
		return r.count(isNumber) == 0
	}
	return strings.HasPrefix(first, "# ") || len(r.cells) != width || r.count(isNumber) == 0
}

// fits reports whether r has width cells, apart from empty ones at the end.
func (r record) fits(width int) bool {
	return len(r.cells) >= width && !slices.ContainsFunc(r.cells[width:], isFilled)
}

// pattern has a letter for each cell, which says whether it is a number.
func (r record) pattern() string {
	letters := make([]byte, len(r.cells))
	for i, cell := range r.cells {
		if letters[i] = 't'; isNumber(cell) {
			letters[i] = 'n'
		}
	}
	return string(letters)
}

// digits counts the digits in r's numbers. It leaves out the likes of 000, the tail of a number cut in two.
func (r record) digits() int {
	n := 0
	for _, cell := range r.cells {
		if !isNumber(cell) || len(cell) > 1 && cell[0] == '0' && isDigit(cell[1]) {
			continue
		}
		for i := range len(cell) {
			if isDigit(cell[i]) {
				n++
			}
		}
	}
	return n
}

// resembles reports whether r is surely data like model, and no title.
func (r record) resembles(model record) bool {
	numbers := r.count(isNumber)
	return numbers > 0 && r.pattern() == model.pattern() || numbers > 1 && numbers == r.count(isFilled)
}

// mayBeData reports whether r could be a row like model, perhaps a faulty one.
func (r record) mayBeData(model record) bool {
	if len(r.cells) != len(model.cells) {
		return r.count(isNumber) == r.count(isFilled) || r.count(isNumber) > 1 && len(model.cells) > 1 && isNumber(r.cells[0])
	}
	for i, cell := range r.cells {
		if isNumber(model.cells[i]) && isSpoiltNumber(cell) {
			return true
		}
	}
	return false
}
