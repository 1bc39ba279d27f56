// Package report turns what a run found into one self-contained web page, with
// each figure also as PNG and SVG. It knows no model by name.
//
// A caller fills a [Page] from a model's own findings and from the figures that any
// model gets ([Fit], [ParetoK], [Comparison], [Check]), and calls [Render].
package report

import "github.com/mcmc/mcmc/models"

// A Page is a report, free of any format. All of its text is plain text.
type Page struct {
	Title string
	// Subtitle says in one line what was fitted to what.
	Subtitle string
	// Answer says it in plain sentences.
	Answer  []string
	Verdict Verdict
	// Sections with nothing in them are left out.
	Sections []Section
	// Provenance says how the run was made.
	Provenance []Fact
}

// A Verdict says whether to trust the answer.
type Verdict struct {
	Trusted bool
	// Headline says so in a sentence, and Reason gives the evidence.
	Headline, Reason string
	Warnings         []string
}

// A Section has paragraphs, then figures, then tables.
type Section struct {
	Title   string
	Text    []string
	Figures []models.Figure
	// Small sets the figures three to a row, in place of two.
	Small  bool
	Tables []models.Table
}

// A Fact is one line of a page's provenance, such as the seed.
type Fact struct {
	Name, Value string
}

func (s Section) empty() bool { return len(s.Text)+len(s.Figures)+len(s.Tables) == 0 }
