package nuts

import (
	"math"
	"math/rand/v2"
	"testing"
)

// In Neal's funnel no one step size suits both the neck and the mouth.
func TestHalvingReachesTheNeckOfAFunnel(t *testing.T) {
	const sd, neck = 2.0, -4.0
	funnel := targetFunc(func(dst, u []float64) float64 {
		precision := math.Exp(-u[0])
		squares := u[1]*u[1] + u[2]*u[2]
		dst[0], dst[1], dst[2] = -u[0]/(sd*sd)-1+precision*squares/2, -precision*u[1], -precision*u[2]
		return -u[0]*u[0]/(2*sd*sd) - u[0] - precision*squares/2
	})
	for _, halvings := range []int{0, 10} {
		c := New(funnel, 3, Settings{Halvings: halvings}, rand.New(rand.NewPCG(1, 2)))
		if err := c.MoveTo([]float64{0, 1, 1}); err != nil {
			t.Fatal(err)
		}
		c.StepSize = 0.6
		inNeck, divergences := make([]float64, 200_000), 0
		for i := range inNeck {
			if c.Step().Divergent {
				divergences++
			}
			if c.Position()[0] < neck {
				inNeck[i] = 1
			}
		}
		z := zScore(inNeck, math.Erfc(-neck/sd/math.Sqrt2)/2)
		if right := math.Abs(z) < 4 && divergences == 0; right != (halvings > 0) {
			t.Errorf("with %d halvings the share in the neck is %.1f standard errors off, with %d divergences", halvings, z, divergences)
		}
	}
}

func TestAnEdgeIsNoDivergence(t *testing.T) {
	halfNormal := targetFunc(func(dst, u []float64) float64 {
		if dst[0] = -u[0]; u[0] < 0 {
			return math.Inf(-1)
		}
		return -u[0] * u[0] / 2
	})
	c := New(halfNormal, 1, Settings{Halvings: 6}, rand.New(rand.NewPCG(3, 4)))
	if err := c.MoveTo([]float64{1}); err != nil {
		t.Fatal(err)
	}
	c.StepSize = 0.8
	values := make([]float64, 100_000)
	for i := range values {
		if c.Step().Divergent {
			t.Fatal("a step off the support diverged")
		}
		values[i] = c.Position()[0]
	}
	if z := zScore(values, math.Sqrt(2/math.Pi)); math.Abs(z) > 4 {
		t.Errorf("the mean is %.1f standard errors off", z)
	}
}
