package runfolder

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/models"
)

// ErrOccupied is why Create refuses a folder that it was not asked to overwrite.
var ErrOccupied = errors.New("choose another folder")

// A Plan is a run that is about to start.
type Plan struct {
	Run      Run
	Settings models.Settings
	// Bytes is an estimate of the room that the run needs, apart from its inputs.
	Bytes int64
	// Overwrite allows a folder that is not empty. An earlier run in it is replaced, and nothing else.
	Overwrite bool
}

// Create makes a run folder with its manifest and inputs. It fails if the run could not be saved there.
// The caller ends the run with Finish, or with Discard if it could not start; until then any run that it
// overwrites is only set aside.
func Create(dir string, plan Plan) (*Folder, error) {
	return begin(dir, plan, 0, func(f *Folder) error { return f.start(plan) })
}

// begin makes a folder if need be, claims a task of its run, and sets the run up while nobody else can.
func begin(dir string, plan Plan, task int, setUp func(*Folder) error) (*Folder, error) {
	f := &Folder{dir: dir, Settings: plan.Settings, version: plan.Run.Version}
	_, err := os.Stat(dir)
	f.made = isAbsent(err) && task == 0
	if err = os.MkdirAll(dir, 0o777); err == nil {
		f.root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return nil, f.explain("make the folder", ".", err)
	}
	// Locks are files, which have no place in somebody else's folder.
	if err = f.checkEmpty(); err == nil || plan.Overwrite || f.isDir(locksName) || task > 0 && f.checkRegular(manifestName) == nil {
		err = f.claim(task)
	}
	if err == nil {
		err = f.whileLocked(func() error { return setUp(f) })
	}
	if err != nil {
		f.abandon()
		return nil, err
	}
	return f, nil
}

// CreatePart makes the folder of one run of a comparison.
func (f *Folder) CreatePart(name string, plan Plan) (*Folder, error) {
	if err := f.checkFree([]string{path.Join(name, manifestName)}); err != nil {
		return nil, err
	}
	if err := f.update(func(m *Manifest) { m.Parts = append(slices.Clip(m.Parts), name) }); err != nil {
		return nil, err
	}
	plan.Overwrite = true // f was empty, or the user has allowed it
	return Create(f.Path(name), plan)
}

// manifest returns the plan's manifest, and the room that it needs in all.
func (plan Plan) manifest() (Manifest, int64) {
	m := Manifest{Format: formatName, FormatVersion: formatVersion, Status: Running, Run: plan.Run, Options: plan.Settings.Values}
	needed := plan.Bytes
	for _, option := range slices.Sorted(maps.Keys(plan.Settings.Files)) {
		file := plan.Settings.Files[option]
		m.Inputs = append(m.Inputs, Input{option, filepath.Base(file.Name), checksum(file.Content), inputPath(option, file.Name)})
		needed += int64(len(file.Content))
	}
	return m, needed
}

func (f *Folder) start(plan Plan) error {
	m, needed := plan.manifest()
	if err := m.validate(); err != nil {
		return err
	}
	if !plan.Overwrite {
		if err := f.checkEmpty(); err != nil {
			return err
		}
	}
	if err := f.CheckRoom(needed); err != nil {
		return err
	}
	if err := f.setAside(); err != nil {
		return err
	}
	if err := f.checkFree(append(m.contents(), SummaryJSON, SummaryText, Report)); err != nil {
		return errors.Join(err, f.restore())
	}
	if err := f.writeManifest(m); err != nil {
		return errors.Join(err, f.restore())
	}
	if err := f.writeInputs(); err != nil {
		return errors.Join(err, f.undo())
	}
	return nil
}

// writeInputs copies the input files that are not there yet.
func (f *Folder) writeInputs() error {
	for _, input := range f.Manifest.Inputs {
		if f.checkRegular(input.Path) == nil {
			continue
		}
		if err := f.replace(input.Path, bytes.NewReader(f.Settings.Files[input.Option].Content), true); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) checkEmpty() error {
	entries, err := fs.ReadDir(f.root.FS(), ".")
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == locksName || e.Name() == temporaryName(manifestName) })
	if err != nil || len(entries) == 0 {
		return f.explain("read", ".", err)
	}
	if _, err := f.readManifest("."); err == nil {
		return fmt.Errorf("%s already holds a run; %w", f.dir, ErrOccupied)
	}
	return fmt.Errorf("%s already holds other files, such as %q; %w", f.dir, entries[0].Name(), ErrOccupied)
}

// CheckRoom refuses work that needs more bytes than the disk has free.
func (f *Folder) CheckRoom(needed int64) error {
	const megabyte = 1e6
	// Some network file systems do not know their size. A full disk is then met when writing.
	if free, known := freeBytes(f.dir); known && float64(needed) > float64(free) {
		return fmt.Errorf("the run needs about %.1f MB, but the disk that holds %s has %.1f MB free; make room or choose another folder",
			float64(needed)/megabyte, f.dir, float64(free)/megabyte)
	}
	return nil
}

// inputPath names a copy after its option, which every system can spell, and keeps a plain extension.
func inputPath(option, name string) string {
	extension := strings.ToLower(filepath.Ext(name))
	if len(extension) < 2 || len(extension) > 8 || strings.Trim(extension[1:], "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		extension = ""
	}
	return "inputs/" + option + extension
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// Amend records what became known after the run started, such as its length or the sampler chosen.
func (f *Folder) Amend(change func(*Run)) error {
	return f.update(func(m *Manifest) { change(&m.Run) })
}

// Finish records how the run ended. If it has finished, any run that it overwrote is removed.
func (f *Folder) Finish(status Status) error {
	if err := f.update(func(m *Manifest) { m.Status = status }); err != nil || status != Finished {
		return err
	}
	replaced, err := f.runFiles(replacedName, true)
	if err != nil {
		return err
	}
	return f.remove(replacedName, replaced)
}

// Discard removes a run that could not start, puts back any run that it overwrote, and closes the folder.
func (f *Folder) Discard() error {
	defer f.abandon()
	return f.undo()
}

// abandon closes the folder, and removes it if Create made it and it holds nothing.
func (f *Folder) abandon() {
	owned := f.made && len(f.locks) > 0 && f.checkEmpty() == nil
	if f.Close(); owned {
		// What cannot be removed is harmless, or somebody else's.
		_ = os.RemoveAll(f.Path(locksName))
		_ = os.Remove(f.dir)
	}
}
