package diagnostics

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/prose"
	"github.com/mcmc/mcmc/internal/vec"
)

// Targets are what a converged run must reach in every quantity.
type Targets struct {
	RHat float64 // the most that R-hat may be, such as 1.01
	ESS  float64 // the least that bulk and tail ESS may be, such as 400
}

// A Verdict says whether a run can be trusted.
type Verdict struct {
	Converged bool
	// Warnings are sentences that name causes. Those that deny convergence come first; a converged run may
	// have others, which only explain an undefined figure.
	Warnings []string
	// The worst figures among those that are defined, or NaN if none is. A stuck chain counts as an ESS of 0.
	MaxRHat, MinESSBulk, MinESSTail float64
}

// Judge holds quantities to the targets and names the cause of each miss. The three slices run in parallel,
// and the summaries are those of the draws.
func Judge(names []string, draws []Draws, summaries []Summary, targets Targets) Verdict {
	j := judge{targets: targets}
	j.MaxRHat, j.MinESSBulk, j.MinESSTail = math.NaN(), math.NaN(), math.NaN()
	if problem := shapeProblem(draws); problem != "" {
		j.Warnings = []string{problem}
		return j.Verdict
	}
	for i, name := range names {
		j.examine(name, draws[i], summaries[i])
	}
	if j.constants == len(names) {
		j.Warnings = []string{fmt.Sprintf("Every quantity is constant (%s), so nothing shows that the sampler moved.", prose.List(names, named))}
		return j.Verdict
	}
	j.findCopies(draws)
	j.explainUnmixed()
	if len(j.scarce) > 0 {
		j.faults.add(fmt.Sprintf("Too few effective draws (ESS as low as %.0f, where %.0f is wanted) for %%s.",
			math.Floor(j.scarcest), targets.ESS), j.scarce...)
	}
	j.Warnings = slices.Concat(j.Warnings, j.faults.sentences())
	j.Converged = len(j.Warnings) == 0
	j.Warnings = append(j.Warnings, j.notes.sentences()...)
	return j.Verdict
}

// shapeProblem says why there is nothing to judge, if that is so.
func shapeProblem(draws []Draws) string {
	if len(draws) == 0 || len(draws[0]) == 0 {
		return "There are no draws to judge."
	}
	chains, n := len(draws[0]), len(draws[0][0])
	if slices.ContainsFunc(draws, func(d Draws) bool { return len(d) != chains || d.length() != n }) {
		return "The chains differ in length, so they cannot be compared."
	}
	if n < minDraws {
		return fmt.Sprintf("There are too few draws to judge: each chain has %d and needs at least %d.", n, minDraws)
	}
	return ""
}

// A judge gathers findings, one quantity at a time.
type judge struct {
	Verdict
	targets       Targets
	faults, notes findings
	constants     int
	unmixed       []unmixed // quantities with a high R-hat
	scarce        []string  // the others with a low ESS
	scarcest      float64
}

func (j *judge) examine(name string, draws Draws, s Summary) {
	j.MaxRHat = -lower(-j.MaxRHat, -s.RHat)
	j.MinESSBulk, j.MinESSTail = lower(j.MinESSBulk, s.ESSBulk), lower(j.MinESSTail, s.ESSTail)

	ess := lower(s.ESSBulk, s.ESSTail)
	switch stuck := draws.stuck(); {
	case !vec.Finite(s.Mean):
		j.faults.add("There are infinite or NaN draws of %s in "+numbered("chain", nonFinite(draws)...)+".", name)
	case draws.constant():
		j.constants++
		j.notes.add("Every draw is the same for %s. A constant has no R-hat or ESS.", name)
	case stuck != nil:
		j.MinESSBulk, j.MinESSTail = 0, 0
		j.faults.add("The sampler is stuck in "+numbered("chain", stuck...)+", where %s never moved.", name)
	case s.RHat > j.targets.RHat:
		j.unmixed = append(j.unmixed, newUnmixed(name, draws, s))
	case ess < j.targets.ESS:
		if len(j.scarce) == 0 || ess < j.scarcest {
			j.scarcest = ess
		}
		j.scarce = append(j.scarce, name)
	case math.IsNaN(s.ESSTail):
		j.notes.add("Tail ESS is undefined for %s, as is usual for a binary or discrete quantity: "+
			"many draws share the largest value. R-hat and bulk ESS were used.", name)
	}
}

// lower returns the lower of a and b, or the one that is not NaN.
func lower(a, b float64) float64 {
	if b < a || math.IsNaN(a) {
		return b
	}
	return a
}

// nonFinite returns the chains that hold an infinite or NaN draw.
func nonFinite(draws Draws) []int {
	var chains []int
	for c, chain := range draws {
		if slices.ContainsFunc(chain, func(x float64) bool { return !vec.Finite(x) }) {
			chains = append(chains, c)
		}
	}
	return chains
}

// findCopies warns of chains that repeat another in every quantity. They agree perfectly and prove nothing.
func (j *judge) findCopies(draws []Draws) {
	copied := make([]bool, len(draws[0]))
	for a := range copied {
		if copied[a] || !slices.ContainsFunc(draws, func(d Draws) bool { return moves(d[a], busy) == busy }) {
			continue
		}
		same := []int{a}
		for b := a + 1; b < len(copied); b++ {
			if !slices.ContainsFunc(draws, func(d Draws) bool { return !slices.Equal(d[a], d[b]) }) {
				same, copied[b] = append(same, b), true
			}
		}
		if len(same) > 1 {
			j.Warnings = append(j.Warnings, fmt.Sprintf("The draws of %s are identical, so R-hat and ESS flatter them. "+
				"Each chain needs its own random numbers.", numbered("chain", same...)))
		}
	}
}

// findings groups quantities under the sentence that applies to them, in order of first use.
type findings struct {
	formats []string // each has one %s, for the names
	names   map[string][]string
}

func (f *findings) add(format string, names ...string) {
	if f.names == nil {
		f.names = map[string][]string{}
	}
	if f.names[format] == nil {
		f.formats = append(f.formats, format)
	}
	f.names[format] = append(f.names[format], names...)
}

func (f *findings) sentences() []string {
	var sentences []string
	for _, format := range f.formats {
		sentences = append(sentences, fmt.Sprintf(format, prose.List(f.names[format], named)))
	}
	return sentences
}
