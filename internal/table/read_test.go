package table

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcmc/mcmc/models"
)

func textFile(text string) models.File { return models.File{Name: "in.csv", Content: []byte(text)} }

// numbersOf reads the named columns as callers do, by position if the file lacks their names.
func numbersOf(file models.File, names ...string) ([]float64, error) {
	t, err := Read(file, names...)
	if err != nil {
		return nil, err
	}
	var all []float64
	for i, name := range names {
		column, ok := t.Find(name)
		if !ok {
			column = min(i, t.Width()-1)
		}
		values, err := t.Numbers(column)
		if err != nil {
			return nil, err
		}
		all = append(all, values...)
	}
	return all, nil
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

var pointFiles = map[string]string{
	"clean":                "x,y\n1.5,-2\n3,4000.25\n",
	"no header":            "1.5,-2\n3,4000.25",
	"byte-order mark":      "\ufeffx,y\r\n1.5,-2\r\n3,4000.25\r\n\x1a",
	"UTF-16":               utf16("x\ty\t場所\r\n1.5\t-2\t東京\r\n3\t4000.25\t\r\n"),
	"Shift JIS notes":      "x,y,note\n1.5,-2,\x93\x8c\n3,4000.25,\x8b\x9e\n",
	"old Mac":              "x,y\r1.5,-2\r3,4000.25\r",
	"decimal commas":       "x;y\n1,5;-2\n3;4.000,25\n",
	"bare decimal commas":  "1,5;-2\n3;4000,25\n",
	"quoted commas":        "x,y\n\"1,5\",-2\n3,\"4 000,25\"\n",
	"thousands":            "x,y\n1.5,-2\n3,\"4,000.25\"\n",
	"Swiss":                "x;y\n1.5;−2\n３;4'000.25\n",
	"pipes":                "x|y\n1.5|-2\n3|4000.25\n",
	"aligned":              "  x     y\n  1.5   -2 \n  3\t\t4000.25\n",
	"NumPy":                "# made by savetxt\n# x y\n1.5e+00 -2e0\n3 4.00025E3\n",
	"sep line":             "sep=;\nx;y\n1,5;-2\n3;4000,25\n",
	"padded upper case":    " Y , X \n-2, 1.5\n4000.25, \"3\"\n",
	"titles":               "The x and y of 2 events\nRows,2\n\nx,y\n1.5,-2\n3,4000.25\n",
	"title with a name":    "x,\nx,y\n1.5,-2\n3,4000.25\n",
	"title over numbers":   "Events of 2024\n1.5,-2\n3,4000.25\n",
	"other names":          "Events,\n,\neast,north\n1.5,-2\n3,4000.25\n",
	"comments":             "# x,y\n#more\nx,y\n1.5,-2\n# 7,8\n3,4000.25\n",
	"numbered labels":      "#,x,y\n#1,1.5,-2\n#2,3,4000.25\n",
	"spaced numbers":       "Case #,x,y\n#A0,1.5,-2\n# 1,3,4000.25\n",
	"only spaced numbers":  "Case,x,y\n# 1,1.5,-2\n# 2,3,4000.25\n",
	"flat number":          "home,x,y\n# 7 High St,1.5,-2\n# checked, twice\nThe Elms,3,4000.25\n",
	"label without notes":  "id,x,y,note\n#1,1.5,-2\nb,3,4000.25,c\n",
	"numbered comment":     "id,x,y\n1,1.5,-2\n# 2,7,8\n3,3,4000.25\n",
	"address on two lines": "x,y,note\n1.5,-2,\"Flat 2, Elm St\n12, Oak Rd, Leeds\n\"\n3,4000.25,b\n",
	"fenced":               "```csv\nx,y\n1.5,-2\n3,4000.25\n```\n",
	"empty rows, columns":  ",,,\n,1.5,,-2\n\n , ,,\n,3,,4000.25\n",
	"empty tab cell":       "x\tnote\ty\n1.5\t\t-2\n3\t\t4000.25\n",
	"spare separators":     "x,y\n1.5,-2,\n3,4000.25,\n",
	"notes left out":       "x,y,note\n1.5,-2\n3,4000.25,a 5\" nail; bent\n",
	"notes on two lines":   "note,x,y\n\"a\n9,9\",1.5,-2\nb,3,4000.25\n",
	"joined files":         "x,y\n1.5,-2\n\ufeffX,Y\n3,4000.25\n",
	"R's row numbers as X": "X,x,y\n1,1.5,-2\n2,3,4000.25\n",
}

func TestDialectsGiveTheCleanResult(t *testing.T) {
	want := []float64{1.5, 3, -2, 4000.25}
	for name, text := range pointFiles {
		if got, err := numbersOf(textFile(text), "x", "y"); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestMarksFollowTheFile(t *testing.T) {
	for text, want := range map[string][]float64{
		"3,000\n10,000\n2,500\n":           {3000, 10000, 2500},
		"pay\n3,000\n500\n1,234\n":         {3000, 500, 1234},
		"Pay, yen\n3,000\n2,500\n":         {3000, 2500},
		"Monthly pay\n3 500\n2 500\n":      {3500, 2500},
		"\"3,000\"\n\"2,500\"\n":           {3000, 2500},
		"pay\n¥3,000\n¥2,500\n":            {3000, 2500},
		"pay\n2,5\n3,125\n":                {2.5, 3.125},
		"2,5\n3\n":                         {2.5, 3},
		"pay\n1.234\n1.234.567\n":          {1234, 1234567},
		"pay\n1.234\n0.125\n":              {1.234, 0.125},
		"pay,id\n1.000,a\n2.000,b\n":       {1, 2},
		"pay,id\n\"1,234\",a\n":            {1234},
		"pay;id\n1,234;a\n":                {1.234},
		"pay\tid\n1.234\ta\n":              {1.234},
		"pay;rate\n3.000;0,5\n2.000;1,5\n": {3000, 2000},
		"pay\n1000\n2000\n3000\n6000\n":    {1000, 2000, 3000, 6000},
	} {
		if got, err := numbersOf(textFile(text), "pay"); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestDoubtIsAnErrorWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "in.csv: the file has no rows",
		"x,y\n":                              "in.csv: the file has no rows",
		"x\x00,\x00":                         "neither text nor",
		"x\n3.000\n2.500\n":                  `:2: "3.000" in column "x" could be a whole number`,
		"x\n1,234\n":                         "(1234), or give one number a fourth decimal (1,2340)",
		"x;y\n1.234;5\n":                     `:2: "1.234"`,
		"x;y\n3,000;5\n":                     `:2: "3,000"`,
		"2,5\n3,5\n":                         `:1: "2,5" could be one number or 2`,
		"x;y\n1.5;1\n2,5;1\n":                `:3: "2,5" and "1.5" on line 2 have different decimal marks`,
		"x\n$5\n€6\n":                        "different currencies",
		"x,y\n1,2\n1,5,2\n":                  ":3: the row has 3 cells",
		"x,y,note\n1,2,\n1,5,2,\n":           ":3: the row has 4 cells",
		"x,y,z\n1,2,3\n4,6\n":                ":3: the row has only 2",
		"x,y\n1,2\n\n,4\n":                   `:4: column "x" is empty`,
		"x,y\n1,2\n#N/A,#N/A\n":              `:3: "#N/A"`,
		"x,y\n1,2\n####,4\n":                 `:3: "####"`,
		"x,y\n1,2\nNaN,4\n":                  `:3: "NaN"`,
		"x,y\n0x10,2\n1,2\n":                 `:2: "0x10"`,
		"x,y\n1e999,2\n":                     "too large",
		"NA,NA\n1.5,2\n":                     `:1: "NA"`,
		"about 3000\n2000\n":                 `:1: "about 3000"`,
		"1.5,2\nx,y\n3,4\n":                  ":1: the row looks like data",
		"x,y,x\n1,2,3\n":                     `:1: columns 1 and 3 are both named "x"`,
		"x,y,id\n1,2,a\n3,4,b\n4,6,TOTAL:\n": `:4: the row is labelled "TOTAL:"`,
		"x,y,id\n1,2,a\n3,4,b\n4,6,\n":       ":4: the last row holds the total",
		"x,y,note\n1,2,\"open\n3,4,b\n":      ":2: a quotation mark is not closed",
		"id,x,y\nH1,1,2\n# H2,3,4\n":         `:3: "# H2" could be a label`,
		"day,x,y\n2025-08-01,1,2\n# 2025-08-02,3,4\n":        `:3: "# 2025-08-02" could be a label`,
		"id,x,y\na,1,2\n#4 Elm St, Leeds,3,4\n":              ":3: the row has 4 cells",
		"note,x,y\n\"Elms,1,2\nb,3,4\npipe 6\",5,6\nc,7,8\n": ":2: quotation marks here and on line 4",
		"x;y;note\n1,5;2;a\n3,5;4;\"\n5,5;6;\"\n":            ":3: quotation marks here and on line 4",
		"x,y,a,b\n1,2,\"c,d\n3,4,e,6\"\n5,6,f,g\n":           ":2: quotation marks here and on line 3",
		"x,y\n" + strings.Repeat("1,", MaxColumns):           ":2: the row has more than the limit",
		strings.Repeat("\n", MaxRows+1):                      "limit of 10000000 rows",
	} {
		if got, err := numbersOf(textFile(text), "x", "y"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestTextAndLines(t *testing.T) {
	table, err := Read(textFile("Title\n\nBand , x\n 東京 ,1\n\n\x93\x8c,2\n"), "x")
	if err != nil {
		t.Fatal(err)
	}
	if got := table.Headers(); !slices.Equal(got, []string{"Band", "x"}) {
		t.Errorf("headers are %q", got)
	}
	if got := table.Text(0); !slices.Equal(got, []string{"東京", `\x93\x8c`}) {
		t.Errorf("labels are %q", got)
	}
	if got := table.Errorf(1, "too %s", "far").Error(); got != "in.csv:6: too far" {
		t.Errorf("the error is %q", got)
	}
}

func TestReadFileRefusesAHugeFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.csv")
	if err := os.WriteFile(path, []byte("1\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if file, err := ReadFile(path); err != nil || string(file.Content) != "1\n" {
		t.Fatalf("got %q, %v", file.Content, err)
	}
	if err := os.Truncate(path, MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadFile(path); err == nil || !strings.Contains(err.Error(), "512 MiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range pointFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := textFile(text)
		table, err := Read(file, "x", "y")
		if string(file.Content) != text {
			t.Fatal("the file's content was changed")
		}
		if err != nil {
			if !strings.HasPrefix(err.Error(), "in.csv:") {
				t.Fatalf("%q does not name the file", err)
			}
			return
		}
		for column := range table.Width() {
			values, err := table.Numbers(column)
			if len(table.Text(column)) != table.Rows() || err == nil && len(values) != table.Rows() {
				t.Fatalf("column %d does not have %d rows", column, table.Rows())
			}
			if i := slices.IndexFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); i >= 0 {
				t.Fatalf("%v is not finite", values[i])
			}
		}
	})
}

func BenchmarkMillionRows(b *testing.B) {
	file := textFile("x,y\n" + strings.Repeat("51.5348,-4.9264\n", 1_000_000))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := numbersOf(file, "x", "y"); err != nil {
			b.Fatal(err)
		}
	}
}
