package spline

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

var _ interface {
	models.Cloner
	models.Pointwise
	models.PriorSampler
	models.Factored
	models.Observed
	models.Simulator
	models.Exemplar
	models.Drawer
	models.Interpreter
	models.Illustrator
	models.Exporter
} = (*model)(nil)

const ageData = "Age,Payment\n10-14,3000\n5-9,2000\n<b>若い</b>,400\n10-14,1000\n5-9,10000\n<B>若い</B> ,2500\n"

func TestExamplesMatchReference(t *testing.T) {
	for name, want := range readReference(t).Posteriors {
		m := must(Family().Build(models.Settings{Values: map[string]string{"example": name}}))
		if p := m.Params()[0]; p.Name != "income" || p.Lower != 10_000 || p.Upper != 100_000 || math.IsInf(logJoint(m, p.Lower), 0) {
			t.Errorf("%s: parameter %+v", name, p)
		}
		q := integrate(m, 90_000)
		mean, sd := q.moments(0)
		near(t, name+" mean", mean, want.Mean, 1e-6*want.Mean)
		near(t, name+" sd", sd, want.SD, 1e-6*want.SD)
		near(t, name+" log evidence", q.logEvidence, want.LogEvidence, 1e-6)
		near(t, name+" mode", q.points.Columns[0][slices.Index(q.points.Weights, slices.Max(q.points.Weights))], want.Mode, 1)
	}
}

func TestRawWeightsMatchReference(t *testing.T) {
	for name, want := range readReference(t).Posteriors {
		m := must(Family().Build(models.Settings{Values: map[string]string{"example": name, "raw-weights": "true"}}))
		if p := m.Params()[0]; p.Kind != models.KindInteger || p.Lower != 1000 || p.Upper != 100_000 || p.Step != 1000 {
			t.Errorf("%s: parameter %+v", name, p)
		}
		if _, pointwise := m.(models.Pointwise); pointwise || m.(models.Heuristic).Caveat() == "" {
			t.Error("raw weights pass for a posterior")
		}
		q := integrate(m, 100, interval{500, 100_500})
		for i, p := range want.Raw.Probability {
			near(t, fmt.Sprint(name, " weight at ", want.Raw.Income[i]), q.points.Weights[i], p, 1e-8*p)
		}
		if answer := m.(models.Interpreter).Interpret(q).Answer[0]; !strings.Contains(answer, fmt.Sprintf("peak at %g,000 yen", want.Raw.Mode/1000)) {
			t.Error(answer)
		}
		checkFigures(t, m.(models.Illustrator).Illustrate(q, nil))
	}
}

func TestOnlyRawWeightsAreBiased(t *testing.T) {
	m := simulate(mustBuild(t), 200, 30_000)
	mean, sd := integrate(m, 5000).moments(0)
	near(t, "posterior mean", mean, 30_000, 4*sd)
	if raw, _ := integrate(must(newRecipe(m.problem, m.data)), 100, interval{500, 100_500}).moments(0); raw < 40_000 {
		t.Errorf("the raw weights have the mean %g", raw)
	}
}

// variants returns a model of each kind.
func variants(t testing.TB) map[string]*model {
	return map[string]*model{
		"stretch":       mustBuild(t, humpedSpec),
		"shift":         mustBuild(t, shiftOnly),
		"both":          mustBuild(t, humpedSpec+withFee),
		"gapped":        mustBuild(t, gapped(humpedSpec)),
		"gapped both":   mustBuild(t, gapped(humpedSpec)+withFee),
		"groups":        mustBuild(t, grouped(humpedSpec), ageData),
		"learnt":        mustBuild(t, uncertain(humpedSpec)),
		"learnt groups": mustBuild(t, grouped(uncertain(humpedSpec))+withFee, ageData),
	}
}

