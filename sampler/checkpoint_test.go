package sampler

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/profile"
)

// A fuse is a context that ends after it has been asked some number of times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// runInPieces runs one chain, but goes on from a checkpoint after every few calls of its kernels.
func runInPieces(t *testing.T, model models.Model, options Options, mostCalls int64) (journal *memoryJournal, pieces int) {
	t.Helper()
	options, journals := journalled(options, memoryJournal{})
	options, layout, err := options.complete(model)
	if err != nil {
		t.Fatal(err)
	}
	r, rng := newRun(model, options, layout), rand.New(rand.NewPCG(1, 2))
	for ; journals[0].saved < options.Draws; pieces++ {
		c, ctx := r.newChains()[0], &fuse{Context: context.Background()}
		ctx.left.Store(1 + rng.Int64N(mostCalls))
		if err := errors.Join(c.open(t.Context()), c.extend(ctx, options.Draws)); err != nil && !errors.Is(err, context.Canceled) || pieces > 100_000 {
			t.Fatalf("after %d pieces: %v", pieces, err)
		}
	}
	return journals[0], pieces
}

// twoNormals splits into factors.
type twoNormals struct{ unitNormals }

func (twoNormals) Factors() []models.Factor {
	return []models.Factor{{Model: unitNormals(1)}, {Model: selfSampled{unitNormals: 1}}}
}

// manyEvents is a profile model with enough data that warm-up starts on subsamples.
func manyEvents(t *testing.T) models.Model {
	t.Helper()
	model, err := profile.Family().Build(models.Settings{Values: map[string]string{"bases": "2"}})
	if err == nil {
		truth, _ := model.(models.Exemplar).Example()
		model, err = model.(models.Simulator).Simulate(truth, 260, NewRand(1, 0))
	}
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestEveryKernelGoesOnFromAnyCheckpoint(t *testing.T) {
	cases := map[string]models.Model{
		"few coordinates": unitNormals(2), "many coordinates": unitNormals(26), "factors": twoNormals{2}, "subsamples": manyEvents(t),
		"own kernel": reporting{selfSampled{unitNormals: 2}, []string{"noisy"}},
	}
	for name, model := range cases {
		for _, method := range Methods() {
			if _, differentiable := model.(models.Differentiable); method == NUTS && !differentiable {
				continue
			}
			t.Run(fmt.Sprint(name, "/", method), func(t *testing.T) {
				options := Options{Method: method, Chains: 1, Draws: 60, Thin: 3, Warmup: 150, Seed: 5}
				whole, journals := journalled(options, memoryJournal{})
				want := mustRun(t, model, whole)
				got, pieces := runInPieces(t, model, options, int64(20+want.Evaluations/300))
				if !reflect.DeepEqual(got.rows, journals[0].rows) || !reflect.DeepEqual(got.last.Account, want.Chains[0]) || pieces < 2 {
					t.Errorf("%d pieces end with %v, %+v; one ends with %v, %+v", pieces, got.rows[59], got.last.Account, journals[0].rows[59], want.Chains[0])
				}
			})
		}
	}
}

func TestResumedRunStopsWhereAnUnbrokenOneDoes(t *testing.T) {
	model, options := unitNormals(2), Options{Method: Metropolis, Seed: 3}
	want := mustRun(t, model, options)
	if want.Length <= firstPlan(want.options) {
		t.Fatal("the run needs more than one look at the diagnostics")
	}
	errKilled := errors.New("killed")
	options, journals := journalled(options, memoryJournal{})
	options.CheckpointEvery = 50 * time.Microsecond
	for limit := 300; ; limit += 450 {
		journals[limit/450%4].onWrite = func(j *memoryJournal) error {
			if len(j.rows) < limit {
				return nil
			}
			j.onWrite = nil
			return errKilled
		}
		got, err := Run(t.Context(), model, options)
		if errors.Is(err, errKilled) {
			continue
		} else if err != nil || !reflect.DeepEqual(got.Draws, want.Draws) {
			t.Fatalf("the resumed run differs from the unbroken one: %v", err)
		}
		return
	}
}

func TestFinishedRunExtends(t *testing.T) {
	model := unitNormals(2)
	options, _ := journalled(Options{Draws: 100}, memoryJournal{})
	mustRun(t, model, options)
	options.Draws = 250
	if got, want := mustRun(t, model, options), mustRun(t, model, Options{Draws: 250}); !reflect.DeepEqual(got.Draws, want.Draws) {
		t.Error("100 draws and 150 more are not those of a run of 250")
	}
	options.Draws = 200
	if _, err := Run(t.Context(), model, options); err == nil || !strings.Contains(err.Error(), "already has 250 draws") {
		t.Errorf("shortening a run: %v", err)
	}
}

func TestChainWithoutItsStateWarmsUpAgain(t *testing.T) {
	for _, state := range [][]byte{nil, []byte("from another version")} {
		model := selfSampled{unitNormals: 1}
		options, journals := journalled(Options{Chains: 1, Draws: 500}, memoryJournal{})
		first := mustRun(t, model, options).Draws[0][0]
		journals[0].last.State, options.Draws = state, 1000
		result := mustRun(t, model, options)
		all := result.Draws[0][0]
		if !reflect.DeepEqual(all[:500], first) || all[500] == all[0] {
			t.Error("the chain must keep its draws, and not repeat them")
		}
		if result.Chains[0].RestartedAt != 500 || !strings.Contains(fmt.Sprint(result.Verdict.Warnings), "warmed up again") {
			t.Errorf("account %+v, warnings %q", result.Chains[0], result.Verdict.Warnings)
		}
	}
}
