package spline

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

const (
	// maxSentences is how many groups get a sentence each. The table has them all.
	maxSentences = 12
	// maxQuickValues is the most values for which two marginals are found in under a second.
	maxQuickValues = 100_000
)

// An estimate is a posterior's median and 90% interval.
type estimate struct {
	median float64
	interval
}

func estimateOf(posterior models.Posterior, i int) estimate {
	return estimate{posterior.Quantile(i, 0.5), interval{posterior.Quantile(i, 0.05), posterior.Quantile(i, 0.95)}}
}

func estimateColumns(estimates []estimate) []models.Column {
	columns := []models.Column{{Name: "median"}, {Name: "5%"}, {Name: "95%"}}
	for _, e := range estimates {
		for j, number := range []float64{e.median, e.low, e.high} {
			columns[j].Numbers = append(columns[j].Numbers, number)
		}
	}
	return columns
}

func (m *model) Interpret(posterior models.Posterior) models.Findings {
	f := models.Findings{Title: "What the data say of " + m.unknowns[0].name}
	if len(m.unknowns) == 2 {
		f.Title += " and " + m.unknowns[1].name
	}
	m.describeUnknowns(&f, posterior)
	if m.shape != nil {
		m.describeShape(&f, posterior)
	}
	if m.earlier.batches != nil {
		m.describeHistory(&f)
	}
	m.describeSaving(&f)
	return f
}

func (m *model) describeUnknowns(f *models.Findings, posterior models.Posterior) {
	names, sizes := models.Column{Name: "parameter"}, models.Column{Name: "values"}
	var estimates []estimate
	for g, group := range m.groups {
		var clauses []string
		for i, u := range m.unknowns {
			e := estimateOf(posterior, g*len(m.unknowns)+i)
			estimates = append(estimates, e)
			names.Text, sizes.Numbers = append(names.Text, group.name(u)), append(sizes.Numbers, float64(group.sample.size))
			clauses = append(clauses, fmt.Sprintf("%s is about %s, with a 90%% chance of being from %s",
				u.name, withUnit(writeNear(e.median, e.width()), u.unit), writeRange(e.interval, u.unit)))
		}
		if len(m.groups) <= maxSentences {
			f.Answer = append(f.Answer, m.opening(&group)+", "+strings.Join(clauses, "; ")+".")
		}
	}
	if len(m.groups) > maxSentences {
		f.Answer = append(f.Answer, fmt.Sprintf("The table gives the answer for each of the %s groups.", format.Count(len(m.groups))))
	}
	if len(m.groups) > 1 {
		f.Tables = append(f.Tables, models.Table{
			Key: "groups", Title: "By " + m.groupColumn, Columns: append([]models.Column{names, sizes}, estimateColumns(estimates)...),
		})
	}
}

// opening starts a sentence about a group by saying what is known of it.
func (m *model) opening(g *group) string {
	values := format.Count(g.sample.size) + " values of " + m.measure
	switch g.sample.size {
	case 0:
		values = "no new value of " + m.measure
	case 1:
		values = "1 value of " + m.measure
	}
	if _, updating := g.priors[0].(*logCurve); updating {
		values += " and the earlier data"
	}
	if g.label == "" {
		return "Given " + values
	}
	return fmt.Sprintf("For %s %s, given %s", m.groupColumn, format.Plain(g.label), values)
}

func (m *model) describeShape(f *models.Findings, posterior models.Posterior) {
	drawn := m.likelihood.curve
	estimates := make([]estimate, len(drawn.heights))
	for i, height := range drawn.heights {
		estimates[i] = estimate{height, interval{height, height}}
	}
	for j, i := range m.shape.free {
		estimates[i] = estimateOf(posterior, len(m.groups)*len(m.unknowns)+j)
	}
	f.Answer = append(f.Answer, fmt.Sprintf(
		"The curve of %s was learnt too. The table gives its heights, on a scale that keeps the tallest point as drawn.", m.likelihood.name))
	f.Tables = append(f.Tables, models.Table{
		Key: "heights", Title: "Heights of " + m.likelihood.name,
		Columns: append([]models.Column{{Name: "position", Numbers: drawn.knots}, {Name: "drawn", Numbers: drawn.heights}}, estimateColumns(estimates)...),
	})
}

