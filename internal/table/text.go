package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcmc/mcmc/models"
)

// separators are tried in this order. A file of one column reads well with the first.
const separators = "\t;|, "

// Decode returns a copy of a file's content in UTF-8, with line feeds and without a byte-order mark,
// or reports that it is not text.
func Decode(content []byte) (text []byte, ok bool) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil, false
	}
	return unixLines(text), true
}

func readText(file models.File, wanted []string) (*Table, error) {
	text, ok := Decode(file.Content)
	if !ok {
		return nil, fmt.Errorf("%s: the file is neither text nor an xlsx workbook; save it as CSV in UTF-8, or as xlsx without a password", file.Name)
	}
	lines := bytes.Count(text, []byte("\n"))
	if lines > MaxRows {
		return nil, tooMany(file.Name, "rows", MaxRows)
	}
	candidates := separators
	if stated, rest, ok := cutSeparatorLine(text); ok {
		candidates, text = stated, rest
	}
	best, err := chooseLayout(file.Name, head(text), candidates, wanted)
	if err != nil {
		return nil, err
	}
	cells := lines + countSeparators(text, best.separator)
	if cells > MaxCells {
		return nil, tooMany(file.Name, "cells", MaxCells)
	}
	return build(file.Name, best, split(file.Name, text, best.separator, best.width), capacity{len(text), lines + 1, cells + 1})
}

// unixLines turns every kind of line end into a line feed, in place.
func unixLines(text []byte) []byte {
	kept := text[:0]
	for {
		line, rest, found := bytes.Cut(text, []byte("\r"))
		kept = append(kept, line...)
		if !found {
			return kept
		}
		if !bytes.HasPrefix(rest, []byte("\n")) {
			kept = append(kept, '\n')
		}
		text = rest
	}
}

// cutSeparatorLine empties a first line such as "sep=;", which tells Excel the separator.
func cutSeparatorLine(text []byte) (separator string, rest []byte, ok bool) {
	line, _, _ := bytes.Cut(text[:min(len(text), 16)], []byte("\n"))
	separator, ok = strings.CutPrefix(strings.ToLower(strings.Trim(string(line), `"`)), "sep=")
	return separator, text[len(line):], ok && len(separator) == 1
}

// head returns enough whole lines to judge the layout by.
func head(text []byte) []byte {
	const fewestRows, enoughBytes = 10, 64 << 10
	size, rows := 0, 0
	for line := range bytes.Lines(text) {
		size += len(line)
		if line[0] != '#' && line[0] != '\n' {
			rows++
		}
		if rows == sampleRows || rows >= fewestRows && size > enoughBytes {
			break
		}
	}
	return text[:size]
}

// chooseLayout returns the layout under whichever separator makes the most sense of text.
func chooseLayout(name string, text []byte, candidates string, wanted []string) (layout, error) {
	var best layout
	for i, separator := range candidates {
		// An error here may only mean a wrong separator. If not, reading the whole file meets it again.
		records, err := sample(split(name, text, separator, 0))
		if errors.Is(err, errTooWide) && separator != ' ' {
			return layout{}, err
		}
		next := findLayout(records, separator, wanted)
		order := next.compare(best)
		if i > 0 && order == 0 && separator == ',' && next.header == nil && next.width > 1 && best.width == 1 && next.digits > 0 {
			first := records[slices.IndexFunc(records, func(r record) bool { return r.line >= next.firstLine })]
			return layout{}, lineError(name, first.line,
				"%.40q could be one number or %d; add a first line that names the columns", strings.Join(first.cells, ","), next.width)
		}
		if i == 0 || order > 0 {
			best = next
		}
	}
	return best, nil
}

var errTooWide = fmt.Errorf("the row has more than the limit of %d columns", MaxColumns)

// split yields the records of delimited text. A space as separator stands for any run of blanks.
// Width is that of the table, or zero while it is not known.
func split(name string, text []byte, separator rune, width int) source {
	return func(yield func(record, error) bool) {
		if line, found := findWideLine(text, separator); found {
			yield(record{}, lineError(name, line, "%w", errTooWide))
			return
		}
		if separator == ' ' {
			text = bytes.ReplaceAll(text, []byte("\t"), []byte(" "))
		}
		reader := newReader(text, separator)
		reader.LazyQuotes = true
		for {
			start := reader.InputOffset()
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(record{}, fmt.Errorf("%s: %w", name, err))
				return
			}
			line, _ := reader.FieldPos(0)
			if err := checkQuotes(name, record{line, cells}, text[start:reader.InputOffset()], separator, width); err != nil {
				yield(record{}, err)
				return
			}
			if trimAll(cells) && !yield(record{line, tidy(cells, separator)}, nil) {
				return
			}
		}
	}
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = separator != '\t' // it would take an empty cell's tab for padding
	return reader
}

// tidy drops the cells that blanks make at the end of a line and after a comment mark.
func tidy(cells []string, separator rune) []string {
	if separator != ' ' {
		return cells
	}
	if last := len(cells) - 1; cells[last] == "" {
		cells = cells[:last]
	}
	if len(cells) > 1 && cells[0] == "#" {
		cells[1] = "# " + cells[1]
		return cells[1:]
	}
	return cells
}

// findWideLine looks for a line with too many cells before any memory is spent on them.
func findWideLine(text []byte, separator rune) (number int, found bool) {
	for line := range bytes.Lines(text) {
		number++
		if len(line) >= MaxColumns && countSeparators(line, separator) >= MaxColumns {
			return number, true
		}
	}
	return 0, false
}

func countSeparators(text []byte, separator rune) int {
	if separator != ' ' {
		return bytes.Count(text, []byte{byte(separator)})
	}
	words := 0
	for range bytes.FieldsSeq(text) {
		words++
	}
	return max(words-1, 0)
}
