package activity

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// doubtShare is the part of the search surface that allows for the model being wrong. It is spread
// around the events with heavy tails, so that places which no draw came near are still ranked sensibly.
const doubtShare = 0.02

// siteIsBase is the chance that a site is a base in its own right, such as a second home, with journeys too short
// to look like those from the others. No pattern of events could show it, so the posterior keeps the prior's chance.
const siteIsBase = 0.25

// A sighting is where one draw puts a base, with that base's share of the draw.
type sighting struct {
	point
	share float64
	draw  int
}

func (m *Model) sightings(draws []state) (all []sighting) {
	rng, window := rand.New(rand.NewPCG(0, 0)), m.window.gauge()
	var seen []spot
	for k := range draws {
		s, rest := &draws[k], 1.0
		// A spot weighs as the events of its that are seen, or bases far outside the window would take a share for nothing.
		seen = append(append(seen[:0], s.spots[base]...), s.spots[site]...)
		for i := range seen {
			seen[i].weight *= window.mass(&seen[i], &s.shape)
		}
		bases, sites := seen[:len(s.spots[base])], seen[len(s.spots[base]):]
		for _, one := range sites {
			if at := one.plus(s.shape.draw(one.reach/2, rng)); m.frame.contains(m.config.Area, at) {
				share := siteIsBase * (1 - s.stray) * one.weight / totalWeight(seen)
				all, rest = append(all, sighting{at, share, k}), rest-share
			}
		}
		for _, b := range bases {
			all = append(all, sighting{b.point, rest * b.weight / totalWeight(bases), k})
		}
	}
	return all
}

// A blob is a part of the search surface, on the plane.
type blob struct {
	point
	width, mass float64
}

// smooth turns the drawn bases into normal blobs, each as wide as the draws around it are sparse.
func (a *Answer) smooth() []blob {
	const parts, nearShare, widthPerRadius = 700, 0.025, 0.6
	var points []point
	var shares []float64
	for _, b := range a.model.sightings(a.draws) {
		points, shares = append(points, b.point), append(shares, b.share/float64(len(a.draws)))
	}
	pooled, f := cells(points, shares, 1.0/parts), a.model.frame
	blobs := make([]blob, len(pooled.points))
	for i, p := range pooled.points {
		width := max(widthPerRadius*pooled.radius(p, nearShare), 1e-9)
		blobs[i] = blob{f.toPlane(p), width * f.spread, (1 - doubtShare) * pooled.weights[i]}
	}
	return blobs
}

// radius returns, to within a few percent, the distance from a centre that holds some of the groups' weight.
func (g grouping) radius(centre point, weight float64) float64 {
	// The top bits of a float are a logarithm of it, with four steps to the doubling.
	const shift, lowest, steps = 50, (1023 - 80) << 2, 512
	var rings [steps]float64
	for i, p := range g.points {
		rings[min(max(int(math.Float64bits(p.minus(centre).squared())>>shift)-lowest, 0), steps-1)] += g.weights[i]
	}
	reached := choose(steps, weight, func(i int) float64 { return rings[i] })
	return math.Sqrt(math.Float64frombits(uint64(lowest+reached)<<shift | 1<<(shift-1)))
}

// doubt returns bumps around the events.
func (a *Answer) doubt() []blob {
	const parts, width = 40, 0.3
	p, f := a.model.places, a.model.frame
	pooled := cells(p.points, p.weights, p.evidence/parts)
	blobs := make([]blob, len(pooled.points))
	for i, at := range pooled.points {
		blobs[i] = blob{f.toPlane(at), width * f.spread, doubtShare * pooled.weights[i] / p.evidence}
	}
	return blobs
}

func (a *Answer) allows(p point) bool {
	return a.model.config.Area == nil || a.model.config.Area.Contains(p.x, p.y)
}

// inArea returns how much of a blob the area holds, given the quantiles of its distance.
func (a *Answer) inArea(centre point, quantile func(p float64) float64) float64 {
	const nodes = 64
	inside := 0.0
	for i := range nodes {
		if a.allows(centre.plus(spiral(i, nodes, quantile))) {
			inside++
		}
	}
	return inside / nodes
}

// confine gives the blobs back the mass that they lose outside the area.
func (a *Answer) confine() {
	// A blob that is nearly all outside would be blown up on the strength of a node or two.
	const leastKept = 0.1
	for i, b := range a.blobs {
		a.blobs[i].mass /= max(leastKept, a.inArea(b.point, func(p float64) float64 { return b.width * math.Sqrt(-2*math.Log1p(-p)) }))
	}
	kept := 0.0
	for _, b := range a.doubts {
		kept += b.mass / doubtShare * a.inArea(b.point, bump(b.width).quantile)
	}
	for i := range a.doubts {
		a.doubts[i].mass /= max(leastKept, kept)
	}
}

