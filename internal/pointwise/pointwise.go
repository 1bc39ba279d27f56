// Package pointwise lets the criteria read a model's log-likelihoods at any set of points.
package pointwise

import (
	"errors"
	"sync"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
)

// ErrUnavailable is why a model has no criteria.
var ErrUnavailable = errors.New("the model does not give the likelihood of each observation; see models.Pointwise")

// LogLik reads a model's terms at points that lie chain after chain.
func LogLik(model models.Model, points models.Points, chains int) (diagnostics.LogLik, error) {
	whole, ok := model.(models.Pointwise)
	if !ok {
		return diagnostics.LogLik{}, ErrUnavailable
	}
	// Readers of a model that has no copies take turns.
	var turn sync.Mutex
	shared := models.Workers(model) == 1
	return diagnostics.LogLik{
		Chains: chains, Draws: points.Len() / chains, Observations: whole.Observations(),
		NewReader: func() func(dst []float64, draw, first int) {
			own, x := models.Private(model).(models.Pointwise), make([]float64, len(points.Columns))
			return func(dst []float64, draw, first int) {
				if shared {
					turn.Lock()
					defer turn.Unlock()
				}
				own.LogLikelihoods(dst, points.At(x, draw), first)
			}
		},
	}, nil
}
