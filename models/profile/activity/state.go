package activity

import (
	"math"
	"slices"
)

// A role is what a spot is: a base or an activity site.
type role int

const (
	base role = iota
	site
)

// A spot is a source of events, placed in the frame.
type spot struct {
	point
	// reach is the spot's range. Its share of the events is in proportion to its weight.
	reach, weight       float64
	logReach, logWeight float64
	// row says where a likelihood keeps this spot's kernel at the places. Zero means nowhere yet.
	row int
}

func newSpot(at point, logReach, logWeight float64) spot {
	return spot{at, math.Exp(logReach), math.Exp(logWeight), logReach, logWeight, 0}
}

func (s *spot) moveTo(p point) { s.point, s.row = p, 0 }

func (s *spot) widen(by float64) {
	s.logReach += by
	s.reach, s.row = math.Exp(s.logReach), 0
}

func (s *spot) boost(by float64) {
	s.logWeight += by
	s.weight = math.Exp(s.logWeight)
}

// A state is one explanation of the events.
type state struct {
	// spots are by role, and in no order.
	spots [2][]spot
	shape shape
	// stray is the share of events that come from no spot.
	stray float64
}

func (s *state) copyFrom(other *state) {
	for r, spots := range other.spots {
		s.spots[r] = append(s.spots[r][:0], spots...)
	}
	s.shape, s.stray = other.shape, other.stray
}

func (s *state) count() int { return len(s.spots[base]) + len(s.spots[site]) }

// at returns spot i, counting the bases first.
func (s *state) at(i int) *spot {
	if bases := len(s.spots[base]); i >= bases {
		return &s.spots[site][i-bases]
	}
	return &s.spots[base][i]
}

func (s *state) add(r role, added spot) { s.spots[r] = append(s.spots[r], added) }

func (s *state) remove(r role, i int) spot {
	removed := s.spots[r][i]
	s.spots[r] = slices.Delete(s.spots[r], i, i+1)
	return removed
}

// forgetRows follows a change of the shape.
func (s *state) forgetRows() {
	for i := range s.count() {
		s.at(i).row = 0
	}
}

// perWeight returns what turns a spot's weight into its share of all events.
func (s *state) perWeight() float64 {
	return (1 - s.stray) / (totalWeight(s.spots[base]) + totalWeight(s.spots[site]))
}

// rows returns the set of rows that the spots use.
func (s *state) rows() (set uint64) {
	for _, spots := range s.spots {
		for i := range spots {
			set |= 1 << spots[i].row
		}
	}
	return set
}

func totalWeight(spots []spot) (total float64) {
	for i := range spots {
		total += spots[i].weight
	}
	return total
}

// moments are the count, sum and sum of squares of some numbers.
type moments struct {
	count        int
	sum, squares float64
}

func (m *moments) add(v float64) { m.count, m.sum, m.squares = m.count+1, m.sum+v, m.squares+v*v }
func (m moments) mean() float64  { return m.sum / float64(m.count) }

// logMoments returns the moments of some spots' log ranges, less an offset, and of their log weights.
func logMoments(spots []spot, offset float64) (reach, weight moments) {
	for i := range spots {
		reach.add(spots[i].logReach - offset)
		weight.add(spots[i].logWeight)
	}
	return reach, weight
}
