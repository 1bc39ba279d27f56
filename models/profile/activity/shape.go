package activity

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/tphakala/simd/f64"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/mcmc/mcmc/internal/vec"
)

// A Kernel is how the density of events falls with their distance u from a spot, in the kernel's own length.
type Kernel string

// The kernels.
const (
	// Ring is exp(-u) / (softness + |u - radius|): a buffer zone or, as the radius nears zero, a sharp peak.
	Ring Kernel = "ring"
	// Normal is exp(-u²/2).
	Normal Kernel = "normal"
	// Exponential is exp(-u).
	Exponential Kernel = "exponential"
	// Cauchy is (1 + u²)^(-3/2).
	Cauchy Kernel = "cauchy"
)

// Kernels lists the kernels.
func Kernels() []Kernel { return []Kernel{Ring, Normal, Exponential, Cauchy} }

// A kernel is an index into [Kernels].
type kernel int

const (
	ring kernel = iota
	normal
	exponential
	cauchy
)

// A shape is what the kernels of all spots have in common. Sizes are given as ranges,
// the geometric mean distance of a spot's events, which mean the same under every kernel.
type shape struct {
	kernel           kernel
	radius, softness float64
	// stretch points along the kernel's long axis, at twice its angle. Its length is half the log of the axes' ratio.
	stretch point

	// The rest is set by complete. A range is typical kernel lengths, and the profile's integral is 1/height.
	typical, height float64
	cosh            float64
	sinh            point
}

func (s *shape) complete() {
	s.completeKernel()
	s.completeStretch()
}

func (s *shape) completeKernel() {
	const euler = 0.5772156649015329
	mass := 1.0
	switch s.kernel {
	case ring:
		mass, s.typical = ringMoments(s.radius, s.softness)
	case normal:
		s.typical = math.Sqrt2 * math.Exp(-euler/2)
	case exponential:
		s.typical = math.Exp(1 - euler)
	case cauchy:
		s.typical = 2
	}
	s.height = 1 / (2 * math.Pi * mass)
}

func (s *shape) completeStretch() {
	s.cosh, s.sinh = 1, point{}
	if length := s.stretch.length(); length > 0 {
		s.cosh, s.sinh = math.Cosh(length), s.stretch.times(math.Sinh(length)/length)
	}
}

// round maps the plane, keeping areas, onto one where the kernel is round. Stretched is its inverse.
func (s *shape) round(p point) point     { return p.times(s.cosh).minus(s.shear(p)) }
func (s *shape) stretched(p point) point { return p.times(s.cosh).plus(s.shear(p)) }

func (s *shape) shear(p point) point {
	return point{s.sinh.x*p.x + s.sinh.y*p.y, s.sinh.y*p.x - s.sinh.x*p.y}
}

// profile sets dst to the kernel at distances u, which it spoils.
func (s *shape) profile(dst, u []float64) {
	u = u[:len(dst)]
	switch s.kernel {
	case ring:
		vec.Affine(dst, u, -1, 0)
		vec.Exp(dst, dst)
		vec.DivideByGap(dst, dst, u, s.radius, s.softness)
	case normal:
		vec.Cubic(dst, u, 1, 0, [4]float64{2: -0.5})
		vec.Exp(dst, dst)
	case exponential:
		vec.Affine(dst, u, -1, 0)
		vec.Exp(dst, dst)
	case cauchy:
		vec.Cubic(u, u, 1, 0, [4]float64{0: 1, 2: 1})
		f64.Sqrt(dst, u)
		vec.Mul(u, u, u)
		vec.Div(dst, dst, u)
	}
}

// scale returns what turns distances into kernel lengths at some range, and what then turns the profile into a density.
func (s *shape) scale(reach float64) (perLength, height float64) {
	perLength = s.typical / reach
	return perLength, s.height * perLength * perLength
}

// row sets dst to the profile of a spot at places on the round plane, and returns what turns it into a density.
func (s *shape) row(dst, scratch, roundX, roundY []float64, centre point, reach float64) (height float64) {
	centre = s.round(centre)
	perLength, height := s.scale(reach)
	vec.Distances(scratch, roundX, roundY, centre.x, centre.y)
	vec.Affine(scratch, scratch, perLength, 0)
	s.profile(dst, scratch)
	return height
}

// draw returns an event's offset from a spot of some range.
func (s *shape) draw(reach float64, rng *rand.Rand) point {
	return s.stretched(polar(s.drawDistance(rng)*reach/s.typical, rng.Float64()))
}

func (s *shape) drawDistance(rng *rand.Rand) float64 {
	switch s.kernel {
	case normal:
		return math.Sqrt(2 * rng.ExpFloat64())
	case cauchy:
		return cauchyQuantile(rng.Float64())
	}
	for {
		u := rng.ExpFloat64() + rng.ExpFloat64()
		if s.kernel == exponential || rng.Float64()*(s.softness+math.Abs(u-s.radius)) < s.softness {
			return u
		}
	}
}

func cauchyQuantile(p float64) float64 { return math.Sqrt(p*(2-p)) / (1 - p) }

const ringNodes = 24

// legendre is the Gauss-Legendre rule on [0, 1].
var legendre = sync.OnceValues(func() (nodes, weights []float64) {
	nodes, weights = make([]float64, ringNodes), make([]float64, ringNodes)
	quad.Legendre{}.FixedLocations(nodes, weights, 0, 1)
	return nodes, weights
})

// ringMoments returns the integral of u times the ring's profile, and the geometric mean of u. On each
// side of the ring it integrates over the log of the denominator, in which the integrand is smooth.
func ringMoments(radius, softness float64) (mass, typical float64) {
	const negligibleBeyond = 22
	nodes, weights := legendre()
	sumLog := 0.0
	for _, extent := range [...]float64{-radius, negligibleBeyond} {
		span := math.Log1p(math.Abs(extent) / softness)
		for i, node := range nodes {
			if u := radius + math.Copysign(softness*(math.Exp(span*node)-1), extent); u > 0 {
				term := span * weights[i] * u * math.Exp(-u)
				mass, sumLog = mass+term, sumLog+term*math.Log(u)
			}
		}
	}
	return mass, math.Exp(sumLog / mass)
}
