package gridref

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

// A refinement is one factor's last two grids, whose difference gives the error of the finer.
type refinement struct {
	coarse, fine *pass
	// margin turns a difference between the two into a bound on that error.
	margin float64
	// floor is the least error to claim: what was cut off, and what an earlier difference suggests.
	floor     float64
	evaluated float64
}

// error bounds the fine grid's error in the log evidence, and in means in units of standard deviations.
func (r refinement) error() float64 { return r.spacingError() + r.fine.cutOff() }

// spacingError is the part of the error that more nodes would mend.
func (r refinement) spacingError() float64 {
	return max(r.margin*r.fine.changeFrom(r.coarse), r.floor) + r.fine.unresolved()/sdAllowance
}

// summary describes coordinate i. Any one figure may change little by chance, so all share the worst relative change.
func (r refinement) summary(i int) Summary {
	// Quantiles lie between nodes, and no better is claimed for them than this share of a standard deviation.
	const interpolationError = 5e-4
	mean, sd, fine, coarse := r.fine.means[i], r.fine.sds[i], r.fine.marginal(i), r.coarse.marginal(i)
	momentError := max(r.error()*sd, 1e-14*math.Abs(mean))
	quantileError := max(momentError, interpolationError*sd)
	var q [3]float64
	for k, p := range []float64{0.05, 0.5, 0.95} {
		q[k] = fine.quantile(p)
		quantileError = max(quantileError, r.margin*math.Abs(q[k]-coarse.quantile(p)))
	}
	return Summary{
		Mean: Estimate{mean, momentError}, SD: Estimate{sd, sdAllowance * momentError}, Mode: fine.mode(),
		Q5: Estimate{q[0], quantileError}, Q50: Estimate{q[1], quantileError}, Q95: Estimate{q[2], quantileError},
	}
}

// marginFor supposes that errors fall no faster than the square of the spacing, as a kink makes them.
func marginFor(ratio float64) float64 { return max(1.5, 1/(ratio*ratio-1)) }

func (f integrand) domains() (domains []domain, err error) {
	if err := models.Validate(f.model.Params()); err != nil {
		return nil, err
	}
	if dimension := len(f.order); dimension > MaxDimension {
		return nil, fmt.Errorf("%w: even 10 nodes on each of %d axes make 1e%d, and the limit is %d axes; use a sampler, and check it by simulation-based calibration",
			ErrTooLarge, dimension, dimension, MaxDimension)
	}
	for _, p := range models.Scalars(f.model.Params()) {
		if p.Kind == models.KindSimplex {
			return nil, fmt.Errorf("a grid cannot cover the simplex that %s belongs to; write it as bounded shares, or use a sampler", p.Name)
		}
		if p.Kind == models.KindInteger && p.Values() > MostNodes {
			return nil, fmt.Errorf("%w: %s has %s values, and the limit is %s; use a sampler", ErrTooLarge, p.Name, format.Count(p.Values()), format.Count(MostNodes))
		}
		domains = append(domains, newDomain(p, false))
	}
	return domains, nil
}

// afford refuses a grid that would not finish in minutes.
func (f integrand) afford(size float64) error {
	if most := maxWork / f.cost; size > most {
		return fmt.Errorf("%w: it has %.2g nodes, and the limit for this model is %.2g; use fewer nodes, the grid that chooses its own, or a sampler",
			ErrTooLarge, size, most)
	}
	return nil
}

// plain integrates on a midpoint grid, and on one two thirds as fine for its error.
func (f integrand) plain(ctx context.Context, domains []domain, nodes int) (r refinement, err error) {
	spacings := slices.Repeat([]spacing{{midpoint, nodes}}, len(domains))
	if err := f.afford(gridSize(domains, spacings)); err != nil {
		return r, err
	}
	// A stretched parameter has no range to divide until one is found for it.
	if slices.ContainsFunc(domains, func(d domain) bool { return d.stretched }) {
		found, evaluated, err := f.scout(ctx, slices.Clone(domains), depthFor(1e-6))
		if err != nil {
			return r, err
		}
		for i, d := range found {
			if d.stretched {
				d.intervals = []interval{{low: d.intervals[0].low, high: d.intervals[len(d.intervals)-1].high}}
				domains[i] = d
			}
		}
		r.evaluated = evaluated
	}
	fewer := 2 * nodes / 3
	if r.coarse, err = f.pass(ctx, domains, slices.Repeat([]spacing{{midpoint, fewer}}, len(domains))); err != nil {
		return r, err
	}
	if r.fine, err = f.pass(ctx, domains, spacings); err != nil {
		return r, err
	}
	r.margin, r.floor, r.evaluated = marginFor(float64(nodes)/float64(fewer)), rounding, r.evaluated+r.coarse.size+r.fine.size
	return r, nil
}

