package activity

import (
	"math"
	"math/bits"

	"github.com/mcmc/mcmc/internal/vec"
)

// rowCount is enough for the spots of two states, and for row zero, which is never used.
const rowCount = 2*(MaxBases+maxSites) + 1

// A likelihood evaluates states for one goroutine. It keeps each spot's kernel
// at the places as a row, so that a move pays only for the spots that it changes.
type likelihood struct {
	*places
	// rows[i] times heights[i] is a density, of which the window holds masses[i].
	rows            [rowCount][]float64
	heights, masses [rowCount]float64
	// roundX and roundY are the places on the plane where a kernel with this stretch is round.
	stretch        point
	roundX, roundY []float64

	distances, density []float64
	sites              siteScratch
	window             *windowGauge
}

func newLikelihood(p *places, w *window) *likelihood {
	vector := func() []float64 { return make([]float64, len(p.points)) }
	l := &likelihood{places: p, stretch: point{x: math.NaN()}, roundX: vector(), roundY: vector(), distances: vector(), density: vector()}
	for i := range l.rows {
		l.rows[i] = vector()
	}
	l.window = w.gauge()
	return l
}

// logDensity returns the log likelihood of a state. It gives a row to each spot that has none, and spares the set of rows to keep.
func (l *likelihood) logDensity(s *state, keep uint64) float64 {
	l.mix(s, keep)
	if !l.weighted {
		return vec.SumLog(l.density)
	}
	vec.Log(l.density, l.density)
	return vec.Dot(l.density, l.weights)
}

// logDensities returns the log density at each place, in scratch space.
func (l *likelihood) logDensities(s *state) []float64 {
	l.mix(s, 0)
	vec.Log(l.density, l.density)
	return l.density
}

// mix sets the density at each place, and returns the factor that took it from the whole frame to the plane's window.
func (l *likelihood) mix(s *state, keep uint64) (perSeen float64) {
	used, perWeight, seen := keep|s.rows()|1, s.perWeight(), 0.0
	for _, spots := range s.spots {
		for i := range spots {
			spot := &spots[i]
			if spot.row == 0 {
				spot.row = bits.TrailingZeros64(^used)
				used |= 1 << spot.row
				l.fill(spot, &s.shape)
			}
			seen += perWeight * spot.weight * l.masses[spot.row]
		}
	}
	perSeen = l.perArea / (seen + s.stray*l.window.strayMass())
	vec.Affine(l.density, l.strays, s.stray*perSeen, 0)
	for _, spots := range s.spots {
		for i := range spots {
			row := spots[i].row
			vec.AddScaled(l.density, l.rows[row], perSeen*perWeight*spots[i].weight*l.heights[row])
		}
	}
	return perSeen
}

// fill works out a spot's row.
func (l *likelihood) fill(from *spot, s *shape) {
	if s.stretch != l.stretch {
		l.stretch = s.stretch
		for i, p := range l.points {
			p = s.round(p)
			l.roundX[i], l.roundY[i] = p.x, p.y
		}
	}
	l.heights[from.row] = s.row(l.rows[from.row], l.distances, l.roundX, l.roundY, from.point, from.reach)
	l.masses[from.row] = l.window.mass(from, s)
}
