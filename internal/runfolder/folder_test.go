package runfolder

import (
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/internal/drawsfile"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

const versionOne = "../../testdata/draws/run-v1"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func demoPlan(chains int) Plan {
	return Plan{
		Run: Run{
			Version: "0.1.0", Command: "run", Model: "demo", DataFingerprint: "f00d", Seed: math.MaxUint64,
			Chains: chains, Draws: 3, Warmup: 10, Sampler: "slice", Truth: []float64{1, 0.1}, Parameters: []string{"tau.c", "b[1,2]"},
		},
		Settings: models.Settings{
			Values: map[string]string{"bases": "2"},
			Files:  map[string]models.File{"data": {Name: "private/事件.CSV", Content: []byte("x,y\n1,2\n")}},
		},
		Overwrite: true,
	}
}

// openChain resumes a chain, and returns the state that it goes on from.
func openChain(t *testing.T, f *Folder, id int) (*Chain, string) {
	t.Helper()
	m := f.Manifest
	c := f.Chain(drawsfile.Header{Model: m.Model, Algorithm: m.Sampler, Chain: id, Seed: m.Seed, Statistics: []string{"lp__"}, Names: m.Parameters}, false)
	last, err := c.Resume(func([]float64) {})
	must(t, err)
	return c, string(last.State)
}

func saveCheckpoint(t *testing.T, c *Chain) {
	t.Helper()
	must(t, c.Save(sampler.Checkpoint{Account: sampler.Account{Warmup: 10}, State: []byte("state")}))
}

// writeChain makes a chain as long as some number of draws.
func writeChain(t *testing.T, f *Folder, id, draws int) {
	t.Helper()
	c, _ := openChain(t, f, id)
	saveCheckpoint(t, c)
	for k := c.Draws(); k < draws; k++ {
		must(t, c.Write([]float64{-1, float64(id), float64(k)}, nil))
	}
	saveCheckpoint(t, c)
	must(t, c.Close())
}

var everything = drawsfile.Selection{Stride: func(int) int { return 1 }, LogLik: true}

// complete fills a folder as a run would, and finishes it.
func complete(t *testing.T, f *Folder, extra ...models.File) {
	t.Helper()
	for i := range f.Manifest.Chains {
		writeChain(t, f, i+1, f.Manifest.Draws)
	}
	must(t, f.Write(append(extra, models.File{Name: SummaryJSON, Content: []byte("{}\n")})...))
	must(t, errors.Join(f.Finish(Finished), f.Close()))
}

func create(t *testing.T, dir string, plan Plan) *Folder {
	t.Helper()
	f, err := Create(dir, plan)
	must(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

// snapshot returns the content of every file under dir, and "/" for each directory, apart from its own locks.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == locksName {
			return fs.SkipDir
		} else if err != nil || entry.IsDir() {
			files[name] = "/"
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(content)
		return err
	}))
	return files
}

func save(t *testing.T, dir, name, content string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
}

func TestNewAndVersionOneFoldersOpen(t *testing.T) {
	fresh, plan := filepath.Join(t.TempDir(), "new", "run"), demoPlan(2)
	complete(t, create(t, fresh, plan))
	plan.Settings.Files["data"] = models.File{Name: "事件.CSV", Content: []byte("x,y\n1,2\n")}
	for _, dir := range []string{fresh, versionOne} {
		f, err := Open(dir)
		must(t, err)
		defer f.Close()
		if !reflect.DeepEqual(f.Manifest.Run, plan.Run) || !reflect.DeepEqual(f.Settings, plan.Settings) || f.Manifest.Status != Finished {
			t.Errorf("%s has %+v and %+v", dir, f.Manifest, f.Settings)
		}
		draws, err := f.ReadDraws(everything)
		must(t, err)
		if p := draws.Params[0]; p.Name != "tau.c" || !slices.Equal(p.Values, []float64{1, 1, 1, 2, 2, 2}) || draws.Warnings != nil {
			t.Errorf("%s has the draws %+v", dir, draws)
		}
	}
}

func TestOccupiedFolderIsRefusedUntouched(t *testing.T) {
	run, other, plan := t.TempDir(), t.TempDir(), demoPlan(1)
	complete(t, create(t, run, plan))
	save(t, other, "notes.txt", "mine")
	plan.Overwrite = false
	for dir, want := range map[string]string{run: "already holds a run", other: `such as "notes.txt"`} {
		before := snapshot(t, dir)
		_, err := Create(dir, plan)
		wantError(t, err, want)
		if !errors.Is(err, ErrOccupied) || !maps.Equal(before, snapshot(t, dir)) {
			t.Errorf("%v left %v", err, snapshot(t, dir))
		}
	}
}

// comparison makes a run with a part and a figure, and puts a user's files among them.
func comparison(t *testing.T) string {
	dir := t.TempDir()
	f := create(t, dir, demoPlan(3))
	part, err := f.CreatePart("bases-1", demoPlan(1))
	must(t, err)
	complete(t, part)
	complete(t, f, models.File{Name: "figures/old.svg"})
	for _, name := range []string{"notes.txt", "figures/mine.svg", "bases-1/draws/chain-9.csv"} {
		save(t, dir, name, "mine")
	}
	return dir
}

