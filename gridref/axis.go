package gridref

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// A domain is the part of one parameter's range that is integrated over.
//
// It is held in a coordinate t: as a rule the parameter itself between two bounds, and otherwise
// one that stretches exponentially, so that a finite interval reaches any scale and any tail.
type domain struct {
	param     models.Param
	stretched bool
	// centre and scale place the stretch of a parameter with no bound.
	centre, scale float64
	// intervals ascend and do not touch.
	intervals []interval
}

type interval struct {
	low, high float64
	// Nodes are evenly spaced within about width of focus, and thin out in
	// proportion to distance beyond. A width of zero spaces them evenly throughout.
	focus, width float64
}

// place returns the point that lies a share of the way through the interval's nodes, and its derivative.
func (in interval) place(share float64) (t, slope float64) {
	if in.width == 0 {
		return in.low + share*(in.high-in.low), in.high - in.low
	}
	from, to := math.Asinh((in.low-in.focus)/in.width), math.Asinh((in.high-in.focus)/in.width)
	z := from + share*(to-from)
	return in.focus + in.width*math.Sinh(z), in.width * math.Cosh(z) * (to - from)
}

// reach is how far t runs toward an infinite bound, which is to about 1e26. A search starts within it toward a finite one too.
const reach = 60

// newDomain returns a parameter's range. Spiked asks to stretch it even between two bounds.
func newDomain(p models.Param, spiked bool) domain {
	d := domain{param: p, scale: 1, stretched: spiked || math.IsInf(p.Upper-p.Lower, 0)}
	whole := d.limits()
	if d.stretched {
		whole = interval{low: max(whole.low, -reach), high: min(whole.high, reach)}
	}
	d.intervals = []interval{whole}
	return d
}

// limits returns all that t may cover: up to where a float64 can barely tell a value from a bound.
func (d *domain) limits() interval {
	lower, upper := d.param.Lower, d.param.Upper
	if !d.stretched {
		return interval{low: lower, high: upper}
	}
	whole := interval{low: -reach, high: reach}
	lowest, highest := d.param.Inside()
	if !math.IsInf(lower, 0) {
		whole.low = d.position(lowest)
	}
	if !math.IsInf(upper, 0) {
		whole.high = d.position(highest)
	}
	return whole
}

func (d *domain) bounded() bool  { return !math.IsInf(d.param.Upper-d.param.Lower, 0) }
func (d *domain) free() bool     { return math.IsInf(d.param.Lower, 0) && math.IsInf(d.param.Upper, 0) }
func (d *domain) discrete() bool { return d.param.Kind == models.KindInteger }

// value returns the parameter at t, and its derivative.
func (d *domain) value(t float64) (x, slope float64) {
	switch lower, upper := d.param.Lower, d.param.Upper; {
	case !d.stretched:
		return t, 1
	case d.free():
		return d.centre + d.scale*math.Sinh(t), d.scale * math.Cosh(t)
	case math.IsInf(upper, 0):
		return lower + math.Exp(t), math.Exp(t)
	case math.IsInf(lower, 0):
		return upper - math.Exp(-t), math.Exp(-t)
	default:
		share := 1 / (1 + math.Exp(math.Abs(t)))
		if x = lower + (upper-lower)*share; t > 0 {
			x = upper - (upper-lower)*share
		}
		return x, (upper - lower) * share * (1 - share)
	}
}

// position is the inverse of value.
func (d *domain) position(x float64) float64 {
	switch lower, upper := d.param.Lower, d.param.Upper; {
	case !d.stretched:
		return x
	case d.free():
		return math.Asinh((x - d.centre) / d.scale)
	case math.IsInf(upper, 0):
		return math.Log(x - lower)
	case math.IsInf(lower, 0):
		return -math.Log(upper - x)
	default:
		return math.Log(x-lower) - math.Log(upper-x)
	}
}

func (d *domain) length() (total float64) {
	for _, in := range d.intervals {
		total += in.high - in.low
	}
	return total
}

// A rule places nodes in an interval.
type rule int

const (
	// midpoint is best where the density fades at both ends, or has kinks.
	midpoint rule = iota
	// gauss is best where a smooth density reaches an end.
	gauss
)

// A spacing says how to lay nodes on a domain.
type spacing struct {
	rule  rule
	nodes int
}

// An axis is a one-dimensional quadrature rule on a domain.
type axis struct {
	domain
	// Each node has a position t, a natural value x, and a weight for integrating over t.
	t, x, weights []float64
	// logWeights are for integrating over x.
	logWeights []float64
	// starts holds the first node of each interval, and then the number of nodes.
	starts []int
}

func (d domain) axis(s spacing) axis {
	a := axis{domain: d, starts: []int{0}}
	if d.discrete() {
		for k := range d.param.Values() {
			a.t, a.weights = append(a.t, d.param.Lower+float64(k)*d.param.Spacing()), append(a.weights, 1)
		}
		a.starts = append(a.starts, len(a.t))
		return a.withValues()
	}
	// Each interval holds a mode, and a narrow mode needs as many nodes as a wide one.
	shares, weights := s.unit()
	a.t, a.weights = make([]float64, 0, len(shares)*len(d.intervals)), make([]float64, 0, len(shares)*len(d.intervals))
	for _, in := range d.intervals {
		for k, share := range shares {
			t, slope := in.place(share)
			a.t, a.weights = append(a.t, t), append(a.weights, weights[k]*slope)
		}
		a.starts = append(a.starts, len(a.t))
	}
	return a.withValues()
}

// unit returns the spacing's nodes and weights on [0, 1].
func (s spacing) unit() (nodes, weights []float64) {
	// Short panels confine the harm of a kink to its own. The midpoint rule is Gauss's with one node to a panel.
	longest := 24
	if s.rule == midpoint {
		longest = 1
	}
	panels := (s.nodes + longest - 1) / longest
	shares, shareWeights := make([]float64, s.nodes/panels), make([]float64, s.nodes/panels)
	quad.Legendre{}.FixedLocations(shares, shareWeights, 0, 1)
	slices.Sort(shares)
	nodes, weights = make([]float64, 0, s.nodes), make([]float64, 0, s.nodes)
	for panel := range panels {
		for k, share := range shares {
			nodes, weights = append(nodes, (float64(panel)+share)/float64(panels)), append(weights, shareWeights[k]/float64(panels))
		}
	}
	return nodes, weights
}

// withValues fills in the natural values and their weights.
func (a axis) withValues() axis {
	a.x, a.logWeights = make([]float64, len(a.t)), make([]float64, len(a.t))
	for k, t := range a.t {
		a.x[k], a.logWeights[k] = a.value(t)
	}
	vec.Mul(a.logWeights, a.logWeights, a.weights)
	vec.Log(a.logWeights, a.logWeights)
	return a
}

// layAxes returns the grid that some spacings make of some domains.
func layAxes(domains []domain, spacings []spacing) []axis {
	axes := make([]axis, len(domains))
	for i, d := range domains {
		axes[i] = d.axis(spacings[i])
	}
	return axes
}

// gridSize returns the number of nodes that layAxes would make, without making them.
func gridSize(domains []domain, spacings []spacing) float64 {
	size := 1.0
	for i, d := range domains {
		if d.discrete() {
			size *= float64(d.param.Values())
		} else {
			size *= float64(spacings[i].nodes) * float64(len(d.intervals))
		}
	}
	return size
}
