package dist

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/mcmc/mcmc/models/spline"
)

// drawn is the density of a spline through control points: dspline(positions, heights),
// or with a third parameter, the degrees of freedom of a smoothing spline.
func drawn(shapes [][]int) (Distribution, error) {
	n := max(extent(shapes, 0), 2)
	s := continuous("dspline", Bound{-infinity, 0}, Bound{infinity, n - 1}, parameter{"positions x", finite, n}, parameter{"heights y", nonNegative, n})
	if len(shapes) > 2 {
		s.params = append(s.params, one("degrees of freedom df", rule{2, float64(n), false, "must be from 2 to the number of points"}))
	}
	sketches := &sketchbook{n: n}
	sketches.pool.New = func() any { return new([]*sketch) }
	s.joint = func(p []float64) string {
		for i := 1; i < n; i++ {
			if p[i] <= p[i-1] {
				return "the positions x must increase"
			}
		}
		if sketches.find(p).density == nil {
			return "the curve must have an area above zero"
		}
		return ""
	}
	return (&scalar{
		signature:  s,
		logDensity: func(x float64, p []float64) float64 { return sketches.find(p).density.LogProb(x) },
		gradient:   func(dp []float64, x float64, p []float64) float64 { return sketches.find(p).gradient(dp, x) },
		draw:       func(p []float64, rng *rand.Rand) float64 { return sketches.find(p).density.Draw(rng) },
		typical: func(p []float64) float64 {
			const nearHalf = 0.49 // the median of two equal humps has no density
			return sketches.find(p).density.Quantile(nearHalf)
		},
		logTails: func(x float64, p []float64) (float64, float64) {
			return fromBelow(math.Log(sketches.find(p).density.CDF(x)))
		},
		invert: func(below, _ float64, p []float64) float64 {
			return sketches.find(p).density.Quantile(min(math.Exp(below), 1))
		},
	}).bind(shapes)
}

// A sketchbook keeps the curves that were last fitted, since many nodes share one and most never change.
type sketchbook struct {
	n    int
	pool sync.Pool
}

// A sketch is the curve for some parameters.
type sketch struct {
	p []float64
	// density is nil if the curve has no area.
	density *spline.Distribution
	// nudged gives the curves with each parameter a step lower and a step higher.
	nudged func() [][2]*spline.Distribution
	n      int
}

func (b *sketchbook) find(p []float64) *sketch {
	const kept = 16
	recent := b.pool.Get().(*[]*sketch)
	defer b.pool.Put(recent)
	for _, s := range *recent {
		if slices.Equal(s.p, p) {
			return s
		}
	}
	s := &sketch{p: slices.Clone(p), n: b.n, density: fitCurve(p, b.n)}
	s.nudged = sync.OnceValue(s.nudge)
	*recent = slices.Insert((*recent)[:min(len(*recent), kept-1)], 0, s)
	return s
}

func fitCurve(p []float64, n int) *spline.Distribution {
	points := make([]spline.Point, n)
	for i := range points {
		points[i] = spline.Point{X: p[i], Y: p[n+i]}
	}
	curve, err := spline.Fit(points, sum(p[2*n:]))
	if err != nil {
		return nil
	}
	density, _ := spline.NewDistribution(curve) // nil says as much as the error
	return density
}

// step is small beside the range of the positions, the heights or the degrees of freedom.
func (s *sketch) step(i int) float64 {
	const fraction = 1e-7
	switch i / s.n {
	case 0:
		return fraction * (s.p[s.n-1] - s.p[0])
	case 1:
		return fraction * slices.Max(s.p[s.n:2*s.n])
	}
	return 1e3 * fraction
}

func (s *sketch) nudge() [][2]*spline.Distribution {
	nudged, p := make([][2]*spline.Distribution, len(s.p)), slices.Clone(s.p)
	for i := range p {
		for side, sign := range []float64{-1, 1} {
			p[i] = s.p[i] + sign*s.step(i)
			nudged[i][side] = fitCurve(p, s.n)
		}
		p[i] = s.p[i]
	}
	return nudged
}

// gradient takes differences, to one side where the other has no density.
func (s *sketch) gradient(dp []float64, x float64) float64 {
	centre := s.density.Prob(x)
	slope := func(lower, higher, step float64) float64 {
		width := 2 * step
		if lower == 0 {
			lower, width = centre, step
		}
		if higher == 0 {
			higher, width = centre, step
		}
		return (higher - lower) / (width * centre)
	}
	prob := func(d *spline.Distribution) float64 {
		if d == nil {
			return 0
		}
		return d.Prob(x)
	}
	for i, pair := range s.nudged() {
		dp[i] = slope(prob(pair[0]), prob(pair[1]), s.step(i))
	}
	h := s.step(0)
	return slope(s.density.Prob(x-h), s.density.Prob(x+h), h)
}
