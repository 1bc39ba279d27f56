package modeltest_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/modeltest"
)

// specimen has normal data of mean mu and precision tau, and every optional interface. It commits the fault that it names.
type specimen struct {
	fault string
	data  []float64
	// shared is atomic so that the race detector lets the check find the fault.
	shared *atomic.Uint64
	calls  int
}

// when returns wrong if the specimen has the fault, and right if not.
func when[T any](m *specimen, fault string, wrong, right T) T {
	if m.fault == fault {
		return wrong
	}
	return right
}

func (m *specimen) Params() []models.Param {
	return []models.Param{models.Real("mu"), when(m, "unbounded", models.Real("tau"), models.Positive("tau"))}
}

func (m *specimen) LogDensity(x []float64) (prior, likelihood float64) {
	mu, tau := x[0], x[1]
	switch m.calls++; m.fault {
	case "panic":
		panic("no data")
	case "write":
		x[0]++
	case "memory":
		likelihood = float64(m.calls)
	case "nowhere":
		return math.Inf(-1), 0
	case "race":
		m.shared.Store(math.Float64bits(mu))
		runtime.Gosched()
		mu = math.Float64frombits(m.shared.Load())
	}
	for _, y := range m.data {
		likelihood += term(y, mu, tau)
	}
	return term(0, mu, 1) - tau, likelihood
}

func term(y, mu, tau float64) float64 { return (math.Log(tau/2/math.Pi) - tau*(y-mu)*(y-mu)) / 2 }

func (m *specimen) Gradient(dst, x []float64) (prior, likelihood float64) {
	dst[0], dst[1] = when(m, "gradient adds", dst[0], 0)-x[0], when(m, "gradient lacks prior", 0.0, -1)
	for _, y := range m.data {
		dst[0] += x[1] * (y - x[0]) * when(m, "gradient slightly off", 1.001, 1)
		dst[1] += (1/x[1] - (y-x[0])*(y-x[0])) / 2
	}
	prior, likelihood = m.LogDensity(x)
	return prior + when(m, "gradient drops constant", 0.9, 0), likelihood
}

func (m *specimen) PriorGradient(dst, x []float64) {
	dst[0], dst[1] = -x[0], when(m, "prior gradient sign", 1.0, -1)
}

func (m *specimen) Observations() int { return len(m.data) }

func (m *specimen) LogLikelihoods(dst, x []float64, first int) {
	for i := range dst {
		dst[i] = term(m.data[when(m, "ignores first", 0, first)+i], x[0], x[1]) + when(m, "terms drop constant", 0.9, 0)
	}
}

func (m *specimen) CostOrder() []int { return []int{0, when(m, "order", 0, 1)} }

func (m *specimen) LogDensityAlong(prior, likelihood, x []float64, i int, values []float64) {
	at := []float64{x[0], x[1]}
	for k := range values {
		at[i] = values[when(m, "stale", 0, k)]
		prior[k], likelihood[k] = m.LogDensity(at)
	}
}

func (m *specimen) DrawPrior(dst []float64, rng *rand.Rand) {
	dst[0], dst[1] = rng.NormFloat64()*when(m, "prior too wide", 1.5, 1), rng.ExpFloat64()
	dst[1] -= when(m, "unbounded", 1.0, 0) + when(m, "prior NaN", math.NaN(), 0)
}

func (m *specimen) Move(dst, x []float64, rng *rand.Rand) float64 {
	z := rng.NormFloat64()
	dst[0], dst[1] = x[0], x[1]*math.Exp(z)
	return when(m, "no ratio", 0, z)
}

func (m *specimen) with(data []float64) *specimen {
	return &specimen{fault: m.fault, data: data, shared: m.shared}
}

func (m *specimen) Clone() models.Model {
	return when(m, "clone loses methods", models.Func(m.LogDensity, m.Params()...), models.Model(m.with(m.data)))
}

func (m *specimen) Subsample(n int) models.Model {
	return m.with(m.data[:n+when(m, "subsample size", 1, 0)])
}

func (m *specimen) Simulate(x []float64, n int, rng *rand.Rand) (models.Model, error) {
	data := make([]float64, n)
	for i := range data {
		data[i] = x[0] + rng.NormFloat64()/math.Sqrt(when(m, "simulates NaN", -1, x[1]))
	}
	return m.with(data), nil
}

