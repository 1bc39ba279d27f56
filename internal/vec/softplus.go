package vec

import "math"

// Softplus sets dst[i] = log(1 + exp(a[i])), and slopes[i] to its derivative, the logistic function.
// Only dst may be a.
func Softplus(dst, slopes, a []float64) {
	slopes, a = slopes[:len(dst)], a[:len(dst)]
	for i, x := range a {
		slopes[i] = -math.Abs(x)
	}
	Exp(slopes, slopes)
	for i, x := range a {
		e := slopes[i]
		if dst[i], slopes[i] = max(x, 0)+math.Log1p(e), 1/(1+e); x < 0 {
			slopes[i] *= e
		}
	}
}
