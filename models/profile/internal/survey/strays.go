package survey

import (
	"fmt"
	"math"

	"github.com/mcmc/mcmc/internal/prose"
)

// strays returns the events that lie outside the core, and how far out the farthest is.
func (c *Case) strays() (events []int, farthest float64) {
	core := c.core()
	middleX, middleY := core.middle()
	for i, x := range c.Events.X {
		if y := c.Events.Y[i]; core.union(box{x, y, x, y}) != core {
			events, farthest = append(events, i), max(farthest, math.Hypot(x-middleX, y-middleY))
		}
	}
	return events, c.Frame.OverGround(farthest)
}

// warnOfStrays names the events that are so far off that they may be mistyped.
func (c *Case) warnOfStrays(file string) {
	const mostNamed = 5
	events, farthest := c.strays()
	if events == nil {
		return
	}
	positions := make([]string, len(events))
	for k, i := range events {
		positions[k] = c.Rows.Position(i)
	}
	sentence := "In %s, the event at %s lies %s from the rest. It stays in the fit"
	if len(events) > 1 {
		sentence = "In %s, the events at %s lie up to %s from the rest. They stay in the fit"
	}
	c.Warnings = append(c.Warnings, fmt.Sprintf(sentence+", so check for a lost minus sign, a wrong digit or exchanged coordinates.",
		file, prose.List(positions, mostNamed), c.Frame.Length(farthest)))
}
