package activity

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// NextEvent returns the density of the next event that is seen at a new address. It smooths events
// simulated from every draw, since an average of some draws' own densities has a speck for each site.
func (a *Answer) NextEvent(x, y models.Span) models.Surface {
	const events, parts, nearShare, widthPerRadius = 60_000, 1500, 0.012, 0.6
	f, window := a.model.frame, a.model.config.Window
	pooled := cells(a.simulate(events), slices.Repeat([]float64{1.0 / events}, events), 1.0/parts)
	surface := models.NewSurface(x, y)
	across, up := make([]float64, x.Cells), make([]float64, y.Cells)
	for i, p := range pooled.points {
		b := blob{f.toPlane(p), f.spread * max(widthPerRadius*pooled.radius(p, nearShare), 1e-9), pooled.weights[i]}
		if window != nil {
			b.mass /= b.shareIn(window)
		}
		left, columns := normalMasses(across, x, b.x, b.width)
		bottom, rows := normalMasses(up, y, b.y, b.width)
		for j, mass := range rows {
			vec.AddScaled(surface.Row(bottom + j)[left:][:len(columns)], columns, mass*b.mass/surface.CellArea())
		}
	}
	for k := range surface.Z {
		if window != nil && !window.Contains(x.Centre(k%x.Cells), y.Centre(k/x.Cells)) {
			surface.Z[k] = 0
		}
	}
	return surface
}

// simulate returns events in the window, as many from each draw.
func (a *Answer) simulate(n int) []point {
	const mostTries = 1000
	rng, events := rand.New(rand.NewPCG(0, 0)), make([]point, n)
	for i := range events {
		for range mostTries {
			if events[i] = a.draws[i%len(a.draws)].drawEvent(rng); a.model.frame.contains(a.model.config.Window, events[i]) {
				break
			}
		}
	}
	return events
}

// shareIn returns how much of a blob a region holds, but not so little that a node or two would blow it up.
func (b blob) shareIn(region Region) float64 {
	const nodes, least = 64, 0.1
	inside := 0.0
	for i := range nodes {
		if p := b.plus(spiral(i, nodes, func(p float64) float64 { return b.width * math.Sqrt(-2*math.Log1p(-p)) })); region.Contains(p.x, p.y) {
			inside++
		}
	}
	return max(inside/nodes, least)
}

// Distances returns what [Answer.Decay] is the density of, as the data have it: for many draws,
// the distance to each site and each event from the base that it is drawn to have come from.
func (a *Answer) Distances() (distances []float64) {
	m, rng := a.model, rand.New(rand.NewPCG(0, 0))
	work := newLikelihood(m.places, m.window)
	var s state
	for _, draw := range evenly(a.draws, 200) {
		s.copyFrom(&draw)
		perSeen := work.mix(&s, 0)
		bases, sites := s.spots[base], s.spots[site]
		record := func(from spot, to point) {
			distances = append(distances, m.frame.spread*s.shape.round(to.minus(from.point)).length())
		}
		sampled := min(m.places.addresses, 200)
		for range sampled {
			place := choose(len(m.places.points), rng.Float64()*m.places.evidence, func(i int) float64 { return m.places.weights[i] })
			chance := rng.Float64() * work.density[place] / (perSeen * s.perWeight())
			for _, b := range bases {
				if chance -= b.weight * work.heights[b.row] * work.rows[b.row][place]; chance < 0 {
					record(b, m.places.points[place])
					break
				}
			}
		}
		journeys := work.sites.journeys(&s)
		for j, one := range sites {
			if rng.IntN(m.places.addresses) >= sampled {
				continue
			}
			chances := make([]float64, len(bases))
			for k := range bases {
				chances[k] = journeys[k*len(sites)+j]
			}
			record(bases[choose(len(bases), rng.Float64()*vec.Sum(chances), func(k int) float64 { return chances[k] })], one.point)
		}
	}
	return distances
}
