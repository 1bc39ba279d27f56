package diagnostics

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel does jobs 0 to n-1 on all cores.
func inParallel(n int, newWorker func() func(job int)) { onCores(n, n, newWorker) }

// onCores does jobs 0 to n-1 on at most limit cores, starting them in order. Each goroutine calls newWorker
// once, so that a worker can own scratch space.
func onCores(limit, n int, newWorker func() func(job int)) {
	var next atomic.Int64
	var others sync.WaitGroup
	take := func() int { return int(next.Add(1)) - 1 }
	work := func() {
		do := newWorker()
		for job := take(); job < n; job = take() {
			do(job)
		}
	}
	for range min(limit, n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

// A reducer does a job, then merges its result into one that all reducers share.
type reducer interface {
	do(ctx context.Context, job int) error
	merge()
}

// reduce is onCores for jobs that share a result and may fail. It merges in the order of the jobs, so that
// neither the rounding of the result nor the choice among errors depends on timing.
func reduce(ctx context.Context, limit, n int, newReducer func() reducer) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	turn, merged := sync.NewCond(new(sync.Mutex)), 0
	onCores(limit, n, func() func(int) {
		r := newReducer()
		return func(job int) {
			err := r.do(ctx, job)
			turn.L.Lock()
			defer turn.L.Unlock()
			for merged < job {
				turn.Wait()
			}
			if err != nil {
				fail(err)
			} else {
				r.merge()
			}
			merged++
			turn.Broadcast()
		}
	})
	return context.Cause(ctx)
}
