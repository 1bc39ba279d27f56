package mixture

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// twoClusters has a fifth of its weight around (30, -5), and the rest in a slanted cluster at the origin.
func twoClusters(rng *rand.Rand) (Cloud, []float64) {
	cloud, weights := NewCloud(2, 2000), slices.Repeat([]float64{4, 1}, 1000)
	for k := 0; k < cloud.Len(); k += 2 {
		z := rng.NormFloat64()
		cloud.Set(k, []float64{z, 2*z + 0.1*rng.NormFloat64()})
		cloud.Set(k+1, []float64{30 + rng.NormFloat64(), -5 + rng.NormFloat64()})
	}
	return cloud, weights
}

func TestFitWeighsSeparateClusters(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	cloud, weights := twoClusters(rng)
	drawn, point, far := NewCloud(2, 20_000), make([]float64, 2), 0.0
	new(Fitter).Fit(cloud, weights, 20, rng).Draw(drawn, rng)
	for k := range drawn.Len() {
		if drawn.At(point, k); point[0] > 15 {
			far += 1 / float64(drawn.Len())
		}
	}
	if se := math.Sqrt(0.2 * 0.8 / float64(drawn.Len())); math.Abs(far-0.2) > 4*se {
		t.Errorf("the far cluster has %g of the draws, want 0.2", far)
	}
}

// Metropolis-Hastings is right only if draws follow the density that is claimed for them.
// Then any other normalised density, over that one, has a mean of one.
func TestDrawsFollowTheDensity(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	cloud, weights := twoClusters(rng)
	fit, heavy := new(Fitter).Fit(cloud, weights, 20, rng), new(Fitter).Fit(cloud, weights, 4, rng)
	miss := func(drawFrom, claimed *Mixture) float64 {
		drawn, ratios, point := NewCloud(2, 200_000), make([]float64, 200_000), make([]float64, 2)
		drawFrom.Draw(drawn, rng)
		claimed.LogDensities(ratios, drawn)
		for k := range ratios {
			drawn.At(point, k)
			other := distuv.Normal{Sigma: 0.5}.LogProb(point[0]) + distuv.Normal{Sigma: 0.05}.LogProb(point[1]-2*point[0])
			ratios[k] = math.Exp(other - ratios[k])
		}
		mean, sd := stat.MeanStdDev(ratios, nil)
		return math.Abs(mean-1) / stat.StdErr(sd, float64(len(ratios)))
	}
	for k, m := range []*Mixture{fit, fit.Defended(0.2), fit.Blend(heavy, 0.5)} {
		if z := miss(m, m); !(z < 4) {
			t.Errorf("mixture %d is off by %.1f standard errors", k, z)
		}
	}
	if z := miss(fit, fit.Defended(0.05)); z < 4 {
		t.Errorf("a wrong density is off by only %.1f standard errors", z)
	}
}

func TestPointsThatCoincideStillGiveADensity(t *testing.T) {
	rng, cloud, density := rand.New(rand.NewPCG(1, 3)), NewCloud(3, 50), make([]float64, 50)
	fit := new(Fitter).Fit(cloud, slices.Repeat([]float64{1}, 50), 8, rng)
	fit.Draw(cloud, rng)
	if fit.LogDensities(density, cloud); slices.ContainsFunc(density, func(d float64) bool { return math.IsNaN(d) || math.IsInf(d, 0) }) {
		t.Errorf("densities %v", density)
	}
}
