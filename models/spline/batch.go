package spline

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/format"
)

// maxVariation is the most error that an update of one unknown may inherit.
const maxVariation = 0.05

// A savedGroup is a group's posterior as control points.
type savedGroup struct {
	// curves holds the marginal of each unknown. It is nil if the posterior cannot be saved.
	curves []*logCurve
	// variation bounds the total variation between the curves and the posterior of all
	// the batches so far, and shifts bounds the difference in each mean.
	variation float64
	shifts    []float64
}

// saveGroups compresses the model's own density, which is exact whatever evaluated the model.
func (m *model) saveGroups() []savedGroup {
	m = m.clone()
	saved := make([]savedGroup, len(m.groups))
	for i := range m.groups {
		g := &m.groups[i]
		var curves []*logCurve
		if len(m.unknowns) == 1 {
			curves = []*logCurve{m.posterior(g)}
		} else {
			curves = []*logCurve{m.marginal(g, 0), m.marginal(g, 1)}
		}
		if !slices.Contains(curves, nil) {
			saved[i] = m.assess(g, curves)
		}
	}
	return saved
}

// logPosterior is a group's log posterior, up to a constant, with the shape as drawn.
func (m *model) logPosterior(g *group, unknowns []float64) float64 {
	total := g.sample.logLikelihood(m.standard, m.place(unknowns), m.scratch)
	for i, value := range unknowns {
		total += g.priors[i].LogProb(value)
	}
	return total
}

// posterior compresses the posterior of a group's only unknown. Each arc takes on the slack of
// the saved prior beneath it, so the error of every batch counts wherever the posterior moves.
func (m *model) posterior(g *group) *logCurve {
	earlier, updating := g.priors[0].(*logCurve)
	if updating && g.sample.size == 0 {
		return earlier
	}
	curve := compress(func(x float64) float64 { return m.logPosterior(g, []float64{x}) },
		m.allowed(0, g.bounds, g.priors[0], &g.sample), m.unknowns[0].curve.knots,
		accuracy{panels: 16, halvings: 2000, atPeak: 1e-4, perDepth: 1e-6, sliver: 1e-7})
	if updating && curve != nil {
		for i := range curve.arcs {
			curve.arcs[i].slack += earlier.slackOver(curve.arcs[i].interval)
		}
	}
	return curve
}

// marginal compresses the posterior of one of two unknowns. It can afford to be coarse,
// because saving the two apart loses far more.
func (m *model) marginal(g *group, i int) *logCurve {
	other, sides, x := 1-i, slices.Clone(g.bounds), make([]float64, 2)
	knots := fewKnots(m.unknowns[other].curve)
	logMarginal := func(value float64) float64 {
		x[i], sides[i] = value, interval{value, value}
		slice := compress(func(value float64) float64 { x[other] = value; return m.logPosterior(g, x) },
			m.allowed(other, sides, g.priors[other], &g.sample), knots,
			accuracy{panels: 2, halvings: 80, atPeak: 3e-3, perDepth: 2e-2, sliver: 1e-3})
		if slice == nil {
			return math.Inf(-1)
		}
		return slice.logArea
	}
	return compress(logMarginal, m.allowed(i, g.bounds, g.priors[i], &g.sample), fewKnots(m.unknowns[i].curve),
		accuracy{panels: 8, halvings: 160, atPeak: 1e-2, perDepth: 2e-3, sliver: 1e-4})
}

// fewKnots thins a curve's knots, since one integral inside another costs their product.
func fewKnots(c *Curve) (knots []float64) {
	const most = 32
	for run := range slices.Chunk(c.knots, 1+len(c.knots)/most) {
		knots = append(knots, run[0])
	}
	return knots
}

// assess works out what the curves lose.
func (m *model) assess(g *group, curves []*logCurve) savedGroup {
	saved := savedGroup{curves: curves}
	// What two marginals lost can grow without limit once more data are added.
	_, updating := g.priors[0].(*logCurve)
	unbounded := updating && len(curves) == 2
	for i, curve := range curves {
		variation, shift := curve.errorBounds()
		if unbounded {
			variation, shift = 1, m.unknowns[i].extent().width()
		}
		saved.variation, saved.shifts = saved.variation+variation, append(saved.shifts, shift)
	}
	if len(curves) == 2 && !unbounded {
		// Both marginals have the same area, unless integrating has gone wrong.
		saved.variation += m.dependence(g, curves) + math.Abs(curves[0].logArea-curves[1].logArea)
	}
	saved.variation = min(saved.variation, 1)
	return saved
}

// dependence returns the total variation between a posterior p and the product q of its marginals.
// That is the mean under q of max(0, 1 - p/q), taken here at the centres of equally likely cells.
func (m *model) dependence(g *group, marginals []*logCurve) (variation float64) {
	const cells = 64
	var values [2][cells]float64
	for i, marginal := range marginals {
		for k := range cells {
			values[i][k] = marginal.quantile((float64(k) + 0.5) / cells)
		}
	}
	for _, first := range values[0] {
		for _, second := range values[1] {
			logRatio := m.logPosterior(g, []float64{first, second}) - marginals[0].logArea -
				marginals[0].LogProb(first) - marginals[1].LogProb(second)
			variation += max(0, -math.Expm1(logRatio))
		}
	}
	return variation / (cells * cells)
}

// checkHistory refuses data that move the posterior to where the saved prior is too coarse.
func (m *model) checkHistory() error {
	if len(m.unknowns) == 2 {
		return nil
	}
	for i, saved := range m.saved() {
		if saved.curves == nil || saved.variation > maxVariation {
			return fmt.Errorf("with these data the saved posterior of %s could be wrong by more than %s, "+
				"as happens when they move it far into its tail; fit all the batches together, without --prior",
				m.groups[i].name(m.unknowns[0]), format.Percent(maxVariation))
		}
	}
	return nil
}
