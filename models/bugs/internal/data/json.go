package data

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// jsonFile reads an object, or an array of them. It takes what R and Python write
// beyond the standard, such as NaN and "NA", and keeps the place of every value for messages.
func (r *reader) jsonFile() (objects []value) {
	object := func() {
		if r.Token.Text != "{" {
			r.unexpected(`"{"`, `Name each variable, as in {"N": 3, "y": [1, 2, null]}.`)
		}
		objects = append(objects, r.object())
	}
	if r.isRecords = r.Token.Text == "["; r.isRecords {
		r.items("]", object)
	} else {
		object()
	}
	if r.Token.Kind != syntax.EndToken {
		r.unexpected("the end of the file", "Put all the variables in one object.")
	}
	return objects
}

func (r *reader) object() value {
	object := value{at: r.Token.Pos, isList: true}
	r.items("}", func() {
		name := r.label()
		if name.Text == "" || !r.Accept(":") {
			r.unexpected(`a name and ":"`, `Write each variable as "name": value.`)
		}
		v := value{at: r.Token.Pos}
		if v.dims = r.element(&v); v.flaw == "" {
			v.numbers = fromRows(v.numbers, v.dims)
		}
		object.members = append(object.members, member{name, v})
	})
	return object
}

// element appends the numbers of a JSON value to those of v, and returns its dimensions.
func (r *reader) element(v *value) (dims []int) {
	at := r.Token.Pos
	flaw := func(at syntax.Pos, what string) {
		if v.flaw == "" {
			v.at, v.flaw = at, what
		}
	}
	if x, ok := r.number(); ok {
		v.numbers = append(v.numbers, x)
		return nil
	}
	if text, ok := r.quoted(); ok {
		x, ok := table.ParseFloat(text.Text)
		if v.numbers = append(v.numbers, x); !ok {
			flaw(at, "text")
		}
		return nil
	}
	switch r.Token.Text {
	case "{":
		r.object()
		flaw(at, "an object")
	case "[":
		count := 0
		r.items("]", func() {
			at := r.Token.Pos
			inner := r.element(v)
			if count++; count > 1 && !slices.Equal(inner, dims) {
				flaw(at, "rows of different lengths")
			}
			dims = inner
		})
		return append([]int{count}, dims...)
	default:
		r.unexpected("a number or an array", "Write a missing value as null.")
	}
	return nil
}

// columns turns objects that each hold a row into a list of vectors. What a row leaves out is missing.
func (r *reader) columns(records []value) (list value) {
	index := map[string]int{}
	for row, record := range records {
		for _, m := range record.members {
			i, seen := index[m.name.Text]
			if !seen {
				i, index[m.name.Text] = len(index), len(index)
				missing := slices.Repeat([]float64{math.NaN()}, r.generate(m.at, float64(len(records))))
				list.members = append(list.members, member{m.name, value{at: m.at, numbers: missing}})
			}
			switch column := &list.members[i]; {
			case r.fault != nil:
				return value{}
			case m.flaw != "":
				column.at, column.flaw = m.at, m.flaw
			case len(m.numbers) != 1:
				column.at, column.flaw = m.at, "an array within a row"
			default:
				column.numbers[row] = m.numbers[0]
			}
		}
	}
	return list
}
