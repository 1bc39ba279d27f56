// Package syntax reads the JAGS dialect of the BUGS language into a tree, and
// reports faults at their place in a file.
package syntax

// A File is a parsed model file.
type File struct {
	*Source
	// Declarations are those of the var block.
	Declarations []Declaration
	// Data and Model are the statements of the blocks of those names.
	Data, Model []Statement
}

// A Declaration gives the dimensions of a variable, and none for a scalar.
type Declaration struct {
	Pos
	Name string
	Dims []Expr
}

// A Statement is a [*Stochastic], a [*Deterministic] or a [*Loop].
type Statement interface {
	At() Pos
	statement()
}

// Stochastic is "Target ~ Distribution(Args) T(Lower, Upper)".
type Stochastic struct {
	Pos
	Target       *Variable
	Distribution *Call
	// Bounds is nil if there is neither T(,) nor I(,).
	Bounds *Bounds
}

// Bounds are a truncation. Either may be nil.
type Bounds struct {
	Pos
	Lower, Upper Expr
	// Interval says that they were written I(,), which JAGS takes to mean T(,)
	// but allows only where the distribution's parameters are fixed.
	Interval bool
}

// Deterministic is "Target <- Value" or "Link(Target) <- Value".
type Deterministic struct {
	Pos
	// Link is empty if there is none. Otherwise it stands at Pos.
	Link   string
	Target *Variable
	Value  Expr
}

// Loop is "for (Counter in Over) { Body }". Over is usually a [*Range], but may be any vector.
type Loop struct {
	Pos
	Counter string
	Over    Expr
	Body    []Statement
}

// An Expr is a [*Number], a [*Variable], a [*Range] or a [*Call].
type Expr interface {
	At() Pos
	// String writes the expression as it might have been typed.
	String() string
}

// Number is a literal, which is never negative.
type Number struct {
	Pos
	Value float64
}

// Variable is a name, such as a loop's counter, with or without indices.
type Variable struct {
	Pos
	Name string
	// Indices is nil without brackets. An empty index is a nil element, so x[] has one and x[i,] two.
	Indices []Expr
}

// Range is "From:To", which is empty if To is less than From.
type Range struct {
	Pos
	From, To Expr
}

// Call applies a function, a distribution or an operator.
//
// Operators are named by their signs: + - * / ^ %*% %% %/% == != < <= > >= && || and !.
// Unary minus is [Negate], and ** is read as ^.
type Call struct {
	Pos
	Name string
	Args []Expr
}

// Negate is the name of unary minus in a [Call].
const Negate = "unary -"

func (*Stochastic) statement()    {}
func (*Deterministic) statement() {}
func (*Loop) statement()          {}
