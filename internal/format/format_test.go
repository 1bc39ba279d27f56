package format

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/models"
)

func TestSingleValues(t *testing.T) {
	for _, c := range [][2]string{
		{Number(20000), "20,000"},
		{Number(-1234567.8), "-1,234,568"},
		{Number(0.123456), "0.1235"},
		{Number(12.5), "12.5"},
		{Number(999.99), "1,000"},
		{Number(0), "0"},
		{Number(0.00002), "0.00002"},
		{Number(1.23456e-9), "1.235e-09"},
		{Number(3e20), "3e+20"},
		{Number(math.NaN()), "-"},
		{Number(math.Inf(1)), "Inf"},
		{Number(math.Inf(-1)), "-Inf"},
		{Fixed(-0.001, 2), "0.00"},
		{Fixed(-1234.5, 2), "-1,234.50"},
		{Fixed(math.NaN(), 2), "-"},
		{Count(999), "999"},
		{Count(-100000), "-100,000"},
		{Percent(0.9), "90%"},
		{Percent(0.12345), "12.3%"},
		{Percent(0.00042), "0.042%"},
		{Percent(1e-9), "<0.001%"},
		{Percent(0.99999), ">99.9%"},
		{Percent(1), "100%"},
		{Percent(0), "0%"},
		{Percent(math.NaN()), "-"},
		{Plain("東京 <b>\tx\n"), "東京 <b> x "},
		{Plain("a\x1b[2Jb\u202ec\xff"), "a\ufffd[2Jb\ufffdc\ufffd"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestCells(t *testing.T) {
	numbers := func(x ...float64) models.Column { return models.Column{Numbers: x} }
	for _, c := range []struct {
		column models.Column
		want   string
	}{
		{numbers(1, 20, 3000), "1 20 3,000"},
		{numbers(0.5, 0.25), "0.50 0.25"},
		{numbers(1.23456, -12.3456, math.NaN()), "1.23 -12.35 -"},
		{numbers(42.360081, 42.360212), "42.3601 42.3602"},
		{numbers(20000.123, 0.00123), "20,000.12 0.0012"},
		{numbers(1.5, 2e-12, math.Inf(1)), "1.5 2e-12 Inf"},
		{numbers(0, 0), "0 0"},
		{numbers(), ""},
		{models.Column{Numbers: []float64{0.5, 0.123, 0.00002}, Share: true}, "50.0% 12.3% 0.002%"},
		{models.Column{Text: []string{"a\nb"}}, "a b"},
	} {
		if got := Cells(c.column); strings.Join(got, " ") != c.want {
			t.Errorf("Cells(%v) = %q, want %q", c.column, got, c.want)
		}
	}
}

func TestNumbersReadBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		x := rng.NormFloat64() * math.Pow10(rng.IntN(50)-25)
		back, err := strconv.ParseFloat(strings.ReplaceAll(Number(x), ",", ""), 64)
		if err != nil || math.Abs(back-x) > 5.001e-4*math.Abs(x) {
			t.Fatalf("Number(%v) = %q", x, Number(x))
		}
	}
}

func TestCloseRowsDiffer(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		x := (1 + rng.Float64()) * math.Pow10(rng.IntN(10)-4)
		cells := Cells(models.Column{Numbers: []float64{x, x * (1 + math.Pow10(-rng.IntN(9)))}})
		if len(slices.Compact(cells)) != 2 {
			t.Fatalf("rows near %v look alike: %q", x, cells)
		}
	}
}
