package modeltest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

func terms(model models.Pointwise, x []float64) []float64 {
	all := unset(model.Observations())
	if len(all) > 0 {
		model.LogLikelihoods(all, x, 0)
	}
	return all
}

func (s *subject) checkPointwise(model models.Pointwise) error {
	for _, p := range s.points {
		all := terms(model, p.x)
		if len(all) == 0 {
			continue
		}
		if sum := vec.Sum(all); !near(sum, p.likelihood) {
			return s.faultAt(p.x, "the terms add up to %.10g, but the log likelihood is %.10g", sum, p.likelihood)
		}
		first := s.rng.IntN(len(all))
		part := unset(1 + s.rng.IntN(len(all)-first))
		model.LogLikelihoods(part, p.x, first)
		for i, term := range part {
			if !near(term, all[first+i]) {
				return s.faultAt(p.x, "observation %d has the term %.10g when first is %d, but %.10g when it is 0", first+i, term, first, all[first+i])
			}
		}
	}
	return nil
}

// checkIncremental changes coordinates in no order, since what the model remembers must hold whatever came before.
func (s *subject) checkIncremental(model models.Incremental) error {
	if order := model.CostOrder(); !isPermutation(order, len(s.scalars)) {
		return fmt.Errorf("CostOrder must list each coordinate once, not %v", order)
	}
	for _, p := range s.points {
		x := slices.Clone(p.x)
		for _, i := range s.some(len(x), maxCoordinates) {
			if s.partner(i) != i {
				continue
			}
			values, prior, likelihood := unset(len(s.points)), unset(len(s.points)), unset(len(s.points))
			for k, other := range s.points {
				values[k] = other.x[i]
			}
			given := slices.Clone(x)
			if model.LogDensityAlong(prior, likelihood, given, i, values); !slices.Equal(given, x) {
				return errChangesPoint
			}
			for k := range values {
				x[i] = values[k]
				if err := s.agrees(s.evaluate(x), prior[k], likelihood[k]); err != nil {
					return fmt.Errorf("along %s: %w", s.scalars[i].Name, err)
				}
			}
		}
	}
	return nil
}

func isPermutation(indices []int, n int) bool {
	for i, index := range slices.Sorted(slices.Values(indices)) {
		if index != i {
			return false
		}
	}
	return len(indices) == n
}

func (s *subject) checkFactors(model models.Factored) error {
	factors := model.Factors()
	if len(factors) == 0 {
		return nil
	}
	var params []models.Param
	var observations []int
	for _, f := range factors {
		params, observations = append(params, f.Model.Params()...), append(observations, f.Observations...)
	}
	if !reflect.DeepEqual(models.Scalars(params), s.scalars) {
		return errors.New("the parameters of the factors, end to end, are not those of the whole")
	}
	if whole, ok := s.model.(models.Pointwise); ok && !isPermutation(observations, whole.Observations()) {
		return errors.New("the factors must hold each observation once")
	}
	for _, p := range s.points {
		var prior, likelihood float64
		rest := p.x
		for _, f := range factors {
			n := models.Dimension(f.Model.Params())
			ownPrior, ownLikelihood := f.Model.LogDensity(rest[:n])
			prior, likelihood, rest = prior+ownPrior, likelihood+ownLikelihood, rest[n:]
		}
		if err := s.agrees(p, prior, likelihood); err != nil {
			return err
		}
	}
	return nil
}

func (s *subject) checkSubsample(model models.Subsampler) error {
	n := model.Observations() / 2
	if n == 0 {
		return nil
	}
	once, twice := model.Subsample(n), model.Subsample(n)
	if err := s.checkVariant(once, n); err != nil {
		return err
	}
	for _, p := range s.points {
		if !slices.EqualFunc(terms(once.(models.Pointwise), p.x), terms(twice.(models.Pointwise), p.x), near) {
			return errors.New("it picks other observations from call to call")
		}
	}
	return nil
}

func (s *subject) checkSimulate(model models.Simulator) error {
	n, x := 20, s.points[0].x
	// Some models can simulate only as many observations as they have.
	if data, ok := s.model.(models.Pointwise); ok && data.Observations() > 0 {
		n = data.Observations()
	}
	simulated, err := model.Simulate(x, n, s.rng)
	if err != nil {
		return err
	}
	if prior, likelihood := simulated.LogDensity(x); !vec.Finite(prior + likelihood) {
		return s.faultAt(x, "data drawn there have a log prior of %g and a log likelihood of %g", prior, likelihood)
	}
	if names := models.Names(simulated.Params()); !slices.Equal(names, models.Names(s.model.Params())) {
		return fmt.Errorf("the result has other parameters: %v", names)
	}
	return nil
}

// checkVariant holds a model to the subject's parameters and prior, with n observations.
func (s *subject) checkVariant(variant models.Model, n int) error {
	if data, ok := variant.(models.Pointwise); !ok || data.Observations() != n {
		return fmt.Errorf("the result does not have the %d observations asked for", n)
	}
	if !reflect.DeepEqual(variant.Params(), s.model.Params()) {
		return errors.New("the result has other parameters")
	}
	for _, p := range s.points {
		if prior, _ := variant.LogDensity(p.x); !near(prior, p.prior) {
			return s.faultAt(p.x, "the result's log prior is %.10g, not %.10g", prior, p.prior)
		}
	}
	return nil
}

func (s *subject) checkReport(model models.Reporter) error {
	if model.Reported() == nil {
		return nil
	}
	if err := models.Validate(model.Reported()); err != nil {
		return err
	}
	names, coordinates := models.Names(model.Reported()), map[string]int{}
	for i, p := range s.scalars {
		coordinates[p.Name] = i
	}
	for _, p := range s.points {
		values := unset(len(names))
		model.Report(values, p.x, s.rng)
		for k, name := range names {
			if i, ok := coordinates[name]; ok && values[k] != p.x[i] {
				return s.faultAt(p.x, "%s is reported as %g", name, values[k])
			}
		}
	}
	return nil
}
