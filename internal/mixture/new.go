package mixture

import "github.com/mcmc/mcmc/internal/vec"

// New returns the mixture of Student-t densities on some ellipses. The weights need not sum to one.
func New(ellipses []Ellipse, weights []float64, freedom int) *Mixture {
	var components []component
	for i, e := range ellipses {
		components = append(components, newComponent(e, weights[i]/vec.Sum(weights), freedom))
	}
	return newMixture(components)
}
