package profile

import (
	"math/rand/v2"
	"testing"

	"github.com/mcmc/mcmc/models/modeltest"
)

func TestPresetKeepsTheContract(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, edge := range []Edge{Window, Plane} {
		for bases := 1; bases <= 2; bases++ {
			seed, err := New(Events{[]float64{40}, []float64{40}}, Config{Numb3rs(), bases, edge})
			if err != nil {
				t.Fatal(err)
			}
			// One series fits in a block of events, and one does not.
			for _, n := range []int{30, block + 50} {
				example, _ := seed.Example()
				model, err := seed.Simulate(example, n, rng)
				if err != nil {
					t.Fatal(err)
				}
				points := make([][]float64, 40)
				for i := range points {
					points[i] = make([]float64, len(example))
					seed.DrawPrior(points[i], rng)
				}
				if err := modeltest.Check(model, points...); err != nil {
					t.Errorf("edge %d, %d bases, %d events: %v", edge, bases, n, err)
				}
				gradient := make([]float64, len(example))
				if allocations := testing.AllocsPerRun(5, func() { model.(*Model).Gradient(gradient, example) }); allocations > 0 {
					t.Errorf("the gradient allocates %g times", allocations)
				}
			}
		}
	}
}
