// Package vec holds the float64 vector primitives that hot loops are written on.
//
// Every function is accurate to a few units in the last place and allocates
// nothing. It works on as many elements as its first slice has, and panics if
// another is shorter. A destination may be one of the sources, but may not
// overlap one in any other way.
//
// AVX-512, AVX2 or portable code is chosen at start-up. The environment variable
// SIMD_DISABLE=avx512 or SIMD_DISABLE=all steps down from the best there is.
package vec

import (
	"math"

	"github.com/tphakala/simd/f64"
)

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Sum returns the sum of a.
func Sum(a []float64) float64 { return f64.Sum(a) }

// Dot returns the sum of a[i] * b[i].
func Dot(a, b []float64) float64 { return f64.DotProduct(a, b[:len(a)]) }

// Min returns the least of a, which must hold no NaN.
func Min(a []float64) float64 { return f64.Min(a) }

// Max returns the greatest of a, which must hold no NaN.
func Max(a []float64) float64 { return f64.Max(a) }

// Add sets dst[i] = a[i] + b[i].
func Add(dst, a, b []float64) { f64.Add(dst, a[:len(dst)], b[:len(dst)]) }

// Sub sets dst[i] = a[i] - b[i].
func Sub(dst, a, b []float64) { f64.Sub(dst, a[:len(dst)], b[:len(dst)]) }

// Mul sets dst[i] = a[i] * b[i].
func Mul(dst, a, b []float64) { f64.Mul(dst, a[:len(dst)], b[:len(dst)]) }

// Div sets dst[i] = a[i] / b[i].
func Div(dst, a, b []float64) { f64.Div(dst, a[:len(dst)], b[:len(dst)]) }
