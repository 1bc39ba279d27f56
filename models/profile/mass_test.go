package profile

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
)

// massByRadius integrates over circles around the base, which shares nothing with the code under test.
func massByRadius(p Preset, b base) (mass float64) {
	for _, u := range []float64{b.x, p.Side - b.x} {
		for _, v := range []float64{b.y, p.Side - b.y} {
			far := math.Hypot(u, v)
			cuts := []float64{0, u, v, min(b.radius, far), far}
			slices.Sort(cuts)
			for k := range 4 {
				width := cuts[k+1] - cuts[k]
				if width == 0 {
					continue
				}
				mass += quad.Fixed(func(t float64) float64 {
					r := cuts[k] + width*t*t
					arc := max(0, math.Pi/2-math.Acos(min(u/r, 1))-math.Acos(min(v/r, 1)))
					return 2 * t * width * r * p.at(r, b.radius) * arc
				}, 0, 1, 100, quad.Legendre{}, 0)
			}
		}
	}
	return mass
}

func TestWindowMassIsWithinOneInAMillion(t *testing.T) {
	steep := Preset{Ring: Ring{Decay: 2, Softness: 0.3}, Side: 10, MaxRadius: 3, MaxShare: 0.5}
	for _, preset := range []Preset{Numb3rs(), steep} {
		m, err := New(Events{[]float64{1}, []float64{1}}, Config{Preset: preset, Bases: 1})
		if err != nil {
			t.Fatal(err)
		}
		rng := rand.New(rand.NewPCG(1, 1))
		worst := 0.0
		for trial := range 6000 {
			// Powers crowd the bases toward the sides and corners, and the radius toward zero.
			power := float64(1 + trial%4)
			b := base{
				preset.Side * math.Pow(rng.Float64(), power),
				preset.Side * (1 - math.Pow(rng.Float64(), power)),
				preset.MaxRadius * math.Pow(rng.Float64(), float64(1+trial%3)),
			}
			relative := math.Abs(m.mass(b)/massByRadius(preset, b) - 1)
			if worst = max(worst, relative); !(relative < 1e-6) {
				t.Fatalf("%+v at %+v: relative error %.2g", preset.Ring, b, relative)
			}
		}
		t.Logf("%+v: worst relative error %.2g", preset.Ring, worst)
	}
}
