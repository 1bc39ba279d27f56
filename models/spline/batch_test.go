package spline

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func export(m *model) string { return string(must(m.Export(nil))[0].Content) }

// distance measures a saved curve against a model's posterior, over the range that holds the curve's mass.
func distance(curve *logCurve, m *model) (variation, shift float64) {
	exact := integrate(m, 20_000, interval{max(m.params[0].Lower, curve.quantile(1e-9)), curve.quantile(1 - 1e-9)})
	var weights []float64
	total := 0.0
	for _, x := range exact.points.Columns[0] {
		weights = append(weights, math.Exp(curve.LogProb(x)))
		total += weights[len(weights)-1]
	}
	for k, x := range exact.points.Columns[0] {
		difference := weights[k]/total - exact.points.Weights[k]
		variation, shift = variation+math.Abs(difference)/2, shift+difference*(x-exact.spans[0].Min)
	}
	return variation, math.Abs(shift)
}

func TestTenBatchesGiveTheWholePosterior(t *testing.T) {
	for _, c := range []struct {
		name, spec string
		truth      float64
		n          int
		sorted     bool
	}{
		{"one at a time", flatSpec, 30_000, 10, false},
		{"humped", humpedSpec, 30_000, 500, false},
		{"each batch far in the tail of the last", humpedSpec, 60_000, 2000, true},
		{"gaps", gapped(humpedSpec), 30_000, 40, false},
		{"shift", shiftOnly, -3, 200, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			whole := simulate(mustBuild(t, c.spec), c.n, c.truth)
			values := slices.Clone(whole.data.values)
			if c.sorted {
				slices.Sort(values)
			}
			var last *model
			prior := ""
			for batch := range slices.Chunk(values, c.n/10) {
				last = mustBuild(t, c.spec, payments(batch), prior)
				prior = export(last)
			}
			reported := last.saved()[0]
			variation, shift := distance(reported.curves[0], whole)
			t.Logf("variation %.2g, reported %.2g; shift %.2g, reported %.2g; %d arcs", variation, reported.variation, shift, reported.shifts[0], len(reported.curves[0].arcs))
			if variation > reported.variation || shift > reported.shifts[0] || reported.variation > 0.01 {
				t.Error("the reported error is exceeded, or too large to be useful")
			}
			if wrong, _ := distance(reported.curves[0], mustBuild(t, c.spec, payments(values[c.n/10:]))); wrong < reported.variation {
				t.Errorf("leaving out a batch moves the posterior by only %g", wrong)
			}
		})
	}
}

func TestBatchesWithRandomCurves(t *testing.T) {
	rng := seeded(9)
	table := func(name string) string {
		var text []string
		points := randomPoints(rng, 2+rng.IntN(6))
		for _, p := range points {
			if name == "stretch" {
				p.X += 0.1 - points[0].X
			}
			text = append(text, fmt.Sprintf("[%v, %v]", p.X, p.Y))
		}
		return fmt.Sprintf("[%s]\npoints = [%s]\n", name, strings.Join(text, ", "))
	}
	for i := range 60 {
		spec := table("likelihood") + table([]string{"stretch", "shift"}[i%2])
		p, _, err := readSpec(settings(spec).Files["spec"])
		if err != nil {
			t.Fatal(err)
		}
		at, values := p.place([]float64{p.unknowns[0].Draw(rng)}), make([]float64, 3*(1+rng.IntN(30)))
		for k := range values {
			values[k] = at.value(p.standard.Draw(rng))
		}
		var last *model
		prior := ""
		for batch := range slices.Chunk(values, len(values)/3) {
			last = mustBuild(t, spec, payments(batch), prior)
			prior = export(last)
		}
		reported := last.saved()[0]
		variation, shift := distance(reported.curves[0], mustBuild(t, spec, payments(values)))
		if !(variation <= reported.variation && shift <= reported.shifts[0] && reported.variation < 0.01) {
			t.Errorf("variation %g, reported %g; shift %g, reported %g, for\n%s", variation, reported.variation, shift, reported.shifts[0], spec)
		}
	}
}

