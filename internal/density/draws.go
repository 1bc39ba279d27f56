// Package density estimates smooth densities from draws.
package density

import (
	"maps"
	"math"
	"slices"
	"sync"

	"golang.org/x/exp/stats"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// FromDraws returns the posterior that some draws stand for. There are draws and a summary for each coordinate.
func FromDraws(params []models.Param, draws []diagnostics.Draws, summaries []diagnostics.Summary) models.Posterior {
	return &sample{models.Scalars(params), draws, summaries, sync.OnceValue(func() (pooled models.Points) {
		for _, chains := range draws {
			pooled.Columns = append(pooled.Columns, slices.Concat(chains...))
		}
		return pooled
	})}
}

type sample struct {
	scalars   []models.Param
	draws     []diagnostics.Draws
	summaries []diagnostics.Summary
	pooled    func() models.Points
}

func (s *sample) Points() models.Points { return s.pooled() }

func (s *sample) Quantile(i int, p float64) float64 {
	switch p {
	case 0.05:
		return s.summaries[i].Q5
	case 0.5:
		return s.summaries[i].Q50
	case 0.95:
		return s.summaries[i].Q95
	}
	return stats.Quantiles(slices.Concat(s.draws[i]...), p)[0]
}

func (s *sample) Marginal(i int) models.Curve {
	if s.scalars[i].Kind == models.KindInteger {
		return s.frequencies(i)
	}
	strip := s.estimate(i, i, s.span(i, 400), models.Span{Min: 0, Max: 1, Cells: 1})
	return models.Curve{X: strip.X.Centres(), Y: strip.Z}
}

func (s *sample) Joint(i, j int) models.Surface {
	const cells = 96
	return s.estimate(i, j, s.span(i, cells), s.span(j, cells))
}

func (s *sample) frequencies(i int) (curve models.Curve) {
	shares := map[float64]float64{}
	for _, chain := range s.draws[i] {
		for _, value := range chain {
			shares[value] += 1 / float64(len(chain)*len(s.draws[i]))
		}
	}
	curve.X = slices.Sorted(maps.Keys(shares))
	for _, value := range curve.X {
		curve.Y = append(curve.Y, shares[value])
	}
	return curve
}

// span covers a coordinate's draws with some room, but leaves out the far reaches of an unbounded tail.
func (s *sample) span(i, cells int) models.Span {
	low, high := math.Inf(1), math.Inf(-1)
	for _, chain := range s.draws[i] {
		low, high = min(low, vec.Min(chain)), max(high, vec.Max(chain))
	}
	p, summary := s.scalars[i], s.summaries[i]
	if bulk := summary.Q95 - summary.Q5; bulk > 0 && math.IsInf(p.Upper-p.Lower, 0) {
		low, high = max(low, summary.Q5-2*bulk), min(high, summary.Q95+2*bulk)
	}
	room := max(0.1*(high-low), 1e-12*math.Abs(high), 1e-300)
	return models.Span{Min: max(low-room, p.Lower), Max: min(high+room, p.Upper), Cells: cells}
}

// estimate bins the earlier and the later draws apart, so that each half can judge the smoothing of the other.
// Coordinate j is ignored if y has a single cell.
func (s *sample) estimate(i, j int, x, y models.Span) models.Surface {
	halves := [2]models.Surface{models.NewSurface(x, y), models.NewSurface(x, y)}
	weight := 1 / (float64(len(s.draws[i])*len(s.draws[i][0])) * halves[0].CellArea())
	for c, chain := range s.draws[i] {
		for k, value := range chain {
			column, inside := x.Cell(value)
			row, alsoInside := 0, true
			if y.Cells > 1 {
				row, alsoInside = y.Cell(s.draws[j][c][k])
			}
			if inside && alsoInside {
				halves[2*k/len(chain)].Z[row*x.Cells+column] += weight
			}
		}
	}
	return smooth(halves[0], halves[1])
}
