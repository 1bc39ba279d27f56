package sampler

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mcmc/mcmc/internal/mixture"
	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

const (
	// A scout makes fewestClimbs, and gives up if none finds a peak. It makes more until fewestArrivals
	// have come to one, and while its steps in all are under spareSteps.
	fewestClimbs, mostClimbs, fewestArrivals = 12, 48, 3
	spareSteps, maxClimbSteps                = 150, 200
	// A climb that runs into an edge of the support so many times in a row would only creep along it.
	maxBlocked = 3
	// A climb has levelled out when it promises less than this.
	flat = 0.01
	// A peak with e to the power negligible times less mass than the greatest is left out.
	negligible = 15
)

// A scout finds a density's peaks by climbing from near and far. Where it succeeds, that is many
// times cheaper than tempering, and finds modes that lie well outside any starting density.
type scout struct {
	*climb
	given []float64
	// origin is the given point, or zero, and offset how far from it the latest climb set out.
	origin, offset []float64

	climbing bool
	// stumbles are those of this climb, and work counts the steps of all.
	stumbles, work int
	// Of the climbs that have ended, some failed, the best of them at this height.
	ended, failed int
	failedHeight  float64
	// broken counts the starts that had a density but no gradient.
	broken int
	peaks  []peak
}

// A peak is a local maximum with its normal approximation, whose matrices are by rows.
type peak struct {
	centre, precision, covariance []float64
	height, logMass               float64
}

func newScout(t *target, given []float64) *scout {
	return &scout{climb: newClimb(t), given: given, origin: make([]float64, t.dimension()), offset: make([]float64, t.dimension()), failedHeight: math.Inf(-1)}
}

// explore takes one step, and reports whether the last climb has ended.
func (s *scout) explore() (done bool, err error) {
	// Climbs go far from the posterior, where a model may well overflow.
	defer func(before faults) { s.faults = before }(s.faults)
	switch {
	case !s.climbing:
		err = s.setOut()
	case slices.ContainsFunc(s.peaks, s.isOn):
		s.end(true)
	case s.steps >= maxClimbSteps || s.blocked == maxBlocked:
		s.end(false)
	case s.steps > 0 && s.promise() < flat:
		s.survey()
	case s.advance():
	case s.promise() < flat: // it set out from the very top
		s.survey()
	default:
		s.stumble()
	}
	s.work++
	enough := !s.climbing && s.ended >= fewestClimbs && s.work > spareSteps && s.ended-s.failed >= fewestArrivals
	return enough || s.ended == mostClimbs || s.failed == fewestClimbs && len(s.peaks) == 0, err
}

// setOut starts a climb. They go in opposite pairs, ever further out along the coordinates that have no bounds.
func (s *scout) setOut() error {
	const maxTries = 20
	reaches := [...]float64{1, 3, 10, 30, 100, 1000}
	if s.ended == 0 && s.given != nil {
		if err := s.place(&s.at, s.given); err != nil {
			return err
		}
		copy(s.origin, s.at.u)
	}
	for try := range maxTries {
		if s.ended%2 == 1 && try == 0 {
			vec.Affine(s.offset, s.offset, -1, 0)
		} else {
			// Chains that searched the same places would miss the same modes.
			s.aim(reaches[s.ended/2%len(reaches)] * math.Pow(3, s.rng.Float64()-0.5))
		}
		vec.Add(s.u, s.origin, s.offset)
		if s.climbing = s.begin(); s.climbing {
			return nil
		}
		if s.exact && vec.Finite(s.density) && math.IsNaN(vec.Sum(s.slopes)) {
			if s.broken++; s.broken == maxTries && s.ended == 0 {
				return gradientError(s.params, s.at.x)
			}
		}
	}
	s.density = math.Inf(-1)
	s.end(false)
	return nil
}

// aim sets the offset in a random direction, with a root mean square of reach along the coordinates that have no bounds.
func (s *scout) aim(reach float64) {
	for i := range s.offset {
		s.offset[i] = s.rng.NormFloat64()
	}
	size := math.Sqrt(vec.Dot(s.offset, s.offset) / float64(len(s.offset)))
	for i := range s.offset {
		s.offset[i] *= [...]float64{unbounded: reach / size, oneBound: math.Log(2 + reach), twoBounds: 1.5}[s.boundsOf(i)]
	}
}

func (s *scout) end(atPeak bool) {
	if s.climbing, s.stumbles, s.ended = false, 0, s.ended+1; !atPeak {
		s.failed, s.failedHeight = s.failed+1, max(s.failedHeight, s.density)
	}
}

