package spline

import (
	"bytes"
	"regexp"
	"strings"
)

// numberWithCommas matches the likes of 3,500 and 2,5, each of which TOML takes for two numbers.
var numberWithCommas = regexp.MustCompile(`^[-+]?([1-9]\d{0,2}(,\d{3}){1,3}(\.\d+)?|\d+,\d\d?)$`)

// hasTightComma reports whether a digit follows straight on a comma, outside comments.
func hasTightComma(text []byte) bool {
	for line := range bytes.Lines(text) {
		line, _, _ = bytes.Cut(line, []byte("#"))
		for found := true; found; {
			if _, line, found = bytes.Cut(line, []byte(",")); len(line) > 0 && line[0] >= '0' && line[0] <= '9' {
				return true
			}
		}
	}
	return false
}

// checkCommas refuses a list of numbers whose spacing shows that some commas lie inside numbers.
// The list must not be empty.
func (d document) checkCommas(key string) error {
	if !hasTightComma(d.Content) { // which spares a second parse
		return nil
	}
	start := d.offset(key + ".0")
	var suspect string
	here, there, words := d.place(start), place{}, 0
	for line := range strings.Lines(string(d.Content[start:])) {
		line, _, _ = strings.Cut(line, "#")
		line, _, closed := strings.Cut(line, "]")
		for word := range strings.FieldsSeq(line) {
			if word = strings.Trim(word, ","); word != "" {
				words++
			}
			if suspect == "" && numberWithCommas.MatchString(word) {
				suspect, there = word, here
			}
		}
		if closed {
			break
		}
		here.line++
	}
	if suspect == "" || words < 2 {
		return nil
	}
	return there.errorf("%s looks like one number, but a comma in a list starts another; "+
		"write numbers without commas (3500, 2.5), and put a space after each comma between them", suspect)
}
