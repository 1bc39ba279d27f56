package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// TokenKind is the sort of a [Token].
type TokenKind int

// The kinds of token.
const (
	EndToken TokenKind = iota
	NameToken
	NumberToken
	// SignToken is an operator, a bracket or any other character.
	SignToken
)

// A Token is a word of a file.
type Token struct {
	Pos
	Kind TokenKind
	Text string
}

// String names the token in a message.
func (t Token) String() string {
	const most = 40
	switch {
	case t.Kind == EndToken:
		return "the end of the file"
	case len(t.Text) > most:
		return strconv.Quote(t.Text[:most] + "...")
	}
	return strconv.Quote(t.Text)
}

// A Scanner splits a source into tokens, which are nearly the same in BUGS and in R.
type Scanner struct {
	*Source
	// Token is the current token.
	Token Token
	next  int
}

// NewScanner returns a scanner that stands at the first token.
func NewScanner(source *Source) *Scanner {
	s := &Scanner{Source: source}
	s.Advance()
	return s
}

// Advance returns the current token and moves to the next.
func (s *Scanner) Advance() Token {
	current := s.Token
	s.skipBlanks()
	kind, length := measure(s.Text[s.next:])
	s.Token = Token{Pos(s.next), kind, s.Text[s.next : s.next+length]}
	s.next += length
	return current
}

// Accept moves past the current token if it has this text, and reports whether it did.
func (s *Scanner) Accept(text string) bool {
	if s.Token.Text != text {
		return false
	}
	s.Advance()
	return true
}

// Peek returns the token after the current one.
func (s *Scanner) Peek() Token {
	ahead := *s
	ahead.Advance()
	return ahead.Token
}

// Seek moves to the first token at or after a place.
func (s *Scanner) Seek(to Pos) {
	s.next = int(to)
	s.Advance()
}

// skipBlanks passes over white space and comments.
func (s *Scanner) skipBlanks() {
	for s.next < len(s.Text) {
		rest := s.Text[s.next:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case r == '#':
			if size = strings.IndexByte(rest, '\n'); size < 0 {
				size = len(rest)
			}
		case strings.HasPrefix(rest, "/*"):
			if size = strings.Index(rest[2:], "*/") + 4; size < 4 {
				return
			}
		case !unicode.IsSpace(r) && r != '\ufeff' && r != '\u200b' && r != '\x1a':
			return
		}
		s.next += size
	}
}

var longSigns = []string{"<-", "<=", ">=", "==", "!=", "&&", "||", "**", "%*%", "%/%", "%%", "/*"}

// measure returns the kind and length of the token that text starts with.
func measure(text string) (TokenKind, int) {
	switch {
	case text == "":
		return EndToken, 0
	case isDigit(text[0]) || text[0] == '.' && len(text) > 1 && isDigit(text[1]):
		return NumberToken, numberLength(text)
	case isLetter(text[0]) || text[0] == '.' && len(text) > 1 && isLetter(text[1]):
		return NameToken, span(text, 0, func(c byte) bool { return isLetter(c) || isDigit(c) || c == '.' || c == '_' })
	case text[0] != ',':
		for _, sign := range longSigns {
			if strings.HasPrefix(text, sign) {
				return SignToken, len(sign)
			}
		}
	}
	_, size := utf8.DecodeRuneInString(text)
	return SignToken, size
}

func numberLength(text string) int {
	end := span(text, 0, isDigit)
	if end < len(text) && text[end] == '.' {
		end = span(text, end+1, isDigit)
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		digits := end + 1
		if digits < len(text) && (text[digits] == '+' || text[digits] == '-') {
			digits++
		}
		if last := span(text, digits, isDigit); last > digits {
			return last
		}
	}
	return end
}

// span returns where the run of wanted bytes that starts at from ends.
func span(text string, from int, wanted func(byte) bool) int {
	for from < len(text) && wanted(text[from]) {
		from++
	}
	return from
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
