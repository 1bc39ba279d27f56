package profile

import (
	"reflect"
	"sync"

	"github.com/mcmc/mcmc/models"
)

// A memo keeps what was made of the latest posterior, which findings, figures and exports all ask for in turn.
type memo[T any] struct {
	mu        sync.Mutex
	posterior models.Posterior
	value     T
}

func (m *memo[T]) of(posterior models.Posterior, compute func() T) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !reflect.ValueOf(posterior).Comparable() || posterior != m.posterior {
		m.posterior, m.value = posterior, compute()
	}
	return m.value
}
