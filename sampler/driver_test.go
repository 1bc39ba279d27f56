package sampler

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
)

func TestDrawsDependOnlyOnSeedAndChain(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, method := range Methods() {
		model, options := parallelNormals{2}, Options{Method: method, Draws: 50, Warmup: 150, Seed: 9}
		runtime.GOMAXPROCS(1)
		want := mustRun(t, model, options).Draws[0]
		runtime.GOMAXPROCS(2)
		if !reflect.DeepEqual(mustRun(t, model, options).Draws[0], want) {
			t.Errorf("%s: two cores give other draws than one", method)
		}
		options.ChainID = 3
		if alone := mustRun(t, model, options).Draws[0]; !reflect.DeepEqual(alone, want[2:3]) || slices.Equal(want[1], want[2]) {
			t.Errorf("%s: chain 3 alone is not chain 3 of four, or is chain 2", method)
		}
	}
}

func everyNth(draws diagnostics.Draws, first, n int) (kept diagnostics.Draws) {
	for c, chain := range draws {
		kept = append(kept, nil)
		for k := first; k < len(chain); k += n {
			kept[c] = append(kept[c], chain[k])
		}
	}
	return kept
}

func TestThinningKeepsEveryNthStepAndEveryDivergence(t *testing.T) {
	model := selfSampled{1, func(k *exactKernel, _ []float64, t *models.Transition) { t.Divergent = k.steps == 7 }}
	all, thinned := mustRun(t, model, Options{Draws: 100}), mustRun(t, model, Options{Draws: 20, Thin: 5})
	if !reflect.DeepEqual(thinned.Draws[0], everyNth(all.Draws[0], 4, 5)) {
		t.Error("the thinned draws are not every fifth")
	}
	if thinned.Divergences != 4 || thinned.Statistics["divergent__"][0][1] != 1 {
		t.Errorf("there are %d divergences, at %v", thinned.Divergences, thinned.Statistics["divergent__"][0])
	}
}

func TestBoundedMemoryHoldsEvenlySpacedDraws(t *testing.T) {
	layout := Layout{Statistics: []string{"lp__"}, most: 5}
	h := newHeld(layout)
	var all []float64
	for n := 1; n <= 200; n++ {
		all = append(all, float64(n))
		h.reserve(n)
		h.add(all[n-1:], 0)
		if want := everyNth(diagnostics.Draws{all}, 0, layout.Stride(n))[0]; !slices.Equal(h.columns[0], want) || len(want) > 5 || len(want) < min(n, 3) {
			t.Fatalf("of %d draws it holds %v, not %v", n, h.columns[0], want)
		}
	}
	if layout := NewLayout(unitNormals(1), Options{BoundMemory: true}); layout.Stride(DefaultMaxDraws) != 1 || layout.Stride(MaxLength) < 8000 {
		t.Errorf("a chain holds %d draws", layout.most)
	}
}

func TestDrawsAllocateNothing(t *testing.T) {
	for _, method := range Methods() {
		options, layout, err := Options{Method: method, Chains: 1, Draws: 3000}.complete(unitNormals(3))
		c := newRun(unitNormals(3), options, layout).newChains()[0]
		if err := errors.Join(err, c.open(t.Context()), c.extend(t.Context(), 1)); err != nil {
			t.Fatal(err)
		}
		c.held.reserve(options.Draws)
		if n := testing.AllocsPerRun(1000, func() { err = c.step() }); n > 0 || err != nil {
			t.Errorf("%s: %g allocations in a step, %v", method, n, err)
		}
	}
}

