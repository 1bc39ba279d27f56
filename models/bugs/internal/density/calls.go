package density

import (
	"math"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

// logDensity takes a value and then the parameters.
type logDensity struct{ law *graph.Law }

func (f logDensity) Eval(dst, args []float64) {
	dst[0] = f.law.LogDensity(args[:f.law.Size], args[f.law.Size:])
}

func (f logDensity) Adjoint(dargs, ddst, dst, args []float64) {
	if clear(dargs); math.IsInf(dst[0], -1) {
		return
	}
	f.law.Gradient(dargs[:f.law.Size], dargs[f.law.Size:], args[:f.law.Size], args[f.law.Size:])
	for k := range dargs {
		dargs[k] *= ddst[0]
	}
}

// logMass takes two bounds and then the parameters.
type logMass struct {
	law      dist.Truncatable
	discrete bool
}

func (f logMass) at(args []float64) float64 { return f.law.LogMass(args[0], args[1], args[2:]) }

// Eval gives NaN for an empty interval, since the result may be subtracted.
func (f logMass) Eval(dst, args []float64) {
	if dst[0] = f.at(args); math.IsInf(dst[0], -1) {
		dst[0] = math.NaN()
	}
}

// Adjoint differences in the parameters, as few distribution functions have derivatives in closed form.
func (f logMass) Adjoint(dargs, ddst, dst, args []float64) {
	for k, x := range args {
		var slope float64
		switch {
		case math.IsInf(x, 0) || k < 2 && f.discrete:
		case k < 2:
			slope = float64(2*k-1) * math.Exp(f.law.LogDensity(args[k:k+1], args[2:])-dst[0])
		default:
			step := 1e-6*math.Abs(x) + 1e-9
			args[k] = x + step
			slope = f.at(args)
			args[k] = x - step
			slope, args[k] = (slope-f.at(args))/(2*step), x
		}
		if dargs[k] = 0; math.Abs(slope) <= math.MaxFloat64 {
			dargs[k] = ddst[0] * slope
		}
	}
}

type logGamma struct{}

func (logGamma) Eval(dst, args []float64)               { dst[0] = dist.LogGamma(args[0]) }
func (logGamma) Adjoint(dargs, ddst, _, args []float64) { dargs[0] = ddst[0] * dist.Digamma(args[0]) }

// logFactorial is a table of its first values. It is NaN for what is not a count, since it may be subtracted.
type logFactorial []float64

func newLogFactorial() logFactorial {
	table := make(logFactorial, 256)
	for n := range table {
		table[n] = dist.LogGamma(float64(n + 1))
	}
	return table
}

func (table logFactorial) of(n float64) float64 {
	switch {
	case !(n >= 0) || n != math.Floor(n):
		return math.NaN()
	case n < float64(len(table)):
		return table[int(n)]
	}
	return dist.LogGamma(n + 1)
}

func (table logFactorial) Eval(dst, args []float64)   { dst[0] = table.of(args[0]) }
func (logFactorial) Adjoint(dargs, _, _, _ []float64) { dargs[0] = 0 }

// logOneLessExp is log(1 − e⁻ˣ).
type logOneLessExp struct{}

func (logOneLessExp) Eval(dst, args []float64) { dst[0] = math.Log(-math.Expm1(-args[0])) }
func (logOneLessExp) Adjoint(dargs, ddst, _, args []float64) {
	dargs[0] = ddst[0] / math.Expm1(args[0])
}
