package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

// parser reads a command's words from left to right, entering a subcommand's section when it comes to it.
type parser struct {
	Args
	program *Program
	entered []*section // outermost first
	syntax  syntax
	next    int // the index of the next word
	dashes  int // how many operands came before "--"; -1 until then
}

// Parse sorts the words that follow the program's name. A nil program is one that is not known: all its flags are undeclared.
func (p *Program) Parse(words []shell.Word) Args {
	if p == nil {
		p = &Program{top: &section{}}
	}
	r := parser{program: p, dashes: -1, Args: Args{words: words, Lands: Outside, AfterDashes: -1}}
	r.enter(p.top)
	for r.next < len(words) {
		word := words[r.next]
		r.next++
		switch {
		case r.dashes < 0 && word.Text == "--":
			r.dashes = len(r.Operands)
		case r.dashes < 0 && r.isFlag(word.Text):
			r.flag(word)
		case r.next == 1 && r.syntax.bareCluster && !word.Open:
			r.bareCluster(word)
		default:
			r.operand(word)
		}
	}
	return r.finish()
}

func (r *parser) enter(s *section) {
	r.entered = append(r.entered, s.load())
	if s.syntax != nil {
		r.syntax, r.ignoresCase = *s.syntax, s.syntax.ignoreCase
	}
	r.Lands, r.Ambient, r.Tolerance = cmp.Or(s.lands, r.Lands), cmp.Or(s.ambient, r.Ambient), cmp.Or(s.undeclared, r.Tolerance)
	r.OperandRoles = s.operands
}

func (r *parser) innermost() *section { return r.entered[len(r.entered)-1] }

func (r *parser) operand(word shell.Word) {
	role := Role("")
	if roles := r.OperandRoles; len(roles) > 0 {
		role = roles[min(len(r.Operands)-len(r.innermost().subcommand), len(roles)-1)]
	}
	if len(r.Operands) == 0 {
		r.Leading = r.next - 1
	}
	r.Operands, r.positions = append(r.Operands, word), append(r.positions, r.next-1)
	if s := r.sectionOf(r.Operands); s != nil && r.dashes < 0 {
		r.enter(s)
	} else if role == Command || role == Rest {
		r.Operands, r.positions = r.Operands[:len(r.Operands)-1], r.positions[:len(r.positions)-1]
		r.Rest, r.next = r.words[r.next-1:], len(r.words)
	} else if r.commandFollows() {
		r.Rest, r.next = r.words[r.next:], len(r.words)
	}
}

// commandFollows reports whether all the words to come are a command's, flags too, as after the image in "docker run".
func (r *parser) commandFollows() bool {
	s := r.innermost()
	next := len(r.Operands) - len(s.subcommand)
	return s.syntax != nil && s.syntax.flagsFirst && next < len(s.operands) && s.operands[next] == Command
}

func (r *parser) sectionOf(operands []shell.Word) *section {
	// What follows "rm", or a subcommand with operands of its own, is a name, though it be "logs".
	named := len(operands) > 1 && (destroys(operands[0].Text) || len(r.innermost().subcommand) > 0 && len(r.OperandRoles) > 0)
	for _, s := range r.program.sections {
		if named && s.subcommand[0] == "*" {
			continue
		}
		if slices.EqualFunc(s.subcommand, operands, func(pattern string, w shell.Word) bool { return Fits(pattern, r.fold(w.Text)) }) {
			return s
		}
	}
	return nil
}

func (r *parser) fold(text string) string {
	if r.syntax.ignoreCase {
		return strings.ToLower(text)
	}
	return text
}

// finish applies the first rule that matches.
func (r *parser) finish() Args {
	if r.dashes >= 0 {
		r.AfterDashes = len(r.Operands) - r.dashes
	}
	operands := shell.Texts(r.Operands)
	for i, text := range operands {
		operands[i] = r.fold(text)
	}
	depth := len(r.innermost().subcommand)
	for _, s := range slices.Backward(r.entered) {
		for _, line := range s.rules {
			pattern, meanings := cutRule(line)
			head, _, _ := strings.Cut(meanings, " ")
			if used, ok := r.match(pattern, operands[len(s.subcommand):], head == "read" || head == "run"); ok {
				rule, _ := parseRule(line) // a meaning that does not parse is Unknown
				if r.Meanings = rule.Meanings; rule.Meanings[0].Operands != nil {
					r.OperandRoles = rule.Meanings[0].Operands
				}
				return r.Shift(max(depth, len(s.subcommand)+used))
			}
		}
	}
	return r.Shift(depth)
}
