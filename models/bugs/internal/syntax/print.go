package syntax

import (
	"strconv"
	"strings"
)

func (n *Number) String() string { return strconv.FormatFloat(n.Value, 'g', -1, 64) }

func (v *Variable) String() string {
	if v.Indices == nil {
		return v.Name
	}
	return v.Name + "[" + join(v.Indices, ",") + "]"
}

func (r *Range) String() string { return operand(r.From) + ":" + operand(r.To) }

func (c *Call) String() string {
	switch {
	case !c.isOperator():
		return c.Name + "(" + join(c.Args, ", ") + ")"
	case c.Name == Negate:
		return "-" + operand(c.Args[0])
	case len(c.Args) == 1:
		return c.Name + operand(c.Args[0])
	}
	return operand(c.Args[0]) + " " + c.Name + " " + operand(c.Args[1])
}

func (c *Call) isOperator() bool { return c.Name == Negate || !isLetter(c.Name[0]) }

// operand brackets e unless it is a single term.
func operand(e Expr) string {
	call, isCall := e.(*Call)
	if _, isRange := e.(*Range); isRange || isCall && call.isOperator() {
		return "(" + e.String() + ")"
	}
	return e.String()
}

func join(list []Expr, separator string) string {
	parts := make([]string, len(list))
	for i, e := range list {
		if e != nil {
			parts[i] = e.String()
		}
	}
	return strings.Join(parts, separator)
}
