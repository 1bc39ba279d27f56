package profile

import (
	"errors"
	"math"
)

// A Ring is the distance-decay kernel exp(-Decay·D) / (Softness + |D - d|),
// which is highest at the distance d from a base.
type Ring struct {
	// Decay is the rate at which events thin out with distance.
	Decay float64
	// Softness is the distance from the ring at which its pull has halved.
	Softness float64
}

// at is the kernel at one distance. Likelihoods use its vector form, in terms.
func (k Ring) at(distance, radius float64) float64 {
	return math.Exp(-k.Decay*distance) / (k.Softness + math.Abs(distance-radius))
}

// A Preset fixes the kernel and the uniform priors.
type Preset struct {
	Ring
	// Side bounds each coordinate of a base, from zero. The window is the same square.
	Side float64
	// MaxRadius bounds d, from zero.
	MaxRadius float64
	// MaxShare bounds a[1], from zero. Keeping it under a half tells the two bases apart.
	MaxShare float64
	// Example is the two-base point that data are simulated from by default.
	Example [6]float64
}

// Numb3rs returns the constants of the model as first described, on an 80 by 80 map.
func Numb3rs() Preset {
	return Preset{
		Ring: Ring{Decay: 0.05, Softness: 10},
		Side: 80, MaxRadius: 14.5, MaxShare: 0.45,
		Example: [6]float64{0.35, 28, 28, 52, 48, 7.2},
	}
}

func (p Preset) validate() error {
	for _, constant := range []float64{p.Decay, p.Softness, p.Side, p.MaxRadius, p.MaxShare} {
		if !(constant > 0) || math.IsInf(constant, 0) {
			return errors.New("every constant of a preset must be positive and finite")
		}
	}
	switch {
	case p.MaxShare > 1:
		return errors.New("a preset's MaxShare cannot pass 1")
	case p.MaxRadius >= p.Side/2:
		return errors.New("a preset's MaxRadius must be under half its Side")
	case p.Decay*p.Side > 500 || p.Decay*p.Softness < 1e-3:
		return errors.New("a preset's decay length must lie between 1/500 of its Side and 1,000 times its Softness")
	}
	return nil
}

// Edge says where events could have been observed, and so where the density sums to one.
type Edge int

// The edges.
const (
	// Window observes only the preset's square.
	Window Edge = iota
	// Plane observes everywhere.
	Plane
)
