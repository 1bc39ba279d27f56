package activity

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// mostDraws is how many draws an answer rests on.
const mostDraws = 8000

// An Answer is what a posterior says about a case. Places and lengths are on the plane.
// Its methods may be called from several goroutines at once.
type Answer struct {
	model *Model
	draws []state
	// blobs and doubts make up the search surface.
	blobs, doubts []blob
	columns       *blobColumns
}

// Answer reads a posterior of the model.
func (m *Model) Answer(posterior models.Posterior) *Answer { return m.answer(posterior.Points()) }

func (m *Model) answer(points models.Points) *Answer {
	if points.Weights != nil || points.Len() > mostDraws {
		points = points.Thin(mostDraws)
	}
	a := &Answer{model: m, draws: make([]state, points.Len())}
	x := make([]float64, len(points.Columns))
	for k := range a.draws {
		m.layout.decode(&a.draws[k], points.At(x, k))
	}
	a.blobs, a.doubts = a.smooth(), a.doubt()
	if m.config.Area != nil {
		a.confine()
	}
	a.columns = newBlobColumns(a.blobs)
	return a
}

// Bases returns the probability of one base, of two, and so on.
func (a *Answer) Bases() []float64 {
	return a.tally(a.model.prior.counts[base].most(), func(s *state) int { return len(s.spots[base]) - 1 })
}

// Kernels returns the probability of each of [Kernels].
func (a *Answer) Kernels() []float64 {
	return a.tally(len(Kernels()), func(s *state) int { return int(s.shape.kernel) })
}

func (a *Answer) tally(kinds int, kind func(*state) int) []float64 {
	shares := make([]float64, kinds)
	for k := range a.draws {
		shares[kind(&a.draws[k])]++
	}
	for i := range shares {
		shares[i] /= float64(len(a.draws))
	}
	return shares
}

// Decay is the density of the distance from a base to an event or site of its own, with a 90% band.
// Where the kernel is stretched, the distance is that on a plane squeezed to make it round.
type Decay struct {
	Distance, Median, Low, High []float64
}

// Decay returns the distance-decay curve.
func (a *Answer) Decay() Decay {
	const steps, ranges = 120, 4
	draws, spread := evenly(a.draws, 500), a.model.frame.spread
	var reaches []float64
	for k := range draws {
		reaches = append(reaches, draws[k].spots[base][0].reach)
	}
	slices.Sort(reaches)
	d := Decay{Distance: models.Span{Max: ranges * spread * reaches[len(reaches)/2], Cells: steps}.Edges()}

	curves := make([][]float64, len(d.Distance))
	u, profile, curve := make([]float64, len(curves)), make([]float64, len(curves)), make([]float64, len(curves))
	for k := range draws {
		s := &draws[k]
		clear(curve)
		for _, b := range s.spots[base] {
			perLength, height := s.shape.scale(b.reach * spread)
			vec.Affine(u, d.Distance, perLength, 0)
			s.shape.profile(profile, u)
			vec.AddScaled(curve, profile, 2*math.Pi*height*b.weight/totalWeight(s.spots[base]))
		}
		for i, distance := range d.Distance {
			curves[i] = append(curves[i], distance*curve[i])
		}
	}
	for _, values := range curves {
		slices.Sort(values)
		n := len(values)
		d.Low, d.Median, d.High = append(d.Low, values[n/20]), append(d.Median, values[n/2]), append(d.High, values[n-1-n/20])
	}
	return d
}

// An Origin says where one event probably came from.
type Origin struct {
	// Base is the index of the peak nearest to the event's base, or -1 if there are no peaks. Probability is the chance of that.
	Base        int
	Probability float64
	// AtSite is the chance that the event was at an activity site, and Stray that it has nothing to do with any base.
	AtSite, Stray float64
}

