package modeltest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// checkPrior holds the draws to the log prior: if they follow it, steps of Metropolis on it leave their distribution as it was.
func (s *subject) checkPrior(model models.PriorSampler) error {
	const draws, mostCoordinates = 1500, 6
	points, err := s.drawPrior(model, draws)
	if err != nil {
		return err
	}
	for _, i := range s.some(len(s.scalars), mostCoordinates) {
		_, width := locate(points, i)
		step := func(x []float64) ([]float64, float64) {
			by := width * s.rng.NormFloat64()
			if p := s.scalars[i]; p.Kind == models.KindInteger {
				by = p.Spacing() * math.Round(by/p.Spacing()+s.rng.NormFloat64())
			}
			return s.shifted(x, i, by), 0
		}
		if s.drifts(points, s.metropolis(points, step), i) {
			return fmt.Errorf("its draws of %s do not follow the log prior of LogDensity", s.scalars[i].Name)
		}
	}
	return nil
}

func (s *subject) drawPrior(model models.PriorSampler, n int) (points []point, err error) {
	for range n {
		x := unset(len(s.scalars))
		if model.DrawPrior(x, s.rng); slices.ContainsFunc(x, math.IsNaN) {
			return nil, s.faultAt(x, "which it drew, a value is NaN or unset")
		}
		if s.inBounds(x) {
			points = append(points, s.evaluate(x))
		}
	}
	// A model may cut what its data rule out from its bounds or its prior, so not every draw need be usable.
	if points = slices.DeleteFunc(points, func(p point) bool { return !vec.Finite(p.prior) }); len(points) == 0 {
		return nil, errors.New("none of its draws is within the bounds and has a finite log prior")
	}
	return points, nil
}

// checkMove tries the Hastings ratio on the prior, since it must be right for any target.
func (s *subject) checkMove(model models.Mover) error {
	const draws = 3000
	points, exact := s.points, false
	if prior, ok := s.model.(models.PriorSampler); ok {
		if drawn, err := s.drawPrior(prior, draws); err == nil {
			points, exact = drawn, true
		}
	}
	var fault error
	moved := s.metropolis(points, func(x []float64) ([]float64, float64) {
		to := unset(len(x))
		logRatio := model.Move(to, x, s.rng)
		if math.IsNaN(logRatio) || !math.IsInf(logRatio, -1) && slices.ContainsFunc(to, math.IsNaN) {
			fault = s.faultAt(x, "its proposal or ratio is NaN or unset")
		}
		if math.IsInf(logRatio, -1) || !s.inBounds(to) {
			return nil, 0
		}
		return to, logRatio
	})
	for _, i := range s.some(len(s.scalars), maxCoordinates) {
		if fault == nil && exact && s.drifts(points, moved, i) {
			return fmt.Errorf("it shifts the distribution of %s, so its Hastings ratio is wrong", s.scalars[i].Name)
		}
	}
	return fault
}

// metropolis returns where one step that targets the prior takes each point. A nil proposal is rejected.
func (s *subject) metropolis(points []point, propose func(x []float64) (to []float64, logRatio float64)) []point {
	moved := slices.Clone(points)
	for k, from := range points {
		if x, logRatio := propose(from.x); x != nil {
			if to := s.evaluate(x); to.prior-from.prior+logRatio > -s.rng.ExpFloat64() {
				moved[k] = to
			}
		}
	}
	return moved
}

// locate returns the median and the interquartile range of coordinate i.
func locate(points []point, i int) (median, width float64) {
	values := make([]float64, len(points))
	for k, p := range points {
		values[k] = p.x[i]
	}
	slices.Sort(values)
	return values[len(values)/2], values[len(values)*3/4] - values[len(values)/4]
}

// drifts reports whether the place or the spread of coordinate i changed by more than chance allows.
func (s *subject) drifts(before, after []point, i int) bool {
	const limit = 5 // standard errors
	median, width := locate(before, i)
	place := func(p point) float64 { return math.Atan2(p.x[i]-median, width) }
	shifts, widenings := make([]float64, len(before)), make([]float64, len(before))
	for k := range before {
		from, to := place(before[k]), place(after[k])
		shifts[k], widenings[k] = to-from, math.Abs(to)-math.Abs(from)
	}
	return slices.ContainsFunc([][]float64{shifts, widenings}, func(changes []float64) bool {
		mean, sd := stat.MeanStdDev(changes, nil)
		return math.Abs(mean) > limit*stat.StdErr(sd, float64(len(changes)))
	})
}

// checkKernel runs two kernels side by side, of which one is saved and made anew at every iteration.
func (s *subject) checkKernel(models.Stepper) error {
	const warmup, maxWarmup, draws = 30, 10_000, 10
	create := func(source *rand.PCG) (models.Kernel, error) {
		return models.Private(s.model).(models.Stepper).NewKernel(models.KernelSettings{Power: 1, Warmup: warmup}, rand.New(source))
	}
	source := rand.NewPCG(1, 2)
	whole, err := create(rand.NewPCG(1, 2))
	if whole == nil || err != nil {
		return err
	}
	broken, err := create(source)
	if err != nil {
		return err
	}
	resume := func() error {
		stream := *source
		saved, err := broken.MarshalBinary()
		if err != nil {
			return err
		}
		if broken, err = create(source); err != nil {
			return err
		}
		defer func() { *source = stream }()
		return broken.UnmarshalBinary(saved)
	}
	for i, done := 0, false; !done; i++ {
		if i == maxWarmup {
			return fmt.Errorf("a warm-up of %d iterations had not ended after %d", warmup, i)
		}
		if done, err = whole.Warm(); err != nil {
			return err
		}
		if _, err := broken.Warm(); err != nil {
			return err
		}
		if err := resume(); err != nil {
			return err
		}
	}
	x, resumed := unset(len(s.scalars)), unset(len(s.scalars))
	for range draws {
		transition, err := whole.Step(x)
		_, resumedErr := broken.Step(resumed)
		if err := errors.Join(err, resumedErr, resume()); err != nil {
			return err
		}
		if err := s.agrees(s.evaluate(x), transition.Prior, transition.Likelihood); err != nil {
			return err
		}
		if !slices.Equal(x, resumed) {
			return errors.New("a kernel that is saved and restored makes other draws than one that is not")
		}
	}
	return nil
}
