package nuts

import "math"

// No step is longer than half the period of a standard normal's dynamics, nor so short that it could not recover.
const minStep, maxStep = 1e-12, math.Pi

func clampStep(step float64) float64 { return min(max(step, minStep), maxStep) }

// roughStep doubles or halves a step size until a single step from a point is only just accurate.
func (t *tree) roughStep(at *point, step float64) float64 {
	accurate := func(step float64) bool {
		t.launch(at)
		return t.leapfrog(&t.tips[0], step)-t.startEnergy < -math.Log(DefaultAccept)
	}
	if accurate(step) {
		for 2*step < maxStep && accurate(2*step) {
			step *= 2
		}
		return step
	}
	for step /= 2; step > minStep && !accurate(step); {
		step /= 2
	}
	return step
}

// A stepSearch is Nesterov's dual averaging of the log step size. It is bold enough to follow a changing metric.
type stepSearch struct {
	Count, Centre, MeanMiss, Average float64
}

// next takes how far a transition's acceptance was above the aim, and returns the step size to try.
func (s *stepSearch) next(miss float64) float64 {
	const gamma, delay, kappa = 0.1, 10, 0.75
	s.Count++
	s.MeanMiss += (miss - s.MeanMiss) / (s.Count + delay)
	step := clampStep(math.Exp(s.Centre + s.MeanMiss*math.Sqrt(s.Count)/gamma))
	s.Average += (math.Log(step) - s.Average) * math.Pow(s.Count, -kappa)
	return step
}

func (s *stepSearch) average() float64 { return math.Exp(s.Average) }

// settle is update number count of a Robbins-Monro search. Dual averaging swings so widely that its average falls
// short of the aim, and this does not. The miss is relative to the rate of rejection, which goes as the step squared.
func settle(step, miss float64, count int) float64 {
	const gain, delay, worstMiss = 0.6, 5, -8
	return clampStep(step * math.Exp(gain*max(miss, worstMiss)/float64(count+delay)))
}
