package target

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// local is what a state needs to change one coordinate at the cost of only the nodes that depend on it.
type local struct {
	values  *expr.Values
	walker  *expr.Walker
	weights []float64
	// blankets holds those that have been found, while they fit in room.
	blankets []*blanket
	room     int
	// current is the blanket of the coordinate in focus.
	current *blanket
	focus   int
	// before holds the values that it had then.
	before []float64
}

// A blanket is the nodes that depend on a coordinate, and the terms of the density among them.
type blanket struct {
	nodes []expr.ID
	terms []expr.Term
}

// BeginLocal readies the state for calls of Focus and Along. Nothing else may change U until the last of them.
func (s *State) BeginLocal() {
	const mostRemembered = 1 << 23
	if s.local == nil {
		l := &local{
			values: s.graph.NewValues(), walker: s.graph.NewWalker(), weights: make([]float64, s.graph.Len()),
			blankets: make([]*blanket, len(s.U)), room: mostRemembered,
		}
		terms := slices.Concat(s.density...)
		l.walker.Confine(l.walker.Ancestors(terms))
		for _, t := range terms {
			l.weights[t.Node] += t.Scale
		}
		s.local = l
	}
	s.forward()
	s.steady = false
	s.eval.Export(s.local.values)
}

// Focus chooses the coordinate for Along, and returns what Along would at its present value.
func (s *State) Focus(k int) float64 {
	l := s.local
	if l.focus, l.current = k, l.blankets[k]; l.current == nil {
		l.current = &blanket{nodes: slices.Clip(l.walker.Descendants(s.Coordinates[k].input))}
		for _, id := range l.current.nodes {
			if l.weights[id] != 0 {
				l.current.terms = append(l.current.terms, expr.Term{Node: id, Scale: l.weights[id]})
			}
		}
		if l.room -= len(l.current.nodes); l.room > 0 {
			l.blankets[k] = l.current
		}
	}
	l.before = l.before[:0]
	for _, id := range l.current.nodes {
		l.before = append(l.before, l.values.Of[id])
	}
	return l.density()
}

// Undo puts the coordinate in focus back where it was.
func (s *State) Undo() {
	l := s.local
	for k, id := range l.current.nodes {
		l.values.Of[id] = l.before[k]
	}
	s.U[l.focus] = l.before[0]
}

// Along moves the coordinate in focus, and returns the part of the log density that depends on it.
func (s *State) Along(value float64) float64 {
	l := s.local
	s.U[l.focus], l.values.Of[s.Coordinates[l.focus].input] = value, value
	l.values.Update(l.current.nodes)
	return l.density()
}

func (l *local) density() (total float64) {
	for _, t := range l.current.terms {
		total += l.values.Term(t)
	}
	if !vec.Finite(total) {
		return math.Inf(-1)
	}
	return total
}
