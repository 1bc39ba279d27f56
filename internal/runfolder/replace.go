package runfolder

import (
	"errors"
	"path"
	"slices"
)

// runFiles lists, relative to dir, the existing files of the run there and of its parts.
// A run's manifest follows its other files, so that work cut short can be taken up again.
// With replaced set, the files of any run that it has set aside come first.
func (f *Folder) runFiles(dir string, replaced bool) ([]string, error) {
	if !f.isDir(dir) {
		return nil, nil
	}
	m, err := f.readManifest(dir)
	if isAbsent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	inner := m.Parts
	if replaced {
		inner = slices.Concat([]string{replacedName}, inner)
	}
	var names []string
	for _, sub := range inner {
		subNames, err := f.runFiles(path.Join(dir, sub), true)
		if err != nil {
			return nil, err
		}
		for _, name := range subNames {
			names = append(names, path.Join(sub, name))
		}
	}
	var own []string
	if dir != "." {
		own = []string{locksName + "/" + runLock, locksName + "/" + manifestLock}
	}
	for _, name := range m.contents() {
		own = append(own, temporaryName(name), name)
	}
	for _, name := range own {
		if info, err := f.root.Lstat(path.Join(dir, name)); err == nil && !info.IsDir() {
			names = append(names, name)
		}
	}
	return names, nil
}

// setAside moves the run in the folder, if there is one, out of the way.
func (f *Folder) setAside() error {
	names, err := f.runFiles(".", true)
	if err != nil {
		return err
	}
	return f.move(".", replacedName, names)
}

// restore brings back the run that was set aside.
func (f *Folder) restore() error {
	names, err := f.runFiles(replacedName, true)
	if err != nil {
		return err
	}
	slices.Reverse(names)
	return f.move(replacedName, ".", names)
}

// undo removes the run in the folder and brings back the one before it.
func (f *Folder) undo() error {
	names, err := f.runFiles(".", false)
	if err == nil {
		err = f.remove(".", names)
	}
	if err != nil {
		return err
	}
	return f.restore()
}

// move moves all of the files or none, and replaces nothing.
func (f *Folder) move(from, to string, names []string) error {
	for i, name := range names {
		if err := f.rename(path.Join(from, name), path.Join(to, name)); err != nil {
			for _, moved := range slices.Backward(names[:i]) {
				err = errors.Join(err, f.rename(path.Join(to, moved), path.Join(from, moved)))
			}
			return err
		}
	}
	return nil
}

func (f *Folder) rename(from, to string) error {
	if err := f.checkFree([]string{to}); err != nil {
		return err
	}
	err := f.root.MkdirAll(path.Dir(to), 0o777)
	if err == nil {
		err = f.root.Rename(from, to)
	}
	f.prune(from)
	f.prune(to)
	return f.explain("replace", from, err)
}

func (f *Folder) remove(dir string, names []string) error {
	for _, name := range names {
		name = path.Join(dir, name)
		if err := f.root.Remove(name); err != nil {
			return f.explain("remove", name, err)
		}
		f.prune(name)
	}
	return nil
}

// prune removes the directories above a name for as long as they are empty.
func (f *Folder) prune(name string) {
	dir := path.Dir(name)
	for dir != "." && f.isDir(dir) && f.root.Remove(dir) == nil {
		dir = path.Dir(dir)
	}
}

// isDir is false for a link, which is always the user's.
func (f *Folder) isDir(name string) bool {
	info, err := f.root.Lstat(name)
	return err == nil && info.IsDir()
}
