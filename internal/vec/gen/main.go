// Command gen writes the AVX-512 and AVX2 forms of package vec's kernels.
//
// Each kernel is described once, in kernels.go or logarithm.go, in the operations of an
// instruction set (isa.go), and loop.go wraps it in a loop over slices.
package main

import "github.com/mmcloughlin/avo/build"

func main() {
	build.ConstraintExpr("amd64")
	for _, set := range []instructionSet{&avx512{}, &avx2{}} {
		for _, kernel := range []func(instructionSet){
			affine, addScaled, addProduct, combine, cubic, distances, divideByGap, exp, expAffine, log, softplus, splitProduct,
		} {
			kernel(set)
		}
	}
	build.Generate()
}
