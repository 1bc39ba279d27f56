package density

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
)

// posteriorOf makes 4 chains of 2,000 independent draws for each parameter.
func posteriorOf(params []models.Param, draw ...func(*rand.Rand) float64) models.Posterior {
	rng, draws := rand.New(rand.NewPCG(1, 1)), make([]diagnostics.Draws, len(params))
	for i := range draws {
		values := make([]float64, 8000)
		for k := range values {
			values[k] = draw[i](rng)
		}
		draws[i] = slices.Collect(slices.Chunk(values, 2000))
	}
	return FromDraws(params, draws, diagnostics.SummariseAll(draws))
}

func TestDensitiesKeepModesApartAndReachTheirBounds(t *testing.T) {
	normal := distuv.UnitNormal.Prob
	densities := []func(float64) float64{
		func(x float64) float64 { return (normal(x) + normal(x-40)) / 2 },
		func(x float64) float64 { return 2 * normal(x) },
	}
	posterior := posteriorOf([]models.Param{models.Real("x"), models.Positive("y")},
		func(rng *rand.Rand) float64 { return rng.NormFloat64() + 40*float64(rng.IntN(2)) },
		func(rng *rand.Rand) float64 { return math.Abs(rng.NormFloat64()) })
	for i, density := range densities {
		curve, variation := posterior.Marginal(i), 0.0
		for k, x := range curve.X {
			variation += math.Abs(curve.Y[k]-density(x)) * (curve.X[1] - curve.X[0]) / 2
		}
		if !(variation < 0.04) {
			t.Errorf("marginal %d is off by %.3f in total variation", i, variation)
		}
	}
	peaks := slices.DeleteFunc(posterior.Joint(0, 1).Peaks(), func(p models.Peak) bool { return p.Share < 0.001 })
	if len(peaks) != 2 || math.Abs(peaks[0].Share-0.5) > 0.025 || math.Abs(math.Abs(peaks[0].X-peaks[1].X)-40) > 0.5 {
		t.Errorf("peaks %+v", peaks)
	}
}

func TestDiscreteAndConstantDraws(t *testing.T) {
	posterior := posteriorOf([]models.Param{models.Integer("k", 0, 9), models.Real("c")},
		func(rng *rand.Rand) float64 { return float64(3 * rng.IntN(2)) },
		func(*rand.Rand) float64 { return 7 })
	if curve := posterior.Marginal(0); !slices.Equal(curve.X, []float64{0, 3}) || math.Abs(curve.Y[0]-0.5) > 0.025 {
		t.Errorf("got %+v", curve)
	}
	if curve := posterior.Marginal(1); slices.ContainsFunc(curve.Y, math.IsNaN) || posterior.Quantile(1, 0.3) != 7 {
		t.Errorf("got %+v", curve)
	}
}
