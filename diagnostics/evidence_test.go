package diagnostics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

const trueLogEvidence = -12345.0

// bridgeNormals bridges a standard normal target to a normal proposal.
func bridgeNormals(rng *rand.Rand, mean, sd float64) (logEvidence, se float64, err error) {
	logRatio := func(_ int, x float64) float64 {
		z := (x - mean) / sd
		return trueLogEvidence - x*x/2 + z*z/2 + math.Log(sd)
	}
	proposed := mapped(autoregressive(rng, 1, 1500, 0), func(_ int, z float64) float64 { return logRatio(0, mean+sd*z) })
	return Bridge(mapped(autoregressive(rng, 4, 501, 0.7), logRatio), proposed[0])
}

func TestBridgeIsCalibrated(t *testing.T) {
	rng := seeded(1)
	for _, proposal := range [][2]float64{{0.5, 1.5}, {0, 0.5}, {2.5, 1}} {
		var right, biased []float64
		for range 200 {
			got, se, err := bridgeNormals(rng, proposal[0], proposal[1])
			if err != nil {
				t.Fatal(err)
			}
			right, biased = append(right, (got-trueLogEvidence)/se), append(biased, (got-trueLogEvidence+0.2)/se)
		}
		if !calibrated(right) || calibrated(biased) {
			t.Errorf("proposal %v: calibrated %v, and with a bias %v", proposal, calibrated(right), calibrated(biased))
		}
	}
}

func TestBridgeWithAProposalThatSpillsOver(t *testing.T) {
	// The target is 1 on [0, 1] and the proposal is uniform on [0, 2].
	proposed := make([]float64, 1000)
	for i := range proposed {
		proposed[i] = []float64{math.Ln2, math.Inf(-1)}[i%2]
	}
	got, se, err := Bridge(mapped(Draws{proposed}, func(int, float64) float64 { return math.Ln2 }), proposed)
	if err != nil || math.Abs(got) > 1e-9 {
		t.Errorf("got %g, %v", got, err)
	}
	near(t, "se", se, math.Sqrt(1.0/999), 1e-9)
}

func TestBridgeRefuses(t *testing.T) {
	for _, distance := range []float64{12, 100} {
		_, _, err := bridgeNormals(seeded(2), distance, 1)
		mentions(t, fmt.Sprint(err), "hardly overlaps")
	}
	x := normals(3, 100)
	_, _, err := Bridge(nil, x)
	mentions(t, fmt.Sprint(err), "too few draws")
	_, _, err = Bridge(Draws{x, make([]float64, 100)}, x)
	mentions(t, fmt.Sprint(err), "stuck")
	_, _, err = Bridge(Draws{x}, append(normals(4, 100), math.NaN()))
	mentions(t, fmt.Sprint(err), "NaN")
}

func TestWBICOfANormalMean(t *testing.T) {
	// With a flat prior the log-likelihood is -n*mu²/2, and the tempered posterior has variance log(n)/n.
	const n = 50
	variance := 1 / (n * WBICTemperature(n))
	logLik := mapped(autoregressive(seeded(5), 4, 2000, 0.5), func(_ int, z float64) float64 { return -n * variance * z * z / 2 })
	got, mcse := WBIC(logLik)
	const untempered = 0.5
	if want := math.Log(n) / 2; math.Abs(got-want) > 4*mcse || math.Abs(got-untempered) < 4*mcse {
		t.Errorf("WBIC = %g ± %g, want %g", got, mcse, want)
	}
	near(t, "temperature for one observation", WBICTemperature(1), 1, 0)
}
