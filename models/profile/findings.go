package profile

import (
	"fmt"
	"strings"

	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/profile/internal/survey"
)

const reportTitle = "Geographic profile"

// Interpret implements [models.Interpreter]. It lists the places where each base
// may be, since the mean of two such places is one where nobody lives.
func (m *Model) Interpret(posterior models.Posterior) models.Findings {
	const leastShare, mostPlaces = 0.01, 5
	findings := models.Findings{Title: reportTitle}
	var bases, xs, ys, shares []float64
	for j := range m.config.Bases {
		var places []string
		for rank, peak := range posterior.Joint(m.coordinates(j)).Peaks() {
			if rank == mostPlaces || peak.Share < leastShare {
				break
			}
			bases, xs, ys, shares = append(bases, float64(j+1)), append(xs, peak.X), append(ys, peak.Y), append(shares, peak.Share)
			if rank == 0 || peak.Share >= 0.1 {
				places = append(places, fmt.Sprintf("around (%.1f, %.1f), with probability %s", peak.X, peak.Y, survey.Roughly(peak.Share)))
			}
		}
		findings.Answer = append(findings.Answer, fmt.Sprintf("%s is %s.", m.baseName(j), strings.Join(places, ", or ")))
	}
	findings.Tables = []models.Table{{Key: "places", Title: "Most probable places", Columns: []models.Column{
		{Name: "base", Numbers: bases},
		{Name: "x", Numbers: xs},
		{Name: "y", Numbers: ys},
		{Name: "probability", Numbers: shares, Share: true},
	}}}
	if m.about.HasPlaces() {
		m.survey(posterior).TellPlaces(&findings)
	}
	return findings
}

func (m *Model) baseName(j int) string {
	if m.config.Bases == 1 {
		return "The base"
	}
	return [...]string{"Base 1, the less used,", "Base 2, the more used,"}[j]
}
