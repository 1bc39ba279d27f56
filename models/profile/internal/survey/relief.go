package survey

import (
	"cmp"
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
	// details map some of its cells more finely. They do not overlap.
	details []models.Surface
}

func newRelief(s models.Surface) relief { return relief{Surface: s, mass: min(s.Mass(), 1)} }

// top returns the highest density.
func (r relief) top() float64 {
	top := vec.Max(r.Z)
	for _, detail := range r.details {
		top = max(top, vec.Max(detail.Z))
	}
	return top
}

// above returns the mass and the area of all that stands at a level or above.
func (r relief) above(level float64) (mass, area float64) {
	for n, s := range append([]models.Surface{r.Surface}, r.details...) {
		cell := s.CellArea()
		for k, z := range s.Z {
			if z >= level && (n > 0 || r.details == nil || !r.detailed(s.X.Centre(k%s.X.Cells), s.Y.Centre(k/s.X.Cells))) {
				mass, area = mass+z*cell, area+cell
			}
		}
	}
	return mass, area
}

func (r relief) detailed(x, y float64) bool {
	return slices.ContainsFunc(r.details, func(detail models.Surface) bool { return detail.Covers(x, y) })
}

// region returns the smallest region that holds a share of all the probability,
// and whether the relief reaches far enough to show it whole.
func (r relief) region(share float64) (geo.Region, bool) {
	if share >= r.mass {
		return geo.Region{}, false
	}
	// Below the low level there is too little mass, even over the whole box, for the region to need it.
	low, high := (r.mass-share)/(r.CellArea()*float64(len(r.Z))), r.top()
	for high > 1.002*low {
		middle := math.Sqrt(low) * math.Sqrt(high)
		if mass, _ := r.above(middle); mass >= share {
			low = middle
		} else {
			high = middle
		}
	}
	_, area := r.above(low)
	// A high rim with nothing beyond it is the edge of where the density is allowed.
	return geo.Region{Probability: share, Level: low, Area: area}, r.Rim() < low || r.mass > 0.995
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
func (r relief) peaks(least float64, most int) (peaks []models.Peak) {
	for n, s := range append([]models.Surface{r.Surface}, r.details...) {
		for _, peak := range s.Peaks() {
			if n > 0 || !r.detailed(peak.X, peak.Y) {
				peak.Share *= min(s.Mass(), 1)
				peaks = append(peaks, peak)
			}
		}
	}
	slices.SortStableFunc(peaks, func(a, b models.Peak) int { return cmp.Compare(b.Share, a.Share) })
	for i, peak := range peaks {
		if i == most || i > 0 && peak.Share < least {
			return peaks[:i]
		}
	}
	return peaks
}

// extent returns the box around the parts of the widest region shown that start in some surface.
func (r relief) extent(in models.Surface) box {
	b := around()
	if regions := r.regions(outer, inner); len(regions) > 0 {
		for _, outline := range r.Outlines(regions[0].Level, r.details...) {
			if in.Covers(outline.X[0], outline.Y[0]) {
				b = b.union(around(geo.Points(outline)))
			}
		}
	}
	return b
}

// coarseness returns how many times finer the cells must be to show the shape of the inner region.
func (r relief) coarseness() float64 {
	const cellsInRegion = 250
	_, area := r.Region(inner)
	return math.Sqrt(cellsInRegion * r.CellArea() / area)
}

// sharpened adds a detail around each peak if the cells are too coarse, as for two bases in different towns.
func (r relief) sharpened(density func(x, y models.Span) models.Surface) relief {
	const cells, widest, most = 200, 24, 8
	if r.coarseness() < 2 {
		return r
	}
	_, area := r.Region(outer)
	reach := min(max(int(2*math.Sqrt(area/r.CellArea()/math.Pi)), 2), widest)
	near := func(span models.Span, at float64) models.Span {
		cell, _ := span.Cell(at)
		edges := span.Edges()
		return models.Span{Min: edges[max(cell-reach, 0)], Max: edges[min(cell+reach+1, span.Cells)], Cells: cells}
	}
	for _, peak := range r.peaks(0.02, most) {
		x, y := near(r.X, peak.X), near(r.Y, peak.Y)
		if !slices.ContainsFunc(r.details, func(d models.Surface) bool {
			return x.Min < d.X.Max && d.X.Min < x.Max && y.Min < d.Y.Max && d.Y.Min < y.Max
		}) {
			r.details = append(r.details, density(x, y))
		}
	}
	return r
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

// searchRelief covers the events and the bases, with cells small enough to show the shape of the inner region.
func (s *Survey) searchRelief() relief {
	const fewest, most = 240, 600
	bases := boxOf(s.inference.Extent(0.98))
	b := s.ground().union(bases)
	if bases.size() < b.size()/most {
		// Even a detail of one cell would be too coarse, so the events go uncovered.
		b = bases.padded(0.5)
	}
	r, b := widen(b, fewest, s.inference.Search)
	if finer := r.coarseness(); finer > 1.2 {
		r = newRelief(s.inference.Search(b.spans(min(int(finer*fewest), most))))
	}
	return r.sharpened(s.inference.Search)
}

func (s *Survey) nextRelief() relief {
	r, _ := widen(s.ground(), 200, s.inference.NextEvent)
	return r.sharpened(s.inference.NextEvent)
}

// resolution returns the length to which places on the relief are worth writing.
func (r relief) resolution() float64 {
	finest := r.Surface
	if r.details != nil {
		finest = r.details[0]
	}
	return max(finest.X.Width(), finest.Y.Width())
}
