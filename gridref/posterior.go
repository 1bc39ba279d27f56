package gridref

import (
	"math/rand/v2"
	"sync"

	"github.com/mcmc/mcmc/models"
)

// A posterior is the last pass over each factor of a model.
type posterior struct {
	// owners says, for each coordinate, which pass holds it and as which of its own.
	owners []owner
	points func() models.Points
}

type owner struct {
	*pass
	coordinate int
}

func newPosterior(passes []*pass) *posterior {
	p := &posterior{points: sync.OnceValue(func() models.Points { return productPoints(passes) })}
	for _, one := range passes {
		for i := range one.axes {
			p.owners = append(p.owners, owner{one, i})
		}
	}
	return p
}

// productPoints pairs up the points of independent factors, in an order that is fixed but has no pattern.
func productPoints(passes []*pass) (product models.Points) {
	if len(passes) == 1 {
		return passes[0].weighted()
	}
	const size = 1 << 13
	for n, one := range passes {
		points := one.weighted().Thin(size)
		points.Shuffle(rand.New(rand.NewPCG(uint64(n), size)))
		product.Columns = append(product.Columns, points.Columns...)
	}
	return product
}

func (p *posterior) marginal(i int) *marginal { return p.owners[i].marginal(p.owners[i].coordinate) }

func (p *posterior) Points() models.Points                 { return p.points() }
func (p *posterior) Quantile(i int, share float64) float64 { return p.marginal(i).quantile(share) }
func (p *posterior) Marginal(i int) models.Curve           { return p.marginal(i).curve() }

func (p *posterior) Joint(i, j int) models.Surface {
	const cells = 128
	across, up := p.marginal(i), p.marginal(j)
	surface := models.NewSurface(across.span(cells), up.span(cells))
	x, y := p.owners[i].binned(across, surface.X), p.owners[j].binned(up, surface.Y)

	roots := make([]float64, len(x.masses)*len(y.masses))
	for row := range y.masses {
		for column := range x.masses {
			mass := x.masses[column] * y.masses[row]
			if a, b := p.owners[i], p.owners[j]; a.pass == b.pass {
				table, strideX, strideY := a.pair(a.coordinate, b.coordinate)
				mass = table[column*strideX+row*strideY]
			}
			roots[row*len(x.masses)+column] = flatten(mass / (x.weights[column] * y.weights[row]))
		}
	}
	between := make([]float64, len(x.masses))
	for row, vertical := range y.stencils {
		for column := range between {
			between[column] = vertical.apply(roots[column:], len(between))
		}
		for column, horizontal := range x.stencils {
			surface.Row(row)[column] = unflatten(horizontal.apply(between, 1)) / (x.slopes[column] * y.slopes[row])
		}
	}
	return surface
}

// A binnedAxis is an axis as the pair tables see it, ready to interpolate at the cells of a span.
type binnedAxis struct {
	axis
	masses, slopes []float64
	stencils       []stencil
}

func (o owner) binned(m *marginal, span models.Span) binnedAxis {
	bins := o.bins[o.coordinate]
	b := binnedAxis{axis: axis{domain: m.domain, t: make([]float64, bins.count), weights: make([]float64, bins.count)}, masses: make([]float64, bins.count)}
	for k, bin := range bins.of {
		b.weights[bin] += m.weights[k]
		b.t[bin] += (m.t[k] - b.t[bin]) * m.weights[k] / b.weights[bin]
		b.masses[bin] += o.marginals[o.coordinate][k]
	}
	for _, start := range m.starts[:len(m.starts)-1] {
		b.starts = append(b.starts, bins.of[start])
	}
	b.starts = append(b.starts, bins.count)
	for _, x := range span.Centres() {
		t := m.position(x)
		_, slope := m.value(t)
		if m.discrete() {
			slope = m.param.Spacing()
		}
		b.stencils, b.slopes = append(b.stencils, b.stencilAt(t)), append(b.slopes, slope)
	}
	return b
}
