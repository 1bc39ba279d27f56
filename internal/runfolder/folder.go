package runfolder

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

// A Folder is an open run folder. Names within it use forward slashes, and cannot lead out of it.
// It is for one goroutine, but each of its chains and case logs may have its own.
type Folder struct {
	// Manifest is as it stood on disk when last looked at. Callers only read it.
	Manifest Manifest
	// Settings build the run's model again.
	Settings models.Settings

	dir  string
	root *os.Root
	// made is set if Create made the directory.
	made bool
	// version is that of the product that is adding to the run.
	version string
	// locks are held until the folder is closed, and inEdit says that the manifest's is held now.
	locks  []*flock.Flock
	inEdit bool
}

// Close releases the folder. It changes nothing on disk.
func (f *Folder) Close() error { return errors.Join(f.unlock(), f.root.Close()) }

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
	return f.editing(func() error { return f.write(files) })
}

func (f *Folder) write(files []models.File) error {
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
	return f.replace(name, bytes.NewReader(content), name == manifestName)
}

// replace is writeWhole for a stream. A durable file outlasts a failure of the machine.
func (f *Folder) replace(name string, content io.Reader, durable bool) error {
	temporary := temporaryName(name)
	file, err := f.open(temporary, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return f.explain("write", name, err)
	}
	if _, err = io.Copy(file, content); err == nil && durable {
		err = file.Sync()
	}
	err = cmp.Or(err, file.Close())
	if err == nil {
		err = f.root.Rename(temporary, name)
	}
	if err != nil {
		_ = f.root.Remove(temporary) // the first error is the one to tell
	}
	return f.explain("write", name, err)
}

// open opens a file, and makes the folders above it.
func (f *Folder) open(name string, flags int) (*os.File, error) {
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return nil, err
	}
	return f.root.OpenFile(name, flags, 0o666)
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
