package runfolder

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/mcmc/mcmc/models"
)

// Open opens a run folder, and checks that its inputs are those that the run used.
func Open(dir string) (*Folder, error) {
	root, err := os.OpenRoot(dir)
	return load(&Folder{dir: dir, root: root}, err)
}

// HasManifest reports whether a directory is meant as a run folder, whether or not it can be opened.
func HasManifest(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, manifestName))
	return !isAbsent(err)
}

// OpenPart opens one of the manifest's parts.
func (f *Folder) OpenPart(name string) (*Folder, error) {
	root, err := f.root.OpenRoot(name)
	return load(&Folder{dir: f.Path(name), root: root}, err)
}

func load(f *Folder, openErr error) (*Folder, error) {
	if openErr != nil {
		return nil, f.explain("open the run folder", ".", openErr)
	}
	var err error
	if f.Manifest, err = f.readManifest("."); isAbsent(err) {
		err = fmt.Errorf("%s is not a run folder, since it has no %s", f.dir, manifestName)
	}
	if err == nil {
		err = f.loadSettings()
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *Folder) loadSettings() error {
	f.Settings = models.Settings{Values: f.Manifest.Options, Files: map[string]models.File{}}
	for _, input := range f.Manifest.Inputs {
		content, err := f.ReadFile(input.Path)
		if err != nil {
			return err
		}
		if checksum(content) != input.SHA256 {
			return fmt.Errorf("%s has changed since the run; copy the original %q back over it", f.Path(input.Path), input.Name)
		}
		f.Settings.Files[input.Option] = models.File{Name: input.Name, Content: content}
	}
	return nil
}