func TestOverwritingRemovesOnlyTheOldRun(t *testing.T) {
	dir := comparison(t)
	must(t, create(t, dir, demoPlan(4)).Close()) // a run that was killed
	complete(t, create(t, dir, demoPlan(1)))
	want := []string{
		".", "bases-1", "bases-1/draws", "bases-1/draws/chain-9.csv", "checkpoints", "checkpoints/chain-1.json", "draws", "draws/chain-1.csv",
		"figures", "figures/mine.svg", "inputs", "inputs/data.csv", "manifest.json", "notes.txt", "summary.json",
	}
	if got := slices.Sorted(maps.Keys(snapshot(t, dir))); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestFailedStartLosesNothing(t *testing.T) {
	for _, killed := range []bool{false, true} {
		dir := comparison(t)
		if killed {
			f := create(t, dir, demoPlan(2))
			writeChain(t, f, 1, 2)
			must(t, f.Close())
		}
		before := snapshot(t, dir)

		f := create(t, dir, demoPlan(2))
		writeChain(t, f, 1, 0)
		part, err := f.CreatePart("bases-1", demoPlan(1))
		must(t, err)
		complete(t, part)
		must(t, f.Discard())

		huge := demoPlan(1)
		huge.Bytes = 1 << 60
		_, err = Create(dir, huge)
		wantError(t, err, "MB free")

		save(t, dir, Report, "mine")
		_, err = Create(dir, demoPlan(1))
		wantError(t, err, "report.html is in the way")
		before[Report] = "mine"

		if after := snapshot(t, dir); !maps.Equal(before, after) {
			t.Errorf("the folder went from %q to %q", slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
		}
	}
}

func TestDiscardLeavesNoNewFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	must(t, create(t, dir, demoPlan(1)).Discard())
	if _, err := os.Stat(dir); !isAbsent(err) {
		t.Errorf("the folder is left, with %v", snapshot(t, dir))
	}
}

func TestCreateNamesWhatStopsIt(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, manifestName, `{"name": "a web page"}`)
	_, err := Create(dir, demoPlan(1))
	wantError(t, err, "does not describe a run")
	_, err = Create(filepath.Join(dir, manifestName, "run"), demoPlan(1))
	wantError(t, err, "cannot make the folder")

	locked := t.TempDir()
	must(t, os.Chmod(locked, 0o555))
	if os.Mkdir(filepath.Join(locked, "probe"), 0o777) == nil {
		t.Skip("this user can write anywhere")
	}
	_, err = Create(locked, demoPlan(1))
	wantError(t, err, "cannot write "+locked)
}

func TestWriteReplacesOnlyTheRunsFiles(t *testing.T) {
	dir := comparison(t)
	f, err := Open(dir)
	must(t, err)
	defer f.Close()
	must(t, f.Write(models.File{Name: "figures/old.svg", Content: []byte("redrawn")}))
	wantError(t, f.Write(models.File{Name: "figures/mine.svg"}), "is in the way")
	wantError(t, f.Write(models.File{Name: "../outside"}), "outside")
	if files := snapshot(t, dir); files["figures/old.svg"] != "redrawn" || files["figures/mine.svg"] != "mine" {
		t.Errorf("the folder holds %q", files)
	}
	part, err := f.OpenPart(f.Manifest.Parts[0])
	must(t, err)
	must(t, part.Close())
}

func TestOpenRefusesAChangedFolder(t *testing.T) {
	original := snapshot(t, versionOne)[manifestName]
	edited := func(old, replacement string) string { return strings.Replace(original, old, replacement, 1) }
	for _, c := range []struct{ name, content, want string }{
		{"inputs/data.csv", "x,y\n1,3\n", "has changed since the run"},
		{manifestName, `{"chains": [], "format": "mcmc-run", "format_version": 2}`, "install a newer mcmc"},
		{manifestName, original[:100], "damaged"},
		{manifestName, edited("inputs/data.csv", "../data.csv"), "not a path inside"},
		{manifestName, edited("summary.json", "/summary.json"), "not a path inside"},
		{manifestName, edited(`"chains": 2`, `"chains": 2000000000`), "number of chains"},
	} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(versionOne)))
		save(t, dir, c.name, c.content)
		_, err := Open(dir)
		wantError(t, err, c.want)
	}
	_, err := Open(t.TempDir())
	wantError(t, err, "is not a run folder")
}

func TestLinksCannotLeadOut(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	complete(t, create(t, dir, demoPlan(1)))
	must(t, os.Rename(filepath.Join(dir, "inputs"), filepath.Join(outside, "inputs")))
	if err := os.Symlink(filepath.Join(outside, "inputs"), filepath.Join(dir, "inputs")); err != nil {
		t.Skip(err)
	}
	before := snapshot(t, outside)
	_, err := Open(dir)
	wantError(t, err, "escapes")
	_, err = Create(dir, demoPlan(1))
	wantError(t, err, "escapes")
	if !maps.Equal(before, snapshot(t, outside)) {
		t.Error("files outside the folder were changed")
	}
}
