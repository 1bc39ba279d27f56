package data

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

const dumpAdvice = "The file is read, not run. Work the values out in R, and save them with dump()."

// dumpFile reads the assignments that R's dump writes, or the lists of WinBUGS and of R's dput.
func (r *reader) dumpFile() (groups []value) {
	var assigned value
	for r.Token.Kind != syntax.EndToken {
		if r.Token.Text == "list" && r.Peek().Text == "(" {
			groups = append(groups, lists(r.value())...)
		} else if m := r.assignment(); m.isList && !slices.Contains(r.wanted, m.name.Text) {
			groups = append(groups, lists(m.value)...)
		} else {
			assigned.members = append(assigned.members, m)
		}
		_ = r.Accept(";") || r.Accept(",")
	}
	if assigned.members != nil {
		groups = append(groups, assigned)
	}
	return groups
}

// lists returns the members of a list of lists, or else the list itself.
func lists(list value) (inner []value) {
	for _, m := range list.members {
		if !m.isList {
			return []value{list}
		}
		inner = append(inner, m.value)
	}
	return inner
}

func (r *reader) assignment() member {
	name := r.label()
	if name.Text == "" {
		r.unexpected("the name of a variable", "Give each variable as name <- value. "+dumpAdvice)
	} else if !r.Accept("<-") && !r.Accept("=") {
		r.unexpected(`"<-" after `+name.String(), dumpAdvice)
	}
	m := member{name, r.value()}
	for _, inner := range m.members {
		if inner.byRows && len(inner.dims) > 1 {
			r.fail(inner.at, "WinBUGS fills this array by rows, but R would fill it by columns",
				fmt.Sprintf(`For rows, remove "%s <-" before the list. For columns, remove ".Data =".`, name.Text))
		}
	}
	return m
}

func (r *reader) value() value {
	v := value{at: r.Token.Pos}
	if v.numbers = r.appendNumbers(nil); v.numbers != nil {
		return v
	}
	if _, ok := r.quoted(); ok {
		v.flaw = "text"
		return v
	}
	switch {
	case r.Accept("NULL"):
	case r.Accept("NA_character_"):
		v.flaw = "text"
	case r.Token.Kind != syntax.NameToken || r.Peek().Text != "(":
		r.unexpected("a number, or a vector such as c(1, 2)", "Write a missing value as NA. "+dumpAdvice)
	case r.Accept("c"):
		r.combine(&v)
	default:
		v = r.call(r.Advance(), r.arguments())
	}
	return v
}

// appendNumbers reads a number or a range, if the reader stands at one.
func (r *reader) appendNumbers(dst []float64) []float64 {
	at := r.Token.Pos
	from, ok := r.number()
	if !ok {
		return dst
	}
	if !r.Accept(":") {
		return append(dst, from)
	}
	to, ok := r.number()
	if !ok {
		r.unexpected("the end of the range", dumpAdvice)
	}
	for i := range r.generate(at, math.Floor(math.Abs(to-from))+1) {
		dst = append(dst, from+math.Copysign(float64(i), to-from))
	}
	return dst
}

// generate returns a count of values that take no room in the file, or zero if there is no room for them.
func (r *reader) generate(at syntax.Pos, count float64) int {
	if !(count >= 0 && count <= float64(MaxGenerated-r.generated)) {
		r.fail(at, fmt.Sprintf("this stands for %g values", count), fmt.Sprintf("Ranges and repeats may give from 0 to %d in all.", MaxGenerated))
		return 0
	}
	r.generated += int(count)
	return int(count)
}

// combine reads the arguments of c(), which may be very many.
func (r *reader) combine(v *value) {
	r.items(")", func() {
		if r.Token.Kind != syntax.NumberToken {
			r.tag()
		}
		before := len(v.numbers)
		if v.numbers = r.appendNumbers(v.numbers); len(v.numbers) > before {
			return
		}
		part := r.value()
		v.numbers = append(v.numbers, part.numbers...)
		if part.isList {
			part.flaw = "a list"
		}
		if v.flaw == "" && part.flaw != "" {
			v.at, v.flaw = part.at, part.flaw
		}
	})
}

// tag reads the name of an argument, if it has one.
func (r *reader) tag() syntax.Token {
	start := r.Token.Pos
	if name := r.label(); r.Accept("=") || r.fault != nil {
		return name
	}
	r.Seek(start)
	return syntax.Token{}
}

func (r *reader) arguments() (args []member) {
	r.items(")", func() { args = append(args, member{r.tag(), r.value()}) })
	return args
}
