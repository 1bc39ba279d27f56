package activity

import (
	"math"
	"math/rand/v2"
	"slices"
)

type point struct{ x, y float64 }

func (p point) plus(q point) point         { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point        { return point{p.x - q.x, p.y - q.y} }
func (p point) times(factor float64) point { return point{factor * p.x, factor * p.y} }
func (p point) squared() float64           { return p.x*p.x + p.y*p.y }
func (p point) length() float64            { return math.Sqrt(p.squared()) }

// polar returns the point at some distance, a number of turns round from the x axis.
func polar(distance, turns float64) point {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return point{distance * cos, distance * sin}
}

// spiral returns point i of n that stand for a round distribution, given the quantiles of its distance.
func spiral(i, n int, quantile func(p float64) float64) point {
	return polar(quantile((float64(i)+0.5)/float64(n)), float64(i)*(math.Phi-1))
}

// A bump is a round density with heavy tails that is cheap to evaluate: Student's t with
// two degrees of freedom. Its value is the distance from the origin that holds half of it.
type bump float64

func (b bump) density(offset point) float64 {
	squared := float64(b * b)
	sum := squared + offset.squared()
	return squared / (math.Pi * sum * sum)
}

func (b bump) quantile(p float64) float64 { return float64(b) * math.Sqrt(p/(1-p)) }

func (b bump) draw(rng *rand.Rand) point { return polar(b.quantile(rng.Float64()), rng.Float64()) }

// A frame is the events' own origin and unit. All the work is done in it, so that
// neither the user's unit nor their origin can change the answer.
type frame struct {
	centre point
	// spread is the distance from the centre that holds four fifths of the addresses.
	spread float64
}

// newFrame finds a mean that far places have no say in, of at least two distinct points.
func newFrame(points []point) frame {
	const rounds, held = 20, 0.8
	f := frame{centre: points[0], spread: math.Inf(1)}
	distances := make([]float64, len(points))
	for range rounds {
		var pull point
		total := 0.0
		for _, p := range points {
			reach := f.fromPlane(p).squared() / 4
			weight := 1 / (1 + reach*reach)
			pull, total = pull.plus(p.minus(f.centre).times(weight)), total+weight
		}
		f.centre = f.centre.plus(pull.times(1 / total))
		for i, p := range points {
			distances[i] = math.Hypot(p.x-f.centre.x, p.y-f.centre.y)
		}
		slices.Sort(distances)
		f.spread = distances[max(1, int(held*float64(len(points)-1)))]
	}
	return f
}

func (f frame) fromPlane(p point) point { return p.minus(f.centre).times(1 / f.spread) }
func (f frame) toPlane(p point) point   { return p.times(f.spread).plus(f.centre) }

// contains reports whether a region of the plane holds a point of the frame. A nil region holds all.
func (f frame) contains(r Region, p point) bool {
	p = f.toPlane(p)
	return r == nil || r.Contains(p.x, p.y)
}
