package drawsfile

import (
	"encoding/binary"
	"math"
)

// powersOfTen are those that a float64 holds exactly.
var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// parseDecimal reads a number such as -12.345 from the start of text, and returns how many bytes it took.
// Reading draws is mostly this, and it is several times quicker than strconv. It declines
// any number that it cannot round exactly as strconv would.
func parseDecimal(text []byte) (value float64, size int, ok bool) {
	const mostDigits = 19 // that always fit in 64 bits
	if len(text) == 0 {
		return 0, 0, false
	}
	start := 0
	if text[0] == '-' {
		start = 1
	}
	mantissa, end := appendDigits(0, text, start)
	digits, decimals := end-start, 0
	if digits == 0 || digits > mostDigits {
		return 0, 0, false
	}
	if end < len(text) && text[end] == '.' {
		point := end + 1
		end = point
		if mantissa == 0 {
			for end < len(text) && text[end] == '0' {
				end++
			}
			digits = point - end // leading zeros take no room
		}
		mantissa, end = appendEights(mantissa, text, end)
		mantissa, end = appendDigits(mantissa, text, end)
		decimals = end - point
	}
	if digits+decimals > mostDigits || decimals >= len(powersOfTen) {
		return 0, 0, false
	}
	value, ok = divide(mantissa, powersOfTen[decimals])
	return math.Float64frombits(math.Float64bits(value) | uint64(start)<<63), end, ok
}

func appendDigits(n uint64, text []byte, at int) (uint64, int) {
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		n = n*10 + uint64(text[at]-'0')
	}
	return n, at
}

// appendEights takes digits eight at a time, joining neighbours into pairs, fours and then eights.
func appendEights(n uint64, text []byte, at int) (uint64, int) {
	const eachByte = 0x0101010101010101
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:]) ^ '0'*eachByte
		if (word|(word+(0x80-10)*eachByte))&(0x80*eachByte) != 0 {
			break
		}
		word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
		word = (word*100 + word>>16) & 0x0000ffff0000ffff
		n = n*1e8 + (word*10000+word>>32)&0xffffffff
	}
	return n, at
}

// divide returns n/d rounded to nearest, unless that is too close to a tie to call.
// The remainder of the first division is exact, so the correction is good to about 1e-16 of itself.
func divide(n uint64, d float64) (quotient float64, ok bool) {
	high := float64(n)
	quotient = high / d
	if n < 1<<53 {
		return quotient, true
	}
	low := float64(int64(n - uint64(high)))
	correction := (math.FMA(-quotient, d, high) + low) / d
	const margin = 1e-9
	rounded := quotient + correction*(1-margin)
	return rounded, rounded == quotient+correction*(1+margin)
}
