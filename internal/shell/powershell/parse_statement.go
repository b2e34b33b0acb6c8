package powershell

import "strings"

// blockBody reads the inside of a script, a script block or a function. declared holds the parameters that precede it.
func (p *parser) blockBody(start int, declared *node) *node {
	p.skipSeparators()
	before := p.at
	for p.seesAttribute() {
		p.typeName()
		p.skipLines()
	}
	if p.keyword("param") != "" {
		declared = p.declarations()
	} else if p.at != before { // they are casts, and are read again, with any blocks that they hold
		if p.retries++; p.retries > maxRetries {
			p.fail("too many blocks start with an attribute")
		}
		p.backAt(before)
	}
	if declared == nil {
		declared = &node{form: sequenceForm}
	}
	parts := []*node{declared}
	for {
		p.skipSeparators()
		name := p.keyword("begin", "process", "end", "clean", "dynamicparam")
		if name == "" {
			break
		}
		body := p.braces()
		body.text, parts = name, append(parts, body)
	}
	if len(parts) == 1 {
		parts = append(parts, p.sequence())
	}
	return p.made(blockForm, start, "", parts...)
}

func (p *parser) seesAttribute() bool {
	n := 1
	for isNamePart(p.ahead(n)) || p.ahead(n) == '.' {
		n++
	}
	return p.peek() == '[' && p.ahead(n) == '('
}

// declarations reads a list of parameters. Each has its types as casts among its parts, and then its default.
func (p *parser) declarations() *node {
	defer p.commas(true)()
	start := p.at
	p.expect("(")
	var all []*node
	for p.skipLines(); p.peek() != ')' && p.err == nil; p.skipLines() {
		var parts []*node
		for ; p.peek() == '['; p.skipLines() {
			parts = append(parts, p.typeName())
		}
		if !p.seesVariable() {
			p.unexpected()
			break
		}
		declared := p.variable(declaredForm)
		if p.skipLines(); p.takes("=") != "" {
			p.skipLines()
			parts = append(parts, p.made(groupForm, p.at, "(", p.expression()))
		}
		declared.parts, all = parts, append(all, declared)
		if p.skipLines(); p.takes(",") == "" {
			break
		}
	}
	p.expect(")")
	return p.made(sequenceForm, start, "", all...)
}

// commas sets whether a comma ends an expression, and returns the function that sets it back.
func (p *parser) commas(ends bool) func() {
	before := p.commaEnds
	p.commaEnds = ends
	return func() { p.commaEnds = before }
}

// sequence reads statements up to a closing bracket or the end.
func (p *parser) sequence() *node {
	defer p.commas(false)()
	start := p.at
	var statements []*node
	for p.skipSeparators(); p.peek() != end && !among(p.peek(), ")}"); p.skipSeparators() {
		statement := p.statement()
		statements = append(statements, statement)
		closed := p.text[p.at-1] == '}' && !statement.is(pipelineForm, chainForm) || statement.text == "&" || statement.form == loopForm
		if p.skip(); !closed && p.peek() != end && !among(p.peek(), ")};\n") {
			p.unexpected()
		}
	}
	return p.made(sequenceForm, start, "", statements...)
}

func (p *parser) braces() *node {
	p.expect("{")
	body := p.sequence()
	p.expect("}")
	return body
}

func (p *parser) condition() *node {
	p.expect("(")
	p.skipLines()
	condition := p.chain()
	p.expect(")")
	return condition
}

func (p *parser) statement() *node {
	defer p.backTo(p.deeper())
	defer p.commas(false)()
	if p.peek() == ':' && isNamePart(p.ahead(1)) { // a label
		p.at++
		p.while(isNamePart)
		p.skipLines()
	}
	start := p.at
	switch word := p.keyword("if", "foreach", "for", "while", "do", "switch", "try", "trap", "function", "filter",
		"return", "throw", "exit", "break", "continue", "using", "class", "enum", "data"); word {
	case "":
		return p.chain()
	case "if":
		return p.conditional(start)
	case "foreach":
		return p.foreach(start)
	case "for", "while", "do":
		return p.loop(start, word)
	case "switch":
		return p.choice(start)
	case "try", "trap":
		return p.attempt(start, word)
	case "function", "filter":
		return p.function(start, word)
	case "using", "class", "enum", "data":
		return p.declaration(start, word)
	default:
		if p.skip(); p.peek() == end || among(p.peek(), ")};\n") {
			return p.made(flowForm, start, word)
		}
		if word == "break" || word == "continue" {
			p.bareWord()
			return p.made(flowForm, start, word)
		}
		return p.made(flowForm, start, word, p.chain())
	}
}

