package spline

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/models"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestHeightsHaveTheStatedPrior(t *testing.T) {
	m := mustBuild(t, edit(humpedSpec, shareCurve, "[[0, 10], [20, 100], [70, 40], [100, 0]]\nuncertainty = 0.3"))
	if names := models.Names(m.params); !slices.Equal(names, []string{"income", "height_1", "height_3"}) {
		t.Fatal(names)
	}
	q := integrate(models.Func(func(x []float64) (float64, float64) { return m.shape.logPrior(x), 0 },
		models.Bounded("a", 0, 100), models.Bounded("b", 0, 400)), 300)
	near(t, "log of the prior's mass", q.logEvidence, 0, 1e-6)
	mean, _ := q.moments(0)
	near(t, "mean", mean, 10*math.Exp(0.3*0.3), 1e-4)

	// The ratio of any two heights has the error of both.
	rng, x := seeded(7), make([]float64, 3)
	ratio := func() float64 { m.DrawPrior(x, rng); return x[2] / x[1] }
	for sd, right := range map[float64]bool{0.3 * math.Sqrt2: true, 0.6: false} {
		if fitsCDF(5000, ratio, distuv.LogNormal{Mu: math.Log(4), Sigma: sd}.CDF) != right {
			t.Errorf("with sd %g, the fit should be %v", sd, right)
		}
	}
	for _, height := range []float64{0, -1, math.Inf(1), math.MaxFloat64} {
		near(t, "density at an impossible height", logJoint(m, 20_000, height, 40), math.Inf(-1), 0)
	}
}

func TestShapeIsLearnt(t *testing.T) {
	base := mustBuild(t, edit(humpedSpec, shareCurve, "[[0, 100], [100, 80]]\nuncertainty = 1"))
	m := simulate(base, 2000, 30_000, 25)
	q := integrate(m, 100, interval{m.params[0].Lower, 31_000}, interval{5, 100})
	for i, want := range m.truth {
		mean, sd := q.moments(i)
		near(t, m.params[i].Name, mean, want, 4*sd)
		if sd > want/5 {
			t.Errorf("%s has sd %g", m.params[i].Name, sd)
		}
	}
	checkFigures(t, m.Illustrate(q, m.truth))
	if files := must(m.Export(q)); files != nil || !strings.Contains(strings.Join(m.Interpret(q).Answer, " "), "cannot be saved") {
		t.Error("a learnt shape passes for saved")
	}
}
