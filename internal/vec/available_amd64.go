package vec

import "github.com/tphakala/simd/cpu"

// available lists the kernels that this processor runs, fastest first.
func available() (sets []kernels) {
	// Every processor with VL also has DQ, which the bitwise operations need.
	if cpu.X86.AVX512F && cpu.X86.AVX512VL {
		sets = append(sets, kernels{
			name: "AVX-512", affine: affineAVX512, addScaled: addScaledAVX512, addProduct: addProductAVX512,
			combine: combineAVX512, cubic: cubicAVX512, distances: distancesAVX512, divideByGap: divideByGapAVX512,
			exp: expAVX512, expAffine: expAffineAVX512, log: logAVX512, softplus: softplusAVX512, splitProduct: splitProductAVX512,
		})
	}
	if cpu.X86.AVX2 && cpu.X86.FMA {
		sets = append(sets, kernels{
			name: "AVX2", affine: affineAVX2, addScaled: addScaledAVX2, addProduct: addProductAVX2,
			combine: combineAVX2, cubic: cubicAVX2, distances: distancesAVX2, divideByGap: divideByGapAVX2,
			exp: expAVX2, expAffine: expAffineAVX2, log: logAVX2, softplus: softplusAVX2, splitProduct: splitProductAVX2,
		})
	}
	return append(sets, portable())
}