// isOn reports whether the climb has come onto a known peak: it is close, and about as high as the peak would have it.
func (s *scout) isOn(p peak) bool {
	vec.Sub(s.change, s.u, p.centre)
	vec.Combine(s.bent, p.precision, len(s.u), s.change, 0)
	drop := vec.Dot(s.change, s.bent) / 2
	return drop < float64(len(s.u)) && math.Abs(p.height-drop-s.density) < 0.5+drop/2
}

// survey measures the curvature where the climb has levelled out. That shows a peak, or a ridge to go on along.
func (s *scout) survey() {
	factors := s.curvature()
	var precision, covariance mat.SymDense
	if factors == nil || factors.InverseTo(&covariance) != nil {
		s.stumble()
		return
	}
	rows := func(m mat.Matrix) []float64 { return mat.DenseCopyOf(m).RawMatrix().Data }
	if s.spread = rows(&covariance); s.promise() < flat {
		factors.ToSym(&precision)
		s.peaks = append(s.peaks, peak{slices.Clone(s.u), rows(&precision), rows(&covariance), s.density, s.density - factors.LogDet()/2})
		s.end(true)
	}
}

// stumble makes a climb forget the curvature, which may be that of somewhere else, or ends it if that has been tried enough.
func (s *scout) stumble() {
	const maxStumbles = 3
	if s.stumbles++; s.stumbles == maxStumbles {
		s.end(false)
	}
	s.forget()
}

func (s *scout) greatest() peak {
	return slices.MaxFunc(s.peaks, func(a, b peak) int { return cmp.Compare(a.logMass, b.logMass) })
}

func (s *scout) notable() []peak {
	least := s.greatest().logMass - negligible
	return slices.DeleteFunc(slices.Clone(s.peaks), func(p peak) bool { return p.logMass < least })
}

// findings returns a proposal that covers the peaks that matter, with their number, and whether they seem to be all that there are.
func (s *scout) findings() (proposal *mixture.Mixture, peaks int, sure bool) {
	const freedom = 12
	if len(s.peaks) == 0 {
		return nil, 0, false
	}
	var ellipses []mixture.Ellipse
	var weights []float64
	greatest := s.greatest()
	for _, p := range s.notable() {
		// The masses are rough, so the weights are more even than they.
		ellipses, weights = append(ellipses, mixture.NewEllipse(p.centre, p.covariance)), append(weights, 0.05+math.Exp((p.logMass-greatest.logMass)/2))
	}
	// Climbs that keep finding new peaks have probably not found them all.
	sure = s.ended-s.failed >= fewestArrivals && s.failedHeight < greatest.height-negligible && 3*len(weights) <= s.ended-s.failed
	return mixture.New(ellipses, weights, freedom), len(weights), sure
}

// seemsNormal reports whether the density falls away from every peak much as a normal one does, far out along each coordinate.
// A proposal that is fitted to the body of a posterior would miss a long tail, or one that curves away.
func (s *scout) seemsNormal() bool {
	const deviations, leastShare, mostShare = 6, 0.25, 4
	defer func(before faults) { s.faults = before }(s.faults)
	dim := len(s.u)
	for _, p := range s.notable() {
		for i := range 2 * dim {
			row := p.covariance[i/2*dim:][:dim]
			copy(s.at.u, p.centre)
			vec.AddScaled(s.at.u, row, float64(i%2*2-1)*deviations/math.Sqrt(row[i/2]))
			s.evaluate(&s.at)
			if share := (p.height - s.at.density) / (deviations * deviations / 2); share < leastShare || share > mostShare {
				return false
			}
		}
	}
	return true
}

func (s *scout) persist(c *snapshot.Codec) {
	s.climb.persist(c)
	c.Vectors(&s.origin, &s.offset)
	c.Bool(&s.climbing)
	c.Ints(&s.stumbles, &s.work, &s.ended, &s.failed, &s.broken)
	c.Floats(&s.failedHeight)
	snapshot.Slice(c, &s.peaks, func(p *peak, c *snapshot.Codec) {
		c.Vectors(&p.centre, &p.precision, &p.covariance)
		c.Floats(&p.height, &p.logMass)
	})
}

// scoutable reports whether climbs suit a model. One that draws from its prior or has moves of its own is built for tempering.
func scoutable(model models.Model, given []float64) bool {
	_, drawsPrior := model.(models.PriorSampler)
	_, moves := model.(models.Mover)
	return (!drawsPrior || given != nil) && !moves && firstDiscrete(model) < 0
}
