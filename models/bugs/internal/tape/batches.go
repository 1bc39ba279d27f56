package tape

import (
	"math"

	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models/bugs/internal/expr"
)

// rows locate a batch. In every backward pass, a row whose own derivative is zero is passed over:
// it may be an option that was not selected, whose value need not be finite.
type rows struct {
	first, count, arity int
	// args holds the slots of the arguments, row after row.
	args []int32
}

func (r *rows) of(array []float64) []float64 { return array[r.first:][:r.count] }

// gather returns the batch's values, set to its only arguments.
func (r *rows) gather(s *State) []float64 {
	values, out := s.values, r.of(s.values)
	for i, a := range r.args[:len(out)] {
		out[i] = values[a]
	}
	return out
}

// chain adds to the derivative of each only argument, given the derivative of each row in it.
func (r *rows) chain(s *State, partials []float64) {
	slopes, own, partials := s.slopes, r.of(s.slopes), partials[:r.count]
	for i, a := range r.args[:len(own)] {
		if own[i] != 0 {
			slopes[a] += own[i] * partials[i]
		}
	}
}

type (
	product  struct{ rows }
	quotient struct{ rows }
	power    struct{ rows }
	root     struct{ rows }
	exp      struct{ rows }
	log      struct{ rows }
	logistic struct{ rows }
	square   struct{ rows }
	tap      struct{ rows }
	require  struct{ rows }
	// keeping are rows that keep numbers for the backward pass.
	keeping struct {
		rows
		kept int
	}
	softplus struct{ keeping }
	shrink   struct{ keeping }
)

func (t *Tape) newBatch(g *expr.Graph, r rows, like expr.ID) batch {
	switch g.Op(like) {
	case expr.Mul:
		return &product{r}
	case expr.Div:
		return &quotient{r}
	case expr.Pow:
		return &power{r}
	case expr.Sqrt:
		return &root{r}
	case expr.Exp:
		return &exp{r}
	case expr.Log:
		return &log{r}
	case expr.Logistic:
		return &logistic{r}
	case expr.Square:
		return &square{r}
	case expr.Tap:
		return &tap{r}
	case expr.Require:
		return &require{r}
	case expr.Softplus:
		return &softplus{keeping{r, t.keep(r.count)}}
	case expr.Shrink:
		return &shrink{keeping{r, t.keep(r.count)}}
	case expr.LogSumExp:
		return &logSumExp{keeping{r, t.keep(r.count * (r.arity + 1))}}
	case expr.Select:
		return &selection{r}
	}
	return &call{r, g.Callee(like)}
}

func (b *product) forward(s *State) {
	v, out := s.values, b.of(s.values)
	for i := range out {
		a := b.args[2*i : 2*i+2]
		out[i] = expr.Product(v[a[0]], v[a[1]])
	}
}

func (b *product) backward(s *State) {
	v, slopes := s.values, s.slopes
	for i, d := range b.of(slopes) {
		if a := b.args[2*i : 2*i+2]; d != 0 {
			slopes[a[0]] += d * v[a[1]]
			slopes[a[1]] += d * v[a[0]]
		}
	}
}

func (b *quotient) forward(s *State) {
	v, out := s.values, b.of(s.values)
	for i := range out {
		a := b.args[2*i : 2*i+2]
		out[i] = v[a[0]] / v[a[1]]
	}
}

func (b *quotient) backward(s *State) {
	v, slopes, out := s.values, s.slopes, b.of(s.values)
	for i, d := range b.of(slopes) {
		if a := b.args[2*i : 2*i+2]; d != 0 {
			d /= v[a[1]]
			slopes[a[0]] += d
			slopes[a[1]] -= d * out[i]
		}
	}
}

func (b *power) forward(s *State) {
	v, out := s.values, b.of(s.values)
	for i := range out {
		out[i] = math.Pow(v[b.args[2*i]], v[b.args[2*i+1]])
	}
}

func (b *power) backward(s *State) {
	v, slopes, out := s.values, s.slopes, b.of(s.values)
	for i, d := range b.of(slopes) {
		a := b.args[2*i : 2*i+2]
		if base := v[a[0]]; d != 0 && base != 0 {
			slopes[a[0]] += d * v[a[1]] * out[i] / base
			slopes[a[1]] += d * out[i] * math.Log(math.Abs(base))
		}
	}
}

