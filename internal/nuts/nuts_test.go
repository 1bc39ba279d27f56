package nuts

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/mcmc/mcmc/internal/vec"
)

type targetFunc func(dst, u []float64) float64

func (f targetFunc) Gradient(dst, u []float64) Density { return Density{Log: f(dst, u)} }

// scaled is a product of normals whose standard deviations run from 1e-3 to 1e3.
func scaled(dim int) (targetFunc, []float64) {
	sds, precisions := make([]float64, dim), make([]float64, dim)
	for i := range sds {
		sds[i] = math.Pow(10, 6*(float64(i)+0.5)/float64(dim)-3)
		precisions[i] = -1 / (sds[i] * sds[i])
	}
	return func(dst, u []float64) float64 {
		vec.Mul(dst, u, precisions)
		return vec.Dot(dst, u) / 2
	}, sds
}

// equicorrelated is a normal with unit variances and the same correlation between all coordinates.
func equicorrelated(rho float64) targetFunc {
	return func(dst, u []float64) float64 {
		vec.Affine(dst, u, -1/(1-rho), rho*vec.Sum(u)/(1-rho)/(1+rho*float64(len(u)-1)))
		return vec.Dot(dst, u) / 2
	}
}

// logGamma is a product of the logarithms of Gamma(2, 1) variates.
func logGamma(dst, u []float64) float64 {
	vec.Exp(dst, u)
	density := 2*vec.Sum(u) - vec.Sum(dst)
	vec.Affine(dst, dst, -1, 2)
	return density
}

func placed(t *testing.T, target Target, dim int, rng *rand.Rand) *Chain {
	t.Helper()
	c, u := New(target, dim, Settings{}, rng), make([]float64, dim)
	for i := range u {
		u[i] = 4*rng.Float64() - 2
	}
	if err := c.MoveTo(u); err != nil {
		t.Fatal(err)
	}
	return c
}

func warm(c *Chain) (leapfrogs int) {
	for done := false; !done; {
		var stats Stats
		stats, done = c.Warm()
		leapfrogs += stats.Leapfrogs
	}
	return leapfrogs
}

// zScore returns how many standard errors, by batch means, a mean is from what is wanted.
func zScore(values []float64, want float64) float64 {
	const batches = 40
	var sum, squares float64
	for batch := range slices.Chunk(values, len(values)/batches) {
		gap := vec.Sum(batch)/float64(len(batch)) - want
		sum, squares = sum+gap, squares+gap*gap
	}
	return sum / math.Sqrt((squares-sum*sum/batches)*batches/(batches-1))
}

func TestAdaptsAndSamples(t *testing.T) {
	square := func(sd float64) func(float64) float64 { return func(u float64) float64 { return u * u / sd / sd } }
	one, oneSD := scaled(1)
	many, manySD := scaled(1000)
	for _, test := range []struct {
		name   string
		target targetFunc
		dim    int
		// moment of the first coordinate has expectation want.
		moment       func(float64) float64
		want         float64
		diagonal     bool
		mostPerDraw  int
		mostInWarmup int
	}{
		{"one normal", one, 1, square(oneSD[0]), 1, true, 4, 2000},
		{"badly scaled", many, 1000, square(manySD[0]), 1, true, 16, 12_000},
		{"ridge", equicorrelated(0.99999), 2, square(1), 1, false, 5, 6000},
		{"dense", equicorrelated(0.99), 30, square(1), 1, false, 10, 12_000},
		{"low rank", equicorrelated(0.9), 500, square(1), 1, false, 32, 30_000},
		{"skewed", logGamma, 3, math.Exp, 2, true, 8, 4000},
		{"skewed, with few draws for its size", logGamma, 300, math.Exp, 2, true, 20, 12_000},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := placed(t, test.target, test.dim, rand.New(rand.NewPCG(1, 2)))
			inWarmup, leapfrogs, accept := warm(c), 0, 0.0
			values := make([]float64, 4000)
			for i := range values {
				stats := c.Step()
				values[i], leapfrogs, accept = test.moment(c.Position()[0]), leapfrogs+stats.Leapfrogs, accept+stats.Accept
			}
			t.Logf("%s: %d leapfrogs in warm-up, %.1f a draw, acceptance %.2f", c, inWarmup, float64(leapfrogs)/4000, accept/4000)
			if z := zScore(values, test.want); math.Abs(z) > 4 {
				t.Errorf("the moment is %.1f standard errors off", z)
			}
			if test.diagonal != (c.Metric.rank() == 0) || inWarmup > test.mostInWarmup || leapfrogs > test.mostPerDraw*len(values) {
				t.Error("the metric is not the one that suits the target")
			}
		})
	}
}