// Origins returns the origin of each event, with bases named after the nearest of some peaks.
func (a *Answer) Origins(x, y []float64) []Origin {
	m, draws := a.model, evenly(a.draws, 1000)
	work := newLikelihood(m.places, m.window)
	vector := func() []float64 { return make([]float64, len(m.places.points)) }
	peaks, byPeak := make([]point, len(x)), make([][]float64, len(x))
	for i := range peaks {
		peaks[i], byPeak[i] = m.frame.fromPlane(point{x[i], y[i]}), vector()
	}
	atSite, stray, chance, total := vector(), vector(), vector(), vector()
	credit := func(b spot, share float64) {
		if len(peaks) > 0 {
			vec.AddScaled(byPeak[nearest(peaks, b.point)], chance, share)
		}
	}
	var s state
	for k := range draws {
		s.copyFrom(&draws[k])
		perSeen := work.mix(&s, 0)
		vec.Affine(total, work.density, float64(len(draws))/perSeen, 0)
		// attribute sets the chance that each place's events came from a source of some density.
		attribute := func(row []float64, factor float64) {
			vec.Div(chance, row, total)
			vec.Affine(chance, chance, factor, 0)
		}
		attribute(work.strays, s.stray)
		vec.Add(stray, stray, chance)
		bases, sites, journeys := s.spots[base], s.spots[site], work.sites.journeys(&s)
		for _, b := range bases {
			attribute(work.rows[b.row], b.weight*s.perWeight()*work.heights[b.row])
			credit(b, 1)
		}
		for j, one := range sites {
			attribute(work.rows[one.row], one.weight*s.perWeight()*work.heights[one.row])
			vec.Add(atSite, atSite, chance)
			all := 0.0
			for i := range bases {
				all += journeys[i*len(sites)+j]
			}
			for i, b := range bases {
				credit(b, journeys[i*len(sites)+j]/all)
			}
		}
	}
	origins := make([]Origin, len(m.x))
	for event, place := range m.places.of {
		o := Origin{Base: -1, AtSite: atSite[place], Stray: stray[place]}
		for i, chances := range byPeak {
			if i == 0 || chances[place] > o.Probability {
				o.Base, o.Probability = i, chances[place]
			}
		}
		origins[event] = o
	}
	return origins
}

func nearest(points []point, to point) (best int) {
	for i, p := range points {
		if p.minus(to).squared() < points[best].minus(to).squared() {
			best = i
		}
	}
	return best
}

// Influence returns, for each event, how far the search surface's probability moves on average when the
// event and its repeats are left out. That is the earth mover's distance, along the direction of four where
// it is greatest. The draws are reweighted in place of a new fit, which understates a very large move.
func (a *Answer) Influence() []float64 {
	m, draws := a.model, evenly(a.draws, 4000)
	work := newLikelihood(m.places, m.window)
	// changes[place][k] becomes the weight of draw k without the place, less its weight with it.
	changes := make([][]float64, len(m.places.points))
	for place := range changes {
		changes[place] = make([]float64, len(draws))
	}
	var s state
	for k := range draws {
		s.copyFrom(&draws[k])
		for place, term := range work.logDensities(&s) {
			changes[place][k] = -term * m.places.perAddress[place]
		}
	}
	for _, weights := range changes {
		vec.Affine(weights, weights, 1, -vec.Max(weights))
		vec.Exp(weights, weights)
		// Truncation (Ionides, 2008) keeps any one draw from ruling.
		limit := vec.Sum(weights) / math.Sqrt(float64(len(weights)))
		for k, w := range weights {
			weights[k] = min(w, limit)
		}
		vec.Affine(weights, weights, 1/vec.Sum(weights), -1/float64(len(weights)))
	}

	const directions = 4
	moved, bases := make([]float64, len(changes)), m.sightings(draws)
	for turn := range directions {
		direction := polar(1, float64(turn)/(2*directions))
		along := func(b sighting) float64 { return b.x*direction.x + b.y*direction.y }
		slices.SortFunc(bases, func(a, b sighting) int { return cmp.Compare(along(a), along(b)) })
		// The farthest sightings are too few to measure by.
		skipped := len(bases) / 200
		for place, change := range changes {
			carried, distance := 0.0, 0.0
			for i, b := range bases[:len(bases)-1-skipped] {
				if carried += change[b.draw] * b.share; i >= skipped {
					distance += math.Abs(carried) * (along(bases[i+1]) - along(b))
				}
			}
			moved[place] = max(moved[place], distance*m.frame.spread)
		}
	}
	influence := make([]float64, len(m.x))
	for event, place := range m.places.of {
		influence[event] = moved[place]
	}
	return influence
}