func (b *root) forward(s *State) {
	out := b.gather(s)
	for i, x := range out {
		out[i] = math.Sqrt(x)
	}
}

func (b *root) backward(s *State) {
	for i, y := range b.of(s.values) {
		s.scratch[i] = 0.5 / y
	}
	b.chain(s, s.scratch)
}

func (b *exp) forward(s *State) {
	out := b.gather(s)
	vec.Exp(out, out)
}

func (b *exp) backward(s *State) { b.chain(s, b.of(s.values)) }

func (b *log) forward(s *State) {
	out := b.gather(s)
	vec.Log(out, out)
}

func (b *log) backward(s *State) {
	v, slopes := s.values, s.slopes
	for i, d := range b.of(slopes) {
		if a := b.args[i]; d != 0 {
			slopes[a] += d / v[a]
		}
	}
}

func (b *logistic) forward(s *State) {
	v, out := s.values, b.of(s.values)
	for i, a := range b.args[:len(out)] {
		out[i] = -v[a]
	}
	vec.Exp(out, out)
	for i, e := range out {
		out[i] = 1 / (1 + e)
	}
}

func (b *logistic) backward(s *State) {
	for i, p := range b.of(s.values) {
		s.scratch[i] = p * (1 - p)
	}
	b.chain(s, s.scratch)
}

func (b *softplus) forward(s *State) {
	out := b.gather(s)
	vec.Softplus(out, s.kept[b.kept:], out)
}

func (b *softplus) backward(s *State) { b.chain(s, s.kept[b.kept:]) }

func (b *square) forward(s *State) {
	v, out := s.values, b.of(s.values)
	for i := range out {
		a := b.args[3*i : 3*i+3]
		gap := v[a[1]] - v[a[2]]
		out[i] = v[a[0]] * gap * gap
	}
}

func (b *square) backward(s *State) {
	v, slopes := s.values, s.slopes
	// Rows mostly share their weight, whose derivative is best gathered in a register.
	weight, gathered := b.args[0], 0.0
	for i, d := range b.of(slopes) {
		if a := b.args[3*i : 3*i+3]; d != 0 {
			if a[0] != weight {
				slopes[weight] += gathered
				weight, gathered = a[0], 0
			}
			gap := v[a[1]] - v[a[2]]
			pull := 2 * d * gap * v[weight]
			gathered += d * gap * gap
			slopes[a[1]] += pull
			slopes[a[2]] -= pull
		}
	}
	slopes[weight] += gathered
}

func (b *shrink) forward(s *State) {
	v, out, sds := s.values, b.of(s.values), s.kept[b.kept:][:b.count]
	for i := range out {
		a := b.args[5*i : 5*i+5]
		precision := v[a[2]]
		variance := 1 / (precision + v[a[4]])
		sds[i] = math.Sqrt(variance)
		out[i] = v[a[0]]*sds[i] + (v[a[1]]*precision+v[a[3]])*variance
	}
}

// backward leaves out the pull and the curvature, which are settings.
func (b *shrink) backward(s *State) {
	v, slopes, out, sds := s.values, s.slopes, b.of(s.values), s.kept[b.kept:][:b.count]
	for i, d := range b.of(slopes) {
		a, sd := b.args[5*i:5*i+5], sds[i]
		slopes[a[0]] += d * sd
		d *= sd * sd
		slopes[a[1]] += d * v[a[2]]
		slopes[a[2]] += d * (v[a[1]] - out[i] + 0.5*sd*v[a[0]])
	}
}

func (b *tap) forward(s *State) { b.gather(s) }

func (b *tap) backward(s *State) {
	for i, d := range b.of(s.slopes) {
		s.slopes[b.args[i]] += d
	}
}

func (b *require) forward(s *State) {
	v, out := s.values, b.of(s.values)
	for i, a := range b.args[:len(out)] {
		if out[i] = 0; !(v[a] >= 0) {
			out[i] = math.Inf(-1)
		}
	}
}

func (*require) backward(*State) {}
