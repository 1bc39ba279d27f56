package nuts

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/internal/vec"
)

const (
	// maxDense is the most dimensions in which every direction is weighed. In more, only those that a few draws span are.
	maxDense = 100
	// maxRank bounds what the metric adds to the cost of a gradient.
	maxRank = 64
)

// historyLength returns how many draws are kept to learn directions from, which bounds both memory and the cubic cost.
func historyLength(dim int) int {
	if dim <= maxDense {
		return 300
	}
	return min(max(500_000/dim, 12), 90)
}

// findDirections returns the scaled target's typical variance, and the directions along which it is far from that, or none if
// they would not repay their cost. The later draws propose them and the earlier judge: in many dimensions, most are noise.
func findDirections(history []point, scales []float64) (typical float64, found []direction) {
	const fewest = 9
	if len(history) < fewest || len(scales) == 1 {
		return 1, nil
	}
	held := len(history) / 3
	heldDraws, heldGradients := standardise(history[:held], scales)
	for _, unit := range proposeDirections(standardise(history[held:], scales)) {
		if variance := math.Sqrt(varianceAlong(unit, heldDraws) / varianceAlong(unit, heldGradients)); vec.Finite(math.Log(variance)) {
			found = append(found, direction{unit, variance})
		}
	}
	if len(found) == 0 {
		return 1, nil
	}
	slices.SortFunc(found, func(a, b direction) int { return cmp.Compare(a.variance, b.variance) })
	typical = found[len(found)/2].variance
	for i := range found {
		found[i].variance /= typical
	}

	notable := 2.0
	if len(history) > 4*len(scales) {
		notable = 1.3
	}
	oddness := func(d direction) float64 { return max(d.variance, 1/d.variance) }
	// A trajectory's length goes as the widest standard deviation over the narrowest.
	gain := math.Sqrt(found[len(found)-1].variance / found[0].variance)
	found = slices.DeleteFunc(found, func(d direction) bool { return oddness(d) < notable })
	slices.SortFunc(found, func(a, b direction) int { return cmp.Compare(oddness(b), oddness(a)) })
	if found = found[:min(len(found), maxRank)]; len(found) == 0 || gain < 1.5+float64(len(found))/maxRank {
		return 1, nil
	}
	return typical, found
}

// standardise returns draws and gradients about their means, in scaled coordinates.
func standardise(history []point, scales []float64) (draws, gradients [][]float64) {
	all := newWindow(len(scales))
	for i := range history {
		all.add(&history[i])
	}
	for _, p := range history {
		draw, gradient := make([]float64, len(scales)), make([]float64, len(scales))
		vec.Sub(draw, p.U, all.Draws.Mean)
		vec.Div(draw, draw, scales)
		vec.Sub(gradient, p.Gradient, all.Gradients.Mean)
		vec.Mul(gradient, gradient, scales)
		draws, gradients = append(draws, draw), append(gradients, gradient)
	}
	return draws, gradients
}

func varianceAlong(unit []float64, vectors [][]float64) float64 {
	along := make([]float64, len(vectors))
	for i, v := range vectors {
		along[i] = vec.Dot(unit, v)
	}
	return stat.Variance(along, nil)
}

// proposeDirections returns the axes of the covariance S that solves S·Cov(gradients)·S = Cov(draws),
// within the space that the vectors span. For a normal target, S is its covariance.
func proposeDirections(draws, gradients [][]float64) (units [][]float64) {
	basis := orthonormalise(slices.Concat(draws, gradients))
	if len(basis) == 0 {
		return nil
	}
	// The ridge gives unit variance to directions that the vectors say nothing of.
	ridge := 1e-3
	if len(draws) > len(basis)+1 {
		ridge = 1e-8
	}
	axes := geometricAxes(scatter(draws, basis, ridge), scatter(gradients, basis, ridge))
	if axes == nil {
		return nil
	}
	for k := range basis {
		unit := make([]float64, len(draws[0]))
		for j, b := range basis {
			vec.AddScaled(unit, b, axes.At(j, k))
		}
		units = append(units, unit)
	}
	return units
}

// orthonormalise returns a basis of the space that some vectors span, by the method of Gram and Schmidt.
func orthonormalise(vectors [][]float64) (basis [][]float64) {
	// What is left of a vector once this much smaller is mostly rounding error.
	const negligible = 1e-6
	for _, v := range vectors {
		rest := slices.Clone(v)
		for _, b := range basis {
			vec.AddScaled(rest, b, -vec.Dot(rest, b))
		}
		if length := math.Sqrt(vec.Dot(rest, rest)); length > negligible*math.Sqrt(vec.Dot(v, v)) {
			vec.Affine(rest, rest, 1/length, 0)
			if basis = append(basis, rest); len(basis) == len(v) {
				break
			}
		}
	}
	return basis
}

// scatter returns the sum of the vectors' outer products in a basis, with a ridge on its diagonal.
func scatter(vectors, basis [][]float64, ridge float64) *mat.SymDense {
	sum, along := mat.NewSymDense(len(basis), nil), make([][]float64, len(basis))
	for j, b := range basis {
		along[j] = make([]float64, len(vectors))
		for i, v := range vectors {
			along[j][i] = vec.Dot(b, v)
		}
		for k := range j {
			sum.SetSym(j, k, vec.Dot(along[j], along[k]))
		}
		sum.SetSym(j, j, vec.Dot(along[j], along[j])+ridge)
	}
	return sum
}

// geometricAxes returns, as columns, the eigenvectors of the S that solves S·g·S = x, or nil if rounding defeats it.
// With g = UᵀU and U·x·Uᵀ = W·D·Wᵀ, S is the outer product of U⁻¹·W·D^¼ with itself.
func geometricAxes(x, g *mat.SymDense) *mat.Dense {
	var (
		cholesky      mat.Cholesky
		eigen         mat.EigenSym
		u, inverse    mat.TriDense
		inner, w, out mat.Dense
		s             mat.SymDense
	)
	if !cholesky.Factorize(g) {
		return nil
	}
	cholesky.UTo(&u)
	inner.Product(&u, x, u.T())
	if !vec.Finite(mat.Sum(&inner)) || inverse.InverseTri(&u) != nil ||
		!eigen.Factorize(mat.NewSymDense(x.SymmetricDim(), inner.RawMatrix().Data), true) {
		return nil
	}
	eigen.VectorsTo(&w)
	roots := eigen.Values(nil)
	for k, d := range roots {
		roots[k] = math.Sqrt(math.Sqrt(math.Abs(d)))
	}
	w.Apply(func(_, k int, element float64) float64 { return element * roots[k] }, &w)
	inner.Mul(&inverse, &w)
	if s.SymOuterK(1, &inner); !eigen.Factorize(&s, true) {
		return nil
	}
	eigen.VectorsTo(&out)
	return &out
}
