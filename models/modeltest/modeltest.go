// Package modeltest checks that a model keeps the contract of package models.
//
// A sampler cannot tell a wrong gradient, a lost term or a race from a hard posterior. [Check] can:
//
//	if err := modeltest.Check(model); err != nil {
//		t.Fatal(err)
//	}
package modeltest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcmc/mcmc/models"
)

// Check tries a model, and each optional interface that it has, and returns every kind of fault that it finds.
//
// It does so at the given points, which must have positive density, and at a few that it finds itself.
// The same model always gives the same result. Run it under the race detector to be sure of a [models.Cloner].
func Check(model models.Model, points ...[]float64) error {
	if err := models.Validate(model.Params()); err != nil {
		return err
	}
	s := &subject{model: model, scalars: models.Scalars(model.Params()), rng: newRand(0)}
	if err := s.run("LogDensity", func() error { return s.findPoints(points) }); err != nil {
		return err
	}
	// Nothing else can be judged against a density that varies from call to call.
	if err := s.run("LogDensity", s.checkRepeatable); err != nil {
		return err
	}
	return errors.Join(
		ifIs(s, "Gradient", s.checkGradient),
		ifIs(s, "PriorGradient", s.checkPriorGradient),
		ifIs(s, "LogLikelihoods", s.checkPointwise),
		ifIs(s, "LogDensityAlong", s.checkIncremental),
		ifIs(s, "Factors", s.checkFactors),
		ifIs(s, "DrawPrior", s.checkPrior),
		ifIs(s, "Move", s.checkMove),
		ifIs(s, "Subsample", s.checkSubsample),
		ifIs(s, "Simulate", s.checkSimulate),
		ifIs(s, "Report", s.checkReport),
		ifIs(s, "NewKernel", s.checkKernel),
		ifIs(s, "Clone", s.checkClones),
	)
}

// A subject is a model with the points that it is tried at.
type subject struct {
	model   models.Model
	scalars []models.Param
	points  []point
	rng     *rand.Rand
}

// A point has positive density.
type point struct {
	x                 []float64
	prior, likelihood float64
}

func newRand(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(1, stream)) }

// ifIs runs the check of an interface, if the model has it.
func ifIs[I any](s *subject, method string, check func(I) error) error {
	model, ok := s.model.(I)
	if !ok {
		return nil
	}
	return s.run(method, func() error { return check(model) })
}

// run names the method in a check's error. It also catches a panic, and any change to the points.
func (s *subject) run(method string, check func() error) error {
	before := make([][]float64, len(s.points))
	for k, p := range s.points {
		before[k] = slices.Clone(p.x)
	}
	err := guard(check)
	for k, x := range before {
		if !slices.Equal(x, s.points[k].x) {
			s.points[k].x, err = x, errChangesPoint
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}

var errChangesPoint = errors.New("it changes the point that it is given")

func guard(check func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it panicked: %v", cause)
		}
	}()
	return check()
}

func (s *subject) faultAt(x []float64, format string, args ...any) error {
	return fmt.Errorf("at %s, %s", models.FormatPoint(s.model.Params(), x), fmt.Sprintf(format, args...))
}

// agrees returns an error unless two log densities are those of a point.
func (s *subject) agrees(p point, prior, likelihood float64) error {
	if near(prior, p.prior) && near(likelihood, p.likelihood) || math.IsInf(p.prior+p.likelihood, -1) && math.IsInf(prior+likelihood, -1) {
		return nil
	}
	return s.faultAt(p.x, "the log prior and likelihood are %.10g and %.10g, but LogDensity gave %.10g and %.10g", prior, likelihood, p.prior, p.likelihood)
}

// near allows for sums that were taken in another order.
func near(a, b float64) bool {
	return a == b || math.Abs(a-b) <= 1e-8*(1+min(math.Abs(a), math.Abs(b)))
}

// unset returns a destination that shows which elements a method left alone or added to.
func unset(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

// some returns the numbers below n in random order, or as many of them as limit allows.
func (s *subject) some(n, limit int) []int { return s.rng.Perm(n)[:min(n, limit)] }
