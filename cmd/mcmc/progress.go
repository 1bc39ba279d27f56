package main

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/mcmc/mcmc/sampler"
)

// showProgress draws a bar for each of the first chains if w is a terminal, until it is stopped.
func showProgress(w io.Writer, unit string) (update func(sampler.Progress), stop func()) {
	const mostBars = 8
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil, func() {}
	}
	container := mpb.New(mpb.WithOutput(w), mpb.WithWidth(40))
	var lock sync.Mutex
	bars := map[int]*mpb.Bar{}
	update = func(p sampler.Progress) {
		lock.Lock()
		defer lock.Unlock()
		if bars[p.Chain] == nil {
			if len(bars) == mostBars {
				return
			}
			// A bar without a total at first never completes by itself, so its plan can grow.
			bars[p.Chain] = container.AddBar(0, mpb.BarPriority(p.Chain),
				mpb.PrependDecorators(decor.Name(fmt.Sprintf("%d ", p.Chain+1))),
				mpb.AppendDecorators(decor.Any(func(s decor.Statistics) string {
					if s.Current == 0 {
						return "warming up"
					}
					return fmt.Sprintf("%d of %d %s", s.Current, s.Total, unit)
				})),
			)
		}
		bars[p.Chain].SetTotal(int64(p.Planned), false)
		bars[p.Chain].SetCurrent(int64(p.Done))
	}
	return update, func() {
		for _, bar := range bars {
			bar.Abort(true)
		}
		container.Wait()
	}
}
