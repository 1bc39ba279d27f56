package syntax

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func parse(text string) (*File, error) { return Parse(&Source{Name: "m.bug", Text: text}) }

const everything = `var x[N], Y[N, 2], mu; /* a comment
over two lines */
data { N <- length(x); }
model {
  for (i in 1:N) { # another
    logit(p[i]) = a + b * x[i]
    Y[i, ] ~ dmulti(q[], n[g[i]])
  }
  a ~ dnorm(0, 1.0E-3) T(lowest, )
  T <- .5
  b ~ dflat() I(, 2);
}`

func TestParse(t *testing.T) {
	file, err := parse(everything)
	if err != nil {
		t.Fatal(err)
	}
	if len(file.Declarations) != 3 || len(file.Declarations[1].Dims) != 2 || len(file.Data) != 1 || len(file.Model) != 4 {
		t.Fatalf("got %+v", file)
	}
	body := file.Model[0].(*Loop).Body
	if s := body[0].(*Deterministic); s.Link != "logit" || s.Target.String() != "p[i]" || file.Line(s.At()) != 6 {
		t.Errorf("got %+v", s)
	}
	if s := body[1].(*Stochastic); s.Target.String() != "Y[i,]" || s.Distribution.String() != "dmulti(q[], n[g[i]])" || s.Bounds != nil {
		t.Errorf("got %+v", s)
	}
	if b := file.Model[1].(*Stochastic).Bounds; b.Interval || b.Lower.String() != "lowest" || b.Upper != nil {
		t.Errorf("got %+v", b)
	}
	if b := file.Model[3].(*Stochastic).Bounds; !b.Interval || b.Lower != nil || b.Upper.String() != "2" {
		t.Errorf("got %+v", b)
	}
	mentioned, defined := file.Names()
	if !slices.Equal(mentioned, strings.Fields("N T Y a b g i lowest n p q x")) || !slices.Equal(defined, strings.Fields("N T Y a b p")) {
		t.Errorf("mentions %v and defines %v", mentioned, defined)
	}
}

func TestPrecedence(t *testing.T) {
	for text, want := range map[string]string{
		"a - b - c":         "(a - b) - c",
		"a + b * c":         "a + (b * c)",
		"-a^2":              "-(a ^ 2)",
		"a^-b**c":           "a ^ (-(b ^ c))",
		"a^-b * c":          "(a ^ (-b)) * c",
		"1:m+1":             "(1:m) + 1",
		"-1:2":              "(-1):2",
		"a / b %*% c":       "a / (b %*% c)",
		"!a == b && c || d": "((!(a == b)) && c) || d",
		"a - - 1.e+2":       "a - (-100)",
	} {
		file, err := parse("model { y <- " + text + " }")
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Model[0].(*Deterministic).Value.String(); got != want {
			t.Errorf("%s is read as %s, want %s", text, got, want)
		}
	}
}

func TestErrorShowsTheLine(t *testing.T) {
	_, err := parse("model {\n\ty ~ dnorm(0 1)\n}")
	const want = `m.bug:2:14: expected ")", but found "1"
    y ~ dnorm(0 1)
                ^
Close the "(" on line 2, or add the missing comma or operator.`
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestMistakesGetAdvice(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                `expected "model"`,
		"model { }":                                       "the model is empty",
		"model { for (i in 1:2) { y[i] <- 1 }":            "never closed",
		"model { y <- 1 } }":                              `a "}" too many`,
		"model { y <- 1 } list(N = 1)":                    "files of their own",
		"model { if (a) { y <- 1 } }":                     "ifelse",
		"model { y ~ dnorm(mean = 0, 1) }":                "by position",
		"model { y ~ dnorm(0, 1) T(0) }":                  "two bounds",
		"model { y ~ dnorm(0, 1) C(0,) }":                 "dinterval",
		"model { y ~ a + b }":                             `Use "<-"`,
		"model { y <- a[1][2] }":                          "x[i,j]",
		"model { y <- a < b < c }":                        "cannot be chained",
		"model { y <- a & b }":                            "&&",
		"model { y <- a − b }":                            "plain minus",
		"model { μ <- 1 }":                                "letter from a to z",
		"model { y <- 1e999 }":                            "too large",
		"model { y <- 1 /* }":                             "Close the comment",
		"model { y <- " + strings.Repeat("(", 1e6):        "nested too deeply",
		"model { y <- " + strings.Repeat("-", 1e6):        "nested too deeply",
		"model { y <- 1" + strings.Repeat("+1", 1e6):      "more than 10000 terms",
		"model {" + strings.Repeat("for(i in 1:2){", 1e4): "nested too deeply",
		strings.Repeat(" ", MaxBytes+1):                   "longer than 16 MB",
	} {
		_, err := parse(text)
		if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 500 {
			t.Errorf("%.50q: got %.600v, want %q", text, err, want)
		}
	}
}

// FuzzParse checks that a fault has a place and advice, and that an expression reads back from its own text.
func FuzzParse(f *testing.F) {
	f.Add(everything)
	f.Add("model { y <- !a || -b^2 %*% c[1:n,] >= f(1e3, .5) }")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parse(text)
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); !ok || fault.Line < 1 || fault.Column < 1 || fault.Advice == "" || fault.Error() == "" {
				t.Fatalf("a poor error: %v", err)
			}
			return
		}
		Walk(file.Model, func(node Node) {
			if s, ok := node.(*Deterministic); ok && len(text) < MaxNesting {
				again, err := parse("model { y <- " + s.Value.String() + " }")
				if err != nil || again.Model[0].(*Deterministic).Value.String() != s.Value.String() {
					t.Fatalf("%s does not read back: %v", s.Value, err)
				}
			}
		})
	})
}
