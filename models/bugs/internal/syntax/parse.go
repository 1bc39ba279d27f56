package syntax

// Limits on a model file, far above any that is written by hand.
const (
	// MaxBytes is the most text.
	MaxBytes = 16 << 20
	// MaxNesting is the most brackets and loops that may be open at once.
	MaxNesting = 200
	// MaxHeight is the most operators that may lie above a term, as in a long sum.
	MaxHeight = 10_000
)

// Parse reads a model file. Its error is an [*Error].
func Parse(source *Source) (*File, error) {
	if len(source.Text) > MaxBytes {
		return nil, source.Errorf(0, "the model is longer than %d MB", MaxBytes>>20).
			Advise("Write repeated statements as a loop, and give numbers with --data.")
	}
	p := &parser{Scanner: NewScanner(source)}
	file := p.file()
	if p.fault != nil {
		return nil, p.fault
	}
	return file, nil
}

// A parser keeps its first fault and then sees only the end of the file, so its methods return no errors.
type parser struct {
	*Scanner
	fault           *Error
	nesting, height int
}

func (p *parser) fail(at Pos, message, advice string) {
	if p.fault == nil {
		p.fault = p.Errorf(at, "%s", message).Advise("%s", advice)
	}
	p.Seek(Pos(len(p.Text)))
}

// unexpected fails at the current token, with the advice that the token itself calls for if there is any.
func (p *parser) unexpected(wanted, advice string) {
	if particular := adviceOn(p.Token); particular != "" {
		advice = particular
	}
	p.fail(p.Token.Pos, "expected "+wanted+", but found "+p.Token.String(), advice)
}

func (p *parser) expect(text, advice string) {
	if !p.Accept(text) {
		p.unexpected(`"`+text+`"`, advice)
	}
}

func (p *parser) name(wanted, advice string) Token {
	if p.Token.Kind != NameToken {
		p.unexpected(wanted, advice)
		return Token{Pos: p.Token.Pos, Text: "_"}
	}
	return p.Advance()
}

func (p *parser) enter() {
	if p.nesting++; p.nesting > MaxNesting {
		p.fail(p.Token.Pos, "brackets and loops are nested too deeply", "Give the inner parts names of their own.")
	}
}

func (p *parser) leave() { p.nesting-- }

func (p *parser) file() *File {
	const layout = "A file has an optional var list, an optional data { ... } block, and then model { ... }."
	file := &File{Source: p.Source}
	if p.Accept("var") {
		file.Declarations = p.declarations()
	}
	if p.Accept("data") {
		file.Data = p.block()
	}
	start := p.Token.Pos
	p.expect("model", layout)
	if p.Peek().Text == "function" {
		p.fail(start, "this is a function of R, not a model file", "Write model { ... } in place of model <- function() { ... }.")
	}
	if file.Model = p.block(); len(file.Model) == 0 {
		p.fail(start, "the model is empty", "Write statements such as y ~ dnorm(mu, 1) between its braces.")
	}
	if p.Token.Kind != EndToken {
		p.unexpected("nothing after the model", "Check for a \"}\" too many above. Data and starting values go in files of their own.")
	}
	return file
}

func (p *parser) declarations() []Declaration {
	var list []Declaration
	for {
		name := p.name("the name of a variable", "Declare variables as in: var x[N], mu;")
		declaration := Declaration{Pos: name.Pos, Name: name.Text}
		if open := p.Token; p.Accept("[") {
			declaration.Dims = p.list(open, "]", false)
		}
		list = append(list, declaration)
		if !p.Accept(",") {
			p.Accept(";")
			return list
		}
	}
}

func (p *parser) block() []Statement {
	p.enter()
	defer p.leave()
	open := p.Token
	p.expect("{", "Put the statements between braces.")
	var statements []Statement
	for !p.Accept("}") {
		if p.Token.Kind == EndToken {
			p.fail(open.Pos, `this "{" is never closed`, `Add the "}" that is missing from it or from a loop inside it.`)
			break
		}
		if !p.Accept(";") {
			statements = append(statements, p.statement())
		}
	}
	return statements
}

const statementForms = "A statement is x ~ distribution(...), x <- expression, or for (i in 1:N) { ... }."

func (p *parser) statement() Statement {
	first := p.name("a statement", statementForms)
	switch {
	case first.Text == "for" && p.Token.Text == "(":
		return p.loop(first.Pos)
	case (first.Text == "if" || first.Text == "while") && p.Token.Text == "(":
		p.fail(first.Pos, "the BUGS language has no "+first.Text+" statement", "Choose between values with ifelse(condition, a, b).")
	case p.Accept("("):
		const advice = "Only a link function, such as logit(p[i]), may stand to the left of \"<-\"."
		target := p.variable(p.name("a variable", advice))
		p.expect(")", advice)
		if !p.Accept("=") {
			p.expect("<-", advice)
		}
		return &Deterministic{first.Pos, first.Text, target, p.expression()}
	}
	target := p.variable(first)
	switch {
	case p.Accept("<-") || p.Accept("="):
		return &Deterministic{first.Pos, "", target, p.expression()}
	case !p.Accept("~"):
		p.unexpected(`"~" or "<-" after `+target.String(), statementForms)
	}
	return &Stochastic{first.Pos, target, p.distribution(), p.bounds()}
}

func (p *parser) loop(at Pos) *Loop {
	const advice = "Write a loop as: for (i in 1:N) { ... }"
	p.expect("(", advice)
	loop := &Loop{Pos: at, Counter: p.name("a counter", advice).Text}
	p.expect("in", advice)
	loop.Over = p.expression()
	p.expect(")", advice)
	loop.Body = p.block()
	return loop
}

func (p *parser) distribution() *Call {
	const advice = "A distribution, such as dnorm(mu, tau), follows \"~\". Use \"<-\" to give an expression a name."
	name := p.name("a distribution", advice)
	open := p.Token
	p.expect("(", advice)
	return &Call{name.Pos, name.Text, p.list(open, ")", false)}
}

func (p *parser) bounds() *Bounds {
	mark := p.Token
	if mark.Text != "T" && mark.Text != "I" && mark.Text != "C" || p.Peek().Text != "(" {
		return nil
	}
	if mark.Text == "C" {
		p.fail(mark.Pos, "censoring with C(,) is not part of the JAGS dialect", "Use dinterval for censoring, and T(,) for truncation.")
	}
	p.Advance()
	limits := p.list(p.Advance(), ")", true)
	if len(limits) != 2 {
		p.fail(mark.Pos, mark.Text+"(,) takes two bounds", "Leave one empty if there is none, as in "+mark.Text+"(0,).")
		return nil
	}
	return &Bounds{mark.Pos, limits[0], limits[1], mark.Text == "I"}
}

// adviceOn knows the tokens that are habits from other languages, or come from word processors.
func adviceOn(t Token) string {
	switch t.Text {
	case "&", "|":
		return "Write " + t.Text + t.Text + " for a logical operator."
	case "/*":
		return "Close the comment with */."
	case `"`, "'", "“", "”":
		return "The BUGS language has no text. If this file is an R script, copy the model alone into a file."
	case "−", "–", "—":
		return "This is a typeset dash. Type a plain minus sign."
	case "∼", "˜", "～":
		return "This is a typeset tilde. Type a plain ~."
	case "←":
		return "Type the arrow as <-."
	case "%":
		return "The operators with a percent sign are %*%, %% and %/%."
	}
	if t.Kind == SignToken && t.Text[0] >= 0x80 {
		return "Names start with a letter from a to z, and hold only those, digits, dots and underscores."
	}
	return ""
}
