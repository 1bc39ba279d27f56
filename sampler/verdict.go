package sampler

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mcmc/mcmc/diagnostics"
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
