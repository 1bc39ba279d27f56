package profile

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/profile/internal/survey"
)

// An inference is what a preset's posterior says of the map. It is a [survey.Inference].
type inference struct {
	model *Model
	// bases holds each base's density, and shares its mean share.
	bases  []models.Surface
	shares [2]float64
	// draws stand for the posterior, with equal weights.
	draws [][]float64
}

func (m *Model) infer(posterior models.Posterior) *inference {
	const draws = 256
	points, all := posterior.Points(), []int{0, 1, 2, 3, 4, 5}[:len(m.params)]
	in := &inference{model: m.clone(), draws: representatives(points, all, draws)}
	in.shares = m.shares([]float64{stat.Mean(points.Columns[0], points.Weights)})
	for j := range m.config.Bases {
		in.bases = append(in.bases, m.baseSurface(posterior, j))
	}
	return in
}

func (in *inference) Search(x, y models.Span) models.Surface {
	search := models.NewSurface(x, y)
	for j, base := range in.bases {
		for row := range y.Cells {
			ys, up := overlap(y, row, base.Y)
			for column := 0; column < x.Cells && ys.Cells > 0; column++ {
				xs, across := overlap(x, column, base.X)
				for k := range xs.Cells * ys.Cells {
					search.Row(row)[column] += in.shares[j] * across * up * base.Between(xs.Centre(k%xs.Cells), ys.Centre(k/xs.Cells))
				}
			}
		}
	}
	return search
}

// overlap cuts what one cell of a span shares with another span into pieces no wider than
// that one's cells. It returns them, with the share of the cell that each piece is.
func overlap(span models.Span, cell int, other models.Span) (pieces models.Span, share float64) {
	pieces.Min, pieces.Max = max(span.Centre(cell)-span.Width()/2, other.Min), min(span.Centre(cell)+span.Width()/2, other.Max)
	pieces.Cells = max(int(math.Ceil((pieces.Max-pieces.Min)/other.Width())), 0)
	return pieces, pieces.Width() / span.Width()
}

func (in *inference) SearchAt(x, y float64) (density float64) {
	for j, base := range in.bases {
		density += in.shares[j] * base.Between(x, y)
	}
	return density
}

func (in *inference) Extent(float64) (minX, minY, maxX, maxY float64) {
	first, last := in.bases[0], in.bases[len(in.bases)-1]
	return min(first.X.Min, last.X.Min), min(first.Y.Min, last.Y.Min), max(first.X.Max, last.X.Max), max(first.Y.Max, last.Y.Max)
}

func (in *inference) NextEvent(x, y models.Span) models.Surface {
	return in.model.eventDensity(in.draws, x, y)
}

// eventDensity returns the density of an event, averaged over some points.
func (m *Model) eventDensity(points [][]float64, x, y models.Span) models.Surface {
	surface, xs := models.NewSurface(x, y), x.Centres()
	ys, terms, distances, zeros := make([]float64, x.Cells), make([]float64, x.Cells), make([]float64, x.Cells), make([]float64, x.Cells)
	weights := make([][]float64, len(points))
	for k, point := range points {
		weights[k] = slices.Clone(m.weigh(point, m.masses(point)))
	}
	ring := m.config.Preset.Ring
	for row := range y.Cells {
		vec.Affine(ys, zeros, 0, y.Centre(row))
		for k, point := range points {
			for j, weight := range weights[k] {
				b := m.base(point, j)
				vec.Distances(distances, xs, ys, b.x, b.y)
				vec.ExpAffine(terms, distances, -ring.Decay, zeros)
				vec.DivideByGap(terms, terms, distances, b.radius, ring.Softness)
				vec.AddScaled(surface.Row(row), terms, weight/float64(len(points)))
			}
		}
		for column := range xs {
			if !m.config.observes(xs[column], ys[column]) {
				surface.Row(row)[column] = 0
			}
		}
	}
	return surface
}

// observedDistances draws, for each of many pairs of an event and a point, the base that the event
// came from, and returns the distances between them. Its draws are steps of the golden ratio.
func (in *inference) observedDistances() []float64 {
	m, ring := in.model, in.model.config.Preset.Ring
	n := m.Observations()
	distances := make([]float64, n*max(1, min(len(in.draws), 20_000/n)))
	for k := range distances {
		_, chance := math.Modf(float64(k) * math.Phi)
		point, shares := in.draws[(k/n*101+k%n)%len(in.draws)], [2]float64{}
		var from [2]float64
		for j := range m.config.Bases {
			b := m.base(point, j)
			from[j] = math.Hypot(m.events.X[k%n]-b.x, m.events.Y[k%n]-b.y)
			shares[j] = m.shares(point)[j] * ring.at(from[j], b.radius)
		}
		if distances[k] = from[0]; chance*(shares[0]+shares[1]) > shares[0] {
			distances[k] = from[1]
		}
	}
	return distances
}

// decay returns the density of an event's distance from its base, out to a reach.
func (in *inference) decay(reach float64) survey.Decay {
	const steps = 160
	decay := survey.Decay{Distance: models.Span{Max: reach, Cells: steps}.Edges()}
	curves := make([][]float64, len(in.draws))
	for k, point := range in.draws {
		curves[k] = in.model.distanceDensity(point, decay.Distance)
	}
	heights := make([]float64, len(curves))
	for i := range decay.Distance {
		for k, curve := range curves {
			heights[k] = curve[i]
		}
		slices.Sort(heights)
		tail := len(heights) / 20
		decay.Low, decay.High = append(decay.Low, heights[tail]), append(decay.High, heights[len(heights)-1-tail])
		decay.Median = append(decay.Median, heights[len(heights)/2])
	}
	return decay
}

// distanceDensity returns the density at a point of each distance between an event and its base.
func (m *Model) distanceDensity(point, distances []float64) []float64 {
	densities := make([]float64, len(distances))
	for j, weight := range m.weigh(point, m.masses(point)) {
		b := m.base(point, j)
		for i, distance := range distances {
			densities[i] += weight * m.config.Preset.at(distance, b.radius) * distance * m.config.observedAngle(b, distance)
		}
	}
	return densities
}

// observedAngle returns how many radians of a circle around a base are observed.
func (c Config) observedAngle(b base, distance float64) (angle float64) {
	if c.Edge == Plane || distance == 0 {
		return 2 * math.Pi
	}
	// In each quarter of the circle, two sides of the window each cut off one end.
	cut := func(gap float64) float64 { return math.Acos(min(gap/distance, 1)) }
	for _, across := range []float64{b.x, c.Preset.Side - b.x} {
		for _, up := range []float64{b.y, c.Preset.Side - b.y} {
			angle += max(0, math.Pi/2-cut(across)-cut(up))
		}
	}
	return angle
}
