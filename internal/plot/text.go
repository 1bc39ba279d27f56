package plot

import (
	"image/color"
	"math"
	"sort"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/mcmc/mcmc/internal/format"
)

// A typeStyle is how one kind of text is set.
type typeStyle struct {
	size   vg.Length
	bold   bool
	colour color.NRGBA
}

func (t typeStyle) leading() vg.Length { return t.size + 4 }

// An alignment is the share of a line of text that lies before its anchor.
type alignment = vg.Length

const (
	flushLeft  alignment = 0
	centred    alignment = 0.5
	flushRight alignment = 1
)

// write sets one line of text, whose middle is at the anchor's height.
func (s *sheet) write(t typeStyle, text string, anchor vg.Point, align alignment) {
	s.SetColor(t.colour)
	s.FillString(s.fonts.face(t), s.fonts.pen(t, text, anchor, align), text)
}

// pen returns where the baseline of anchored text starts.
func (f *fonts) pen(t typeStyle, text string, anchor vg.Point, align alignment) vg.Point {
	const halfCapHeight = 0.35
	return anchor.Sub(vg.Point{X: align * f.width(t, text), Y: halfCapHeight * t.size})
}

// writeUp sets one centred line of text that reads upwards.
func (s *sheet) writeUp(t typeStyle, text string, anchor vg.Point) {
	s.Push()
	s.Translate(anchor)
	s.Rotate(math.Pi / 2)
	s.write(t, text, vg.Point{}, centred)
	s.Pop()
}

// printable puts text on one line, without the characters that XML forbids.
func printable(text string) string {
	plain := strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd").Replace(format.Plain(text))
	return strings.Join(strings.Fields(plain), " ")
}

// shorten makes text fit a width by cutting out its middle, since names often differ only at the end.
func (f *fonts) shorten(t typeStyle, text string, width vg.Length) string {
	runes := []rune(printable(text))
	if f.fitting(t, runes, width) == len(runes) {
		return string(runes)
	}
	cut := func(kept int) string {
		return string(runes[:kept-kept/3]) + "…" + string(runes[len(runes)-kept/3:])
	}
	tooMany := sort.Search(min(len(runes), int(width)), func(kept int) bool { return f.width(t, cut(kept)) > width })
	return cut(max(tooMany-1, 0))
}

// wrap breaks text into a few lines, and shortens the last.
func (f *fonts) wrap(t typeStyle, text string, width vg.Length) []string {
	const mostLines = 2
	var lines []string
	for rest := printable(text); rest != ""; {
		runes := []rune(rest)
		n := f.fitting(t, runes, width)
		if n == len(runes) || len(lines) == mostLines-1 {
			return append(lines, f.shorten(t, rest, width))
		}
		line := string(runes[:n])
		if space := strings.LastIndex(line, " "); space > len(line)/2 && runes[n] != ' ' {
			line = line[:space]
		}
		lines, rest = append(lines, line), strings.TrimSpace(rest[len(line):])
	}
	return lines
}

// fitting returns how many of the runes fit a width.
func (f *fonts) fitting(t typeStyle, runes []rune, width vg.Length) int {
	for i, r := range runes {
		if width -= f.width(t, string(r)); width < 0 {
			return i
		}
	}
	return len(runes)
}
