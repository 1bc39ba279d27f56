package gridref

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/parallel"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
)

// An integrand is a model with its likelihood raised to a power.
type integrand struct {
	model models.Model
	power float64
	// order lists the coordinates from the outermost loop to the innermost.
	order []int
	// cost is the work of one node, counted in observations.
	cost float64
	// points is the most nodes to keep as weighted points.
	points int
}

// fewestPoints serve a pass that no criteria are computed from.
const fewestPoints = 1 << 12

func newIntegrand(model models.Model, power float64) integrand {
	const overhead = 50
	f := integrand{model: model, power: power, cost: overhead}
	if data, ok := model.(models.Pointwise); ok {
		f.cost += float64(data.Observations())
	}
	// The points cost an evaluation each whenever they are used, so a dear model keeps fewer. WBIC uses none.
	const pointWork, mostPoints = 6e7, 1 << 19
	if f.points = fewestPoints; power == 1 {
		f.points = int(min(max(pointWork/f.cost, fewestPoints), mostPoints))
	}
	if incremental, ok := model.(models.Incremental); ok {
		f.order = incremental.CostOrder()
	} else {
		for i := range models.Dimension(model.Params()) {
			f.order = append(f.order, i)
		}
	}
	return f
}

// A ruler evaluates an integrand along lines, for one goroutine.
type ruler struct {
	integrand
	x []float64
	// masses and likelihoods hold the logs of both for the last line.
	masses, likelihoods []float64
}

func (f integrand) newRuler() *ruler {
	f.model = models.Private(f.model)
	return &ruler{integrand: f, x: make([]float64, len(f.order))}
}

// measure evaluates the line through r.x on which coordinate i takes some values, with some log weights.
func (r *ruler) measure(i int, values, logWeights []float64, logWeight float64) error {
	r.masses = slices.Grow(r.masses[:0], len(values))[:len(values)]
	r.likelihoods = slices.Grow(r.likelihoods[:0], len(values))[:len(values)]
	if incremental, ok := r.model.(models.Incremental); ok {
		incremental.LogDensityAlong(r.masses, r.likelihoods, r.x, i, values)
	} else {
		for k, value := range values {
			r.x[i] = value
			r.masses[k], r.likelihoods[k] = r.model.LogDensity(r.x)
		}
	}
	for k, prior := range r.masses {
		switch mass := prior + r.power*r.likelihoods[k] + logWeights[k] + logWeight; {
		case mass >= -math.MaxFloat64 && mass <= math.MaxFloat64:
			r.masses[k] = mass
		case math.IsInf(prior, -1) || math.IsInf(mass, -1):
			r.masses[k], r.likelihoods[k] = math.Inf(-1), 0
		default:
			r.x[i] = values[k]
			return fmt.Errorf("at %s the log prior is %g and the log likelihood %g; a model must give numbers or -Inf",
				models.FormatPoint(r.model.Params(), r.x), prior, r.likelihoods[k])
		}
	}
	return nil
}

// A line is a run of nodes that differ only in the innermost coordinate.
type line struct {
	// nodes holds the first one's place on each axis, and flat its place in the whole grid.
	nodes []int
	flat  int64
	// masses holds the log of each node's mass, which a collector may overwrite.
	masses, likelihoods []float64
}

// A collector takes in the lines of one shard of a grid.
type collector interface {
	collect(*line)
}

const mostShards = 32

// sweep passes each shard of a grid through a collector of its own, and returns them in order.
func sweep[C collector](ctx context.Context, f integrand, axes []axis, newCollector func() C) ([]C, error) {
	size := int64(1)
	for _, a := range axes {
		size *= int64(len(a.x))
	}
	// The cut depends only on the work, so that sums do not depend on the number of cores.
	const leastWork = 3e5
	shards := min(int64(min(float64(size)*f.cost/leastWork, mostShards-1))+1, size)
	collectors := make([]C, shards)
	err := f.inParallel(int(shards), func(shard int) error {
		collectors[shard] = newCollector()
		return f.newRuler().walk(ctx, axes, size*int64(shard)/shards, size*int64(shard+1)/shards, collectors[shard])
	})
	return collectors, err
}

// inParallel runs some tasks on as many cores as the model allows, and turns a model's panic into an error.
func (f integrand) inParallel(tasks int, run func(task int) error) error {
	return parallel.Each(models.Workers(f.model), tasks, func(task int) (err error) {
		defer parallel.Recover(&err)
		return run(task)
	})
}

// walk visits the nodes from one place in the grid up to another.
func (r *ruler) walk(ctx context.Context, axes []axis, from, to int64, c collector) error {
	const longestLine = 256
	inner, outer := r.order[len(r.order)-1], r.order[:len(r.order)-1]
	l := &line{nodes: make([]int, len(axes)), flat: from}
	r.locate(l.nodes, axes, from)
	for l.flat < to {
		logWeight := 0.0
		for _, i := range outer {
			r.x[i] = axes[i].x[l.nodes[i]]
			logWeight += axes[i].logWeights[l.nodes[i]]
		}
		first := l.nodes[inner]
		length := int(min(int64(len(axes[inner].x)-first), longestLine, to-l.flat))
		if err := r.measure(inner, axes[inner].x[first:][:length], axes[inner].logWeights[first:], logWeight); err != nil {
			return err
		}
		l.masses, l.likelihoods = r.masses, r.likelihoods
		c.collect(l)

		l.flat += int64(length)
		l.nodes[inner] += length
		for k := len(r.order) - 1; k > 0 && l.nodes[r.order[k]] == len(axes[r.order[k]].x); k-- {
			l.nodes[r.order[k]] = 0
			l.nodes[r.order[k-1]]++
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// locate sets nodes to the place on each axis of one node of the whole grid.
func (f integrand) locate(nodes []int, axes []axis, flat int64) {
	for _, i := range slices.Backward(f.order) {
		n := int64(len(axes[i].x))
		nodes[i], flat = int(flat%n), flat/n
	}
}

// scaleBy multiplies a in place.
func scaleBy(a []float64, factor float64) { vec.Affine(a, a, factor, 0) }