// slowLikelihoods follows the definition, refitting the curve.
func slowLikelihoods(m *model, x []float64) (terms []float64) {
	var points []Point
	for i, knot := range m.likelihood.curve.knots {
		points = append(points, Point{knot, m.likelihood.curve.heights[i]})
	}
	for j, height := range m.heightsAt(x) {
		points[m.shape.free[j]].Y = height
	}
	d := must(NewDistribution(must(Fit(points, m.likelihood.curve.df))))
	for i, value := range m.data.values {
		at := m.place(m.unknownsAt(x, int(m.data.member[i])))
		terms = append(terms, d.LogProb(m.per*(value-at.shift)/at.stretch)+math.Log(m.per/at.stretch))
	}
	return terms
}

func TestLikelihoodFollowsItsDefinition(t *testing.T) {
	for name, base := range variants(t) {
		rng := seeded(5)
		for _, n := range []int{1, 5, 100, 2500, 15_000} {
			truth := make([]float64, len(base.params))
			base.DrawPrior(truth, rng)
			m := simulate(base, n, truth...)
			if n == 15_000 { // Ten of each, so that repeats are counted, over more than one chunk.
				for i := range n {
					m.data.values[i] = m.data.values[i%1500]
				}
				if m = must(newModel(m.problem, m.data)); m.groups[0].sample.counts == nil {
					t.Fatal("repeats were not collapsed")
				}
			}
			for try := range 6 {
				x := slices.Clone(truth)
				for i := range x {
					x[i] *= 1 + 0.01*float64(try)*rng.NormFloat64()
				}
				checkLikelihood(t, fmt.Sprint(name, " n=", n), m, x)
			}
			if math.IsInf(logJoint(m, truth...), 0) {
				t.Errorf("%s: the truth is impossible", name)
			}
		}
	}
}

func checkLikelihood(t *testing.T, name string, m *model, x []float64) {
	prior, likelihood := m.LogDensity(x)
	if math.IsInf(prior, -1) {
		return
	}
	want := slowLikelihoods(m, x)
	near(t, name+" likelihood", likelihood, vec.Sum(want), 1e-9*float64(len(want)))
	got, split := make([]float64, len(want)), len(want)/3
	m.LogLikelihoods(got[:split], x, 0)
	m.LogLikelihoods(got[split:], x, split)
	for i := range got {
		near(t, name+" term", got[i], want[i], 1e-8)
	}
	if allocs := testing.AllocsPerRun(1, func() { x[len(x)-1] *= 1.0001; m.LogDensity(x); m.LogLikelihoods(got, x, 0) }); allocs > 0 {
		t.Errorf("%s: %g allocations", name, allocs)
	}
}

func TestBoundsHoldAllTheMassAndNoMore(t *testing.T) {
	for name, base := range variants(t) {
		rng, x := seeded(6), make([]float64, len(base.params))
		for range 5000 {
			base.DrawPrior(x, rng)
			for i, p := range base.params {
				if (x[i] < p.Lower || x[i] > p.Upper) && !math.IsInf(logJoint(base, x...), -1) {
					t.Fatalf("%s: %v is outside the bounds, yet possible", name, x)
				}
			}
		}
		if len(x) > 2 {
			continue
		}
		q := integrate(base, 200)
		for i := range x {
			if y := q.Marginal(i).Y; vec.Sum(y[:2]) == 0 || vec.Sum(y[len(y)-2:]) == 0 {
				t.Errorf("%s: the bounds of %s are loose", name, base.params[i].Name)
			}
		}
	}
}

func TestAMillionPayments(t *testing.T) {
	m := simulate(mustBuild(t), 1_000_000, 30_000)
	// Beyond the largest payment the density falls exponentially, over about a fifth of a yen.
	edge := m.params[0].Lower
	mean, sd := integrate(m, 100, interval{edge, edge + 3}).moments(0)
	near(t, "mean", mean, 30_000, 7*sd)
	near(t, "sd", sd, 30_000/(1e6*m.standard.Prob(1)), 0.1*sd)
	near(t, "likelihood", logJoint(m, 31_000)-m.unknowns[0].LogProb(31_000), vec.Sum(slowLikelihoods(m, []float64{31_000})), 1e-4)
}

