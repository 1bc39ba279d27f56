package bugs

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
	"github.com/mcmc/mcmc/models/modeltest"
	"github.com/mcmc/mcmc/sampler"
)

// engineCases are small enough for the grid, and between them take every route through the engine.
var engineCases = []struct {
	name, model, data string
	// edged marks a support that is no box, which the grid cannot take.
	edged bool
}{
	{name: "regression", data: `{"y": [1, 3, 3, 3, 5, 4, 6, 7, 7, 9, 8, 11]}`,
		model: `for (i in 1:12) { y[i] ~ dnorm(a + b * i, tau * (1 + i / 12)) }  a ~ dnorm(0, .1)  b ~ dt(0, 1, 4)  tau ~ dgamma(2, 1)`},
	{name: "funnel", data: `{"y": [-1, 2]}`,
		model: `for (i in 1:2) { y[i] ~ dnorm(e[i], 1)  e[i] ~ dnorm(0, 1 / s^2) }  s ~ dunif(0.1, 3)`},
	{name: "gamma effect", data: `{"y": [3, 0]}`,
		model: `for (i in 1:2) { y[i] ~ dpois(r[i])  r[i] ~ dgamma(a, 2) }  a ~ dunif(2, 6)`},
	{name: "beta effect", data: `{"y": [3, 7]}`,
		model: `for (i in 1:2) { y[i] ~ dbin(p[i], 9)  p[i] ~ dbeta(a, 3) T(, 0.9999) }  a ~ dunif(2, 6)`},
	{name: "links", data: `{"y": [3, 7, 1]}`,
		model: `y[1] ~ dbin(ilogit(a), 9)  y[2] ~ dbin(phi(a + b), 9)  y[3] ~ dbern(icloglog(b))  a ~ dnorm(0, 1)  b ~ dnorm(0, 1) T(-1, )`},
	{name: "right censoring", data: `{"t": [1.2, 0.4, 2], "c": 1}`,
		model: `for (i in 1:3) { t[i] ~ dweib(k, r) }  u ~ dweib(k, r)  c ~ dinterval(u, 1.5)  k ~ dunif(2, 4)  r ~ dexp(1) T(0.1, 3)`, edged: true},
	{name: "truncation by a parameter", data: `{"y": [2.2, 3]}`,
		model: `for (i in 1:2) { y[i] ~ dnorm(m, 1) T(1, ) }  m ~ dnorm(0, 1) T(, 2)`},
	{name: "mixture", data: `{"y": [-1, 2.5, 0.4]}`,
		model: `for (i in 1:3) { z[i] ~ dbern(w)  y[i] ~ dnorm(m * z[i], 1) }  w ~ dbeta(2, 2)  m ~ dnorm(2, 1)`},
	{name: "hidden chain", data: `{"y": [0, 1, 0, 0]}`,
		model: `z[1] ~ dbern(.8)  for (t in 2:4) { z[t] ~ dbern(z[t-1] * s) }  for (t in 1:4) { y[t] ~ dbern(z[t] * .6) }  s ~ dunif(0, 1)`},
	{name: "zero-inflated count", data: `{"y": [0, 0]}`,
		model: `a ~ dbern(.7)  n ~ dpois(a * 2) T(, 12)  for (j in 1:2) { y[j] ~ dbin(p, n) }  p ~ dbeta(2, 4)`},
	{name: "count on its own", data: `{"y": [4, 7]}`,
		model: `n ~ dbin(.01, 1500)  for (j in 1:2) { y[j] ~ dbin(p, n) }  p ~ dbeta(4, 4)`},
	{name: "change point", data: `{"y": [0, 1, 0, 4, 3, 5]}`,
		model: `k ~ dcat(rep(1, 6))  for (i in 1:6) { y[i] ~ dpois(ifelse(i > k, r, 1)) }  r ~ dgamma(2, 1)`},
	{name: "two peaks", data: `{"y": 9}`, model: `y ~ dnorm(m^2, 4)  m ~ dnorm(0.1, 1)`},
	{name: "wall", data: `{"y": [1.2, 2]}`, model: `for (i in 1:2) { y[i] ~ dunif(0, m) }  m ~ dunif(0, 8)`},
	{name: "simplex", data: `{"y": [3, 0, 5], "c": 2}`, model: `y ~ dmulti(p, 8)  c ~ dcat(p)  p[1:3] ~ ddirch(c(2, 2, 3))`, edged: true},
	{name: "normal vector", data: `{"y": [1, 2], "T": [[2, 1], [1, 3]]}`,
		model: `y ~ dmnorm(e, T)  e[1:2] ~ dmnorm(c(0, 1), T * s)  s ~ dunif(0.5, 3)`},
	{name: "wishart", data: `{"y": [[1, 2], [0, -1], [1, 1]], "R": [[2, 1], [1, 3]]}`,
		model: `for (i in 1:3) { y[i, ] ~ dmnorm(c(0, 0), W) }  W[1:2, 1:2] ~ dwish(R, 5)`, edged: true},
}

