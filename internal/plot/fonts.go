package plot

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/flopp/go-findfont"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// em is the size at which glyphs are loaded, large enough for rounding not to matter.
const em = fixed.Int26_6(1 << 11)

// fonts finds glyphs in the embedded faces and, for scripts that those lack, in the system's fonts.
type fonts struct {
	regular, bold *sfnt.Font

	mu     sync.Mutex
	buffer sfnt.Buffer
	glyphs map[glyphKey]glyph
	// system lists the font files to search, and borrowed holds those that have been needed.
	system   func() []string
	borrowed []*sfnt.Font
	// failures counts the searches that found nothing, which are slow.
	failures int
}

type glyphKey struct {
	face *sfnt.Font
	r    rune
}

type glyph struct {
	advance  fixed.Int26_6
	segments sfnt.Segments
}

func loadFonts() (*fonts, error) {
	regular, err := sfnt.Parse(liberationsansregular.TTF)
	if err != nil {
		return nil, err
	}
	bold, err := sfnt.Parse(liberationsansbold.TTF)
	if err != nil {
		return nil, err
	}
	return &fonts{regular: regular, bold: bold, glyphs: map[glyphKey]glyph{}, system: sync.OnceValue(systemFonts)}, nil
}

func (f *fonts) face(t typeStyle) font.Face {
	if t.bold {
		return font.Face{Font: font.Font{Variant: "Sans", Weight: xfont.WeightBold, Size: t.size}, Face: f.bold}
	}
	return font.Face{Font: font.Font{Variant: "Sans", Size: t.size}, Face: f.regular}
}

func (f *fonts) width(t typeStyle, text string) vg.Length {
	face := f.face(t).Face
	var width vg.Length
	for _, r := range text {
		width += vg.Length(f.glyph(face, r).advance)
	}
	return width * t.size / vg.Length(em)
}

// outline returns the shape of text whose baseline starts at pen.
func (f *fonts) outline(face font.Face, pen vg.Point, text string) vg.Path {
	scale := face.Font.Size / vg.Length(em)
	at := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: pen.X + vg.Length(p.X)*scale, Y: pen.Y - vg.Length(p.Y)*scale}
	}
	var path vg.Path
	for _, r := range text {
		g := f.glyph(face.Face, r)
		for _, s := range g.segments {
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(at(s.Args[0]))
			case sfnt.SegmentOpLineTo:
				path.Line(at(s.Args[0]))
			case sfnt.SegmentOpQuadTo:
				path.QuadTo(at(s.Args[0]), at(s.Args[1]))
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(at(s.Args[0]), at(s.Args[1]), at(s.Args[2]))
			}
		}
		pen.X += vg.Length(g.advance) * scale
	}
	return path
}

// glyph returns r from the first font that has it. Failing that, it returns
// the face's box for a missing glyph, with room for a browser to do better.
func (f *fonts) glyph(face *sfnt.Font, r rune) glyph {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := glyphKey{face, r}
	g, found := f.glyphs[key]
	if found {
		return g
	}
	for _, source := range append([]*sfnt.Font{face}, f.borrowed...) {
		if g, found = f.lookUp(source, r); found {
			break
		}
	}
	if !found {
		g, found = f.borrow(r)
	}
	if !found {
		g, _ = f.load(face, 0)
		g.advance = em
	}
	f.glyphs[key] = g
	return g
}

func (f *fonts) lookUp(source *sfnt.Font, r rune) (glyph, bool) {
	index, err := source.GlyphIndex(&f.buffer, r)
	if err != nil || index == 0 {
		return glyph{}, false
	}
	return f.load(source, index)
}

func (f *fonts) load(source *sfnt.Font, index sfnt.GlyphIndex) (glyph, bool) {
	advance, err := source.GlyphAdvance(&f.buffer, index, em, xfont.HintingNone)
	if err != nil {
		return glyph{}, false
	}
	segments, err := source.LoadGlyph(&f.buffer, index, em, nil)
	return glyph{advance, slices.Clone(segments)}, err == nil
}

// borrow searches the system's fonts for r, and keeps the first that has it open.
func (f *fonts) borrow(r rune) (glyph, bool) {
	const patience = 8
	if f.failures == patience {
		return glyph{}, false
	}
	for _, path := range f.system() {
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		if source, err := firstFace(file); err == nil {
			if g, found := f.lookUp(source, r); found {
				f.borrowed = append(f.borrowed, source)
				return g, true
			}
		}
		file.Close()
	}
	f.failures++
	return glyph{}, false
}

func firstFace(file *os.File) (*sfnt.Font, error) {
	collection, err := sfnt.ParseCollectionReaderAt(file)
	if err != nil {
		return nil, err
	}
	return collection.Font(0)
}

// systemFonts lists the installed font files, starting with the upright
// sans-serif faces of wide coverage on Linux, macOS and Windows.
func systemFonts() []string {
	favourites := []string{"dejavusans.", "notosanscjk-regular", "arial unicode", "yugothr", "msgothic", "-regular"}
	rank := func(path string) uint {
		name := strings.ToLower(filepath.Base(path))
		// As an unsigned number, not found comes last.
		return uint(slices.IndexFunc(favourites, func(part string) bool { return strings.Contains(name, part) }))
	}
	paths := findfont.List()
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return paths
}
