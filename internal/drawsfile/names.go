package drawsfile

import (
	"strconv"
	"strings"
	"unicode"
)

const (
	logLikName    = "log_lik"
	samplerSuffix = "__"
)

// A variable is a scalar or an array, which has a column for each element.
type variable struct {
	name string
	rank int
}

// stanNames turns names such as beta[1,2] into beta.1.2. A variable whose name other tools
// would misread, such as tau.c, gets a safe one that no other variable has.
func stanNames(names []string) []string {
	taken := map[string]bool{logLikName: true}
	renamed := map[variable]string{}
	// Names that are safe already have first claim.
	for _, name := range names {
		if v, _ := splitName(name); safeName(v.name) == v.name && !taken[v.name] {
			renamed[v], taken[v.name] = v.name, true
		}
	}
	columns := make([]string, len(names))
	for i, name := range names {
		v, indices := splitName(name)
		if renamed[v] == "" {
			safe := safeName(v.name)
			for n := 2; taken[safe]; n++ {
				safe = safeName(v.name) + "_" + strconv.Itoa(n)
			}
			renamed[v], taken[safe] = safe, true
		}
		columns[i] = strings.Join(append([]string{renamed[v]}, indices...), ".")
	}
	return columns
}

// splitName takes beta[1,2] apart. Anything but indices in the brackets stays part of the name.
func splitName(name string) (v variable, indices []string) {
	base, rest, _ := strings.Cut(name, "[")
	list, closed := strings.CutSuffix(rest, "]")
	indices = strings.Split(list, ",")
	for _, index := range indices {
		if !closed || !isIndex(index) {
			return variable{name: name}, nil
		}
	}
	return variable{base, len(indices)}, indices
}

func isIndex(text string) bool {
	return text != "" && text[0] != '0' && strings.Trim(text, "0123456789") == ""
}

// safeName keeps the letters and digits of a name, with one underscore for each run of anything else.
func safeName(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return "x"
	}
	return strings.Join(words, "_")
}

// bracketName turns beta.1.2 into beta[1,2], and leaves tau.c alone.
func bracketName(column string) string {
	parts := strings.Split(column, ".")
	first := len(parts)
	for first > 1 && isIndex(parts[first-1]) {
		first--
	}
	if first == len(parts) {
		return column
	}
	return strings.Join(parts[:first], ".") + "[" + strings.Join(parts[first:], ",") + "]"
}
