package diagnostics

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel does jobs 0 to n-1 on all cores. Each goroutine calls newWorker once, so that a worker can own
// scratch space.
func inParallel(n int, newWorker func() func(job int)) {
	var next atomic.Int64
	var others sync.WaitGroup
	take := func() int { return int(next.Add(1)) - 1 }
	work := func() {
		do := newWorker()
		for job := take(); job < n; job = take() {
			do(job)
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
