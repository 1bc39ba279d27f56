package survey

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// The regions that are told of and outlined hold these shares of the probability.
const inner, outer = 0.5, 0.9

// A relief is a density over a box that may leave some of its mass outside.
type relief struct {
	models.Surface
	mass float64
}

func newRelief(s models.Surface) relief { return relief{s, min(s.Mass(), 1)} }

// region returns the smallest region that holds a share of all the probability,
// and whether the relief reaches far enough to show it whole.
func (r relief) region(share float64) (geo.Region, bool) {
	if share > r.mass {
		return geo.Region{}, false
	}
	_, area := r.Region(share / r.mass)
	level := r.Level(share / r.mass)
	rim := max(vec.Max(r.Row(0)), vec.Max(r.Row(r.Y.Cells-1)))
	for j := range r.Y.Cells {
		rim = max(rim, r.Row(j)[0], r.Row(j)[r.X.Cells-1])
	}
	// A high rim with nothing beyond it is the edge of where the density is allowed.
	return geo.Region{Probability: share, Level: level, Area: area}, rim < level || r.mass > 0.995
}

// regions returns those of some regions that the relief shows whole.
func (r relief) regions(shares ...float64) (regions []geo.Region) {
	for _, share := range shares {
		if region, whole := r.region(share); whole {
			regions = append(regions, region)
		}
	}
	return regions
}

// peaks returns the heaviest hill, and up to most in all that hold at least a share of the probability.
func (r relief) peaks(least float64, most int) []models.Peak {
	peaks := r.Peaks()
	for i := range peaks {
		if peaks[i].Share *= r.mass; i == most || i > 0 && peaks[i].Share < least {
			return peaks[:i]
		}
	}
	return peaks
}

// extent returns the box around the widest region shown.
func (r relief) extent() box {
	b := around()
	for _, region := range slices.Backward(r.regions(inner, outer)) {
		for _, outline := range r.Outlines(region.Level) {
			b = b.union(around(geo.Points(outline)))
		}
		break
	}
	return b
}

// widen maps a density over a box, and over wider ones until it shows the outer region whole.
func widen(b box, cells int, density func(x, y models.Span) models.Surface) (relief, box) {
	const mostTries = 4
	for try := 1; ; try++ {
		r := newRelief(density(b.spans(cells)))
		if _, whole := r.region(outer); whole || try == mostTries {
			return r, b
		}
		b = b.padded(0.3)
	}
}

// searchRelief covers the events and the bases, with cells small enough to show the shape of the
// inner region. Where that would take too many, as after thousands of events, it covers the bases alone.
func (s *Survey) searchRelief() relief {
	const fewest, most, cellsInRegion = 240, 720, 250
	r, b := widen(s.ground().union(boxOf(s.inference.Extent(0.98))), fewest, s.inference.Search)
	finer := func() float64 {
		_, area := r.Region(inner)
		return math.Sqrt(cellsInRegion * r.CellArea() / area)
	}
	if finer() > 2*most/fewest {
		if bases := boxOf(s.inference.Extent(0.99)).padded(0.2); bases.size() < b.size()/2 {
			r, b = widen(bases, fewest, s.inference.Search)
		}
	}
	if finer := finer(); finer > 1.2 {
		r = newRelief(s.inference.Search(b.spans(min(int(finer*fewest), most))))
	}
	return r
}

func (s *Survey) nextRelief() relief {
	r, _ := widen(s.ground(), 160, s.inference.NextEvent)
	return r
}

// resolution returns the length to which places on the relief are worth writing.
func (r relief) resolution() float64 { return max(r.X.Width(), r.Y.Width()) }
