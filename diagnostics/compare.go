package diagnostics

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// A Candidate is a fitted model to be compared.
type Candidate struct {
	Name string
	// Pointwise is [LOO.Pointwise] or [WAIC.Pointwise]: the same kind for every candidate.
	Pointwise []float64
	// Fingerprint identifies the observations and their order, as a hash would. It is empty if unknown.
	Fingerprint string
}

// A Standing is a candidate's place in a comparison.
type Standing struct {
	Name string
	// Index is the candidate's position in the argument of [Compare].
	Index    int
	ELPD, SE float64
	// Diff is ELPD less that of the best candidate, and SEDiff its standard error, paired by observation.
	Diff, SEDiff float64
	// Weight is the candidate's share in the mixture that predicts best. It is not a probability.
	Weight float64

	// Judgement says how sure it is that the best candidate beats this one, and Reason, a clause, says why.
	// Like Deciders, they are empty for the best.
	Judgement Judgement
	Reason    string
	// Deciders are the few observations that most favour the best candidate over this one, greatest first.
	Deciders []Decider
}

// A Decider is one observation's part in a difference.
type Decider struct {
	Observation int     // counted from 0
	Diff        float64 // its term of [Standing.Diff]
}

// A Judgement says how sure a difference between two models is.
type Judgement string

// The judgements, surest first.
const (
	Clear      Judgement = "clear"
	Leaning    Judgement = "leaning"
	CannotTell Judgement = "cannot tell"
)

// Compare ranks candidates, best first. It refuses those that were not fitted to the same observations.
func Compare(candidates []Candidate) ([]Standing, error) {
	if err := checkComparable(candidates); err != nil {
		return nil, err
	}
	pointwise := make([][]float64, len(candidates))
	for i, c := range candidates {
		pointwise[i] = c.Pointwise
	}
	standings := make([]Standing, len(candidates))
	for i, weight := range stack(pointwise) {
		standings[i] = Standing{Name: candidates[i].Name, Index: i, Weight: weight}
		standings[i].ELPD, standings[i].SE = sumWithError(pointwise[i])
	}
	slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Compare(b.ELPD, a.ELPD) })

	best := pointwise[standings[0].Index]
	leads := make([]float64, len(best))
	for i := 1; i < len(standings); i++ {
		s := &standings[i]
		vec.Sub(leads, best, pointwise[s.Index])
		_, s.SEDiff = sumWithError(leads)
		s.Diff = s.ELPD - standings[0].ELPD
		s.Judgement, s.Reason = judgeLead(-s.Diff, s.SEDiff, len(leads))
		favouring := above(leads, 0)
		for _, observation := range favouring[:min(len(favouring), named)] {
			s.Deciders = append(s.Deciders, Decider{observation, -leads[observation]})
		}
	}
	return standings, nil
}

func checkComparable(candidates []Candidate) error {
	if len(candidates) < 2 {
		return errors.New("a comparison needs at least two models")
	}
	first := candidates[0]
	var known Candidate // one with a fingerprint
	for _, c := range candidates {
		if len(c.Pointwise) == 0 {
			return fmt.Errorf("%s has no pointwise log-likelihoods", c.Name)
		}
		if len(c.Pointwise) != len(first.Pointwise) {
			return fmt.Errorf("%s was fitted to %d observations and %s to %d: models can be compared only on the same data",
				first.Name, len(first.Pointwise), c.Name, len(c.Pointwise))
		}
		if i := slices.IndexFunc(c.Pointwise, func(x float64) bool { return !vec.Finite(x) }); i >= 0 {
			return fmt.Errorf("%s gives observation %d a log density of %g", c.Name, i+1, c.Pointwise[i])
		}
		if known.Fingerprint == "" {
			known = c
		} else if c.Fingerprint != "" && c.Fingerprint != known.Fingerprint {
			return fmt.Errorf("%s and %s were fitted to different observations, or to the same ones in a different order: "+
				"models can be compared only on the same data", known.Name, c.Name)
		}
	}
	return nil
}

// judgeLead follows Sivula, Magnusson, Matamoros and Vehtari, "Uncertainty in Bayesian leave-one-out
// cross-validation based model comparison": the standard error tends to be too small when the lead is under 4,
// and when there are under 100 observations.
func judgeLead(lead, se float64, observations int) (Judgement, string) {
	switch {
	case math.IsNaN(se):
		return CannotTell, "one observation gives no standard error"
	case lead <= se:
		return CannotTell, "the difference is within one standard error"
	case lead < 2:
		return CannotTell, "a difference under 2 means that the models predict almost alike"
	case lead <= 2*se:
		return Leaning, "the difference is within two standard errors"
	case lead < 4:
		return Leaning, "a difference under 4 is small, whatever its standard error"
	case observations < 10 || observations < 100 && lead <= 3*se:
		return Leaning, fmt.Sprintf("with only %d observations the standard error may be too small", observations)
	default:
		return Clear, "the difference is large, and well beyond its standard error"
	}
}
