package start

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

// A repairer makes impossible nodes possible by local search, much as WalkSAT does false clauses true.
type repairer struct {
	*search
	walker *expr.Walker
	// readers lists the stochastic nodes that have each expression among their terms.
	readers map[expr.ID][]*graph.Node
	// broken holds the harm of each impossible node.
	broken map[*graph.Node]float64
	// queue holds every broken node, and perhaps some that no longer are.
	queue []*graph.Node
	// work and steps count from the last time that fewer nodes were broken than ever.
	work, steps int
}

func (s *search) repair() error {
	const rounds = 8
	nodes := slices.Concat(s.Latent, s.Observed)
	first := slices.DeleteFunc(slices.Clone(nodes), func(n *graph.Node) bool { return s.harm(n) == 0 })
	if len(first) == 0 {
		return nil
	}
	r := &repairer{search: s, walker: s.Expr.NewWalker(), readers: map[expr.ID][]*graph.Node{}}
	var read []expr.ID
	for _, n := range nodes {
		for _, id := range expr.Nodes(n.Terms) {
			r.readers[id], read = append(r.readers[id], n), append(read, id)
		}
	}
	r.walker.Confine(r.walker.Reach(read, s.Expr.Args))
	before := slices.Clone(s.values.Of)
	// A small model can afford to begin again elsewhere.
	for spent := 0; spent < rounds*roundWork; s.scatter(1) {
		if spent += r.round(nodes); len(r.broken) == 0 {
			return nil
		}
	}
	copy(s.values.Of, before)
	culprit := first[max(0, slices.IndexFunc(first, func(n *graph.Node) bool { return r.broken[n] > 0 }))]
	advice := "No values of the unobserved nodes were found that allow it. Check the data and the parameters, or give initial values with --inits."
	if len(s.given) > 0 {
		advice = "Check the data and the initial values. Initial values are optional."
	}
	return s.Impossible(culprit, s.read(culprit)).Advise("%s", advice)
}

// roundWork is the least number of evaluations without progress that ends a round.
const roundWork = 500_000

// round searches for as long as it keeps doing better than ever, and returns its patience.
func (r *repairer) round(nodes []*graph.Node) (patience int) {
	r.broken, r.queue, r.work, r.steps = map[*graph.Node]float64{}, nil, 0, 0
	for _, n := range nodes {
		r.mark(n, r.harm(n))
	}
	patience = roundWork + 50*r.Expr.Len()
	for fewest := len(r.broken); len(r.broken) > 0 && r.work < patience; r.steps++ {
		if r.step(); len(r.broken) < fewest {
			fewest, r.work, r.steps = len(r.broken), 0, 0
		}
	}
	return patience
}

// harm is zero for a possible node. For another it is at least one, and grows with the
// distance of the value from the support, which shows the search which way to go.
func (s *search) harm(n *graph.Node) float64 {
	if s.density(n) > math.Inf(-1) {
		return 0
	}
	return 1 + math.Log1p(gap(n, s.numbers))
}

// gap returns how far a value lies outside its bounds, or zero if that is not known.
func gap(n *graph.Node, numbers []float64) float64 {
	lower, upper := n.Support(numbers)
	if d := max(lower-numbers[0], numbers[0]-upper); d > 0 && d < math.Inf(1) {
		return d
	}
	return 0
}

func (r *repairer) mark(n *graph.Node, harm float64) {
	if harm == 0 {
		delete(r.broken, n)
		return
	}
	if r.broken[n] == 0 {
		r.queue = append(r.queue, n)
	}
	r.broken[n] = harm
}

