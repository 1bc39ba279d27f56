package data

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcmc/mcmc/models"
)

var wanted = []string{"Y", "x", "A"}

func file(text string) models.File { return models.File{Name: "d", Content: []byte(text)} }

// sameData gives x = (1, NA, -2.5), and the matrix Y whose rows are (1, 2), (3, 4) and (5, 6).
var sameData = map[string]string{
	"old dump": "\"x\" <-\nc(1, NA, -2.5)\n\"Y\" <-\nstructure(as.integer(c(1, 3, 5, 2, 4, 6)), .Dim = as.integer(c(3, 2)), .Dimnames = list(NULL, c(\"a\", \"b\")))\n",
	"new dump": "`x` <- c(a = 1, b = NA_real_, `c d` = -25e-1)\nY <- structure(c(1L, 3L, 5L, 2L, 4L, 6L), dim = 3:2)\nlabel <- c('a', \"b\\\"\")",
	"typed R":  "# by hand\nx = c(TRUE, NA, −2.5,); Y = matrix(1:6, ncol = 2, byrow = TRUE)",
	"R list":   "d <- list(x = c(1, NA, -2.5), Y = array(c(1, 3, 5, 2, 4, 6), dim = c(3, 2)))",
	"dput":     "list(x = c(1, NA, -2.5), Y = structure(c(1, 3, 5, 2, 4, 6), .Dim = 3:2))",
	"WinBUGS":  "list(x = c(1, NA, -2.5))\nlist(Y = structure(.Data = c(1, 2, 3, 4, 5, 6), .Dim = c(3, 2)))",
	"S dump":   "x <- c(1, NA, -2.5)\nY <- structure(.Data = c(1, 3, 5, 2, 4, 6), .Dim = c(3, 2))",
	"JSON":     `{"x": [1, null, -2.5], "Y": [[1, 2], [3, 4], [5, 6]], "note": "text", "more": {"a": [[1], []]}}`,
	"jsonlite": "// a comment\n" + `{"x": [true, "NA", -2.5], "Y": [[1, 2], [3, 4], [5, 6]]}`,
	"Python":   "```python\r\n{'x': [1, NaN, -2.5], 'Y': [[1, 2], [3, 4], [5, 6]],}\r\n```\r\n",
	"CSV":      "site,X,\"Y[,1]\",\"Y[,2]\"\nnorth,1,1,2\nsouth,,3,4\neast,-2.5,5,6\n",
	"by node":  "node,value,value2\nx[3],-2.5,\nx[1],1,\n\"Y[1,1:2]\",1,2\n\"Y[2:3,1]\",3,5\n\"Y[2:3,2]\",4,6\n",
	"columns":  "x[] Y[,1] Y[,2]\n1 1 2\nNA 3 4\n-2.5 5 6\nEND\n",
}

func show(a Array) string { return fmt.Sprint(a.Dims, a.Values) }

func TestEveryFormGivesTheSameData(t *testing.T) {
	for name, text := range sameData {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, text := range []string{text, "\ufeff" + text, wide} {
			set, _, err := Read(file(text), wanted)
			if err != nil || show(set["x"]) != "[3] [1 NaN -2.5]" || show(set["Y"]) != "[3 2] [1 3 5 2 4 6]" {
				t.Errorf("%s: got %v, %v", name, set, err)
			}
		}
	}
}

func TestArrays(t *testing.T) {
	const cube = "[2 3 2] [1 7 3 9 5 11 2 8 4 10 6 12]"
	for text, want := range map[string]string{
		`{"A": [[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]}`: cube,
		"list(A = structure(.Data = 1:12, .Dim = c(2, 3, 2)))":           cube,
		`[{"A": 1, "site": "a"}, {"site": "b"}, {"A": 3}]`:               "[3] [1 NaN 3]",
		`{"A": 2}`: "[1] [2]",
		"A <- c(3:1, rep(0, 2), rep(1:2, each = 2))":                                  "[9] [3 2 1 0 0 1 1 2 2]",
		"A <- matrix(NA, 1, 2)":                                                       "[1 2] [NaN NaN]",
		`A <- structure(c(2L, 1L), levels = c("a", "b"), class = "factor")`:           "[2] [2 1]",
		`d <- structure(list(A = 1:2), class = "data.frame", row.names = c(NA, -2L))`: "[2] [1 2]",
		"A\nTRUE\nFALSE\n": "[2] [1 0]",
	} {
		if set, _, err := Read(file(text), wanted); err != nil || show(set["A"]) != want {
			t.Errorf("%s: got %v, %v", text, set, err)
		}
	}
}

