package diagnostics

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
)

// leastEBFMI is where Stan, too, warns that NUTS cannot cross the levels of energy.
const leastEBFMI = 0.3

// Trajectories are what a Hamiltonian sampler knows of its own faults.
type Trajectories struct {
	Divergences int
	// EBFMI is the least among the chains, or zero if it is unknown.
	EBFMI float64
}

// Doubts returns sentences that say why chains that agree may still be biased.
func (t Trajectories) Doubts() (doubts []string) {
	if t.Divergences > 0 {
		doubts = append(doubts, fmt.Sprintf(
			"%d of the transitions diverged, so the chains may have missed part of the posterior. Reparameterise the model, or tighten its priors.", t.Divergences))
	}
	if t.EBFMI > 0 && t.EBFMI < leastEBFMI {
		doubts = append(doubts, fmt.Sprintf(
			"E-BFMI is as low as %.2f, where %g is wanted, so NUTS may not have reached the posterior's tails. Reparameterise the model.", math.Floor(100*t.EBFMI)/100, leastEBFMI))
	}
	return doubts
}

// EBFMI returns the least, among some chains, of the energy's Bayesian fraction
// of missing information (Betancourt, 2016). It is zero if no chain's energy varies.
func EBFMI(energy Draws) (least float64) {
	for _, chain := range energy {
		jumps := 0.0
		for k := 1; k < len(chain); k++ {
			jumps += (chain[k] - chain[k-1]) * (chain[k] - chain[k-1])
		}
		if fraction := jumps / (stat.PopVariance(chain, nil) * float64(len(chain))); fraction > 0 && (least == 0 || fraction < least) {
			least = fraction
		}
	}
	return least
}
