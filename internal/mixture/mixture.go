// Package mixture fits mixtures of Student-t densities to weighted points, for use as proposals.
package mixture

import (
	"math"
	"math/rand/v2"

	"github.com/mcmc/mcmc/internal/vec"
)

// A Mixture is a weighted sum of Student-t densities. It keeps scratch space, so one goroutine uses it at a time.
type Mixture struct {
	components []component
	scratch    [2][block]float64
	point      []float64
}

// New returns the mixture of Student-t densities on some ellipses. The weights need not sum to one.
func New(ellipses []Ellipse, weights []float64, freedom int) *Mixture {
	var components []component
	for i, e := range ellipses {
		components = append(components, newComponent(e, weights[i]/vec.Sum(weights), freedom))
	}
	return newMixture(components)
}

func newMixture(components []component) *Mixture {
	return &Mixture{components: components, point: make([]float64, len(components[0].centre))}
}

// block is how many points are measured at once.
const block = 256

type component struct {
	Ellipse
	weight float64
	// freedom is the degrees of freedom, an even number.
	freedom int
	// logPeak is the log of the weighted density at the centre.
	logPeak float64
}

func newComponent(e Ellipse, weight float64, freedom int) component {
	nu, dim := float64(freedom), float64(len(e.centre))
	top, _ := math.Lgamma((nu + dim) / 2)
	bottom, _ := math.Lgamma(nu / 2)
	return component{e, weight, freedom, math.Log(weight) + top - bottom - dim/2*math.Log(nu*math.Pi) - e.logVolume}
}

// density sets dst to the weighted density over exp(logScale), and spread to 1 + distance²/freedom.
func (c *component) density(dst, spread []float64, points Cloud, logScale float64) {
	c.squaredDistances(spread, points, dst)
	vec.Affine(spread, spread, 1/float64(c.freedom), 1)
	vec.Log(dst, spread)
	vec.Affine(dst, dst, -float64(c.freedom+points.dim)/2, c.logPeak-logScale)
	vec.Exp(dst, dst)
}

func highestPeak(components []component) float64 {
	highest := math.Inf(-1)
	for i := range components {
		highest = max(highest, components[i].logPeak)
	}
	return highest
}

// LogDensities sets dst[k] to the log density at point k.
func (m *Mixture) LogDensities(dst []float64, points Cloud) {
	logScale := highestPeak(m.components)
	for from := 0; from < points.n; from += block {
		part := points.Slice(from, min(from+block, points.n))
		sum, density, spread := dst[from:][:part.n], m.scratch[0][:part.n], m.scratch[1][:part.n]
		clear(sum)
		for i := range m.components {
			m.components[i].density(density, spread, part, logScale)
			vec.AddScaled(sum, density, 1)
		}
		vec.Log(sum, sum)
		vec.Affine(sum, sum, 1, logScale)
	}
}

// Draw fills points with independent draws.
func (m *Mixture) Draw(points Cloud, rng *rand.Rand) {
	for k := range points.n {
		c := m.pick(rng)
		c.Jitter(m.point, c.centre, 1/math.Sqrt(unitGamma(float64(c.freedom)/2, rng)), rng)
		points.Set(k, m.point)
	}
}

// Jitter sets dst to a normal draw around from, with the shape of a random component
// times scale. The choice does not depend on from, so the draw is a symmetric proposal.
func (m *Mixture) Jitter(dst, from []float64, scale float64, rng *rand.Rand) {
	m.pick(rng).Jitter(dst, from, scale, rng)
}

func (m *Mixture) pick(rng *rand.Rand) *component {
	u, i := rng.Float64(), 0
	for ; i < len(m.components)-1 && u >= m.components[i].weight; i++ {
		u -= m.components[i].weight
	}
	return &m.components[i]
}

// unitGamma draws from the gamma distribution with mean one and a shape of at least one,
// by Marsaglia and Tsang's method. gonum's would allocate a generator for each draw.
func unitGamma(shape float64, rng *rand.Rand) float64 {
	d := shape - 1.0/3
	c := 1 / math.Sqrt(9*d)
	for {
		z := rng.NormFloat64()
		v := (1 + c*z) * (1 + c*z) * (1 + c*z)
		u := rng.Float64()
		if v > 0 && (u < 1-0.0331*z*z*z*z || math.Log(u) < z*z/2+d*(1-v+math.Log(v))) {
			return d * v / shape
		}
	}
}

// Defended returns the mixture with a share of its weight moved to one wide, heavy-tailed
// component, so that no place that the target holds is proposed far too seldom.
func (m *Mixture) Defended(share float64) *Mixture {
	const freedom, widening = 4, 2
	dim := len(m.point)
	centre, covariance := make([]float64, dim), make([]float64, dim*dim)
	for _, c := range m.components {
		vec.AddScaled(centre, c.centre, c.weight)
	}
	for _, c := range m.components {
		for i := range dim {
			for j := range i + 1 {
				within := vec.Dot(c.root[j*dim:][:j+1], c.root[i*dim:])
				covariance[i*dim+j] += widening * c.weight * (within + (c.centre[i]-centre[i])*(c.centre[j]-centre[j]))
			}
		}
	}
	return m.Blend(newMixture([]component{newComponent(NewEllipse(centre, covariance), 1, freedom)}), share)
}

// Blend returns the mixture with a share of its weight given to another.
func (m *Mixture) Blend(other *Mixture, share float64) *Mixture {
	var components []component
	for _, c := range m.components {
		components = append(components, newComponent(c.Ellipse, c.weight*(1-share), c.freedom))
	}
	for _, c := range other.components {
		components = append(components, newComponent(c.Ellipse, c.weight*share, c.freedom))
	}
	return newMixture(components)
}

// WithFreedom returns the mixture with other degrees of freedom, an even number.
func (m *Mixture) WithFreedom(freedom int) *Mixture {
	var components []component
	for _, c := range m.components {
		components = append(components, newComponent(c.Ellipse, c.weight, freedom))
	}
	return newMixture(components)
}
