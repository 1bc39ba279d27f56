package vec

import "math"

// Affine sets dst[i] = scale*a[i] + shift.
func Affine(dst, a []float64, scale, shift float64) {
	for i := range dst {
		dst[i] = scale*a[i] + shift
	}
}

// AddScaled adds scale*a[i] to dst[i].
func AddScaled(dst, a []float64, scale float64) {
	for i := range dst {
		dst[i] += scale * a[i]
	}
}

// Exp sets dst[i] = exp(a[i]).
func Exp(dst, a []float64) {
	for i := range dst {
		dst[i] = math.Exp(a[i])
	}
}

// SumLog returns the sum of log(a[i]).
func SumLog(a []float64) (s float64) {
	for _, x := range a {
		s += math.Log(x)
	}
	return s
}

// Cubic sets dst[i] = c[0] + c[1]*t + c[2]*t² + c[3]*t³, where t = scale*a[i] + shift.
func Cubic(dst, a []float64, scale, shift float64, c [4]float64) {
	for i := range dst {
		t := scale*a[i] + shift
		dst[i] = c[0] + t*(c[1]+t*(c[2]+t*c[3]))
	}
}