// step tries another value for one of the nodes that a broken one depends on.
func (r *repairer) step() {
	const overhead, daring, noise = 20, 0.002, 1e-12
	k, last := r.rng.IntN(len(r.queue)), len(r.queue)-1
	broken := r.queue[k]
	if r.broken[broken] == 0 {
		r.queue[k], r.queue = r.queue[last], r.queue[:last]
		return
	}
	ancestors := r.walker.Ancestors(broken.Terms)
	r.work += overhead + len(ancestors)
	inputs := slices.DeleteFunc(ancestors, func(id expr.ID) bool { _, given := r.given[id]; return given || r.Owner(id) == nil })
	// A discrete node is the likelier cause of a discrete one's trouble, and the cheaper to change.
	if discrete := slices.DeleteFunc(slices.Clone(inputs), func(id expr.ID) bool { return !r.Owner(id).Law.Discrete }); len(discrete) > 0 && broken.Law.Discrete && r.rng.IntN(50) > 0 {
		inputs = discrete
	}
	if len(inputs) == 0 {
		return
	}
	input := inputs[r.rng.IntN(len(inputs))]
	n := r.Owner(input)
	old, changed := slices.Clone(r.read(n)), r.walker.Descendants(expr.Nodes(n.Value())...)
	n.Store(r.values, r.propose(n, input, broken))
	r.values.Update(changed)

	harms, worse := map[*graph.Node]float64{}, 0.0
	var affected []*graph.Node
	for _, id := range changed {
		for _, reader := range r.readers[id] {
			if _, seen := harms[reader]; !seen {
				harms[reader], affected = r.harm(reader), append(affected, reader)
				worse += harms[reader] - r.broken[reader]
			}
		}
	}
	r.work += len(changed) + len(affected)
	// A continuous node that could wander would end up anywhere, so it moves only to mend something.
	mended := harms[broken] == 0
	wanders := n.Law.Discrete && harms[n] == 0 && r.rng.IntN(4) == 0
	if worse < -noise || worse <= noise && (mended || wanders) || mended && n.Law.Discrete && r.rng.Float64() < daring {
		for _, reader := range affected {
			r.mark(reader, harms[reader])
		}
		return
	}
	n.Store(r.values, old)
	r.values.Update(changed)
}

// propose returns another value for a node, in which one input has changed if it can do so alone.
func (r *repairer) propose(n *graph.Node, input expr.ID, broken *graph.Node) []float64 {
	numbers := slices.Clone(r.read(n))
	k := slices.Index(n.Value(), input.Term())
	lower, upper := n.Range()
	// Steps are mostly small. A chain that starts far too high may never come down, so they
	// reach beyond the gap only as the search runs out of progress.
	reach := 2 + gap(broken, r.read(broken)) + math.Pow(float64(r.steps)/float64(500*len(r.broken)), 3)
	stride := r.rng.NormFloat64() * min(math.Exp(2*r.rng.ExpFloat64()), reach)
	switch choice := r.rng.IntN(4); {
	case choice == 0 || n.Law.Domain != dist.Interval || math.IsNaN(numbers[k]):
		r.choose(n, numbers, 1)
		for j, t := range n.Value() {
			if x, ok := r.given[t.Node]; ok {
				numbers[j] = x
			}
		}
	case choice == 1 && (broken.Law.Name == "dsum" || broken.Law.Name == "sum"):
		all, size := r.read(broken), broken.Law.Size
		element := max(0, slices.Index(broken.Parents(), input.Term())) % size
		numbers[k] += all[element]
		for i := size + element; i < len(all); i += size {
			numbers[k] -= all[i]
		}
	case n.Law.Discrete && upper-lower < 32:
		numbers[k] = lower + float64(r.rng.IntN(int(upper-lower)+1))
	case n.Law.Discrete:
		numbers[k] = min(max(numbers[k]+math.Round(stride), lower), upper)
	default:
		b := r.interval(n, numbers)
		if b != (interval{math.Inf(-1), math.Inf(1)}) {
			stride = r.rng.NormFloat64() * 3
		}
		if x := b.bound(b.free(numbers[k]) + stride); x > b.lower && x < b.upper {
			numbers[k] = x
		}
	}
	return numbers
}
