package survey

import (
	"math"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/models"
)

// A box is a rectangle on the plane. It is empty while its minima exceed its maxima.
type box struct{ minX, minY, maxX, maxY float64 }

func boxOf(minX, minY, maxX, maxY float64) box { return box{minX, minY, maxX, maxY} }

func around(points ...geo.Points) box {
	b := box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for _, p := range points {
		for i, x := range p.X {
			b = b.union(box{x, p.Y[i], x, p.Y[i]})
		}
	}
	return b
}

func (b box) union(other box) box {
	return box{min(b.minX, other.minX), min(b.minY, other.minY), max(b.maxX, other.maxX), max(b.maxY, other.maxY)}
}

func (b box) holds(x, y float64) bool { return b.union(box{x, y, x, y}) == b }

func (b box) middle() (x, y float64) { return (b.minX + b.maxX) / 2, (b.minY + b.maxY) / 2 }

// size returns the length of the longer side.
func (b box) size() float64 { return max(b.maxX-b.minX, b.maxY-b.minY) }

// padded returns the box with a margin on every side that is a share of its size.
func (b box) padded(share float64) box {
	room := share * b.size()
	return box{b.minX - room, b.minY - room, b.maxX + room, b.maxY + room}
}

// spans cuts the box into cells that are nearly square, with so many along its longer side.
func (b box) spans(cells int) (x, y models.Span) {
	cut := func(low, high float64) models.Span {
		return models.Span{Min: low, Max: high, Cells: max(int(math.Round(float64(cells)*(high-low)/b.size())), 32)}
	}
	return cut(b.minX, b.maxX), cut(b.minY, b.maxY)
}