func TestInterruptKeepsTheFinishedDraws(t *testing.T) {
	for when, c := range map[string]struct{ evaluations, draws int }{"at once": {0, 0}, "in warm-up": {50, 0}, "after 100 draws": {-1, 100}} {
		ctx, interrupt := context.WithCancel(t.Context())
		var evaluations, chainsThere atomic.Int64
		model := models.Func(func(x []float64) (float64, float64) {
			if evaluations.Add(1) == int64(c.evaluations) {
				interrupt()
			}
			return unitNormals(1).LogDensity(x)
		}, models.Real("x"))
		options, journals := journalled(Options{Draws: 300}, memoryJournal{onWrite: func(j *memoryJournal) error {
			if len(j.rows) == c.draws && chainsThere.Add(1) == DefaultChains {
				interrupt()
			}
			return nil
		}})
		if c.evaluations == 0 {
			interrupt()
		}
		result, err := Run(ctx, model, options)
		if !errors.Is(err, context.Canceled) || (result == nil) != (c.draws == 0) || result != nil && (result.Length != c.draws || len(result.Draws[0][3]) != c.draws) {
			t.Errorf("%s: %v, with a result: %t", when, err, result != nil)
		}
		if slices.ContainsFunc(journals, func(j *memoryJournal) bool { return j.saved < len(j.rows) }) {
			t.Errorf("%s: some draws have no checkpoint", when)
		}
		if !reflect.DeepEqual(mustRun(t, model, options).Draws, mustRun(t, model, Options{Draws: 300}).Draws) {
			t.Errorf("%s: the resumed run differs from an unbroken one", when)
		}
		interrupt()
	}
}

// starting is unit normals that say where to start.
type starting struct {
	unitNormals
	start func(dst []float64) error
}

func (m starting) Start(dst []float64, _ *rand.Rand) error { return m.start(dst) }

func TestChainsSetOutFromTheModelsStart(t *testing.T) {
	model := starting{1, func(dst []float64) error { dst[0] = 1e4; return nil }}
	for start, want := range map[*[]float64]float64{new([]float64): 1e4, {-500}: -500} {
		if got := mustRun(t, model, Options{Method: Metropolis, Warmup: 1, Draws: 1, Start: *start}).Draws[0][0][0]; math.Abs(got-want) > 50 {
			t.Errorf("the first draw is %g, far from %g", got, want)
		}
	}
}

type noParams struct{ unitNormals }

func (noParams) Params() []models.Param { panic("no parameters") }

