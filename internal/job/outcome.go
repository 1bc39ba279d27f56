package job

import (
	"fmt"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/internal/vec"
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

func writeTable(w io.Writer, table models.Table) error {
	const mostRows = 200
	header, rows := make([]string, len(table.Columns)), make([][]string, min(table.Rows(), mostRows))
	alignment := make(tw.Alignment, len(table.Columns))
	for i, column := range table.Columns {
		header[i], alignment[i] = format.Plain(column.Name), tw.AlignRight
		if column.Text != nil {
			alignment[i] = tw.AlignLeft
		}
		for k, cell := range format.Cells(column)[:len(rows)] {
			rows[k] = append(rows[k], cell)
		}
	}
	writer := tablewriter.NewTable(w,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		})),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithAlignment(alignment),
	)
	writer.Header(header)
	if err := writer.Bulk(rows); err != nil {
		return err
	}
	if err := writer.Render(); err != nil || table.Rows() == len(rows) {
		return err
	}
	_, err := fmt.Fprintf(w, "and %s more; --json has them all\n", format.Count(table.Rows()-len(rows)))
	return err
}

func (o *Outcome) warn(warnings ...string) {
	o.Verdict.Warnings = append(o.Verdict.Warnings, warnings...)
}

// A tableBuilder adds a row at a time to a table whose first column is text.
type tableBuilder struct{ models.Table }

func newTable(key, title string, headers ...string) *tableBuilder {
	t := &tableBuilder{models.Table{Key: key, Title: title}}
	for _, name := range headers {
		t.Columns = append(t.Columns, models.Column{Name: name})
	}
	return t
}

// spreadBy shows some columns as finely, in each row, as a multiple of one column calls for.
func (t *tableBuilder) spreadBy(column int, multiple float64, columns ...int) {
	spread := make([]float64, t.Rows())
	vec.Affine(spread, t.Columns[column].Numbers, multiple, 0)
	for _, i := range columns {
		t.Columns[i].Spread = spread
	}
}

func (t *tableBuilder) add(label string, numbers ...float64) {
	t.Columns[0].Text = append(t.Columns[0].Text, label)
	for i, number := range numbers {
		t.Columns[i+1].Numbers = append(t.Columns[i+1].Numbers, number)
	}
}
