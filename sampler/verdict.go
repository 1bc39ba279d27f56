package sampler

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
)

// judge sets the verdict. The model may have hidden coordinates, which it does not report.
func (r *Result) judge(hidden bool) {
	r.Verdict = diagnostics.Judge(r.Names, r.Draws, r.Summaries, r.Targets)
	if hidden && !slices.ContainsFunc(r.Summaries, func(s diagnostics.Summary) bool { return s.SD != 0 }) {
		// Constants cannot show that the chains have mixed, but the coordinates can.
		r.Verdict = diagnostics.Judge(r.coordinateNames(), r.Coordinates, diagnostics.SummariseAll(r.Coordinates), r.Targets)
	} else if hidden && r.LogDensity != nil {
		if rHat := diagnostics.Summarise(r.LogDensity).RHat; rHat > r.Targets.RHat {
			r.Verdict.MaxRHat = max(r.Verdict.MaxRHat, rHat)
			r.deny(fmt.Sprintf("The chains have not mixed in the log density, lp__ (R-hat %.3f, where %g is allowed), so they differ in quantities that are not reported.",
				math.Ceil(1000*rHat)/1000, r.Targets.RHat))
		}
	}
	// More draws would mend neither a draw that is not a number, nor anything that follows.
	r.Mixed = r.Verdict.Converged
	r.settled = r.Mixed || slices.ContainsFunc(r.Summaries, func(s diagnostics.Summary) bool { return math.IsNaN(s.Mean) })
	if r.Mixed && slices.ContainsFunc(r.Chains, func(a Account) bool { return a.Tailed }) {
		r.judgeTails()
	}
	r.judgeAccounts()
	// A model's own kernel, whose evaluations are not counted, may keep such values on a log scale.
	if r.Evaluations > 0 {
		r.judgeBounds()
	}
}

// judgeBounds looks for draws as near a bound as a float64 can be. If many are, then more of the mass lies nearer still.
func (r *Result) judgeBounds() {
	const most = 0.005
	for i, p := range models.Scalars(r.model.Params()) {
		if p.Kind == models.KindInteger {
			continue
		}
		// The largest element of a simplex may round to one while the others keep their digits.
		lowest, highest := p.Inside()
		crowded := func(x float64) bool { return x < lowest || x > highest && p.Kind != models.KindSimplex }
		share := 0.0
		for _, chain := range r.Coordinates[i] {
			share += float64(floats.Count(crowded, chain)) / float64(len(chain)*len(r.Coordinates[i]))
		}
		if share > most {
			r.settled = true
			r.deny(fmt.Sprintf("The posterior of %s piles up closer to a bound than numbers can show, and may be improper. Give it a prior with less weight there.", p.Name))
			return
		}
	}
}

// judgeTails looks for a chain that has had far less than its share of a tail. Jumps that miss a tail
// still mix quickly everywhere else, so R-hat and ESS hardly show it. A lesser shortfall only prolongs the run.
func (r *Result) judgeTails() {
	const tail, fewest, wanted, least = 0.02, 15, 0.4, 0.1
	// Among many coordinates, chance alone would bring some such shortfall.
	if len(r.Coordinates) > maxPopulationDimension {
		return
	}
	for i, draws := range r.Coordinates {
		pooled := slices.Sorted(slices.Values(slices.Concat(draws...)))
		edge := int(tail * float64(len(pooled)))
		for _, beyond := range []func(float64) bool{
			func(x float64) bool { return x < pooled[edge] },
			func(x float64) bool { return x > pooled[len(pooled)-1-edge] },
		} {
			counts := make([]float64, len(draws))
			for c, chain := range draws {
				counts[c] = float64(floats.Count(beyond, chain))
			}
			fair, c := floats.Sum(counts)/float64(len(counts)), floats.MinIdx(counts)
			if fair < fewest || counts[c] >= wanted*fair {
				continue
			}
			if r.settled = false; counts[c] < least*fair {
				r.Mixed = false
				r.deny(fmt.Sprintf("Chain %d has hardly been in a tail of %s that the others reach.", c+1, r.coordinateNames()[i]))
				return
			}
		}
	}
}

func (r *Result) judgeAccounts() {
	faults, firstFault, least := 0, "", math.Inf(1)
	for _, a := range r.Chains {
		r.Evaluations, r.Divergences = r.Evaluations+a.Evaluations, r.Divergences+a.Divergences
		faults, firstFault, least = faults+a.Faults, cmp.Or(firstFault, a.FirstFault), min(least, cmp.Or(a.EBFMI, least))
	}
	for _, doubt := range slices.Backward(diagnostics.Trajectories{Divergences: r.Divergences, EBFMI: least}.Doubts()) {
		r.deny(doubt)
	}
	// No length undoes a divergence, so the run goes on only long enough to give a rough answer.
	const enoughAfterDiverging = 10_000
	r.settled = r.settled || r.Divergences > 0 && r.Length >= enoughAfterDiverging
	if i := slices.IndexFunc(r.Chains, func(a Account) bool { return a.Doubt != "" }); i >= 0 {
		r.settled = true
		r.deny("In warm-up, " + r.Chains[i].Doubt + ".")
	}
	if faults > 0 {
		r.Verdict.Warnings = append(r.Verdict.Warnings, fmt.Sprintf(
			"The model gave NaN or +Inf at %d proposals, which were rejected. The first was at %s.", faults, firstFault))
	}
	if slices.ContainsFunc(r.Chains, func(a Account) bool { return a.RestartedAt > 0 }) {
		r.Verdict.Warnings = append(r.Verdict.Warnings,
			"The run was resumed without a checkpoint that fits, and warmed up again. Its draws are valid, but not those of an unbroken run.")
	}
}

// deny fails the verdict, for a reason that comes before the others.
func (r *Result) deny(reason string) {
	r.Verdict.Converged, r.Verdict.Warnings = false, slices.Insert(r.Verdict.Warnings, 0, reason)
}
