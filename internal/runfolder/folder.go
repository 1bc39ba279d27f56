package runfolder

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

// A Folder is an open run folder. Names within it use forward slashes, and cannot lead out of it.
// Only CreateChain may be called from several goroutines at once.
type Folder struct {
	// Manifest is as it stands on disk. Callers only read it.
	Manifest Manifest
	// Settings build the run's model again.
	Settings models.Settings

	dir  string
	root *os.Root
	// made is set if Create made the directory.
	made bool
}

// Close releases the folder. It changes nothing on disk.
func (f *Folder) Close() error { return f.root.Close() }

// Path returns where a name in the folder is, to show to people.
func (f *Folder) Path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// ReadFile returns a file of the folder.
func (f *Folder) ReadFile(name string) ([]byte, error) {
	if err := f.checkRegular(name); err != nil {
		return nil, err
	}
	file, err := table.ReadFile(f.Path(name))
	return file.Content, err
}

// checkRegular refuses a name that leads out of the folder, or to anything but a plain file.
func (f *Folder) checkRegular(name string) error {
	info, err := f.root.Stat(name)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a plain file")
	}
	return f.explain("read", name, err)
}

// Write saves files whole and records them as the run's. It replaces the run's own files and no others.
func (f *Folder) Write(files ...models.File) error {
	var added []string
	for _, file := range files {
		if !slices.Contains(f.Manifest.Files, file.Name) && !slices.Contains(added, file.Name) {
			added = append(added, file.Name)
		}
	}
	if err := f.checkFree(added); err != nil {
		return err
	}
	// Recording comes first, so that a kill leaves no file of ours that looks like the user's.
	if len(added) > 0 {
		if err := f.update(func(m *Manifest) { m.Files = slices.Concat(m.Files, added) }); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := f.writeWhole(file.Name, file.Content); err != nil {
			return err
		}
	}
	return nil
}

// checkFree refuses names that are taken.
func (f *Folder) checkFree(names []string) error {
	for _, name := range names {
		switch _, err := f.root.Lstat(name); {
		case err == nil:
			return fmt.Errorf("%s is in the way, and no run recorded writing it; move it or choose another folder", f.Path(name))
		case !isAbsent(err):
			return f.explain("write", name, err)
		}
	}
	return nil
}

// writeWhole writes a file so that it is never seen in part.
func (f *Folder) writeWhole(name string, content []byte) error {
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return f.explain("write", name, err)
	}
	temporary := path.Join(path.Dir(name), ".writing-"+rand.Text())
	err := f.root.WriteFile(temporary, content, 0o666)
	if err == nil {
		err = f.root.Rename(temporary, name)
	}
	if err != nil {
		_ = f.root.Remove(temporary) // it may never have been made
	}
	return f.explain("write", name, err)
}

// explain words an error of the file system, with the path that the user knows. It keeps nil.
func (f *Folder) explain(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, f.Path(name), err)
}
