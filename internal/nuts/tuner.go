package nuts

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// The schedule of warm-up.
const (
	// In the first earlyShare a chain may be far from its target, so trajectories are cut short and little is remembered.
	earlyShare  = 0.2
	earlyDepth  = 7
	earlyWindow = 10
	// windowGrowth is how much longer each later window is than the one before.
	windowGrowth = 1.5
	// From frozenShare on, the metric stays as it is and only the step size is tuned.
	frozenShare = 0.8
	// Each divergence after waryShare shortens the steps, up to an acceptance statistic of maxAccept.
	waryShare = 0.5
	maxAccept = 0.98
)

// A tuner learns a chain's metric and step size from its transitions.
//
// The scales come from the draws of the last full window and of the one that is filling. They follow every
// draw while the metric is diagonal. Directions are sought whenever a window is full.
type tuner struct {
	Settings  Settings
	Iteration int
	Steps     stepSearch

	// Both holds the last full window with the one that is filling, and Filling the latter alone.
	Both, Filling window
	WindowLength  int
	// History holds the latest draws of Both, oldest first.
	History []point
}

func newTuner(dim int, settings Settings) *tuner {
	return &tuner{Settings: settings, Both: newWindow(dim), Filling: newWindow(dim), WindowLength: earlyWindow}
}

func (t *tuner) mark(share float64) int { return int(share * float64(t.Settings.Warmup)) }

// iterate makes one transition of warm-up, and reports whether it was the last.
func (t *tuner) iterate(c *Chain) (stats Stats, done bool) {
	if t.Iteration == 0 {
		for i, slope := range c.At.Gradient {
			c.Metric.Scales[i] = 1 / math.Sqrt(max(1, math.Abs(slope)))
		}
		t.restartSteps(c)
	}
	t.Iteration++
	var acceptance float64
	if t.Iteration <= t.mark(earlyShare) {
		stats = c.step(earlyDepth)
		acceptance = stats.Accept
	} else {
		stats = c.step(MaxDepth)
		acceptance = c.tree.balance
	}
	// The search tries steps that are too long, and their divergences say nothing of the target.
	usual := t.Iteration > t.mark(frozenShare) || t.Steps.Count > earlyWindow && stats.StepSize < 1.2*t.Steps.average()
	if stats.Divergent && usual && t.Iteration > t.mark(waryShare) {
		c.LateDivergences++
		t.Settings.Accept = max(t.Settings.Accept, min(1-0.7*(1-t.Settings.Accept), maxAccept))
	}

	miss, frozen := acceptance-t.Settings.Accept, t.mark(frozenShare)
	if t.Iteration > frozen {
		c.StepSize = settle(c.StepSize, miss/(1-t.Settings.Accept), t.Iteration-frozen)
		return stats, t.Iteration >= t.Settings.Warmup
	}
	c.StepSize = t.Steps.next(miss)
	// A draw that hardly left its start says nothing of the target's spread.
	if c.tree.moved && (!stats.Divergent || stats.Leapfrogs > 4) {
		t.learn(c)
	}
	if t.Iteration == frozen {
		c.StepSize = t.Steps.average()
		t.refit(c)
	}
	return stats, false
}

// learn adds the chain's position to the windows, and brings the metric up to date.
func (t *tuner) learn(c *Chain) {
	const fewest = 3
	t.Both.add(&c.At)
	t.Filling.add(&c.At)
	t.remember(&c.At)
	// A window that would leave too little for the next one runs to the end instead.
	if t.Filling.Count >= t.WindowLength && t.Iteration+t.WindowLength < t.mark(frozenShare) {
		t.refit(c)
		t.Both, t.Filling = t.Filling, newWindow(len(c.At.U))
		if t.Iteration > t.mark(earlyShare) {
			t.WindowLength = int(windowGrowth * float64(t.WindowLength))
		}
	} else if t.Both.Count >= fewest && c.Metric.rank() == 0 {
		if t.Both.scale(c.Metric.Scales); t.Both.Count == fewest {
			t.restartSteps(c)
		}
	}
}

func (t *tuner) remember(p *point) {
	if t.Settings.Diagonal {
		return
	}
	var latest point
	if excess := len(t.History) + 1 - min(t.Both.Count, historyLength(len(p.U))); excess > 0 {
		latest, t.History = t.History[0], slices.Delete(t.History, 0, excess)
	} else {
		latest = newPoint(len(p.U))
	}
	latest.copyFrom(p)
	t.History = append(t.History, latest)
}

// refit sets the whole metric.
func (t *tuner) refit(c *Chain) {
	wasDiagonal := c.Metric.rank() == 0
	t.Both.scale(c.Metric.Scales)
	typical, directions := findDirections(t.History, c.Metric.Scales)
	vec.Affine(c.Metric.Scales, c.Metric.Scales, math.Sqrt(typical), 0)
	c.Metric.setDirections(directions)
	if wasDiagonal != (c.Metric.rank() == 0) {
		t.restartSteps(c)
	}
}

func (t *tuner) restartSteps(c *Chain) {
	c.StepSize = c.tree.roughStep(&c.At, c.StepSize)
	t.Steps = stepSearch{Centre: math.Log(2 * c.StepSize), Average: math.Log(c.StepSize)}
}
