package runfolder

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/internal/drawsfile"
	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/prose"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/sampler"
)

// Draws are what a folder holds of its run's chains.
type Draws struct {
	*drawsfile.Draws
	// IDs are those of the chains that have draws.
	IDs []int
	// Lacking names the chains that are missing or unfinished, and is empty if the run is whole.
	Lacking string
}

// ReadDraws reads the run's chains, under their quantities' exact names. Of a run that is not whole it reads what there is.
func (f *Folder) ReadDraws(selection drawsfile.Selection) (Draws, error) {
	m := &f.Manifest
	var paths []string
	var present []int
	for id := 1; id <= m.Chains; id++ {
		if err := f.checkRegular(chainName(id)); err == nil {
			paths, present = append(paths, f.Path(chainName(id))), append(present, id)
		} else if !isAbsent(err) {
			return Draws{}, err
		}
	}
	read, err := selection.Read(paths...)
	if errors.Is(err, drawsfile.ErrNoDraws) {
		return Draws{}, fmt.Errorf("%s holds no draws yet, from any of its %d chains", f.dir, m.Chains)
	} else if err != nil {
		return Draws{}, err
	}
	if len(read.Params) != len(m.Parameters) || len(read.Found) != len(paths) || len(read.Sampler) == 0 {
		return Draws{}, fmt.Errorf("%s is not one chain of the %d quantities that %s lists", paths[0], len(m.Parameters), f.Path(manifestName))
	}
	for i, name := range m.Parameters {
		read.Params[i].Name = name
	}
	draws, lengths := Draws{Draws: read}, make([]int, m.Chains)
	for i, id := range present {
		if lengths[id-1] = read.Found[i]; read.Found[i] > 0 {
			draws.IDs = append(draws.IDs, id)
		}
	}
	draws.Lacking = f.lacking(lengths)
	return draws, nil
}

// Accounts returns the accounts of the chains that some draws are of.
func (f *Folder) Accounts(draws Draws) (accounts []sampler.Account, err error) {
	divergent := slices.IndexFunc(draws.Sampler, func(c drawsfile.Column) bool { return c.Name == "divergent__" })
	for i, id := range draws.IDs {
		saved, err := f.readCheckpoint(id)
		if err != nil {
			return nil, err
		}
		// Deleting the checkpoints must not clear a run of its divergences.
		if divergent >= 0 {
			saved.Divergences = max(saved.Divergences, int(vec.Sum(draws.Sampler[divergent].Chains[i])))
		}
		accounts = append(accounts, saved.Account)
	}
	return accounts, nil
}

// Unsaved is [Draws.Lacking] by the checkpoints, which are quicker to read.
func (f *Folder) Unsaved() (lacking string, err error) {
	err = f.editing(func() error {
		lengths := make([]int, f.Manifest.Chains)
		for i := range lengths {
			saved, err := f.readCheckpoint(i + 1)
			if lengths[i] = saved.Draws; err != nil {
				return err
			}
		}
		lacking = f.lacking(lengths)
		return nil
	})
	return lacking, err
}

func (f *Folder) lacking(lengths []int) string {
	m := &f.Manifest
	lacking := Lacking("chain", "draws", lengths, slices.Repeat([]int{m.Draws}, m.Chains))
	if m.Draws == 0 {
		return strings.TrimSuffix("it was to go on until it converged; "+lacking, "; ")
	}
	return lacking
}

// Lacking names the tasks that have done nothing, and those that have done less than is wanted of them.
// It is empty if there are none. The noun says what a task is, and the unit what it does.
func Lacking(noun, unit string, done, wanted []int) string {
	const mostClauses = 16
	// Tasks that have come equally far share a clause.
	var stages [][2]int
	tasks := map[[2]int][]string{}
	for i, n := range done {
		stage := [2]int{n, wanted[i]}
		if n == 0 {
			stage[1] = 0
		} else if n >= wanted[i] {
			continue
		}
		if tasks[stage] == nil {
			stages = append(stages, stage)
		}
		tasks[stage] = append(tasks[stage], fmt.Sprint(i+1))
	}
	var clauses []string
	for _, stage := range stages {
		ids, amount := tasks[stage], "no"
		if stage[0] > 0 {
			amount = format.Count(stage[0]) + " of " + format.Count(stage[1])
		}
		if len(ids) == 1 {
			clauses = append(clauses, fmt.Sprintf("%s %s has %s %s", noun, ids[0], amount, unit))
		} else {
			clauses = append(clauses, fmt.Sprintf("%ss %s have %s %s", noun, prose.List(ids, len(ids)), amount, unit))
		}
	}
	if len(clauses) > mostClauses {
		clauses = append(clauses[:mostClauses], "and so on")
	}
	return strings.Join(clauses, "; ")
}

// HasWork reports whether the run has left any of: draws, cases and finished parts, or else checkpoints of warm-up.
func (f *Folder) HasWork() (results, checkpoints bool) {
	has := func(name string) bool {
		info, err := f.root.Stat(name)
		return err == nil && info.Size() > 0
	}
	for id := 1; id <= f.Manifest.Chains; id++ {
		saved, err := f.readCheckpoint(id)
		results, checkpoints = results || err != nil || saved.Draws > 0, checkpoints || saved.State != nil
	}
	for id := 1; id <= f.Manifest.Tasks; id++ {
		results = results || has(casesName(id))
	}
	return results || slices.ContainsFunc(f.Manifest.Parts, func(part string) bool { return has(part + "/" + manifestName) }), checkpoints
}
