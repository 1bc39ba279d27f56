package expr

import "slices"

// A Walker finds the nodes that are connected to others, in time proportional to what it finds.
type Walker struct {
	graph *Graph
	// seen holds the number of the last walk that reached each node.
	seen []int32
	walk int32
	// users lists the nodes that take each node as an argument, from starts[id] to starts[id+1].
	users  []ID
	starts []int32
}

// NewWalker returns a walker for g, which may go on growing.
func (g *Graph) NewWalker() *Walker { return &Walker{graph: g} }

// Reach returns, in order of evaluation, the given nodes and all that next leads to from them.
func (w *Walker) Reach(from []ID, next func(ID) []ID) []ID {
	w.seen = append(w.seen, make([]int32, w.graph.Len()-len(w.seen))...)
	w.walk++
	var found []ID
	visit := func(ids []ID) {
		for _, id := range ids {
			if w.seen[id] != w.walk {
				w.seen[id], found = w.walk, append(found, id)
			}
		}
	}
	visit(from)
	for done := 0; done < len(found); {
		visit(next(found[done]))
		done++
	}
	slices.Sort(found)
	return found
}

// Ancestors returns the nodes of terms and all that they depend on, in order of evaluation.
func (w *Walker) Ancestors(terms []Term) []ID { return w.Reach(Nodes(terms), w.graph.Args) }

// Nodes returns the nodes of those terms that are not constants.
func Nodes(terms []Term) []ID {
	ids := make([]ID, 0, len(terms))
	for _, t := range terms {
		if !t.Fixed() {
			ids = append(ids, t.Node)
		}
	}
	return ids
}

// Confine sets the nodes among which Descendants looks.
func (w *Walker) Confine(among []ID) {
	w.starts = make([]int32, w.graph.Len()+2)
	for _, id := range among {
		for _, a := range w.graph.Args(id) {
			w.starts[a+2]++
		}
	}
	for k := 1; k < len(w.starts); k++ {
		w.starts[k] += w.starts[k-1]
	}
	w.users = make([]ID, w.starts[len(w.starts)-1])
	for _, id := range among {
		for _, a := range w.graph.Args(id) {
			w.users[w.starts[a+1]] = id
			w.starts[a+1]++
		}
	}
}

// Descendants returns the given nodes and all that depend on them, in order of evaluation.
func (w *Walker) Descendants(from ...ID) []ID {
	return w.Reach(from, func(id ID) []ID { return w.users[w.starts[id]:w.starts[id+1]] })
}

// A Rewriter rebuilds expressions with some of their inputs replaced, and simplifies them anew.
type Rewriter struct {
	graph   *Graph
	only    Traits
	replace func(input ID) Term
	// done holds the pass in which each node was last rewritten, and changed what it became if not itself.
	done    []int32
	pass    int32
	changed map[ID]Term
	stack   []Term
}

// NewRewriter returns a rewriter that asks replace, once in a pass, about each input that has the given traits.
func (g *Graph) NewRewriter(only Traits, replace func(input ID) Term) *Rewriter {
	return &Rewriter{graph: g, only: only, replace: replace, done: make([]int32, g.Len()), pass: 1, changed: map[ID]Term{}}
}

// Forget starts a new pass.
func (r *Rewriter) Forget() {
	r.pass++
	if len(r.changed) > 256 {
		r.changed = map[ID]Term{}
	}
	clear(r.changed)
}

// Terms appends the rewritten terms to dst.
func (r *Rewriter) Terms(dst, terms []Term) []Term {
	for _, t := range terms {
		dst = append(dst, r.Term(t))
	}
	return dst
}

// Term returns t rewritten.
func (r *Rewriter) Term(t Term) Term {
	id := t.Node
	if int(id) >= len(r.done) {
		r.done = append(r.done, make([]int32, r.graph.Len()-len(r.done))...)
	}
	if r.graph.nodes[id].traits&r.only == 0 {
		return t
	}
	if r.done[id] != r.pass {
		if now := r.rebuild(id); now != id.Term() {
			r.changed[id] = now
		}
		r.done[id] = r.pass
	}
	if now, ok := r.changed[id]; ok {
		return now.Times(t.Scale)
	}
	return t
}

func (r *Rewriter) rebuild(id ID) Term {
	g, mark := r.graph, len(r.stack)
	op, args := g.Op(id), g.Args(id)
	switch op {
	case Input:
		return r.replace(id)
	case Result:
		r.Term(args[0].Term())
		if now, ok := r.changed[id]; ok {
			return now
		}
		return id.Term()
	case Select:
		if index := r.Term(g.term(args[0])); index.Fixed() {
			if k := Choice(index.Scale, len(args)-1); k >= 0 {
				return r.Term(g.term(args[1+k]))
			}
		}
	}
	same := true
	for _, a := range args {
		now := r.Term(g.term(a))
		r.stack, same = append(r.stack, now), same && (now == g.term(a))
	}
	a := r.stack[mark:]
	if r.stack = r.stack[:mark]; same {
		return id.Term()
	}
	if op == Call {
		results := g.Call(nil, g.Callee(id), a...)
		for k, now := range results[1:] {
			r.changed[id+1+ID(k)] = now
		}
		return results[0]
	}
	return g.like(id, a)
}

// like returns the operation of a node applied to other arguments, which it may change.
func (g *Graph) like(id ID, a []Term) Term {
	switch g.Op(id) {
	case Linear:
		for k, c := range g.Coefs(id) {
			a[k] = a[k].Times(c)
		}
		return g.Sum(a...)
	case Mul:
		return g.Mul(a[0], a[1])
	case Div:
		return g.Div(a[0], a[1])
	case Pow:
		return g.Pow(a[0], a[1])
	case Sqrt:
		return g.Sqrt(a[0])
	case Log:
		return g.Log(a[0])
	case Select:
		return g.Select(a[0], a[1:])
	}
	return g.apply(g.Op(id), g.nodes[id].traits&Probability, a...)
}