// Long steps give the points of a trajectory very unequal weights, which any fault in choosing among them would show.
func TestLongStepsLeaveTheTargetInvariant(t *testing.T) {
	if testing.Short() {
		t.Skip("needs long chains")
	}
	flattened := func(dst, u []float64) float64 { return 0.95 * logGamma(dst, u) }
	// The variance of the logarithm of Gamma(2, 1) is the trigamma function at 2.
	const mean, variance = 0.42278433509846713, math.Pi*math.Pi/6 - 1
	for _, step := range []float64{0.3, 0.9} {
		for i, target := range []targetFunc{logGamma, flattened} {
			c := placed(t, target, 2, rand.New(rand.NewPCG(3, 4)))
			c.StepSize = step
			values := make([]float64, 160_000)
			for i := range values {
				c.Step()
				values[i] = math.Pow(c.Position()[0]-mean, 2)
			}
			if z, wrong := zScore(values, variance), i == 1; math.Abs(z) > 4 != wrong {
				t.Errorf("with steps of %g and the wrong density %v, the variance is %.1f standard errors off", step, wrong, z)
			}
		}
	}
}

func TestInverseMetric(t *testing.T) {
	dense := placed(t, equicorrelated(0.9), 5, rand.New(rand.NewPCG(13, 14)))
	if warm(dense); !floats.EqualApprox(dense.InverseMetric()[1], []float64{0.9, 1, 0.9, 0.9, 0.9}, 0.05) {
		t.Errorf("a normal's covariance came out as %v", dense.InverseMetric())
	}

	// Too large to give in full: a variance of 9 along (0.6, 0.8, 0, ...), and then scales of 2 and 1.
	m, unit := unitMetric(maxDense+1), make([]float64, maxDense+1)
	m.Scales[0], unit[0], unit[1] = 2, 0.6, 0.8
	m.setDirections([]direction{{unit, 9}})
	if rows := m.covariance(); len(rows) != 1 || !floats.EqualApprox(rows[0][:3], []float64{4 * (1 + 8*0.36), 1 + 8*0.64, 1}, 1e-12) {
		t.Errorf("there are %d rows, and the first begins %v", len(rows), rows[0][:3])
	}
}

func TestWithinGibbs(t *testing.T) {
	const rho = 0.8
	rng, other := rand.New(rand.NewPCG(5, 6)), 0.0
	c := placed(t, targetFunc(func(dst, u []float64) float64 {
		dst[0] = -(u[0] - rho*other) / (1 - rho*rho)
		return dst[0] * (u[0] - rho*other) / 2
	}), 1, rng)
	products := make([]float64, DefaultWarmup+40_000)
	for i := range products {
		other = rho*c.Position()[0] + math.Sqrt(1-rho*rho)*rng.NormFloat64()
		if err := c.MoveTo(c.Position()); err != nil {
			t.Fatal(err)
		}
		c.Warm()
		products[i] = other * c.Position()[0]
	}
	if z := zScore(products[DefaultWarmup:], rho); math.Abs(z) > 4 {
		t.Errorf("the correlation is %.1f standard errors off", z)
	}
}

func TestResumesExactly(t *testing.T) {
	target, source := equicorrelated(0.95), rand.NewPCG(7, 8)
	whole, broken := placed(t, target, 5, rand.New(rand.NewPCG(7, 8))), placed(t, target, 5, rand.New(source))
	for i := range DefaultWarmup + 20 {
		saved, err := broken.MarshalBinary()
		broken = New(target, 5, Settings{}, rand.New(source))
		if err := errors.Join(err, broken.UnmarshalBinary(saved)); err != nil {
			t.Fatal(err)
		}
		want, _ := whole.Warm()
		if got, _ := broken.Warm(); got != want || !slices.Equal(broken.Position(), whole.Position()) {
			t.Fatalf("iteration %d gave %+v, not %+v", i, got, want)
		}
		if New(target, 4, Settings{}, nil).UnmarshalBinary(saved) == nil {
			t.Fatal("a state of another dimension was accepted")
		}
	}
}

func TestStepAllocatesNothing(t *testing.T) {
	c := placed(t, equicorrelated(0.95), 5, rand.New(rand.NewPCG(9, 10)))
	warm(c)
	if n := testing.AllocsPerRun(100, func() { c.Step(); _ = c.MoveTo(c.Position()) }); n != 0 {
		t.Errorf("a step allocates %g times", n)
	}
}

func TestFaultsAreDivergences(t *testing.T) {
	for _, fault := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		c := placed(t, targetFunc(func(dst, u []float64) float64 {
			if dst[0] = -u[0]; math.Abs(u[0]) > 2 {
				return fault
			}
			return -u[0] * u[0] / 2
		}), 1, rand.New(rand.NewPCG(11, 12)))
		if err := c.MoveTo([]float64{3}); !errors.Is(err, ErrDensity) {
			t.Errorf("moving to a density of %g gave %v", fault, err)
		}
		divergent := false
		for range 1000 {
			stats, _ := c.Warm()
			if divergent = divergent || stats.Divergent; !(math.Abs(c.Position()[0]) <= 2) {
				t.Fatalf("the chain went where the density is %g", fault)
			}
		}
		if !divergent {
			t.Errorf("a density of %g gave no divergence", fault)
		}
	}
}
