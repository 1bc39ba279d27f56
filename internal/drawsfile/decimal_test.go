package drawsfile

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

// checkDecimal fails if parseDecimal differs from strconv, and reports whether it took all of text.
func checkDecimal(t *testing.T, text string) bool {
	got, size, ok := parseDecimal([]byte(text))
	if !ok {
		return false
	}
	if want, err := strconv.ParseFloat(text[:size], 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%q gives %v, but strconv gives %v, %v", text[:size], got, want, err)
	}
	return size == len(text)
}

func TestDecimalsRoundAsStrconvDoes(t *testing.T) {
	const trials = 100_000
	random := rand.New(rand.NewPCG(1, 2))
	taken := 0
	for range trials {
		x := random.NormFloat64() * math.Pow10(random.IntN(9)-2)
		if checkDecimal(t, strconv.FormatFloat(x, 'f', -1, 64)) {
			taken++
		}
		checkDecimal(t, strconv.FormatFloat(x, 'f', random.IntN(24), 64))
		// Whole numbers and halves of this size are often ties.
		tie := strconv.FormatUint(1<<52+random.Uint64N(1<<54), 10)
		checkDecimal(t, tie+[]string{"", ".5", ".50", ".49", ".01"}[random.IntN(5)])
	}
	if taken < trials*99/100 {
		t.Errorf("only %d of %d ordinary numbers took the quick way", taken, trials)
	}
}

func FuzzDecimal(f *testing.F) {
	for _, text := range []string{"-0", "1.", "0.0000123456789012345678", "9007199254740993", "9999999999.999999999,1", "18446744073709551616.5"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkDecimal(t, text) })
}
