package start

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
)

// A repairer lowers the number of impossible nodes by local search, much as WalkSAT does that of false clauses.
type repairer struct {
	*search
	walker *expr.Walker
	// readers lists the stochastic nodes that have each expression among their terms.
	readers map[expr.ID][]*graph.Node
	broken  map[*graph.Node]bool
	// queue holds every broken node, and perhaps some that no longer are.
	queue []*graph.Node
	work  int
}

func (s *search) repair() error {
	nodes := slices.Concat(s.Latent, s.Observed)
	r := &repairer{search: s, walker: s.Expr.NewWalker(), readers: map[expr.ID][]*graph.Node{}, broken: map[*graph.Node]bool{}}
	for _, n := range nodes {
		r.mark(n, s.impossible(n))
	}
	if len(r.queue) == 0 {
		return nil
	}
	var read []expr.ID
	for _, n := range nodes {
		for _, id := range expr.Nodes(n.Terms) {
			r.readers[id], read = append(r.readers[id], n), append(read, id)
		}
	}
	r.walker.Confine(r.walker.Reach(read, s.Expr.Args))
	first, before := slices.Clone(r.queue), slices.Clone(s.values.Of)
	// The search goes on for as long as it keeps doing better than ever.
	patience, fewest := 2_000_000+20*s.Expr.Len(), len(r.broken)
	for len(r.broken) > 0 && r.work < patience {
		if r.step(); len(r.broken) < fewest {
			fewest, r.work = len(r.broken), 0
		}
	}
	if len(r.broken) == 0 {
		return nil
	}
	copy(s.values.Of, before)
	culprit := first[max(0, slices.IndexFunc(first, func(n *graph.Node) bool { return r.broken[n] }))]
	advice := "No values of the unobserved nodes were found that allow it. Check the data and the parameters, or give initial values with --inits."
	if len(s.given) > 0 {
		advice = "Check the data and the initial values. Initial values are optional."
	}
	return s.Impossible(culprit, s.read(culprit)).Advise("%s", advice)
}

func (s *search) impossible(n *graph.Node) bool { return !(s.density(n) > math.Inf(-1)) }

func (r *repairer) mark(n *graph.Node, broken bool) {
	if !broken {
		delete(r.broken, n)
	} else if !r.broken[n] {
		r.broken[n], r.queue = true, append(r.queue, n)
	}
}

// step tries another value for one of the nodes that a broken one depends on.
func (r *repairer) step() {
	const overhead, daring = 20, 0.002
	k, last := r.rng.IntN(len(r.queue)), len(r.queue)-1
	broken := r.queue[k]
	if !r.broken[broken] {
		r.queue[k], r.queue = r.queue[last], r.queue[:last]
		return
	}
	ancestors := r.walker.Ancestors(broken.Terms)
	r.work += overhead + len(ancestors)
	inputs := slices.DeleteFunc(ancestors, func(id expr.ID) bool { _, given := r.given[id]; return given || r.Owner(id) == nil })
	// A discrete node is the likelier cause, and the cheaper to change.
	if discrete := slices.DeleteFunc(slices.Clone(inputs), func(id expr.ID) bool { return !r.Owner(id).Law.Discrete }); len(discrete) > 0 && r.rng.IntN(50) > 0 {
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

	verdicts, worse := map[*graph.Node]bool{}, 0
	var affected []*graph.Node
	for _, id := range changed {
		for _, reader := range r.readers[id] {
			if _, seen := verdicts[reader]; !seen {
				verdicts[reader], affected = r.impossible(reader), append(affected, reader)
				worse += count(verdicts[reader]) - count(r.broken[reader])
			}
		}
	}
	r.work += len(changed) + len(affected)
	// A continuous node that could wander would end up anywhere, so it moves only to mend something.
	if mended := !verdicts[broken]; worse < 0 || worse == 0 && (mended || n.Law.Discrete && !verdicts[n] && r.rng.IntN(4) == 0) || mended && n.Law.Discrete && r.rng.Float64() < daring {
		for _, reader := range affected {
			r.mark(reader, verdicts[reader])
		}
		return
	}
	n.Store(r.values, old)
	r.values.Update(changed)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// propose returns another value for a node, in which one input has changed if it can do so alone.
func (r *repairer) propose(n *graph.Node, input expr.ID, broken *graph.Node) []float64 {
	numbers := slices.Clone(r.read(n))
	k := slices.Index(n.Value(), input.Term())
	lower, upper := n.Range()
	// Steps are of every size, but mostly small.
	stride := r.rng.NormFloat64() * math.Exp(math.Min(r.rng.ExpFloat64()*2, 16))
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
