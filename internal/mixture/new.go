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

// WithFreedom returns the mixture with other degrees of freedom, an even number.
func (m *Mixture) WithFreedom(freedom int) *Mixture {
	var components []component
	for _, c := range m.components {
		components = append(components, newComponent(c.Ellipse, c.weight, freedom))
	}
	return newMixture(components)
}
