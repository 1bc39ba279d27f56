package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/sampler"
)

// A Destination says where to keep a command's work. With no Dir, nothing is written.
type Destination struct {
	Dir       string
	Overwrite bool
	// Version is that of the product.
	Version string
}

func (p Problem) plan(command string, criteria Criteria) runfolder.Plan {
	const reportBytes, bytesPerObservation = 8 << 20, 120
	return runfolder.Plan{
		Run: runfolder.Run{
			Command: command, Model: p.Family, Truth: p.Truth, Parameters: p.columns(),
			DataFingerprint: p.fingerprint(), NoCriteria: criteria.None, WBIC: criteria.WBIC,
		},
		Settings: p.Settings,
		Bytes:    reportBytes + bytesPerObservation*int64(p.observations()),
	}
}

func (p Problem) columns() []string { return sampler.NewLayout(p.Model, sampler.Options{}).Names }

// A task does some work in a folder, which may be nil.
type task func(*runfolder.Folder) (*Outcome, error)

// keep does some work in a new run folder, or with a nil one if there is no destination.
func (to Destination) keep(plan runfolder.Plan, work task) (*Outcome, error) {
	if to.Dir == "" {
		return work(nil)
	}
	plan.Run.Version, plan.Overwrite = to.Version, to.Overwrite
	folder, err := runfolder.Create(to.Dir, plan)
	if errors.Is(err, runfolder.ErrOccupied) {
		return nil, fmt.Errorf("%w, or give --overwrite", err)
	} else if err != nil {
		return nil, err
	}
	return fill(folder, work)
}

// share is keep for one of a run's tasks, which count from 1, or for all of them if id is zero.
func (to Destination) share(plan runfolder.Plan, id int, work task) (*Outcome, error) {
	if id == 0 {
		return to.keep(plan, work)
	}
	plan.Run.Version = to.Version
	folder, err := runfolder.Join(to.Dir, plan, id)
	if err != nil {
		return nil, err
	}
	return finish(folder, id, work)
}

// fill is finish for a new folder, which it removes if the work leaves nothing worth keeping.
func fill(folder *runfolder.Folder, work task) (*Outcome, error) {
	o, err := perform(folder, work)
	if results, checkpoints := folder.HasWork(); err == nil || results || checkpoints && passing(err) {
		return o, conclude(folder, 0, err)
	}
	return nil, errors.Join(err, folder.Discard())
}

// finish does one task or all of them in a folder, saves the outcome there, and closes it.
func finish(folder *runfolder.Folder, id int, work task) (*Outcome, error) {
	o, err := perform(folder, work)
	return o, conclude(folder, id, err)
}

func perform(folder *runfolder.Folder, work task) (*Outcome, error) {
	o, err := work(folder)
	if err != nil {
		return nil, err
	}
	return o, o.save(folder)
}

// conclude records how some work ended, and closes its folder.
func conclude(folder *runfolder.Folder, id int, err error) error {
	defer folder.Close()
	if err == nil {
		return folder.Finish(runfolder.Finished)
	}
	if id == 0 && folder.Manifest.Status == runfolder.Running {
		// The first error says what matters, and on a full disk more will follow from it.
		_ = folder.Finish(runfolder.Interrupted)
	}
	if m := folder.Manifest; m.Chains+m.Tasks > 0 && passing(err) && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; %s goes on from there", err, resumeCommand(folder, id))
	}
	return err
}

// passing reports whether an error comes from outside the run, such as a signal or a full disk, and so need not recur.
func passing(err error) bool {
	_, system := errors.AsType[syscall.Errno](err)
	return system || errors.Is(err, context.Canceled)
}