// rounding is the least error ever claimed.
const rounding = 1e-10

// depthFor returns how far below its peak, in logs, the density may be cut off. It leaves
// room for a wide plateau just under the cut, and for a tail's pull on the variance.
func depthFor(tolerance float64) float64 { return 1.5*math.Log(1/tolerance) + 6 }

// closeIn finds where the mass is, chooses each axis's spacing, and refines until the error meets a tolerance.
func (f integrand) closeIn(ctx context.Context, domains []domain, tolerance float64) (r refinement, err error) {
	// Each dimension more makes accuracy dearer, and a step in refinement larger.
	level, asked := min(max(continuous(domains), 1), 4)-1, tolerance > 0
	tolerance, ratio := cmp.Or(tolerance, []float64{1e-7, 1e-5, 3e-4, 1e-2}[level]), []float64{2, 1.6, 1.4, 1.25}[level]
	r.margin = marginFor(ratio)
	if domains, r.evaluated, err = f.scout(ctx, domains, depthFor(tolerance)); err != nil {
		return r, err
	}
	rough, evaluated, err := f.focus(ctx, domains)
	if err != nil {
		return r, err
	}
	r.evaluated += evaluated
	spacings := slices.Repeat([]spacing{{gauss, 48}}, len(domains))
	if continuous(domains) > 2 {
		// A line takes some 500 evaluations on each axis, so a dear model gets few.
		const probeWork, fewestLines, mostLines = 6e8, 4, 256
		lines := min(max(probeWork/(500*float64(len(domains))*f.cost), fewestLines), mostLines)
		if spacings, err = f.probe(ctx, domains, rough.weighted().Thin(int(lines)), tolerance); err != nil {
			return r, err
		}
	}
	// Where that is more than can be afforded, the error will say what a smaller grid is worth.
	for gridSize(domains, spacings)*f.cost > refinementWork {
		fewer := scaled(spacings, 1/ratio)
		if slices.Equal(fewer, spacings) {
			break
		}
		spacings = fewer
	}

	next := scaled(spacings, 1/ratio)
	for passes := 1; ; passes++ {
		earlier := 0.0
		if r.coarse != nil {
			earlier = r.spacingError()
		}
		r.coarse = r.fine
		if r.fine, err = f.pass(ctx, domains, next); err != nil {
			return r, err
		}
		// Two grids may agree by chance, so no step is believed to gain more than a smooth integrand's would.
		r.floor, r.evaluated = max(tolerance/10, earlier/math.Pow(ratio, 8)), r.evaluated+r.fine.size
		if next = spacings; passes == 1 {
			continue
		}
		spacings = scaled(spacings, ratio)
		next = spacings
		// Digits that nobody asked for get only about a second. A slanted edge of the support would take any amount.
		budget := refinementWork
		if !asked && r.spacingError() < trustedError/10 {
			budget /= 40
		}
		// A step that the limit on nodes cuts short would show too little change.
		if size := gridSize(domains, next); r.spacingError() <= tolerance || size*f.cost > budget || size < 0.9*ratio*r.fine.size {
			return r, nil
		}
	}
}

// scaled changes the number of nodes on every axis by a ratio, and by at least one.
func scaled(spacings []spacing, ratio float64) []spacing {
	next := slices.Clone(spacings)
	for i, s := range next {
		change := max(1, int(math.Round(math.Abs(ratio-1)*float64(s.nodes))))
		next[i].nodes = min(max(s.nodes+int(math.Copysign(float64(change), ratio-1)), leastProbed-1), MostNodes)
	}
	return next
}
