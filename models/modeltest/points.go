package modeltest

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// findPoints takes the given points, and adds some from the model's own starts, its prior, or anywhere within its bounds.
func (s *subject) findPoints(given [][]float64) error {
	const wanted, maxTries = 6, 2000
	for _, x := range given {
		if err := s.require(slices.Clone(x)); err != nil {
			return err
		}
	}
	for tries := 0; len(s.points) < len(given)+wanted && tries < maxTries; tries++ {
		if err := s.tryPoint(tries < maxTries/2); err != nil {
			return err
		}
	}
	if len(s.points) == 0 {
		return fmt.Errorf("it is -Inf at all of %d points tried; give Check a point where it is not", maxTries)
	}
	return nil
}

func (s *subject) tryPoint(trustPrior bool) error {
	x := unset(len(s.scalars))
	if starter, ok := s.model.(models.Starter); ok {
		err := starter.Start(x, s.rng)
		if err == nil {
			err = s.require(x)
		}
		if err != nil {
			return fmt.Errorf("from Start: %w", err)
		}
		return nil
	}
	if prior, ok := s.model.(models.PriorSampler); ok && trustPrior {
		prior.DrawPrior(x, s.rng)
	} else {
		s.drawAnywhere(x)
	}
	if !s.inBounds(x) {
		return nil
	}
	_, err := s.offer(x)
	return err
}

// require adds a point that must have positive density.
func (s *subject) require(x []float64) error {
	if len(x) != len(s.scalars) || !s.inBounds(x) {
		return fmt.Errorf("the point %v does not fit the parameters", x)
	}
	positive, err := s.offer(x)
	if err == nil && !positive {
		return s.faultAt(x, "the density is zero")
	}
	return err
}

// offer adds a point if its density is positive.
func (s *subject) offer(x []float64) (positive bool, err error) {
	p := s.evaluate(slices.Clone(x))
	switch sum := p.prior + p.likelihood; {
	case !slices.Equal(x, p.x):
		return false, errChangesPoint
	case math.IsInf(p.prior, -1) || math.IsInf(sum, -1):
		return false, nil
	case !vec.Finite(sum):
		return false, s.faultAt(x, "the log prior is %g and the log likelihood %g; return -Inf outside the support, or declare bounds", p.prior, p.likelihood)
	}
	s.points = append(s.points, p)
	return true, nil
}

func (s *subject) evaluate(x []float64) point {
	prior, likelihood := s.model.LogDensity(x)
	return point{x, prior, likelihood}
}

func (s *subject) drawAnywhere(x []float64) {
	for i, p := range s.scalars {
		switch z := s.rng.NormFloat64(); {
		case p.Kind == models.KindInteger:
			x[i] = p.Lower + p.Spacing()*float64(s.rng.IntN(p.Values()))
		case vec.Finite(p.Upper - p.Lower):
			x[i] = p.Lower + (p.Upper-p.Lower)/(1+math.Exp(z))
		case vec.Finite(p.Lower):
			x[i] = p.Lower + math.Exp(z)
		case vec.Finite(p.Upper):
			x[i] = p.Upper - math.Exp(z)
		default:
			x[i] = z
		}
	}
	for _, simplex := range s.simplexes(x) {
		vec.Affine(simplex, simplex, 1/vec.Sum(simplex), 0)
	}
}

func (s *subject) simplexes(x []float64) (parts [][]float64) {
	for _, p := range s.model.Params() {
		if p.Kind == models.KindSimplex {
			parts = append(parts, x[:p.Size()])
		}
		x = x[p.Size():]
	}
	return parts
}

func (s *subject) inBounds(x []float64) bool {
	for i, p := range s.scalars {
		steps := (x[i] - p.Lower) / p.Spacing()
		if !(x[i] >= p.Lower && x[i] <= p.Upper) || p.Kind == models.KindInteger && !near(steps, math.Round(steps)) {
			return false
		}
	}
	return !slices.ContainsFunc(s.simplexes(x), func(simplex []float64) bool { return !near(vec.Sum(simplex), 1) })
}

// partner returns the coordinate that must fall as coordinate i of a simplex rises, and i itself for any other.
func (s *subject) partner(i int) int {
	first := 0
	for _, p := range s.model.Params() {
		if i < first+p.Size() {
			if p.Kind == models.KindSimplex {
				return first + (i-first+1)%p.Size()
			}
			break
		}
		first += p.Size()
	}
	return i
}

// shifted returns x with coordinate i moved, or nil if that leaves the bounds.
func (s *subject) shifted(x []float64, i int, by float64) []float64 {
	x = slices.Clone(x)
	x[i] += by
	if j := s.partner(i); j != i {
		x[j] -= by
	}
	if !s.inBounds(x) {
		return nil
	}
	return x
}

// checkRepeatable visits the points in another order, through one slice, as samplers do.
func (s *subject) checkRepeatable() error {
	x := make([]float64, len(s.scalars))
	for _, p := range slices.Backward(s.points) {
		copy(x, p.x)
		again := s.evaluate(x)
		if err := s.agrees(p, again.prior, again.likelihood); err != nil {
			return errors.Join(errors.New("it depends on what was asked before"), err)
		}
	}
	return nil
}
