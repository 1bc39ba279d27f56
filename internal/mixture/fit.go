package mixture

import (
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// maxComponents bounds the cost of a density.
const maxComponents = 16

// A Fitter fits mixtures by expectation-maximisation, and keeps its memory from one fit to the next.
type Fitter struct {
	points Cloud
	// weights sum to their effective number, so that they count as that many points.
	weights []float64
	count   float64

	// shares holds each component's part in each point, and spreads how far out the point lies in it.
	shares, spreads, centred Cloud
	total, scratch           []float64
	memory                   []float64
}

// Fit returns a mixture for weighted points, doubling the number of components while that pays
// by Akaike's criterion. Weights are not negative and need not sum to one.
func (f *Fitter) Fit(points Cloud, weights []float64, freedom int, rng *rand.Rand) *Mixture {
	f.load(points, weights)
	mean, scatter := points.moments(f.weights, f.centred, f.scratch)
	vec.Affine(scatter, scatter, 1/f.count, 0)
	best, bestScore := f.improve([]component{newComponent(NewEllipse(mean, scatter), 1, freedom)}, 2)
	for size := 2; size <= maxComponents && 2*f.cost(size) < f.count; size *= 2 {
		candidate, score := f.improve(f.seed(size, freedom, rng), 4)
		if score <= bestScore {
			break
		}
		best, bestScore = candidate, score
	}
	return newMixture(best)
}

func (f *Fitter) load(points Cloud, weights []float64) {
	n, dim := points.n, points.dim
	f.memory = slices.Grow(f.memory[:0], (2*maxComponents+dim+3)*n)
	free := f.memory[:cap(f.memory)]
	take := func(rows int) (c Cloud) {
		c, free = Cloud{rows, n, n, free[:rows*n]}, free[rows*n:]
		return c
	}
	f.points, f.centred = points, take(dim)
	f.weights, f.total, f.scratch = take(1).data, take(1).data, take(1).data
	f.shares, f.spreads = take(maxComponents), take(maxComponents)

	sum := vec.Sum(weights)
	vec.Affine(f.weights, weights, sum/vec.Dot(weights, weights), 0)
	f.count = vec.Sum(f.weights)
}

// cost returns the number of free parameters in a mixture of some size.
func (f *Fitter) cost(size int) float64 {
	return float64(size * (f.points.dim + 1) * (f.points.dim + 2) / 2)
}

// seed spreads centres through the points as k-means++ does, and gives each the points nearest to it.
func (f *Fitter) seed(size, freedom int, rng *rand.Rand) []component {
	dim, nearest, distances := f.points.dim, f.total, f.spreads.row(0)
	// Measuring by spread alone, without correlations, keeps separated modes far apart.
	_, scatter := f.points.moments(f.weights, f.centred, f.scratch)
	for i := range dim {
		clear(scatter[i*dim : i*dim+i])
	}
	owners, odds := make([]int, f.points.n), slices.Clone(f.weights)
	for k := range size {
		centre := make([]float64, dim)
		f.points.At(centre, choose(odds, rng))
		ruler := NewEllipse(centre, scatter)
		ruler.squaredDistances(distances, f.points, f.scratch)
		for p, distance := range distances {
			if k == 0 || distance < nearest[p] {
				nearest[p], owners[p] = distance, k
			}
		}
		vec.Mul(odds, nearest, f.weights)
	}
	clear(f.shares.data[:size*f.points.n])
	for p, k := range owners {
		f.shares.row(k)[p] = f.weights[p]
	}
	return f.maximise(size, freedom, false)
}

func choose(odds []float64, rng *rand.Rand) int {
	u := rng.Float64() * vec.Sum(odds)
	for i, odd := range odds {
		if u -= odd; u < 0 {
			return i
		}
	}
	return 0
}

// improve runs some rounds of EM, and returns the result with its penalised log likelihood.
func (f *Fitter) improve(components []component, rounds int) ([]component, float64) {
	for range rounds {
		f.expect(components)
		components = f.maximise(len(components), components[0].freedom, true)
	}
	f.expect(components)
	vec.Log(f.total, f.total)
	return components, vec.Dot(f.total, f.weights) + f.count*highestPeak(components) - f.cost(len(components))
}

// expect splits each point's weight among the components.
func (f *Fitter) expect(components []component) {
	// The floor keeps a point that no component reaches from dividing zero by zero.
	const floor = 1e-290
	logScale := highestPeak(components)
	vec.Affine(f.total, f.weights, 0, floor)
	for k := range components {
		components[k].density(f.shares.row(k), f.spreads.row(k), f.points, logScale)
		vec.AddScaled(f.total, f.shares.row(k), 1)
	}
	vec.Div(f.scratch, f.weights, f.total)
	for k := range components {
		vec.Mul(f.shares.row(k), f.shares.row(k), f.scratch)
	}
}

// maximise fits each component to its share of the points, and drops those left with next to none.
// Covariances are shrunk toward their average, as if a few points more had that shape.
func (f *Fitter) maximise(size, freedom int, discountFar bool) []component {
	type part struct {
		count, precision float64
		mean, scatter    []float64
	}
	dim := f.points.dim
	parts, pooled := make([]part, 0, size), make([]float64, dim*dim)
	var count, precision float64
	for k := range size {
		share := f.shares.row(k)
		p := part{count: vec.Sum(share)}
		if !(p.count > min(0.5, f.count/float64(2*size))) && (len(parts) > 0 || k < size-1) {
			continue
		}
		if discountFar {
			vec.Div(share, share, f.spreads.row(k))
		}
		p.precision = vec.Sum(share)
		p.mean, p.scatter = f.points.moments(share, f.centred, f.scratch)
		vec.AddScaled(pooled, p.scatter, 1)
		parts, count, precision = append(parts, p), count+p.count, precision+p.precision
	}

	pseudoPoints := float64(dim)/2 + 1
	components := make([]component, len(parts))
	for k, p := range parts {
		vec.AddScaled(p.scatter, pooled, pseudoPoints/precision)
		vec.Affine(p.scatter, p.scatter, 1/(p.precision+pseudoPoints), 0)
		components[k] = newComponent(NewEllipse(p.mean, p.scatter), p.count/count, freedom)
	}
	return components
}
