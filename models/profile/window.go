package profile

import (
	"math"
	"slices"
)

// overWindow sets dst[i*len(ys)+j] to the kernel's mass over a square, for a base at (xs[i], ys[j]).
// Both lists must ascend, and stay in the square's lower half.
//
// Perpendiculars to the sides and lines to the corners cut the square into eight right
// triangles that meet at the base. Bases on a lattice share their perpendiculars.
func (m ringMass) overWindow(dst, xs, ys []float64, side float64) {
	across, up := toBothSides(xs, side), toBothSides(ys, side)
	lattice := func(k int, distances []float64) int { return min(k, len(distances)-1-k) }
	clear(dst)
	for i, height := range across {
		m.triangles(height, up, func(j int, mass float64) { dst[lattice(i, across)*len(ys)+lattice(j, up)] += mass })
	}
	for j, height := range up {
		m.triangles(height, across, func(i int, mass float64) { dst[lattice(i, across)*len(ys)+lattice(j, up)] += mass })
	}
}

// toBothSides returns the distances from some coordinates to zero and to the far side, ascending.
func toBothSides(coordinates []float64, side float64) []float64 {
	distances := append(make([]float64, 0, 2*len(coordinates)), coordinates...)
	for _, x := range slices.Backward(coordinates) {
		distances = append(distances, side-x)
	}
	return distances
}

// triangles reports the mass of right triangles that have their apex at the base and share a
// height, one for each of some ascending widths. It walks along their far side, adding
// up the mass within reach for each radian that the side subtends.
func (m ringMass) triangles(height float64, widths []float64, report func(k int, mass float64)) {
	// The four-point Gauss-Legendre rule on [0, 1].
	nodes := [...]float64{0.06943184420297371, 0.33000947820757187, 0.6699905217924281, 0.9305681557970262}
	weights := [...]float64{0.17392742256872692, 0.3260725774312731, 0.3260725774312731, 0.17392742256872692}

	kink := math.Sqrt(max(0, m.radius*m.radius-height*height))
	shortest := 0.25 / m.table.perStep
	reached, mass := 0.0, 0.0
	for k, width := range widths {
		for reached < width {
			// The integrand is smooth on the scale of the distance from the base, up to the ring.
			next := min(width, reached+shortest+0.4*max(height, reached))
			if reached < kink && kink < next {
				next = kink
			}
			for n, node := range nodes {
				along := reached + node*(next-reached)
				squared := height*height + along*along
				mass += weights[n] * (next - reached) * m.within(math.Sqrt(squared)) * height / (squared + math.SmallestNonzeroFloat64)
			}
			reached = next
		}
		report(k, mass)
	}
}
