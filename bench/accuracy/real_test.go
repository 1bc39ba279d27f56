package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func sharedCases(t *testing.T) string {
	t.Helper()
	if os.Getenv("MCMC_SHARED") == "" || testing.Short() {
		t.Skip("needs MCMC_SHARED, and fits whole cases")
	}
	t.Parallel()
	return filepath.Join(os.Getenv("MCMC_SHARED"), "cases")
}

func mustScore(t *testing.T, s study, folder, sources string) scores {
	t.Helper()
	c, err := readSeries(folder, sources)
	if err != nil {
		t.Fatal(err)
	}
	got, err := s.score(c)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestRealSourcesAreFoundEarly(t *testing.T) {
	folder := sharedCases(t)
	var all []float64
	for _, name := range []string{"boobies", "boston", "gulls", "kestrels_2nests", "snow_321", "snow_578", "stork", "yorkshire_km"} {
		all = append(all, mustScore(t, study{seed: 1, draws: 1200}, filepath.Join(folder, name), "sources.csv").model...)
	}
	if len(all) != 10 || mean(all) > 3.8 {
		t.Errorf("the hit scores %.2f have the mean %.2f, want ten with at most 3.8", all, mean(all))
	}
}

func TestLondonSourcesAreFoundEarly(t *testing.T) {
	got := mustScore(t, study{seed: 1}, filepath.Join(sharedCases(t), "london_sim"), "sources.csv")
	if !got.converged || mean(got.model) > 2 {
		t.Errorf("the hit scores %.2f have the mean %.2f, want at most 2; converged: %v", got.model, mean(got.model), got.converged)
	}
}

func TestBroadStreetPumpRanksFirst(t *testing.T) {
	folder, s := filepath.Join(sharedCases(t), "snow_578"), study{seed: 1, draws: 500}
	pumps, source := mustScore(t, s, folder, "candidates.csv").model, mustScore(t, s, folder, "sources.csv").model[0]
	if slices.Sort(pumps); len(pumps) != 13 || pumps[0] != source || pumps[1] == source {
		t.Errorf("the true pump scores %.2f among %.2f", source, pumps)
	}
}
