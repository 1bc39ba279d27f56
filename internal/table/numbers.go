package table

import (
	"math"
	"strconv"
	"strings"
)

// Numbers returns a column in which every cell is a finite number.
func (t *Table) Numbers(column int) ([]float64, error) { return t.parse(column, nil, false) }

// LargeNumbers is like Numbers, for quantities such as metres that run to thousands more often than
// they have three decimals. It does not take 529,844 for a decimal merely because it is not round.
func (t *Table) LargeNumbers(column int) ([]float64, error) { return t.parse(column, nil, true) }

// Floats is like Numbers, but also takes infinities, and NaN or NA for a missing value.
func (t *Table) Floats(column int) ([]float64, error) { return t.parse(column, ParseFloat, false) }

// Measurements is like Floats, but also takes an empty cell for a missing value, and TRUE and FALSE for 1 and 0.
func (t *Table) Measurements(column int) ([]float64, error) {
	return t.parse(column, func(cell string) (float64, bool) {
		switch strings.ToUpper(cell) {
		case "", "NA", "N/A", "#N/A":
			return math.NaN(), true
		case "TRUE":
			return 1, true
		case "FALSE":
			return 0, true
		}
		return ParseFloat(cell)
	}, false)
}

// parse reads a column. Cells that are no numerals go to other, unless it is nil.
func (t *Table) parse(column int, other func(cell string) (float64, bool), large bool) ([]float64, error) {
	if twin, ok := t.twins[column]; ok {
		return nil, lineError(t.name, t.headerLine, "columns %d and %d are both named %.40q; rename or remove one",
			t.columns[min(column, twin)]+1, t.columns[max(column, twin)]+1, t.headers[column])
	}
	values := make([]float64, t.Rows())
	// The first rows that show the column's notation and its currency.
	allowed, notationRow := eitherMark, 0
	currency, currencyRow := rune(0), 0
	var doubtful []int
	for row := range values {
		cell := t.cell(row, column)
		n := readNumeral(cell)
		var err error
		switch {
		case n.notations == 0:
			ok := false
			if other != nil {
				values[row], ok = other(cell)
			}
			if !ok {
				return nil, t.notANumber(row, column)
			}
			continue
		case n.notations&allowed == 0:
			return nil, t.clash(row, notationRow, column, "decimal marks")
		case n.currency != 0 && currency != 0 && n.currency != currency:
			return nil, t.clash(row, currencyRow, column, "currencies")
		case n.isAmbiguous():
			doubtful = append(doubtful, row)
		default:
			if values[row], err = n.value(n.notations); err != nil {
				return nil, t.Errorf(row, "%.40q in %s is too large", cell, t.label(column))
			}
		}
		if allowed&n.notations != allowed {
			allowed, notationRow = n.notations, row
		}
		if currency == 0 {
			currency, currencyRow = n.currency, row
		}
	}
	if err := t.settle(values, doubtful, column, allowed, large); err != nil {
		return nil, err
	}
	if t.endsWithTotal(values) {
		return nil, t.Errorf(t.Rows()-1, "the last row holds the total of %s; remove it, or fill in its empty cells if it is data", t.label(column))
	}
	return values, nil
}

// ParseFloat reads a number as programs write them, including infinities, and NaN or NA for a missing value.
func ParseFloat(cell string) (value float64, ok bool) {
	if cell == "NA" || strings.EqualFold(cell, "-nan") {
		return math.NaN(), true
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil
}

func (t *Table) notANumber(row, column int) error {
	cell := t.cell(row, column)
	if cell == "" {
		return t.Errorf(row, "%s is empty; fill it in or remove the row", t.label(column))
	}
	return t.Errorf(row, "%.40q in %s is not a plain, finite number; correct it or remove the row", cell, t.label(column))
}

func (t *Table) clash(row, earlier, column int, what string) error {
	return t.Errorf(row, "%.40q and %.40q on line %d have different %s; use one throughout %s",
		t.cell(row, column), t.cell(earlier, column), t.Line(earlier), what, t.label(column))
}

// settle fills in the rows whose value depends on the notation.
func (t *Table) settle(values []float64, doubtful []int, column int, in notation, large bool) error {
	if len(doubtful) > 0 && in == eitherMark {
		if in = t.impliedNotation(column, doubtful, large); in == eitherMark {
			text := readNumeral(t.cell(doubtful[0], column)).text
			whole := strings.NewReplacer(".", "", ",", "").Replace(text)
			return t.Errorf(doubtful[0], "%q in %s could be a whole number or have three decimals; "+
				"write the column without thousands separators (%s), or give one number a fourth decimal (%s0)",
				text, t.label(column), whole, text)
		}
	}
	for _, row := range doubtful {
		values[row], _ = readNumeral(t.cell(row, column)).value(in) // six digits cannot be too large
	}
	return nil
}

// impliedNotation returns what the rest of the file says of a column in which every mark has
// three digits after it, or eitherMark if that is not enough to go by.
func (t *Table) impliedNotation(column int, doubtful []int, large bool) notation {
	points, zeros := 0, 0
	for _, row := range doubtful {
		text := readNumeral(t.cell(row, column)).text
		points += strings.Count(text, ".")
		if strings.HasSuffix(text, "0") {
			zeros++
		}
	}
	allPoints, allCommas := points == len(doubtful), points == 0
	// Decimals are padded with zeros in every row or in none, and do not all end in zero.
	round := zeros == len(doubtful) || zeros > 0 && len(doubtful) < t.Rows()
	switch {
	case t.separator == ',' && allPoints:
		return decimalPoint
	case t.survey() != eitherMark:
		return t.survey()
	case t.separator == ',':
		return decimalPoint
	case t.separator != ';' && allCommas && round:
		return decimalPoint
	case large && t.separator != sheetCells:
		return eitherMark
	case t.separator == ';' && allCommas && !round:
		return decimalComma
	case t.separator != ';' && allPoints && !round && (t.Width() > 1 || t.separator == sheetCells):
		return decimalPoint
	}
	return eitherMark
}

// survey returns the notation that all of the file's numbers agree on, or else eitherMark.
func (t *Table) survey() notation {
	t.surveyOnce.Do(func() {
		t.surveyed = eitherMark
		for k := range len(t.bounds) - 1 {
			if n := readNumeral(t.text[t.bounds[k]:t.bounds[k+1]]); n.notations != 0 {
				t.surveyed &= n.notations
			}
		}
		if t.surveyed == 0 {
			t.surveyed = eitherMark
		}
	})
	return t.surveyed
}

// endsWithTotal reports whether the last value is the sum of the others, in a row
// that lacks its usual label or starts one with "Total".
func (t *Table) endsWithTotal(values []float64) bool {
	last := len(values) - 1
	sum := 0.0
	for _, value := range values[:last] {
		sum += value
	}
	if last < 2 || sum == 0 || !(math.Abs(sum-values[last]) < 1e-6*math.Abs(sum)) {
		return false
	}
	for column := range t.columns {
		word, _, _ := strings.Cut(t.cell(last, column), " ")
		if isTotal(word) || word == "" && t.cell(last-1, column) != "" {
			return true
		}
	}
	return false
}
