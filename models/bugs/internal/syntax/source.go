package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Pos is a place in a [Source], as a count of bytes.
type Pos int

// At returns p, so that whatever embeds a Pos can say where it is.
func (p Pos) At() Pos { return p }

// A Source is the name and the text of a file, in UTF-8 with line feeds.
type Source struct {
	Name, Text string
}

// An Error is a fault at a place in a file.
type Error struct {
	File string
	// Line and Column count from one, and columns count characters.
	Line, Column int
	// Message says what is wrong, and Advice what to do.
	Message, Advice string

	// before and after are the line, cut at the fault.
	before, after string
}

// Errorf returns a fault at a place. It takes time in proportion to the length of the file.
func (s *Source) Errorf(at Pos, format string, args ...any) *Error {
	before, after := s.Text[:at], s.Text[at:]
	line := strings.Count(before, "\n") + 1
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ = strings.Cut(after, "\n")
	return &Error{
		File: s.Name, Line: line, Column: utf8.RuneCountInString(before) + 1,
		Message: fmt.Sprintf(format, args...),
		before:  before, after: after,
	}
}

// Line returns the number of the line that a place is on.
func (s *Source) Line(at Pos) int { return strings.Count(s.Text[:at], "\n") + 1 }

// Advise says what to do about e, and returns e.
func (e *Error) Advise(format string, args ...any) *Error {
	e.Advice = fmt.Sprintf(format, args...)
	return e
}

// Error gives the place and the message, then the line with a mark under the fault, then the advice.
func (e *Error) Error() string {
	const reach = 70 // characters shown on each side
	before := []rune(strings.TrimLeft(printable(e.before), " "))
	if len(before) > reach {
		before = append([]rune("..."), before[len(before)-reach:]...)
	}
	after := []rune(strings.TrimRight(printable(e.after), " "))
	if len(after) > reach {
		after = append(after[:reach], []rune("...")...)
	}
	text := fmt.Sprintf("%s:%d:%d: %s\n    %s%s\n    %*s^", e.File, e.Line, e.Column, e.Message,
		string(before), string(after), len(before), "")
	if e.Advice != "" {
		text += "\n" + e.Advice
	}
	return text
}

// printable turns tabs and control characters into spaces.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}
