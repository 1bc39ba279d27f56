package density

import (
	"math"
	"testing"
)

func TestLogPhi(t *testing.T) {
	table, got, slope := newLogPhi(), []float64{0}, []float64{0}
	for z := -37.0; z < 9; z += 0.0137 {
		want := math.Log(math.Erfc(-z/math.Sqrt2) / 2)
		wantSlope := math.Exp(-z*z/2 - logRootTwoPi - want)
		table.Eval(got, []float64{z})
		table.Adjoint(slope, []float64{1}, got, []float64{z})
		if !(math.Abs(got[0]-want) < 1e-13*(1-want) && math.Abs(slope[0]-wantSlope) < 1e-10*(1+wantSlope)) {
			t.Fatalf("at %g it is %g with slope %g, not %g with %g", z, got[0], slope[0], want, wantSlope)
		}
	}
}
