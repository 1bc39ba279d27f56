// Package root solves equations in one unknown.
package root

import "math"

// Rising returns where f crosses zero upward between two ends, or the nearer end if it does not.
// It takes secant steps, and halves the range instead when they would leave it or stop gaining.
func Rising(low, high, tolerance float64, f func(float64) float64) float64 {
	x, lastX, lastY := (low+high)/2, math.NaN(), math.NaN()
	for allowed := high - low; high-low > tolerance; allowed *= 0.8 {
		y := f(x)
		if y < 0 {
			low = x
		} else {
			high = x
		}
		step := y * (lastX - x) / (y - lastY)
		if y == 0 || math.Abs(step) < tolerance && math.Abs(y) < math.Abs(lastY)/2 && !math.IsInf(lastY, 0) {
			return x
		}
		lastX, lastY = x, y
		if x += step; !(x > low && x < high && math.Abs(step) < allowed) {
			x = (low + high) / 2
		}
		if x == low || x == high {
			break
		}
	}
	return x
}

// Newton returns where the monotone f reaches target, given a place on either side.
// It bisects when a step along the slope would leave the bracket.
func Newton(f, slope func(float64) float64, target, below, above float64) float64 {
	t := (below + above) / 2
	for range 200 {
		excess := f(t) - target
		if excess < 0 {
			below = t
		} else {
			above = t
		}
		next := t - excess/slope(t)
		if math.Abs(next-t) <= 1e-15*math.Abs(t) {
			break
		}
		if !(next > min(below, above) && next < max(below, above)) {
			next = (below + above) / 2
		}
		if next == t {
			break
		}
		t = next
	}
	return t
}
