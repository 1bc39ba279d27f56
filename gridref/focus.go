package gridref

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/internal/vec"
)

// focus gathers the nodes of each interval around its mass, by rough passes that each see it better.
// It changes the domains, and returns the last pass and the number of nodes evaluated.
func (f integrand) focus(ctx context.Context, domains []domain) (rough *pass, evaluated float64, err error) {
	const maxRounds, work = 8, 2e7
	for round, moved := 0, true; moved && round < maxRounds; round++ {
		if rough, err = f.pass(ctx, domains, evenSpacings(domains, work/f.cost)); err != nil {
			return nil, 0, err
		}
		evaluated, moved = evaluated+rough.size, false
		for i, a := range rough.axes {
			if a.discrete() {
				continue
			}
			domains[i].intervals = slices.Clone(a.intervals)
			for n, was := range a.intervals {
				now := a.focused(n, rough.marginals[i])
				domains[i].intervals[n] = now
				moved = moved || !(now.width > was.width/1.5 && now.width < 1.5*was.width && math.Abs(now.focus-was.focus) < now.width/2)
			}
		}
	}
	return rough, evaluated, nil
}

// focused returns interval n, focused on some masses at the axis's nodes.
func (a axis) focused(n int, masses []float64) interval {
	from, to := a.starts[n], a.starts[n+1]
	in, masses := a.intervals[n], masses[from:to]
	if vec.Sum(masses) < 1e-200 {
		in.focus, in.width = (in.low+in.high)/2, in.high-in.low
		return in
	}
	// The fourth moment, unlike the second, makes room for a slight mode far away.
	mean := stat.Mean(a.t[from:to], masses)
	spread := math.Pow(stat.MomentAbout(4, a.t[from:to], mean, masses)/3, 0.25)
	// All the mass at one node may be anywhere in its cell.
	cell := stat.Mean(a.weights[from:to], masses)
	in.focus, in.width = mean, 1.5*max(spread, cell/3)
	return in
}
