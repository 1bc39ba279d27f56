package parallel

import (
	"errors"
	"slices"
	"testing"
)

func TestEveryJobRunsOnce(t *testing.T) {
	for _, n := range []int{0, 1, 100} {
		runs := make([]int, n)
		if err := Each(3, n, func(i int) error { runs[i]++; return nil }); err != nil || !slices.Equal(runs, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d jobs ran %v times, with error %v", n, runs, err)
		}
	}
}

func TestLowestFailureIsTold(t *testing.T) {
	first, secondFailed := errors.New("first"), make(chan struct{})
	started := make([]bool, 100)
	err := Each(2, len(started), func(i int) error {
		if started[i] = true; i == 0 {
			<-secondFailed
			return first
		} else if i == 1 {
			defer close(secondFailed)
		}
		return errors.New("later")
	})
	if !errors.Is(err, first) || started[len(started)-1] {
		t.Errorf("the error is %v, and the jobs that started are %v", err, started)
	}
}
