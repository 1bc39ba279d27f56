package activity

import (
	"cmp"
	"math"
	"slices"
)

// A grouping sorts items into groups, each of which stands at a point.
type grouping struct {
	points  []point
	weights []float64
	// of holds each item's group.
	of []int
}

// add starts an empty group.
func (g *grouping) add(p point) int {
	g.points, g.weights = append(g.points, p), append(g.weights, 0)
	return len(g.points) - 1
}

func (g *grouping) join(item, group int, weight float64) {
	g.of[item] = group
	g.weights[group] += weight
}

// then returns the grouping of g's items by a grouping of its groups.
func (g grouping) then(outer grouping) grouping {
	of := make([]int, len(g.of))
	for item, group := range g.of {
		of[item] = outer.of[group]
	}
	return grouping{outer.points, outer.weights, of}
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// distinct groups the events that have the same coordinates, in an order that does not depend on theirs.
func distinct(x, y []float64) grouping {
	order := indices(len(x))
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(x[a], x[b]), cmp.Compare(y[a], y[b])) })
	g := grouping{of: make([]int, len(x))}
	for k, i := range order {
		if p := (point{x[i], y[i]}); k == 0 || p != g.points[len(g.points)-1] {
			g.add(p)
		}
		g.join(i, len(g.points)-1, 1)
	}
	return g
}

// findAddresses groups the events that are at one address, give or take the error of a geocoder or a GPS.
// An address weighs one however often it recurs, except in a series so long that rounding makes events meet.
func findAddresses(x, y []float64) grouping {
	const tolerance, chanceShare = 0.01, 0.002
	g := distinct(x, y)
	if len(g.points) > 1 {
		// The longer the series, the closer its events come by chance.
		g = g.then(g.within(tolerance * neighbourhood(g.points) * min(1, 50/float64(len(g.points)))))
	}
	for i, count := range g.weights {
		g.weights[i] = min(count, max(1, chanceShare*float64(len(x))))
	}
	return g
}

// neighbourhood returns how far a typical point is from its nearest fifth of the others. Unlike
// their spread, this stays the size of a town when the points are in a few towns far apart.
func neighbourhood(points []point) float64 {
	const mostCentres, mostOthers = 100, 1000
	others := evenly(points, mostOthers)
	var radii []float64
	distances := make([]float64, len(others))
	for _, centre := range evenly(others, mostCentres) {
		for i, p := range others {
			distances[i] = math.Hypot(p.x-centre.x, p.y-centre.y)
		}
		slices.Sort(distances)
		radii = append(radii, distances[(len(others)+4)/5])
	}
	slices.Sort(radii)
	return radii[len(radii)/2]
}

// evenly returns at most n of some items, at even steps.
func evenly[T any](items []T, n int) []T {
	kept := make([]T, min(n, len(items)))
	for k := range kept {
		kept[k] = items[k*len(items)/len(kept)]
	}
	return kept
}

// within joins each of g's groups to the first that lies within some distance, and puts the joined at their mean.
func (g grouping) within(distance float64) grouping {
	joined := grouping{of: make([]int, len(g.points))}
	cells := map[point][]int{}
	cellOf := func(p point) point {
		p = p.minus(g.points[0])
		return point{math.Floor(p.x / distance), math.Floor(p.y / distance)}
	}
	for i, p := range g.points {
		cell, group := cellOf(p), len(joined.points)
		for k := range 9 {
			for _, near := range cells[cell.plus(point{float64(k%3 - 1), float64(k/3 - 1)})] {
				if near < group && p.minus(joined.points[near]).times(1/distance).squared() < 1 {
					group = near
				}
			}
		}
		if group == len(joined.points) {
			cells[cell] = append(cells[cell], joined.add(p))
		}
		joined.join(i, group, g.weights[i])
	}
	pulls := make([]point, len(joined.points))
	for i, group := range joined.of {
		pulls[group] = pulls[group].plus(g.points[i].minus(joined.points[group]).times(g.weights[i] / joined.weights[group]))
	}
	for group, pull := range pulls {
		joined.points[group] = joined.points[group].plus(pull)
	}
	return joined
}

// cells cuts weighted points at their mean, across their longer side, until no
// part of several points weighs more than a limit. Each part stands at its mean.
func cells(points []point, weights []float64, limit float64) grouping {
	g := grouping{of: make([]int, len(points))}
	var cut func(part []int)
	cut = func(part []int) {
		var mean, variance point
		total := 0.0
		for _, i := range part {
			total += weights[i]
			mean = mean.plus(points[i].minus(mean).times(weights[i] / total))
		}
		for _, i := range part {
			offset := points[i].minus(mean)
			variance = variance.plus(point{offset.x * offset.x, offset.y * offset.y}.times(weights[i]))
		}
		below := 0
		for k, i := range part {
			if p := points[i]; variance.x >= variance.y && p.x < mean.x || variance.x < variance.y && p.y < mean.y {
				part[k], part[below] = part[below], i
				below++
			}
		}
		if total > limit && below > 0 && below < len(part) {
			cut(part[:below])
			cut(part[below:])
			return
		}
		group := g.add(mean)
		for _, i := range part {
			g.join(i, group, weights[i])
		}
	}
	cut(indices(len(points)))
	return g
}