// doubtAt returns the density of the doubts, each at least of some width.
func (a *Answer) doubtAt(p point, leastWidth float64) (density float64) {
	for _, b := range a.doubts {
		density += b.mass * bump(max(b.width, leastWidth)).density(p.minus(b.point))
	}
	return density
}

// SearchAt returns the density of the search surface at a place. It is zero only outside the area.
func (a *Answer) SearchAt(x, y float64) float64 {
	p := point{x, y}
	if !a.allows(p) {
		return 0
	}
	return a.doubtAt(p, 0) + a.columns.density(p)
}

// blobColumns are normal blobs, laid out to be summed quickly.
type blobColumns struct {
	x, y, perWidth, height []float64
	scratch                sync.Pool
}

func newBlobColumns(blobs []blob) *blobColumns {
	c := &blobColumns{scratch: sync.Pool{New: func() any { return new(make([]float64, len(blobs))) }}}
	for _, b := range blobs {
		c.x, c.y = append(c.x, b.x), append(c.y, b.y)
		c.perWidth, c.height = append(c.perWidth, 1/b.width), append(c.height, b.mass/(2*math.Pi*b.width*b.width))
	}
	return c
}

func (c *blobColumns) density(p point) float64 {
	terms := c.scratch.Get().(*[]float64)
	defer c.scratch.Put(terms)
	vec.Distances(*terms, c.x, c.y, p.x, p.y)
	vec.Mul(*terms, *terms, c.perWidth)
	(&shape{kernel: normal}).profile(*terms, *terms)
	return vec.Dot(*terms, c.height)
}

// blobWidths is how far a blob reaches.
const blobWidths = 6

// Search returns the search surface: the density of the base behind an event, with each base weighing as its
// share. A cell holds the mean over it, so its mass is right even where a base is known more sharply than that.
func (a *Answer) Search(x, y models.Span) models.Surface {
	surface := models.NewSurface(x, y)
	size := max(x.Width(), y.Width())
	across, up := make([]float64, x.Cells), make([]float64, y.Cells)
	// A cell counts as in the area if its centre is, or that of a blob too small to be seen from there.
	holdsBlob := map[[2]int]bool{}
	for _, b := range a.blobs {
		left, columns := normalMasses(across, x, b.x, b.width)
		bottom, rows := normalMasses(up, y, b.y, b.width)
		for j, mass := range rows {
			vec.AddScaled(surface.Row(bottom + j)[left:][:len(columns)], columns, mass*b.mass/surface.CellArea())
		}
		i, insideX := x.Cell(b.x)
		if j, insideY := y.Cell(b.y); insideX && insideY && b.width < size/4 {
			holdsBlob[[2]int{i, j}] = true
		}
	}
	for j := range y.Cells {
		row := surface.Row(j)
		for i := range row {
			if p := (point{x.Centre(i), y.Centre(j)}); a.allows(p) || holdsBlob[[2]int{i, j}] {
				row[i] += a.doubtAt(p, size)
			} else {
				row[i] = 0
			}
		}
	}
	return surface
}

// normalMasses returns the first cell that a normal distribution reaches, and its mass in each from there, in scratch space.
func normalMasses(scratch []float64, s models.Span, mean, sd float64) (first int, masses []float64) {
	cell := func(at float64) float64 { return min(max((at-s.Min)/s.Width(), 0), float64(s.Cells)) }
	below := func(edge int) float64 { return math.Erf((s.Min+float64(edge)*s.Width()-mean)/(sd*math.Sqrt2)) / 2 }
	first = int(cell(mean - blobWidths*sd))
	masses = scratch[:int(math.Ceil(cell(mean+blobWidths*sd)))-first]
	reached := below(first)
	for i := range masses {
		next := below(first + i + 1)
		masses[i], reached = next-reached, next
	}
	return first, masses
}

// Extent returns a box that holds about some share of the search surface, or more.
func (a *Answer) Extent(share float64) (minX, minY, maxX, maxY float64) {
	// edge returns how far in some direction all but a quarter of the rest lies.
	edge := func(direction point) float64 {
		reach := func(b blob) float64 { return b.x*direction.x + b.y*direction.y + b.width }
		blobs := slices.SortedFunc(slices.Values(a.blobs), func(a, b blob) int { return cmp.Compare(reach(b), reach(a)) })
		return reach(blobs[choose(len(blobs), (1-share)/4, func(i int) float64 { return blobs[i].mass })])
	}
	return -edge(point{-1, 0}), -edge(point{0, -1}), edge(point{1, 0}), edge(point{0, 1})
}
