package report

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/internal/report/reporttest"
	"github.com/mcmc/mcmc/models"
)

func mustRender(t testing.TB, page Page) []models.File {
	t.Helper()
	files, err := Render(page)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// save writes the files where `go test -artifacts` keeps them, and returns the path of the page.
func save(t *testing.T, files []models.File) string {
	t.Helper()
	dir := t.ArtifactDir()
	if err := os.MkdirAll(filepath.Join(dir, "figures"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(dir, file.Name), file.Content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, FileName)
}

func TestPagesInBrowser(t *testing.T) {
	browser := reporttest.Start(t)
	for kind, page := range pageKinds() {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			files := mustRender(t, page())
			if size := len(files[0].Content); size > 2_000_000 {
				t.Errorf("the page has %d bytes", size)
			}
			view := browser.Check(t, save(t, files))
			if view.Figures == 0 || 2*view.Figures != len(files)-1 {
				t.Errorf("the page shows %d figures, beside %d files", view.Figures, len(files)-1)
			}
			for _, label := range []string{markup, japanese} {
				shown := strings.Contains(view.Text, label) && slices.Contains(strings.Split(view.FigureText, "\n"), label)
				if kind == "awkward" && !shown {
					t.Errorf("%q does not show as typed", label)
				}
			}
		})
	}
}

func TestFileNamesAreSafeAndUnique(t *testing.T) {
	var section Section
	for _, key := range []string{"a", "A", "a-2", "../../etc/x", "", japanese, "beta[1,2]", "con", strings.Repeat("n", 300)} {
		section.Figures = append(section.Figures, models.Figure{Key: key})
	}
	want := []string{FileName}
	for _, name := range []string{"a", "a-2", "a-2-2", "etc-x", "figure", "figure-2", "beta-1-2", "figure-con", strings.Repeat("n", 80)} {
		want = append(want, "figures/"+name+".png", "figures/"+name+".svg")
	}
	var got []string
	for _, file := range mustRender(t, Page{Sections: []Section{section}}) {
		got = append(got, file.Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRenderingRepeatsExactly(t *testing.T) {
	same := func(a, b models.File) bool { return a.Name == b.Name && bytes.Equal(a.Content, b.Content) }
	if !slices.EqualFunc(mustRender(t, gridPage()), mustRender(t, gridPage()), same) {
		t.Error("one page gave two sets of files")
	}
}

func TestLongTablesFold(t *testing.T) {
	for _, c := range []struct {
		rows, shown, folded int
		prompt              string
	}{
		{25, 25, 0, ""},
		{1000, 10, 990, "The other 990 rows"},
		{50000, 10, 1990, "The next 1,990 rows, of 50,000 in all"},
	} {
		l := newListing(models.Table{Columns: []models.Column{{Name: "n", Numbers: counting(1, c.rows)}}})
		folded := 0
		if l.Folded != nil {
			folded = len(l.Folded.Rows)
		}
		if len(l.Shown.Rows) != c.shown || folded != c.folded || l.Prompt != c.prompt {
			t.Errorf("%d rows: %d shown and %d folded behind %q", c.rows, len(l.Shown.Rows), folded, l.Prompt)
		}
	}
}

func BenchmarkExample(b *testing.B) {
	page := examplePage()
	for b.Loop() {
		mustRender(b, page)
	}
}
