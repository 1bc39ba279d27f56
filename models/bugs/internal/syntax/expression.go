package syntax

import (
	"fmt"
	"strconv"
)

// Operators bind more tightly further down this list.
const (
	precedenceOr = iota + 1
	precedenceAnd
	precedenceNot
	precedenceComparison
	precedenceSum
	precedenceProduct
	precedenceSpecial
	precedenceRange
	precedenceNegation
	precedencePower
)

// precedence returns that of a binary operator, and zero for anything else.
func precedence(sign string) int {
	switch sign {
	case "||":
		return precedenceOr
	case "&&":
		return precedenceAnd
	case "==", "!=", "<", "<=", ">", ">=":
		return precedenceComparison
	case "+", "-":
		return precedenceSum
	case "*", "/":
		return precedenceProduct
	case "%*%", "%%", "%/%":
		return precedenceSpecial
	case ":":
		return precedenceRange
	case "^", "**":
		return precedencePower
	}
	return 0
}

func (p *parser) expression() Expr { return p.binary(precedenceOr) }

// binary reads an expression whose operators bind at least as tightly as least.
func (p *parser) binary(least int) Expr {
	p.enter()
	defer p.leave()
	// The height of the tallest operand so far is left in p.height.
	tallest := p.height
	p.height = 0
	left := p.term()
	for precedence(p.Token.Text) >= least {
		sign := p.Advance()
		switch level := precedence(sign.Text); level {
		case precedencePower:
			left = &Call{sign.Pos, "^", []Expr{left, p.binary(level)}}
		case precedenceRange:
			left = &Range{left.At(), left, p.binary(level + 1)}
		default:
			left = &Call{sign.Pos, sign.Text, []Expr{left, p.binary(level + 1)}}
			if level == precedenceComparison && precedence(p.Token.Text) == level {
				p.fail(p.Token.Pos, "comparisons cannot be chained", "Write a < b && b < c.")
			}
		}
		if p.height++; p.height > MaxHeight {
			p.fail(sign.Pos, fmt.Sprintf("the expression has more than %d terms", MaxHeight), "Use sum() or inprod() on vectors.")
		}
	}
	p.height = max(p.height, tallest)
	return left
}

func (p *parser) term() Expr {
	t := p.Token
	switch {
	case t.Kind == NumberToken:
		value, err := strconv.ParseFloat(p.Advance().Text, 64)
		if err != nil {
			p.fail(t.Pos, t.String()+" is too large a number", "Numbers go up to about 1e308.")
		}
		return &Number{t.Pos, value}
	case t.Kind == NameToken:
		p.Advance()
		if open := p.Token; p.Accept("(") {
			return &Call{t.Pos, t.Text, p.list(open, ")", false)}
		}
		return p.variable(t)
	case p.Accept("-"):
		return &Call{t.Pos, Negate, []Expr{p.binary(precedenceNegation)}}
	case p.Accept("+"):
		return p.binary(precedenceNegation)
	case p.Accept("!"):
		return &Call{t.Pos, "!", []Expr{p.binary(precedenceNot)}}
	case p.Accept("("):
		inner := p.expression()
		p.close(t, ")")
		return inner
	}
	p.unexpected("a number, a name or \"(\"", "Complete the expression, or remove the operator or comma before this.")
	return &Number{Pos: t.Pos}
}

func (p *parser) variable(name Token) *Variable {
	v := &Variable{Pos: name.Pos, Name: name.Text}
	if open := p.Token; p.Accept("[") {
		v.Indices = p.list(open, "]", true)
		if p.Token.Text == "[" {
			p.fail(p.Token.Pos, "a variable takes one pair of square brackets", "Separate indices with commas, as in x[i,j].")
		}
	}
	return v
}

// list reads expressions between commas up to a closing bracket. With gaps, those left out are nil.
func (p *parser) list(open Token, closing string, gaps bool) []Expr {
	if !gaps && p.Accept(closing) {
		return nil
	}
	var list []Expr
	for {
		if gaps && (p.Token.Text == "," || p.Token.Text == closing) {
			list = append(list, nil)
		} else {
			list = append(list, p.expression())
		}
		if !p.Accept(",") {
			p.close(open, closing)
			return list
		}
	}
}

func (p *parser) close(open Token, closing string) {
	if p.Accept(closing) || p.fault != nil {
		return
	}
	advice := fmt.Sprintf("Close the %s on line %d, or add the missing comma or operator.", open, p.Line(open.Pos))
	if p.Token.Text == "=" {
		advice = "Arguments go by position, without names. To compare, write ==."
	}
	p.unexpected(`"`+closing+`"`, advice)
}