func TestGroups(t *testing.T) {
	m := mustBuild(t, grouped(humpedSpec), ageData)
	if names := models.Names(m.params); !slices.Equal(names, []string{"income[<b>若い</b>]", "income[5-9]", "income[10-14]"}) {
		t.Fatal(names)
	}
	x, whole, sum := []float64{5000, 12_000, 7000}, make([]float64, 6), 0.0
	m.LogLikelihoods(whole, x, 0)
	for g, factor := range m.Factors() {
		if got := factor.Model.Params()[0]; got.Name != m.params[g].Name || got.Lower != []float64{2500, 10_000, 3000}[g] {
			t.Errorf("factor %d has %+v", g, got)
		}
		sum += logJoint(factor.Model, x[g])
		terms := make([]float64, 2)
		factor.Model.(models.Pointwise).LogLikelihoods(terms, x[g:g+1], 0)
		for i, row := range factor.Observations {
			near(t, "term", terms[i], whole[row], 1e-12)
		}
	}
	near(t, "sum of factors", sum, logJoint(m, x...), 1e-12)
	if mustBuild(t, grouped(uncertain(humpedSpec)), ageData).Factors() != nil {
		t.Error("groups that share a shape were split")
	}

	simulated := simulate(m, 50, x...)
	var file bytes.Buffer
	if err := table.WriteCSV(&file, simulated.Data()); err != nil {
		t.Fatal(err)
	}
	near(t, "density after reading back", logJoint(mustBuild(t, grouped(humpedSpec), file.String()), x...), logJoint(simulated, x...), 0)
}

func TestSimulate(t *testing.T) {
	base := mustBuild(t, humpedSpec+withFee)
	m := simulate(base, 5000, 4000, -500)
	if x, isTruth := m.Example(); !isTruth || x[0] != 4000 || m.params[0].Lower > 4000 {
		t.Errorf("truth %v, parameters %+v", x, m.params)
	}
	for stretch, right := range map[float64]bool{4000: true, 4500: false} {
		i := -1
		next := func() float64 { i++; return m.data.values[i] }
		if fitsCDF(5000, next, func(v float64) float64 { return m.likelihood.CDF(100 * (v + 500) / stretch) }) != right {
			t.Errorf("with income %g, the fit should be %v", stretch, right)
		}
	}
	if _, err := base.Simulate([]float64{500, 0}, 10, seeded(1)); err == nil {
		t.Error("simulated from a point that the prior rules out")
	}

	rng, want := seeded(8), map[string]drawing{"share": m.likelihood, "income": m.unknowns[0], "fee": m.unknowns[1]}
	for _, v := range m.Variates() {
		if !fitsCDF(2000, func() float64 { return v.Draw(rng) }, want[v.Name].CDF) {
			t.Errorf("%s does not follow its curve", v.Name)
		}
		delete(want, v.Name)
	}
	if len(want) > 0 {
		t.Errorf("%d curves cannot be drawn from", len(want))
	}
}

func BenchmarkLogDensity(b *testing.B) {
	for _, kind := range []string{"stretch", "learnt"} {
		base := variants(b)[kind]
		x, _ := base.Example()
		for _, n := range []int{5, 24, 25, 5000, 1_000_000} {
			b.Run(fmt.Sprint(kind, "/", n), func(b *testing.B) {
				m, at := simulate(base, n, x...), slices.Clone(x)
				for b.Loop() {
					at[len(at)-1] += 1e-6
					m.LogDensity(at)
				}
			})
		}
	}
}

func BenchmarkLogLikelihoods(b *testing.B) {
	m, dst := simulate(mustBuild(b), 100_000, 30_000), make([]float64, 1000)
	for i := 0; b.Loop(); i++ {
		m.LogLikelihoods(dst, m.truth, i%100*len(dst))
	}
}
