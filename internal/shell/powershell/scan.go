package powershell

import (
	"strings"
	"unicode"
)

// end is what peek returns after the text.
const end rune = -1

// plain returns the character that PowerShell takes a typographic quote or dash for.
func plain(r rune) rune {
	switch r {
	case '‘', '’', '‚', '‛':
		return '\''
	case '“', '”', '„':
		return '"'
	case '–', '—', '―':
		return '-'
	case '\r':
		return '\n'
	}
	return r
}

func (p *parser) peek() rune { return p.ahead(0) }

func (p *parser) ahead(n int) rune {
	if p.at+n >= len(p.text) {
		return end
	}
	return plain(p.text[p.at+n])
}

// sees reports whether a text in lower case comes next, in any case.
func (p *parser) sees(text string) bool {
	for i, r := range text {
		if unicode.ToLower(p.ahead(i)) != r {
			return false
		}
	}
	return true
}

// takes moves past the first of the texts that comes next, and returns it.
func (p *parser) takes(texts ...string) string {
	for _, text := range texts {
		if p.sees(text) {
			p.at += len(text)
			return text
		}
	}
	return ""
}

func (p *parser) expect(text string) {
	if p.skipLines(); p.takes(text) == "" {
		p.unexpected()
	}
}

func (p *parser) while(holds func(rune) bool) string {
	start := p.at
	for p.peek() != end && holds(p.peek()) {
		p.at++
	}
	return string(p.text[start:p.at])
}

