package models

import (
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// A Span is an interval cut into equal cells.
type Span struct {
	Min, Max float64
	Cells    int
}

// Width returns the width of one cell.
func (s Span) Width() float64 { return (s.Max - s.Min) / float64(s.Cells) }

// Centre returns the middle of cell i.
func (s Span) Centre(i int) float64 { return s.Min + (float64(i)+0.5)*s.Width() }

// Centres returns the middle of every cell.
func (s Span) Centres() []float64 {
	centres := make([]float64, s.Cells)
	for i := range centres {
		centres[i] = s.Centre(i)
	}
	return centres
}

// Edges returns the borders of the cells, from Min to Max.
func (s Span) Edges() []float64 {
	edges := make([]float64, s.Cells+1)
	for i := range s.Cells {
		edges[i] = s.Min + float64(i)*s.Width()
	}
	edges[s.Cells] = s.Max
	return edges
}

// Cell returns the cell that holds x, and whether there is one.
func (s Span) Cell(x float64) (int, bool) {
	if !(x >= s.Min && x <= s.Max) {
		return 0, false
	}
	return min(int((x-s.Min)/s.Width()), s.Cells-1), true
}

// Histogram returns the density of some values in each cell. Those outside count toward the whole, but in no cell.
func (s Span) Histogram(values []float64) []float64 {
	heights := make([]float64, s.Cells)
	for _, value := range values {
		if i, inside := s.Cell(value); inside {
			heights[i] += 1 / (float64(len(values)) * s.Width())
		}
	}
	return heights
}

// A Surface is a density given at the centres of a rectangle's cells.
type Surface struct {
	X, Y Span
	// Z holds the rows from the lowest Y up, each from the lowest X.
	Z []float64
}

// NewSurface returns a surface that is zero everywhere.
func NewSurface(x, y Span) Surface {
	return Surface{X: x, Y: y, Z: make([]float64, x.Cells*y.Cells)}
}

// Row returns row j of Z, not a copy.
func (s Surface) Row(j int) []float64 { return s.Z[j*s.X.Cells : (j+1)*s.X.Cells] }

// CellArea returns the area of one cell.
func (s Surface) CellArea() float64 { return s.X.Width() * s.Y.Width() }

// Mass returns the surface's integral.
func (s Surface) Mass() float64 { return vec.Sum(s.Z) * s.CellArea() }

// Covers reports whether (x, y) lies in the rectangle.
func (s Surface) Covers(x, y float64) bool {
	return x >= s.X.Min && x <= s.X.Max && y >= s.Y.Min && y <= s.Y.Max
}

// Rim returns the highest density along the rectangle's sides.
func (s Surface) Rim() float64 {
	rim := max(vec.Max(s.Row(0)), vec.Max(s.Row(s.Y.Cells-1)))
	for j := range s.Y.Cells {
		rim = max(rim, s.Row(j)[0], s.Row(j)[s.X.Cells-1])
	}
	return rim
}

// At returns the density of the cell that holds (x, y), and zero outside the rectangle.
func (s Surface) At(x, y float64) float64 {
	i, insideX := s.X.Cell(x)
	j, insideY := s.Y.Cell(y)
	if !insideX || !insideY {
		return 0
	}
	return s.Row(j)[i]
}

// Between is like At, but interpolates between the centres of cells.
func (s Surface) Between(x, y float64) float64 {
	if !s.Covers(x, y) {
		return 0
	}
	left, right, across := s.X.neighbours(x)
	below, above, up := s.Y.neighbours(y)
	along := func(row []float64) float64 { return row[left] + across*(row[right]-row[left]) }
	return (1-up)*along(s.Row(below)) + up*along(s.Row(above))
}

// neighbours returns the cells whose centres lie on either side of x, and how far it is from the first to the second.
func (s Span) neighbours(x float64) (first, second int, share float64) {
	position := min(max((x-s.Min)/s.Width()-0.5, 0), float64(s.Cells-1))
	first = int(position)
	return first, min(first+1, s.Cells-1), position - float64(first)
}

// Region finds the smallest region that holds a share of the surface's mass.
// It returns the density at the region's border, and its area.
func (s Surface) Region(share float64) (level, area float64) {
	total := vec.Sum(s.Z)
	// Cells under this floor hold too little between them for the region to need any.
	floor := (1 - share) * total / float64(len(s.Z))
	sorted := slices.DeleteFunc(slices.Clone(s.Z), func(z float64) bool { return z < floor })
	slices.Sort(sorted)
	missing := share * total
	for _, level = range slices.Backward(sorted) {
		area += s.CellArea()
		if missing -= level; missing <= 0 {
			break
		}
	}
	return level, area
}
