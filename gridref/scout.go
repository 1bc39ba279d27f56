package gridref

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
)

// A skyline holds, for each node of each axis, the greatest log mass among the grid's nodes that share it.
// Unlike a marginal it still shows a mode that the grid is far too coarse to weigh.
type skyline struct {
	inner   int
	heights [][]float64
}

func newSkyline(f integrand, axes []axis) *skyline {
	s := &skyline{inner: f.order[len(f.order)-1]}
	for _, a := range axes {
		s.heights = append(s.heights, slices.Repeat([]float64{math.Inf(-1)}, len(a.x)))
	}
	return s
}

func (s *skyline) collect(l *line) {
	top, along := math.Inf(-1), s.heights[s.inner][l.nodes[s.inner]:]
	for k, mass := range l.masses {
		if mass > along[k] {
			along[k] = mass
		}
		if mass > top {
			top = mass
		}
	}
	for i, node := range l.nodes {
		if i != s.inner && top > s.heights[i][node] {
			s.heights[i][node] = top
		}
	}
}

// scout closes in on where the mass is. Each round lays a coarse grid on the domains and keeps
// the stretches of each axis that could hold a point within depth of the highest, in logs.
// It also returns the number of nodes that it evaluated.
func (f integrand) scout(ctx context.Context, domains []domain, depth float64) ([]domain, float64, error) {
	const maxRounds, work, settled = 60, 2e7, 0.75
	evaluated, effort := 0.0, work/f.cost
	for range maxRounds {
		spacings := evenSpacings(domains, effort)
		size := gridSize(domains, spacings)
		if err := f.afford(size); err != nil {
			return nil, 0, err
		}
		evaluated += size
		axes := layAxes(domains, spacings)
		parts, err := sweep(ctx, f, axes, func() *skyline { return newSkyline(f, axes) })
		if err != nil {
			return nil, 0, err
		}
		heights := parts[0].heights
		for _, part := range parts[1:] {
			for i := range heights {
				for k, height := range part.heights[i] {
					heights[i][k] = max(heights[i][k], height)
				}
			}
		}
		if math.IsInf(slices.Max(heights[0]), -1) {
			return nil, 0, errors.New("the posterior is zero at every node of a first, coarse grid; give the parameters tighter bounds")
		}

		top, doubt := slices.Max(heights[0]), 0.0
		for i, a := range axes {
			doubt += a.shortfall(heights[i], slices.Index(heights[i], top))
		}
		changing := false
		for i, a := range axes {
			if a.discrete() {
				continue
			}
			narrower, grew := a.narrow(heights[i], top-depth-doubt, len(axes))
			domains[i] = narrower.recentred(a.x[slices.Index(heights[i], top)])
			changing = changing || grew || narrower.length() < settled*a.length() || domains[i].scale != a.scale
		}
		if !changing {
			break
		}
	}
	return domains, evaluated, unending(domains)
}

// evenSpacings shares out some number of nodes, within the least and most that are of use to a scout.
func evenSpacings(domains []domain, nodes float64) []spacing {
	const fewest = 8
	most := []int{256, 96, 32}[min(len(domains), 3)-1]
	spacings := slices.Repeat([]spacing{{midpoint, 1}}, len(domains))
	perAxis := math.Pow(nodes/gridSize(domains, spacings), 1/float64(max(1, continuous(domains))))
	least := max(fewest, 32>>(len(domains)-1))
	return slices.Repeat([]spacing{{midpoint, min(max(int(perAxis), least), most)}}, len(domains))
}

func continuous(domains []domain) (count int) {
	for _, d := range domains {
		if !d.discrete() {
			count++
		}
	}
	return count
}

// shortfall returns how far a peak near node k may rise above the nodes on this axis: an eighth of the second difference.
func (a axis) shortfall(heights []float64, k int) float64 {
	if a.discrete() {
		return 0
	}
	n := sort.SearchInts(a.starts, k+1)
	from, to := a.starts[n-1], a.starts[n]
	middle := min(max(k, from+1), to-2)
	bend := 2*heights[middle] - heights[middle-1] - heights[middle+1]
	if heights[k] < max(heights[max(k-1, from)], heights[min(k+1, to-1)]) || !(bend > 0) || math.IsInf(bend, 1) {
		return 0
	}
	return bend / 8
}

// narrow returns the stretches around the nodes that may reach a floor, out to the nearest nodes that
// may not. If one of them ends an interval, an earlier round cut too close, so it grows again.
func (a axis) narrow(heights []float64, floor float64, dimension int) (narrower domain, grew bool) {
	// A mode may hide just beside another, between nodes, so no round closes in by more than this.
	const mostZoom = 4
	// A lesser peak may be sharper than the highest, on every axis.
	mayReach := func(k int) bool { return heights[k]+float64(dimension)*a.shortfall(heights, k) >= floor }
	narrower, whole := a.domain, a.limits()
	narrower.intervals = nil
	for n, in := range a.intervals {
		from, to := a.starts[n], a.starts[n+1]
		for first := from; first < to; first++ {
			if !mayReach(first) {
				continue
			}
			last := first
			for last+1 < to && mayReach(last+1) {
				last++
			}
			room := max(1, ((to-from)/mostZoom-(last-first))/2)
			around := interval{low: a.t[max(first-room, from)], high: a.t[min(last+room, to-1)]}
			if first == from {
				around.low = max(in.low-(in.high-in.low)/4, whole.low)
			}
			if last == to-1 {
				around.high = min(in.high+(in.high-in.low)/4, whole.high)
			}
			grew, first = grew || around.low < in.low || around.high > in.high, last
			narrower.intervals = joined(narrower.intervals, around)
		}
	}
	return narrower, grew
}

// joined appends an interval to some that ascend, as one with any that it touches.
func joined(intervals []interval, next interval) []interval {
	for len(intervals) > 0 && intervals[len(intervals)-1].high >= next.low {
		last := intervals[len(intervals)-1]
		next, intervals = interval{low: min(last.low, next.low), high: max(last.high, next.high)}, intervals[:len(intervals)-1]
	}
	return append(intervals, next)
}

// recentred keeps the stretch of an unbounded parameter centred on its peak, and no wider than its domain.
func (d domain) recentred(peak float64) domain {
	if !d.free() {
		return d
	}
	low, _ := d.value(d.intervals[0].low)
	high, _ := d.value(d.intervals[len(d.intervals)-1].high)
	if high-low > d.scale && math.Abs(d.position(peak)) < 1 {
		return d
	}
	moved := d
	moved.centre, moved.scale, moved.intervals = peak, min((high-low)/4, math.Hypot(d.scale, peak-d.centre)), nil
	for _, in := range d.intervals {
		low, _ := d.value(in.low)
		high, _ := d.value(in.high)
		moved.intervals = append(moved.intervals, interval{low: moved.position(low), high: moved.position(high)})
	}
	return moved
}

// unending returns an error if mass lies as far out as a domain can reach.
func unending(domains []domain) error {
	for _, d := range domains {
		low, _ := d.value(d.intervals[0].low)
		high, _ := d.value(d.intervals[len(d.intervals)-1].high)
		if !d.bounded() && max(-low, high) > 0.99*math.Sinh(reach) {
			return fmt.Errorf("the posterior does not fall off along %s, so it may be improper; give it bounds or a proper prior", d.param.Name)
		}
	}
	return nil
}
