package spline

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

func TestAnswerIsInPlainWords(t *testing.T) {
	m := mustBuild(t)
	answer := m.Interpret(integrate(m, 9000)).Answer
	if want := "Given 5 values of payment, income is about 12,310 yen, with a 90% chance of being from 10,220 to 19,950 yen."; answer[0] != want {
		t.Errorf("got  %s\nwant %s", answer[0], want)
	}
	if !strings.Contains(answer[1], "changes any probability by at most 0.00") {
		t.Error(answer[1])
	}

	m = mustBuild(t, grouped(humpedSpec), ageData)
	findings := m.Interpret(integrate(m, 20))
	if !strings.HasPrefix(findings.Answer[1], "For age 5-9, given 2 values of payment, income is about ") || findings.Tables[0].Rows() != 3 {
		t.Errorf("%+v", findings)
	}
}

func TestFigures(t *testing.T) {
	for name, m := range variants(t) {
		if m.shape != nil {
			continue
		}
		truth, _ := m.Example()
		figures := m.Illustrate(integrate(m, 30), truth)
		checkFigures(t, figures)
		predictive := figures[slices.IndexFunc(figures, func(f models.Figure) bool { return f.Key == "predictive" })]
		posterior := figures[0].Layers[1]
		near(t, name+" area of the posterior", vec.Sum(posterior.Y)*(posterior.X[2]-posterior.X[1]), 1, 0.02)
		for _, layer := range predictive.Layers[:2] {
			if layer.Mark != models.Dots {
				near(t, name+" area of "+layer.Label, vec.Sum(layer.Y)*(layer.X[1]-layer.X[0]), 1, 0.05)
			}
		}
	}
}

func checkFigures(t *testing.T, figures []models.Figure) {
	t.Helper()
	keys := map[string]bool{}
	for _, f := range figures {
		if keys[f.Key] || f.Title == "" || f.X.Label == "" || len(f.Layers) == 0 {
			t.Errorf("figure %q is repeated or incomplete", f.Key)
		}
		keys[f.Key] = true
		for _, l := range f.Layers {
			lengths := map[models.Mark]int{models.Bars: len(l.Y) + 1, models.Band: len(l.High), models.VerticalRules: len(l.X)}
			want, special := lengths[l.Mark]
			if !special {
				want = len(l.Y)
			}
			if sum := vec.Sum(slices.Concat(l.X, l.Y, l.Low, l.High)); len(l.X) != want || want == 0 || math.IsNaN(sum-sum) {
				t.Errorf("figure %q has a broken layer %q", f.Key, l.Label)
			}
		}
	}
}
