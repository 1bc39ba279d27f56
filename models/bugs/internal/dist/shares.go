package dist

// The distributions of vectors with a fixed sum.

import (
	"math"
	"math/rand/v2"
	"slices"
)

func shares(name string, domain Domain, n int, upper Bound, params ...parameter) signature {
	info := Info{Name: name, Shape: vector(n), Discrete: domain == Counts, Domain: domain, Lower: fixed(0), Upper: upper}
	return signature{info, params, somePositive(0, n)}
}

// misfit names the rule that keeps x from being shares of a total that follow some weights.
func misfit(x, weights []float64, each *rule, total, tolerance float64) string {
	for i := range x {
		if !each.allows(x[i]) {
			if each.whole {
				return "each element must be a whole number, from 0 to the most that is possible"
			}
			return "each element must be from 0 to 1"
		}
		if weights[i] == 0 && x[i] != 0 {
			return "an element whose weight is 0 must be 0"
		}
	}
	switch {
	case math.Abs(sum(x)-total) <= tolerance:
		return ""
	case each.whole:
		return "the elements must add up to the size n"
	}
	return "the elements must add up to 1"
}

type dirichlet struct{ signature }

func newDirichlet(shapes [][]int) (Distribution, error) {
	n := extent(shapes, 0)
	d := &dirichlet{shares("ddirch", Simplex, n, fixed(1), parameter{"weights alpha", nonNegative, n})}
	return d, d.fit(shapes)
}

func (d *dirichlet) misfit(x, p []float64) string {
	const tolerance = 1e-4 // proportions in data are often rounded
	return misfit(x, p, &probability, 1, tolerance)
}

func (d *dirichlet) LogDensity(x, p []float64) float64 {
	if !d.valid(p) || d.misfit(x, p) != "" {
		return impossible
	}
	total := LogGamma(sum(p))
	for i, alpha := range p {
		if alpha > 0 {
			total += timesLog(alpha-1, x[i]) - LogGamma(alpha)
		}
	}
	return possible(total)
}

func (d *dirichlet) Gradient(dx, dp, x, p []float64) {
	shared := Digamma(sum(p))
	for i, alpha := range p {
		if dx[i], dp[i] = 0, 0; alpha > 0 {
			dx[i], dp[i] = over(alpha-1, x[i]), math.Log(x[i])-Digamma(alpha)+shared
		}
	}
}

func (d *dirichlet) Draw(x, p []float64, rng *rand.Rand) {
	if fill(x, math.NaN()); !d.valid(p) {
		return
	}
	for i, alpha := range p {
		if x[i] = impossible; alpha > 0 {
			x[i] = drawLogGamma(alpha, rng)
		}
	}
	top := slices.Max(x)
	for i := range x {
		x[i] = math.Exp(x[i] - top)
	}
	total := sum(x)
	for i, alpha := range p {
		if alpha > 0 {
			x[i] = max(x[i]/total, tiniest)
		}
	}
}

func (d *dirichlet) Typical(x, p []float64) {
	if fill(x, math.NaN()); d.valid(p) {
		total := sum(p)
		for i, alpha := range p {
			x[i] = alpha / total
		}
	}
}

func (d *dirichlet) Explain(x, p []float64) string {
	return explain(d.LogDensity(x, p), d.brokenRule(p), d.misfit(x, p), "an element whose weight is above 0 must be above 0")
}

type multinomial struct{ signature }

func newMultinomial(shapes [][]int) (Distribution, error) {
	n := extent(shapes, 0)
	m := &multinomial{shares("dmulti", Counts, n, Bound{infinity, n}, parameter{"weights pi", nonNegative, n}, one("size n", count))}
	return m, m.fit(shapes)
}

func (m *multinomial) LogDensity(x, p []float64) float64 {
	weights, size := p[:len(x)], p[len(x)]
	if !m.valid(p) || misfit(x, weights, &count, size, 0) != "" {
		return impossible
	}
	total := LogGamma(size+1) - timesLog(size, sum(weights))
	for i, w := range weights {
		if x[i] > 0 {
			total += x[i]*math.Log(w) - LogGamma(x[i]+1)
		}
	}
	return possible(total)
}

func (m *multinomial) Gradient(dx, dp, x, p []float64) {
	shared := p[len(x)] / sum(p[:len(x)])
	for i := range x {
		dx[i], dp[i] = 0, over(x[i], p[i])-shared
	}
	dp[len(x)] = 0
}