func TestSavedCurveIsADistribution(t *testing.T) {
	first := mustBuild(t, gapped(humpedSpec))
	m := mustBuild(t, gapped(humpedSpec), "payment\n10\n", export(first))
	saved, exact := m.groups[0].priors[0], integrate(first, 50_000)
	near(t, "log evidence", first.saved()[0].curves[0].logArea, exact.logEvidence, 1e-5)
	if len(saved.gaps()) == 0 {
		t.Error("the gaps were lost")
	}
	for _, x := range saved.extent().steps(1000)[1:1000] {
		near(t, fmt.Sprint("log density at ", x), saved.LogProb(x), logJoint(first, x)-exact.logEvidence, 1e-4)
	}
	for _, p := range []float64{0.01, 0.5, 0.99} {
		near(t, "quantile", saved.(*logCurve).quantile(p), exact.Quantile(0, p), 1)
	}
}

func TestDataBeyondTheSavedAccuracyAreRefused(t *testing.T) {
	prior := export(simulate(mustBuild(t), 200_000, 5000))
	_, err := Family().Build(settings("", "payment\n90000\n", prior))
	if err == nil || !strings.Contains(err.Error(), "fit all the batches together") {
		t.Errorf("got %v", err)
	}
}

// A curve that touches zero gives the posterior a zero for nearly every value.
func TestVeryManyPeaksCostBoundedWork(t *testing.T) {
	m := simulate(mustBuild(t, edit(humpedSpec, shareCurve, "[[0, 10], [50, 0], [100, 10]]")), 20_000, 30_000)
	g, evaluations := &m.groups[0], 0
	parts := m.allowed(0, g.bounds, g.priors[0], &g.sample)
	compress(func(float64) float64 { evaluations++; return math.Sin(float64(evaluations)) }, parts, nil, accuracy{panels: 1, halvings: 100})
	if len(parts) < 5000 || evaluations > 500 {
		t.Errorf("%d parts took %d evaluations", len(parts), evaluations)
	}
	reported := m.saved()[0]
	if variation, _ := distance(reported.curves[0], m); variation > reported.variation {
		t.Errorf("variation %g, reported %g", variation, reported.variation)
	}
}

func TestGroupsCarryOverBatches(t *testing.T) {
	spec := grouped(humpedSpec)
	const later = "5-9,12000\nnew,700\n"
	m := mustBuild(t, spec, "age,payment\n"+later, export(mustBuild(t, spec, ageData)))
	whole := mustBuild(t, spec, ageData+later)
	if len(m.groups) != 4 {
		t.Fatalf("parameters %+v", m.params)
	}
	for g, factor := range whole.Factors() {
		reported := m.saved()[g]
		if variation, _ := distance(reported.curves[0], factor.Model.(*model)); variation > reported.variation || reported.variation > 1e-3 {
			t.Errorf("%s is out by %g, and reports %g", m.params[g].Name, variation, reported.variation)
		}
	}
}

func TestTwoUnknownsReportWhatMarginalsLose(t *testing.T) {
	for _, spec := range []string{humpedSpec + withFee, gapped(humpedSpec) + withFee} {
		m := mustBuild(t, spec)
		q, reported := integrate(m, 500), m.saved()[0]
		variation, x := 0.0, make([]float64, 2)
		for k, weight := range q.points.Weights {
			q.points.At(x, k)
			product := math.Exp(reported.curves[0].LogProb(x[0])+reported.curves[1].LogProb(x[1])) * q.spans[0].Width() * q.spans[1].Width()
			variation += math.Abs(weight-product) / 2
		}
		t.Logf("variation %g, reported %g", variation, reported.variation)
		if variation < 0.05 || reported.variation < variation || reported.variation > variation+0.03 {
			t.Error("the reported error is wrong")
		}

		next := mustBuild(t, spec, "payment\n2000\n", export(m))
		if answer := next.Interpret(integrate(next, 20)).Doubt; next.saved()[0].variation != 1 || !strings.Contains(answer, "no bound") {
			t.Errorf("an update claims an accuracy: %s", answer)
		}
	}
}

func TestRepeatedBatchIsPointedOut(t *testing.T) {
	prior := export(mustBuild(t))
	for data, repeated := range map[string]bool{"": true, "payment\n3000\n": false} {
		m := mustBuild(t, "", data, prior)
		if answer := strings.Join(m.Interpret(integrate(m, 100)).Warnings, " "); strings.Contains(answer, "counted twice") != repeated {
			t.Error(answer)
		}
	}
}

func BenchmarkSave(b *testing.B) {
	for _, kind := range []string{"stretch", "both"} {
		base := variants(b)[kind]
		x, _ := base.Example()
		for _, n := range []int{5, 5000} {
			b.Run(fmt.Sprint(kind, "/", n), func(b *testing.B) {
				m := simulate(base, n, x...)
				for b.Loop() {
					m.saveGroups()
				}
			})
		}
	}
}
