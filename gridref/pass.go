package gridref

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// A pass is the posterior as one grid sees it.
type pass struct {
	integrand
	*tally
	axes []axis
	size float64
	// means and sds have one entry for each axis.
	means, sds []float64
}

func (f integrand) pass(ctx context.Context, domains []domain, spacings []spacing) (*pass, error) {
	p := &pass{integrand: f, axes: layAxes(domains, spacings), size: gridSize(domains, spacings)}
	var bins []binning
	for _, a := range p.axes {
		bins = append(bins, newBinning(a))
	}
	parts, err := sweep(ctx, f, p.axes, func() *tally {
		t := newTally(f, bins, max(f.points/16, fewestPoints))
		t.reservoir.nodes = make([]node, 0, int(min(p.size, max(p.size/mostShards, fewestPoints), float64(t.reservoir.capacity)))+1)
		return t
	})
	if err != nil {
		return nil, err
	}
	if p.tally = total(parts, f.points); math.IsInf(p.unit, -1) {
		return nil, errors.New("the posterior is zero at every node of the grid; use more nodes, or tighter bounds")
	}
	for i, a := range p.axes {
		mean, sd := stat.PopMeanStdDev(a.x, p.marginals[i])
		p.means, p.sds = append(p.means, mean), append(p.sds, sd)
	}
	return p, nil
}

// weighted returns the nodes that stand for the grid.
func (p *pass) weighted() models.Points {
	kept := p.reservoir.nodes
	points := models.Points{Columns: make([][]float64, len(p.axes)), Weights: make([]float64, len(kept))}
	for i := range points.Columns {
		points.Columns[i] = make([]float64, len(kept))
	}
	nodes := make([]int, len(p.axes))
	for k, n := range kept {
		p.locate(nodes, p.axes, n.flat)
		for i, a := range p.axes {
			points.Columns[i][k] = a.x[nodes[i]]
		}
		points.Weights[k] = n.mass
	}
	scaleBy(points.Weights, 1/vec.Sum(points.Weights))
	return points
}

// sdAllowance is how many times a mean's error a standard deviation may have, since it leans more on the tails.
const sdAllowance = 3

// changeFrom returns how far two passes differ: the most in the log evidence,
// and in any mean or standard deviation in units of that standard deviation.
func (p *pass) changeFrom(other *pass) float64 {
	change := math.Abs(p.unit - other.unit)
	for i, sd := range p.sds {
		if gap := max(math.Abs(p.means[i]-other.means[i]), math.Abs(sd-other.sds[i])/sdAllowance); gap > 0 {
			change = max(change, gap/sd)
		}
	}
	return change
}

// unresolved returns the most that any standard deviation owes, as a share, to nodes too far apart
// to show a mode like the main one. A slight mode out there can fool two grids alike.
func (p *pass) unresolved() (worst float64) {
	for i, a := range p.axes {
		mean, variance := stat.PopMeanVariance(a.t, p.marginals[i])
		owed := 0.0
		for k, mass := range p.marginals[i] {
			if !a.discrete() && a.weights[k]*a.weights[k] > 9*variance {
				owed += mass * (a.t[k] - mean) * (a.t[k] - mean)
			}
		}
		if owed > 0 {
			worst = max(worst, owed/variance/2)
		}
	}
	return worst
}
