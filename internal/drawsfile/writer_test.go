package drawsfile

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func createFile(t testing.TB) *os.File {
	file, err := os.Create(filepath.Join(t.TempDir(), "chain.csv"))
	must(t, err)
	return file
}

func namesOf(columns []Column) []string {
	var names []string
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return names
}

func sameFloat(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func TestFileFormat(t *testing.T) {
	file := createFile(t)
	w, err := NewWriter(file, Header{Model: "my\nmodel", Algorithm: "slice", Chain: 2, Seed: 7, Warmup: 50, Names: []string{"tau.c", "b[1,2]"}, Observations: 1})
	must(t, err)
	must(t, w.Write(-1.5, []float64{0.1, math.Inf(1)}, []float64{1e-300}))
	if err := w.Write(0, []float64{1}, nil); err == nil {
		t.Error("a short draw was accepted")
	}
	must(t, w.Close())
	got, err := os.ReadFile(file.Name())
	must(t, err)
	want := "# model = my_model\n# method = sample\n# num_samples = 1           \n# num_warmup = 50\n# save_warmup = 0\n# thin = 1\n" +
		"# algorithm = slice\n# id = 2\n# seed = 7\nlp__,tau_c,b.1.2,log_lik.1\n-1.5,0.1,inf,1e-300\n#\n#\n"
	if string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDrawsReadBackExactly(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chain.csv")
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-10, 10), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}))
	rapid.Check(t, func(r *rapid.T) {
		values := rapid.SliceOfN(number, 1, 100).Draw(r, "values")
		file, err := os.Create(path)
		must(t, err)
		w, err := NewWriter(file, Header{Names: []string{"chain", "b[1,2]"}, Observations: 1})
		must(t, err)
		for _, x := range values {
			must(t, w.Write(x, []float64{x, x}, []float64{x}))
		}
		kept := rapid.IntRange(1, len(values)).Draw(r, "kept")
		must(t, errors.Join(w.Truncate(kept), w.Close()))
		draws, err := Read(path)
		must(t, err)
		columns := slices.Concat(draws.Sampler, draws.Params, draws.LogLik)
		if !slices.Equal(namesOf(columns), []string{"lp__", "chain", "b[1,2]", "log_lik[1]"}) || draws.Warnings != nil {
			r.Fatalf("columns are %q, with warnings %q", namesOf(columns), draws.Warnings)
		}
		for _, column := range columns {
			if !slices.EqualFunc(column.Values, values[:kept], sameFloat) {
				r.Fatalf("%s is %v", column.Name, column.Values)
			}
		}
	})
}

func TestNamesAreSafeAndDistinct(t *testing.T) {
	got := stanNames([]string{"tau.c", "tau_c", "x.1", "x[1]", "x", "a.b[2,10]", "a.b[3,10]", "log_lik[1]", "lp__", "D[20-29, \"men\"]", "所得", "=?"})
	want := []string{"tau_c_2", "tau_c", "x_1", "x.1", "x_2", "a_b.2.10", "a_b.3.10", "log_lik_2.1", "lp", "D_20_29_men", "所得", "x_3"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

var errDiskFull = errors.New("no space left on device")

// smallDisk is a file that cannot grow past a size.
type smallDisk struct {
	*os.File
	size int64
}

func (d smallDisk) WriteAt(p []byte, offset int64) (int, error) {
	n, err := d.File.WriteAt(p[:min(int64(len(p)), d.size-offset)], offset)
	if n < len(p) {
		err = errDiskFull
	}
	return n, err
}

func TestFullDiskKeepsTheSavedDraws(t *testing.T) {
	file := createFile(t)
	w, err := NewWriter(smallDisk{file, flushBytes * 3 / 2}, Header{Chain: 3, Names: []string{"x"}})
	must(t, err)
	for err == nil {
		err = w.Write(0, []float64{math.Pi}, nil)
	}
	if !errors.Is(err, errDiskFull) || !strings.Contains(err.Error(), "chain 3") || !errors.Is(w.Close(), errDiskFull) {
		t.Errorf("the error is %v", err)
	}
	draws, err := Read(file.Name())
	must(t, err)
	if draws.Length != w.Rows() || draws.Warnings != nil {
		t.Errorf("the file has %d of %d draws, with warnings %q", draws.Length, w.Rows(), draws.Warnings)
	}
}

func TestSlowDrawsReachTheDiskUnasked(t *testing.T) {
	file := createFile(t)
	w, err := NewWriter(file, Header{Names: []string{"x"}})
	must(t, err)
	defer w.Close()
	w.flushed = w.flushed.Add(-flushInterval)
	must(t, w.Write(0, []float64{1}, nil))
	if draws, err := Read(file.Name()); err != nil || draws.Length != 1 {
		t.Errorf("got %v, %v", draws, err)
	}
}
