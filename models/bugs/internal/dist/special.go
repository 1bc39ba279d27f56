package dist

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

const (
	logTwoPi = 1.8378770664093454835606594728112
	logPi    = 1.1447298858494001741434273513531
)

// LogGamma returns the log of the magnitude of the gamma function.
func LogGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

// Digamma returns the derivative of [LogGamma] for positive x.
func Digamma(x float64) float64 {
	if !(x > 0) {
		return math.NaN()
	}
	shift := 0.0
	for ; x < 10; x++ {
		shift += 1 / x
	}
	s := 1 / (x * x)
	return math.Log(x) - 0.5/x - shift - s*(1.0/12-s*(1.0/120-s*(1.0/252-s*(1.0/240-s*(1.0/132-s*691/32760)))))
}

// logRising returns log(Γ(a+n)/Γ(a)), without the cancellation that a large a brings.
func logRising(a, n float64) float64 {
	if a < 1e4 {
		return LogGamma(a+n) - LogGamma(a)
	}
	return (a-0.5)*math.Log1p(n/a) + n*(math.Log(a+n)-1) - n/(12*a*(a+n))
}

// logRisingSlope returns the derivative of logRising in a.
func logRisingSlope(a, n float64) float64 {
	if a < 1e4 {
		return Digamma(a+n) - Digamma(a)
	}
	return math.Log1p(n/a) + n/(a*(a+n))*(0.5+(1/a+1/(a+n))/12)
}

func logBeta(a, b float64) float64 { return LogGamma(min(a, b)) - logRising(max(a, b), min(a, b)) }

func logChoose(n, k float64) float64 {
	if k == 0 || k == n {
		return 0
	}
	k = min(k, n-k)
	return logRising(n-k+1, k) - LogGamma(k+1)
}

// timesLog returns a*log(x), and zero if a is zero.
func timesLog(a, x float64) float64 {
	if a == 0 {
		return 0
	}
	return a * math.Log(x)
}

// timesLogRest returns a*log(1-x), and zero if a is zero.
func timesLogRest(a, x float64) float64 {
	if a == 0 {
		return 0
	}
	return a * math.Log1p(-x)
}

// over returns a/x, and zero if a is zero.
func over(a, x float64) float64 {
	if a == 0 {
		return 0
	}
	return a / x
}

// logAdd returns log(exp(a) + exp(b)).
func logAdd(a, b float64) float64 {
	if a, b = max(a, b), min(a, b); b == impossible {
		return a
	}
	return a + math.Log1p(math.Exp(b-a))
}

// logSub returns log(exp(a) - exp(b)), or -Inf unless a is the greater.
func logSub(a, b float64) float64 {
	switch d := b - a; {
	case !(d < 0):
		return impossible
	case d > -math.Ln2:
		return a + math.Log(-math.Expm1(d))
	default:
		return a + math.Log1p(-math.Exp(d))
	}
}

// fromBelow and fromAbove complete a pair of log tails from one of them.
func fromBelow(below float64) (float64, float64) { return min(below, 0), logSub(0, below) }
func fromAbove(above float64) (float64, float64) { return logSub(0, above), min(above, 0) }

// symmetricTails completes the tails at z of a symmetric distribution from the one beyond z.
func symmetricTails(z, beyond float64) (below, above float64) {
	if z < 0 {
		return fromBelow(beyond)
	}
	return fromAbove(beyond)
}

func normalTails(z float64) (below, above float64) {
	if math.Abs(z) < 35 {
		return symmetricTails(z, math.Log(math.Erfc(math.Abs(z)/math.Sqrt2)/2))
	}
	s := 1 / (z * z)
	return symmetricTails(z, -(z*z+logTwoPi)/2-math.Log(math.Abs(z))+math.Log1p(-s*(1-3*s*(1-5*s*(1-7*s)))))
}

// normalQuantile inverts normalTails.
func normalQuantile(below, above float64) float64 {
	tail := min(below, above)
	z := mathext.NormalQuantile(math.Exp(tail))
	if tail < -700 {
		z = -math.Sqrt(-2 * tail)
		for range 4 {
			at, _ := normalTails(z)
			z += (at - tail) / z
		}
	}
	if below > above {
		return -z
	}
	return z
}

// continuedFraction returns 1/(b + a(1)/(b(1) + a(2)/(b(2) + ...))) by Lentz's method.
func continuedFraction(b float64, term func(i float64) (a, b float64)) float64 {
	const tiny, mostTerms = 1e-300, 1e6
	guard := func(x float64) float64 { return math.Copysign(max(math.Abs(x), tiny), x) }
	value := guard(b)
	c, d := value, 0.0
	for i := 1.0; i < mostTerms; i++ {
		a, b := term(i)
		c, d = guard(b+a/c), 1/guard(b+a*d)
		if value *= c * d; !(math.Abs(c*d-1) > 1e-15) {
			break
		}
	}
	return 1 / value
}

// gammaTails returns the log tails at x of a gamma distribution with a rate of one.
// They stay finite where the probabilities themselves would underflow.
func gammaTails(shape, x float64) (below, above float64) {
	if math.IsInf(x, 1) {
		return 0, impossible
	}
	front := shape*math.Log(x) - x - LogGamma(shape)
	if x > shape+1 {
		return fromAbove(front + math.Log(continuedFraction(x+1-shape, func(i float64) (float64, float64) {
			return i * (shape - i), x + 1 - shape + 2*i
		})))
	}
	term, total := 1.0, 1.0
	for i := 1.0; term > 1e-17*total && i < 1e7; i++ {
		term *= x / (shape + i)
		total += term
	}
	return fromBelow(front + math.Log(total/shape))
}

// betaTails returns the log tails of a beta distribution at x, given also 1-x.
func betaTails(a, b, x, rest float64) (below, above float64) {
	lower := func(a, b, x, rest float64) float64 {
		fraction := continuedFraction(1, func(i float64) (float64, float64) {
			m := math.Floor(i / 2)
			if i == 2*m {
				return m * (b - m) * x / ((a + i - 1) * (a + i)), 1
			}
			return -(a + m) * (a + b + m) * x / ((a + i - 1) * (a + i)), 1
		})
		return a*math.Log(x) + b*math.Log(rest) - logBeta(a, b) + math.Log(fraction/a)
	}
	if x*(a+b+2) < a+1 {
		return fromBelow(lower(a, b, x, rest))
	}
	return fromAbove(lower(b, a, rest, x))
}

// oddsTails is betaTails at the x whose odds are given.
func oddsTails(a, b, odds float64) (below, above float64) {
	return betaTails(a, b, 1/(1+1/odds), 1/(1+odds))
}
