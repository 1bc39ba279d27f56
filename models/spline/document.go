package spline

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

const maxDocumentBytes = 128 << 20

// A document is a TOML file that can say which line a fault is on.
type document models.File

// decode fills the struct that into points to, and refuses keys that it lacks.
func decode(file models.File, into any) (document, error) {
	doc := document{Name: file.Name}
	if len(file.Content) > maxDocumentBytes {
		return doc, fmt.Errorf("%s: the file is larger than the limit of %d MB", doc.Name, maxDocumentBytes>>20)
	}
	text, ok := table.Decode(file.Content)
	if !ok {
		return doc, fmt.Errorf("%s: the file is not text; save it as UTF-8", doc.Name)
	}
	// Text copied from a web page has spaces that TOML does not know.
	doc.Content = bytes.ReplaceAll(text, []byte("\u00A0"), []byte(" "))
	err := toml.NewDecoder(bytes.NewReader(doc.Content)).DisallowUnknownFields().Decode(into)
	if err == nil {
		return doc, nil
	}
	fault, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return doc, fmt.Errorf("%s: %w", doc.Name, err)
	}
	line, _ := fault.Position()
	key, reason := strings.Join(fault.Key(), "."), strings.TrimPrefix(fault.Error(), "toml: ")
	if _, unknown := errors.AsType[*toml.StrictMissingError](err); unknown {
		reason = fmt.Sprintf("unknown key %q", key)
	} else if strings.HasPrefix(reason, "cannot decode") || strings.HasPrefix(reason, "cannot store") {
		// The library's message names Go types.
		reason = fmt.Sprintf("%q has the wrong kind of value; quotes go round text, not numbers, and brackets round lists", key)
	} else if strings.Contains(reason, "leading zero") {
		reason = "a number starts with 0; write numbers without thousands separators, as 3000 for 3,000"
	}
	return doc, place{doc.Name, line}.errorf("%s", reason)
}

// A place is a line of a file.
type place struct {
	file string
	line int
}

func (p place) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", p.file, p.line, fmt.Errorf(format, args...))
}

// at returns where a key is, or else the nearest table that would hold it. The path's steps are
// joined by dots, and count the elements of an array from zero, as in "likelihood.points.2".
func (d document) at(pathFormat string, args ...any) place {
	return d.place(d.offset(fmt.Sprintf(pathFormat, args...)))
}

func (d document) place(offset uint32) place {
	return place{d.Name, 1 + bytes.Count(d.Content[:offset], []byte("\n"))}
}

func (d document) offset(path string) uint32 {
	search := keySearch{wanted: path + "."}
	var parser unstable.Parser
	parser.Reset(d.Content)
	table, repeats := "", map[string]int{}
	for parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table:
			table = search.key("", node)
		case unstable.ArrayTable:
			name := search.key("", node)
			table = fmt.Sprintf("%s%d.", name, repeats[name])
			repeats[name]++
			search.visit(table, node)
		default:
			search.value(search.key(table, node), node.Value())
		}
	}
	return search.offset
}

// A keySearch finds the node whose path is the longest prefix of the wanted one.
type keySearch struct {
	wanted, found string
	offset        uint32
}

// visit notes the node if it is the best so far, and reports whether it is on the way.
func (s *keySearch) visit(path string, node *unstable.Node) bool {
	if !strings.HasPrefix(s.wanted, path) {
		return false
	}
	// Arrays and headers have no position of their own.
	for node != nil && node.Raw.Length == 0 {
		node = node.Child()
	}
	if node != nil && len(path) > len(s.found) {
		s.found, s.offset = path, node.Raw.Offset
	}
	return true
}

func (s *keySearch) key(path string, node *unstable.Node) string {
	for parts := node.Key(); parts.Next(); {
		path += strings.ToLower(string(parts.Node().Data)) + "."
		s.visit(path, parts.Node())
	}
	return path
}

func (s *keySearch) value(path string, node *unstable.Node) {
	if !s.visit(path, node) {
		return
	}
	for i, children := 0, node.Children(); children.Next(); i++ {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			s.value(s.key(path, child), child.Value())
		} else {
			s.value(fmt.Sprintf("%s%d.", path, i), child)
		}
	}
}
