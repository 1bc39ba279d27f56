package vec

import "math"

//go:generate go run -C gen . -out ../generated_amd64.s -stubs ../generated_amd64.go -pkg vec

// kernels are the primitives that package f64 lacks, or has only in low precision,
// for one instruction set. They trust their callers on lengths.
type kernels struct {
	name         string
	affine       func(dst, a []float64, scale, shift float64)
	addScaled    func(dst, a []float64, scale float64)
	addProduct   func(dst, a, b []float64)
	combine      func(dst, rows []float64, stride int, weights []float64, shift float64)
	cubic        func(dst, a []float64, scale, shift, c0, c1, c2, c3 float64)
	distances    func(dst, xs, ys []float64, x, y float64)
	divideByGap  func(dst, a, b []float64, centre, offset float64)
	exp          func(dst, a []float64)
	expAffine    func(dst, a []float64, scale float64, shifts []float64)
	log          func(dst, a []float64)
	softplus     func(dst, slopes, a []float64)
	splitProduct func(a []float64) (mantissa float64, exponent int, least, sum float64)
}

// best is fixed by the processor and never changes.
var best = available()[0]

// Affine sets dst[i] = scale*a[i] + shift.
func Affine(dst, a []float64, scale, shift float64) { best.affine(dst, a[:len(dst)], scale, shift) }

// AddScaled adds scale*a[i] to dst[i].
func AddScaled(dst, a []float64, scale float64) { best.addScaled(dst, a[:len(dst)], scale) }

// AddProduct adds a[i]*b[i] to dst[i].
func AddProduct(dst, a, b []float64) { best.addProduct(dst, a[:len(dst)], b[:len(dst)]) }

// Combine sets dst[i] = shift + the sum over j of weights[j]*rows[j*stride+i].
// There must be at least one weight, and dst may not be among the rows.
func Combine(dst, rows []float64, stride int, weights []float64, shift float64) {
	_ = weights[0]
	best.combine(dst, rows[:(len(weights)-1)*stride+len(dst)], stride, weights, shift)
}

// Cubic sets dst[i] = c[0] + c[1]*t + c[2]*t² + c[3]*t³, where t = scale*a[i] + shift.
func Cubic(dst, a []float64, scale, shift float64, c [4]float64) {
	best.cubic(dst, a[:len(dst)], scale, shift, c[0], c[1], c[2], c[3])
}

// Distances sets dst[i] to the distance from (x, y) to (xs[i], ys[i]).
// It resolves distances from 1e-140 to 1e150; smaller ones come out as 1e-150 or less.
func Distances(dst, xs, ys []float64, x, y float64) {
	best.distances(dst, xs[:len(dst)], ys[:len(dst)], x, y)
}

// DivideByGap sets dst[i] = a[i] / (offset + |b[i] - centre|).
func DivideByGap(dst, a, b []float64, centre, offset float64) {
	best.divideByGap(dst, a[:len(dst)], b[:len(dst)], centre, offset)
}

// Exp sets dst[i] = exp(a[i]).
func Exp(dst, a []float64) { best.exp(dst, a[:len(dst)]) }

// ExpAffine sets dst[i] = exp(scale*a[i] + shifts[i]).
func ExpAffine(dst, a []float64, scale float64, shifts []float64) {
	best.expAffine(dst, a[:len(dst)], scale, shifts[:len(dst)])
}

// Log sets dst[i] = log(a[i]).
func Log(dst, a []float64) { best.log(dst, a[:len(dst)]) }

// Softplus sets dst[i] = log(1 + exp(a[i])), and slopes[i] to its derivative, the logistic function.
func Softplus(dst, slopes, a []float64) { best.softplus(dst, slopes[:len(dst)], a[:len(dst)]) }

// SumLog returns the sum of log(a[i]), taking one logarithm for many elements.
func SumLog(a []float64) float64 { return best.sumLog(a) }

func (k *kernels) sumLog(a []float64) (total float64) {
	// Mantissas are under 2, so the product of this many is finite.
	const chunk, leastNormal = 1016, 0x1p-1022
	for len(a) > 0 {
		part := a[:min(len(a), chunk)]
		a = a[len(part):]
		mantissa, exponent, least, sum := k.splitProduct(part)
		if least >= leastNormal && sum <= math.MaxFloat64 {
			total += math.Log(mantissa) + float64(exponent)*math.Ln2
			continue
		}
		for _, x := range part {
			total += math.Log(x)
		}
	}
	return total
}
