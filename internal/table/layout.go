package table

import (
	"cmp"
	"slices"
	"strings"
)

// sampleRows is how many rows are looked at to find the separator and the header.
const sampleRows = 200

// A layout says where a file's table starts, and how much sense it makes when read that way.
type layout struct {
	separator rune
	header    *record
	// firstLine is the first line that may hold data.
	firstLine int
	width     int
	// strayLine is a line above the header that looks like data, or zero.
	strayLine   int
	firstColumn firstColumn

	// matches counts the wanted names in the header.
	matches int
	// digits counts the digits that end up in numbers, in rows of the right width.
	digits int
}

// compare is positive if l makes more sense than other.
func (l layout) compare(other layout) int {
	// One name can match by accident, as when "Payment, yen" heads a column that holds 3,000.
	several := func(l layout) int { return max(l.matches, 1) }
	names := func(l layout) int {
		if l.header == nil || l.separator == ' ' { // any title splits into words
			return 0
		}
		return l.header.count(isFilled)
	}
	return cmp.Or(cmp.Compare(several(l), several(other)), cmp.Compare(l.digits, other.digits), cmp.Compare(names(l), names(other)))
}

// sample returns the first records, with any error that cut them short.
// Of a run of comments it keeps the last, which may be a header.
func sample(records source) ([]record, error) {
	var kept []record
	for r, err := range records {
		if err != nil {
			return kept, err
		}
		if n := len(kept); n > 0 && r.isComment(len(r.cells)) && kept[n-1].isComment(len(kept[n-1].cells)) {
			kept = kept[:n-1]
		}
		if kept = append(kept, record{r.line, slices.Clone(r.cells)}); len(kept) == sampleRows {
			break
		}
	}
	return kept, nil
}

func findLayout(records []record, separator rune, wanted []string) layout {
	records = withoutComments(records, wanted)
	l := layout{separator: separator}
	if len(records) == 0 {
		return l
	}
	typical := typicalRow(records)
	header, matches := namedHeader(records, wanted)
	first := header + 1
	if matches == 0 {
		header, first = unnamedHeader(records, typical)
	}
	l.matches, l.width = matches, len(records[typical].cells)
	if header >= 0 {
		l.header, l.width, l.firstLine = &records[header], len(records[header].cells), records[header].line+1
	} else {
		l.firstLine = records[first].line
	}
	l.firstColumn = firstColumnOf(records[first:])
	for i, r := range records {
		switch {
		case i >= first && r.fits(l.width):
			l.digits += r.digits()
		case i < first && i != header && l.strayLine == 0 && r.resembles(records[typical]):
			l.strayLine = r.line
		}
	}
	return l
}

// withoutComments drops comments, except one that is a header, as in "# x y" straight above the numbers.
func withoutComments(records []record, wanted []string) []record {
	var kept []record
	for i, r := range records {
		if !r.isComment(len(r.cells)) {
			kept = append(kept, r)
			continue
		}
		if len(kept) > 0 || i+1 == len(records) {
			continue
		}
		bare := record{r.line, slices.Clone(r.cells)}
		bare.cells[0] = trim(strings.TrimLeft(bare.cells[0], "#"))
		if next := records[i+1]; bare.matches(wanted) > 0 && len(next.cells) == len(r.cells) && next.count(isNumber) > 0 {
			kept = append(kept, bare)
		}
	}
	return kept
}

// typicalRow returns the first record with the commonest pattern of numbers and text.
func typicalRow(records []record) int {
	patterns := make([]string, len(records))
	counts := map[string]int{}
	for i, r := range records {
		if r.count(isNumber) > 0 {
			patterns[i] = r.pattern()
			counts[patterns[i]]++
		}
	}
	if len(counts) == 0 {
		return min(1, len(records)-1)
	}
	best := 0
	for i, pattern := range patterns {
		if counts[pattern] > counts[patterns[best]] {
			best = i
		}
	}
	return best
}

// namedHeader returns the record with the most wanted names. Of equals it takes the last
// before any numbers, since a title may repeat a name.
func namedHeader(records []record, wanted []string) (index, matches int) {
	numbersSince := false
	for i, r := range records {
		if n := r.matches(wanted); n > matches || n > 0 && n == matches && !numbersSince {
			index, matches, numbersSince = i, n, false
		} else if r.count(isNumber) > 0 {
			numbersSince = true
		}
	}
	return index, matches
}

// unnamedHeader climbs from a typical row to the first row of data. The row above that is the
// header, unless it is a title. Without a header it returns -1.
func unnamedHeader(records []record, typical int) (header, first int) {
	model := records[typical]
	first = typical
	for first > 0 && records[first-1].mayBeData(model) {
		first--
	}
	if first == 0 {
		return -1, 0
	}
	above := records[first-1]
	if above.count(isFilled) == 1 && above.cells[0] != "" && model.count(isFilled) > 1 {
		return -1, first
	}
	return first - 1, first
}
