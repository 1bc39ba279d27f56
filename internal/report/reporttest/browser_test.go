package reporttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFaultsAreFound(t *testing.T) {
	const page = `<!doctype html><img src="missing.png"><div style="width: 900px">wide</div><script>console.error("oops")</script>`
	path := filepath.Join(t.TempDir(), "faulty.html")
	if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
		t.Fatal(err)
	}
	view, err := Start(t).Open(path)
	if err != nil {
		t.Fatal(err)
	}
	faults := strings.Join(view.Faults, "\n")
	for _, want := range []string{"request for file:", "console: oops", "broken image", "no description", "has a script", "overflows a window of 390"} {
		if !strings.Contains(faults, want) {
			t.Errorf("no fault says %q:\n%s", want, faults)
		}
	}
}
