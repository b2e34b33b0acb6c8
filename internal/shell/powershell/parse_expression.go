package powershell

import (
	"slices"
	"strings"
	"unicode"
)

// The operators that are words. Comparisons may also start with c or i, for the case that they heed or ignore.
const (
	logicalOperators = " and or xor "
	bitwiseOperators = " band bor bxor "
	comparisons      = " eq ne gt ge lt le like notlike match notmatch replace contains notcontains in notin split join is isnot as shl shr "
	unaryOperators   = " not bnot join split csplit isplit "
)

func listed(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// dashWord returns the letters after a dash that comes next.
func (p *parser) dashWord() string {
	n := 1
	for p.peek() == '-' && unicode.IsLetter(p.ahead(n)) {
		n++
	}
	if n == 1 {
		return ""
	}
	return strings.ToLower(string(p.text[p.at+1 : p.at+n]))
}

func (p *parser) seesUnary() string {
	if word := p.dashWord(); listed(unaryOperators, word) {
		return "-" + word
	}
	return ""
}

// seesBinary returns the operator that comes next, and how tightly it binds; 0 if none does.
func (p *parser) seesBinary() (operator string, level int) {
	switch word := p.dashWord(); {
	case listed(logicalOperators, word):
		return "-" + word, 1
	case listed(bitwiseOperators, word):
		return "-" + word, 2
	case listed(comparisons, word), word != "" && among(rune(word[0]), "ci") && listed(comparisons, word[1:]):
		return "-" + word, 3
	case word == "f":
		return "-f", 7
	case word != "", p.ahead(1) == '=', p.sees("??="), p.sees("*>"):
		return "", 0
	case p.sees("??"):
		return "??", 4
	case among(p.peek(), "+-"):
		return string(p.peek()), 5
	case among(p.peek(), "*/%"):
		return string(p.peek()), 6
	case p.sees(".."):
		return "..", 8
	}
	return "", 0
}

func (p *parser) expression() *node {
	defer p.backTo(p.deeper())
	start := p.at
	condition := p.binary(1)
	if p.peek() != '?' || p.ahead(1) == '?' {
		return condition
	}
	p.at++
	p.skipLines()
	yes := p.expression()
	p.expect(":")
	p.skipLines()
	return p.made(ifForm, start, "", condition, yes, p.expression())
}

func (p *parser) binary(least int) *node {
	defer p.backTo(p.depth)
	start := p.at
	left := p.array()
	for {
		operator, level := p.seesBinary()
		if level < least {
			return left
		}
		p.deeper() // the tree grows a level for each operator
		p.takes(operator)
		p.skipLines()
		left = p.made(binaryForm, start, operator, left, p.binary(level+1))
	}
}

func (p *parser) array() *node {
	start := p.at
	items := []*node{p.unary()}
	for p.skip(); !p.commaEnds && p.takes(",") != ""; p.skip() {
		p.skipLines()
		items = append(items, p.unary())
	}
	if len(items) == 1 {
		return items[0]
	}
	return p.made(arrayForm, start, "", items...)
}

func (p *parser) unary() *node {
	defer p.backTo(p.deeper())
	start := p.at
	if operator := p.takes("++", "--", "!", ",", "+") + p.takesSign(start); operator != "" {
		p.skipLines()
		return p.made(unaryForm, start, operator, p.unary())
	}
	if p.peek() != '[' {
		operand := p.postfix(start, p.primary())
		if operator := p.takes("++", "--"); operator != "" {
			return p.made(unaryForm, start, operator, operand)
		}
		return operand
	}
	name := p.typeName()
	if among(p.peek(), ".:") {
		return p.postfix(start, name)
	}
	p.skip()
	if among(p.peek(), `$(@['"{!+`) || isDigit(p.peek()) || p.peek() == '-' && (p.dashWord() == "" || p.dashWord() == "not") {
		return p.made(castForm, start, name.text, append([]*node{p.unary()}, name.parts...)...)
	}
	return name
}

// takesSign moves past a minus or an operator such as -not, unless something has been read since start.
func (p *parser) takesSign(start int) string {
	if p.at != start || p.peek() != '-' {
		return ""
	}
	if operator := p.seesUnary(); operator != "" {
		return p.takes(operator)
	}
	return p.takes("-")
}

// typeName reads a type or an attribute. An attribute's arguments are its parts.
func (p *parser) typeName() *node {
	start := p.at
	p.at++
	depth := 0
	name := p.while(func(r rune) bool {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
		return depth >= 0 && (isNamePart(r) || among(r, "[].,+`= "))
	})
	var parts []*node
	if p.peek() == '(' {
		parts = p.list(func() *node {
			if p.while(isNamePart) != "" {
				if p.skipLines(); p.takes("=") == "" {
					return p.made(bareForm, p.at, "")
				}
				p.skipLines()
			}
			return p.expression()
		})
	}
	if p.expect("]"); name == "" {
		p.fail("a type has no name")
	}
	return p.made(typeForm, start, typeKey(name), parts...)
}

// typeKey returns the form of a type's name under which it is looked up.
func typeKey(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(name, " ", "")), "system.")
}

