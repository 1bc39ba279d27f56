package data

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// Limits on a file, beyond those on its size.
const (
	// MaxNesting is the most brackets that may be open at once.
	MaxNesting = 50
	// MaxGenerated is the most values that shorthand such as 1:n and rep() may stand for.
	MaxGenerated = 20_000_000
)

// Read reads data as an R dump, a WinBUGS list, JSON or a table. The content decides which.
// Wanted are the names that the model uses: other variables need not be numbers.
// Rows is the number of rows if the file is a table, and otherwise zero.
func Read(file models.File, wanted []string) (set Set, rows int, err error) {
	r := newReader(file, wanted)
	if r == nil {
		return readTable(file, wanted)
	}
	groups := r.groups()
	if len(groups) == 0 {
		r.fail(0, "the file holds no data", "Check that it is the right file, and that it was saved.")
	}
	if r.isRecords {
		groups, rows = []value{r.columns(groups)}, len(groups)
	}
	set = Set{}
	for _, group := range groups {
		r.collect(set, group)
	}
	return set, rows, r.err()
}

// ReadStarts reads starting values in the forms that [Read] takes. A list of lists,
// or an array of JSON objects, gives one set for each.
func ReadStarts(file models.File, wanted []string) ([]Set, error) {
	r := newReader(file, wanted)
	if r == nil {
		set, _, err := readTable(file, wanted)
		return []Set{set}, err
	}
	var sets []Set
	for _, group := range r.groups() {
		sets = append(sets, Set{})
		r.collect(sets[len(sets)-1], group)
	}
	return sets, r.err()
}

// Merge adds the arrays of another file to s, and refuses a name that both have.
func (s Set) Merge(other Set) error {
	for _, name := range slices.Sorted(maps.Keys(other)) {
		if earlier, taken := s[name]; taken {
			return fmt.Errorf("%s: %s is also given in %s; remove one of them", other[name].File, name, earlier.File)
		}
		s[name] = other[name]
	}
	return nil
}

// A value is what an expression of R or JSON stands for.
type value struct {
	at      syntax.Pos
	numbers []float64
	// dims is nil for a plain vector.
	dims []int
	// byRows says that the numbers came under the tag .Data, which WinBUGS fills by rows and R by columns.
	byRows bool
	// isList says that the value has members in place of numbers.
	isList  bool
	members []member
	// flaw, if it is not empty, says why the value is not numeric, and at is where.
	flaw string
}

// A member is a value in a list or a call. It may have no name.
type member struct {
	name syntax.Token
	value
}

// A reader keeps its first fault and then sees only the end of the file, so its methods return no errors.
type reader struct {
	*syntax.Scanner
	wanted             []string
	fault              *syntax.Error
	nesting, generated int
	isJSON             bool
	// isRecords says that the file is an array of JSON objects.
	isRecords bool
	// isWinBUGS says that the file is one or more lists that are given no name.
	isWinBUGS bool
}

var foreignLine = regexp.MustCompile("(?m)^[ \t]*(```\\w*[ \t]*|//.*)$")

// Source decodes a text file, leaving out the code fences that it may have been pasted with, and lines that start with //.
func Source(file models.File) (source *syntax.Source, isText bool) {
	text, isText := table.Decode(file.Content)
	if bytes.Contains(text, []byte("```")) || bytes.Contains(text, []byte("//")) {
		text = foreignLine.ReplaceAll(text, nil)
	}
	return &syntax.Source{Name: file.Name, Text: string(text)}, isText
}

// newReader returns nil unless the file starts as R or JSON does.
func newReader(file models.File, wanted []string) *reader {
	const enough = 1 << 20 // so that a large table is not copied in vain
	head, isText := Source(models.File{Content: file.Content[:min(len(file.Content), enough)]})
	r := &reader{Scanner: syntax.NewScanner(head), wanted: wanted}
	first := r.Token
	switch {
	case !isText:
		return nil
	case first.Text == "{" || first.Text == "[":
		r.isJSON = true
	case first.Text == "list" && r.Peek().Text == "(":
		r.isWinBUGS = true
	case first.Kind == syntax.EndToken:
	case r.label().Text == "" || strings.EqualFold(first.Text, "sep") || r.Token.Text != "<-" && r.Token.Text != "=":
		return nil
	}
	source, _ := Source(file)
	r.Scanner, r.fault = syntax.NewScanner(source), nil
	return r
}

// groups reads the whole file as lists of named values.
func (r *reader) groups() []value {
	if r.isJSON {
		return r.jsonFile()
	}
	return r.dumpFile()
}

// collect adds the members of a list to a set.
func (r *reader) collect(set Set, list value) {
	for _, m := range list.members {
		name := m.name.Text
		_, taken := set[name]
		switch {
		case name == "":
			r.fail(m.at, "this value has no name", "Write name = value.")
		case strings.HasPrefix(name, ".RNG."):
		case m.isList && !slices.Contains(r.wanted, name) && !r.isJSON:
			r.collect(set, m.value)
		case m.isList || m.flaw != "":
			r.refuseIfWanted(m)
		case taken:
			r.fail(m.name.Pos, name+" is given twice", "Remove one of them.")
		case len(m.numbers) > 0:
			set[name] = r.array(m.value)
		}
	}
}

func (r *reader) refuseIfWanted(m member) {
	if m.isList {
		m.flaw = "a list"
	}
	if slices.Contains(r.wanted, m.name.Text) {
		r.fail(m.at, m.name.Text+" holds "+m.flaw+", but the model needs numbers",
			"Give a number, a vector or a rectangular array. Number categories from 1, and pad short rows with missing values.")
	}
}

func (r *reader) array(v value) Array {
	if v.dims == nil {
		v.dims = []int{len(v.numbers)}
	}
	if v.byRows && r.isWinBUGS {
		v.numbers = fromRows(v.numbers, v.dims)
	}
	return Array{Dims: v.dims, Values: v.numbers, File: r.Name}
}

// fromRows puts values whose last index runs fastest in column-major order.
func fromRows(values []float64, dims []int) []float64 {
	if len(dims) < 2 {
		return values
	}
	ordered := make([]float64, len(values))
	for from, x := range values {
		to := 0
		for _, n := range slices.Backward(dims) {
			to, from = to*n+from%n, from/n
		}
		ordered[to] = x
	}
	return ordered
}

func (r *reader) fail(at syntax.Pos, message, advice string) {
	if r.fault == nil {
		r.fault = r.Errorf(at, "%s", message).Advise("%s", advice)
	}
	r.Seek(syntax.Pos(len(r.Text)))
}

func (r *reader) unexpected(wanted, advice string) {
	r.fail(r.Token.Pos, "expected "+wanted+", but found "+r.Token.String(), advice)
}

func (r *reader) err() error {
	if r.fault != nil {
		return r.fault
	}
	return nil
}

// items calls read for each item between the opening bracket that the reader stands at and its closing one.
func (r *reader) items(closing string, read func()) {
	open := r.Advance()
	if r.nesting++; r.nesting > MaxNesting {
		r.fail(open.Pos, "brackets are nested too deeply", fmt.Sprintf("The limit is %d.", MaxNesting))
	}
	for !r.Accept(closing) && r.fault == nil {
		if r.Token.Kind == syntax.EndToken {
			r.fail(open.Pos, "this "+open.String()+" is never closed", "Check that the file is complete.")
		} else if read(); !r.Accept(",") && r.Token.Text != closing && r.Token.Kind != syntax.EndToken {
			r.unexpected(`"," or "`+closing+`"`, "Separate values with commas, and write decimals with a point.")
		}
	}
	r.nesting--
}
