package spline

import (
	"testing"

	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/modeltest"
)

func TestModelsKeepTheContract(t *testing.T) {
	const byAge = "age,payment\nyoung,9000\nold,12000\nyoung,15000\nold,30000\nold,8000\n"
	raw := settings(flatSpec)
	raw.Values["raw-weights"] = "true"
	for name, s := range map[string]models.Settings{
		"flat":               settings(flatSpec),
		"humped":             settings(humpedSpec),
		"stretch and shift":  settings(flatSpec + withFee),
		"shift":              settings(shiftOnly),
		"gapped":             settings(gapped(humpedSpec)),
		"learnt":             settings(uncertain(flatSpec)),
		"grouped":            settings(grouped(flatSpec), byAge),
		"grouped and learnt": settings(grouped(uncertain(flatSpec)), byAge),
		"raw weights":        raw,
	} {
		if err := modeltest.Check(must(build(s))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
