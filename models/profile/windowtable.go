package profile

import (
	"math"
	"sync"

	"github.com/mcmc/mcmc/internal/vec"
)

// A windowTable gives a base's mass over the window in a few tens of nanoseconds,
// from Chebyshev series in (x, y, d) that it fits cell by cell as they are needed.
//
// The mass is not smooth where the ring touches a side, so cells end there: a coordinate
// is measured from the ring's radius, and by a square root where the ring is cut. A cell
// whose series still falls short, as where the ring passes a corner, is integrated each time.
type windowTable struct {
	radial *radialMass
	preset Preset
	cells  [len(placeBreaks) - 1][len(placeBreaks) - 1][len(radiusBreaks) - 1]windowCell
}

// The borders of cells: in the warped coordinate of a place, and as a share of the largest radius.
var (
	placeBreaks  = [...]float64{-1, -0.7, 0, 0.07, 0.28, 0.6, 1}
	radiusBreaks = [...]float64{0, 0.15, 0.5, 1}
)

const (
	// order is the number of terms along each axis.
	order = 8
	// seriesTolerance bounds the last terms of a series, relative to its mean.
	seriesTolerance = 1e-6
)

type windowCell struct {
	once sync.Once
	// series is indexed by the terms in d, x and y. It is nil if it is not accurate.
	series []float64
}

type lookupScratch struct {
	plane                  [order * order]float64
	line, forD, forX, forY [order]float64
}

func (t *windowTable) mass(b base, s *lookupScratch) float64 {
	// The square's symmetries bring every base to 0 <= x <= y <= Side/2.
	x, y := t.fold(b.x), t.fold(b.y)
	if x > y {
		x, y = y, x
	}
	i := locate(&s.forX, placeBreaks[:], t.warp(x, b.radius))
	j := locate(&s.forY, placeBreaks[:], t.warp(y, b.radius))
	k := locate(&s.forD, radiusBreaks[:], b.radius/t.preset.MaxRadius)
	cell := &t.cells[i][j][k]
	cell.once.Do(func() { cell.series = t.fit(i, j, k) })
	if cell.series == nil {
		t.radial.around(b.radius).overWindow(s.line[:1], []float64{x}, []float64{y}, t.preset.Side)
		return s.line[0]
	}
	vec.Combine(s.plane[:], cell.series, order*order, s.forD[:], 0)
	vec.Combine(s.line[:], s.plane[:], order, s.forX[:], 0)
	mass := 0.0
	for n, term := range &s.line {
		mass += term * s.forY[n]
	}
	return mass
}

func (t *windowTable) fold(x float64) float64 { return t.preset.Side/2 - math.Abs(x-t.preset.Side/2) }

// warp maps the side to -1, the ring's radius to 0 and the middle of the square to 1.
func (t *windowTable) warp(x, radius float64) float64 {
	if x < radius {
		return -math.Sqrt(1 - x/radius)
	}
	return (x - radius) / (t.preset.Side/2 - radius)
}

func (t *windowTable) unwarp(w, radius float64) float64 {
	if w < 0 {
		return radius * (1 - w*w)
	}
	return radius + w*(t.preset.Side/2-radius)
}

// locate returns the cell that holds w, and sets terms to that cell's Chebyshev polynomials at w.
func locate(terms *[order]float64, breaks []float64, w float64) int {
	i := len(breaks) - 2
	for i > 0 && w < breaks[i] {
		i--
	}
	u := (2*w - breaks[i] - breaks[i+1]) / (breaks[i+1] - breaks[i])
	t2 := 2*u*u - 1
	t3, t4 := 2*u*t2-u, 2*t2*t2-1
	*terms = [order]float64{1, u, t2, t3, t4, 2*t2*t3 - u, 2*t3*t3 - 1, 2*t3*t4 - u}
	return i
}

// chebyshevNodes returns the nodes of a cell, ascending.
func chebyshevNodes(breaks []float64, i int) (nodes [order]float64) {
	for n := range nodes {
		nodes[n] = breaks[i] + (breaks[i+1]-breaks[i])*(1-math.Cos(math.Pi*(float64(n)+0.5)/order))/2
	}
	return nodes
}

func (t *windowTable) fit(i, j, k int) []float64 {
	series := make([]float64, order*order*order)
	for n, share := range chebyshevNodes(radiusBreaks[:], k) {
		radius := share * t.preset.MaxRadius
		xs, ys := chebyshevNodes(placeBreaks[:], i), chebyshevNodes(placeBreaks[:], j)
		for node := range order {
			xs[node], ys[node] = t.unwarp(xs[node], radius), t.unwarp(ys[node], radius)
		}
		t.radial.around(radius).overWindow(series[n*order*order:][:order*order], xs[:], ys[:], t.preset.Side)
	}
	for range 3 {
		series = transformLastAxis(series)
	}

	lastTerms := 0.0
	for index, term := range series {
		if max(index%order, index/order%order, index/(order*order)) == order-1 {
			lastTerms += math.Abs(term)
		}
	}
	if lastTerms > seriesTolerance*series[0] {
		return nil
	}
	return series
}

// transformLastAxis turns values at the nodes of the last axis into the
// terms of their series, and makes that axis the first.
func transformLastAxis(values []float64) []float64 {
	series, lines := make([]float64, len(values)), len(values)/order
	unit := []float64{-1, 1}
	for node, u := range chebyshevNodes(unit, 0) {
		var terms [order]float64
		locate(&terms, unit, u)
		terms[0] /= 2
		for n, term := range terms {
			for line := range lines {
				series[n*lines+line] += 2 * term * values[line*order+node] / order
			}
		}
	}
	return series
}
