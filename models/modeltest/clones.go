package modeltest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/mcmc/mcmc/models"
)

// checkClones has several goroutines ask their own copies for what one goroutine got alone.
func (s *subject) checkClones(model models.Cloner) error {
	const goroutines, rounds = 4, 100
	whole, clone := reflect.TypeOf(model), reflect.TypeOf(model.Clone())
	for method := range whole.Methods() {
		if _, ok := clone.MethodByName(method.Name); !ok {
			return fmt.Errorf("it returns a %v, which lacks the method %s", clone, method.Name)
		}
	}
	alone := make([][]float64, len(s.points))
	for k, p := range s.points {
		alone[k] = answers(s.model, p.x)
	}
	same := func(a, b float64) bool { return cmp.Compare(a, b) == 0 || near(a, b) }
	errs := make([]error, goroutines)
	var group sync.WaitGroup
	for g := range goroutines {
		group.Go(func() {
			errs[g] = guard(func() error {
				own := model.Clone()
				for round := range rounds {
					if k := (g + round) % len(s.points); !slices.EqualFunc(answers(own, s.points[k].x), alone[k], same) {
						return errors.New("copies that are used at once give other results than the model alone, so they share memory that they write, or lack some that they read")
					}
				}
				return nil
			})
		})
	}
	group.Wait()
	return cmp.Or(errs...)
}

// answers returns all the numbers that a model gives at x.
func answers(model models.Model, x []float64) []float64 {
	prior, likelihood := model.LogDensity(x)
	all := []float64{prior, likelihood}
	if m, ok := model.(models.Differentiable); ok {
		gradient := make([]float64, len(x))
		m.Gradient(gradient, x)
		all = append(all, gradient...)
	}
	if m, ok := model.(models.Pointwise); ok {
		all = append(all, terms(m, x)...)
	}
	if m, ok := model.(models.Incremental); ok {
		along := make([]float64, 2)
		m.LogDensityAlong(along[:1], along[1:], x, 0, x[:1])
		all = append(all, along...)
	}
	return all
}
