package root

import (
	"math"
	"testing"
)

func TestRising(t *testing.T) {
	for name, c := range map[string]struct {
		f         func(float64) float64
		want      float64
		mostCalls int
	}{
		"a line":         {func(x float64) float64 { return x - 3 }, 3, 4},
		"a curve":        {func(x float64) float64 { return math.Exp(x/4) - 2 }, 4 * math.Ln2, 12},
		"a step":         {func(x float64) float64 { return math.Copysign(1, x-3) }, 3, 60},
		"infinite sides": {func(x float64) float64 { return math.Log(max(x-6, 0) / max(7.5-x, 0)) }, 6.75, 20},
		"no crossing":    {func(x float64) float64 { return x - 30 }, 10, 60},
	} {
		calls := 0
		got := Rising(0, 10, 1e-10, func(x float64) float64 { calls++; return c.f(x) })
		if math.Abs(got-c.want) > 1e-9 || calls > c.mostCalls {
			t.Errorf("%s: got %g in %d calls, want %g in %d", name, got, calls, c.want, c.mostCalls)
		}
	}
}
