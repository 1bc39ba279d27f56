package bugs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/bugs"
	"github.com/mcmc/mcmc/sampler"
)

const languageData = `N <- 3
x <- c(3, 1, 2)
g <- c(2, 1, 2)
A <- matrix(c(2, 1, 1, 3), 2)
B <- matrix(1:6, 2)
M <- matrix(c(1, NA, 3, 4), 2)
Z <- array(1:12, c(2, 3, 2))`

func buildText(model, data, monitor string) (models.Model, error) {
	return bugs.Family().Build(models.Settings{
		Values: map[string]string{"monitor": monitor},
		Files:  map[string]models.File{"model": {Name: "m.bug", Content: []byte(model)}, "data": {Name: "d", Content: []byte(data)}},
	})
}

// statements gives v by columns. JAGS gives the same, but for the last few, which it refuses.
var statements = map[string]string{
	"v <- rep(x, g)":                           "3 3 1 2 2",
	"v <- rep(x[1:2], 2)":                      "3 1 3 1",
	"v <- B[g, c(3, 1)]":                       "6 5 6 2 1 2",
	"v <- Z[2, , ]":                            "2 4 6 8 10 12",
	"v <- t(B) %*% A":                          "4 10 16 7 15 23",
	"v <- x %*% t(B)":                          "16 22",
	"v <- t(B[, 1]) %*% A %*% B[, 2]":          "40",
	"v <- inverse(A) %*% B[, 1]":               "0.2 0.6",
	"v <- inprod(A, A) + sum(x, g, 1)":         "27",
	"v <- prod(x) + mean(B) + max(x, 4)":       "13.5",
	"v <- ifelse(x > 1, x, 0)":                 "3 0 2",
	"v <- pow(x, 2) + x^g":                     "18 2 8",
	"v <- sort(x) + 10 * rank(x)":              "31 12 23",
	"v <- c(round(2.5), round(-2.5), -2^2)":    "3 -2 -4",
	"v <- equals(0.1 + 0.2, 0.3)":              "1",
	"v <- c(dim(Z), dim(B[, 1:2]))":            "2 3 2 2 2",
	"v <- c(length(M), length(M[, 1]))":        "4 2",
	"logit(v) <- 0":                            "0.5",
	"v[2] <- 1; v[1] <- v[2] + 1":              "2 1",
	"for (i in x) { v[i] <- i * i }":           "1 4 9",
	"for (i in 1:N+1) { v[i-1] <- i }":         "2 3 4",
	"for (N in 1:N) { v[N] <- sum(x[1:N]) }":   "3 4 6",
	"for (i in 3:1) { w[i] <- 1 }\nv <- 2":     "2",
	"for (i in 1:2) { v[i, 1:3] <- B[i, ] }":   "1 2 3 4 5 6",
	"t <- 2; T <- 3; sd <- 4; v <- t * T * sd": "24",

	"v <- x[1:2] %*% t(g[1:2])": "6 2 3 1",
	"log(v[1:2]) <- c(0, 0)":    "1 1",
}