// list reads items in round brackets.
func (p *parser) list(item func() *node) (items []*node) {
	defer p.commas(true)()
	p.expect("(")
	for p.skipLines(); p.peek() != ')' && p.err == nil; p.skipLines() {
		items = append(items, item())
		if p.skipLines(); p.takes(",") == "" {
			break
		}
	}
	p.expect(")")
	return items
}

func (p *parser) primary() *node {
	start := p.at
	switch r, next := p.peek(), p.ahead(1); {
	case r == '(', among(r, "$@") && next == '(':
		return p.group()
	case r == '@' && next == '{':
		return p.table()
	case among(r, `'"`), r == '@' && among(next, `'"`):
		return p.quoted()
	case p.seesVariable():
		return p.variable(variableForm)
	case r == '{':
		defer p.backTo(p.deeper())
		p.at++
		block := p.blockBody(start, nil)
		p.expect("}")
		block.source = p.text[start:p.at]
		return block
	}
	if number := p.number(); number != nil {
		return number
	}
	p.unexpected()
	return p.made(stringForm, start, "")
}

func (p *parser) group() *node {
	defer p.backTo(p.deeper())
	start := p.at
	if p.peek() == '(' {
		return p.made(groupForm, start, "(", p.condition())
	}
	opening := p.takes("$(", "@(")
	body := p.sequence()
	p.expect(")")
	return p.made(groupForm, start, opening, body)
}

func (p *parser) table() *node {
	start := p.at
	p.at += len("@{")
	var parts []*node
	for p.skipSeparators(); p.peek() != '}' && p.err == nil; p.skipSeparators() {
		key := p.name()
		p.expect("=")
		p.skipLines()
		parts = append(parts, key, p.statement())
		if p.skip(); !among(p.peek(), ";}\n") {
			p.unexpected()
		}
	}
	p.expect("}")
	return p.made(tableForm, start, "", parts...)
}

// name reads the name of a member or of a key, which may be computed.
func (p *parser) name() *node {
	start := p.at
	if name := p.while(isNamePart); name != "" {
		return p.made(bareForm, start, name)
	}
	return p.primary()
}

// postfix reads the members, calls and indexes that follow an operand without a blank.
func (p *parser) postfix(start int, owner *node) *node {
	defer p.backTo(p.depth)
	for !p.sees("..") && (p.peek() != '.' || !endsWord(p.ahead(1)) || among(p.ahead(1), "\n(")) {
		operator := strings.TrimPrefix(p.takes(".", "::", "[", "?.", "?["), "?")
		if operator == "" {
			break
		}
		p.deeper()
		if p.skipLines(); operator == "[" {
			restore := p.commas(false)
			index := p.expression()
			restore()
			p.expect("]")
			owner = p.made(indexForm, start, "", owner, index)
			continue
		}
		switch parts := []*node{owner, p.name()}; p.peek() {
		case '(':
			owner = p.made(callForm, start, operator, slices.Concat(parts, p.list(p.expression))...)
		case '{':
			owner = p.made(callForm, start, operator, append(parts, p.primary())...)
		default:
			owner = p.made(memberForm, start, operator, parts...)
		}
	}
	return owner
}
