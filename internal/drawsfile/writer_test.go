package drawsfile

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcmc/mcmc/internal/property"
	"github.com/mcmc/mcmc/models"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newWriter starts a file, whose only statistic is lp__ unless the header has others.
func newWriter(t testing.TB, header Header) (*Writer, *os.File) {
	if header.Statistics == nil {
		header.Statistics = []string{"lp__"}
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "chain.csv"))
	must(t, err)
	_, err = file.Write(header.Text())
	must(t, err)
	w, err := Open(file, header, 0, nil)
	must(t, err)
	return w, file
}

func textOf(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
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
	w, file := newWriter(t, Header{Model: "my\nmodel", Algorithm: "slice", Chain: 2, Seed: 7, Warmup: 50, Thin: 3, Names: []string{"tau.c", "b[1,2]"}, Observations: 1})
	must(t, w.Write([]float64{-1.5, 0.1, math.Inf(1)}, []float64{1e-300}))
	if err := w.Write([]float64{0, 1}, nil); err == nil {
		t.Error("a short draw was accepted")
	}
	must(t, w.Close())
	want := "# model = my_model\n# method = sample\n# num_samples = 3               \n# num_warmup = 50\n# save_warmup = 0\n# thin = 3\n" +
		"# algorithm = slice\n# id = 2\n# seed = 7\nlp__,tau_c,b.1.2,log_lik.1\n-1.5,0.1,inf,1e-300\n#\n#\n"
	if got := textOf(t, file.Name()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNUTSFormat(t *testing.T) {
	const want = "diag_e\n# id = 0\n# seed = 0\nlp__,x\n# Adaptation terminated\n# Step size = 0.5\n# Diagonal elements of inverse mass matrix:\n# 2, 3\n"
	for _, metric := range [][][]float64{{{2, 3}}, {{2, 1}, {1, 3}}} {
		w, file := newWriter(t, Header{Names: []string{"x"}, Adaptation: &models.Adaptation{StepSize: 0.5, MaxDepth: 10, InverseMetric: metric}})
		must(t, errors.Join(w.Write([]float64{0, 1}, nil), w.Close()))
		if got := textOf(t, file.Name()); !strings.HasSuffix(got, "hmc\n# engine = nuts\n# max_depth = 10\n# metric = "+want+"0,1\n#\n#\n") {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestFileCutOffAnywhereGoesOn(t *testing.T) {
	header := Header{Statistics: []string{"lp__"}, Names: []string{"x"}, Adaptation: &models.Adaptation{InverseMetric: [][]float64{{1}}}}
	rows := [][]float64{{-1, 0.25}, {-2, 12.5}, {-3, 1e-9}}
	finish := func(w *Writer) {
		for _, row := range rows[w.Rows():] {
			must(t, w.Write(row, nil))
		}
		must(t, w.Close())
	}
	w, file := newWriter(t, header)
	finish(w)
	whole := textOf(t, file.Name())
	for size := len(header.Text()) - len(trailer); size <= len(whole); size++ {
		must(t, os.Truncate(file.Name(), int64(size)))
		again, err := os.OpenFile(file.Name(), os.O_RDWR, 0)
		must(t, err)
		replayed := 0
		w, err := Open(again, header, AllRows, func(row []float64) {
			if replayed++; !slices.Equal(row, rows[replayed-1]) {
				t.Errorf("from %d bytes, row %d is %v", size, replayed, row)
			}
		})
		must(t, err)
		if finish(w); textOf(t, file.Name()) != whole {
			t.Fatalf("from %d bytes, the file became\n%s", size, textOf(t, file.Name()))
		}
	}
}

func TestFileKeepsItsOwnColumns(t *testing.T) {
	w, file := newWriter(t, Header{Statistics: []string{"lp__", "old__"}, Names: []string{"x"}})
	must(t, errors.Join(w.Write([]float64{1, 2, 3}, nil), w.Close()))
	reopen := func(name string, rows int) (*Writer, error) {
		again, err := os.OpenFile(file.Name(), os.O_RDWR, 0)
		must(t, err)
		return Open(again, Header{Statistics: []string{"lp__", "new__", "newer__"}, Names: []string{name}}, rows, func([]float64) {})
	}
	if _, err := reopen("y", 1); err == nil || !strings.Contains(err.Error(), "not as this run wrote it") {
		t.Errorf("another quantity: %v", err)
	}
	if _, err := reopen("x", 2); err == nil || !strings.Contains(err.Error(), "has 1 draws, but had 2") {
		t.Errorf("a lost row: %v", err)
	}
	w, err := reopen("x", 1)
	must(t, err)
	must(t, errors.Join(w.Write([]float64{4, 5, 6, 7}, nil), w.Close()))
	if got := textOf(t, file.Name()); !strings.HasSuffix(got, "lp__,old__,x\n1,2,3\n4,nan,7\n#\n#\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestDrawsReadBackExactly(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-10, 10), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}))
	property.Check(t, func(r *rapid.T) {
		values := rapid.SliceOfN(number, 1, 100).Draw(r, "values")
		w, file := newWriter(t, Header{Names: []string{"chain", "b[1,2]"}, Observations: 1})
		for _, x := range values {
			must(t, w.Write([]float64{x, x, x}, []float64{x}))
		}
		kept := rapid.IntRange(1, len(values)).Draw(r, "kept")
		must(t, errors.Join(w.Cut(kept, func(io.Reader) error { return nil }), w.Close()))
		draws, err := Read(file.Name())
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
	w, file := newWriter(t, Header{Chain: 3, Names: []string{"x"}})
	w.file = smallDisk{file, flushBytes * 3 / 2}
	var err error
	for err == nil {
		err = w.Write([]float64{0, math.Pi}, nil)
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
	w, file := newWriter(t, Header{Names: []string{"x"}})
	defer w.Close()
	w.flushed = w.flushed.Add(-flushInterval)
	must(t, w.Write([]float64{0, 1}, nil))
	if draws, err := Read(file.Name()); err != nil || draws.Length != 1 {
		t.Errorf("got %v, %v", draws, err)
	}
}
