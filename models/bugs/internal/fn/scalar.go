package fn

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
)

// A unary is a function y of x. Its slope is nil if it only jumps.
type unary struct {
	name  string
	value func(x float64) float64
	slope func(x, y float64) float64
}

func (u *unary) Info() Info { return Info{Name: u.name, Jumps: u.slope == nil} }

func (u *unary) Eval(dst, args []float64) {
	if dst[0] = args[0]; !math.IsNaN(args[0]) {
		dst[0] = u.value(args[0])
	}
}

func (u *unary) Adjoint(dargs, ddst, dst, args []float64) {
	if dargs[0] = 0; u.slope != nil && ddst[0] != 0 {
		dargs[0] = ddst[0] * u.slope(args[0], dst[0])
	}
}

var unaries = map[string]unary{
	"!":     {value: func(x float64) float64 { return truth(x == 0) }},
	"step":  {value: func(x float64) float64 { return truth(x >= 0) }},
	"round": {value: func(x float64) float64 { return math.Floor(x + 0.5) }},
	"trunc": {value: math.Trunc},
	"abs":   {value: math.Abs, slope: func(x, _ float64) float64 { return truth(x > 0) - truth(x < 0) }},

	"sin":     {value: math.Sin, slope: func(x, _ float64) float64 { return math.Cos(x) }},
	"cos":     {value: math.Cos, slope: func(x, _ float64) float64 { return -math.Sin(x) }},
	"tan":     {value: math.Tan, slope: func(_, y float64) float64 { return 1 + y*y }},
	"sinh":    {value: math.Sinh, slope: func(x, _ float64) float64 { return math.Cosh(x) }},
	"cosh":    {value: math.Cosh, slope: func(x, _ float64) float64 { return math.Sinh(x) }},
	"tanh":    {value: math.Tanh, slope: func(_, y float64) float64 { return 1 - y*y }},
	"arcsin":  {value: math.Asin, slope: func(x, _ float64) float64 { return 1 / math.Sqrt(1-x*x) }},
	"arccos":  {value: math.Acos, slope: func(x, _ float64) float64 { return -1 / math.Sqrt(1-x*x) }},
	"arctan":  {value: math.Atan, slope: func(x, _ float64) float64 { return 1 / (1 + x*x) }},
	"arcsinh": {value: math.Asinh, slope: func(x, _ float64) float64 { return 1 / math.Hypot(x, 1) }},
	"arccosh": {value: math.Acosh, slope: func(x, _ float64) float64 { return 1 / math.Sqrt(x*x-1) }},
	"arctanh": {value: math.Atanh, slope: func(x, _ float64) float64 { return 1 / (1 - x*x) }},

	"loggam":  {value: logGamma, slope: func(x, _ float64) float64 { return dist.Digamma(x) }},
	"logfact": {value: func(x float64) float64 { return logGamma(x + 1) }, slope: func(x, _ float64) float64 { return dist.Digamma(x + 1) }},

	"logit": {
		value: func(x float64) float64 { return math.Log(x / (1 - x)) },
		slope: func(x, _ float64) float64 { return 1 / (x * (1 - x)) },
	},
	"cloglog": {
		value: func(x float64) float64 { return math.Log(-math.Log1p(-x)) },
		slope: func(x, y float64) float64 { return math.Exp(-y) / (1 - x) },
	},
	"icloglog": {
		value: func(x float64) float64 { return -math.Expm1(-math.Exp(x)) },
		slope: func(x, _ float64) float64 { return math.Exp(x - math.Exp(x)) },
	},
	"probit": {value: probit, slope: func(_, y float64) float64 { return 1 / bell(y) }},
	"phi":    {value: phi, slope: func(x, _ float64) float64 { return bell(x) }},
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func logGamma(x float64) float64 {
	if x < 0 {
		return math.NaN()
	}
	return dist.LogGamma(x)
}

// bell is the standard normal density, and phi its integral.
func bell(z float64) float64 { return math.Exp(-z*z/2) / (math.Sqrt2 * math.SqrtPi) }
func phi(z float64) float64  { return math.Erfc(-z/math.Sqrt2) / 2 }

func probit(p float64) float64 {
	if p < 0 || p > 1 {
		return math.NaN()
	}
	return mathext.NormalQuantile(p)
}

// A binary is a function y of a and b. Its slopes are nil if it only jumps.
type binary struct {
	name   string
	value  func(a, b float64) float64
	slopes func(a, b, y float64) (da, db float64)
	jumps  bool
}

func (f *binary) Info() Info { return Info{Name: f.name, Jumps: f.jumps || f.slopes == nil} }

func (f *binary) Eval(dst, args []float64) {
	if dst[0] = math.NaN(); !math.IsNaN(args[0]) && !math.IsNaN(args[1]) {
		dst[0] = f.value(args[0], args[1])
	}
}

func (f *binary) Adjoint(dargs, ddst, dst, args []float64) {
	if dargs[0], dargs[1] = 0, 0; f.slopes != nil && ddst[0] != 0 {
		da, db := f.slopes(args[0], args[1], dst[0])
		dargs[0], dargs[1] = ddst[0]*da, ddst[0]*db
	}
}

// equalsSlack is the rounding error that JAGS forgives in equals, though not in ==.
const equalsSlack = 0x1p-48

var binaries = map[string]binary{
	"<":      {value: func(a, b float64) float64 { return truth(a < b) }},
	"<=":     {value: func(a, b float64) float64 { return truth(a <= b) }},
	">":      {value: func(a, b float64) float64 { return truth(a > b) }},
	">=":     {value: func(a, b float64) float64 { return truth(a >= b) }},
	"==":     {value: func(a, b float64) float64 { return truth(a == b) }},
	"equals": {value: func(a, b float64) float64 { return truth(a == b || math.Abs(a-b) < equalsSlack) }},
	"!=":     {value: func(a, b float64) float64 { return truth(a != b) }},
	"&&":     {value: func(a, b float64) float64 { return truth(a != 0 && b != 0) }},
	"||":     {value: func(a, b float64) float64 { return truth(a != 0 || b != 0) }},
	"%/%":    {value: func(a, b float64) float64 { return math.Floor(a / b) }},
	"%%": {
		value:  func(a, b float64) float64 { return a - b*math.Floor(a/b) },
		slopes: func(a, b, _ float64) (float64, float64) { return 1, -math.Floor(a / b) },
		jumps:  true,
	},
	"pow": {value: math.Pow, slopes: powerSlopes},
}

// powerSlopes gives the exponent none unless the base is positive, since it can then only be fixed.
func powerSlopes(a, b, y float64) (da, db float64) {
	switch {
	case a > 0:
		return b * y / a, y * math.Log(a)
	case b == 0:
		return 0, 0
	}
	return b * math.Pow(a, b-1), 0
}
