package fn

import (
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models/bugs/internal/dist"
)

// side checks that a function has one argument, a square matrix, and returns its number of rows.
func side(name string, shapes [][]int) (int, error) {
	if err := arity(name, shapes, 1); err != nil {
		return 0, err
	}
	switch shape := shapes[0]; {
	case len(shape) == 0:
		return 1, nil
	case len(shape) == 2 && shape[0] == shape[1]:
		return shape[0], nil
	}
	return 0, fmt.Errorf("%s takes a square matrix, not %s", name, dist.Describe(shapes[0]))
}

// inverse takes any matrix that has one, and is quickest on those that are positive definite.
func inverse(name string, shapes [][]int) (Function, error) {
	n, err := side(name, shapes)
	if err != nil {
		return nil, err
	}
	workshop := dist.NewWorkshop(n)
	rows := &sync.Pool{New: func() any { return new(make([]float64, n)) }}
	return &general{
		Info{Name: name, Shape: shapes[0]},
		func(dst, args []float64) {
			factor, ok := workshop.Factor(args)
			defer workshop.Release(factor)
			if ok && isSymmetric(args, n) {
				factor.Inverse(dst)
			} else if math.IsNaN(0*vec.Sum(args)) || mat.NewDense(n, n, dst).Inverse(mat.NewDense(n, n, args)) != nil {
				for i := range dst {
					dst[i] = math.NaN()
				}
			}
		},
		func(dargs, ddst, dst, _ []float64) {
			work := rows.Get().(*[]float64)
			defer rows.Put(work)
			inverseAdjoint(dargs, ddst, dst, *work)
		},
	}, nil
}

func isSymmetric(a []float64, n int) bool {
	for j := range n {
		for i := range j {
			if math.Abs(a[i+j*n]-a[j+i*n]) > 1e-12*(a[i+i*n]+a[j+j*n]) {
				return false
			}
		}
	}
	return true
}

// inverseAdjoint sets da = -B' dB B', where B is the inverse. work has room for a row.
func inverseAdjoint(da, db, b, work []float64) {
	n := len(work)
	for j := range n {
		for k := range n {
			work[k] = -b[j+k*n]
		}
		column := da[j*n : (j+1)*n]
		vec.Combine(column, db, n, work, 0)
		for i := range n {
			work[i] = vec.Dot(b[i*n:(i+1)*n], column)
		}
		copy(column, work)
	}
}

func logDeterminant(name string, shapes [][]int) (Function, error) {
	n, err := side(name, shapes)
	workshop := dist.NewWorkshop(n)
	return &general{
		Info{Name: name},
		func(dst, args []float64) {
			factor, ok := workshop.Factor(args)
			defer workshop.Release(factor)
			if dst[0] = math.NaN(); ok {
				dst[0] = factor.LogDet()
			}
		},
		func(dargs, ddst, _, args []float64) {
			factor, ok := workshop.Factor(args)
			defer workshop.Release(factor)
			if ok {
				factor.Inverse(dargs)
				vec.Affine(dargs, dargs, ddst[0], 0)
			}
		},
	}, err
}
