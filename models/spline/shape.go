package spline

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/mcmc/mcmc/models"
)

const (
	// maxLearntPoints bounds a cost per evaluation that grows with its square.
	maxLearntPoints = 50
	maxUncertainty  = 2
	heightPrefix    = "height_"
)

// A shape is a curve whose heights are uncertain.
//
// Each drawn height is multiplied by its own log-normal error. Only the ratios of the
// heights matter once the curve is normalised, so the parameters are the heights after
// rescaling to keep the tallest as drawn. Their logs then share that point's error.
// A height of zero stays zero.
type shape struct {
	drawn *Curve
	// free lists the points whose heights are parameters.
	free []int
	// The spline is linear in the heights: it is fixed plus basis[j] for each unit of free height j.
	fixed []cubic
	basis [][]cubic
	// sd is that of the log of each error, and constant is the log of the prior's normaliser.
	sd, constant float64
}

func newShape(drawn *Curve, sd float64) (*shape, error) {
	if !(sd >= 1e-6 && sd <= maxUncertainty) {
		return nil, fmt.Errorf("uncertainty must be above 0 and at most %d; write 0.3 for about 30%%", maxUncertainty)
	}
	if len(drawn.knots) > maxLearntPoints {
		return nil, fmt.Errorf("a curve with uncertainty may have at most %d points", maxLearntPoints)
	}
	smoother := newSmoother(drawn.knots, drawn.df)
	alone := func(i int, height float64) []cubic {
		heights := make([]float64, len(drawn.knots))
		heights[i] = height
		return interpolate(drawn.knots, smoother.smooth(heights))
	}
	tallest := slices.Index(drawn.heights, slices.Max(drawn.heights))
	s := &shape{drawn: drawn, fixed: alone(tallest, drawn.heights[tallest]), sd: sd}
	for i, height := range drawn.heights {
		if height > 0 && i != tallest {
			s.free, s.basis = append(s.free, i), append(s.basis, alone(i, 1))
		}
	}
	if len(s.free) == 0 {
		return nil, errors.New("there is no shape to learn unless two points are above zero")
	}
	n := float64(len(s.free))
	s.constant = -(n*math.Log(2*math.Pi*sd*sd) + math.Log(n+1)) / 2
	for _, i := range s.free {
		s.constant -= math.Log(drawn.heights[i])
	}
	return s, nil
}

// params names the heights by the rank of their positions, from one.
func (s *shape) params() (params []models.Param) {
	for _, i := range s.free {
		params = append(params, models.Positive(heightPrefix+strconv.Itoa(i+1)))
	}
	return params
}

// logPrior is the log-normal density whose covariance is sd² (I + 11').
func (s *shape) logPrior(heights []float64) float64 {
	var sum, squares float64
	for j, height := range heights {
		z := math.Log(height / s.drawn.heights[s.free[j]])
		sum, squares = sum+z, squares+z*z
	}
	if !(squares < math.Inf(1)) {
		return math.Inf(-1)
	}
	return s.constant - sum - (squares-sum*sum/float64(len(heights)+1))/(2*s.sd*s.sd)
}

func (s *shape) drawPrior(heights []float64, rng *rand.Rand) {
	tallest := rng.NormFloat64()
	for j, i := range s.free {
		heights[j] = s.drawn.heights[i] * math.Exp(s.sd*(rng.NormFloat64()-tallest))
	}
}

// A learnt curve is a shape at the heights that it was last given.
type learnt struct {
	heights  []float64
	cubics   []cubic
	density  Distribution
	logPrior float64
}

// update moves l to the heights. Its log prior is -Inf if they give no distribution.
func (l *learnt) update(s *shape, heights []float64) {
	if slices.Equal(l.heights, heights) {
		return
	}
	l.heights = append(l.heights[:0], heights...)
	l.cubics = append(l.cubics[:0], s.fixed...)
	for j, height := range heights {
		for i := range l.cubics {
			c, b := &l.cubics[i], &s.basis[j][i]
			c[0], c[1], c[2], c[3] = c[0]+height*b[0], c[1]+height*b[1], c[2]+height*b[2], c[3]+height*b[3]
		}
	}
	if l.logPrior = s.logPrior(heights); !l.density.set(s.drawn.knots, l.cubics) {
		l.logPrior = math.Inf(-1)
	}
}
