package geo

import (
	"math"

	"github.com/mcmc/mcmc/models"
)

// A Zone is the union of some polygons, indexed to say quickly what it contains.
type Zone struct {
	x, y models.Span
	// bands holds the sides that reach each cell of y. Outer rings run anticlockwise, and holes clockwise.
	bands [][]side
}

type side struct{ x0, y0, x1, y1 float64 }

// NewZone returns the zone of at least one polygon.
func NewZone(polygons []Polygon) *Zone {
	var sides []side
	var corners Points
	climb := 0.0
	for _, polygon := range polygons {
		for k, ring := range polygon {
			backward := (ring.signedArea() > 0) != (k == 0)
			for i := 1; i < ring.Len(); i++ {
				s := side{ring.X[i-1], ring.Y[i-1], ring.X[i], ring.Y[i]}
				if backward {
					s = side{s.x1, s.y1, s.x0, s.y0}
				}
				sides, climb = append(sides, s), climb+math.Abs(s.y1-s.y0)
				corners.Add(s.x0, s.y0)
			}
		}
	}
	z := &Zone{x: spanOf(corners.X, 1), y: spanOf(corners.Y, 1)}
	// With this many bands, the average side reaches three.
	z.y.Cells = 1 + int(2*float64(len(sides))*z.y.Width()/climb)
	z.bands = make([][]side, z.y.Cells)
	for _, s := range sides {
		first, _ := z.y.Cell(min(s.y0, s.y1))
		last, _ := z.y.Cell(max(s.y0, s.y1))
		for band := first; band <= last; band++ {
			z.bands[band] = append(z.bands[band], s)
		}
	}
	return z
}

// Bounds returns the smallest box around the zone.
func (z *Zone) Bounds() (minX, minY, maxX, maxY float64) { return z.x.Min, z.y.Min, z.x.Max, z.y.Max }

// Contains reports whether a place lies in the zone or on its border.
func (z *Zone) Contains(x, y float64) bool {
	band, inside := z.y.Cell(y)
	if !inside {
		return false
	}
	winding := 0
	for _, s := range z.bands[band] {
		switch left := (s.x1-s.x0)*(y-s.y0) - (s.y1-s.y0)*(x-s.x0); {
		case left == 0 && (x-s.x0)*(x-s.x1)+(y-s.y0)*(y-s.y1) <= 0:
			return true
		case left > 0 && s.y0 <= y && y < s.y1:
			winding++
		case left < 0 && s.y1 <= y && y < s.y0:
			winding--
		}
	}
	return winding > 0
}
