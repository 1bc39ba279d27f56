package diagnostics

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/internal/vec"
)

const testdata = "../testdata/diagnostics"

func readCSV(t *testing.T, name string) (header []string, rows [][]string) {
	t.Helper()
	file, err := os.Open(filepath.Join(testdata, name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err = csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[0], rows[1:]
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(strings.Replace(text, "NA", "NaN", 1), 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// readDraws reads a file whose first two columns are chain and draw.
func readDraws(t *testing.T, name string) map[string]Draws {
	t.Helper()
	header, rows := readCSV(t, name)
	columns := map[string]Draws{}
	for i := 2; i < len(header); i++ {
		draws := make(Draws, int(number(t, rows[len(rows)-1][0])))
		for _, row := range rows {
			c := int(number(t, row[0])) - 1
			draws[c] = append(draws[c], number(t, row[i]))
		}
		columns[header[i]] = draws
	}
	return columns
}

// near checks got against want to a relative tolerance. NaN equals NaN.
func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	same := got == want || math.IsNaN(got) && math.IsNaN(want)
	if within := vec.Finite(want) && math.Abs(got-want) <= tolerance*math.Abs(want); !same && !within {
		t.Errorf("%s = %.12g, want %.12g", what, got, want)
	}
}

func mentions(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q does not say %q", text, phrase)
		}
	}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// autoregressive returns standard normal chains with correlation phi between neighbours.
func autoregressive(rng *rand.Rand, chains, n int, phi float64) Draws {
	draws := make(Draws, chains)
	for c := range draws {
		draws[c] = make([]float64, n)
		x := rng.NormFloat64()
		for i := range n {
			x = phi*x + math.Sqrt(1-phi*phi)*rng.NormFloat64()
			draws[c][i] = x
		}
	}
	return draws
}

// mapped returns f of each draw and its chain.
func mapped(draws Draws, f func(chain int, x float64) float64) Draws {
	result := make(Draws, len(draws))
	for c, chain := range draws {
		for _, x := range chain {
			result[c] = append(result[c], f(c, x))
		}
	}
	return result
}
