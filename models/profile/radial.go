package profile

import "math"

// radialMass gives the integral of r·kernel(r) from a base out to any distance, for any ring.
//
// At an offset s = r - d from the ring the kernel is exp(-Decay·d)·g(s), where g is
// free of d. So the integral is exp(-Decay·d)·(∫s·g + d·∫g), and one table of those
// two serves every d. It holds cubic pieces, with the kink at s = 0 on a knot.
type radialMass struct {
	decay          float64
	start, perStep float64
	pieces         []radialPiece
}

// A radialPiece holds ∫g and ∫s·g as polynomials in the fraction of a step.
type radialPiece struct{ plain, moment [4]float64 }

func newRadialMass(p Preset) *radialMass {
	const stepsPerLength, decayLengths = 40, 25
	step := min(p.Softness, 1/p.Decay) / stepsPerLength
	inner, outer := int(p.MaxRadius/step)+1, int(decayLengths/p.Decay/step)
	table := &radialMass{decay: p.Decay, start: -float64(inner) * step, perStep: 1 / step, pieces: make([]radialPiece, inner+outer+1)}

	var plain, moment float64
	for i := range inner + outer {
		s := table.start + float64(i)*step
		left, middle, right := step*p.at(s, 0), step*p.at(s+step/2, 0), step*p.at(s+step, 0)
		table.pieces[i].plain, plain = integrateParabola(plain, left, middle, right)
		table.pieces[i].moment, moment = integrateParabola(moment, s*left, (s+step/2)*middle, (s+step)*right)
	}
	table.pieces[inner+outer] = radialPiece{plain: [4]float64{plain}, moment: [4]float64{moment}}
	return table
}

// integrateParabola integrates the parabola through three evenly spaced values on [0, 1].
// It returns the integral, from a starting value, as a polynomial and at 1.
func integrateParabola(from, left, middle, right float64) (polynomial [4]float64, to float64) {
	polynomial = [4]float64{from, left, (4*middle - 3*left - right) / 2, 2 * (left - 2*middle + right) / 3}
	return polynomial, from + (left+4*middle+right)/6
}

// A ringMass is a radialMass for one radius.
type ringMass struct {
	table               *radialMass
	radius, scale, base float64
}

func (t *radialMass) around(radius float64) ringMass {
	return ringMass{t, radius, math.Exp(-t.decay * radius), t.antiderivative(-radius, radius)}
}

func (t *radialMass) antiderivative(offset, radius float64) float64 {
	position := (offset - t.start) * t.perStep
	if last := float64(len(t.pieces) - 1); position > last {
		position = last
	}
	i := int(position)
	u, a, b := position-float64(i), &t.pieces[i].plain, &t.pieces[i].moment
	return b[0] + u*(b[1]+u*(b[2]+u*b[3])) + radius*(a[0]+u*(a[1]+u*(a[2]+u*a[3])))
}

// within returns the kernel's mass for each radian of a disc around the base.
func (m ringMass) within(distance float64) float64 {
	return m.scale * (m.table.antiderivative(distance-m.radius, m.radius) - m.base)
}

func (m ringMass) overPlane() float64 { return 2 * math.Pi * m.within(math.Inf(1)) }