func TestFailuresAreErrors(t *testing.T) {
	full, _ := journalled(Options{}, memoryJournal{onWrite: func(*memoryJournal) error { return errors.New("the disk is full") }})
	for want, c := range map[string]struct {
		model models.Model
		Options
	}{
		"panicked: runtime error: index": {model: models.Func(func(x []float64) (float64, float64) { return x[0], x[1] }, models.Real("x"))},
		"panicked: in a step":            {model: selfSampled{1, func(*exactKernel, []float64, *models.Transition) { panic("in a step") }}},
		"panicked: no parameters":        {model: noParams{}},
		": no start":                     {model: starting{1, func([]float64) error { return errors.New("no start") }}},
		": the disk is full":             {unitNormals(1), full},
		`no sampler "gibbs"`:             {unitNormals(1), Options{Method: "gibbs"}},
		"chains must be from 1":          {unitNormals(1), Options{Chains: -1}},
		"to 1024, not 1025":              {unitNormals(1), Options{Chains: MaxChains + 1}},
		"draws must be from 1":           {unitNormals(1), Options{Draws: -1}},
		"not 268435456":                  {unitNormals(1), Options{Draws: MaxValues}},
		"warm-up must be":                {unitNormals(1), Options{Warmup: MaxWarmup + 1}},
		"thinning must be":               {unitNormals(1), Options{Thin: -1}},
		"starting point has 2 values":    {unitNormals(1), Options{Start: []float64{0, 0}}},
		"has no chain 5":                 {unitNormals(1), Options{ChainID: 5, Draws: 10}},
		"needs a number of draws":        {unitNormals(1), Options{ChainID: 1}},
		"4 journals for 2 chains":        {unitNormals(1), Options{Chains: 2, Journals: full.Journals}},
	} {
		if result, err := Run(t.Context(), c.model, c.Options); result != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestOnlyAutoUsesTheModelsKernel(t *testing.T) {
	model := selfSampled{unitNormals: 2}
	if r := mustRun(t, model, Options{}); r.Description != "exact draws" || r.Warmup != 7 || !r.Verdict.Converged {
		t.Errorf("%q after %d iterations: %+v", r.Description, r.Warmup, r.Verdict)
	}
	if r := mustRun(t, model, Options{Method: Slice, Draws: 10}); r.Description == "exact draws" {
		t.Error("the slice sampler was not used")
	}
}

func TestBadStepsFailTheVerdictWithoutProlongingTheRun(t *testing.T) {
	for want, tamper := range map[string]func(*exactKernel, []float64, *models.Transition){
		"diverged": func(k *exactKernel, _ []float64, t *models.Transition) { t.Divergent = k.steps%10 == 0 },
		"E-BFMI": func(k *exactKernel, _ []float64, t *models.Transition) {
			t.Trajectory = models.Trajectory{Leapfrogs: 1, Energy: math.Sin(float64(k.steps) / 10)}
		},
	} {
		r := mustRun(t, selfSampled{1, tamper}, Options{})
		if r.Verdict.Converged || !r.Mixed || r.Length != 1000 || !strings.Contains(r.Verdict.Warnings[0], want) {
			t.Errorf("%s: after %d draws, %+v", want, r.Length, r.Verdict)
		}
	}
}

func TestResultIsOfTheReportedQuantities(t *testing.T) {
	plain := selfSampled{unitNormals: 3}
	model := reporting{plain, []string{"constant", "noisy", "x[2]", "exp"}}
	r := mustRun(t, model, Options{})
	if !slices.Equal(r.Names, model.names) || !r.Verdict.Converged || !slices.Equal(NewLayout(model, Options{}).Names[4:], []string{"x[1]", "x[3]"}) {
		t.Fatalf("%q: %+v", r.Names, r.Verdict)
	}
	want := mustRun(t, plain, Options{})
	if !reflect.DeepEqual(r.Coordinates, want.Draws) || !reflect.DeepEqual(r.Draws[2], want.Draws[1]) || r.Draws[3][0][0] != math.Exp(want.Draws[0][0][0]) {
		t.Error("reporting changed the chain, or is of other points")
	}
	if r.Posterior().Quantile(2, 0.05) != want.Summaries[2].Q5 || r.Summaries[0].Q50 != 3 {
		t.Error("the posterior is not of the coordinates, or the summaries not of the reported quantities")
	}
	if s := r.Summaries[1]; math.Abs(s.SD-math.Sqrt2) > 4*s.MCSESD {
		t.Errorf("the noisy copy has the sd %g", s.SD)
	}
}

func TestHiddenCoordinatesMustMix(t *testing.T) {
	apart := selfSampled{2, func(k *exactKernel, x []float64, _ *models.Transition) { x[1] += 20 * k.trait }}
	for _, shown := range []string{"noisy", "constant"} {
		if r := mustRun(t, reporting{selfSampled{unitNormals: 2}, []string{shown}}, Options{Draws: 1000}); !r.Verdict.Converged {
			t.Errorf("%s, mixed: %+v", shown, r.Verdict)
		}
		r := mustRun(t, reporting{apart, []string{shown}}, Options{Draws: 1000})
		if text := fmt.Sprint(r.Verdict.Warnings); r.Verdict.Converged || !strings.Contains(text, "lp__") && !strings.Contains(text, "x[2]") {
			t.Errorf("%s, unmixed: %+v", shown, r.Verdict)
		}
	}
}

// parallelNormals may be called from several goroutines.
type parallelNormals struct{ unitNormals }

func (m parallelNormals) Clone() models.Model { return m }

func TestChainsTakeTurnsAtAModelThatCannotBeCloned(t *testing.T) {
	var inside atomic.Int64
	mustRun(t, models.Func(func(x []float64) (float64, float64) {
		if inside.Add(1) > 1 {
			panic("two chains are in the model")
		}
		defer inside.Add(-1)
		runtime.Gosched()
		return unitNormals(1).LogDensity(x)
	}, models.Real("x")), Options{Draws: 200})
}
