package sampler

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/internal/vec"
)

// A climb goes up the density by the quasi-Newton method of Broyden, Fletcher, Goldfarb and Shanno.
// It takes one step at a time, so that it can be saved, which gonum's optimisers cannot.
type climb struct {
	*differentiator
	// Of its steps, the last few may have been blocked: cut short where the model gave -Inf.
	steps, blocked int
	u, gradient    []float64
	density        float64
	// spread estimates minus the inverse of the Hessian, by rows.
	spread []float64

	direction, next, nextGradient, change, bent []float64
}

func newClimb(t *target) *climb {
	dim := t.dimension()
	vector := func() []float64 { return make([]float64, dim) }
	return &climb{
		differentiator: newDifferentiator(t), u: vector(), gradient: vector(), spread: make([]float64, dim*dim),
		direction: vector(), next: vector(), nextGradient: vector(), change: vector(), bent: vector(),
	}
}

// begin sets out from c.u, and reports whether the density and its gradient are finite there.
func (c *climb) begin() bool {
	c.steps, c.blocked, c.density = 0, 0, c.Gradient(c.gradient, c.u).Log
	if !vec.Finite(c.density + vec.Sum(c.gradient)) {
		return false
	}
	c.forget()
	return true
}

// forget sets the spread from how the slopes change over a short step. That is exact for independent
// normals, so a climb from afar heads for the peak that it feels, and does not leap past it to another.
func (c *climb) forget() {
	for i, u := range c.u {
		c.next[i] = u + math.Copysign(1e-3*(1+math.Abs(u)), c.gradient[i])
	}
	c.Gradient(c.nextGradient, c.next)
	clear(c.spread)
	for i, slope := range c.gradient {
		longest := 1.0
		if c.boundsOf(i) == unbounded {
			longest = 100 + 2*math.Abs(c.u[i])
		}
		spread, most := math.Abs((c.next[i]-c.u[i])/(c.nextGradient[i]-slope)), longest/max(math.Abs(slope), 1e-3)
		if !(spread > 0 && spread < most) {
			spread = most
		}
		c.spread[i*len(c.u)+i] = spread
	}
}

// promise points the climb uphill, and returns the slope that way. Near a peak, that is twice the height still to gain.
func (c *climb) promise() float64 {
	vec.Combine(c.direction, c.spread, len(c.u), c.gradient, 0)
	return vec.Dot(c.direction, c.gradient)
}

// advance takes a step that meets Wolfe's conditions, or the best that it finds, and reports whether that gained anything.
func (c *climb) advance() bool {
	const maxTrials, enoughRise, enoughBend = 25, 1e-4, 0.7
	slope, short, long := c.promise(), 0.0, math.Inf(1)
	c.refusals = 0
	for trial, length := 1, 1.0; ; trial++ {
		copy(c.next, c.u)
		vec.AddScaled(c.next, c.direction, length)
		density := c.Gradient(c.nextGradient, c.next).Log
		nextSlope := vec.Dot(c.direction, c.nextGradient)
		switch rose := density > c.density+enoughRise*length*slope && vec.Finite(nextSlope); {
		case rose && (nextSlope < enoughBend*slope || short > 0 && vec.Finite(long) || trial >= maxTrials):
			c.learn(length)
			c.u, c.next, c.gradient, c.nextGradient = c.next, c.u, c.nextGradient, c.gradient
			if c.steps, c.blocked, c.density = c.steps+1, c.blocked+1, density; c.refusals == 0 {
				c.blocked = 0
			}
			return true
		case trial >= maxTrials:
			return false
		case rose:
			short, length = length, min(4*length, (length+long)/2)
		default:
			long, length = length, short+(length-short)/4
		}
	}
}

// learn brings the spread in line with the change in gradient over a step of some length.
func (c *climb) learn(length float64) {
	vec.Sub(c.change, c.gradient, c.nextGradient)
	curvature := vec.Dot(c.direction, c.change)
	if !(curvature > 0) {
		return
	}
	dim := len(c.u)
	vec.Combine(c.bent, c.spread, dim, c.change, 0)
	stretch := (length + vec.Dot(c.change, c.bent)/curvature) / curvature
	for i, along := range c.direction {
		vec.AddScaled(c.spread[i*dim:][:dim], c.direction, stretch*along-c.bent[i]/curvature)
		vec.AddScaled(c.spread[i*dim:][:dim], c.bent, -along/curvature)
	}
}

// curvature returns the factors of minus the Hessian where the climb stands, or nil if the density does not fall away on every side.
func (c *climb) curvature() *mat.Cholesky {
	dim := len(c.u)
	hessian := mat.NewSymDense(dim, nil)
	for i := range dim {
		step := 0.01 * math.Sqrt(c.spread[i*dim+i])
		copy(c.next, c.u)
		c.next[i] = c.u[i] - step
		below := c.Gradient(c.change, c.next).Log
		c.next[i] = c.u[i] + step
		if above := c.Gradient(c.nextGradient, c.next).Log; !vec.Finite(below + above + vec.Sum(c.change) + vec.Sum(c.nextGradient)) {
			return nil
		}
		for j := range i + 1 {
			hessian.SetSym(j, i, (c.change[j]-c.nextGradient[j])/(2*step))
		}
	}
	var factors mat.Cholesky
	if !factors.Factorize(hessian) {
		return nil
	}
	return &factors
}

func (c *climb) persist(codec *snapshot.Codec) {
	codec.Ints(&c.steps, &c.blocked)
	codec.Floats(&c.density)
	codec.Vectors(&c.u, &c.gradient, &c.spread)
}
