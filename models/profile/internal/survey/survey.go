// Package survey is what an analyst sees of a geographic profile, whichever model made it:
// where to search and in what order, as sentences, tables, maps and files for map programs.
package survey

import (
	"sync"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/models"
)

// Caution goes with every profile of real events.
const Caution = "A profile orders a search. It is not evidence against anyone."

// An Inference is what a model concludes, on the plane of its case.
type Inference interface {
	// Search returns each cell's mean density of a base. Over the plane it sums to one.
	Search(x, y models.Span) models.Surface
	// SearchAt returns that density at a place.
	SearchAt(x, y float64) float64
	// Extent returns a box that holds about a share of it.
	Extent(share float64) (minX, minY, maxX, maxY float64)
	// NextEvent returns each cell's mean density of another event.
	NextEvent(x, y models.Span) models.Surface
}

// A Survey is an inference about a case. It works out each surface once, when that is first needed.
type Survey struct {
	*Case
	inference    Inference
	search, next func() relief
	peaks        func() []models.Peak
	ranking      func() (order []int, densities []float64)
}

// New returns the survey of a case.
func New(c *Case, inference Inference) *Survey {
	s := &Survey{Case: c, inference: inference}
	s.search, s.next, s.peaks = sync.OnceValue(s.searchRelief), sync.OnceValue(s.nextRelief), sync.OnceValue(s.findPeaks)
	s.ranking = sync.OnceValues(s.rankCandidates)
	return s
}

// Peaks returns the places to search first, heaviest first.
func (s *Survey) Peaks() (peaks geo.Points) {
	for _, peak := range s.peaks() {
		peaks.Add(peak.X, peak.Y)
	}
	return peaks
}

func (s *Survey) findPeaks() []models.Peak { return s.search().peaks(0.02, 12) }
