package fn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models/bugs/internal/dist"
)

var arrayFunctions = map[string]func(name string, shapes [][]int) (Function, error){
	"max": extreme(slices.Max[[]float64]), "min": extreme(slices.Min[[]float64]), "sd": standardDeviation,
	"sort": sorted, "order": ordering, "rank": ranks, "interp.lin": interpolation,
	"inverse": inverse, "logdet": logDeterminant,
}

func extreme(pick func([]float64) float64) func(string, [][]int) (Function, error) {
	return func(name string, shapes [][]int) (Function, error) {
		if len(shapes) == 0 {
			return nil, fmt.Errorf("%s needs at least one argument", name)
		}
		return &general{
			Info{Name: name},
			func(dst, args []float64) { dst[0] = pick(args) },
			func(dargs, ddst, dst, args []float64) {
				if i := slices.Index(args, dst[0]); i >= 0 {
					dargs[i] = ddst[0]
				}
			},
		}, nil
	}
}

func standardDeviation(name string, shapes [][]int) (Function, error) {
	if len(shapes) == 1 && dist.Size(shapes[0]) < 2 {
		return nil, fmt.Errorf("%s needs at least two numbers", name)
	}
	return &general{
		Info{Name: name},
		func(dst, args []float64) {
			n := float64(len(args))
			mean, squares := vec.Sum(args)/n, 0.0
			for _, x := range args {
				squares += (x - mean) * (x - mean)
			}
			dst[0] = math.Sqrt(squares / (n - 1))
		},
		func(dargs, ddst, dst, args []float64) {
			if n := float64(len(args)); dst[0] > 0 {
				scale := ddst[0] / ((n - 1) * dst[0])
				vec.Affine(dargs, args, scale, -scale*vec.Sum(args)/n)
			}
		},
	}, arity(name, shapes, 1)
}

// vectorShape checks that a function has one argument, a vector, and returns its shape.
func vectorShape(name string, shapes [][]int) ([]int, error) {
	if err := arity(name, shapes, 1); err != nil {
		return nil, err
	}
	if len(shapes[0]) > 1 {
		return nil, fmt.Errorf("%s takes a vector, not %s", name, dist.Describe(shapes[0]))
	}
	return shapes[0], nil
}

// ascending calls visit with each rank and the index that has it. Ties keep their order.
func ascending(x []float64, visit func(rank, index int)) {
	var room [32]int
	order := room[:0]
	for i := range x {
		order = append(order, i)
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(x[i], x[j]) })
	for rank, index := range order {
		visit(rank, index)
	}
}

func sorted(name string, shapes [][]int) (Function, error) {
	shape, err := vectorShape(name, shapes)
	return &general{
		Info{Name: name, Shape: shape},
		func(dst, args []float64) {
			copy(dst, args)
			slices.Sort(dst)
		},
		func(dargs, ddst, _, args []float64) {
			ascending(args, func(rank, index int) { dargs[index] = ddst[rank] })
		},
	}, err
}

func ordering(name string, shapes [][]int) (Function, error) {
	shape, err := vectorShape(name, shapes)
	return &general{info: Info{name, shape, true}, eval: func(dst, args []float64) {
		ascending(args, func(rank, index int) { dst[rank] = float64(index + 1) })
	}}, err
}

func ranks(name string, shapes [][]int) (Function, error) {
	shape, err := vectorShape(name, shapes)
	if len(shapes) == 2 {
		err = fmt.Errorf("%w; for the rank of one element, write r <- rank(v) and then r[i]", err)
	}
	return &general{info: Info{name, shape, true}, eval: func(dst, args []float64) {
		ascending(args, func(rank, index int) { dst[index] = float64(rank + 1) })
	}}, err
}

// interpolation is interp.lin(x, xs, ys), which is level beyond the ends.
func interpolation(name string, shapes [][]int) (Function, error) {
	if len(shapes) != 3 || len(shapes[0]) != 0 || len(shapes[1]) != 1 || !slices.Equal(shapes[1], shapes[2]) {
		return nil, fmt.Errorf("%s takes one number and two vectors of the same length", name)
	}
	n := shapes[1][0]
	// locate returns where in args the segment for x starts, and how far along it x is.
	locate := func(args []float64) (i int, along float64) {
		i, _ = slices.BinarySearch(args[1:n], args[0])
		i = max(i, 1)
		return i, (args[0] - args[i]) / (args[i+1] - args[i])
	}
	return &general{
		Info{Name: name},
		func(dst, args []float64) {
			if dst[0] = math.NaN(); slices.IsSorted(args[1 : n+1]) {
				i, along := locate(args)
				dst[0] = args[n+i] + min(max(along, 0), 1)*(args[n+i+1]-args[n+i])
			}
		},
		func(dargs, ddst, _, args []float64) {
			i, along := locate(args)
			t := min(max(along, 0), 1)
			dargs[n+i], dargs[n+i+1] = ddst[0]*(1-t), ddst[0]*t
			if t == along {
				slope := ddst[0] * (args[n+i+1] - args[n+i]) / (args[i+1] - args[i])
				dargs[0], dargs[i], dargs[i+1] = slope, -slope*(1-t), -slope*t
			}
		},
	}, nil
}
