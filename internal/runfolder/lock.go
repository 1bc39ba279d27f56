package runfolder

import (
	"errors"
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// The system drops a process's locks when it ends, however it ends, so none is ever stale.
const (
	locksName = ".locks"
	// runLock is held alone by a process that does the whole run, and shared by those that each do one task.
	runLock = "run"
	// manifestLock is held for a moment by whoever changes the manifest, or the files that it lists.
	manifestLock = "manifest"
)

// newLock makes a lock's file through the root, so that no link leads it out of the folder.
func (f *Folder) newLock(name string) (*flock.Flock, error) {
	name = locksName + "/" + name
	file, err := f.open(name, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil, f.explain("write", ".", err)
	}
	// NFS grants an exclusive lock only on a file that is open for writing.
	return flock.New(f.Path(name), flock.SetFlag(os.O_RDWR)), file.Close()
}

// claim takes one task of the run, which is a chain or a share of the cases, or with zero the whole run.
func (f *Folder) claim(task int) error {
	busy := "another process is at work in " + f.dir
	if task == 0 {
		return f.hold(runLock, (*flock.Flock).TryLock, busy)
	}
	if err := f.hold(runLock, (*flock.Flock).TryRLock, busy); err != nil {
		return err
	}
	return f.hold(fmt.Sprint("chain-", task), (*flock.Flock).TryLock, fmt.Sprintf("another process is running chain %d in %s", task, f.dir))
}

func (f *Folder) hold(name string, try func(*flock.Flock) (bool, error), busy string) error {
	lock, err := f.newLock(name)
	if err != nil {
		return err
	}
	if held, err := try(lock); err != nil {
		return f.explain("lock", ".", err)
	} else if !held {
		return errors.New(busy + "; wait for it, or stop it")
	}
	f.locks = append(f.locks, lock)
	return nil
}

func (f *Folder) unlock() (err error) {
	for _, lock := range f.locks {
		err = errors.Join(err, lock.Close())
	}
	f.locks = nil
	return err
}

// whileLocked does some work while no other process can change the manifest.
func (f *Folder) whileLocked(work func() error) error {
	lock, err := f.newLock(manifestLock)
	if err != nil {
		return err
	}
	if err := lock.Lock(); err != nil {
		return f.explain("lock", ".", err)
	}
	defer lock.Close()
	f.inEdit = true
	defer func() { f.inEdit = false }()
	return work()
}

// editing is whileLocked for work that needs the manifest as others have left it. Calls may nest.
func (f *Folder) editing(work func() error) error {
	if f.inEdit {
		return work()
	}
	return f.whileLocked(func() error {
		m, err := f.readManifest(".")
		if err != nil {
			return err
		}
		f.Manifest = m
		return work()
	})
}
