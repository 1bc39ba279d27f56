package job

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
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

// keep does some work in a new run folder, or with a nil one if there is no destination.
func (to Destination) keep(plan runfolder.Plan, work func(*runfolder.Folder) (*Outcome, error)) (*Outcome, error) {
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

// fill does some work in a folder, saves its outcome there, and closes it.
func fill(folder *runfolder.Folder, work func(*runfolder.Folder) (*Outcome, error)) (*Outcome, error) {
	o, err := work(folder)
	if err == nil {
		err = o.save(folder)
	}
	switch {
	case err == nil:
		return o, errors.Join(folder.Finish(runfolder.Finished), folder.Close())
	case hasDraws(folder):
		// The first error says what matters, and on a full disk more will follow from it.
		_ = errors.Join(folder.Finish(runfolder.Interrupted), folder.Close())
		return nil, err
	}
	return nil, errors.Join(err, folder.Discard())
}

// hasDraws reports whether a run that failed has left anything worth keeping.
func hasDraws(folder *runfolder.Folder) bool {
	if slices.ContainsFunc(folder.Manifest.Parts, func(part string) bool {
		_, err := os.Stat(folder.Path(part + "/" + runfolder.SummaryJSON))
		return !errors.Is(err, fs.ErrNotExist)
	}) {
		return true
	}
	draws, err := folder.ReadDraws()
	return err == nil && draws.Length > 0
}

func (o *Outcome) save(folder *runfolder.Folder) error {
	var text, object bytes.Buffer
	if err := errors.Join(o.WriteText(&text), o.WriteJSON(&object)); err != nil {
		return err
	}
	for _, warning := range o.Verdict.Warnings {
		fmt.Fprintln(&text, "Warning:", warning)
	}
	files := []models.File{{Name: runfolder.SummaryText, Content: text.Bytes()}, {Name: runfolder.SummaryJSON, Content: object.Bytes()}}
	if o.exports != nil {
		exported, err := o.exports()
		if err != nil {
			o.warn(fmt.Sprintf("The model's own files were not saved: %v.", err))
		}
		files = append(files, exported...)
	}
	if err := folder.Write(files...); err != nil {
		return err
	}
	return o.draw(folder)
}

// draw writes the report and its figures.
func (o *Outcome) draw(folder *runfolder.Folder) error {
	manifest := folder.Manifest
	page := report.Page{
		Title: o.title, Subtitle: o.setting, Answer: o.answer, Verdict: o.Verdict, Sections: o.sections(),
		Provenance: []report.Fact{{Name: "Command", Value: "mcmc " + manifest.Command}, {Name: "Model", Value: o.setting}, {Name: "Method", Value: o.method}},
	}
	for _, input := range manifest.Inputs {
		page.Provenance = append(page.Provenance, report.Fact{Name: "--" + input.Option, Value: input.Name + ", SHA-256 " + input.SHA256[:16]})
	}
	page.Provenance = append(page.Provenance, report.Fact{Name: "Made by", Value: "mcmc " + manifest.Version})
	files, err := report.Render(page)
	if err != nil {
		return err
	}
	o.Report = folder.Path(runfolder.Report)
	return folder.Write(files...)
}