func TestStatements(t *testing.T) {
	for text, want := range statements {
		m, err := buildText("model {\n"+text+"\nu ~ dnorm(0, 1)\nout <- v + u }", languageData, "out")
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		out := make([]float64, models.Dimension(models.Reported(m)))
		m.(models.Reporter).Report(out, []float64{0}, nil)
		if got := strings.Trim(fmt.Sprintf("%.10g", out), "[]"); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestNamesAndShapes(t *testing.T) {
	for text, want := range map[string]string{
		"model { W ~ dwish(A, 3) }":                                   "W[1,1] W[2,1] W[1,2] W[2,2]",
		"model { y ~ dmnorm(x[1:2], A) }":                             "y[1] y[2]",
		"model { p ~ ddirch(c(1, 0, 1)) }":                            "p[1] p[3]",
		"model { for (i in 1:1) { tau.c[i] ~ dexp(1) } }":             "tau.c",
		"model { for (i in 1:length(M[, 1])) { M[i, 1] ~ dexp(1) } }": "M[2,1]",
		"var y[N]; data { K <- N - 1 } model { y[K] ~ dcat(x) }":      "y[2]",
	} {
		m, err := buildText(text, languageData, "")
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := strings.Join(models.Names(models.Reported(m)), " "); got != want {
			t.Errorf("%s reports %s, want %s", text, got, want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"y <- y + 1":                              "y depends on itself",
		"for (i in 1:2) { y ~ dnorm(0, 1) }":      "more than once by this statement",
		"y[1] <- 1; y[3] <- 1; z <- sum(y)":       "y[2] is needed",
		"x[2] <- 1":                               "also given in the data",
		"for (i in 1:2) { y[i] <- 1 }; z <- y[i]": "outside the loop",
		"y ~ dcauchy(0, 1)":                       "dt(mu, tau, 1)",
		"y <- x[0]":                               "Indices start at 1",
		"y <- x[1.5]":                             "must be a whole number",
		"y <- B[1]":                               "B has 1 indices here, but 2",
		"y <- B + x":                              "combines a 2 by 3 matrix with a vector of 3",
		"y <- B %*% A":                            "as many columns",
		"y <- sum(x[2:1])":                        "is empty",
		"y[1:2] ~ dnorm(0, 1)":                    "needs a loop",
		"y ~ dnorm(x, 1)":                         "must be one number",
		"y ~ dnorm(0, -1)":                        "the precision tau must be above 0",
		"y <- dnorm(0, 1)":                        "a distribution follows ~",
		"y <- sqr(2)":                             "Did you mean sqrt",
		"sqrt(y) <- 2":                            "not a link function",
		"n ~ dpois(2); for (i in 1:n) { y[i] <- 1 }": "cannot depend on an unobserved node",
		"m ~ dexp(1); y ~ dnorm(m, 1) I(0, )":        "Write T(,)",
		"M[, 1] ~ dmnorm(x[1:2], A)":                 "partly observed",
		"y ~ dflat()":                                "improper prior and no data",
		"y[1e9] <- 1":                                "elements",
		"y <- sum(1:1e9)":                            "too large",
	} {
		_, err := buildText("model {\n"+text+"\nu ~ dnorm(0, 1) }", languageData, "")
		if err == nil || !strings.HasPrefix(err.Error(), "m.bug:2:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestADataBlockCannotChangeTheData(t *testing.T) {
	if _, err := buildText("data { N <- 2 * N } model { y ~ dpois(N) }", languageData, ""); err == nil || !strings.Contains(err.Error(), "also given in the data") {
		t.Errorf("got %v", err)
	}
}

// A count of zero is certain where its mean is zero, even if the mean's switch is summed out.
func TestZeroInflatedLatentCount(t *testing.T) {
	m, err := buildText("model { a ~ dbern(0.5); n ~ dpois(a); y ~ dbin(0.5, n) }", "y <- 0", "a,deviance")
	if err != nil {
		t.Fatal(err)
	}
	result, err := sampler.Run(t.Context(), m, sampler.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	present := 1 / (1 + math.Exp(0.5))
	for i, want := range []float64{present, present * math.Ln2} {
		if s := result.Summaries[i]; !(math.Abs(s.Mean-want) < 4*s.MCSEMean) {
			t.Errorf("%s has the mean %g, want %g", result.Names[i], s.Mean, want)
		}
	}
}

// Simulated values feed their children.
func TestSimulateATimeSeries(t *testing.T) {
	const text = "model { for (t in 2:4) { y[t] ~ dnorm(a * y[t-1], 1e12) }\n a ~ dunif(0, 9) }"
	m, err := buildText(text, "y <- c(1, 3, 9, 27)", "")
	if err != nil {
		t.Fatal(err)
	}
	simulated, err := m.(models.Simulator).Simulate([]float64{2}, 3, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatal(err)
	}
	columns := simulated.(models.Observed).Data().Columns
	if got := fmt.Sprintf("%v %.3f", columns[0].Text, columns[1].Numbers); got != "[y[2] y[3] y[4]] [2.000 4.000 8.000]" {
		t.Errorf("got %s", got)
	}
	if got := m.(models.Observed).Data().Columns[1].Numbers; !slices.Equal(got, []float64{3, 9, 27}) {
		t.Errorf("the real data became %v", got)
	}
}

// FuzzBuild checks that any model is refused with its place, or has a density at its start.
func FuzzBuild(f *testing.F) {
	for text := range statements {
		f.Add(text + "\nu ~ dnorm(sum(v), 1)")
	}
	f.Add("for (i in 1:N) { x[i] ~ dpois(r[k[i]]); k[i] ~ dcat(g) T(1, 2) }\nr[1] ~ dgamma(1, 1); r[2] ~ dunif(0, r[1])")
	f.Add("B[, 1] ~ dmnorm(m, W); W ~ dwish(A, 3); m ~ dmt(g[1:2], A, 4); N ~ dinterval(m[1], sort(x) - 9)")
	f.Add("g ~ dmulti(p, 5); p ~ ddirch(x * a); a ~ dexp(1); M[2, 1] ~ dbin(p[1], 4); N ~ dsum(M[2, 1], 1)")
	f.Add("for (i in 1:N) { x[i] ~ dt(b[i], 1 / s^2, 3); b[i] ~ ddexp(m, s); z[i] ~ dbern(ilogit(b[i])) }\nm ~ dflat(); s ~ dlnorm(0, 1)")
	large := regexp.MustCompile(`\d{3}|\d\.?[eE]`)
	f.Fuzz(func(t *testing.T, text string) {
		if large.MatchString(text) {
			t.Skip("a large model is slow, and no more telling")
		}
		m, err := buildText("model {\n"+text+"\n}", languageData, "")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "m.bug:") {
				t.Fatalf("no place is given: %v", err)
			}
			return
		}
		x := make([]float64, models.Dimension(m.Params()))
		if m.(models.Starter).Start(x, rand.New(rand.NewPCG(0, 0))) != nil {
			return
		}
		if prior, likelihood := m.LogDensity(x); math.IsNaN(prior + likelihood) {
			t.Fatalf("the density at %v is NaN", x)
		}
	})
}
