package job

import (
	"context"
	"fmt"

	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
)

const comparisonTitle = "Which model predicts best"

// A Rival is a problem with the name that it has in a comparison.
type Rival struct {
	Name string
	Problem
}

// An entrant is a fitted model, as much of it as a comparison needs.
type entrant struct {
	name, fingerprint string
	scores            scores
	verdict           report.Verdict
	// data may be empty.
	data models.Table
}

func (f *fit) entrant(name string) entrant {
	return entrant{name, f.fingerprint(), f.scores, f.Verdict, f.data()}
}

// CompareProblems samples some problems and ranks them by how well they predict.
func CompareProblems(ctx context.Context, rivals []Rival, s Sampling, to Destination) (*Outcome, error) {
	plan := runfolder.Plan{Run: runfolder.Run{Command: "compare", Model: rivals[0].Family, Seed: s.Seed}}
	for _, rival := range rivals {
		plan.Bytes += s.plan("run", rival.Problem).Bytes
	}
	return to.keep(plan, func(folder *runfolder.Folder) (*Outcome, error) {
		var entrants []entrant
		for n, rival := range rivals {
			work := func(part *runfolder.Folder) (*Outcome, error) {
				f, err := s.sample(ctx, rival.Problem, part)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", rival.Name, err)
				}
				entrants = append(entrants, f.entrant(rival.Name))
				return f.Outcome, nil
			}
			if err := inPart(folder, fmt.Sprint("model-", n+1), s.plan("run", rival.Problem), work); err != nil {
				return nil, err
			}
		}
		o, err := rankEntrants(entrants)
		if err == nil {
			o.setting = fmt.Sprintf("%s, with %s", rivals[0].Family, count(rivals[0].observations(), "observation"))
			o.method += fmt.Sprintf("; seed %d, sampler %s", s.Seed, s.Method)
			o.document.Model, o.document.Seed = rivals[0].Family, &s.Seed
		}
		return o, err
	})
}

// inPart does some work in a new part of a folder, or with a nil one if there is no folder.
func inPart(folder *runfolder.Folder, name string, plan runfolder.Plan, work task) error {
	if folder == nil {
		_, err := work(nil)
		return err
	}
	plan.Run.Version = folder.Manifest.Version
	part, err := folder.CreatePart(name, plan)
	if err == nil {
		_, err = fill(part, work)
	}
	return err
}

// CompareSaved ranks saved runs. Each is a run folder, or the draws files of one fit.
func CompareSaved(ctx context.Context, families []models.Family, runs [][]string, to Destination) (*Outcome, error) {
	return to.keep(runfolder.Plan{Run: runfolder.Run{Command: "compare"}}, func(*runfolder.Folder) (*Outcome, error) {
		var entrants []entrant
		for _, paths := range runs {
			f, err := open(ctx, families, paths, true)
			if err != nil {
				return nil, err
			}
			entrants = append(entrants, f.entrant(nameOf(paths)))
		}
		return rankEntrants(entrants)
	})
}
