package runfolder

import (
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/mcmc/mcmc/models"
)

func TestUnfinishedRunGivesWhatThereIs(t *testing.T) {
	f := create(t, t.TempDir(), demoPlan(5))
	_, err := f.ReadDraws(everything)
	wantError(t, err, "holds no draws yet")
	for id, draws := range map[int]int{1: 3, 3: 2, 4: 0} {
		writeChain(t, f, id, draws)
	}
	draws, err := f.ReadDraws(everything)
	must(t, err)
	unsaved, err := f.Unsaved()
	must(t, err)
	const want = "chains 2, 4 and 5 have no draws; chain 3 has 2 of 3 draws"
	if !slices.Equal(draws.IDs, []int{1, 3}) || draws.Length != 2 || draws.Lacking != want || unsaved != want {
		t.Errorf("got %+v and %q", draws, unsaved)
	}
}

func TestResumeDropsWhatNoCheckpointCounts(t *testing.T) {
	f := create(t, t.TempDir(), demoPlan(1))
	writeChain(t, f, 1, 2)
	before := snapshot(t, f.dir)
	c, _ := openChain(t, f, 1)
	must(t, errors.Join(c.Write([]float64{7, 7, 7}, nil), c.Close()))
	c, state := openChain(t, f, 1)
	if must(t, c.Close()); state != "state" || !maps.Equal(before, snapshot(t, f.dir)) {
		t.Errorf("the state is %q, and the folder %q", state, snapshot(t, f.dir))
	}
}

func TestLevellingLosesNothing(t *testing.T) {
	for _, killedBeforeCutting := range []bool{false, true} {
		f := create(t, t.TempDir(), demoPlan(1))
		writeChain(t, f, 1, 3)
		before := snapshot(t, f.dir)
		c, _ := openChain(t, f, 1)
		must(t, errors.Join(c.Level(1), c.Close()))
		if draws, err := f.ReadDraws(everything); err != nil || draws.Length != 1 || draws.Warnings != nil {
			t.Errorf("the levelled chain is %+v, %v", draws.Draws, err)
		}
		if killedBeforeCutting {
			save(t, f.dir, chainName(1), before[chainName(1)])
		}
		c, _ = openChain(t, f, 1)
		if must(t, c.Close()); !maps.Equal(before, snapshot(t, f.dir)) {
			t.Errorf("the folder became %q", snapshot(t, f.dir))
		}
	}
}

func TestDrawsOutliveTheirCheckpoint(t *testing.T) {
	f := create(t, t.TempDir(), demoPlan(1))
	writeChain(t, f, 1, 3)
	keepsDrawsOnly := func(why string) {
		c, state := openChain(t, f, 1)
		if must(t, c.Close()); c.Draws() != 3 || state != "" {
			t.Errorf("with %s there are %d draws and the state %q", why, c.Draws(), state)
		}
	}
	f.version = "9.9"
	keepsDrawsOnly("another version")
	save(t, f.dir, checkpointName(1), `{"draws": 3, "crc32": 1, "state": "AAAA"}`)
	_, err := f.readCheckpoint(1)
	wantError(t, err, "is damaged; delete it")
	must(t, os.Remove(f.Path(checkpointName(1))))
	keepsDrawsOnly("no checkpoint")
}

func TestEachChainHasOneOwner(t *testing.T) {
	dir := t.TempDir() + "/shared"
	folders, errs := make([]*Folder, 12), make([]error, 12)
	var tasks sync.WaitGroup
	for i := range folders {
		tasks.Go(func() { folders[i], errs[i] = Join(dir, demoPlan(4), i%4+1) })
	}
	tasks.Wait()
	var owned []int
	for i, f := range folders {
		if f == nil {
			wantError(t, errs[i], "another process is running chain")
			continue
		}
		owned = append(owned, i%4+1)
		must(t, f.Write(models.File{Name: chainName(i) + ".note"}))
	}
	if slices.Sort(owned); !slices.Equal(owned, []int{1, 2, 3, 4}) {
		t.Errorf("the owners have chains %v", owned)
	}
	_, err := Create(dir, demoPlan(4))
	wantError(t, err, "another process is at work")
	_, err = Reopen(dir, 0, "")
	wantError(t, err, "another process is at work")

	for _, f := range folders {
		if f != nil {
			must(t, f.Close())
		}
	}
	whole, err := Reopen(dir, 0, "")
	must(t, err)
	defer whole.Close()
	_, err = Join(dir, demoPlan(4), 1)
	wantError(t, err, "another process is at work")
	if len(whole.Manifest.Files) != 4 {
		t.Errorf("the manifest lists only %q", whole.Manifest.Files)
	}
}

func TestJoinRefusesAnotherRun(t *testing.T) {
	dir := t.TempDir()
	complete(t, create(t, dir, demoPlan(2)))
	before := snapshot(t, dir)
	for want, change := range map[string]func(*Plan){
		"whose seed is":                    func(p *Plan) { p.Run.Seed = 1 },
		"whose draws is 3 and not 2":       func(p *Plan) { p.Run.Draws = 2 },
		"whose --bases is 2 and not unset": func(p *Plan) { p.Settings.Values = nil },
		"whose --data is a file":           func(p *Plan) { p.Settings.Files["data"] = models.File{Name: "事件.CSV"} },
	} {
		plan := demoPlan(2)
		change(&plan)
		_, err := Join(dir, plan, 1)
		wantError(t, err, want)
	}
	if !maps.Equal(before, snapshot(t, dir)) {
		t.Error("the folder changed")
	}
}

func TestCaseCutOffByAKillIsDoneAgain(t *testing.T) {
	plan := demoPlan(0)
	plan.Run.Cases, plan.Run.Tasks = 3, 1
	f := create(t, t.TempDir(), plan)
	must(t, f.AddCase(1, Case{Number: 1, Ranks: []int{5}}))
	save(t, f.dir, casesName(1), snapshot(t, f.dir)[casesName(1)]+`{"case":2,"conv`)
	_, err := f.ResumeCases(1, 1)
	must(t, errors.Join(err, f.AddCase(1, Case{Number: 2, Ranks: []int{6}})))
	if cases, err := f.ReadCases(1, 1); err != nil || len(cases) != 2 || cases[1].Ranks[0] != 6 {
		t.Errorf("got %v, %v", cases, err)
	}
	_, err = f.ReadCases(1, 2)
	wantError(t, err, "task-1.jsonl:1: the line is no case")
}
