package report

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

const (
	// mostChains is how many chains one figure can keep apart.
	mostChains = 8
	rankBins   = 20
	// traceStretches is how many stretches a long chain is cut into.
	traceStretches = 130
)

func chainName(chain int) string { return "Chain " + format.Count(chain+1) }

func (f Fit) trace(i int, chains []int) models.Figure {
	p, summary := f.Scalars[i], f.Summaries[i]
	figure := models.Figure{
		Key: "trace-" + p.Name, Title: "Trace of " + p.Name, X: models.Axis{Label: "Draw"}, Y: axisFor(p),
		Caption: fmt.Sprintf("R-hat %s; bulk ESS %s; tail ESS %s.", typeset(format.Fixed(summary.RHat, 3)),
			typeset(format.Fixed(summary.ESSBulk, 0)), typeset(format.Fixed(summary.ESSTail, 0))),
	}
	for _, chain := range chains {
		x, y := extremes(f.Draws[i][chain])
		figure.Layers = append(figure.Layers, models.Layer{Label: chainName(chain), Mark: models.Line, Role: models.Series, X: x, Y: y})
	}
	return figure
}

// extremes thins a chain to the lowest and highest draw of each stretch, in their order and numbered from 1.
func extremes(chain []float64) (numbers, values []float64) {
	length := max(1, (len(chain)+traceStretches-1)/traceStretches)
	for start := 0; start < len(chain); start += length {
		lowest, highest := start, start
		for k := start; k < min(start+length, len(chain)); k++ {
			if chain[k] < chain[lowest] || math.IsNaN(chain[lowest]) {
				lowest = k
			}
			if chain[k] > chain[highest] || math.IsNaN(chain[highest]) {
				highest = k
			}
		}
		for _, k := range slices.Compact([]int{min(lowest, highest), max(lowest, highest)}) {
			numbers, values = append(numbers, float64(k+1)), append(values, chain[k])
		}
	}
	return numbers, values
}

// rankCounts returns, for each chain, its draws in each bin of pooled rank, as a multiple of an even
// share. Tied draws are spread over all the ranks they share, so that ties do not look like poor mixing.
func rankCounts(draws diagnostics.Draws) [][]float64 {
	pooled := sortedDraws(draws)
	perBin := float64(len(pooled)) / rankBins
	counts := make([][]float64, len(draws))
	for c, chain := range draws {
		counts[c] = make([]float64, rankBins)
		for _, x := range chain {
			first, found := slices.BinarySearch(pooled, x)
			if !found {
				continue
			}
			ties := sort.Search(len(pooled)-first, func(k int) bool { return pooled[first+k] > x })
			from, to := float64(first)/perBin, float64(first+ties)/perBin
			for bin := int(from); float64(bin) < min(to, rankBins); bin++ {
				overlap := min(to, float64(bin+1)) - max(from, float64(bin))
				counts[c][bin] += overlap / (to - from) * rankBins / float64(len(chain))
			}
		}
	}
	return counts
}

// chainsToShow returns all of a few chains, or else those whose ranks are least even.
func chainsToShow(counts [][]float64) []int {
	return largest(len(counts), mostChains, func(chain int) float64 {
		var unevenness float64
		for _, count := range counts[chain] {
			unevenness += (count - 1) * (count - 1)
		}
		return unevenness
	})
}

// rankPlot stacks a histogram for each chain, placed so that an even share reaches the chain's name.
func rankPlot(p models.Param, counts [][]float64, chains []int) models.Figure {
	scale := 0.5
	for _, chain := range chains {
		scale = min(scale, 0.92/slices.Max(counts[chain]))
	}
	figure := models.Figure{
		Key: "ranks-" + p.Name, Title: "Ranks of " + p.Name,
		X: models.Axis{Label: "Rank among all draws (%)"},
		Y: models.Axis{Min: scale - 1, Max: float64(len(chains)-1) + scale + 0.1},
	}
	edges := models.Span{Max: 100, Cells: rankBins}.Edges()
	for row, chain := range chains {
		// Named rows run downwards, so a taller bar has a smaller Y.
		floor := float64(row) + scale
		area := models.Layer{Mark: models.Band, Role: models.Series}
		for bin, count := range counts[chain] {
			area.X = append(area.X, edges[bin], edges[bin+1])
			area.Low = append(area.Low, floor-scale*count, floor-scale*count)
			area.High = append(area.High, floor, floor)
		}
		figure.Y.Names = append(figure.Y.Names, chainName(chain))
		figure.Layers = append(figure.Layers, area, models.Layer{Mark: models.Line, Role: models.Series, X: area.X, Y: area.Low})
	}
	figure.Layers = append(figure.Layers, models.Layer{Mark: models.HorizontalRules, Role: models.Reference, Y: counting(0, len(chains))})
	return figure
}