// split deals out the trials from the last category to the first. It is told each
// category's share of the weight that remains, and the number of trials that remain.
func (m *multinomial) split(x, p []float64, take func(share, trials float64) float64) {
	if fill(x, math.NaN()); !m.valid(p) {
		return
	}
	remaining := 0.0
	for i := range x {
		remaining += p[i]
		x[i] = over(p[i], remaining)
	}
	trials := p[len(x)]
	for i, share := range slices.Backward(x) {
		x[i] = take(share, trials)
		trials -= x[i]
	}
}

func (m *multinomial) Draw(x, p []float64, rng *rand.Rand) {
	m.split(x, p, func(share, trials float64) float64 { return drawBinomial(share, trials, rng) })
}

func (m *multinomial) Typical(x, p []float64) {
	m.split(x, p, func(share, trials float64) float64 { return math.Round(share * trials) })
}

func (m *multinomial) Explain(x, p []float64) string {
	return explain(m.LogDensity(x, p), m.brokenRule(p), misfit(x, p, &count, p[len(x)], 0))
}

// A sample marks n items, with a probability in proportion to the product of their weights.
type sample struct{ signature }

var indicator = rule{0, 1, true, "must be 0 or 1"}

func newSample(shapes [][]int) (Distribution, error) {
	n := extent(shapes, 0)
	s := &sample{shares("dsample", Counts, n, fixed(1), parameter{"weights pi", positive, n}, one("size n", count))}
	s.joint = func(p []float64) string {
		if p[n] > float64(n) {
			return "the size n must not exceed the number of weights"
		}
		return ""
	}
	return s, s.fit(shapes)
}

// subsetWeights gives, at [i][k], the log of the total weight of the subsets of size k among the first i items.
func subsetWeights(p []float64) [][]float64 {
	items, size := len(p)-1, int(p[len(p)-1])
	table := make([][]float64, items+1)
	for i := range table {
		table[i] = make([]float64, size+1)
		fill(table[i][1:], impossible)
		for k := 1; k <= min(i, size); k++ {
			table[i][k] = logAdd(table[i-1][k], table[i-1][k-1]+math.Log(p[i-1]))
		}
	}
	return table
}

// inclusion is the probability that item i is among k that are marked from the items up to it.
func inclusion(table [][]float64, p []float64, i, k int) float64 {
	if k == 0 {
		return 0
	} else if k > i {
		return 1
	}
	return p[i] * math.Exp(table[i][k-1]-table[i+1][k])
}

func (s *sample) LogDensity(x, p []float64) float64 {
	size := p[len(x)]
	if !s.valid(p) || misfit(x, p, &indicator, size, 0) != "" {
		return impossible
	}
	total := -subsetWeights(p)[len(x)][int(size)]
	for i := range x {
		total += timesLog(x[i], p[i])
	}
	return possible(total)
}

func (s *sample) Gradient(dx, dp, x, p []float64) {
	clear(dx)
	clear(dp)
	table := subsetWeights(p)
	// left[k] is the probability that k marks remain for the items up to the current one.
	left := make([]float64, len(table[0]))
	left[len(left)-1] = 1
	for i := range slices.Backward(x) {
		marked := 0.0
		for k := 1; k < len(left); k++ {
			flow := left[k] * inclusion(table, p, i, k)
			left[k-1], left[k], marked = left[k-1]+flow, left[k]-flow, marked+flow
		}
		dp[i] = (x[i] - marked) / p[i]
	}
}

// mark goes from the last item to the first, and marks those whose probability exceeds a threshold.
func (s *sample) mark(x, p []float64, threshold func() float64) {
	if fill(x, math.NaN()); !s.valid(p) {
		return
	}
	table, left := subsetWeights(p), int(p[len(x)])
	for i := range slices.Backward(x) {
		if x[i] = 0; inclusion(table, p, i, left) > threshold() {
			x[i], left = 1, left-1
		}
	}
}

func (s *sample) Draw(x, p []float64, rng *rand.Rand) { s.mark(x, p, rng.Float64) }

func (s *sample) Typical(x, p []float64) { s.mark(x, p, func() float64 { return 0.5 }) }

func (s *sample) Explain(x, p []float64) string {
	return explain(s.LogDensity(x, p), s.brokenRule(p), misfit(x, p, &indicator, p[len(x)], 0))
}
