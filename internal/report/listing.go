package report

import (
	"strings"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

const (
	// A table longer than longTable shows previewRows, and folds the rest away.
	longTable, previewRows = 25, 10
	// mostRows bounds the size of the page.
	mostRows = 2000
)

// A listing is a table, written out.
type listing struct {
	Title string
	Shown grid
	// Folded holds the rest of a long table, behind Prompt.
	Folded *grid
	Prompt string
}

type grid struct {
	Head []cell
	Rows [][]cell
}

type cell struct {
	Text  string
	Words bool
}

func newListing(table models.Table) listing {
	all := grid{Rows: make([][]cell, min(table.Rows(), mostRows))}
	for _, column := range table.Columns {
		words := len(column.Text) > 0
		all.Head = append(all.Head, cell{column.Name, words})
		column.Numbers = column.Numbers[:min(len(column.Numbers), mostRows)]
		cells := format.Cells(column)
		for i := range all.Rows {
			c := cell{Words: words}
			if i < len(cells) {
				c.Text = cells[i]
			}
			if !words {
				c.Text = typeset(c.Text)
			}
			all.Rows[i] = append(all.Rows[i], c)
		}
	}
	if len(all.Rows) <= longTable {
		return listing{Title: table.Title, Shown: all}
	}
	prompt := "The other " + format.Count(len(all.Rows)-previewRows) + " rows"
	if table.Rows() > mostRows {
		prompt = "The next " + format.Count(mostRows-previewRows) + " rows, of " + format.Count(table.Rows()) + " in all"
	}
	return listing{table.Title, grid{all.Head, all.Rows[:previewRows]}, &grid{all.Head, all.Rows[previewRows:]}, prompt}
}

// typeset puts a dash or a minus sign where a terminal has a hyphen.
func typeset(number string) string {
	if number == format.Missing {
		return "–"
	}
	return strings.ReplaceAll(number, "-", "−")
}

// number writes x for a sentence on the page.
func number(x float64) string { return typeset(format.Number(x)) }