func (m *specimen) Factors() []models.Factor {
	return []models.Factor{{Model: m.with(m.data[when(m, "factor lacks data", 1, 0):]), Observations: []int{0, 1, 2, 3, 4}}}
}

func (m *specimen) Reported() []models.Param { return []models.Param{models.Real("tau")} }

func (m *specimen) Report(dst, x []float64, _ *rand.Rand) { dst[0] = x[when(m, "misreports", 0, 1)] }

func (m *specimen) NewKernel(_ models.KernelSettings, rng *rand.Rand) (models.Kernel, error) {
	return &wanderer{model: m, rng: rng}, nil
}

// A wanderer is a kernel whose draws depend on its past.
type wanderer struct {
	model *specimen
	rng   *rand.Rand
	mu    float64
}

func (k *wanderer) Warm() (bool, error) { return true, nil }
func (k *wanderer) String() string      { return "wanderer" }

func (k *wanderer) Step(dst []float64) (t models.Transition, _ error) {
	k.mu += k.rng.NormFloat64()
	dst[0], dst[1] = k.mu, 1
	t.Prior, t.Likelihood = k.model.LogDensity(dst)
	return t, nil
}

func (k *wanderer) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.BigEndian, when(k.model, "kernel forgets", 0, k.mu))
}

func (k *wanderer) UnmarshalBinary(data []byte) error {
	_, err := binary.Decode(data, binary.BigEndian, &k.mu)
	return err
}

func TestCatchesEachFault(t *testing.T) {
	for fault, want := range map[string]string{
		"":                        "",
		"panic":                   "LogDensity: it panicked: no data",
		"write":                   "LogDensity: it changes the point",
		"memory":                  "LogDensity: it depends on what was asked before",
		"nowhere":                 "LogDensity: it is -Inf at all",
		"unbounded":               "log likelihood NaN",
		"gradient adds":           "the slope along mu is NaN",
		"gradient lacks prior":    "the slope along tau",
		"gradient slightly off":   "the slope along mu",
		"gradient drops constant": "Gradient: at mu=",
		"prior gradient sign":     "PriorGradient: at mu=",
		"terms drop constant":     "the terms add up to",
		"ignores first":           "when first is",
		"order":                   "CostOrder must list each coordinate once",
		"stale":                   "LogDensityAlong: along",
		"prior too wide":          "DrawPrior: its draws of mu do not follow",
		"prior NaN":               "DrawPrior: at mu=",
		"no ratio":                "Move: it shifts the distribution of tau",
		"subsample size":          "Subsample: the result does not have",
		"simulates NaN":           "Simulate: at mu=",
		"factor lacks data":       "Factors: at mu=",
		"misreports":              "tau is reported as",
		"kernel forgets":          "NewKernel: a kernel that is saved and restored",
		"clone loses methods":     "Clone: it returns a models.closure",
		"race":                    "Clone: copies that are used at once",
	} {
		err := modeltest.Check(&specimen{fault: fault, data: []float64{0.3, -1.2, 2.5, 0.9, 1.1}, shared: new(atomic.Uint64)})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("the fault %q gave the error %v, want %q", fault, err, want)
		}
	}
}

// dirichlet has a gradient that is right only up to a constant, which a simplex allows, and a discrete exponent.
type dirichlet struct{ error float64 }

func (dirichlet) Params() []models.Param {
	return []models.Param{models.Integer("k", 1, 4), models.Simplex("p", 3)}
}

func (d dirichlet) LogDensity(x []float64) (prior, likelihood float64) {
	return 0, x[0]*math.Log(x[1]) + math.Log(x[3])
}

func (d dirichlet) Gradient(dst, x []float64) (prior, likelihood float64) {
	dst[1], dst[2], dst[3] = 7+x[0]/x[1], 7+d.error, 7+1/x[3]
	return d.LogDensity(x)
}

func TestGradientOnASimplex(t *testing.T) {
	if err := modeltest.Check(dirichlet{}, []float64{2, 1e-7, 0.5, 0.5 - 1e-7}); err != nil {
		t.Error(err)
	}
	if modeltest.Check(dirichlet{error: 0.01}) == nil {
		t.Error("a wrong slope passed")
	}
	if modeltest.Check(dirichlet{}, []float64{2, 0.5, 0.5, 0.5}) == nil {
		t.Error("a point off the simplex passed")
	}
}
