package runfolder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Join opens a folder for one task of a run that several processes share. Tasks count from 1, and each is
// a chain or a share of a calibration's cases. The first to come makes the folder. The others
// must plan the same run, though they may ask for more draws.
func Join(dir string, plan Plan, task int) (*Folder, error) {
	plan.Overwrite = false
	return begin(dir, plan, task, func(f *Folder) (err error) {
		if f.Manifest, err = f.readManifest("."); isAbsent(err) {
			return f.start(plan)
		} else if err != nil {
			return err
		}
		wanted, _ := plan.manifest()
		// These follow from the length, or say nothing of the draws.
		wanted.Version, wanted.LogLik, wanted.Draws = f.Manifest.Version, f.Manifest.LogLik, min(wanted.Draws, f.Manifest.Draws)
		if difference := differ(f.Manifest.facts(), wanted.facts()); difference != "" {
			return fmt.Errorf("%s holds another run, %s; give every task the same command, or choose another folder", f.dir, difference)
		}
		// The task that made the folder may have been killed as it did so.
		return f.writeInputs()
	})
}

// facts returns all that fixes a run's results, as text by name.
func (m *Manifest) facts() map[string]string {
	var members map[string]json.RawMessage
	text, _ := json.Marshal(m.Run) // what has been read or validated can be written
	_ = json.Unmarshal(text, &members)
	facts := map[string]string{}
	for key, value := range members {
		facts[key] = string(value)
	}
	for option, value := range m.Options {
		facts["--"+option] = value
	}
	for _, input := range m.Inputs {
		facts["--"+input.Option] = "a file with the SHA-256 " + input.SHA256
	}
	return facts
}

// differ describes the first difference, and is empty if there is none.
func differ(old, wanted map[string]string) string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(wanted))
	slices.Sort(keys)
	for _, key := range keys {
		if old[key] != wanted[key] {
			return fmt.Sprintf("whose %s is %.40s and not %.40s", key, cmp.Or(old[key], "unset"), cmp.Or(wanted[key], "unset"))
		}
	}
	return ""
}

// Reopen opens a folder to go on with one task of its run, or with all of them if the task is zero.
// The version is that of the product.
func Reopen(dir string, task int, version string) (*Folder, error) {
	f, err := Open(dir)
	if err != nil {
		return nil, err
	}
	f.version = version
	if tasks := max(f.Manifest.Chains, f.Manifest.Tasks); task < 0 || task > tasks {
		err = fmt.Errorf("the run in %s has %d chains or tasks, so it has no number %d", dir, tasks, task)
	} else if err = f.claim(task); err == nil {
		// The run may have been replaced before it was claimed.
		err = f.editing(f.loadSettings)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Lengthen records that the run goes on, to a fixed number of draws or else to at most maxDraws.
func (f *Folder) Lengthen(draws, maxDraws int) error {
	return f.editing(func() error {
		for id := 1; id <= f.Manifest.Chains; id++ {
			saved, err := f.readCheckpoint(id)
			if err != nil {
				return err
			}
			if asked := max(draws, maxDraws); saved.Draws > asked {
				return fmt.Errorf("chain %d in %s already has %d draws, which is more than the %d asked for", id, f.dir, saved.Draws, asked)
			}
		}
		return f.update(func(m *Manifest) { m.Status, m.Draws, m.MaxDraws = Running, draws, maxDraws })
	})
}
