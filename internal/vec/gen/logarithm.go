package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// logOfRatio returns log((1+s) / (1-s)) by an even number of terms of its series.
// Alternate terms are summed apart, which halves the wait on a short slice.
func logOfRatio(f *function, s vector, terms int) vector {
	square := f.apply(VMULPD, s, s)
	fourth := f.apply(VMULPD, square, square)
	everyOther := func(last int) vector {
		sum := f.constant(2 / float64(2*last+1))
		for k := last - 2; k >= 0; k -= 2 {
			sum = f.mulAdd(sum, fourth, f.constant(2/float64(2*k+1)))
		}
		return sum
	}
	return f.apply(VMULPD, s, f.mulAdd(everyOther(terms-1), square, everyOther(terms-2)))
}

// log writes x as 2ⁿ·m, with m between √½ and √2.
func log(set instructionSet) {
	f := declare(set, "log", "func(dst, a []float64)")
	dst, a := f.slice("dst"), f.slice("a")
	const leastNormal, lift = 0x1p-1022, 54
	rootHalf := math.Float64bits(math.Sqrt2 / 2)
	one := f.constant(1)
	f.loop("dst", func() {
		x := f.loadOr(a, one)
		// Comparing the bits spares the processor its slow arithmetic on subnormal numbers.
		subnormal := f.apply(VPSUBQ, x, f.constant(leastNormal))
		normal := f.apply(VMULPD, x, f.bySign(subnormal, f.constant(1<<lift), one))
		shifted, exponent := f.apply(VPADDQ, normal, f.bits(math.Float64bits(1)-rootHalf)), f.register()
		VPSRLQ(U8(52), shifted, exponent)
		bias := f.bySign(subnormal, f.constant(0x1p52+1023+lift), f.constant(0x1p52+1023))
		n := f.apply(VSUBPD, f.apply(VORPD, exponent, f.constant(0x1p52)), bias)
		m := f.apply(VPADDQ, f.apply(VANDPD, shifted, f.bits(1<<52-1)), f.bits(rootHalf))
		y := f.mulAdd(n, f.constant(math.Ln2), logOfRatio(f, f.apply(VDIVPD, f.apply(VSUBPD, m, one), f.apply(VADDPD, m, one)), 10))

		// MIN returns its second operand when that is NaN. Adding zero makes -0 into 0.
		y = f.bySign(f.apply(VSUBPD, f.constant(math.MaxFloat64), x), x, f.apply(VMINPD, y, x))
		outside := f.bySign(f.apply(VADDPD, x, f.bits(0)), f.constant(math.NaN()), f.constant(math.Inf(-1)))
		f.store(dst, f.bySign(f.apply(VSUBPD, normal, f.constant(leastNormal)), outside, y))
	})
	f.end()
}

// softplus is max(x, 0) + log(1+e), where e = exp(-|x|). One division gives both 1/(1+e) and e/(2+e).
func softplus(set instructionSet) {
	f := declare(set, "softplus", "func(dst, slopes, a []float64)")
	dst, slopes, a := f.slice("dst"), f.slice("slopes"), f.slice("a")
	exp, one := exponential(f), f.constant(1)
	f.loop("dst", func() {
		x := f.load(a)
		e := exp(f.apply(VORPD, x, f.bits(1<<63)))
		plusOne, plusTwo := f.apply(VADDPD, e, one), f.apply(VADDPD, e, f.constant(2))
		inverse := f.apply(VDIVPD, one, f.apply(VMULPD, plusOne, plusTwo))
		f.store(slopes, f.apply(VMULPD, f.apply(VMULPD, f.bySign(x, e, one), plusTwo), inverse))
		s := f.apply(VMULPD, f.apply(VMULPD, e, plusOne), inverse)
		f.store(dst, f.apply(VADDPD, f.apply(VMAXPD, f.bits(0), x), logOfRatio(f, s, 16)))
	})
	f.end()
}
