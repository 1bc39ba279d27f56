package sampler

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
)

// A smooth model is a log likelihood that also sets its gradient, under a flat prior.
type smooth struct {
	params  []models.Param
	density func(gradient, x []float64) float64
	unused  []float64
}

func newSmooth(density func(gradient, x []float64) float64, params ...models.Param) smooth {
	return smooth{params, density, make([]float64, models.Dimension(params))}
}

func (m smooth) Params() []models.Param                       { return m.params }
func (m smooth) Clone() models.Model                          { return newSmooth(m.density, m.params...) }
func (m smooth) LogDensity(x []float64) (float64, float64)    { return 0, m.density(m.unused, x) }
func (m smooth) Gradient(dst, x []float64) (float64, float64) { return 0, m.density(dst, x) }

// blind hides all that a model has but its density.
func blind(m models.Model) models.Model { return models.Func(m.LogDensity, m.Params()...) }

// A fact is the chance that a coordinate lies below a value.
type fact struct {
	coordinate    int
	below, chance float64
}

// quantiles returns facts about a coordinate's body and both its tails.
func quantiles(coordinate int, quantile func(float64) float64) (facts []fact) {
	for _, p := range []float64{0.03, 0.25, 0.5, 0.75, 0.97} {
		facts = append(facts, fact{coordinate, quantile(p), p})
	}
	return facts
}

// A known model comes with facts about its posterior.
type known struct {
	models.Model
	facts []fact
}

// maxError is in standard errors. Chance passes it once in 150,000 facts.
const maxError = 4.5

// refute returns a fact that a run is at odds with, given its Monte Carlo error, or nothing.
func (k known) refute(r *Result) string {
	for _, f := range k.facts {
		var indicators diagnostics.Draws
		for _, chain := range r.Coordinates[f.coordinate] {
			indicator := make([]float64, len(chain))
			for i, x := range chain {
				if x < f.below {
					indicator[i] = 1
				}
			}
			indicators = append(indicators, indicator)
		}
		// The error is that of the true chance: a run that falls short of a rare event would understate its own.
		s := diagnostics.Summarise(indicators)
		se := s.MCSEMean / s.SD * math.Sqrt(f.chance*(1-f.chance))
		if !(math.Abs(s.Mean-f.chance) <= maxError*se) {
			return fmt.Sprintf("coordinate %d is below %.3g with chance %.4f ± %.4f, not %.4f", f.coordinate, f.below, s.Mean, se, f.chance)
		}
	}
	return ""
}

// funnel is Neal's: v has a standard deviation of 3, and is the log variance of the rest.
func funnel(rest int) known {
	return known{newSmooth(func(g, x []float64) float64 {
		precision, density := math.Exp(-x[0]), -x[0]*x[0]/18
		g[0] = -x[0] / 9
		for i := 1; i < len(x); i++ {
			density -= (x[0] + precision*x[i]*x[i]) / 2
			g[0], g[i] = g[0]+(precision*x[i]*x[i]-1)/2, -precision*x[i]
		}
		return density
	}, models.Real("v"), models.Real("x").Array(rest)), quantiles(0, distuv.Normal{Sigma: 3}.Quantile)}
}

// banana has x normal with some standard deviation, and y within a width of x squared.
func banana(sd, width float64) known {
	return known{newSmooth(func(g, x []float64) float64 {
		off := (x[1] - x[0]*x[0]) / width
		g[0], g[1] = -x[0]/(sd*sd)+2*x[0]*off/width, -off/width
		return -(x[0]*x[0]/(sd*sd) + off*off) / 2
	}, models.Real("x"), models.Real("y")), quantiles(0, distuv.Normal{Sigma: sd}.Quantile)}
}

func cauchy(dim int) known {
	return known{newSmooth(func(g, x []float64) (density float64) {
		for i, value := range x {
			density, g[i] = density-math.Log(1+value*value), -2*value/(1+value*value)
		}
		return density
	}, models.Real("x").Array(dim)), quantiles(0, func(p float64) float64 { return math.Tan(math.Pi * (p - 0.5)) })}
}

// twoModes has unit normals at major and minor in every coordinate, weighted 9 to 1.
func twoModes(dim int, major, minor float64) known {
	chance := 0.9
	if minor < major {
		chance = 0.1
	}
	return known{newSmooth(func(g, x []float64) float64 {
		a, b := math.Log(0.9), math.Log(0.1)
		for _, value := range x {
			a, b = a-(value-major)*(value-major)/2, b-(value-minor)*(value-minor)/2
		}
		density := max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b)))
		for i, value := range x {
			g[i] = minor + (major-minor)*math.Exp(a-density) - value
		}
		return density
	}, models.Real("x").Array(dim)), []fact{{0, (major + minor) / 2, chance}}}
}

// badlyScaled has independent normals with standard deviations from 1e-3 to 1e3, each three of them from zero.
func badlyScaled(dim int) known {
	k, inverses := known{}, make([]float64, dim)
	for i := range inverses {
		sd := math.Pow(10, 6*(float64(i)+0.5)/float64(dim)-3)
		if inverses[i] = 1 / sd; i%max(1, dim/10) == 0 || i == dim-1 {
			k.facts = append(k.facts, quantiles(i, distuv.Normal{Mu: 3 * sd, Sigma: sd}.Quantile)...)
		}
	}
	k.Model = newSmooth(func(g, x []float64) (density float64) {
		for i, inverse := range inverses {
			z := x[i]*inverse - 3
			density, g[i] = density-z*z/2, -z*inverse
		}
		return density
	}, models.Real("x").Array(dim))
	return k
}

// ridge has unit normals that all have the same correlation.
func ridge(dim int, rho float64) known {
	return known{newSmooth(func(g, x []float64) (density float64) {
		shared := 0.0
		for _, value := range x {
			shared += value * rho / (1 + rho*float64(dim-1))
		}
		for i, value := range x {
			g[i] = (shared - value) / (1 - rho)
			density += g[i] * value / 2
		}
		return density
	}, models.Real("x").Array(dim)), quantiles(0, distuv.UnitNormal.Quantile)}
}
