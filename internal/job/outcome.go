package job

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
)

// An Outcome is what a command found.
type Outcome struct {
	Verdict report.Verdict
	// Report is the path of the report, if one was saved.
	Report string

	title string
	// setting says what was fitted, and method how.
	setting, method string
	tables          []models.Table
	// figures are lines of numbers, such as the criteria.
	figures  []string
	answer   []string
	document document

	// sections and exports are dear, and asked for only when there is a folder to keep them in.
	sections func() []report.Section
	exports  func() ([]models.File, error)
}

// WriteText sets the outcome out for a terminal, ending with the verdict. It leaves out the warnings.
func (o *Outcome) WriteText(w io.Writer) error {
	var text strings.Builder
	paragraph := func(lines ...string) {
		if len(lines) > 0 && text.Len() > 0 {
			text.WriteByte('\n')
		}
		for _, line := range lines {
			text.WriteString(format.Plain(line) + "\n")
		}
	}
	paragraph(o.setting, o.method)
	for _, table := range o.tables {
		if table.Detail {
			continue
		}
		paragraph(table.Title)
		if err := writeTable(&text, table); err != nil {
			return err
		}
	}
	paragraph(o.figures...)
	paragraph(o.answer...)
	paragraph(o.Verdict.Headline + " " + o.Verdict.Reason)
	_, err := io.WriteString(w, text.String())
	return err
}

func (o *Outcome) warn(warnings ...string) {
	o.Verdict.Warnings = append(o.Verdict.Warnings, warnings...)
}

// distrust fails the verdict. One that has failed already keeps its own reason.
func (o *Outcome) distrust(headline, reason string) {
	if o.Verdict.Trusted {
		o.Verdict.Trusted, o.Verdict.Headline, o.Verdict.Reason = false, headline, reason
	}
}

// save writes the summaries, the model's own files and the report.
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
