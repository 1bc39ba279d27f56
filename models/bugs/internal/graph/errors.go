package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// when gives the counters of the relation that is being worked out, as in " when i = 3".
func (b *builder) when() string {
	if len(b.open) == 0 || b.layingOut > 0 {
		return ""
	}
	r := b.relations[b.open[len(b.open)-1]]
	var settings []string
	for depth, value := range b.scope(r) {
		settings = append(settings, fmt.Sprintf("%s = %d", r.statement.loops[depth].Counter, value))
	}
	if settings == nil {
		return ""
	}
	return " when " + Some(settings)
}

func (b *builder) undefined(v *Variable, where syntax.Expr) *syntax.Error {
	names := slices.Sorted(maps.Keys(b.data))
	for _, s := range b.statements {
		names = append(names, s.target.variable.Name)
		if slices.ContainsFunc(s.loops, func(l *loop) bool { return l.Counter == v.Name }) {
			return b.file.Errorf(where.At(), "%s is used outside the loop that it counts", v.Name).Advise("Move the statement into the loop, or check where the loop's braces close.")
		}
	}
	return b.file.Errorf(where.At(), "%s is neither in the data nor defined in the model", v.Name).
		Advise("%s", suggest(v.Name, names, "Give it with --data, or define it with ~ or <-."))
}

func (b *builder) missing(f *formula, offset int) *syntax.Error {
	v := f.variable
	if v.data == nil {
		return b.file.Errorf(f.source.At(), "%s is needed%s, but is never defined", v.Element(offset), b.when()).
			Advise("Check that the loops that define %s cover it.", v.Name)
	}
	return b.file.Errorf(f.source.At(), "%s is missing: row %d of %s has no value in the data, and the model gives it no distribution", v.Element(offset), offset%v.Dims[0]+1, v.Name).
		Advise("Fill it in, drop that row, or give %s a prior with ~ so that it is imputed.", v.Name)
}

func (b *builder) twice(v *Variable, offset int, first, second *statement) *syntax.Error {
	at := second.target.source.At()
	if first == second {
		return b.file.Errorf(at, "%s is defined more than once by this statement", v.Element(offset)).
			Advise("Index it by the counter of every loop around it, or move it out of the loop.")
	}
	return b.file.Errorf(at, "%s is defined twice, here and on line %d", v.Element(offset), b.file.Line(first.target.source.At())).
		Advise("Each element has one definition. To observe a function of the data, compute it in a data block.")
}

func (b *builder) cycle(index int32) *syntax.Error {
	const most = 8
	var names []string
	path := b.open[slices.Index(b.open, index):]
	for _, i := range append(slices.Clone(path[:min(len(path), most)]), index) {
		r := b.relations[i]
		offsets, _ := b.targets(nil, r.statement.target, b.scope(r))
		names = append(names, r.statement.target.variable.span(offsets[0], offsets[len(offsets)-1]))
	}
	if len(path) > most {
		names = slices.Insert(names, most, "...")
	}
	return b.file.Errorf(b.relations[index].statement.target.source.At(), "%s depends on itself, in the cycle %s", names[0], strings.Join(names, " <- ")).
		Advise("A model states relations and cannot update a variable. Give each new value a name or an index of its own.")
}

func (b *builder) outOfRange(f *formula, k, index int) *syntax.Error {
	v, advice := f.variable, "Check the range of the loop against the size of the array."
	if index < 1 {
		advice = "Indices start at 1."
	}
	return b.file.Errorf(f.args[k].source.At(), "the index %s of %s is %d%s, outside the range 1 to %d", f.args[k].source, v.Name, index, b.when(), v.Dims[k]).Advise("%s", advice)
}

func (b *builder) checkRank(f *formula, rank int) {
	if len(f.args) != rank {
		panic(b.file.Errorf(f.source.At(), "%s has %d indices here, but %d elsewhere or in the data", f.variable.Name, len(f.args), rank).
			Advise("Give it one index for each dimension. An empty index takes a whole dimension."))
	}
}

func (b *builder) mismatch(s *statement, offsets, left, right []int) *syntax.Error {
	name := s.target.variable.span(offsets[0], offsets[len(offsets)-1])
	return b.file.Errorf(s.target.source.At(), "%s is %s, but the right-hand side is %s", name, dist.Describe(left), dist.Describe(right)).
		Advise("Check the indices on both sides. A distribution of one number needs a loop over the elements.")
}

// otherDistribution says what to write in place of a distribution that there is not.
func otherDistribution(name string) string {
	switch name {
	case "dcauchy":
		return "Write dt(mu, tau, 1)."
	case "dinvgamma", "dinvwish":
		return "Give the inverse, which is a precision, a dgamma or dwish prior."
	case "dgeom":
		return "Write dnegbin(p, 1)."
	case "car.normal", "car.proper", "dcar_normal":
		return "The JAGS dialect has no spatial distributions. Build the precision matrix, and use dmnorm."
	}
	return suggest(name, dist.Names(), "Check its name.")
}

func disagreement(given []int) string {
	if given == nil {
		return "each must be at least 1"
	}
	return fmt.Sprintf("the data have %v", given)
}

// Some lists names in prose, leaving out all but the first few.
func Some(names []string) string {
	const most = 8
	switch last := len(names) - 1; {
	case last > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	case last > 0:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// suggest returns advice, led by the name that is most like a wrong one if any is close.
func suggest(wrong string, names []string, advice string) string {
	best, least := "", min((len(wrong)+1)/3, 2)+1
	for _, name := range names {
		if len(name) <= 64 && len(wrong) <= 64 {
			if d := distance(strings.ToLower(wrong), strings.ToLower(name)); d < least {
				best, least = name, d
			}
		}
	}
	if best == "" {
		return advice
	}
	return "Did you mean " + best + "? " + advice
}

// distance counts the letters to add, drop or change to turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
