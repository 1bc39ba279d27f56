// Package format writes numbers and users' text as people read them.
package format

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Missing stands for a number that is undefined.
const Missing = "-"

const (
	// significant is how many digits a number gets unless it needs more.
	significant = 4
	// Outside these magnitudes a row of zeros is harder to read than an exponent.
	tiny, huge = 1e-5, 1e15
)

// Number writes x to about four significant digits, as in 0.1235, 12.5 and 20,000.
func Number(x float64) string {
	if !ordinary(x) {
		return scientific(x, significant)
	}
	text := Fixed(x, decimalsFor(x, significant))
	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// Fixed writes x with thousands separators and the given number of decimals.
func Fixed(x float64, decimals int) string {
	if !(math.Abs(x) < huge) {
		return scientific(x, significant)
	}
	digits := strconv.FormatFloat(math.Abs(x), 'f', max(decimals, 0), 64)
	if x < 0 && strings.Trim(digits, "0.") != "" {
		return "-" + grouped(digits)
	}
	return grouped(digits)
}

// Near writes x as finely as shows its spread to three digits.
func Near(x, spread float64) string {
	if !ordinary(spread) || !(spread > 0) {
		return scientific(x, min(max(decimalsFor(spread/x, 3), 1), mostDigits))
	}
	return Fixed(x, decimalsFor(spread, 3))
}

// Count writes n with thousands separators.
func Count(n int) string {
	if digits, negative := strings.CutPrefix(strconv.Itoa(n), "-"); negative {
		return "-" + grouped(digits)
	}
	return grouped(strconv.Itoa(n))
}

// Percent writes a share of one, as in 90%, 12.3% and 0.042%.
// It never rounds a share to none or to all.
func Percent(share float64) string {
	percent := 100 * share
	switch {
	case math.IsNaN(share):
		return Missing
	case percent > 0 && percent < 0.001:
		return "<0.001%"
	case percent > 99.9 && percent < 100:
		return ">99.9%"
	}
	return Number(rounded(percent, max(1, decimalsFor(percent, 2)))) + "%"
}

// Plain makes text safe to print on one line of a terminal. Line breaks and tabs become
// spaces. Escape codes, other controls and marks that reorder text become U+FFFD.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("\t\n\r\u2028\u2029", r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// ordinary reports whether x reads well without an exponent.
func ordinary(x float64) bool {
	return x == 0 || math.Abs(x) >= tiny && math.Abs(x) < huge
}

// decimalsFor returns how many decimals show x to the given significant digits.
func decimalsFor(x float64, digits int) int {
	if x == 0 || math.IsInf(x, 0) {
		return 0
	}
	return max(0, digits-1-int(math.Floor(math.Log10(math.Abs(x)))))
}

func rounded(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(x*scale) / scale
}

func scientific(x float64, digits int) string {
	switch {
	case math.IsNaN(x):
		return Missing
	case math.IsInf(x, 1):
		return "Inf"
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

// grouped puts commas into the whole part of an unsigned decimal.
func grouped(digits string) string {
	whole, _, _ := strings.Cut(digits, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
