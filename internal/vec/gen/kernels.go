package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func affine(set instructionSet) {
	f := declare(set, "affine", "func(dst, a []float64, scale, shift float64)")
	dst, a, scale, shift := f.slice("dst"), f.slice("a"), f.scalar("scale"), f.scalar("shift")
	f.loop("dst", func() { f.store(dst, f.mulAdd(f.load(a), scale, shift)) })
	f.end()
}

func addScaled(set instructionSet) {
	f := declare(set, "addScaled", "func(dst, a []float64, scale float64)")
	dst, a, scale := f.slice("dst"), f.slice("a"), f.scalar("scale")
	f.loop("dst", func() { f.store(dst, f.mulAdd(f.load(a), scale, f.load(dst))) })
	f.end()
}

func addProduct(set instructionSet) {
	f := declare(set, "addProduct", "func(dst, a, b []float64)")
	dst, a, b := f.slice("dst"), f.slice("a"), f.slice("b")
	f.loop("dst", func() { f.store(dst, f.mulAdd(f.load(a), f.load(b), f.load(dst))) })
	f.end()
}

func combine(set instructionSet) {
	f := declare(set, "combine", "func(dst, rows []float64, stride int, weights []float64, shift float64)")
	dst, rows, weights, shift := f.slice("dst"), f.slice("rows"), f.slice("weights"), f.scalar("shift")
	stride, count := Load(Param("stride"), GP64()), Load(Param("weights").Len(), GP64())
	f.loop("dst", func() {
		sum, row, j := f.copy(shift), GP64(), GP64()
		LEAQ(rows, row)
		XORQ(j, j)
		next := f.label("row")
		Label(next)
		VFMADD231PD(f.load(Mem{Base: row}), f.broadcast(Mem{Base: weights.Base, Index: j, Scale: 8}), sum)
		LEAQ(Mem{Base: row, Index: stride, Scale: 8}, row)
		INCQ(j)
		CMPQ(j, count)
		JL(LabelRef(next))
		f.store(dst, sum)
	})
	f.end()
}

func cubic(set instructionSet) {
	f := declare(set, "cubic", "func(dst, a []float64, scale, shift, c0, c1, c2, c3 float64)")
	dst, a, scale, shift := f.slice("dst"), f.slice("a"), f.scalar("scale"), f.scalar("shift")
	c0, c1, c2, c3 := f.scalar("c0"), f.scalar("c1"), f.scalar("c2"), f.scalar("c3")
	f.loop("dst", func() {
		t := f.mulAdd(f.load(a), scale, shift)
		f.store(dst, f.mulAdd(f.mulAdd(f.mulAdd(f.copy(c3), t, c2), t, c1), t, c0))
	})
	f.end()
}

func distances(set instructionSet) {
	f := declare(set, "distances", "func(dst, xs, ys []float64, x, y float64)")
	dst, xs, ys, x, y := f.slice("dst"), f.slice("xs"), f.slice("ys"), f.scalar("x"), f.scalar("y")
	aboveZero := f.constant(1e-300)
	f.loop("dst", func() {
		dx, dy := f.apply(VSUBPD, f.load(xs), x), f.apply(VSUBPD, f.load(ys), y)
		f.store(dst, f.sqrt(f, f.mulAdd(dx, dx, f.mulAdd(dy, dy, aboveZero))))
	})
	f.end()
}

func divideByGap(set instructionSet) {
	f := declare(set, "divideByGap", "func(dst, a, b []float64, centre, offset float64)")
	dst, a, b, centre, offset := f.slice("dst"), f.slice("a"), f.slice("b"), f.scalar("centre"), f.scalar("offset")
	allButSign := f.bits(math.MaxInt64)
	f.loop("dst", func() {
		gap := f.apply(VANDPD, f.apply(VSUBPD, f.load(b), centre), allButSign)
		f.store(dst, f.apply(VDIVPD, f.load(a), f.apply(VADDPD, gap, offset)))
	})
	f.end()
}

func exp(set instructionSet) {
	f := declare(set, "exp", "func(dst, a []float64)")
	dst, a := f.slice("dst"), f.slice("a")
	exp := exponential(f)
	f.loop("dst", func() { f.store(dst, exp(f.load(a))) })
	f.end()
}

func expAffine(set instructionSet) {
	f := declare(set, "expAffine", "func(dst, a []float64, scale float64, shifts []float64)")
	dst, a, scale, shifts := f.slice("dst"), f.slice("a"), f.scalar("scale"), f.slice("shifts")
	exp := exponential(f)
	f.loop("dst", func() { f.store(dst, exp(f.mulAdd(f.load(a), scale, f.load(shifts)))) })
	f.end()
}

// exponential returns the body of exp(x). That writes x as n·ln 2 + r, with n a multiple
// of the instruction set's step, and returns 2ⁿ times the Taylor series of r.
func exponential(f *function) func(x vector) vector {
	const ln2High, ln2Low = 6.93147180369123816490e-01, 1.90821492927058770002e-10
	step, degree := f.expResolution()
	least, most := f.invariant(-750), f.invariant(710)
	// Adding this pushes all that is finer than a step out of the mantissa.
	rounder := f.constant(0x1.8p52 * step)
	log2e, high, low := f.invariant(math.Log2E), f.invariant(ln2High), f.invariant(ln2Low)
	var inverseFactorials []func() vector
	for k := range degree + 1 {
		inverseFactorials = append(inverseFactorials, f.invariant(1/math.Gamma(float64(k+1))))
	}
	return func(x vector) vector {
		// MIN and MAX return their second operand when it is NaN, so NaN survives.
		r := f.apply(VMINPD, most(), f.apply(VMAXPD, least(), x))
		rounded := f.mulAdd(f.copy(r), log2e(), rounder)
		n := f.apply(VSUBPD, rounded, rounder)
		VFNMADD231PD(high(), n, r)
		VFNMADD231PD(low(), n, r)
		series := f.copy(inverseFactorials[degree]())
		for k := degree - 1; k >= 0; k-- {
			series = f.mulAdd(series, r, inverseFactorials[k]())
		}
		return f.timesPowerOfTwo(f, series, n, rounded)
	}
}

// splitProduct multiplies mantissas and adds exponents, so that a long product
// neither overflows nor underflows. The least element and the sum let the caller
// see whether every element was a positive, normal number.
func splitProduct(set instructionSet) {
	f := declare(set, "splitProduct", "func(a []float64) (mantissa float64, exponent int, least, sum float64)")
	a, one, fraction := f.slice("a"), f.constant(1), f.bits(1<<52-1)
	mantissa, exponent, least, sum := f.constant(1), f.bits(0), f.constant(1), f.bits(0)
	bias := f.bits(1023)
	f.loop("a", func() {
		x, unbiased := f.loadOr(a, one), f.register()
		VMULPD(f.apply(VORPD, f.apply(VANDPD, x, fraction), one), mantissa, mantissa)
		VPSRLQ(U8(52), x, unbiased)
		VPADDQ(f.apply(VPSUBQ, unbiased, bias), exponent, exponent)
		VMINPD(x, least, least)
		VADDPD(x, sum, sum)
	})
	Store(f.reduce(VMULPD, mantissa), Return("mantissa"))
	total := GP64()
	VMOVQ(f.reduce(VPADDQ, exponent), total)
	Store(total, Return("exponent"))
	Store(f.reduce(VMINPD, least), Return("least"))
	Store(f.reduce(VADDPD, sum), Return("sum"))
	f.end()
}
