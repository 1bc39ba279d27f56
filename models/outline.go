package models

import (
	"math"
	"slices"
)

// A cell is a place on a surface's grid, or a step from one to its neighbour.
type cell struct{ i, j int }

func (c cell) plus(step cell) cell { return cell{c.i + step.i, c.j + step.j} }

// A border is the side of a cell inside a region that faces a cell outside.
type border struct{ inside, outward cell }

// Outlines returns closed curves around all that stands at a level or above, anticlockwise but for
// those around holes. They pass between the centres of cells where the interpolated surface meets the level.
// Details are finer surfaces of parts of s, which give the curves that they hold whole.
func (s Surface) Outlines(level float64, details ...Surface) []Curve {
	curves := s.outlines(level)
	for _, detail := range details {
		if s.Covers(detail.X.Centre(detail.X.Cells/2), detail.Y.Centre(detail.Y.Cells/2)) && detail.Rim() < level {
			curves = slices.DeleteFunc(curves, func(c Curve) bool { return detail.Covers(c.X[0], c.Y[0]) })
			curves = append(curves, detail.outlines(level)...)
		}
	}
	return curves
}

func (s Surface) outlines(level float64) []Curve {
	height := func(c cell) float64 {
		if c.i < 0 || c.i >= s.X.Cells || c.j < 0 || c.j >= s.Y.Cells {
			return math.NaN()
		}
		return s.Z[c.j*s.X.Cells+c.i]
	}
	inside := func(c cell) bool { return height(c) >= level }

	var curves []Curve
	seen := map[border]bool{}
	for k := range s.Z {
		// Every outline has a border that faces down.
		b := border{cell{k % s.X.Cells, k / s.X.Cells}, cell{0, -1}}
		if !inside(b.inside) || inside(b.inside.plus(b.outward)) || seen[b] {
			continue
		}
		var curve Curve
		for ; !seen[b]; b = b.next(inside) {
			seen[b] = true
			way := (height(b.inside) - level) / (height(b.inside) - height(b.inside.plus(b.outward)))
			if math.IsNaN(way) {
				way = 0.5 // the edge of the surface
			}
			curve.X = append(curve.X, s.X.Centre(b.inside.i)+way*float64(b.outward.i)*s.X.Width())
			curve.Y = append(curve.Y, s.Y.Centre(b.inside.j)+way*float64(b.outward.j)*s.Y.Width())
		}
		curves = append(curves, Curve{X: append(curve.X, curve.X[0]), Y: append(curve.Y, curve.Y[0])})
	}
	return curves
}

// next returns the border that follows, walking with the region on the left.
func (b border) next(inside func(cell) bool) border {
	forward := cell{-b.outward.j, b.outward.i}
	ahead := b.inside.plus(forward)
	switch corner := ahead.plus(b.outward); {
	case !inside(ahead):
		return border{b.inside, forward}
	case inside(corner):
		return border{corner, cell{-forward.i, -forward.j}}
	}
	return border{ahead, b.outward}
}

// Level returns the level at which to outline the smallest region that holds a share of the mass. It lies halfway
// from the region's lowest cell to the highest outside it, so that even a region of one cell has an area.
func (s Surface) Level(share float64) float64 {
	level, _ := s.Region(share)
	below := 0.0
	for _, z := range s.Z {
		if z < level && z > below {
			below = z
		}
	}
	return (level + below) / 2
}
