package profile

import (
	"cmp"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/internal/parallel"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// baseSurface returns the posterior density of base j.
//
// Smoothing the draws would blur it. Instead this averages the base's exact density given the
// other parameters, over draws of those. With thousands of events that is too dear, but then the
// posterior is all but normal, which smoothing suits.
func (m *Model) baseSurface(posterior models.Posterior, j int) models.Surface {
	const (
		cells, finer     = 40, 4
		mostDraws, least = 256, 16
		// budget is how many times the kernel may be taken at an event.
		budget = 60e6
	)
	xAt, yAt := m.coordinates(j)
	smoothed := posterior.Joint(xAt, yAt)
	count := min(mostDraws, int(budget)/(cells*cells*m.Observations()))
	if count < least {
		return smoothed
	}
	var others []int
	for i := range m.params {
		if i != xAt && i != yAt {
			others = append(others, i)
		}
	}
	draws := representatives(posterior.Points(), others, count)
	x, y := smoothed.X, smoothed.Y
	x.Cells, y.Cells = cells, cells
	conditionals := make([]models.Surface, len(draws))
	_ = parallel.Each(runtime.GOMAXPROCS(0), len(draws), func(k int) error { // none fails
		conditionals[k] = m.clone().conditional(draws[k], j, x, y)
		return nil
	})
	mean := models.NewSurface(x, y)
	for _, conditional := range conditionals {
		vec.AddScaled(mean.Z, conditional.Z, 1/float64(len(draws)))
	}
	return refined(mean, finer)
}

// conditional returns the density of base j, given the rest of a point, which it overwrites.
func (m *Model) conditional(point []float64, j int, x, y models.Span) models.Surface {
	xAt, yAt := m.coordinates(j)
	surface, priors, xs := models.NewSurface(x, y), make([]float64, x.Cells), x.Centres()
	for row := range y.Cells {
		point[yAt] = y.Centre(row)
		m.LogDensityAlong(priors, surface.Row(row), point, xAt, xs)
	}
	vec.Affine(surface.Z, surface.Z, 1, -vec.Max(surface.Z))
	vec.Exp(surface.Z, surface.Z)
	vec.Affine(surface.Z, surface.Z, 1/surface.Mass(), 0)
	return surface
}

// representatives returns at most count points that stand for all in some coordinates nearly as well
// as all would. It halves the points again and again across their widest coordinate, and takes
// the most central of each part, where thinning would give each mode a share that is off by chance.
func representatives(points models.Points, coordinates []int, count int) [][]float64 {
	points = points.Thin(1 << 13)
	all := make([]int, points.Len())
	for k := range all {
		all[k] = k
	}
	scales := make([]float64, len(points.Columns))
	for _, i := range coordinates {
		scales[i] = cmp.Or(stat.StdDev(points.Columns[i], nil), 1)
	}
	var chosen [][]float64
	var divide func(part []int, count int)
	divide = func(part []int, count int) {
		values, offsets := make([]float64, len(part)), make([]float64, len(part))
		widest, width := points.Columns[coordinates[0]], 0.0
		for _, i := range coordinates {
			for n, k := range part {
				values[n] = points.Columns[i][k] / scales[i]
			}
			vec.Affine(values, values, 1, -stat.Mean(values, nil))
			vec.AddProduct(offsets, values, values)
			if spread := vec.Dot(values, values); spread > width {
				widest, width = points.Columns[i], spread
			}
		}
		if count < 2 {
			chosen = append(chosen, points.At(make([]float64, len(scales)), part[max(slices.Index(offsets, vec.Min(offsets)), 0)]))
			return
		}
		slices.SortFunc(part, func(a, b int) int { return cmp.Compare(widest[a], widest[b]) })
		divide(part[:len(part)/2], count/2)
		divide(part[len(part)/2:], count/2)
	}
	divide(all, count)
	return chosen
}

// refined cuts each cell into smaller ones, by cubic interpolation of the square root, which keeps it positive.
func refined(s models.Surface, factor int) models.Surface {
	roots := models.NewSurface(s.X, s.Y)
	for i, z := range s.Z {
		roots.Z[i] = math.Sqrt(z)
	}
	fine := refinedAndTurned(refinedAndTurned(roots, factor), factor)
	vec.Mul(fine.Z, fine.Z, fine.Z)
	vec.Affine(fine.Z, fine.Z, 1/fine.Mass(), 0)
	return fine
}

// refinedAndTurned interpolates along each row, and exchanges the axes.
func refinedAndTurned(s models.Surface, factor int) models.Surface {
	turned := models.NewSurface(s.Y, models.Span{Min: s.X.Min, Max: s.X.Max, Cells: factor * s.X.Cells})
	for i := range turned.Y.Cells {
		position := (float64(i)+0.5)/float64(factor) - 0.5
		first := min(max(int(position)-1, 0), s.X.Cells-4)
		t := position - float64(first)
		lagrange := []float64{-(t - 1) * (t - 2) * (t - 3) / 6, t * (t - 2) * (t - 3) / 2, -t * (t - 1) * (t - 3) / 2, t * (t - 1) * (t - 2) / 6}
		for j := range s.Y.Cells {
			turned.Row(i)[j] = vec.Dot(lagrange, s.Row(j)[first:])
		}
	}
	return turned
}
