package gridref

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// probe finds the cheapest spacing that meets a tolerance on each axis. It integrates along that
// axis alone, on lines through typical points, and compares with a far finer rule. That costs
// little beside a grid in several dimensions, where each node saved on an axis saves a whole slab.
func (f integrand) probe(ctx context.Context, domains []domain, typical models.Points, tolerance float64) ([]spacing, error) {
	const finest = 144
	spacings := make([]spacing, len(domains))
	err := f.inParallel(len(domains), func(i int) error {
		if domains[i].discrete() {
			return nil
		}
		p := prober{ruler: f.newRuler(), coordinate: i, through: typical}
		if err := p.calibrate(domains[i].axis(spacing{gauss, finest})); err != nil {
			return err
		}
		for nodes := leastProbed; nodes < finest; nodes += 1 + nodes/8 {
			for _, rule := range []rule{gauss, midpoint} {
				spacings[i] = spacing{rule, nodes}
				miss, err := p.miss(domains[i].axis(spacings[i]))
				if err != nil || miss < tolerance {
					return err
				}
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		return nil
	})
	return spacings, err
}

// leastProbed is enough to interpolate a marginal.
const leastProbed = 5

type prober struct {
	*ruler
	coordinate int
	through    models.Points
	// logMasses holds each line's true mass, and exact its moments, about mean and in units of sd.
	logMasses []float64
	exact     [][3]float64
	mean, sd  float64
}

func (p *prober) calibrate(fine axis) error {
	marginal := make([]float64, len(fine.x))
	lines := make([][]float64, p.through.Len())
	for k := range lines {
		if err := p.measureThrough(k, fine); err != nil {
			return err
		}
		top := vec.Max(p.masses)
		lines[k] = make([]float64, len(fine.x))
		vec.Affine(lines[k], p.masses, 1, -top)
		vec.Exp(lines[k], lines[k])
		total := vec.Sum(lines[k])
		scaleBy(lines[k], 1/total)
		vec.Add(marginal, marginal, lines[k])
		p.logMasses = append(p.logMasses, top+math.Log(total))
	}
	p.mean, p.sd = stat.PopMeanStdDev(fine.t, marginal)
	for _, masses := range lines {
		p.exact = append(p.exact, p.moments(fine, masses))
	}
	return nil
}

func (p *prober) measureThrough(k int, a axis) error {
	p.through.At(p.x, k)
	return p.measure(p.coordinate, a.x, a.logWeights, 0)
}

// moments returns a line's mass, and what it adds to the mean and the standard deviation.
func (p *prober) moments(a axis, masses []float64) (moments [3]float64) {
	for k, mass := range masses {
		z := (a.t[k] - p.mean) / p.sd
		moments = [3]float64{moments[0] + mass, moments[1] + mass*z, moments[2] + mass*(z*z-1)/2}
	}
	return moments
}

// miss returns the error that an axis would leave in the whole integral. Most of one line's
// error cancels among the lines, so it is their mean, plus what that mean could be hiding.
func (p *prober) miss(a axis) (float64, error) {
	var sum, squares [3]float64
	for k, exact := range p.exact {
		if err := p.measureThrough(k, a); err != nil {
			return 0, err
		}
		vec.Affine(p.masses, p.masses, 1, -p.logMasses[k])
		vec.Exp(p.masses, p.masses)
		for m, moment := range p.moments(a, p.masses) {
			sum[m] += moment - exact[m]
			squares[m] += (moment - exact[m]) * (moment - exact[m])
		}
	}
	worst := 0.0
	for m := range sum {
		worst = max(worst, (math.Abs(sum[m])+math.Sqrt(squares[m]))/float64(len(p.exact)))
	}
	return worst, nil
}
