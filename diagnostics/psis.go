package diagnostics

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// A smoother does Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry, 2024).
// It keeps its scratch space between uses.
type smoother struct {
	levels                    levels
	excess, tail, work, trial []float64
}

// leftOut is what the other observations predict about one.
type leftOut struct{ logDensity, mcse, k, nEff float64 }

// leaveOut takes the importance ratios of one observation, scaled so that the greatest is 1, and overwrites
// them. A ratio is the reciprocal of the likelihood, which is therefore in the reciprocal of that scale.
// Weight times likelihood is 1 wherever a ratio is not smoothed, so the order of the draws is never needed.
func (s *smoother) leaveOut(ratios []float64, efficiency float64) leftOut {
	size := float64(len(ratios))
	tail, k := s.smooth(ratios, int(math.Ceil(min(0.2*size, 3*math.Sqrt(size/efficiency)))))
	products := resize(s.work, len(tail))
	vec.Div(products, tail, ratios)
	weights := ratios
	copy(weights, tail)

	total, squares := vec.Sum(weights), vec.Dot(weights, weights)
	weighted := vec.Sum(products) + float64(len(weights)-len(tail))
	density := weighted / total

	residuals := weights // weight times (likelihood - density)
	vec.Affine(residuals[len(tail):], weights[len(tail):], -density, 1)
	vec.AddScaled(products, tail, -density)
	copy(residuals, products)
	relativeVariance := vec.Dot(residuals, residuals) / (weighted * weighted * efficiency)
	return leftOut{math.Log(density), math.Sqrt(math.Log1p(relativeVariance)), k, efficiency * total * total / squares}
}

// smooth moves the n greatest ratios to the front, in descending order, and returns the quantiles of a
// generalised Pareto distribution fitted to them, with its shape. It returns no tail if it cannot fit one.
func (s *smoother) smooth(ratios []float64, n int) (tail []float64, k float64) {
	if n < 5 {
		return nil, math.Inf(1)
	}
	s.levels.sortDescending(ratios[:gatherGreatest(ratios, n+1)])
	cutoff := ratios[n]
	if ratios[n-1] == ratios[0] {
		return nil, math.NaN()
	}
	s.excess, s.tail, s.work = resize(s.excess, n), resize(s.tail, n), resize(s.work, n)
	vec.Affine(s.excess, ratios, 1, -cutoff)
	k, scale := s.fitPareto(s.excess)
	if !vec.Finite(k) || cutoff < 1e-150 { // below that, squares of ratios underflow
		return nil, math.Inf(1)
	}
	tail = s.tail
	for i := range tail {
		tail[i] = (float64(i) + 0.5) / float64(n)
	}
	vec.Log(tail, tail)
	vec.Affine(tail, tail, -k, 0)
	vec.Exp(tail, tail)
	vec.Affine(tail, tail, scale/k, cutoff-scale/k)
	for i := 0; i < n && tail[i] > 1; i++ {
		tail[i] = 1
	}
	return tail, k
}

// fitPareto estimates shape and scale from x, which is in descending order, by the method of Zhang and Stephens
// (2009): a posterior mean over a grid of theta = -shape/scale. A prior worth ten draws pulls the shape to 0.5.
func (s *smoother) fitPareto(x []float64) (shape, scale float64) {
	n := float64(len(x))
	points := 30 + int(math.Sqrt(n))
	quartile := x[len(x)-int(n/4+0.5)]
	shapeAt := func(theta float64) float64 {
		vec.Affine(s.work, x, -theta, 1)
		return vec.SumLog(s.work) / n
	}
	s.trial = resize(s.trial, 2*points)
	thetas, weights := s.trial[:points], s.trial[points:]
	for j := range thetas {
		thetas[j] = 1/x[0] + (1-math.Sqrt(float64(points)/(float64(j)+0.5)))/(3*quartile)
		k := shapeAt(thetas[j])
		weights[j] = n * (math.Log(-thetas[j]/k) - k - 1)
	}
	if hasNaN(weights) {
		return math.NaN(), math.NaN()
	}
	expBelowPeak(weights, weights, 1)
	theta := vec.Dot(thetas, weights) / vec.Sum(weights)
	shape = shapeAt(theta)
	return (n*shape + 10*0.5) / (n + 10), -shape / theta
}

// gatherGreatest rearranges x and returns the length of a short prefix that holds its n greatest values.
// It is a quickselect that aims each pivot just past the nth value, and leaves the last few to a sort.
func gatherGreatest(x []float64, n int) int {
	var sample [24]float64
	settled, end := 0, len(x) // x[:settled] is among the greatest, and x[end:] is not
	for end-n > max(n/2, len(sample)) {
		open := x[settled:end]
		for i := range sample {
			sample[i] = open[i*len(open)/len(sample)]
		}
		slices.Sort(sample[:])
		pivot := sample[max(0, len(sample)-2-len(sample)*(n-settled)/len(open))]
		front := 0
		for i, value := range open {
			open[i], open[front] = open[front], value
			front += oneIf(value >= pivot)
		}
		switch {
		case settled+front < n:
			settled += front
		case front < len(open):
			end = settled + front
		default: // the pivot was the least value, which means many ties
			return end
		}
	}
	return end
}