func TestStarts(t *testing.T) {
	for _, text := range []string{
		`[{"x": 1}, {"x": 2}]`, "list(x = 1) list(x = 2)", `inits <- list(list(x = 1, .RNG.name = "base::Mersenne-Twister"), list(x = 2, .RNG.seed = 3))`,
	} {
		sets, err := ReadStarts(file(text), wanted)
		if err != nil || len(sets) != 2 || len(sets[1]) != 1 || sets[0]["x"].Values[0] != 1 || sets[1]["x"].Values[0] != 2 {
			t.Errorf("%s: got %v, %v", text, sets, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"x <- c(1, 2 3)":                  `d:1:13: expected "," or ")"`,
		"x <- c(1,\n,2)":                  "d:2:1: expected a number",
		"# nothing\n":                     "holds no data",
		"x <- c(1, 2":                     "never closed",
		"x <- 1\nx <- 2":                  "d:2:1: x is given twice",
		"x <- rnorm(10)":                  "cannot be used in a data file",
		"x <- 1/3":                        "read, not run",
		`x <- c("a", "b")`:                "x holds text",
		"x <- 1:1e12":                     "stands for 1e+12 values",
		"x <- rep(1, 1e12)":               "stands for 1e+12 values",
		"Y <- structure(1:5, .Dim = 2:3)": "there are 5 values, but the dimensions [2 3] call for 6",
		"Y <- structure(1:6, Dim = 2:3)":  "no known name",
		"d <- list(Y = structure(.Data = 1:6, .Dim = 2:3))": "WinBUGS fills this array by rows",
		"x <- " + strings.Repeat("c(", 1e5):                 "nested too deeply",
		`{"x": ` + strings.Repeat("[", 1e5):                 "nested too deeply",
		"{\"Y\": [[1, 2],\n[3]]}":                           "d:2:1: Y holds rows of different lengths",
		`{"x": 1, "x": 2}`:                                  "given twice",
		`{"x": [1, "1,5"]}`:                                 "x holds text",
		"[1, 2]":                                            "Name each variable",
		"1,2\n3,4\n5,6\n":                                   "add a first line",
		"x\na\nb\n":                                         "number its categories",
		"x\n1\nmany\n":                                      `"many"`,
		"u,v\n1,2\n":                                        "uses none of the columns",
		"x\tY[,2]\n1\t2\n":                                  "no column Y[,1]",
	} {
		if _, _, err := Read(file(text), wanted); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %q", text, err, want)
		}
	}
}

func TestMergeRefusesATwin(t *testing.T) {
	err := Set{"x": {File: "a"}}.Merge(Set{"x": {File: "b"}})
	if err == nil || !strings.Contains(err.Error(), "b: x is also given in a") {
		t.Errorf("got %v", err)
	}
}

// FuzzRead checks that whatever is read has as many values as its dimensions say.
func FuzzRead(f *testing.F) {
	for _, text := range sameData {
		f.Add(text)
	}
	f.Add(`[{"x": 1}, {"A": 2}]`)
	f.Add("A <- rep(numeric(2), times = 2, each = 3)")
	f.Fuzz(func(t *testing.T, text string) {
		set, _, err := Read(file(text), wanted)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "d") {
				t.Fatalf("the file is not named: %v", err)
			}
			return
		}
		for name, a := range set {
			size := 1
			for _, n := range a.Dims {
				size *= n
			}
			if len(a.Dims) == 0 || size == 0 || size != len(a.Values) {
				t.Fatalf("%s has the dimensions %v and %d values", name, a.Dims, len(a.Values))
			}
		}
	})
}
