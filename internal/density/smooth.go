package density

import (
	"math"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// smooth returns the sum of two histograms, blurred as widely as lets each best predict the
// other in least squares. Rules of thumb would merge modes that lie far apart.
func smooth(first, second models.Surface) models.Surface {
	const widening = 1.3
	b := blurrer{x: first.X.Cells, y: first.Y.Cells}
	blurred := make([]float64, len(first.Z))
	loss := func(width float64, from, against models.Surface) float64 {
		b.blur(blurred, from.Z, width)
		return vec.Dot(blurred, blurred) - 2*vec.Dot(blurred, against.Z)
	}
	best, least := 0.0, math.Inf(1)
	for width := 0.7; width < float64(b.x)/8; width *= widening {
		if total := loss(width, first, second) + loss(width, second, first); total < least {
			best, least = width, total
		} else if width > widening*best*1.01 {
			break
		}
	}
	vec.Add(first.Z, first.Z, second.Z)
	b.blur(first.Z, first.Z, best)
	return first
}

// A blurrer convolves a grid with a normal density, reflecting at the borders so that no mass is lost.
type blurrer struct {
	x, y           int
	kernel, padded []float64
}

func (b *blurrer) blur(dst, src []float64, width float64) {
	reach := int(4*width) + 1
	b.kernel = b.kernel[:0]
	for offset := -reach; offset <= reach; offset++ {
		b.kernel = append(b.kernel, math.Exp(-float64(offset*offset)/(2*width*width)))
	}
	vec.Affine(b.kernel, b.kernel, 1/vec.Sum(b.kernel), 0)
	for row := range b.y {
		b.along(dst[row*b.x:][:b.x], src[row*b.x:][:b.x], 1, reach)
	}
	if b.y > 1 {
		b.along(dst, dst, b.x, reach)
	}
}

// along blurs a line of items that each hold some numbers: a row of cells, or a column of rows.
func (b *blurrer) along(dst, src []float64, size, reach int) {
	b.padded = b.padded[:0]
	for k := reach - 1; k >= 0; k-- {
		b.padded = append(b.padded, src[k*size:][:size]...)
	}
	b.padded = append(b.padded, src...)
	for k := 1; k <= reach; k++ {
		b.padded = append(b.padded, src[len(src)-k*size:][:size]...)
	}
	vec.Combine(dst, b.padded, size, b.kernel, 0)
}