func (m *model) describeHistory(f *models.Findings) {
	if i := slices.Index(m.earlier.batches, m.fingerprint()); i >= 0 {
		f.Warnings = append(f.Warnings, fmt.Sprintf(
			"These values are the same as those of batch %d. Unless they were measured afresh, they have been counted twice.", i+1))
	}
	if len(m.unknowns) == 2 {
		f.Doubt = fmt.Sprintf("The saved prior left out how %s and %s depend on each other, "+
			"and the error from that has no bound. Fit all the batches together for an answer to rely on.", m.unknowns[0].name, m.unknowns[1].name)
	}
}

// describeSaving gives the error of saving the posterior as control points.
func (m *model) describeSaving(f *models.Findings) {
	pair := len(m.unknowns) == 2
	if pair && m.shape == nil && len(m.data.values) > maxQuickValues {
		f.Answer = append(f.Answer, fmt.Sprintf("Saving the posterior leaves out how %s and %s depend on each other; %s states the error.",
			m.unknowns[0].name, m.unknowns[1].name, historyFile))
		return
	}
	if reason := m.unsavable(); reason != "" {
		f.Answer = append(f.Answer, "The posterior cannot be saved as a prior for later data, because "+reason+".")
		return
	}

	columns := []models.Column{{Name: "parameter"}, {Name: "control points"}, {Name: "total variation", Share: true}, {Name: "shift of mean"}}
	worst, shifts := 0.0, make([]float64, len(m.unknowns))
	for g, saved := range m.saved() {
		worst = max(worst, saved.variation)
		for i, curve := range saved.curves {
			shifts[i] = max(shifts[i], saved.shifts[i])
			columns[0].Text = append(columns[0].Text, m.groups[g].name(m.unknowns[i]))
			for j, number := range []float64{float64(2*(len(curve.arcs)+len(curve.gaps())) + 1), saved.variation, saved.shifts[i]} {
				columns[j+1].Numbers = append(columns[j+1].Numbers, number)
			}
		}
	}
	f.Tables = append(f.Tables, models.Table{Key: "compression", Title: "Error of saving the posterior as control points", Detail: true, Columns: columns})

	percent := writeBound(100*worst) + "%"
	switch u := m.unknowns[0]; {
	case pair && m.earlier.batches == nil:
		f.Answer = append(f.Answer, fmt.Sprintf("Saving the posterior as control points leaves out how %s and %s depend on each other, "+
			"which changes probabilities by up to %s.", u.name, m.unknowns[1].name, percent))
	case !pair:
		subject := "Saving the posterior as control points changes"
		if m.earlier.batches != nil {
			subject = fmt.Sprintf("Working in %d batches, with each posterior saved as control points, changes", len(m.earlier.batches)+1)
		}
		f.Answer = append(f.Answer, fmt.Sprintf("%s any probability by at most %s, and the mean by at most %s.",
			subject, percent, withUnit(writeBound(shifts[0]), u.unit)))
	}
}

// writeNear writes x to the precision that shows a spread to three digits.
func writeNear(x, spread float64) string {
	if !(spread > 0) {
		return format.Number(x)
	}
	decimals := 2 - int(math.Floor(math.Log10(spread)))
	step := math.Pow10(-decimals)
	return format.Fixed(math.Round(x/step)*step, decimals)
}

func writeRange(r interval, unit string) string {
	return withUnit(writeNear(r.low, r.width())+" to "+writeNear(r.high, r.width()), unit)
}

// writeBound rounds an upper bound up to two digits.
func writeBound(x float64) string {
	if !(x > 0) {
		return "0"
	}
	step := math.Pow10(int(math.Floor(math.Log10(x))) - 1)
	return format.Number(math.Ceil(x/step) * step)
}

func withUnit(number, unit string) string { return strings.TrimSpace(number + " " + unit) }
