package graph

import (
	"math"
	"slices"

	"github.com/mcmc/mcmc/models/bugs/internal/dist"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// layOut settles a variable's dimensions, and which relation defines each element.
func (b *builder) layOut(v *Variable, where syntax.Expr) {
	switch v.progress {
	case finished:
		return
	case underWay:
		if v.Dims != nil && v.data != nil {
			return
		}
		panic(b.file.Errorf(where.At(), "the size of %s depends on %[1]s itself", v.Name).
			Advise("Write out the ranges of the indices where it is defined, or declare it before the model, as in: var %s[3];", v.Name))
	}
	v.progress = underWay
	b.layingOut++
	b.measure(v, where)
	var own []int32
	for _, s := range v.definitions {
		b.turns(s, nil, new(int), nil)
		b.turns(s, nil, new(int), func(scope []int32) {
			own = append(own, int32(len(b.relations)))
			b.relations = append(b.relations, relation{statement: s, counters: int32(len(b.counters))})
			b.counters = append(b.counters, scope...)
		})
	}
	if v.Dims == nil {
		b.infer(v, own)
	}
	if len(own) > 0 {
		b.claim(v, own)
	}
	b.layingOut--
	v.progress = finished
}

// measure takes a variable's dimensions from its declaration or its data, if it has either.
func (b *builder) measure(v *Variable, where syntax.Expr) {
	given, ok := b.data[v.Name]
	if !ok && len(v.definitions) == 0 {
		panic(b.undefined(v, where))
	}
	if d := v.declaration; d != nil {
		dims := []int{1}
		if len(d.Dims) > 0 {
			dims = nil
		}
		for _, e := range d.Dims {
			dims = append(dims, b.whole(b.formula(e, nil), nil, "a dimension"))
		}
		if slices.Min(dims) < 1 || ok && !slices.Equal(squeeze(dims), squeeze(given.Dims)) {
			panic(b.file.Errorf(d.At(), "%s is declared with dimensions %v, but %s", v.Name, dims, disagreement(given.Dims)).Advise("Correct the declaration, or remove it."))
		}
		b.checkSize(dims, d.Pos, v)
		given.Dims = dims
	}
	v.Dims, v.data = given.Dims, given.Values
}

func (b *builder) checkSize(dims []int, at syntax.Pos, v *Variable) {
	size := 1.0
	for _, n := range dims {
		size *= float64(n)
	}
	if size+float64(b.elements) > MaxElements {
		panic(b.file.Errorf(at, "%s would have %g elements, but a model's variables may have %d in all", v.Name, size, MaxElements).Advise("Check its indices."))
	}
}

// squeeze returns the shape of an array: its dimensions other than those of extent one.
func squeeze(dims []int) (shape []int) {
	for _, n := range dims {
		if n != 1 {
			shape = append(shape, n)
		}
	}
	return shape
}

// turns calls visit with each setting of a statement's counters. With no visit it only counts
// them, which takes no time in the innermost loop, so that too many are refused at once.
func (b *builder) turns(s *statement, scope []int32, count *int, visit func(scope []int32)) {
	if len(scope) == len(s.loops) {
		if visit != nil {
			visit(scope)
		}
		return
	}
	l := s.loops[len(scope)]
	var listed []int32
	var from, length int
	if l.over.kind == sequence {
		from, length = b.extent(l.over, scope)
	} else {
		mark := len(b.stack)
		b.eval(l.over, scope)
		for _, t := range b.stack[mark:] {
			listed = append(listed, int32(b.integer(t, l.over, "the range of a loop")))
		}
		b.stack, length = b.stack[:mark], len(listed)
	}
	if *count += length; visit == nil && *count+len(b.relations) > MaxRelations {
		panic(b.file.Errorf(l.Over.At(), "the loop over %s takes the model past %d statements once unrolled", l.Counter, MaxRelations).Advise("Check the ranges of the loops."))
	}
	if visit == nil && len(scope) == len(s.loops)-1 {
		return
	}
	scope = append(scope, 0)
	for k := range length {
		if scope[len(scope)-1] = int32(from + k); listed != nil {
			scope[len(scope)-1] = listed[k]
		}
		b.turns(s, scope, count, visit)
	}
}

// extent returns the first value and the length of a range.
func (b *builder) extent(f *formula, scope []int32) (from, length int) {
	from = b.whole(f.args[0], scope, "the start of a range")
	return from, max(0, b.whole(f.args[1], scope, "the end of a range")-from+1)
}

// whole returns the value of an expression that has to be one known whole number.
func (b *builder) whole(f *formula, scope []int32, role string) int {
	return b.integer(b.scalar(f, scope, role), f, role)
}

func (b *builder) integer(t expr.Term, f *formula, role string) int {
	const slack = 1e-8
	switch rounded := math.Round(t.Scale); {
	case !t.Fixed():
		panic(b.file.Errorf(f.source.At(), "%s is %s, so it cannot depend on an unobserved node", f.source, role).Advise("Give it in the data, or work it out from the data alone."))
	case math.Abs(rounded) > math.MaxInt32:
		panic(b.file.Errorf(f.source.At(), "%s is %g, which is too large for %s", f.source, t.Scale, role).Advise("A model may have up to %d statements once unrolled.", MaxRelations))
	case !(math.Abs(t.Scale-rounded) < slack):
		panic(b.file.Errorf(f.source.At(), "%s is %s, so it must be a whole number, but it is %g", f.source, role, t.Scale).Advise("Check the data, or apply round or trunc."))
	default:
		return int(rounded)
	}
}

// infer makes a variable just large enough for the relations that define it.
func (b *builder) infer(v *Variable, own []int32) {
	var dims []int
	// open holds, for a dimension with only empty indices, a relation whose right-hand side gives its extent.
	open := map[int]int32{}
	for _, index := range own {
		r := b.relations[index]
		target := r.statement.target
		if target.args == nil || len(target.args) == 1 && target.args[0] == nil && len(own) == 1 {
			if v.Dims = b.rightShape(r); v.Dims == nil {
				v.Dims = []int{1}
			} else if v.Size() == 0 {
				panic(b.file.Errorf(r.statement.value.source.At(), "%s is empty", r.statement.value.source).Advise("A variable must have at least one element."))
			}
			b.checkSize(v.Dims, target.source.At(), v)
			return
		}
		if dims == nil {
			dims = make([]int, len(target.args))
		}
		b.checkRank(target, len(dims))
		for k, arg := range target.args {
			if arg == nil {
				open[k] = index
				continue
			}
			mark := len(b.stack)
			b.eval(arg, b.scope(r))
			for _, t := range b.stack[mark:] {
				dims[k] = max(dims[k], 1, b.integer(t, arg, "an index on the left"))
			}
			b.stack = b.stack[:mark]
		}
	}
	for k := range dims {
		if index, ok := open[k]; ok && dims[k] == 0 {
			dims[k] = b.openExtent(b.relations[index], k)
		}
	}
	if v.Dims = dims; dims != nil {
		b.checkSize(dims, v.definitions[0].target.source.At(), v)
	}
}

// rightShape returns the shape of a relation's right-hand side.
func (b *builder) rightShape(r relation) (shape []int) {
	s, mark := r.statement, len(b.stack)
	// Most such relations define scalars, which is plain without evaluating what may lead back here.
	if s.stochastic && scalarLaw(s.value) || !s.stochastic && b.plainlyScalar(s.value) {
		return nil
	}
	if s.stochastic {
		shape = squeeze(b.law(s, b.scope(r)).Shape)
	} else {
		shape = b.eval(s.value, b.scope(r))
	}
	b.stack = b.stack[:mark]
	return shape
}

// scalarLaw reports whether a distribution gives a scalar, whatever the shapes of its parameters.
func scalarLaw(f *formula) bool {
	family, _ := dist.Lookup(f.name)
	d, err := family(make([][]int, len(f.args)))
	return err == nil && d.Info().Domain == dist.Interval && !slices.Contains([]string{"dmnorm", "dmnorm.vcov", "dmt", "dsum"}, f.name)
}

// plainlyScalar reports whether the form of an expression, and the dimensions of its variables, make it a scalar.
func (b *builder) plainlyScalar(f *formula) bool {
	switch {
	case f == nil || f.kind == sequence:
		return false
	case f.kind == reference && f.args == nil:
		if f.variable.progress == underWay {
			return true // a cycle, which is better reported once everything is laid out
		}
		b.enter(f)
		b.layOut(f.variable, f.source)
		b.depth--
		return f.variable.Size() == 1
	case f.kind == application && !elementwise(f.name):
		return slices.Contains([]string{"sum", "mean", "prod", "inprod", "sd", "max", "min", "length", "logdet"}, f.name)
	}
	return !slices.ContainsFunc(f.args, func(arg *formula) bool { return !b.plainlyScalar(arg) })
}

// openExtent returns the extent of an empty index on the left, from the shape on the right.
func (b *builder) openExtent(r relation, dimension int) int {
	shape, target := b.rightShape(r), r.statement.target
	for _, arg := range target.args[:dimension] {
		if len(shape) > 0 && (arg == nil || arg.kind == sequence) {
			shape = shape[1:]
		}
	}
	if len(shape) == 0 {
		return 1
	}
	return shape[0]
}

// claim gives each element to the relation that defines it.
func (b *builder) claim(v *Variable, own []int32) {
	b.elements += v.Size()
	owners := make([]int32, v.Size())
	var offsets []int
	for _, index := range own {
		r := b.relations[index]
		offsets, _ = b.targets(offsets[:0], r.statement.target, b.scope(r))
		for _, offset := range offsets {
			if owners[offset] != 0 {
				panic(b.twice(v, offset, b.relations[owners[offset]-1].statement, r.statement))
			}
			owners[offset] = index + 1
		}
	}
	v.owners, v.values = owners, make([]expr.Term, v.Size())
}

// targets appends the offsets of the elements on the left of a relation, and returns their shape.
func (b *builder) targets(offsets []int, target *formula, scope []int32) (_, shape []int) {
	mark := len(b.stack)
	var few [4]selector
	selectors, shape := b.selectors(few[:0], target, scope)
	offsets = append(offsets, 0)
	stride := 1
	for k, s := range selectors {
		before := len(offsets)
		for i := range s.count {
			position := s.from + i
			if s.listed {
				position = b.position(b.stack[s.from+i], target, k, "an index on the left")
			}
			if i > 0 {
				offsets = append(offsets, offsets[len(offsets)-before:]...)
			}
			// Each copy moves on from the one before it.
			latest := offsets[len(offsets)-before:]
			shift := position*stride - latest[0]/stride*stride
			for j := range latest {
				latest[j] += shift
			}
		}
		stride *= target.variable.Dims[k]
	}
	b.stack = b.stack[:mark]
	return offsets, shape
}
