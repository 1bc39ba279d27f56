package sampler

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcmc/mcmc/internal/snapshot"
	"github.com/mcmc/mcmc/models"
)

// unitNormals is a model of independent standard normals, with its gradient.
type unitNormals int

func (n unitNormals) Params() []models.Param { return []models.Param{models.Real("x").Array(int(n))} }

func (unitNormals) LogDensity(x []float64) (prior, likelihood float64) {
	for _, value := range x {
		likelihood -= value * value / 2
	}
	return 0, likelihood
}

func (n unitNormals) Gradient(dst, x []float64) (prior, likelihood float64) {
	for i, value := range x {
		dst[i] = -value
	}
	return n.LogDensity(x)
}

// selfSampled is unit normals with a kernel of their own, which a test may tamper with.
type selfSampled struct {
	unitNormals
	tamper func(k *exactKernel, x []float64, t *models.Transition)
}

func (m selfSampled) NewKernel(_ models.KernelSettings, rng *rand.Rand) (models.Kernel, error) {
	return &exactKernel{model: m, rng: rng, trait: rng.Float64()}, nil
}

// An exactKernel makes independent draws.
type exactKernel struct {
	model selfSampled
	rng   *rand.Rand
	// trait differs from chain to chain.
	trait         float64
	warmed, steps int
}

func (k *exactKernel) Warm() (bool, error) { k.warmed++; return k.warmed == 7, nil }
func (k *exactKernel) String() string      { return "exact draws" }

func (k *exactKernel) Step(dst []float64) (t models.Transition, err error) {
	for i := range dst {
		dst[i] = k.rng.NormFloat64()
	}
	if k.steps++; k.model.tamper != nil {
		k.model.tamper(k, dst, &t)
	}
	t.Prior, t.Likelihood = k.model.LogDensity(dst)
	return t, nil
}

func (k *exactKernel) persist(c *snapshot.Codec)         { c.Ints(&k.warmed, &k.steps); c.Floats(&k.trait) }
func (k *exactKernel) MarshalBinary() ([]byte, error)    { return snapshot.Save(k.persist) }
func (k *exactKernel) UnmarshalBinary(data []byte) error { return snapshot.Load(data, k.persist) }

// reporting shows some of a constant, a noisy copy of the first coordinate, and its exponential.
type reporting struct {
	selfSampled
	names []string
}

func (m reporting) Reported() (params []models.Param) {
	for _, name := range m.names {
		params = append(params, models.Real(name))
	}
	return params
}

func (m reporting) Report(dst, x []float64, rng *rand.Rand) {
	for i, name := range m.names {
		dst[i] = map[string]float64{"constant": 3, "noisy": x[0] + rng.NormFloat64(), "exp": math.Exp(x[0]), "x[2]": x[1]}[name]
	}
}

// A memoryJournal keeps a chain as a disk would.
type memoryJournal struct {
	rows  [][]float64
	last  Checkpoint
	saved int
	// onWrite and onSave are called afterwards, if they are set.
	onWrite, onSave func(*memoryJournal) error
}

func (j *memoryJournal) Resume(replay func([]float64)) (Checkpoint, error) {
	j.rows = j.rows[:j.saved]
	for _, row := range j.rows {
		replay(row)
	}
	return j.last, nil
}

func (j *memoryJournal) Write(row, _ []float64) error {
	if j.rows = append(j.rows, slices.Clone(row)); j.onWrite != nil {
		return j.onWrite(j)
	}
	return nil
}

func (j *memoryJournal) Save(c Checkpoint) error {
	if j.last, j.saved = c, len(j.rows); j.onSave != nil {
		return j.onSave(j)
	}
	return nil
}

// journalled gives each chain a copy of a journal.
func journalled(options Options, like memoryJournal) (Options, []*memoryJournal) {
	var journals []*memoryJournal
	options.Journals = nil
	for range options.ChainIDs() {
		own := like
		journals, options.Journals = append(journals, &own), append(options.Journals, &own)
	}
	return options, journals
}

func mustRun(t *testing.T, model models.Model, options Options) *Result {
	t.Helper()
	result, err := Run(context.Background(), model, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
