package diagnostics

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func verdictOn(names []string, draws ...Draws) Verdict {
	return Judge(names, draws, SummariseAll(draws), Targets{RHat: 1.01, ESS: 400})
}

// says checks that a verdict has exactly one warning, with these phrases in it.
func says(t *testing.T, v Verdict, converged bool, phrases ...string) {
	t.Helper()
	if v.Converged != converged || len(v.Warnings) != 1 {
		t.Fatalf("got %+v, want converged = %v and one warning", v, converged)
	}
	mentions(t, v.Warnings[0], phrases...)
}

func TestJudgeNamesTheCause(t *testing.T) {
	columns := readDraws(t, "draws.csv")
	for _, c := range []struct {
		name      string
		converged bool
		phrase    string
	}{
		{"one_stuck", false, "stuck in chain 4,"},
		{"all_stuck", false, "stuck in chains 1, 2, 3 and 4,"},
		{"constant", true, "A constant"},
		{"binary", true, "binary or discrete"},
		{"has_inf", false, "infinite or NaN draws of has_inf in chain 1"},
		{"shifted", false, "Chain 4 disagrees with the others about the location"},
		{"scaled", false, "Chain 4 disagrees with the others about the spread"},
		{"trend", false, "not mixed (R-hat up to 1.251"},
		{"rejections", false, "ESS as low as 266, where 400"},
	} {
		t.Run(c.name, func(t *testing.T) {
			v := verdictOn([]string{"iid", c.name}, columns["iid"], columns[c.name])
			says(t, v, c.converged, c.name, c.phrase)
			if strings.Contains(v.Warnings[0], "iid") || c.converged && strings.Contains(v.Warnings[0], "mix") {
				t.Errorf("wrong blame: %s", v.Warnings[0])
			}
		})
	}
}

func TestJudgePassesHealthyDraws(t *testing.T) {
	columns := readDraws(t, "draws.csv")
	names := []string{"iid", "ar_neg", "cauchy", "poisson", "rare", "big_offset", "tiny"}
	var draws []Draws
	for _, name := range names {
		draws = append(draws, columns[name])
	}
	v := verdictOn(names, draws...)
	if !v.Converged || len(v.Warnings) > 0 {
		t.Errorf("got %+v", v)
	}
	near(t, "MaxRHat", v.MaxRHat, Summarise(columns["poisson"]).RHat, 0)
	near(t, "MinESSBulk", v.MinESSBulk, Summarise(columns["cauchy"]).ESSBulk, 0)
	near(t, "MinESSTail", v.MinESSTail, Summarise(columns["ar_neg"]).ESSTail, 0)
}

func TestJudgeRefusesWhatProvesNothing(t *testing.T) {
	columns := readDraws(t, "draws.csv")
	iid, x := columns["iid"], []string{"x"}
	says(t, verdictOn(nil), false, "no draws")
	says(t, verdictOn(x, readDraws(t, "draws_short.csv")["iid"]), false, "too few draws", "has 7")
	says(t, verdictOn(x, Draws{iid[0], iid[1][:100]}), false, "differ in length")
	says(t, verdictOn(x, columns["constant"]), false, "Every quantity is constant")
	says(t, verdictOn(x, Draws{iid[0], iid[0], iid[0], iid[0]}), false, "chains 1, 2, 3 and 4 are identical")
	says(t, verdictOn(x, Draws{iid[0], iid[1], iid[2], iid[1]}), false, "chains 2 and 4 are identical")
	iid[2][7] = math.NaN()
	says(t, verdictOn(x, iid), false, "NaN draws of x in chain 3")
}

// placed returns chains with a spread of 0.3 about the given means.
func placed(seed int, means ...float64) Draws {
	return mapped(autoregressive(seeded(seed), len(means), 500, 0.3), func(c int, x float64) float64 { return means[c] + 0.3*x })
}

func TestJudgeSeesSwitchedLabels(t *testing.T) {
	names := []string{"mu[1]", "mu[2]", "mu[3]"}
	says(t, verdictOn(names[:2], placed(1, -2, 2, -2, 2), placed(2, 2, -2, 2, -2)),
		false, "labels of mu[1] and mu[2] have switched", "chains 2 and 4")
	says(t, verdictOn(names, placed(1, 0, 3), placed(2, 3, 7), placed(3, 7, 0)),
		false, "labels of mu[1], mu[2] and mu[3] have switched")
	says(t, verdictOn(names[:2], placed(1, -2, 2, -2, 2), placed(2, 2, 6, 2, 6)), false, "not mixed")
}

func TestWanderingIsNotTakenForSwitching(t *testing.T) {
	rng := seeded(7)
	var names []string
	var draws []Draws
	for i := range 200 {
		names, draws = append(names, fmt.Sprint("w", i)), append(draws, autoregressive(rng, 4, 200, 0.999))
	}
	text := strings.Join(verdictOn(names, draws...).Warnings, "\n")
	mentions(t, text, "not mixed", " more.")
	if strings.Contains(text, "labels") {
		t.Error(text)
	}
}

func TestNamesStayText(t *testing.T) {
	says(t, verdictOn([]string{"100%s"}, placed(1, 0, 0, 5)), false, "of 100%s.")
}
