package gridref

import (
	"math"
	"math/rand/v2"
)

// stretchSpikes stretches the domain of each bounded parameter whose density rises without limit toward
// a bound, as Beta(0.5, 0.5) does. Evenly spaced nodes would miss much of such a spike, and two grids alike.
func (f integrand) stretchSpikes(domains []domain) error {
	const tries, near, nearer, leastPower = 8, 1e-7, 1e-11, 0.01
	return f.inParallel(1, func(int) error {
		// The other coordinates only need to be somewhere that is allowed, and the same on every run.
		r, rng, noWeights := f.newRuler(), rand.NewPCG(0, 0), make([]float64, 4)
		for i := range domains {
			d, width := &domains[i], domains[i].param.Upper-domains[i].param.Lower
			values := []float64{d.param.Lower + near*width, d.param.Lower + nearer*width, d.param.Upper - near*width, d.param.Upper - nearer*width}
			for try := 0; try < min(tries, 2*len(domains)-1) && !d.stretched && !d.discrete(); try++ {
				for j := range domains {
					r.x[j] = domains[j].somewhere(float64(rng.Uint64()) / math.MaxUint64)
				}
				// A fault this close to a bound may never be met by the grid itself.
				if r.measure(i, values, noWeights, 0) != nil {
					continue
				}
				if rise := leastPower * math.Log(near/nearer); r.masses[1]-r.masses[0] > rise || r.masses[3]-r.masses[2] > rise {
					*d = newDomain(d.param, true)
				}
			}
		}
		return nil
	})
}

// somewhere returns a value of the parameter that is a share of the way through its middling ones.
func (d *domain) somewhere(share float64) float64 {
	switch {
	case d.discrete():
		return d.param.Lower + math.Floor(share*float64(d.param.Values()-1))*d.param.Spacing()
	case !d.stretched:
		return d.param.Lower + share*(d.param.Upper-d.param.Lower)
	}
	x, _ := d.value(4*share - 2)
	return x
}

// cutOff returns the share of the mass and the variance that lies past the ends of the stretched axes, if it goes on
// falling as it does there. That is large only for mass nearer a bound than a float64 can be, or a tail with no variance.
func (p *pass) cutOff() (share float64) {
	const farOut, leastDecay = 20, 1e-3
	for i := range p.axes {
		a := &p.axes[i]
		if !a.stretched {
			continue
		}
		deviations := func(k int) float64 { return math.Abs(a.x[k]-p.means[i]) / p.sds[i] }
		height := func(k int) float64 { return p.marginals[i][k] / a.weights[k] * (1 + deviations(k)*deviations(k)) }
		beyond := func(outer, inner int, atLimit bool) float64 {
			if height(outer) == 0 || !atLimit && !(deviations(outer) > farOut) {
				return 0
			}
			return height(outer) / max(math.Log(height(inner)/height(outer))/math.Abs(a.t[inner]-a.t[outer]), leastDecay)
		}
		// Nodes that are well apart show the decay through any rounding of the density.
		last, limits, step := len(a.t)-1, a.limits(), 1+a.starts[1]/16
		share += beyond(0, step, a.intervals[0].low == limits.low) + beyond(last, last-step, a.intervals[len(a.intervals)-1].high == limits.high)
	}
	return share
}
