package drawsfile

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

const samples = "../../testdata/draws/"

func saveAll(t testing.TB, texts ...string) []string {
	dir := t.TempDir()
	paths := make([]string, len(texts))
	for i, text := range texts {
		paths[i] = filepath.Join(dir, fmt.Sprintf("%d.csv", i+1))
		must(t, os.WriteFile(paths[i], []byte(text), 0o666))
	}
	return paths
}

func sample(t testing.TB, name string) string {
	content, err := os.ReadFile(samples + name)
	must(t, err)
	return string(content)
}

func TestCmdStanOutputAgreesWithArviZ(t *testing.T) {
	var want struct {
		Chains, Draws int
		Parameters    []struct {
			Name     string
			Mean, SD float64
		}
	}
	must(t, json.Unmarshal([]byte(sample(t, "line.json")), &want))
	first, second := sample(t, "line-1.csv"), sample(t, "line-2.csv")
	for name, edit := range map[string]*strings.Replacer{
		"as written":         strings.NewReplacer(),
		"Windows":            strings.NewReplacer("\n", "\r\n", "# stan_version_major", "\ufeff# stan_version_major"),
		"without adaptation": strings.NewReplacer("# Adaptation terminated\n", ""),
	} {
		draws, err := Read(saveAll(t, edit.Replace(first), edit.Replace(second))...)
		must(t, err)
		if draws.Chains != want.Chains || draws.Length != want.Draws || len(draws.Params) != len(want.Parameters) ||
			len(draws.LogLik) != 6 || len(draws.Sampler) != 7 || draws.Warnings != nil {
			t.Fatalf("%s: %d chains of %d draws of %q, with warnings %q", name, draws.Chains, draws.Length, namesOf(draws.Params), draws.Warnings)
		}
		for i, p := range want.Parameters {
			mean, sd := stat.MeanStdDev(draws.Params[i].Values, nil)
			if draws.Params[i].Name != p.Name || math.Abs(mean-p.Mean) > 1e-12 || math.Abs(sd-p.SD) > 1e-12 {
				t.Errorf("%s: %s has mean %v and sd %v, want %+v", name, draws.Params[i].Name, mean, sd, p)
			}
		}
	}
}

func TestKilledCmdStanRunShortensTheRest(t *testing.T) {
	whole := sample(t, "line-1.csv")
	cut := whole[:strings.Index(whole, "\n# \n#  Elapsed")-2]
	draws, err := Read(saveAll(t, whole, cut)...)
	must(t, err)
	last := draws.LogLik[5].Chains
	if draws.Length != 24 || !slices.Equal(last[0], last[1]) || !strings.Contains(strings.Join(draws.Warnings, " "), "after 24 of its 25 draws") {
		t.Errorf("got %d draws, with warnings %q", draws.Length, draws.Warnings)
	}
}

func TestUnfinishedChainsAreCutToTheShortest(t *testing.T) {
	draws, err := Selection{Stride: func(int) int { return 1 }}.Read(saveAll(t, "#\nlp__,x\n0,1\n0,2\n", "#\nlp__,x\n", "#\nlp__,x\n0,3\n")...)
	must(t, err)
	if !slices.Equal(draws.Params[0].Values, []float64{1, 3}) || !slices.Equal(draws.Found, []int{2, 0, 1}) {
		t.Errorf("got %v, with warnings %q", draws.Params, draws.Warnings)
	}
}

func TestSelectionSkipsDrawsAndLogLikelihoods(t *testing.T) {
	paths := saveAll(t, "#\nlp__,x,log_lik.1\n0,1,9\n0,2,9\n0,3,9\n0,4,9\n0,5,9\n")
	draws, err := Selection{Stride: func(length int) int { return length - 3 }}.Read(paths...)
	must(t, err)
	if !slices.Equal(draws.Params[0].Values, []float64{1, 3, 5}) || draws.Span != 5 || draws.LogLik != nil {
		t.Errorf("got %+v", draws)
	}
}

var tables = map[string][]string{
	"plain":       {"chain,b[1],log_lik.1\n1,1.5,-1\n1,Inf,-1\n2,3,-1\n2,NA,-1\n"},
	"posterior":   {"\"\",\"b[1]\",\"log_lik[1]\",\".chain\",\".iteration\",\".draw\"\n1,1.5,-1,1,1,1\n2,Inf,-1,1,2,2\n3,3,-1,2,1,3\n4,NaN,-1,2,2,4\n"},
	"shuffled":    {"Draws\n\nDRAW;Chain;b.1;log_lik.1\n2;10;nan;-1\n2;9;inf;-1\n1;9;1,5;-1\n1;10;3;-1\n"},
	"commented":   {"# stacked\nlp__,chain,b.1,log_lik.1\n0,a,1.5,-1\n0,b,3,-1\n0,a,inf,-1\n0,b,nan,-1\n"},
	"with notes":  {"chain,b[1],log_lik.1,note\n1,1.5,-1,checked\n1,Inf,-1\n2,3,-1\n2,NA,-1\n"},
	"a file each": {"b.1,log_lik.1\n1.5,-1\ninf,-1\n", "b.1,log_lik.1\n3,-1\n-nan,-1\n"},
}

