package diagnostics

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestEBFMIOfAnAutoregression(t *testing.T) {
	rng, energy := rand.New(rand.NewPCG(1, 1)), Draws{make([]float64, 20_000), make([]float64, 20_000)}
	for c, correlation := range []float64{0.2, 0.9} {
		for k := 1; k < len(energy[c]); k++ {
			energy[c][k] = correlation*energy[c][k-1] + rng.NormFloat64()
		}
	}
	// The fraction is 2(1 - correlation), whose standard error here is 0.006.
	if got := EBFMI(energy); math.Abs(got-0.2) > 0.025 || len(Trajectories{EBFMI: got}.Doubts()) != 1 {
		t.Errorf("got %g", got)
	}
	if doubts := (Trajectories{EBFMI: EBFMI(energy[:1])}).Doubts(); doubts != nil || EBFMI(Draws{{1, 1, 1}}) != 0 {
		t.Errorf("got %v", doubts)
	}
}
