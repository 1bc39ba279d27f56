package activity

import (
	"math"

	"github.com/mcmc/mcmc/internal/vec"
)

const (
	// windowCells is the side of the raster that stands in for a window.
	windowCells = 512
	// windowNodes is the number of points that a kernel's mass in the window is summed over.
	windowNodes = 768
)

// A window is where events could be seen, as a raster over the frame.
type window struct {
	corner, perCell point
	inside          []uint8
	strays          float64
	// nodes follow a Cauchy kernel of unit range, and each stands for an area.
	nodes            [windowNodes]point
	distances, areas [windowNodes]float64
}

func newWindow(r Region, f frame, events []point) *window {
	// A window far larger than the series would leave few cells for the part that matters.
	const farthest = 25
	minX, minY, maxX, maxY := r.Bounds()
	low, high := f.fromPlane(point{minX, minY}), f.fromPlane(point{maxX, maxY})
	low, high = point{max(low.x, -farthest), max(low.y, -farthest)}, point{min(high.x, farthest), min(high.y, farthest)}
	// The outermost cells lie beyond those bounds, and stand for all that does.
	size := high.minus(low).times(1.0 / (windowCells - 2))
	w := &window{corner: low.minus(size), perCell: point{1 / size.x, 1 / size.y}, inside: make([]uint8, windowCells*windowCells)}
	for cell := range w.inside {
		if f.contains(r, w.corner.plus(point{(float64(cell%windowCells) + 0.5) * size.x, (float64(cell/windowCells) + 0.5) * size.y})) {
			w.inside[cell] = 1
		}
	}
	// An event on the border must not seem to be outside, or a spot there could explain it for nothing.
	for _, p := range events {
		w.inside[w.cell(p)] = 1
	}
	for i := range w.nodes {
		p := spiral(i, windowNodes, cauchyQuantile)
		w.strays += float64(w.inside[w.cell(p.times(strayLength))]) / windowNodes
		w.nodes[i], w.distances[i], w.areas[i] = p.times(0.5), p.length()/2, math.Pow(1+p.squared(), 1.5)
	}
	return w
}

func (w *window) cell(p point) int {
	i, j := int((p.x-w.corner.x)*w.perCell.x), int((p.y-w.corner.y)*w.perCell.y)
	return min(max(j, 0), windowCells-1)*windowCells + min(max(i, 0), windowCells-1)
}

// A windowGauge measures how much of a kernel a window holds, for one goroutine. A nil gauge finds all of it.
type windowGauge struct {
	*window
	// offsets and shares are the nodes as this shape stretches and weighs them.
	shape           shape
	offsets         [windowNodes]point
	shares, scratch [windowNodes]float64
}

func (w *window) gauge() *windowGauge {
	if w == nil {
		return nil
	}
	return &windowGauge{window: w}
}

func (g *windowGauge) strayMass() float64 {
	if g == nil {
		return 1
	}
	return g.strays
}

func (g *windowGauge) mass(from *spot, s *shape) (mass float64) {
	if g == nil {
		return 1
	}
	if *s != g.shape {
		g.shape = *s
		shares := g.shares[:]
		vec.Affine(g.scratch[:], g.distances[:], s.typical, 0)
		s.profile(shares, g.scratch[:])
		vec.Mul(shares, shares, g.areas[:])
		vec.Affine(shares, shares, 1/vec.Sum(shares), 0)
		for i, p := range &g.nodes {
			g.offsets[i] = s.stretched(p)
		}
	}
	for i, offset := range &g.offsets {
		mass += g.shares[i] * float64(g.inside[g.cell(from.plus(offset.times(from.reach)))])
	}
	// The nodes cannot tell less than this from none.
	return max(mass, 1.0/windowNodes)
}
