package target

import (
	"math"
	"math/rand/v2"

	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/tape"
)

var impossible = expr.Number(math.Inf(-1))

// A State is one chain's place in a target, with its settings for the effects.
type State struct {
	*Target
	// U holds the coordinates. The continuous ones are the caller's to change.
	U []float64

	eval *tape.State
	// steady says that no input but the continuous coordinates has changed since the last evaluation.
	steady  bool
	numbers []float64
	local   *local
}

// NewState returns a state that has yet to be placed.
func (t *Target) NewState() *State {
	eval := t.tape.NewState()
	return &State{Target: t, U: eval.Inputs[:len(t.Coordinates)], eval: eval}
}

// Persist lists the state's fields.
func (s *State) Persist(c *snapshot.Codec) {
	s.steady = false
	for k := range s.eval.Inputs {
		c.Floats(&s.eval.Inputs[k])
	}
}

// MoveTo sets the coordinates from one of the model's points.
func (s *State) MoveTo(x []float64) {
	v := s.graph.NewValues()
	s.steady = false
	for k, id := range s.posterior.Inputs {
		v.Of[id] = x[k]
	}
	for k, e := range s.effects {
		v.Of[e.pull], v.Of[e.curvature] = s.settings()[2*k], s.settings()[2*k+1]
	}
	v.Update(s.inversion)
	for k, c := range s.Coordinates {
		// A point on a bound is moved just inside it.
		const farOut = 10
		if s.U[k] = v.Term(c.inverse); math.IsInf(s.U[k], 0) {
			s.U[k] = math.Copysign(farOut, s.U[k])
		}
	}
}

// Cost returns the number of nodes that one evaluation works out.
func (t *Target) Cost() int { return len(t.tape.Nodes()) }

// Density returns the log density at U, up to a constant. It is never NaN.
func (s *State) Density() float64 {
	s.forward()
	if density := s.eval.Sum(0) + s.eval.Sum(1) + s.eval.Sum(2); vec.Finite(density) {
		return density
	}
	return math.Inf(-1)
}

func (s *State) forward() {
	if s.steady {
		s.eval.Continue()
	} else {
		s.eval.Forward()
	}
	s.steady = true
}

// Gradient returns that of the last Density in the continuous coordinates. It lasts until the next call.
func (s *State) Gradient() []float64 { return s.eval.Backward()[:s.Continuous] }

// Point sets dst to the model's point at U, and draws what was summed out.
func (s *State) Point(dst []float64, rng *rand.Rand) {
	s.forward()
	for k, t := range s.point {
		dst[k] = s.eval.Value(t)
	}
	for _, b := range s.buckets {
		row, v := 0, b.scope[len(b.scope)-1]
		for _, earlier := range b.scope[:len(b.scope)-1] {
			row = row*earlier.size + int(dst[earlier.place]-earlier.Lower)
		}
		dst[v.place] = v.Lower + float64(Choose(s.read(b.logWeights[row*v.size:][:v.size]), rng))
	}
	for _, l := range s.lonely {
		dst[l.place] = l.draw(s.read(l.terms), rng)
	}
}

// Parts returns the log prior and the tempered log likelihood at the last Point, provided that nothing is summed out.
func (s *State) Parts() (prior, likelihood float64) { return s.eval.Sum(1), s.eval.Sum(0) }

func (s *State) read(terms []expr.Term) []float64 {
	s.numbers = s.numbers[:0]
	for _, t := range terms {
		s.numbers = append(s.numbers, s.eval.Value(t))
	}
	return s.numbers
}

// Choose returns an index with probability in proportion to the exponential of its log weight, where NaN counts as −∞.
// It changes the weights.
func Choose(logWeights []float64, rng *rand.Rand) (choice int) {
	most, total := math.Inf(-1), 0.0
	for _, w := range logWeights {
		if w > most {
			most = w
		}
	}
	for k, w := range logWeights {
		if w == most {
			total++
		} else if w < most {
			total += math.Exp(w - most)
		}
		logWeights[k] = total
	}
	for u := total * rng.Float64(); choice < len(logWeights)-1 && logWeights[choice] <= u; {
		choice++
	}
	return choice
}
