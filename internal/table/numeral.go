package table

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A notation is a set of the marks that can be taken as the decimal mark.
type notation uint8

const (
	decimalPoint notation = 1 << iota
	decimalComma
	eitherMark = decimalPoint | decimalComma
)

// A numeral is a cell that may spell a number.
type numeral struct {
	// text is in ASCII, with an apostrophe for each mark that can only group digits.
	text     string
	currency rune
	// notations are those in which text is a number.
	notations notation
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isNumber(cell string) bool { return readNumeral(cell).notations != 0 }

func readNumeral(cell string) numeral {
	n := numeral{text: cell, notations: notationsOf(cell)}
	if n.notations != 0 || !strings.ContainsFunc(cell, func(r rune) bool { return r == ' ' || r == '$' || r >= utf8.RuneSelf }) {
		return n
	}
	isCurrency := func(r rune) bool { return unicode.Is(unicode.Sc, r) || r == '円' }
	if r, size := utf8.DecodeRuneInString(cell); isCurrency(r) {
		n.currency, cell = r, trim(cell[size:])
	} else if r, size := utf8.DecodeLastRuneInString(cell); isCurrency(r) {
		n.currency, cell = r, trim(cell[:len(cell)-size])
	}
	n.text = strings.Map(toASCII, cell)
	n.notations = notationsOf(n.text)
	return n
}

func toASCII(r rune) rune {
	switch {
	case r == '−':
		return '-'
	case r == '’' || unicode.Is(unicode.Zs, r):
		return '\''
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	}
	return r
}

func notationsOf(text string) notation {
	var valid notation
	if isSpelt(text, '.', ',') {
		valid |= decimalPoint
	}
	if isSpelt(text, ',', '.') {
		valid |= decimalComma
	}
	return valid
}

// isSpelt reports whether text is a number with the given decimal mark, and any thousands in groups of three.
func isSpelt(text string, decimal, thousands byte) bool {
	text = cutSign(text)
	whole, rest := cutDigits(text)
	grouped := false
	for rest != "" && (rest[0] == thousands || rest[0] == '\'') {
		var group string
		if group, rest = cutDigits(rest[1:]); len(group) != 3 || whole == "" || len(whole) > 3 || whole[0] == '0' {
			return false
		}
		grouped = true
	}
	var fraction string
	if rest != "" && rest[0] == decimal {
		fraction, rest = cutDigits(rest[1:])
		if decimal == ',' && (whole == "" || fraction == "") { // more likely an empty cell beside a number
			return false
		}
	}
	if whole == "" && fraction == "" {
		return false
	}
	if rest != "" && (rest[0] == 'e' || rest[0] == 'E') && !grouped {
		exponent, rest := cutDigits(cutSign(rest[1:]))
		return exponent != "" && rest == ""
	}
	return rest == ""
}

func cutSign(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

func cutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

// isAmbiguous reports whether n's value depends on the notation, as that of 1,234 does.
func (n numeral) isAmbiguous() bool {
	return n.notations == eitherMark && strings.ContainsAny(n.text, ".,")
}

// value returns n in one of its notations. It fails only if n is too large.
func (n numeral) value(in notation) (float64, error) {
	decimal, thousands := byte('.'), byte(',')
	if in == decimalComma {
		decimal, thousands = thousands, decimal
	}
	plain := make([]byte, 0, 32)
	for i := range len(n.text) {
		switch b := n.text[i]; b {
		case decimal:
			plain = append(plain, '.')
		case thousands, '\'':
		default:
			plain = append(plain, b)
		}
	}
	return strconv.ParseFloat(string(plain), 64)
}
