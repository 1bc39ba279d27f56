// Package parallel runs numbered jobs side by side.
package parallel

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
)

// Each runs jobs 0 to n-1, at most limit at a time, and starts no more once one has failed.
// It returns the error of the lowest job that failed, so that a message does not depend on timing.
func Each(limit, n int, job func(i int) error) error {
	if n == 1 {
		return job(0)
	}
	errs := make([]error, n)
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(limit)
	for i := 0; i < n && failed.Err() == nil; i++ {
		group.Go(func() error {
			errs[i] = job(i)
			return errs[i]
		})
	}
	if group.Wait() == nil {
		return nil
	}
	return cmp.Or(errs...)
}

// Recover turns a model's panic into an error, when it is deferred. On another goroutine, no caller could catch it.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the model panicked: %v", cause)
	}
}
