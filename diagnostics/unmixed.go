package diagnostics

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// unmixed is a quantity with a high R-hat, and where each chain puts it.
type unmixed struct {
	name       string
	rHat       float64
	means, sds []float64
	switched   bool
}

func newUnmixed(name string, draws Draws, s Summary) unmixed {
	u := unmixed{name: name, rHat: s.RHat}
	standard := make([]float64, draws.length())
	for _, chain := range draws {
		vec.Affine(standard, chain, 1/s.SD, -s.Mean/s.SD)
		u.means = append(u.means, s.Mean+s.SD*centre(standard))
		u.sds = append(u.sds, s.SD*math.Sqrt(vec.Dot(standard, standard)/float64(len(chain))))
	}
	return u
}

// explainUnmixed gives each high R-hat the most specific cause that fits it.
func (j *judge) explainUnmixed() {
	if len(j.unmixed) == 0 {
		return
	}
	var switchedChains []int
	for c := 1; c < len(j.unmixed[0].means); c++ {
		if markSwitched(j.unmixed, c) {
			switchedChains = append(switchedChains, c)
		}
	}
	var unexplained []string
	worst := 0.0
	for _, u := range j.unmixed {
		if u.switched {
			j.faults.add("The labels of %s have switched between chain 1 and "+numbered("chain", switchedChains...)+
				": the chains found the same components in a different order. Running longer is unlikely to help; "+
				"order the components, or use quantities that do not depend on their labels.", u.name)
		} else if c, how := u.oddChain(); how != "" {
			j.faults.add(fmt.Sprintf("Chain %d disagrees with the others about the %s of %%s.", c+1, how), u.name)
		} else {
			unexplained, worst = append(unexplained, u.name), max(worst, u.rHat)
		}
	}
	if len(unexplained) > 0 {
		j.faults.add(fmt.Sprintf("The chains have not mixed (R-hat up to %.3f, where %g is allowed) for %%s.",
			math.Ceil(1000*worst)/1000, j.targets.RHat), unexplained...)
	}
}

// markSwitched reports whether chain c is the first chain with its labels permuted, and marks the quantities
// that moved. It matches each quantity on which the two chains are far apart to the one that took its place.
// Matches arise by chance too, so at least half of them must close into cycles.
func markSwitched(all []unmixed, c int) bool {
	const limit = 500 // matching is quadratic
	var apart []*unmixed
	for i := range all {
		if u := &all[i]; len(apart) < limit && math.Abs(u.means[0]-u.means[c]) > u.sds[0]+u.sds[c] {
			apart = append(apart, u)
		}
	}
	successor := map[*unmixed]*unmixed{}
	for _, u := range apart {
		closest := math.Abs(u.means[0]-u.means[c]) / 3
		for _, v := range apart {
			if gap := math.Abs(u.means[0] - v.means[c]); gap < min(closest, u.sds[0]+v.sds[c]) {
				successor[u], closest = v, gap
			}
		}
	}
	var cyclic []*unmixed
	for _, u := range apart {
		v := successor[u]
		for step := 0; step < len(apart) && v != nil && v != u; step++ {
			v = successor[v]
		}
		if v == u {
			cyclic = append(cyclic, u)
		}
	}
	if len(cyclic) == 0 || 2*len(cyclic) < len(apart) {
		return false
	}
	for _, u := range cyclic {
		u.switched = true
	}
	return true
}

// oddChain finds a chain that differs from all the others in "location" or in "spread", if there is one.
func (u unmixed) oddChain() (chain int, how string) {
	if len(u.means) < 3 {
		return 0, ""
	}
	if c, gap := outlier(u.means); gap > slices.Min(u.sds)/2 {
		return c, "location"
	}
	logSDs := make([]float64, len(u.sds))
	vec.Log(logSDs, u.sds)
	if c, gap := outlier(logSDs); gap > math.Log(1.5) {
		return c, "spread"
	}
	return 0, ""
}

// outlier returns the index of a value that lies much further from the rest than they lie from each other,
// and that distance. The distance is 0 if there is no such value.
func outlier(values []float64) (index int, gap float64) {
	v, last := slices.Sorted(slices.Values(values)), len(values)-1
	if gap := v[1] - v[0]; gap > 3*(v[last]-v[1]) {
		return slices.Index(values, v[0]), gap
	}
	if gap := v[last] - v[last-1]; gap > 3*(v[last-1]-v[0]) {
		return slices.Index(values, v[last]), gap
	}
	return 0, 0
}