func (p *parser) conditional(start int) *node {
	parts := []*node{p.condition(), p.braces()}
	for p.keyword("elseif") != "" {
		parts = append(parts, p.condition(), p.braces())
	}
	if p.keyword("else") != "" {
		parts = append(parts, p.braces())
	}
	return p.made(ifForm, start, "", parts...)
}

func (p *parser) foreach(start int) *node {
	p.expect("(")
	if p.skipLines(); !p.seesVariable() {
		p.unexpected()
		return p.made(sequenceForm, start, "")
	}
	name := p.variable(variableForm).text
	p.expect("in")
	p.skipLines()
	items := p.chain()
	p.expect(")")
	return p.made(foreachForm, start, name, items, p.braces())
}

func (p *parser) loop(start int, word string) *node {
	once := &node{form: sequenceForm}
	switch word {
	case "while":
		return p.made(loopForm, start, word, once, p.made(outputForm, start, "unused", p.condition()), p.braces())
	case "do":
		body := p.braces()
		if p.keyword("while", "until") == "" {
			p.unexpected()
		}
		return p.made(loopForm, start, word, once, body, p.made(outputForm, start, "unused", p.condition()))
	}
	p.expect("(")
	parts := []*node{once}
	for i := range 3 {
		if p.skipLines(); !among(p.peek(), ";)") && i == 0 {
			parts[0] = p.chain()
		} else if !among(p.peek(), ";)") {
			parts = append(parts, p.made(outputForm, start, "unused", p.chain()))
		}
		p.skip()
		p.takes(";")
	}
	p.expect(")")
	return p.made(loopForm, start, word, append(parts, p.braces())...)
}

func (p *parser) choice(start int) *node {
	var options string
	var subject *node
	for p.skipLines(); p.peek() == '-'; p.skipLines() {
		option := strings.ToLower(p.bareWord().text)
		if options += option; strings.HasPrefix(option, "-f") {
			p.skip()
			subject = p.argument()
		}
	}
	if subject == nil {
		subject = p.condition()
	}
	parts := []*node{subject}
	p.expect("{")
	for p.skipSeparators(); p.peek() != '}' && p.err == nil; p.skipSeparators() {
		parts = append(parts, p.argument(), p.braces())
	}
	p.expect("}")
	return p.made(switchForm, start, options, parts...)
}

// attempt reads a try statement, or a trap as one with an empty body.
func (p *parser) attempt(start int, word string) *node {
	body, catches, last := &node{form: sequenceForm}, &node{form: sequenceForm}, &node{form: sequenceForm}
	if word == "trap" {
		return p.made(tryForm, start, word, body, p.handler(), last)
	}
	body = p.braces()
	for p.keyword("catch") != "" {
		catches.parts = append(catches.parts, p.handler())
	}
	if p.keyword("finally") != "" {
		last = p.braces()
	} else if len(catches.parts) == 0 {
		p.fail("try has neither catch nor finally")
	}
	return p.made(tryForm, start, word, body, catches, last)
}

func (p *parser) handler() *node {
	for p.skipLines(); p.peek() == '['; p.skipLines() {
		p.typeName()
		p.skipLines()
		p.takes(",")
	}
	return p.braces()
}

func (p *parser) function(start int, word string) *node {
	p.skipLines()
	name := strings.ToLower(p.bareWord().text)
	var declared *node
	if p.skipLines(); p.peek() == '(' {
		declared = p.declarations()
	}
	p.expect("{")
	block := p.blockBody(p.at, declared)
	p.expect("}")
	if word == "filter" {
		block.parts[1].text = "process"
	}
	return p.made(functionForm, start, name[strings.IndexByte(name, ':')+1:], block)
}

// declaration moves past a class, an enumeration, a data section or a using statement.
func (p *parser) declaration(start int, word string) *node {
	if word == "using" {
		word += " " + p.keyword("namespace")
		p.while(func(r rune) bool { return !among(r, ";\n") })
		return p.made(unreadForm, start, strings.TrimSpace(word))
	}
	p.while(func(r rune) bool { return r != '{' })
	for depth := 0; p.err == nil; {
		if p.skip(); among(p.peek(), `'"`) {
			p.quoted()
		} else if r := p.takeCharacter(); r == '{' {
			depth++
		} else if r == '}' {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return p.made(unreadForm, start, word)
}
