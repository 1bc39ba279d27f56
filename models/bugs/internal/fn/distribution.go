package fn

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
)

const logDensityPrefix = "logdensity."

// observable names the distributions whose function is their value and not their density.
var observable = []string{"dinterval", "dround", "dsum"}

// ofDistribution finds the functions such as dnorm, pnorm, qnorm and logdensity.norm.
func ofDistribution(name string) (Family, bool) {
	prefix, family, ok := splitName(name)
	if !ok {
		return nil, false
	}
	if slices.Contains(observable, name) {
		return func(shapes [][]int) (Function, error) {
			d, err := family(shapes)
			if err != nil {
				return nil, err
			}
			return observed(d), nil
		}, true
	}
	return func(shapes [][]int) (Function, error) {
		if len(shapes) == 0 {
			return nil, fmt.Errorf("%s needs arguments", name)
		}
		d, err := family(shapes[1:])
		if err != nil {
			return nil, fmt.Errorf("as a function, %s takes a value and then the parameters (a distribution follows ~, not <-): %w", name, err)
		}
		if shape := d.Info().Shape; !slices.Equal(shapes[0], shape) {
			return nil, fmt.Errorf("the first argument of %s must be %s, not %s", name, dist.Describe(shape), dist.Describe(shapes[0]))
		}
		switch t, hasTails := d.(dist.Truncatable); {
		case prefix == logDensityPrefix || prefix == "d":
			return density(name, d, prefix == "d"), nil
		case !hasTails:
			return nil, fmt.Errorf("%s has no cumulative distribution function", d.Info().Name)
		case prefix == "p":
			return cumulative(name, t), nil
		default:
			return quantile(name, t), nil
		}
	}, true
}

func splitName(name string) (prefix string, family dist.Family, ok bool) {
	for _, prefix := range []string{logDensityPrefix, "d", "p", "q"} {
		if stem, found := strings.CutPrefix(name, prefix); found {
			family, ok = dist.Lookup("d" + stem)
			return prefix, family, ok
		}
	}
	return "", nil, false
}

func distributionFunctions() (names []string) {
	for _, name := range dist.Names() {
		stem, ok := strings.CutPrefix(name, "d")
		if ok {
			names = append(names, name, logDensityPrefix+stem)
		}
		if isScalarOfDistribution("p" + stem) {
			names = append(names, "p"+stem, "q"+stem)
		}
	}
	return names
}

// ofArrays names the distributions of one number that have a vector for a parameter.
var ofArrays = []string{"dcat", "dnormmix", "dordered.logit", "dordered.probit", "dspline"}

func isScalarOfDistribution(name string) bool {
	const mostParameters = 4
	_, family, ok := splitName(name)
	for n := 1; ok && n <= mostParameters; n++ {
		if d, err := family(make([][]int, n)); err == nil {
			_, hasTails := d.(dist.Truncatable)
			return name == "dround" || hasTails && !slices.Contains(ofArrays, d.Info().Name)
		}
	}
	return false
}

func observed(d dist.Distribution) Function {
	info := d.Info()
	f := &general{info: Info{info.Name, info.Shape, info.Name != "dsum"}, eval: d.Typical}
	if !f.info.Jumps {
		f.adjoint = func(dargs, ddst, _, _ []float64) {
			for i := range dargs {
				dargs[i] = ddst[i%len(ddst)]
			}
		}
	}
	return f
}

func density(name string, d dist.Distribution, exponentiate bool) Function {
	n := dist.Size(d.Info().Shape)
	return &general{
		Info{Name: name},
		func(dst, args []float64) {
			if dst[0] = d.LogDensity(args[:n], args[n:]); exponentiate {
				dst[0] = math.Exp(dst[0])
			}
		},
		func(dargs, ddst, dst, args []float64) {
			scale := ddst[0]
			if exponentiate {
				scale *= dst[0]
			}
			if scale != 0 && !math.IsInf(dst[0], -1) {
				d.Gradient(dargs[:n], dargs[n:], args[:n], args[n:])
				multiply(dargs, scale)
			}
		},
	}
}

func multiply(x []float64, scale float64) {
	for i := range x {
		x[i] *= scale
	}
}

func cumulative(name string, t dist.Truncatable) Function {
	info := t.Info()
	return &general{
		Info{Name: name},
		func(dst, args []float64) { dst[0] = t.CDF(args[0], args[1:]) },
		func(dargs, ddst, _, args []float64) {
			if cdfSlopes(dargs[1:], t, info.Name, args[0], args[1:]); !info.Discrete {
				dargs[0] = math.Exp(t.LogDensity(args[:1], args[1:]))
			}
			multiply(dargs, ddst[0])
		},
	}
}

func quantile(name string, t dist.Truncatable) Function {
	info := t.Info()
	f := &general{info: Info{Name: name, Jumps: info.Discrete}, eval: func(dst, args []float64) { dst[0] = t.Quantile(args[0], args[1:]) }}
	if !info.Discrete {
		f.adjoint = func(dargs, ddst, dst, args []float64) {
			cdfSlopes(dargs[1:], t, info.Name, dst[0], args[1:])
			dargs[0] = -1
			multiply(dargs, -ddst[0]*math.Exp(-t.LogDensity(dst, args[1:])))
		}
	}
	return f
}

// cdfSlopes sets dp to the gradient of the CDF in the parameters. But for the normal, it takes
// differences, and gives zero for a parameter that cannot move, such as a whole number.
func cdfSlopes(dp []float64, t dist.Truncatable, name string, x float64, p []float64) {
	if name == "dnorm" {
		root := math.Sqrt(p[1])
		if height := bell((x - p[0]) * root); height > 0 {
			dp[0], dp[1] = -height*root, height*(x-p[0])/(2*root)
		}
		return
	}
	const step = 1e-6
	// dp is the only room there is, so it holds the shifted parameters until the slopes are known.
	var room [4]float64
	slopes := room[:0]
	copy(dp, p)
	for i, centre := range p {
		at := func(value float64) float64 {
			dp[i] = value
			return t.CDF(x, dp)
		}
		slope := 0.0
		for _, h := range [...]float64{step * max(math.Abs(centre), 0.01), step * math.Abs(centre)} {
			if d := (at(centre+h) - at(centre-h)) / (2 * h); !math.IsNaN(d) {
				slope = d
				break
			}
		}
		slopes, dp[i] = append(slopes, slope), centre
	}
	copy(dp, slopes)
}
