package activity

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/models"
)

// eastOf is all of a wide square that lies east of some x.
type eastOf float64

func (e eastOf) Contains(x, y float64) bool { return x >= float64(e) && x <= 50 && math.Abs(y) <= 50 }

func (e eastOf) Bounds() (minX, minY, maxX, maxY float64) { return float64(e), -50, 50, 50 }

// knownCase returns the answer that is sure of the point that its model's events were simulated from.
func knownCase(t *testing.T, window Region) *Answer {
	m, err := New([]float64{0, 1, 5, 6}, []float64{0, 1, 2, 1}, Config{Bases: 2, Kernel: Normal, Window: window})
	if err != nil {
		t.Fatal(err)
	}
	truth, _ := m.Example()
	simulated, err := m.Simulate(truth, 4000, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatal(err)
	}
	var points models.Points
	for _, value := range truth {
		points.Columns = append(points.Columns, []float64{value, value, value, value})
	}
	return simulated.(*Model).answer(points)
}

func TestNextEventRegionsHoldTheirShare(t *testing.T) {
	for _, window := range []Region{nil, eastOf(0)} {
		a := knownCase(t, window)
		next := a.NextEvent(models.Span{Min: -10, Max: 15, Cells: 250}, models.Span{Min: -10, Max: 15, Cells: 250})
		if math.Abs(next.Mass()-1) > 0.01 || window != nil && next.At(-0.1, 0) != 0 {
			t.Errorf("window %v: the mass is %g, with %g just west of zero", window, next.Mass(), next.At(-0.1, 0))
		}
		x, y := a.model.Events()
		for _, share := range []float64{0.5, 0.9} {
			level, held := next.Level(share), 0.0
			for i := range x {
				if next.At(x[i], y[i]) >= level {
					held += 1 / float64(len(x))
				}
			}
			if math.Abs(held-share) > 4*math.Sqrt(share*(1-share)/float64(len(x))) {
				t.Errorf("window %v: the %g region holds %.3f of the events", window, share, held)
			}
		}
	}
}

func TestDistancesFollowTheDecay(t *testing.T) {
	a := knownCase(t, nil)
	decay := a.Decay()
	mean, sd := stat.MeanStdDev(a.Distances(), nil)
	if want := stat.Mean(decay.Distance, decay.Median); math.Abs(mean-want) > 4*sd/math.Sqrt(float64(len(a.Distances()))) {
		t.Errorf("the mean distance is %g, want %g", mean, want)
	}
}
