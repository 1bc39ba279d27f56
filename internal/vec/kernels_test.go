package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const ulp = 0x1p-52

// An elementwise case calls one kernel, with a and b positive so that errors stay relative.
type elementwise struct {
	name string
	ulps float64
	call func(k kernels, dst, a, b []float64)
}

func elementwiseCases() []elementwise {
	return []elementwise{
		{"affine", 1, func(k kernels, dst, a, _ []float64) { k.affine(dst, a, 1.7, 0.3) }},
		{"addScaled", 1, func(k kernels, dst, a, _ []float64) { k.addScaled(dst, a, 1.7) }},
		{"addProduct", 1, func(k kernels, dst, a, b []float64) { k.addProduct(dst, a, b) }},
		{"combine", 3, func(k kernels, dst, a, _ []float64) { k.combine(dst, a, 3, []float64{0.2, 0.5, 3}, 1) }},
		{"cubic", 6, func(k kernels, dst, a, _ []float64) { k.cubic(dst, a, 0.1, 0.2, 1, 2, 3, 4) }},
		{"distances", 2, func(k kernels, dst, a, b []float64) { k.distances(dst, a, b, 3, -2) }},
		{"divideByGap", 0, func(k kernels, dst, a, b []float64) { k.divideByGap(dst, a, b, 7, 10) }},
		{"exp", 3, func(k kernels, dst, a, _ []float64) { k.exp(dst, a) }},
		{"log", 3, func(k kernels, dst, a, _ []float64) { k.log(dst, a) }},
		{"softplus", 3, func(k kernels, dst, a, b []float64) { k.softplus(dst, b, a[:len(dst)]) }},
		{"expAffine", 3, func(k kernels, dst, a, b []float64) { k.expAffine(dst, a, -0.5, b) }},
	}
}

func positives(rng *rand.Rand, n int) []float64 {
	a := make([]float64, n)
	for i := range a {
		a[i] = 40 * rng.Float64()
	}
	return a
}

func agree(got, want, tolerance float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= tolerance && !math.IsInf(want, 0)
}

func TestKernelsMatchPortableAtEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, k := range available() {
		for _, c := range elementwiseCases() {
			for n := range 70 {
				// The spare elements show any write past the end.
				a, b, want := positives(rng, n+8), positives(rng, n+8), positives(rng, n+8)
				got := slices.Clone(want)
				c.call(portable(), want[:n], a, b)
				c.call(k, got[:n], a, b)
				for i := range want {
					if !agree(got[i], want[i], c.ulps*ulp*math.Abs(want[i])) {
						t.Fatalf("%s %s: element %d of %d is %v, want %v", k.name, c.name, i, n, got[i], want[i])
					}
				}
			}
		}
	}
}

func TestExpOverItsWholeRange(t *testing.T) {
	a := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, 1e-300, 709.4, 709.8, -745, -746, 1e300, -1e300}
	for x := -750.0; x < 709; x += 0.0137 {
		a = append(a, x)
	}
	got := make([]float64, len(a))
	for _, k := range available() {
		k.exp(got, a)
		for i, x := range a {
			if want := math.Exp(x); !agree(got[i], want, 3*ulp*want+math.SmallestNonzeroFloat64) {
				t.Fatalf("%s: exp(%v) = %v, want %v", k.name, x, got[i], want)
			}
		}
	}
}

func TestLogOverItsWholeRange(t *testing.T) {
	a := []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), -1, -1e-310, 1, 1 + ulp, 1 - ulp, math.MaxFloat64, 0x1p-1022}
	for x := -745.0; x < 709; x += 0.0137 {
		a = append(a, math.Exp(x), 1+x/1000)
	}
	got := make([]float64, len(a))
	for _, k := range available() {
		k.log(got, a)
		for i, x := range a {
			want := math.Log(x)
			if x > 0 && x < 0x1p-1022 {
				want = math.Log(x*0x1p54) - 54*math.Ln2
			}
			if !agree(got[i], want, 3*ulp*math.Abs(want)) {
				t.Fatalf("%s: log(%v) = %v, want %v", k.name, x, got[i], want)
			}
		}
	}
}

func TestSoftplusOverItsWholeRange(t *testing.T) {
	a := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, 1e-300, 1e300, -1e300}
	for x := -750.0; x < 750; x += 0.0137 {
		a = append(a, x)
	}
	for _, k := range available() {
		got, slopes := slices.Clone(a), make([]float64, len(a))
		k.softplus(got, slopes, got)
		for i, x := range a {
			want, slope := math.Log1p(math.Exp(x)), math.Exp(x)/(1+math.Exp(x))
			if x > 40 {
				want, slope = x, 1
			}
			if !agree(got[i], want, 6*ulp*want+1e-322) || !agree(slopes[i], slope, 6*ulp*slope+1e-322) {
				t.Fatalf("%s: at %v the value and slope are %v and %v, want %v and %v", k.name, x, got[i], slopes[i], want, slope)
			}
		}
	}
}

func TestDistanceToItselfIsNearlyZero(t *testing.T) {
	for _, k := range available() {
		got := []float64{1}
		if k.distances(got, []float64{3}, []float64{4}, 3, 4); !(got[0] >= 0 && got[0] < 1e-140) {
			t.Errorf("%s: got %v", k.name, got[0])
		}
	}
}

func TestSumLog(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, k := range available() {
		for _, n := range []int{1, 3, 8, 13, 1016, 1017, 5000} {
			for _, odd := range []float64{1, 0, -1, 1e-310, math.MaxFloat64, math.Inf(1), math.NaN()} {
				a := positives(rng, n)
				for i := range a {
					a[i] = math.Exp(30 * (a[i] - 20))
				}
				a[rng.IntN(n)] = odd
				want := 0.0
				for _, x := range a {
					want += math.Log(x)
				}
				if got := k.sumLog(a); !agree(got, want, 2000*ulp*float64(n)) {
					t.Errorf("%s: %d elements with %v give %v, want %v", k.name, n, odd, got, want)
				}
			}
		}
		nearlyTwo := slices.Repeat([]float64{2 - ulp}, 4000)
		if got := k.sumLog(nearlyTwo); !agree(got, 4000*math.Ln2, 1e-9) {
			t.Errorf("%s: the largest mantissas give %v", k.name, got)
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	const n = 512
	dst, x, y := make([]float64, n), positives(rng, n+8), positives(rng, n)
	sumLog := elementwise{name: "sumLog", call: func(k kernels, _, a, _ []float64) { k.sumLog(a) }}
	for _, k := range available() {
		for _, c := range append(elementwiseCases(), sumLog) {
			b.Run(fmt.Sprintf("%s/%s", k.name, c.name), func(b *testing.B) {
				for b.Loop() {
					c.call(k, dst, x, y)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/element")
			})
		}
	}
}
