package sampler

import (
	"errors"
	"reflect"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/models"
)

// careless keeps scratch space, and is no Cloner. It notices if two goroutines are inside it at once.
type careless struct {
	terms    []float64
	inside   atomic.Int32
	overlaps atomic.Int32
}

func (m *careless) Params() []models.Param { return []models.Param{models.Bounded("mu", -1, 1)} }
func (m *careless) Observations() int      { return len(m.terms) }

func (m *careless) LogDensity(x []float64) (prior, likelihood float64) {
	m.LogLikelihoods(m.terms, x, 0)
	for _, term := range m.terms {
		likelihood += term
	}
	return 0, likelihood
}

func (m *careless) LogLikelihoods(dst, x []float64, first int) {
	if m.inside.Add(1) > 1 {
		m.overlaps.Add(1)
	}
	defer m.inside.Add(-1)
	for i := range dst {
		off := float64((first+i)%3-1) - x[0]
		dst[i] = -off * off / 2
	}
	runtime.Gosched()
}

func TestModelWithScratchSpaceDoesNotRace(t *testing.T) {
	model := &careless{terms: make([]float64, 200)}
	result := mustRun(t, model, Options{Draws: 300})
	terms, err := result.LogLik()
	_, _, criteriaErr := terms.Criteria(t.Context())
	_, _, evidenceErr := result.LogEvidence(t.Context())
	_, gridErr := gridref.Integrate(t.Context(), model, gridref.Options{})
	if err := errors.Join(err, criteriaErr, evidenceErr, gridErr); err != nil {
		t.Fatal(err)
	}
	if closure := mustRun(t, models.Func(model.LogDensity, model.Params()...), Options{Draws: 300}); !reflect.DeepEqual(closure.Draws, result.Draws) {
		t.Error("the same model as a closure gives other draws")
	}
	if n := model.overlaps.Load(); n > 0 {
		t.Errorf("%d calls overlapped", n)
	}
}
