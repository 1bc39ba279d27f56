package spline

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

var (
	_ distuv.RandLogProber = (*Distribution)(nil)
	_ distuv.Quantiler     = (*Distribution)(nil)
	_ distuv.RandLogProber = (*Discrete)(nil)
	_ distuv.Quantiler     = (*Discrete)(nil)
)

func TestCurvesMatchReference(t *testing.T) {
	for _, want := range readReference(t).Curves {
		var points []Point
		for _, p := range slices.Backward(want.Points) {
			points = append(points, Point{p[0], p[1]})
		}
		curve := must(Fit(points, want.DF))
		for i, x := range want.X {
			near(t, fmt.Sprintf("df %g at %g", want.DF, x), curve.At(x), want.Exact[i], 1e-8*math.Abs(want.Exact[i]))
		}
	}
}

// randomPoints returns unevenly spaced points, many of them at zero so that the curve is clipped.
func randomPoints(rng *rand.Rand, n int) []Point {
	points, x := make([]Point, n), 10*rng.NormFloat64()
	for i := range points {
		x += 0.05 + rng.ExpFloat64()
		points[i] = Point{x, max(0, rng.NormFloat64()+0.5)}
	}
	points[rng.IntN(n)].Y++
	return points
}

func TestSmootherHasTheTraceAskedFor(t *testing.T) {
	rng := seeded(1)
	for range 50 {
		n := 2 + rng.IntN(40)
		for _, df := range []float64{2, 2 + rng.Float64()*float64(n-2), float64(n)} {
			s, trace := newSmoother(must(Fit(randomPoints(rng, n), 0)).knots, df), 0.0
			for i := range n {
				unit := make([]float64, n)
				unit[i] = 1
				trace += s.smooth(unit)[i]
			}
			near(t, "trace", trace, df, 1e-8)
		}
	}
}

// Smoothing leaves residuals that sum to zero, and a fit that settles as the points grow denser.
func TestHeavySmoothingOfManyPoints(t *testing.T) {
	fit := func(n int) *Curve {
		var points []Point
		for i := range n {
			x := (float64(i) + 0.5) / float64(n)
			points = append(points, Point{x, 1 + math.Sin(9*x)})
		}
		return must(Fit(points, 4))
	}
	dense, sparse, residuals := fit(MaxPoints), fit(500), 0.0
	for i, x := range dense.knots {
		residuals += dense.At(x) - dense.heights[i]
	}
	near(t, "mean residual", residuals/MaxPoints, 0, 1e-9)
	for _, x := range (interval{0, 1}).steps(10) {
		near(t, "height", dense.At(x), sparse.At(x), 1e-4)
	}
}

func TestFitNamesTheFault(t *testing.T) {
	for _, bad := range []Point{{1, 5}, {3, -1}, {math.NaN(), 1}, {3, math.Inf(1)}} {
		_, err := Fit([]Point{{1, 1}, {0, 1}, bad, {2, 1}}, 0)
		if fault, ok := errors.AsType[*PointError](err); !ok || fault.Index != 2 {
			t.Errorf("point %v: got %v", bad, err)
		}
	}
	for _, df := range []float64{-1, 1.9, 3.1, math.NaN()} {
		if _, err := Fit([]Point{{0, 1}, {1, 2}, {2, 1}}, df); !errors.Is(err, ErrDF) {
			t.Errorf("df %g: got %v", df, err)
		}
	}
	for _, n := range []int{1, MaxPoints + 1} {
		if _, err := Fit(randomPoints(seeded(1), n), 0); err == nil {
			t.Errorf("%d points were accepted", n)
		}
	}
}

func TestDistributionIsTheClippedCurveNormalised(t *testing.T) {
	rng := seeded(2)
	for range 100 {
		n := 2 + rng.IntN(9)
		curve := must(Fit(randomPoints(rng, n), min(float64(n), 2+2*rng.Float64()*float64(n))))
		d := must(NewDistribution(curve))
		first, last := curve.Range()

		const cells = 10_000
		var cdf, mean, square float64
		for i, width := 0, (last-first)/cells; i < cells; i++ {
			x := first + (float64(i)+0.5)*width
			density := max(curve.At(x), 0) / d.area
			cdf, mean, square = cdf+density*width, mean+x*density*width, square+x*x*density*width
			if i%50 == 49 {
				near(t, "density", d.Prob(x), density, 1e-10)
				near(t, "CDF", d.CDF(x+width/2), cdf, 1e-5)
			}
		}
		near(t, "area", cdf, 1, 1e-5)
		near(t, "mean", d.Mean(), mean/cdf, 1e-4)
		near(t, "sd", d.StdDev(), math.Sqrt(square/cdf-mean*mean/cdf/cdf), 1e-4)
		for _, p := range []float64{0, 1e-9, rng.Float64(), 1 - 1e-9, 1} {
			near(t, "CDF of quantile", d.CDF(d.Quantile(p)), p, 1e-12)
		}
		if !math.IsInf(d.LogProb(first-1e-9), -1) || d.Prob(last+1e-9) != 0 || d.CDF(first-1) != 0 || d.Survival(last+1) != 0 {
			t.Error("there is mass beyond the points")
		}
	}
}

func TestDrawsFollowTheDistribution(t *testing.T) {
	points := []Point{{0, 10}, {15, 100}, {40, 0}, {60, 0}, {85, 60}, {100, 0}}
	d := must(NewDistribution(must(Fit(points, 0))))
	d.Src = rand.NewPCG(3, 0)
	if !fitsCDF(20_000, d.Rand, d.CDF) {
		t.Error("the draws do not follow the CDF")
	}
	if other := must(NewDistribution(must(Fit(points, 5)))); fitsCDF(20_000, d.Rand, other.CDF) {
		t.Error("the draws also fit a different curve")
	}
}

func TestDiscrete(t *testing.T) {
	ramp := must(Fit([]Point{{0, 0}, {4, 4}}, 0))
	d := must(NewDiscrete(ramp, []float64{4, 5, -1, 0, 2, 1, 3}))
	d.Src = rand.NewPCG(4, 0)
	const n = 20_000
	shares := map[float64]float64{}
	for range n {
		shares[d.Rand()] += 1.0 / n
	}
	for x, want := range map[float64]float64{-1: 0, 0: 0, 1: 0.1, 2: 0.2, 2.5: 0, 3: 0.3, 4: 0.4, 5: 0} {
		near(t, "probability", math.Exp(d.LogProb(x)), want, 1e-15)
		near(t, "share of draws", shares[x], want, 4*math.Sqrt(want*(1-want)/n))
	}
	rng := rand.New(rand.NewPCG(5, 0))
	d.Src = rand.NewPCG(5, 0)
	for range 20 {
		near(t, "a draw from the same stream", d.Draw(rng), d.Rand(), 0)
	}
	near(t, "CDF", d.CDF(2), 0.3, 1e-15)
	near(t, "survival", d.Survival(0.5), 1, 0)
	for p, want := range map[float64]float64{0: 1, 0.1: 1, 0.11: 2, 1: 4} {
		near(t, "quantile", d.Quantile(p), want, 0)
	}
	for _, values := range [][]float64{nil, {0, 9}, {1, 1}, {1, math.NaN()}} {
		if _, err := NewDiscrete(ramp, values); err == nil {
			t.Errorf("%v was accepted", values)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, n := range []int{5, 1000, MaxPoints} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			points := randomPoints(seeded(1), n)
			for b.Loop() {
				must(Fit(points, 4))
			}
		})
	}
}
