package powershell

import (
	"strings"
	"unicode"
)

// chain reads pipelines joined by && and ||, or an assignment.
func (p *parser) chain() *node {
	defer p.backTo(p.deeper())
	defer p.commas(false)()
	start := p.at
	left := p.pipeline()
	for p.skip(); p.sees("&&") || p.sees("||"); p.skip() {
		p.deeper()
		operator := p.takes("&&", "||")
		p.skipLines()
		left = p.made(chainForm, start, operator, left, p.pipeline())
	}
	if p.takes("&") != "" {
		return p.made(pipelineForm, start, "&", left)
	}
	return left
}

func (p *parser) pipeline() *node {
	start := p.at
	var first *node
	if p.seesExpression() {
		first = p.expression()
		p.skip()
		if operator := p.takes("=", "+=", "-=", "*=", "/=", "%=", "??="); operator != "" {
			if !first.is(variableForm, castForm, arrayForm, memberForm, indexForm, groupForm) {
				p.fail("this cannot be assigned to")
			}
			p.skipLines()
			return p.made(assignForm, start, operator, first, p.statement())
		}
		first = p.made(outputForm, start, "", first)
		for ; p.seesRedirect(); p.skip() {
			first.parts = append(first.parts, p.redirect())
		}
	} else {
		first = p.command()
	}
	elements := []*node{first}
	for p.takesPipe() {
		if p.skipLines(); p.seesExpression() {
			p.fail("an expression stands in the middle of a pipeline")
		}
		elements = append(elements, p.command())
	}
	return p.made(pipelineForm, start, "", elements...)
}

// takesPipe moves past a pipe, which may start the next line.
func (p *parser) takesPipe() bool {
	start := p.at
	if p.skipLines(); p.peek() == '|' && p.ahead(1) != '|' {
		p.at++
		return true
	}
	p.backAt(start)
	return false
}

func (p *parser) seesExpression() bool {
	start := p.at
	if p.number() != nil {
		p.at = start
		return true
	}
	return among(p.peek(), `$(@['"{,+!`) || p.peek() == '-' && (!unicode.IsLetter(p.ahead(1)) || p.seesUnary() != "")
}

func (p *parser) command() *node {
	start, operator := p.at, ""
	if p.peek() == '&' && p.ahead(1) != '&' || p.peek() == '.' && (endsWord(p.ahead(1)) || among(p.ahead(1), `$'"`)) {
		operator = string(p.takeCharacter())
		p.skip()
	}
	parts := []*node{p.argument()}
	last := p.at
	for p.skip(); p.peek() != end && !among(p.peek(), "&);|}\n"); p.skip() {
		switch {
		case p.seesRedirect():
			parts = append(parts, p.redirect())
		case p.sees("--%") && endsWord(p.ahead(3)):
			parts = append(parts, p.verbatim())
		case p.seesParameter():
			parts = append(parts, p.parameter())
		default:
			parts = append(parts, p.arguments())
		}
		last = p.at
	}
	return &node{form: commandForm, text: operator, parts: parts, source: p.text[start:last]}
}

func (p *parser) verbatim() *node {
	start, quoted := p.at, false
	p.at += len("--%")
	text := p.while(func(r rune) bool {
		quoted = quoted != (r == '"')
		return r != '\n' && (quoted || r != '|' && !p.sees("&&"))
	})
	return p.made(verbatimForm, start, strings.TrimSpace(text))
}

func (p *parser) seesRedirect() bool {
	return p.peek() == '>' || among(p.peek(), "123456*") && p.ahead(1) == '>'
}

func (p *parser) redirect() *node {
	start := p.at
	stream := p.takes("1", "2", "3", "4", "5", "6", "*")
	operator := stream + p.takes(">&1", ">>", ">")
	if strings.HasSuffix(operator, "&1") {
		return p.made(redirectForm, start, operator)
	}
	p.skip()
	return p.made(redirectForm, start, operator, p.argument())
}

func endsParameter(r rune) bool { return endsWord(r) || among(r, ".[:") }

// seesParameter reports whether a word such as -Path comes next. With a quote in it, it is an argument.
func (p *parser) seesParameter() bool {
	if next := p.ahead(1); p.peek() != '-' || !unicode.IsLetter(next) && !among(next, "_?") {
		return false
	}
	n := 1
	for !endsParameter(p.ahead(n)) && !among(p.ahead(n), `'"`) {
		n++
	}
	return endsParameter(p.ahead(n))
}

func (p *parser) parameter() *node {
	start := p.at
	p.at++
	name := "-" + p.while(func(r rune) bool { return !endsParameter(r) })
	if p.takes(":") == "" {
		return p.made(parameterForm, start, name)
	}
	p.skip()
	return p.made(parameterForm, start, name, p.arguments())
}

// arguments reads an argument, or several that commas part.
func (p *parser) arguments() *node {
	start := p.at
	items := []*node{p.argument()}
	last := p.at
	for p.skip(); p.takes(",") != ""; p.skip() {
		p.skipLines()
		items = append(items, p.argument())
		last = p.at
	}
	p.backAt(last)
	if len(items) == 1 {
		return items[0]
	}
	return p.made(arrayForm, start, "", items...)
}

func (p *parser) argument() *node {
	start := p.at
	switch r, next := p.peek(), p.ahead(1); {
	case r == '<', r == '@' && endsWord(next) && !among(next, "({"):
		p.unexpected()
	case among(r, `({'"`), r == '$' && next == '(', r == '@' && among(next, `({'"`):
		return p.postfix(start, p.primary())
	case r == '@' && isNamePart(next), p.seesVariable():
		variable := p.variable(variableForm)
		switch {
		case r == '@' && endsWord(p.peek()):
			variable.form = splatForm
			return variable
		case r == '@' && among(p.peek(), ".["):
			p.fail("a splatted variable has no members")
		case r == '$' && (endsWord(p.peek()) || among(p.peek(), ".[=") || p.sees("::")):
			return p.postfix(start, variable)
		}
	}
	p.backAt(start)
	return p.bareWord()
}
