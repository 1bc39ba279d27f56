package gridref

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// A tally adds up the masses of a grid's nodes, in units of exp(unit).
type tally struct {
	inner int
	unit  float64
	// likelihood is the sum of mass times log likelihood.
	likelihood float64
	// marginals holds the mass at each node of each axis, and pairs that in each pair of bins of two axes.
	marginals [][]float64
	pairs     [][][]float64
	bins      []binning
	reservoir reservoir
	// outer lists the other axes from the slowest. sheet sums the lines since any but the last of them moved, from sheetNodes.
	outer, sheetNodes []int
	sheet             []float64
}

// A binning merges an axis's neighbouring nodes, if it has many, so that pair tables stay small.
type binning struct {
	count int
	of    []int
}

func newBinning(a axis) binning {
	const most = 192
	b := binning{of: make([]int, len(a.x))}
	merged := (len(a.x) + most - 1) / most
	for n := range len(a.starts) - 1 {
		for k := a.starts[n]; k < a.starts[n+1]; k++ {
			if (k-a.starts[n])%merged == 0 {
				b.count++
			}
			b.of[k] = b.count - 1
		}
	}
	return b
}

func newTally(f integrand, bins []binning, capacity int) *tally {
	t := &tally{inner: f.order[len(f.order)-1], unit: math.Inf(-1), bins: bins, reservoir: reservoir{capacity: capacity}}
	if t.outer = f.order[:len(f.order)-1]; len(t.outer) > 0 {
		t.sheetNodes, t.sheet = make([]int, len(bins)), make([]float64, len(bins[t.inner].of))
	}
	for i, b := range bins {
		t.marginals, t.pairs = append(t.marginals, make([]float64, len(b.of))), append(t.pairs, make([][]float64, i))
		for j := range i {
			t.pairs[i][j] = make([]float64, t.bins[i].count*t.bins[j].count)
		}
	}
	return t
}

func (t *tally) collect(l *line) {
	top := math.Inf(-1)
	for _, mass := range l.masses {
		if mass > top {
			top = mass
		}
	}
	if top > t.unit {
		// Some headroom saves rescaling at every step of a climb.
		t.rescale(top + 10)
	} else if !(top > t.unit-100) {
		return
	}
	masses := l.masses
	vec.Affine(masses, masses, 1, -t.unit)
	vec.Exp(masses, masses)
	first, total, likelihood := l.nodes[t.inner], 0.0, 0.0
	marginal := t.marginals[t.inner][first:][:len(masses)]
	for k, mass := range masses {
		total, likelihood, marginal[k] = total+mass, likelihood+mass*l.likelihoods[k], marginal[k]+mass
		t.reservoir.offer(l.flat+int64(k), mass)
	}
	t.likelihood += likelihood

	if len(t.outer) == 0 {
		return
	}

	// The slow axes stand still for a whole sheet of lines, so they take in each sheet at once.
	fast, slow := t.outer[len(t.outer)-1], t.outer[:len(t.outer)-1]
	if slices.ContainsFunc(slow, func(i int) bool { return l.nodes[i] != t.sheetNodes[i] }) {
		t.closeSheet()
		copy(t.sheetNodes, l.nodes)
	}
	vec.Add(t.sheet[first:][:len(masses)], masses, t.sheet[first:])
	t.credit(fast, slow, l.nodes, first, masses, total)
}

func (t *tally) closeSheet() {
	total := vec.Sum(t.sheet)
	for k := range len(t.outer) - 1 {
		t.credit(t.outer[k], t.outer[:k], t.sheetNodes, 0, t.sheet, total)
	}
	clear(t.sheet)
}

// credit adds masses along the inner axis to the marginal of axis i, and to its pairs with the inner axis and some others.
func (t *tally) credit(i int, others, nodes []int, first int, masses []float64, total float64) {
	t.marginals[i][nodes[i]] += total
	bin := t.bins[i].of[nodes[i]]
	for _, j := range others {
		table, stride, otherStride := t.pair(i, j)
		table[bin*stride+t.bins[j].of[nodes[j]]*otherStride] += total
	}
	table, stride, innerStride := t.pair(i, t.inner)
	for k, innerBin := range t.bins[t.inner].of[first:][:len(masses)] {
		table[bin*stride+innerBin*innerStride] += masses[k]
	}
}

// pair returns the table of two axes, and the stride of each in it.
func (t *tally) pair(i, j int) (table []float64, strideI, strideJ int) {
	if i > j {
		return t.pairs[i][j], t.bins[j].count, 1
	}
	return t.pairs[j][i], 1, t.bins[i].count
}

func (t *tally) rescale(unit float64) {
	factor := math.Exp(t.unit - unit)
	t.unit, t.likelihood = unit, factor*t.likelihood
	for i, marginal := range t.marginals {
		scaleBy(marginal, factor)
		for _, table := range t.pairs[i] {
			scaleBy(table, factor)
		}
	}
	scaleBy(t.sheet, factor)
	t.reservoir.scale(factor)
}

// total merges the tallies of a grid's shards into one whose masses sum to one, so that its unit is the log evidence.
// That is -Inf if there was no mass.
func total(parts []*tally, capacity int) *tally {
	sum, unit := parts[0], math.Inf(-1)
	for _, part := range parts {
		part.closeSheet()
		unit = max(unit, part.unit)
	}
	if math.IsInf(unit, -1) {
		return sum
	}
	sum.rescale(unit)
	kept := 0
	for _, part := range parts[1:] {
		kept += len(part.reservoir.nodes)
	}
	sum.reservoir.nodes = slices.Grow(sum.reservoir.nodes, kept)
	for _, part := range parts[1:] {
		part.rescale(unit)
		sum.likelihood += part.likelihood
		for i, marginal := range sum.marginals {
			vec.Add(marginal, marginal, part.marginals[i])
			for j, table := range sum.pairs[i] {
				vec.Add(table, table, part.pairs[i][j])
			}
		}
		sum.reservoir.nodes = append(sum.reservoir.nodes, part.reservoir.nodes...)
		part.reservoir.nodes = nil
	}
	if sum.reservoir.thin(capacity); len(sum.reservoir.nodes) < kept {
		sum.reservoir.nodes = slices.Clone(sum.reservoir.nodes)
	}
	sum.rescale(unit + math.Log(vec.Sum(sum.marginals[0])))
	return sum
}
