package batch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

// statement is a command, or something that holds commands. Its texts are as they were written, with quotes and variables.
type statement struct {
	kind      string   // "command", "group", "if", "for", "label", or the operator that joins its two parts
	text      string   // the command, or the set of a for
	words     []string // the condition of an if; the options and the variable of a for
	parts     []*statement
	redirects []redirect
}

type redirect struct{ operator, target string }

// parser reads text from left to right. After the first error nothing is left of it.
type parser struct {
	rest          string
	depth, groups int
	err           error
}

func parse(text string) ([]*statement, error) {
	if len(text) > shell.MaxText {
		return nil, fmt.Errorf("the command is longer than the limit of %d KiB", shell.MaxText>>10)
	}
	p := &parser{rest: strings.ReplaceAll(text, "\r", "")}
	lines := p.lines()
	return lines, p.err
}

func (p *parser) fail(why string) {
	if p.rest = ""; p.err == nil {
		p.err = errors.New("the text for cmd does not parse: " + why)
	}
}

func (p *parser) skip(characters string) { p.rest = strings.TrimLeft(p.rest, characters) }

func (p *parser) takes(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// keyword moves past a word that comes next, in any case.
func (p *parser) keyword(word string) bool {
	p.skip(" \t")
	n := len(word)
	if len(p.rest) < n || !strings.EqualFold(p.rest[:n], word) || len(p.rest) > n && !strings.ContainsRune(" \t\n(", rune(p.rest[n])) {
		return false
	}
	p.rest = p.rest[n:]
	return true
}

func (p *parser) closes() bool { return p.groups > 0 && strings.HasPrefix(p.rest, ")") }

func (p *parser) lines() (lines []*statement) {
	for p.skip(" \t\n@"); p.rest != "" && !p.closes(); p.skip(" \t\n@") {
		lines = append(lines, p.joined(0))
	}
	return lines
}

// joined reads statements and the operators between them, from the loosest on.
func (p *parser) joined(level int) *statement {
	operators := [...]string{"&", "||", "&&", "|"}
	if level == len(operators) {
		return p.single()
	}
	defer func(depth int) { p.depth = depth }(p.depth)
	left, operator := p.joined(level+1), operators[level]
	for p.skip(" \t"); (len(operator) == 2 || !strings.HasPrefix(p.rest, operator+operator)) && p.takes(operator); p.skip(" \t") {
		p.deeper()
		left = &statement{kind: operator, parts: []*statement{left, p.joined(level + 1)}}
	}
	return left
}

func (p *parser) deeper() {
	if p.depth++; p.depth > shell.MaxNesting {
		p.fail(fmt.Sprintf("it nests deeper than the limit of %d", shell.MaxNesting))
	}
}

func (p *parser) single() *statement {
	p.deeper()
	defer func() { p.depth-- }()
	switch p.skip(" \t@"); {
	case strings.HasPrefix(p.rest, ":"), p.keyword("rem"):
		s := &statement{kind: "group"}
		if strings.HasPrefix(p.rest, ":") && !strings.HasPrefix(p.rest, "::") {
			s.kind = "label"
		}
		p.rest = strings.TrimLeftFunc(p.rest, func(r rune) bool { return r != '\n' })
		return s
	case p.takes("("):
		p.groups++
		s := &statement{kind: "group", parts: p.lines()}
		if p.groups--; !p.takes(")") {
			p.fail("a bracket is not closed")
		}
		for p.skip(" \t"); p.redirect(s); p.skip(" \t") {
			continue
		}
		return s
	case p.keyword("if"):
		return p.conditional()
	case p.keyword("for"):
		return p.loop()
	}
	s := &statement{kind: "command"}
	var text strings.Builder
	for p.rest != "" && !strings.ContainsRune("&|\n", rune(p.rest[0])) && !p.closes() {
		if !p.redirect(s) {
			text.WriteString(p.word(""))
		}
		for p.takes(" ") || p.takes("\t") {
			text.WriteByte(' ')
		}
	}
	s.text = text.String()
	return s
}

// word reads up to a blank, an operator or one of the stops, outside quotes.
func (p *parser) word(stops string) string {
	if p.groups > 0 {
		stops += ")"
	}
	return p.until(" \t\n&|<>" + stops)
}

func (p *parser) until(stops string) string {
	n, quoted := 0, false
	for ; n < len(p.rest); n++ {
		c := p.rest[n]
		if quoted = quoted != (c == '"'); !quoted && c == '^' {
			n++
		} else if strings.IndexByte(stops, c) >= 0 && (!quoted || c == '\n') {
			break
		}
	}
	n = min(n, len(p.rest))
	text := p.rest[:n]
	p.rest = p.rest[n:]
	return text
}

func (p *parser) redirect(s *statement) bool {
	for _, operator := range [...]string{"2>&1", "1>&2", ">&2", "2>>", "1>>", ">>", "2>", "1>", ">", "<"} {
		if !p.takes(operator) {
			continue
		}
		if p.skip(" \t"); !strings.Contains(operator, "&") {
			s.redirects = append(s.redirects, redirect{operator, p.word("")})
		}
		return true
	}
	return false
}

func (p *parser) conditional() *statement {
	s := &statement{kind: "if"}
	for _, option := range [...]string{"/i", "not"} {
		if p.keyword(option) {
			s.words = append(s.words, option)
		}
	}
	next := func(stops string) string {
		p.skip(" \t")
		return p.word(stops)
	}
	first := next("=")
	p.skip(" \t")
	switch {
	case slices.Contains([]string{"exist", "defined", "errorlevel", "cmdextversion"}, strings.ToLower(first)):
		s.words = append(s.words, "", strings.ToLower(first), next(""))
	case p.takes("=="):
		s.words = append(s.words, first, "==", next(""))
	default:
		s.words = append(s.words, first, strings.ToLower(next("")), next(""))
	}
	if s.parts = []*statement{p.joined(0)}; p.keyword("else") {
		s.parts = append(s.parts, p.joined(0))
	}
	return s
}

func (p *parser) loop() *statement {
	s := &statement{kind: "for"}
	for !p.keyword("in") {
		word := p.word("")
		if s.words = append(s.words, word); word == "" {
			p.fail("a for has no set")
			return &statement{kind: "group"}
		}
	}
	p.skip(" \t")
	opened := p.takes("(")
	if s.text = p.until(")"); !opened || !p.takes(")") || !p.keyword("do") || len(s.words) == 0 {
		p.fail("a for has no set or no body")
		return &statement{kind: "group"}
	}
	s.parts = []*statement{p.joined(0)}
	return s
}
