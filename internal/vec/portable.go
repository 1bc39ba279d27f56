package vec

import "math"

func portable() kernels {
	return kernels{
		name: "portable", affine: affine, addScaled: addScaled, addProduct: addProduct, combine: combine, cubic: cubic,
		distances: distances, divideByGap: divideByGap, exp: exp, expAffine: expAffine, log: log, softplus: softplus, splitProduct: splitProduct,
	}
}

func affine(dst, a []float64, scale, shift float64) {
	for i := range dst {
		dst[i] = scale*a[i] + shift
	}
}

func addScaled(dst, a []float64, scale float64) {
	for i := range dst {
		dst[i] += scale * a[i]
	}
}

func addProduct(dst, a, b []float64) {
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

func combine(dst, rows []float64, stride int, weights []float64, shift float64) {
	affine(dst, rows, weights[0], shift)
	for j := 1; j < len(weights); j++ {
		addScaled(dst, rows[j*stride:], weights[j])
	}
}

func cubic(dst, a []float64, scale, shift, c0, c1, c2, c3 float64) {
	for i := range dst {
		t := scale*a[i] + shift
		dst[i] = c0 + t*(c1+t*(c2+t*c3))
	}
}

func distances(dst, xs, ys []float64, x, y float64) {
	for i := range dst {
		dx, dy := xs[i]-x, ys[i]-y
		dst[i] = math.Sqrt(dx*dx + dy*dy)
	}
}

func divideByGap(dst, a, b []float64, centre, offset float64) {
	for i := range dst {
		dst[i] = a[i] / (offset + math.Abs(b[i]-centre))
	}
}

func exp(dst, a []float64) {
	for i := range dst {
		dst[i] = math.Exp(a[i])
	}
}

func expAffine(dst, a []float64, scale float64, shifts []float64) {
	for i := range dst {
		dst[i] = math.Exp(scale*a[i] + shifts[i])
	}
}

func log(dst, a []float64) {
	for i := range dst {
		if x := a[i]; x < 0x1p-1022 {
			dst[i] = math.Log(x*0x1p54) - 54*math.Ln2 // on amd64, math.Log is wrong for subnormal numbers
		} else {
			dst[i] = math.Log(x)
		}
	}
}

func softplus(dst, slopes, a []float64) {
	for i, x := range a {
		e := math.Exp(-math.Abs(x))
		if dst[i], slopes[i] = max(x, 0)+math.Log1p(e), 1/(1+e); x < 0 {
			slopes[i] *= e
		}
	}
}

func splitProduct(a []float64) (mantissa float64, exponent int, least, sum float64) {
	const fraction, one = 1<<52 - 1, 1023 << 52
	mantissa, least = 1, 1
	for _, x := range a {
		bits := math.Float64bits(x)
		mantissa *= math.Float64frombits(bits&fraction | one)
		exponent += int(bits>>52) - 1023
		if x < least {
			least = x
		}
		sum += x
	}
	return mantissa, exponent, least, sum
}
