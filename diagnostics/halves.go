package diagnostics

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/mcmc/mcmc/internal/vec"
)

const (
	// directLags is about as many dot products as cost the same as a Fourier transform.
	directLags = 512
	// cacheBlock is a number of values that stays in the fastest cache while several lags are taken.
	cacheBlock = 2048
)

// halves computes R-hat and ESS from the halves of some chains. It keeps its scratch space between uses.
type halves struct {
	x       []float64 // each half in turn, centred on its own mean
	n       int       // draws in a half
	means   []float64
	between float64   // variance of the means
	acov    []float64 // autocovariance, averaged over the halves, at the lags computed so far

	fft             *fourier.FFT
	padded          []float64
	spectrum, power []complex128
}

// load takes over x, which is laid out by split, and overwrites it.
func (h *halves) load(x []float64, chains int) *halves {
	count := 2 * chains
	h.n = len(x) / count
	h.x, h.means = x[:count*h.n], resize(h.means, count)
	squares := 0.0
	for i := range count {
		half := h.half(i)
		h.means[i] = centre(half)
		squares += vec.Dot(half, half)
	}
	centre(h.means)
	h.between = vec.Dot(h.means, h.means) / float64(count-1)
	h.acov = append(h.acov[:0], squares/float64(len(h.x)))
	return h
}

func (h *halves) half(i int) []float64 { return h.x[i*h.n : (i+1)*h.n] }

// centre subtracts the mean from x and returns it.
func centre(x []float64) float64 {
	mean := vec.Sum(x) / float64(len(x))
	vec.Affine(x, x, 1, -mean)
	return mean
}

// variances returns the variance within a half, and an estimate that also counts the spread between halves.
func (h *halves) variances() (within, total float64) {
	return h.acov[0] * float64(h.n) / float64(h.n-1), h.acov[0] + h.between
}

func (h *halves) rHat() float64 {
	within, total := h.variances()
	if total > 1e24*within { // all that varies within the halves is rounding error
		return math.Inf(1)
	}
	return math.Sqrt(total / within)
}

// ess sums autocorrelations in pairs for as long as the pairs are positive, and lets no pair exceed the one
// before: Geyer's initial monotone sequence. It is NaN for a constant and for too few draws.
func (h *halves) ess() float64 {
	within, total := h.variances()
	if 2*h.n < minDraws || !(total > 0) {
		return math.NaN()
	}
	rho := func(lag int) float64 { return 1 - (within-h.autocovariance(lag))/total }

	sum, ceiling := 0.0, math.Inf(1)
	even, pair := 1.0, 1+rho(1)
	for lag := 2; lag < h.n-3 && pair > 0; lag += 2 {
		ceiling = min(ceiling, pair)
		sum += ceiling
		even = rho(lag)
		pair = even + rho(lag+1)
	}
	if pair < 0 {
		even = max(even, 0)
	}
	// The last even lag, and the bound, steady the estimate for antithetic chains.
	size := float64(len(h.x))
	return size / max(2*sum-1+even, 1/math.Log10(size))
}

// autocovariance computes lags only as they are asked for, since a chain that mixes well needs very few.
func (h *halves) autocovariance(lag int) float64 {
	switch {
	case lag < len(h.acov):
	case lag < directLags:
		h.addLags(min(h.n, (lag+lag/4+2)&^1))
	default:
		h.allLags()
	}
	return h.acov[lag]
}

// addLags extends acov to the lags below end.
func (h *halves) addLags(end int) {
	first := len(h.acov)
	h.acov = append(h.acov, make([]float64, end-first)...)
	for i := range h.means {
		for rest := h.half(i); len(rest) > 0; rest = rest[min(cacheBlock, len(rest)):] {
			for lag := first; lag < min(end, len(rest)); lag++ {
				h.acov[lag] += vec.Dot(rest[lag:min(lag+cacheBlock, len(rest))], rest)
			}
		}
	}
	vec.Affine(h.acov[first:], h.acov[first:], 1/float64(len(h.x)), 0)
}

// allLags fills acov by one inverse transform of the halves' summed power spectra.
func (h *halves) allLags() {
	size := 1 << bits.Len(uint(2*h.n-1))
	if len(h.padded) != size {
		h.fft, h.padded = fourier.NewFFT(size), make([]float64, size)
		h.spectrum, h.power = make([]complex128, size/2+1), make([]complex128, size/2+1)
	}
	clear(h.padded)
	clear(h.power)
	for i := range h.means {
		copy(h.padded, h.half(i))
		for k, c := range h.fft.Coefficients(h.spectrum, h.padded) {
			h.power[k] += complex(real(c)*real(c)+imag(c)*imag(c), 0)
		}
	}
	h.acov = resize(h.acov, h.n)
	vec.Affine(h.acov, h.fft.Sequence(h.padded, h.power), 1/(float64(size)*float64(len(h.x))), 0)
}

// errorOfMean loads x and returns the Monte Carlo standard error of its mean.
func (h *halves) errorOfMean(x []float64, chains int) float64 {
	if len(x) < chains*minDraws {
		return math.NaN()
	}
	_, total := h.load(x, chains).variances()
	if total == 0 {
		return 0
	}
	return math.Sqrt(total / h.ess())
}
