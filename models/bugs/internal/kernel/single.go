package kernel

import (
	"math"

	"github.com/mcmc/mcmc/models/bugs/internal/target"
)

// mostEnumerated is the most values that a discrete coordinate may have for all to be tried.
const mostEnumerated = 32

// sweep updates in turn each coordinate that NUTS does not.
func (k *Kernel) sweep(tuning bool) {
	if len(k.singles) == 0 {
		return
	}
	k.state.BeginLocal()
	for _, i := range k.singles {
		if c := k.state.Coordinates[i]; i >= k.state.Continuous && c.Upper-c.Lower < mostEnumerated {
			k.enumerate(i, c)
		} else {
			k.slice(i, tuning)
		}
	}
}

// sliceJoint makes a slice step along each of the joint coordinates. Slices have no
// step size to get wrong, so they cross heavy tails that NUTS is slow in.
func (k *Kernel) sliceJoint(tuning bool) {
	k.state.BeginLocal()
	for _, i := range k.joint {
		k.slice(i, tuning)
	}
}

// enumerate draws a discrete coordinate from its full conditional.
func (k *Kernel) enumerate(i int, c target.Coordinate) {
	var room [mostEnumerated]float64
	weights, present := room[:int(c.Upper-c.Lower)+1], int(k.state.U[i]-c.Lower)
	weights[present] = k.state.Focus(i)
	for v := range weights {
		if v != present {
			weights[v] = k.state.Along(c.Lower + float64(v))
		}
	}
	if choice := target.Choose(weights, k.rng); choice == present {
		k.state.Undo()
	} else if value := c.Lower + float64(choice); value != k.state.U[i] {
		k.state.Along(value)
	}
}

// slice makes a slice-sampling step with stepping out (Neal 2003). A discrete coordinate is the whole part of a continuous one.
func (k *Kernel) slice(i int, tuning bool) {
	const mostSteps, mostShrinks, memory = 16, 200, 0.9
	c, discrete := k.state.Coordinates[i], i >= k.state.Continuous
	from, level := k.state.U[i], k.state.Focus(i)-k.rng.ExpFloat64()
	within := func(x float64) bool {
		if discrete {
			if x = math.Floor(x); x < c.Lower || x > c.Upper {
				return false
			}
		}
		return k.state.Along(x) > level
	}
	if discrete {
		from += k.rng.Float64()
	}
	width := k.widths[i]
	left := from - width*k.rng.Float64()
	right, leftward := left+width, k.rng.IntN(mostSteps)
	for steps := leftward; steps > 0 && within(left); steps-- {
		left -= width
	}
	for steps := mostSteps - 1 - leftward; steps > 0 && within(right); steps-- {
		right += width
	}
	for range mostShrinks {
		switch x := left + (right-left)*k.rng.Float64(); {
		case within(x):
			if tuning {
				k.widths[i] = memory*width + (1-memory)*3*math.Abs(x-from)
			}
			return
		case x < from:
			left = x
		default:
			right = x
		}
	}
	k.state.Undo()
}
