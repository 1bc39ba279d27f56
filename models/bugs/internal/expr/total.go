package expr

// A Total gathers a sum of very many terms.
type Total struct {
	graph   *Graph
	weights []float64
}

// NewTotal returns an empty sum.
func (g *Graph) NewTotal() *Total { return &Total{graph: g} }

// Add adds terms to the sum.
func (s *Total) Add(terms ...Term) {
	s.weights = append(s.weights, make([]float64, s.graph.Len()-len(s.weights))...)
	for _, t := range terms {
		s.weights[t.Node] += t.Scale
	}
}

// Terms empties the sum and returns it with each node once, and with no sums among them.
// What is linear in the parameters is thereby reduced to its sufficient statistics.
func (s *Total) Terms() []Term {
	var terms []Term
	for id := ID(len(s.weights) - 1); id >= One; id-- {
		switch weight := s.weights[id]; {
		case weight == 0:
		case s.graph.Op(id) == Linear:
			coefs := s.graph.Coefs(id)
			for k, a := range s.graph.Args(id) {
				s.weights[a] += weight * coefs[k]
			}
		default:
			terms = append(terms, Term{id, weight})
		}
	}
	s.weights = nil
	return terms
}

// Nodes returns the nodes that have been added so far.
func (s *Total) Nodes() (ids []ID) {
	for id, weight := range s.weights {
		if weight != 0 {
			ids = append(ids, ID(id))
		}
	}
	return ids
}