func among(r rune, set string) bool { return r != end && strings.ContainsRune(set, r) }
func isBlank(r rune) bool           { return r != '\n' && unicode.IsSpace(r) }
func isDigit(r rune) bool           { return r >= '0' && r <= '9' }
func isNamePart(r rune) bool        { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
func endsWord(r rune) bool          { return r == end || unicode.IsSpace(r) || among(r, "&(),;{|}") }

// skip moves past blanks, comments and continued lines.
func (p *parser) skip() {
	for {
		switch r := p.peek(); {
		case isBlank(r):
			p.at++
		case r == '`' && unicode.IsSpace(p.ahead(1)):
			p.at++
			p.takeCharacter()
		case r == '#':
			p.while(func(r rune) bool { return r != '\n' })
		case p.takes("<#") != "":
			for p.takes("#>") == "" && p.err == nil {
				p.takeCharacter()
			}
		default:
			return
		}
	}
}

// takeCharacter moves past one character, or a line's end of two, and returns the last.
func (p *parser) takeCharacter() rune {
	if p.peek() == end {
		p.unexpected()
		return ' '
	}
	if p.text[p.at] == '\r' && p.at+1 < len(p.text) && p.text[p.at+1] == '\n' {
		p.at++
	}
	p.at++
	return p.text[p.at-1]
}

func (p *parser) skipLines() {
	for p.skip(); p.peek() == '\n'; p.skip() {
		p.at++
	}
}

func (p *parser) skipSeparators() {
	for p.skipLines(); p.peek() == ';'; p.skipLines() {
		p.at++
	}
}

// keyword moves past the first of the words that comes next as a whole word, perhaps on a later line, and returns it.
func (p *parser) keyword(words ...string) string {
	start := p.at
	p.skipLines()
	for _, word := range words {
		if next := p.ahead(len(word)); p.sees(word) && (endsWord(next) || next == '[' && word == "catch") {
			return p.takes(word)
		}
	}
	p.backAt(start)
	return ""
}

// quoted reads a string in quotes, or a here-string.
func (p *parser) quoted() *node {
	start := p.at
	opening := p.takes(`@'`, `@"`, `'`, `"`)
	quote, t := opening[len(opening)-1:], template{parser: p}
	here := len(opening) == 2
	if here {
		if p.while(isBlank); p.peek() != '\n' {
			p.fail("text follows the start of a here-string")
		}
		if !p.closesHereString(quote) {
			p.takeCharacter()
		} else {
			return t.finish(stringForm, start)
		}
	}
	for p.err == nil {
		switch {
		case here && p.closesHereString(quote):
			return t.finish(stringForm, start)
		case !here && p.takes(quote) != "":
			if p.takes(quote) == "" {
				return t.finish(stringForm, start)
			}
			t.literal.WriteString(quote)
		case quote == `"`:
			t.expanding()
		default:
			t.literal.WriteRune(p.takeCharacter())
		}
	}
	return t.finish(stringForm, start)
}

func (p *parser) closesHereString(quote string) bool {
	return p.takes("\n"+quote+"@") != "" || p.peek() == '\n' && p.text[p.at] == '\r' && p.takes("\n\n"+quote+"@") != ""
}

// bareWord reads an argument that does not start with a quote. Its end may be quoted.
func (p *parser) bareWord() *node {
	start, t := p.at, template{parser: p}
	for !endsWord(p.peek()) {
		if among(p.peek(), `'"`) {
			t.add(p.quoted())
		} else {
			t.expanding()
		}
	}
	if p.at == start {
		p.unexpected()
	}
	return t.finish(bareForm, start)
}

// template collects the pieces of a string.
type template struct {
	*parser
	literal strings.Builder
	pieces  []*node
}

func (t *template) add(piece *node) {
	if piece.form == stringForm {
		t.literal.WriteString(piece.text)
		return
	}
	t.pieces = append(t.pieces, &node{form: stringForm, text: t.literal.String()}, piece)
	t.literal.Reset()
}

// expanding reads one character, escape, variable or subexpression.
func (t *template) expanding() {
	switch {
	case t.takes("`") != "":
		const letters, meanings = "0abefnrtv", "\x00\a\b\x1b\f\n\r\t\v"
		if t.sees("u{") && t.text[t.at] == 'u' { // any character at all
			t.while(func(r rune) bool { return !among(r, `}"`) })
			t.expect("}")
			t.add(&node{form: variableForm, text: "…"})
			return
		}
		r := t.takeCharacter()
		if i := strings.IndexRune(letters, r); i >= 0 {
			r = rune(meanings[i])
		}
		t.literal.WriteRune(r)
	case t.sees("$("):
		t.add(t.group())
	case t.seesVariable():
		t.add(t.variable(variableForm))
	default:
		t.literal.WriteRune(t.takeCharacter())
	}
}

func (t *template) finish(ifLiteral form, start int) *node {
	if len(t.pieces) == 0 {
		return t.made(ifLiteral, start, t.literal.String())
	}
	return t.made(templateForm, start, "", append(t.pieces, &node{form: stringForm, text: t.literal.String()})...)
}

// seesVariable takes shell.Hole for a variable too, so that what another shell left unknown stays so.
func (p *parser) seesVariable() bool {
	return p.peek() == '$' && (isNamePart(p.ahead(1)) || among(p.ahead(1), "{?$^…"))
}

func (p *parser) variable(f form) *node {
	start, name := p.at, ""
	switch p.at++; {
	case p.takes("{") != "":
		name = p.while(func(r rune) bool { return r != '}' })
		p.expect("}")
	case among(p.peek(), "?$^…"):
		name = string(p.takeCharacter())
	default:
		name = p.while(func(r rune) bool { return isNamePart(r) || r == '?' || r == ':' && p.ahead(1) != ':' })
		if strings.Index(name, ":") == len(name)-1 {
			p.fail("a variable's name ends in a colon")
		}
	}
	return p.made(f, start, strings.ToLower(name))
}

// number reads a number, if one comes next and ends there.
func (p *parser) number() *node {
	start := p.at
	if p.takes("0x") != "" {
		p.while(func(r rune) bool { return among(r, "0123456789abcdefABCDEF") })
	} else if p.while(isDigit); p.peek() == '.' && isDigit(p.ahead(1)) {
		p.at++
		p.while(isDigit)
	}
	if p.at == start {
		return nil
	}
	if p.takes("e-", "e+", "e") != "" && p.while(isDigit) == "" {
		p.at = start
		return nil
	}
	p.takes("ul", "l", "d", "u")
	p.takes("kb", "mb", "gb", "tb", "pb")
	if next := p.peek(); !endsWord(next) && !among(next, "!#%*+-/<=>]") && !p.sees("..") {
		p.at = start
		return nil
	}
	return p.made(numberForm, start, string(p.text[start:p.at]))
}
