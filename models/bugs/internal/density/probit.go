package density

import "math"

// The table of logPhi covers this many standard deviations on each side, in so many pieces to each.
const phiReach, phiPieces = 6, 32

// logPhi is the log of the standard normal distribution function, where probit models spend most of their time.
// It is a table of quintics that match it and two derivatives at their ends, and so are good to 1e-13.
type logPhi [][6]float64

// exactLogPhi returns the function and its derivative.
func exactLogPhi(z float64) (value, slope float64) {
	const farTail = -35
	if value = math.Log(math.Erfc(-z/math.Sqrt2) / 2); z < farTail {
		r := 1 / (z * z)
		slope = -z / (1 - r*(1-3*r*(1-5*r*(1-7*r))))
		return -z*z/2 - logRootTwoPi - math.Log(slope), slope
	}
	return value, math.Exp(-z*z/2 - logRootTwoPi - value)
}

func newLogPhi() logPhi {
	// at gives the derivatives in units of one piece.
	at := func(k int) (value, slope, bend float64) {
		z := float64(k)/phiPieces - phiReach
		value, slope = exactLogPhi(z)
		return value, slope / phiPieces, -slope * (z + slope) / (phiPieces * phiPieces)
	}
	table := make(logPhi, 2*phiReach*phiPieces)
	f0, s0, b0 := at(0)
	for k := range table {
		f1, s1, b1 := at(k + 1)
		f, s, b := f1-f0-s0-b0/2, s1-s0-b0, b1-b0
		table[k] = [6]float64{f0, s0, b0 / 2, 10*f - 4*s + b/2, -15*f + 7*s - b, 6*f - 3*s + b/2}
		f0, s0, b0 = f1, s1, b1
	}
	return table
}

// piece returns the quintic for z and the place along it, or nil outside the table.
func (table logPhi) piece(z float64) (c *[6]float64, t float64) {
	if t = (z + phiReach) * phiPieces; !(t >= 0 && t < float64(len(table))) {
		return nil, 0
	}
	return &table[int(t)], t - float64(int(t))
}

func (table logPhi) Eval(dst, args []float64) {
	if c, t := table.piece(args[0]); c != nil {
		dst[0] = c[0] + t*(c[1]+t*(c[2]+t*(c[3]+t*(c[4]+t*c[5]))))
	} else {
		dst[0], _ = exactLogPhi(args[0])
	}
}

func (table logPhi) Adjoint(dargs, ddst, _, args []float64) {
	var slope float64
	if c, t := table.piece(args[0]); c != nil {
		slope = phiPieces * (c[1] + t*(2*c[2]+t*(3*c[3]+t*(4*c[4]+t*5*c[5]))))
	} else {
		_, slope = exactLogPhi(args[0])
	}
	dargs[0] = ddst[0] * slope
}
