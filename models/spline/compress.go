package spline

import (
	"math"
	"slices"
)

// An accuracy says how closely arcs must follow a log density.
type accuracy struct {
	// panels is how many equal parts to start from. halvings bounds the work when there
	// are very many peaks; what is then left rough shows in the slack.
	panels, halvings int
	// An error in log height of atPeak + perDepth*depth is allowed at a depth below the peak.
	atPeak, perDepth float64
	// sliver is the narrowest panel worth halving, as a share of the width of the peak.
	sliver float64
}

// A panel holds a log density at five evenly spaced points.
type panel struct {
	interval
	y [5]float64
}

// miss returns how far the arc through three of the points is from the other two, or +Inf if the
// density is zero at any. It overstates the error of the two arcs through all five, usually eightfold.
func (p *panel) miss() float64 {
	if math.IsInf(slices.Min(p.y[:]), -1) {
		return math.Inf(1)
	}
	return max(math.Abs((3*p.y[0]+6*p.y[2]-p.y[4])/8-p.y[1]), math.Abs((3*p.y[4]+6*p.y[2]-p.y[0])/8-p.y[3]))
}

func (p *panel) top() float64 { return slices.Max(p.y[:]) }

// roughArea is the area under the panel's density when a log height of peak counts as one.
func (p *panel) roughArea(peak float64) float64 { return p.width() * math.Exp(p.top()-peak) }

func (p *panel) halves() (first, second interval) {
	return interval{p.low, p.middle()}, interval{p.middle(), p.high}
}

// compress returns arcs that follow a log density over all of the parts, halving
// panels until they are accurate enough. It returns nil if it finds no mass.
func compress(logDensity func(float64) float64, parts []interval, knots []float64, want accuracy) *logCurve {
	fill := func(r interval, left, centre, right float64) panel {
		return panel{r, [5]float64{left, logDensity(r.along(0.25)), centre, logDensity(r.along(0.75)), right}}
	}
	// A curve that touches zero can leave a part for every value, which are too many to visit.
	if len(parts) > want.halvings/4 {
		parts = []interval{{parts[0].low, parts[len(parts)-1].high}}
	}
	var panels, next []panel
	for _, part := range parts {
		edges := startingEdges(part, knots, max(want.panels/len(parts), 1))
		left := logDensity(edges[0])
		for i, edge := range edges[1:] {
			r, right := interval{edges[i], edge}, logDensity(edge)
			panels, left = append(panels, fill(r, left, logDensity(r.middle()), right)), right
		}
	}
	for room := want.halvings; ; {
		peak, width := summit(panels)
		for _, p := range panels {
			miss := p.miss()
			finest := max(want.sliver*width, 1e-14*math.Abs(p.low))
			if room > 0 && p.width() > finest && p.top() > math.Inf(-1) && miss > want.atPeak+want.perDepth*(peak-p.top()) {
				first, second := p.halves()
				next = append(next, fill(first, p.y[0], p.y[1], p.y[2]), fill(second, p.y[2], p.y[3], p.y[4]))
				room--
			} else {
				next = append(next, p)
			}
		}
		if len(next) == len(panels) {
			return join(panels, peak, width)
		}
		panels, next = next, panels[:0]
	}
}

// startingEdges cuts a part evenly and at the knots, so that no narrow feature of a drawn prior is missed.
func startingEdges(part interval, knots []float64, panels int) []float64 {
	// Rounding may put the very ends outside the support.
	inset := interval{part.low + 4e-15*math.Abs(part.low), part.high - 4e-15*math.Abs(part.high)}
	if inset.width() > 0 {
		part = inset
	}
	edges := part.steps(panels)
	for _, knot := range knots {
		if knot > part.low && knot < part.high {
			edges = append(edges, knot)
		}
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

// summit returns the greatest log height, and roughly the width that holds the mass.
func summit(panels []panel) (peak, width float64) {
	peak = math.Inf(-1)
	for i := range panels {
		peak = max(peak, panels[i].top())
	}
	for i := range panels {
		width += panels[i].roughArea(peak)
	}
	return peak, width
}

// join makes two arcs of each panel. It drops the slivers in which the density
// falls to zero, and adds their share of the mass to the slack of the rest.
func join(panels []panel, peak, width float64) *logCurve {
	var arcs []arc
	dropped := 0.0
	for _, p := range panels {
		first, second := p.halves()
		if miss := p.miss(); miss < 1+(peak-p.top())/10 && first.width() > 0 && second.width() > 0 {
			arcs = append(arcs, arc{first, p.y[0], p.y[1], p.y[2], miss}, arc{second, p.y[2], p.y[3], p.y[4], miss})
		} else {
			dropped += p.roughArea(peak) / width
		}
	}
	if len(arcs) == 0 {
		return nil
	}
	for i := range arcs {
		arcs[i].slack += dropped
	}
	return newLogCurve(arcs)
}
