package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An instructionSet has the few operations that AVX-512 and AVX2 spell differently.
type instructionSet interface {
	name() string
	lanes() int
	register() vector

	// setMask selects the first count lanes for the three methods that follow it.
	setMask(f *function, count reg.Register)
	maskedLoad(from Mem) vector
	maskedStore(to Mem, v vector)
	blend(selected, others vector) vector

	// bySign picks from negative in the lanes where the sign bit of x is set, and elsewhere from others.
	bySign(x, negative, others vector) vector
	// sqrt takes positive, finite numbers.
	sqrt(f *function, x vector) vector
	// expResolution returns the step of the powers that timesPowerOfTwo takes, and
	// the degree of the series that covers half a step to full precision.
	expResolution() (step float64, degree int)
	// timesPowerOfTwo returns x·2ⁿ. The low bits of rounded count n in steps.
	timesPowerOfTwo(f *function, x, n, rounded vector) vector
}

type avx512 struct{ mask reg.OpmaskVirtual }

func (*avx512) name() string     { return "AVX512" }
func (*avx512) lanes() int       { return 8 }
func (*avx512) register() vector { return ZMM() }

func (s *avx512) setMask(f *function, count reg.Register) {
	limit := ZMM()
	VPBROADCASTQ(count, limit)
	s.mask = K()
	VPCMPGTQ(table(0, 1, 2, 3, 4, 5, 6, 7), limit, s.mask)
}

func (s *avx512) maskedLoad(from Mem) vector {
	v := ZMM()
	VMOVUPD_Z(from, s.mask, v)
	return v
}

func (s *avx512) maskedStore(to Mem, v vector) { VMOVUPD(v, s.mask, to) }

func (s *avx512) blend(selected, others vector) vector {
	v := ZMM()
	VBLENDMPD(selected, others, s.mask, v)
	return v
}

func (*avx512) bySign(x, negative, others vector) vector {
	signs, v := K(), ZMM()
	VPMOVQ2M(x, signs)
	VBLENDMPD(negative, others, signs, v)
	return v
}

// sqrt refines the 14-bit reciprocal root twice (Goldschmidt, then Newton), which
// keeps the multipliers busy where VSQRTPD would wait on the divider.
func (*avx512) sqrt(f *function, x vector) vector {
	estimate := ZMM()
	VRSQRT14PD(x, estimate)
	miss := f.constant(0.5)
	root, halfInverse := f.apply(VMULPD, x, estimate), f.apply(VMULPD, miss, estimate)
	VFNMADD231PD(root, halfInverse, miss)
	root, halfInverse = f.mulAdd(root, miss, root), f.mulAdd(halfInverse, miss, halfInverse)
	VFNMADD231PD(root, root, x)
	return f.mulAdd(x, halfInverse, root)
}

func (*avx512) expResolution() (float64, int) { return 1.0 / 16, 7 }

func (*avx512) timesPowerOfTwo(f *function, x, n, rounded vector) vector {
	var sixteenths [16]uint64
	for k := range sixteenths {
		sixteenths[k] = math.Float64bits(math.Exp2(float64(k) / 16))
	}
	powers := table(sixteenths[:]...)
	fractional := f.copy(powers)
	VPERMT2PD(powers.Offset(64), rounded, fractional)
	return f.apply(VSCALEFPD, f.apply(VMULPD, x, fractional), n)
}

type avx2 struct{ mask vector }

func (*avx2) name() string     { return "AVX2" }
func (*avx2) lanes() int       { return 4 }
func (*avx2) register() vector { return YMM() }

func (s *avx2) setMask(f *function, count reg.Register) {
	limit := XMM()
	VMOVQ(count, limit)
	s.mask = f.broadcast(limit)
	VPCMPGTQ(table(0, 1, 2, 3), s.mask, s.mask)
}

func (s *avx2) maskedLoad(from Mem) vector {
	v := YMM()
	VMASKMOVPD(from, s.mask, v)
	return v
}

func (s *avx2) maskedStore(to Mem, v vector) { VMASKMOVPD(v, s.mask, to) }

func (s *avx2) blend(selected, others vector) vector {
	v := YMM()
	VBLENDVPD(s.mask, selected, others, v)
	return v
}

func (*avx2) bySign(x, negative, others vector) vector {
	v := YMM()
	VBLENDVPD(x, negative, others, v)
	return v
}

func (*avx2) sqrt(_ *function, x vector) vector {
	VSQRTPD(x, x)
	return x
}

func (*avx2) expResolution() (float64, int) { return 1, 13 }

// timesPowerOfTwo builds 2ⁿ from its bits in two halves, since the whole may not be a normal number.
func (*avx2) timesPowerOfTwo(f *function, x, n, _ vector) vector {
	rounder := f.constant(0x1.8p52 + 1023)
	first := f.mulAdd(f.constant(0.5), n, rounder)
	second := f.apply(VADDPD, f.apply(VSUBPD, n, f.apply(VSUBPD, first, rounder)), rounder)
	for _, half := range []vector{first, second} {
		VPSLLQ(U8(52), half, half)
		x = f.apply(VMULPD, x, half)
	}
	return x
}
