package kernel

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/nuts"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// place finds the chain's first position.
func (k *Kernel) place() (err error) {
	const tries = 20
	x := make([]float64, models.Dimension(k.model.Params()))
	for range tries {
		if copy(x, k.settings.Start); k.settings.Start == nil {
			if err := k.model.Start(x, k.rng); err != nil {
				return err
			}
		}
		if k.state.MoveTo(x); math.IsInf(k.state.Density(), -1) {
			err = nuts.ErrDensity
		} else if err = k.follow(); err == nil {
			k.placed = true
			return k.settle()
		}
	}
	return fmt.Errorf("cannot start from %s: %w; give other initial values", models.FormatPoint(k.model.Params(), x), err)
}

// settle takes the chain from its start to where the posterior is.
func (k *Kernel) settle() error {
	const rounds, probes, shortClimb = 16, 4, 12
	switch {
	case k.chain == nil:
	case k.state.Effects == 0 && len(k.singles) == 0 && !k.state.Centred:
		k.findPeaks()
	case k.state.Centred:
		// Any more could end deep in a funnel.
		k.climb(shortClimb / 2)
	default:
		// The other coordinates change what there is to climb, so there is no use in reaching its top.
		for round := range rounds {
			for range min(probes, k.state.Effects*probes) {
				k.state.Probe(&k.survey, k.rng)
			}
			k.state.Rescale(&k.survey)
			before := k.state.Density()
			gain := k.climb(shortClimb) - before
			if k.sweep(true); round > 1 && gain < 1+math.Sqrt(float64(len(k.joint)))/4 {
				break
			}
		}
	}
	return k.follow()
}

// A peak is a local maximum of the density.
type peak struct {
	at     []float64
	height float64
}

// findPeaks climbs from the start, from each value of the nodes that can be pinned, and from points scattered about
// the best peak so far. It keeps the peaks that may matter, and leaves the chain on the first unless that is far below another.
func (k *Kernel) findPeaks() {
	const longClimb, fewClimbs, manyClimbs, budget, negligible = 200, 6, 24, 3e7, 12
	// A model this cheap has all the climbs, whatever they find.
	const trifle = 20_000
	top := func() peak {
		height := k.climb(longClimb)
		return peak{slices.Clone(k.state.U), height}
	}
	peaks, climbs, pins := []peak{top()}, fewClimbs, k.state.Pins()
	best := peaks[0]
	for i, pin := range append(k.rng.Perm(pins), slices.Repeat([]int{-1}, manyClimbs)...) {
		if work := float64(k.evaluations) * float64(k.state.Cost()); i >= pins+climbs && work > trifle || work > budget {
			break
		}
		if copy(k.state.U, best.at); pin >= 0 {
			k.state.Pin(pin)
			k.climb(longClimb)
			k.state.Pin(-1)
		} else {
			k.scatter(i)
		}
		found := top()
		if found.height > best.height-negligible && !slices.ContainsFunc(peaks, func(p peak) bool { return k.alike(p, found) }) {
			peaks, climbs = append(peaks, found), manyClimbs
		}
		if found.height > best.height {
			best = found
		}
	}
	peaks = slices.DeleteFunc(peaks, func(p peak) bool { return p.height < best.height-negligible })
	if len(peaks) == 0 {
		peaks = []peak{best}
	}
	for _, p := range peaks {
		k.peaks = append(k.peaks, p.at...)
	}
	copy(k.state.U, peaks[0].at)
}

// scatter moves the state at random, in turn a little, far, and to other signs, since models often cannot tell those apart.
func (k *Kernel) scatter(turn int) {
	for j, u := range k.state.U {
		switch noise := k.rng.NormFloat64(); turn % 3 {
		case 0:
			k.state.U[j] += noise
		case 1:
			k.state.U[j] += (3 + math.Abs(u)) * noise
		default:
			k.state.U[j] = math.Copysign(u, noise)
		}
	}
}

// alike reports whether two peaks are level, with no valley between them. So too are the equal peaks
// of a mixture, which differ only in their labels, of which the start chooses one set.
func (k *Kernel) alike(a, b peak) bool {
	const level, dip = 0.05, 0.5
	if gap := math.Abs(a.height - b.height); gap > dip || gap < level && k.state.Summed > 0 && k.state.Pins() == 0 {
		return gap < level
	}
	vec.Add(k.state.U, a.at, b.at)
	vec.Affine(k.state.U, k.state.U, 0.5, 0)
	return k.state.Density() > min(a.height, b.height)-dip
}

// hop proposes to move the chain by the difference between two peaks, once for each peak, and reports whether it moved.
func (k *Kernel) hop() (moved bool) {
	u := k.state.U
	if len(k.peaks) <= len(u) {
		return false
	}
	count, density := len(k.peaks)/len(u), k.state.Density()
	for range count {
		from := k.rng.IntN(count)
		to := (from + 1 + k.rng.IntN(count-1)) % count
		copy(k.saved, u)
		vec.Add(u, u, k.peaks[to*len(u):])
		vec.Sub(u, u, k.peaks[from*len(u):])
		if proposed := k.state.Density(); proposed-density > -k.rng.ExpFloat64() {
			density, moved = proposed, true
		} else {
			copy(u, k.saved)
		}
	}
	return moved
}
