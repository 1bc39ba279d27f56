package models

import (
	"cmp"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// A Peak is the top of one hill of a surface.
type Peak struct {
	X, Y float64
	// Share is the part of the surface's mass that the whole hill holds.
	Share float64
}

type hill struct {
	top, mass float64
	highest   int
	// joined is the higher hill that this one turned out to be part of.
	joined *hill
	// summit sums the height above the summit's rim, and that times x and y.
	summit [3]float64
}

func (h *hill) whole() *hill {
	for h.joined != nil {
		h = h.joined
	}
	return h
}

// Peaks returns the surface's hills, heaviest first. A hill stands on its own
// only if the way to a higher one drops to under half of its height.
func (s Surface) Peaks() []Peak {
	const saddle, rim, negligible = 0.5, 0.7, 1e-4
	var cells []int
	floor := negligible * vec.Max(s.Z)
	for cell, z := range s.Z {
		if z > floor {
			cells = append(cells, cell)
		}
	}
	slices.SortFunc(cells, func(a, b int) int { return cmp.Compare(s.Z[b], s.Z[a]) })

	// Lower the water: each cell that emerges joins its highest dry neighbour.
	var hills []*hill
	owners := make([]*hill, len(s.Z))
	for _, cell := range cells {
		z, i, j := s.Z[cell], cell%s.X.Cells, cell/s.X.Cells
		var owner *hill
		steepest := 0.0
		for row := max(j-1, 0); row < min(j+2, s.Y.Cells); row++ {
			for near := row*s.X.Cells + max(i-1, 0); near < row*s.X.Cells+min(i+2, s.X.Cells); near++ {
				if owners[near] == nil {
					continue
				}
				other := owners[near].whole()
				if owner != nil && other != owner && z > saddle*min(owner.top, other.top) {
					other = join(owner, other)
					owner = other
				} else if s.Z[near] > steepest {
					owner = other
				}
				steepest = max(steepest, s.Z[near])
			}
		}
		if owner == nil {
			owner = &hill{top: z, highest: cell}
			hills = append(hills, owner)
		}
		owners[cell] = owner
		owner.mass += z
		if above := z - rim*owner.top; above > 0 {
			owner.summit = [3]float64{owner.summit[0] + above, owner.summit[1] + above*s.X.Centre(i), owner.summit[2] + above*s.Y.Centre(j)}
		}
	}

	var peaks []Peak
	total := vec.Sum(s.Z)
	for _, h := range hills {
		if h.joined == nil {
			peak := Peak{h.summit[1] / h.summit[0], h.summit[2] / h.summit[0], h.mass / total}
			// The middle of a summit that curves around a hollow is no part of it.
			if s.At(peak.X, peak.Y) < rim*h.top {
				peak.X, peak.Y = s.X.Centre(h.highest%s.X.Cells), s.Y.Centre(h.highest/s.X.Cells)
			}
			peaks = append(peaks, peak)
		}
	}
	slices.SortStableFunc(peaks, func(a, b Peak) int { return cmp.Compare(b.Share, a.Share) })
	return peaks
}

// join makes the lower hill part of the higher, which it returns.
func join(a, b *hill) *hill {
	if a.top < b.top {
		a, b = b, a
	}
	a.mass, b.joined = a.mass+b.mass, a
	return a
}