func TestTablesOfDraws(t *testing.T) {
	for name, texts := range tables {
		draws, err := Read(saveAll(t, texts...)...)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if draws.Chains != 2 || !slices.Equal(namesOf(draws.Params), []string{"b[1]"}) || len(draws.LogLik) != 1 ||
			!slices.EqualFunc(draws.Params[0].Values, []float64{1.5, math.Inf(1), 3, math.NaN()}, sameFloat) {
			t.Errorf("%s: got %+v", name, draws)
		}
	}
}

func TestReadErrors(t *testing.T) {
	const stan = "# method = sample\nlp__,x\n0,1\n"
	for want, texts := range map[string][]string{
		"no draws to read":                 nil,
		`2.csv has the column "y" where`:   {stan, "#\nlp__,y\n0,1\n"},
		"2.csv has 3 columns but":          {stan, "#\nlp__,x,y\n0,1,2\n"},
		"1.csv has 1 draws but":            {stan, stan + "0,2\n"},
		"1.csv:4: the row has 3 cells":     {stan + "0,1,2\n"},
		`1.csv:4: "1.5x" in column "lp__"`: {stan + "1.5x,1\n"},
		"1.csv:5: a second header":         {stan + stan},
		"1.csv:2: column 3 needs a name":   {"#\nlp__,x,x\n0,1,2\n"},
		`"variational" method`:             {"# method = variational\nlp__,x\n0,1\n"},
		"no draws after warm-up":           {"# save_warmup=1\n# warmup=5\nlp__,x\n0,1\n"},
		"no longer as Stan wrote it":       {strings.ReplaceAll(sample(t, "line-1.csv"), ",", ";")},
		"chains must have the same length": {"chain,x\n1,1\n1,2\n2,3\n"},
		"1.csv:3: the row names no chain":  {"chain,x\n1,1\n,2\n"},
		"1.csv:3: draw 1 of this chain":    {"draw,x\n1,1\n1,2\n"},
		"has no header":                    {"1.5,2.5\n"},
		"give each a column of its own":    {"chain,parameter,value\n1,a,2\n"},
		`1.csv:2: "a" in column "x"`:       {"chain,x\n1,a\n1,2\n"},
	} {
		if _, err := Read(saveAll(t, texts...)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("# num_samples = 4\n# num_warmup = 2\n# save_warmup = 1\n# thin = 2\nlp__,x.1\n0,1\n# Adaptation terminated\n1,-2.5\n2,nan\n#\n")
	for _, texts := range tables {
		f.Add(texts[0])
	}
	path := filepath.Join(f.TempDir(), "draws.csv")
	f.Fuzz(func(t *testing.T, text string) {
		must(t, os.WriteFile(path, []byte(text), 0o666))
		draws, err := Read(path)
		if err != nil {
			if !strings.Contains(err.Error(), path) {
				t.Fatalf("%q does not name the file", err)
			}
			return
		}
		for _, column := range slices.Concat(draws.Params, draws.LogLik, draws.Sampler) {
			if draws.Length == 0 || len(column.Values) != draws.Chains*draws.Length {
				t.Fatalf("%s has %d values for %d chains of %d", column.Name, len(column.Values), draws.Chains, draws.Length)
			}
		}
	})
}

// writeWideChain writes 1,000 draws of 1,000 columns.
func writeWideChain(b *testing.B) string {
	const size = 1000
	random := rand.New(rand.NewPCG(1, 2))
	w, file := newWriter(b, Header{Observations: size})
	row := make([]float64, size)
	for range size {
		for i := range row {
			row[i] = random.NormFloat64()
		}
		must(b, w.Write([]float64{0}, row))
	}
	must(b, w.Close())
	return file.Name()
}

func BenchmarkWriteWideChain(b *testing.B) {
	for b.Loop() {
		writeWideChain(b)
	}
}

func BenchmarkReadFourWideChains(b *testing.B) {
	paths := slices.Repeat([]string{writeWideChain(b)}, 4)
	b.ReportAllocs()
	for b.Loop() {
		_, err := Read(paths...)
		must(b, err)
	}
}
