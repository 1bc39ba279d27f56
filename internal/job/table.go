package job

import (
	"fmt"
	"io"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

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
