package spline

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// A box is a range of placements. A side has no width if the model has no such parameter.
type box struct {
	stretch, shift interval
}

// boxOf returns the box with the given side for each unknown.
func (p *problem) boxOf(sides ...interval) box {
	b := box{stretch: interval{1, 1}}
	if p.stretches {
		b.stretch = sides[0]
	}
	if p.shifts {
		b.shift = sides[len(sides)-1]
	}
	return b
}

// sidesOf undoes boxOf.
func (p *problem) sidesOf(b box) (sides []interval) {
	if p.stretches {
		sides = append(sides, b.stretch)
	}
	if p.shifts {
		sides = append(sides, b.shift)
	}
	return sides
}

// narrow returns the least box around the placements of b that lay the positions over all the values.
func (b box) narrow(positions, values interval) box {
	b.stretch = b.stretch.
		where(-positions.width(), -values.width()).
		where(positions.low, values.low-b.shift.low).
		where(-positions.high, b.shift.high-values.high)
	if b.stretch.empty() {
		return b
	}
	b.shift = b.shift.intersect(interval{
		values.high - max(b.stretch.low*positions.high, b.stretch.high*positions.high),
		values.low - min(b.stretch.low*positions.low, b.stretch.high*positions.low),
	})
	return b
}

// positions returns the range that the standard curve covers, or could cover if it is learnt.
func (p *problem) positions() interval {
	if p.shape != nil {
		first, last := p.shape.drawn.Range()
		return interval{first, last}
	}
	return p.standard.extent()
}

// allowed returns the ranges of unknown i that have both prior and likelihood, when the unknowns
// are confined to the sides. A gap in the likelihood's curve rules out a range for each value.
// Those are found only if the curve is fixed, and any other unknown is too.
func (p *problem) allowed(i int, sides []interval, prior prior, s *sample) []interval {
	holes := prior.gaps()
	if s.size == 0 {
		return sides[i].without(holes)
	}
	b := p.boxOf(sides...)
	narrowed := b.narrow(p.positions(), s.extent())
	if narrowed.stretch.empty() {
		return nil
	}
	side := p.sidesOf(narrowed)[i]
	if p.shape != nil || len(sides) == 2 && sides[1-i].width() > 0 {
		return side.without(holes)
	}
	for _, gap := range p.standard.gaps() {
		for _, value := range s.values {
			hole := interval{value - b.stretch.low*gap.high, value - b.stretch.low*gap.low}
			if p.stretches && i == 0 {
				hole = side.where(gap.low, value-b.shift.low).where(-gap.high, b.shift.low-value)
			}
			// Neighbouring values mostly rule out overlapping ranges.
			if last := len(holes) - 1; last >= 0 && !hole.intersect(holes[last]).empty() {
				holes[last] = interval{min(hole.low, holes[last].low), max(hole.high, holes[last].high)}
			} else if !hole.intersect(side).empty() {
				holes = append(holes, hole)
			}
		}
	}
	return side.without(holes)
}

// bounds returns the range of each unknown that can explain a sample, or nil if there is none.
func (p *problem) bounds(priors []prior, s *sample) []interval {
	// No stretch moves a value of zero, so the curve must allow it as it is.
	if _, zero := slices.BinarySearch(s.values, 0); zero && !p.shifts && p.standard.Prob(0) == 0 {
		return nil
	}
	sides := make([]interval, len(priors))
	for i, prior := range priors {
		sides[i] = prior.extent()
	}
	for i, prior := range priors {
		parts := p.allowed(i, sides, prior, s)
		if len(parts) == 0 {
			return nil
		}
		sides[i] = interval{parts[0].low, parts[len(parts)-1].high}
	}
	return sides
}

// blame returns the error for a group that no allowed placement explains. It names the
// first observation that cannot be reconciled with those before it.
func (p *problem) blame(g *group, data dataset) error {
	explains := func(rows []int) bool {
		s := newSample(data.pick(rows))
		return p.bounds(g.priors, &s) != nil
	}
	culprit := sort.Search(len(g.rows)-1, func(i int) bool { return !explains(g.rows[:i+1]) })
	row := g.rows[culprit]

	var ranges []string
	for i, u := range p.unknowns {
		ranges = append(ranges, fmt.Sprintf("%s from %s", g.name(u), writeRange(g.priors[i].extent(), u.unit)))
	}
	others := ""
	if explains([]int{row}) {
		others = " together with the values before it"
	}
	remedy := "widen the curves in the spec"
	if p.earlier.batches != nil {
		remedy += " and fit the earlier batches again"
	}
	return data.errorf(row, "no %s can explain %s %s%s; check the value, or else %s", strings.Join(ranges, " and "),
		p.measure, strconv.FormatFloat(data.values[row], 'f', -1, 64), others, remedy)
}
