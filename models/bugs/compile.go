// Package bugs runs models written in the JAGS dialect of the BUGS language.
package bugs

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/bugs/internal/data"
	"github.com/mcmc/mcmc/models/bugs/internal/density"
	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
	"github.com/mcmc/mcmc/models/bugs/internal/start"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
	"github.com/mcmc/mcmc/models/bugs/internal/tape"
	"github.com/mcmc/mcmc/models/bugs/internal/target"
)

// Input is what a model file is compiled with.
type Input struct {
	Data data.Set
	// Inits are sets of initial values, any of which may be partial.
	Inits []data.Set
	// Monitors name what to report, as in "beta" or "y[1:3,2]". The default is every unobserved stochastic node.
	Monitors []string
	// Progress, unless nil, is told now and then how many relations a long compilation has done.
	Progress func(relations int)
}

// compiled is the part of a [Model] that its clones share. Nothing changes it after Compile.
type compiled struct {
	file      *syntax.File
	input     Input
	posterior *graph.Posterior
	params    []models.Param
	// ranges has the bounds of each coordinate.
	ranges []span
	// simplexes has the first coordinate and the length of each simplex.
	simplexes [][2]int
	// tape has two sums: the log prior and the log likelihood. Many runs never need it.
	tape   func() *tape.Tape
	target *target.Target
	inits  []start.Given
	notes  []string
	report *report
}

// vast bounds a whole number that has no bound, since the contract wants one.
const vast = 1 << 50

type span struct {
	lower, upper float64
	whole        bool
}

// Compile unrolls a model over its data. It fails if it finds no point of positive density.
func Compile(file *syntax.File, in Input) (*Model, error) {
	g, err := graph.Build(file, in.Data, in.Progress)
	if err != nil {
		return nil, err
	}
	c := &compiled{file: file, input: in, posterior: g.Posterior(), notes: g.Notes}
	if c.report, err = newReport(c.posterior, in.Monitors); err != nil {
		return nil, err
	}
	for _, set := range in.Inits {
		if err := c.readInits(set); err != nil {
			return nil, err
		}
	}
	if len(c.inits) == 0 {
		c.inits = []start.Given{nil}
	}
	values := g.Expr.NewValues()
	for _, given := range c.inits {
		if err := start.Find(c.posterior, given, values, rand.New(rand.NewPCG(0, 0))); err != nil {
			return nil, err
		}
	}
	if len(c.posterior.Latent) == 0 {
		return nil, file.Errorf(0, "the model has no unobserved stochastic node, so there is nothing to sample").Advise("Give each unknown a prior with ~, and leave it out of the data.")
	}
	c.describe()
	writer := density.NewWriter(g.Expr)
	prior, likelihood := joint(writer, c.posterior.Latent), joint(writer, c.posterior.Observed)
	c.tape = sync.OnceValue(func() *tape.Tape { return tape.New(g.Expr, c.posterior.Inputs, nil, prior, likelihood) })
	if !c.posterior.PriorOnly {
		c.target = target.New(c.posterior, g.Expr, writer, 1)
	}
	g.Expr.Seal()
	return &Model{compiled: c}, nil
}

func joint(w *density.Writer, nodes []*graph.Node) []expr.Term {
	sum := w.NewSum()
	for _, n := range nodes {
		sum.AddDensity(n, n.Terms, 1)
	}
	return sum.Terms()
}

// describe lists the latent nodes as parameters.
func (c *compiled) describe() {
	for _, n := range c.posterior.Latent {
		free := n.Free()
		lower, upper := n.Range()
		if n.Law.Domain == dist.Simplex && len(free) > 1 {
			c.simplexes = append(c.simplexes, [2]int{len(c.ranges), len(free)})
			c.params = append(c.params, models.Simplex(simplexName(n, free), len(free)))
			c.ranges = append(c.ranges, slices.Repeat([]span{{0, 1, false}}, len(free))...)
			continue
		}
		for _, k := range free {
			p := models.Bounded(n.Variable().Element(n.Offset(k)), lower, upper)
			switch {
			case n.Law.Discrete:
				p.Kind, p.Lower = models.KindInteger, max(lower, -vast)
				p.Upper = max(min(upper, vast), p.Lower+1)
			case n.Law.Domain == dist.PositiveDefinite && k%(int(math.Sqrt(float64(n.Law.Size)))+1) == 0:
				p.Lower = 0
			}
			c.params, c.ranges = append(c.params, p), append(c.ranges, span{p.Lower, min(p.Upper, upper), n.Law.Discrete})
		}
	}
}

// simplexName is the variable's own where that gives the elements their own names.
func simplexName(n *graph.Node, free []int) string {
	if v := n.Variable(); len(v.Dims) == 1 && n.Offset(0) == 0 && n.Offset(free[len(free)-1]) == len(free)-1 && len(free) == v.Size() {
		return v.Name
	}
	return n.String()
}

// readInits adds a set of initial values, and notes those that have no use.
func (c *compiled) readInits(set data.Set) error {
	given := start.Given{}
	var idle []string
	for _, name := range slices.Sorted(maps.Keys(set)) {
		array, v := set[name], c.posterior.Variable(name)
		if v == nil || v.Dims == nil {
			idle = append(idle, name)
			continue
		}
		if len(array.Values) != v.Size() || len(array.Dims) == len(v.Dims) && !slices.Equal(array.Dims, v.Dims) {
			return fmt.Errorf("%s: the initial value of %s has dimensions %v, but in the model it has %v; write NA for elements that need none", array.File, name, array.Dims, v.Dims)
		}
		unused := 0
		for _, x := range array.Values {
			if !math.IsNaN(x) {
				unused++
			}
		}
		for _, n := range v.Unobserved {
			for k, t := range n.Value() {
				if x := array.Values[n.Offset(k)]; !math.IsNaN(x) {
					if unused--; !t.Fixed() {
						given[t.Node] = x
					}
				}
			}
		}
		if unused > 0 {
			idle = append(idle, name)
		}
	}
	if c.inits = append(c.inits, given); len(idle) > 0 {
		note := fmt.Sprintf("only unobserved stochastic nodes take initial values, so some for %s are ignored", graph.Some(idle))
		if !slices.Contains(c.notes, note) {
			c.notes = append(c.notes, note)
		}
	}
	return nil
}