func compileText(t *testing.T, model, data string) *Model {
	t.Helper()
	built, err := build(models.Settings{Files: map[string]models.File{
		"model": {Name: "m.bug", Content: []byte("model {" + model + "}")}, "data": {Name: "d.json", Content: []byte(data)},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return built.(properModel).Model
}

func TestExpandedDensitiesMatchThePlainOnes(t *testing.T) {
	for _, c := range engineCases {
		t.Run(c.name, func(t *testing.T) {
			m, rng := compileText(t, c.model, c.data), rand.New(rand.NewPCG(1, 2))
			x, terms := make([]float64, models.Dimension(m.Params())), make([]float64, m.Observations())
			for range 20 {
				if err := m.Start(x, rng); err != nil {
					t.Fatal(err)
				}
				var wantPrior, wantLikelihood float64
				values := m.posterior.Expr.NewValues()
				for k, id := range m.posterior.Inputs {
					values.Of[id] = x[k]
				}
				m.posterior.Sweep.Run(values, nil, func(n *graph.Node, numbers []float64) { wantPrior += n.LogDensity(numbers) })
				m.LogLikelihoods(terms, x, 0)
				for _, term := range terms {
					wantLikelihood += term
				}
				if prior, likelihood := m.LogDensity(x); !(math.Abs(prior-wantPrior)+math.Abs(likelihood-wantLikelihood) < 1e-8) {
					t.Fatalf("at %v the densities are %g and %g, not %g and %g", x, prior, likelihood, wantPrior, wantLikelihood)
				}
			}
			if err := modeltest.Check(m); err != nil {
				t.Error(err)
			}
		})
	}
}

func sampled(t *testing.T, m models.Model) *sampler.Result {
	t.Helper()
	result, err := sampler.Run(context.Background(), m, sampler.Options{Seed: 1, Draws: 2500})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// worstError returns the most Monte Carlo errors by which a mean or a second moment misses what is wanted.
func worstError(result *sampler.Result, want map[string][2]float64) (worst float64) {
	for k, s := range result.Summaries {
		if w, ok := want[result.Names[k]]; ok && (s.SD > 0 || s.Mean != w[0]) {
			worst = max(worst, math.Abs(s.Mean-w[0])/s.MCSEMean, math.Abs(s.SD-w[1])/(s.MCSESD+0.002*s.SD))
		}
	}
	return worst
}

const mostErrors = 4.5

func TestSamplesAgreeWithTheGrid(t *testing.T) {
	for _, c := range engineCases {
		if c.edged {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			m := compileText(t, c.model, c.data)
			grid, err := gridref.Integrate(context.Background(), m, gridref.Options{})
			if err != nil {
				t.Fatal(err)
			}
			want := map[string][2]float64{}
			for k, s := range grid.Summaries {
				want[grid.Names[k]] = [2]float64{s.Mean.Value, s.SD.Value}
			}
			result := sampled(t, m)
			if worst := worstError(result, want); !(worst < mostErrors && worst > 0) || !result.Verdict.Converged {
				t.Errorf("%s is %.1f errors off; %v", result.Description, worst, result.Verdict.Warnings)
			}
			if c.name == "funnel" && worstError(sampled(t, flattened{m}), want) < mostErrors {
				t.Error("a sampler of the wrong density passed")
			}
		})
	}
}

// flattened samples with the likelihood raised to a power.
type flattened struct{ *Model }

func (f flattened) Clone() models.Model { return flattened{f.Model.Clone().(*Model)} }

func (f flattened) NewKernel(settings models.KernelSettings, rng *rand.Rand) (models.Kernel, error) {
	settings.Power = 0.7
	return f.Model.NewKernel(settings, rng)
}

func TestSamplesAgreeWithClosedForms(t *testing.T) {
	for _, c := range []struct {
		name, model, data string
		want              map[string][2]float64
	}{
		// The posterior is Wishart with 4 degrees of freedom more than the prior, and R + y'y = diag(4, 5).
		{"wishart", `for (i in 1:4) { y[i, ] ~ dmnorm(c(0, 0), W) }  W[1:2, 1:2] ~ dwish(R, 3)`, `{"y": [[1, 1], [1, -1], [0, 0], [0, 0]], "R": [[2, 0], [0, 3]]}`,
			map[string][2]float64{"W[1,1]": {7.0 / 4, math.Sqrt(14) / 4}, "W[2,1]": {0, math.Sqrt(7.0 / 20)}, "W[2,2]": {7.0 / 5, math.Sqrt(14) / 5}}},
		// The rate is Gamma(5, 5), and the censored time 3 more than a Lomax variate, whose sd has too much error to hold.
		{"censoring", `t ~ dexp(r)  u ~ dexp(r)  c ~ dinterval(u, 3)  r ~ dgamma(4, 1)`, `{"t": 1, "c": 1}`, map[string][2]float64{"r": {1, math.Sqrt(5) / 5}}},
		// Those missed are Poisson, whether few or very many.
		{"thinned counts", `for (i in 1:2) { n[i] ~ dpois(m[i])  y[i] ~ dbin(.5, n[i]) }  s ~ dpois(r)  z ~ dbin(.5, s)  r ~ dgamma(3, 1)`, `{"y": [3, 990], "m": [4, 2000], "z": 3}`,
			map[string][2]float64{"n[1]": {5, math.Sqrt2}, "n[2]": {1990, math.Sqrt(1000)}, "r": {4, math.Sqrt(6) / 1.5}}},
		{"simplex", `y ~ dmulti(p, 8)  p[1:3] ~ ddirch(c(2, 2, 3))`, `{"y": [3, 0, 5]}`, map[string][2]float64{"p[1]": {1.0 / 3, math.Sqrt(2) / 12}, "p[3]": {8.0 / 15, math.Sqrt(56) / 60}}},
		{"known total", `a ~ dpois(30)  b ~ dpois(10)  y ~ dsum(a, b)`, `{"y": 48}`, map[string][2]float64{"a": {36, 3}, "b": {12, 3}}},
		// The coins are too many for one table, so each is updated in turn.
		{"crowded", `for (i in 1:16) { z[i] ~ dbern(.5) }  y ~ dbern(exp(-sum(z)))`, `{"y": 1}`,
			map[string][2]float64{"z[1]": {1 / (1 + math.E), math.Sqrt(math.E) / (1 + math.E)}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := sampled(t, compileText(t, c.model, c.data))
			if worst := worstError(result, c.want); !(worst < mostErrors && worst > 0) || !result.Verdict.Converged {
				t.Errorf("%s is %.1f errors off; %v", result.Description, worst, result.Verdict.Warnings)
			}
		})
	}
}

func TestLargeModelsCompileSmall(t *testing.T) {
	const regression = `for (i in 1:length(y)) { y[i] ~ dnorm(a + b * (x[i] - mean(x[])), tau) }  a ~ dnorm(0, 1)  b ~ dnorm(0, 1)  tau ~ dgamma(1, 1)`
	var costs []int
	for _, rows := range []int{100, 50_000} {
		x := make([]string, rows)
		for i := range x {
			x[i] = strconv.FormatFloat(math.Sin(float64(i)), 'f', 6, 64)
		}
		m := compileText(t, regression, fmt.Sprintf(`{"x": [%s], "y": [%[1]s]}`, strings.Join(x, ",")))
		if nodes := m.posterior.Expr.Len(); nodes > 2*rows+100 {
			t.Errorf("%d rows make %d nodes", rows, nodes)
		}
		costs = append(costs, m.target.Cost())
	}
	if costs[1] > costs[0]+2 {
		t.Errorf("a gradient works out %v nodes, but should not grow with the rows", costs)
	}
}
