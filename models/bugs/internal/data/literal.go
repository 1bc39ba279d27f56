package data

import (
	"math"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// number reads a number as R, JSON or Python writes it, if the reader stands at one.
func (r *reader) number() (x float64, ok bool) {
	start, sign := r.Token.Pos, 1.0
	if r.Accept("-") || r.Accept("−") {
		sign = -1
	} else {
		r.Accept("+")
	}
	t := r.Token
	if t.Kind != syntax.NumberToken {
		if x, ok = word(t.Text); !ok {
			r.Seek(start)
			return 0, false
		}
		r.Advance()
		return sign * x, true
	}
	x, err := strconv.ParseFloat(r.Advance().Text, 64)
	if err != nil {
		r.fail(t.Pos, t.String()+" is too large a number", "Numbers go up to about 1e308.")
	}
	if r.Token.Text == "L" && int(r.Token.Pos) == int(t.Pos)+len(t.Text) {
		r.Advance()
	}
	return sign * x, true
}

// word returns the number that a word stands for.
func word(text string) (x float64, ok bool) {
	switch text {
	case "NA", "NA_real_", "NA_integer_", "NaN", "nan", "null", "None":
		return math.NaN(), true
	case "Inf", "inf", "Infinity":
		return math.Inf(1), true
	case "TRUE", "True", "true", "T":
		return 1, true
	case "FALSE", "False", "false", "F":
		return 0, true
	}
	return 0, false
}

// quoted reads text in quotation marks, if the reader stands at any.
func (r *reader) quoted() (text syntax.Token, ok bool) {
	open := r.Token
	closing := open.Text
	switch open.Text {
	case `"`, "'", "`":
	case "“":
		closing = "”"
	case "‘":
		closing = "’"
	default:
		return text, false
	}
	start := int(open.Pos) + len(open.Text)
	for end := start; end < len(r.Text) && r.Text[end] != '\n'; end++ {
		if r.Text[end] == '\\' {
			end++
		} else if strings.HasPrefix(r.Text[end:], closing) {
			r.Seek(syntax.Pos(end + len(closing)))
			return syntax.Token{Pos: open.Pos, Kind: syntax.NameToken, Text: r.Text[start:end]}, true
		}
	}
	r.fail(open.Pos, "this quotation mark is never closed", "Close it on the same line.")
	return text, true
}

// label reads a name, bare or quoted, if the reader stands at one.
func (r *reader) label() syntax.Token {
	if r.Token.Kind == syntax.NameToken {
		return r.Advance()
	}
	name, _ := r.quoted()
	return name
}
