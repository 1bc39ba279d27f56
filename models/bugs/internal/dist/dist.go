// Package dist holds the distributions of the BUGS language, as JAGS parameterises them.
//
// Values and parameters are flat slices: p holds all the parameters end to end, arrays are
// column-major, and the shape of a scalar is empty. Everything is safe for concurrent use.
package dist

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// A Family binds a distribution to the shapes of its parameters.
// The error says what is wrong with their number or shapes.
type Family func(shapes [][]int) (Distribution, error)

// A Distribution is a family whose shapes are settled.
type Distribution interface {
	Info() Info

	// LogDensity keeps every constant. It is -Inf outside the support, at a pole of
	// the density and for invalid parameters, and is never NaN.
	LogDensity(x, p []float64) float64

	// Gradient sets dx and dp to the gradient of a finite LogDensity, with zero for what is discrete.
	// Every entry of a symmetric matrix counts as free, and gets half of what it shares with its mirror.
	Gradient(dx, dp, x, p []float64)

	// Draw sets x to a random value, or to NaN for invalid parameters.
	Draw(x, p []float64, rng *rand.Rand)

	// Typical sets x to a central value of positive density, or to NaN for invalid parameters.
	Typical(x, p []float64)

	// Explain names the rule that makes LogDensity -Inf, and is empty if it is finite.
	Explain(x, p []float64) string
}

// Truncatable is a distribution of one number that has a cumulative distribution function.
// Intervals include their ends, which may be infinite. Results stay accurate far into the tails.
type Truncatable interface {
	Distribution

	// LogMass returns the log probability of an interval, or -Inf for invalid parameters.
	LogMass(lower, upper float64, p []float64) float64

	// DrawBetween returns a random value from an interval, or NaN if there is none.
	DrawBetween(lower, upper float64, p []float64, rng *rand.Rand) float64

	// CDF returns the probability of a value up to x, or NaN for invalid parameters.
	CDF(x float64, p []float64) float64

	// Quantile returns the least value whose CDF reaches a probability, or NaN if either is invalid.
	Quantile(probability float64, p []float64) float64
}

// Info describes a [Distribution].
type Info struct {
	// Name is the canonical one, such as dbin for dbinom.
	Name string
	// Params names the parameters.
	Params []string
	// Shape is that of a value.
	Shape    []int
	Discrete bool
	// Improper says that the density has no finite area, and cannot be drawn from.
	Improper bool
	Domain   Domain
	// Lower and Upper bound every element of a value.
	Lower, Upper Bound
}

// Domain is the sort of set that values lie in.
type Domain int

// The sorts of set.
const (
	// Interval has each element between the bounds.
	Interval Domain = iota
	// Simplex has elements that sum to one. One whose weight is zero is fixed at zero.
	Simplex
	// PositiveDefinite has symmetric matrices. Densities are over one triangle.
	PositiveDefinite
	// Counts has whole numbers with a given sum.
	Counts
)

// A Bound is p[Param], or Value if Param is negative. Otherwise Value is the widest that it can be.
type Bound struct {
	Value float64
	Param int
}

// At returns the bound under some parameters.
func (b Bound) At(p []float64) float64 {
	if b.Param < 0 {
		return b.Value
	}
	return p[b.Param]
}

func fixed(value float64) Bound { return Bound{value, -1} }

var families = map[string]Family{
	"dbeta": beta.bind, "dchisqr": chiSquared.bind, "ddexp": laplace.bind, "dexp": exponential.bind,
	"df": fisher.bind, "dflat": flat.bind, "dgamma": gamma.bind, "dgen.gamma": generalGamma.bind,
	"dlnorm": logNormal.bind, "dlogis": logistic.bind, "dnchisqr": noncentralChiSquared.bind,
	"dnorm": normal.bind, "dnt": noncentralT.bind, "dpar": pareto.bind, "dscaled.gamma": scaledGamma.bind,
	"dt": student.bind, "dunif": uniform.bind, "dweib": weibull.bind,
	"dnormmix": normalMixture, "dspline": drawn,

	"dbern": bernoulli.bind, "dbetabin": betaBinomial.bind, "dbin": binomial.bind, "dhyper": hypergeometric.bind,
	"dnegbin": negativeBinomial.bind, "dpois": poisson.bind,
	"dcat": categorical, "dordered.logit": ordered("dordered.logit", logistic), "dordered.probit": ordered("dordered.probit", normal),

	"ddirch": newDirichlet, "dmulti": newMultinomial, "dsample": newSample,
	"dmnorm": newElliptical("dmnorm"), "dmnorm.vcov": newElliptical("dmnorm.vcov"), "dmt": newElliptical("dmt"),
	"dwish": newWishart, "dscaled.wishart": newScaledWishart,

	"dinterval": newInterval, "dround": newRounding, "dsum": newSum, "sum": newTotal,
}

var aliases = map[string]string{
	"dbinom": "dbin", "dchisq": "dchisqr", "dnchisq": "dnchisqr", "ddirich": "ddirch", "dggamma": "dgen.gamma",
	"dnbinom": "dnegbin", "dweibull": "dweib", "dbetabinom": "dbetabin",
}

// Lookup returns the family with a name or an alias.
func Lookup(name string) (Family, bool) {
	if canonical, ok := aliases[name]; ok {
		name = canonical
	}
	family, ok := families[name]
	return family, ok
}

// Names lists the names and the aliases, in order.
func Names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(families)), maps.Keys(aliases))
	slices.Sort(names)
	return names
}
