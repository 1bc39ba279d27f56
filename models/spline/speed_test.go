package spline_test

import (
	"testing"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/spline"
)

// BenchmarkExampleOnAGrid goes from the text of the spec to the posterior's moments and evidence.
func BenchmarkExampleOnAGrid(b *testing.B) {
	for name, nodes := range map[string]int{"default": 0, "100": 100, "10000": 10_000} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				model, err := spline.Family().Build(models.Settings{})
				if err == nil {
					_, err = gridref.Integrate(b.Context(), model, gridref.Options{Nodes: nodes})
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
