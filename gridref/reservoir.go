package gridref

// A reservoir keeps a bounded set of weighted nodes that stands for a whole grid. While
// there is room it keeps them all. After that it keeps heavy nodes as they are, and
// of the light ones takes one each time their masses add up to a step.
type reservoir struct {
	capacity int
	nodes    []node
	// owed is the mass of the light nodes passed over since one was last kept, less half a step.
	step, owed float64
}

type node struct {
	flat int64
	mass float64
}

func (r *reservoir) offer(flat int64, mass float64) {
	if mass <= r.step {
		if r.owed += mass; r.owed <= r.step/2 {
			return
		}
		r.owed, mass = r.owed-r.step, r.step
	}
	if r.nodes = append(r.nodes, node{flat, mass}); len(r.nodes) > r.capacity {
		r.thin(r.capacity * 2 / 3)
	}
}

// thin lengthens the step until at most some number of nodes are left.
func (r *reservoir) thin(most int) {
	if len(r.nodes) <= most {
		return
	}
	// The step shares what is left among the light nodes once each heavy one has its place.
	step := 0.0
	for _, n := range r.nodes {
		step += n.mass / float64(most-1)
	}
	for range 3 {
		light, places := 0.0, most-1
		for _, n := range r.nodes {
			if n.mass > step {
				places--
			} else {
				light += n.mass
			}
		}
		step = light / float64(max(places, 1))
	}
	offered, owed := r.nodes, r.owed
	r.nodes, r.step, r.owed = r.nodes[:0], step, 0
	r.capacity += len(offered)
	for _, n := range offered {
		r.offer(n.flat, n.mass)
	}
	r.capacity, r.owed = r.capacity-len(offered), r.owed+owed
}

func (r *reservoir) scale(factor float64) {
	r.step, r.owed = factor*r.step, factor*r.owed
	for k := range r.nodes {
		r.nodes[k].mass *= factor
	}
}
