package survey

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// HasPlaces reports whether there are candidates to rank or known sources to score.
func (c *Case) HasPlaces() bool { return c.candidates.Len()+c.known.Len() > 0 }

// TellPlaces adds the ranking of any candidates, and the hit scores of any known sources.
func (s *Survey) TellPlaces(f *models.Findings) {
	if s.candidates.Len() > 0 {
		s.tellCandidates(f)
	}
	if s.known.Len() > 0 {
		s.tellHitScores(f)
	}
}

// priority orders places by their density. Where that is zero, the nearer to the first peak comes first.
func (s *Survey) priority(x, y, density float64) float64 {
	if density > 0 {
		return density
	}
	top := s.peaks()[0]
	return -math.Hypot(x-top.X, y-top.Y)
}

// rankCandidates returns the candidates' indices, best first, and each one's density.
func (s *Survey) rankCandidates() (order []int, densities []float64) {
	var priorities []float64
	for i, x := range s.candidates.X {
		x, y := s.Frame.ToPlane(x, s.candidates.Y[i])
		order, densities = append(order, i), append(densities, s.inference.SearchAt(x, y))
		priorities = append(priorities, s.priority(x, y, densities[i]))
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(priorities[b], priorities[a]) })
	return order, densities
}

func (s *Survey) tellCandidates(f *models.Findings) {
	order, densities := s.ranking()
	total := vec.Sum(densities)
	var places geo.Points
	var names []string
	var ranks, shares []float64
	for rank, i := range order {
		places.Add(s.candidates.X[i], s.candidates.Y[i])
		names, ranks, shares = append(names, s.candidates.Name(i)), append(ranks, float64(rank+1)), append(shares, densities[i]/total)
	}
	f.Tables = append(f.Tables, models.Table{Key: "candidates", Title: "Candidates, if one of them is a base", Columns: slices.Concat(
		[]models.Column{{Name: "rank", Numbers: ranks}, {Name: "name", Text: names}, {Name: "probability", Numbers: shares, Share: true}},
		s.columns(places, s.ground().size()/1000),
	)})
	if total == 0 {
		f.Warnings = append(f.Warnings, "No candidate lies where the model allows a base, so they are ranked by distance alone.")
		return
	}
	f.Answer = append(f.Answer, fmt.Sprintf("Of the candidates, %s ranks first of %s, with probability %s if one of them is a base.",
		names[0], format.Count(len(order)), Roughly(shares[0])))
	if region, whole := s.search().region(outer); whole && densities[order[0]] < region.Level {
		f.Warnings = append(f.Warnings, "No candidate lies in the 90% region, so the list may well lack the base.")
	}
}

func (s *Survey) tellHitScores(f *models.Findings) {
	search := geo.NewSearch(s.Frame, s.Events, s.margin, s.cells)
	sources := s.known.Map(s.Frame.ToPlane)
	names := make([]string, sources.Len())
	for i := range names {
		if names[i] = s.known.Name(i); !search.Holds(sources.X[i], sources.Y[i]) {
			f.Warnings = append(f.Warnings, fmt.Sprintf(
				"A known source (%s) lies outside the area that hit scores count, so its scores flatter every method; raise --margin.", names[i]))
		}
	}
	model, rossmo, ring := search.HitScores(s.priorities(search.Cells(sources))), search.Rossmo(sources), search.Ring(sources)
	f.Tables = append(f.Tables, models.Table{Key: "hit_scores", Title: "Hit scores: the percentage of the area searched before each source is found", Columns: []models.Column{
		{Name: "source", Text: names}, {Name: "model", Numbers: model}, {Name: "rossmo", Numbers: rossmo}, {Name: "ring", Numbers: ring},
	}})
	mean := func(scores []float64) string { return format.Percent(stat.Mean(scores, nil) / 100) }
	subject := "The known source is found"
	if len(names) > 1 {
		subject = "On average, a known source is found"
	}
	f.Answer = append(f.Answer, fmt.Sprintf("%s after searching %s of the area, against %s by Rossmo's formula and %s by ring search.",
		subject, mean(model), mean(rossmo), mean(ring)))
}

// priorities returns the priority of each cell of a search, and then of each source's cell.
// Planar cells are those of one surface, and cells of longitude and latitude all but so.
func (s *Survey) priorities(centres geo.Points) []float64 {
	n := s.cells * s.cells
	b := around(geo.Points{X: centres.X[:n], Y: centres.Y[:n]})
	span := func(first, last float64) models.Span {
		half := (last - first) / float64(s.cells-1) / 2
		return models.Span{Min: first - half, Max: last + half, Cells: s.cells}
	}
	surface := s.inference.Search(span(b.minX, b.maxX), span(b.minY, b.maxY))
	priorities := make([]float64, centres.Len())
	for i, x := range centres.X {
		if y := centres.Y[i]; b.holds(x, y) {
			priorities[i] = s.priority(x, y, surface.Between(x, y))
		} else {
			priorities[i] = s.priority(x, y, s.inference.SearchAt(x, y))
		}
	}
	return priorities
}
