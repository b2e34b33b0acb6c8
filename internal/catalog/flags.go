package catalog

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

func (r *parser) isFlag(text string) bool {
	if len(text) < 2 {
		return false
	}
	if text[0] == '/' { // Git Bash needs two slashes, or it takes the word for a path
		name, _, _ := strings.Cut(strings.TrimPrefix(text[1:], "/"), ":")
		return r.syntax.slashes && name != "" && !strings.ContainsAny(name, "/.")
	}
	if text[0] == '+' {
		return r.declared(text) != nil || r.byWildcard(text) != nil
	}
	return text[0] == '-' && text[1] != ' '
}

// flag reads a word that starts with a dash, and the values that follow it.
func (r *parser) flag(word shell.Word) {
	name, attached, joined := strings.Cut(word.Text, "=")
	if r.syntax.slashes {
		name, attached, joined = strings.Cut(word.Text, ":")
		name = "-" + strings.ToLower(strings.TrimLeft(name, "/-"))
	}
	given := Given{Spelled: name, Valued: joined}
	if joined {
		given.Value = word
		given.Value.Text = attached
	}
	long := strings.HasPrefix(name, "--") || r.syntax.singleDash || name[0] == '+'
	given.Flag = r.declared(name)
	switch {
	case given.Flag != nil:
	case r.syntax.numbers && strings.Trim(name[1:], "0123456789") == "":
		given.Flag = &Flag{Names: []string{name}}
	case !long && r.cluster(word):
		return
	default:
		given.Flag, given.Off = r.respelled(name)
	}
	if given.Flag == nil {
		given.Flag = r.undeclared(name)
	}
	r.take(given)
}

// take records a flag, with the values that follow it.
func (r *parser) take(g Given) {
	wanted := g.Takes
	if g.Valued {
		wanted--
	}
	if g.Takes == 0 && !g.Optional || g.Plays(DryRun) {
		g = r.boolean(g)
	}
	if g.Valued || g.Off || wanted == 0 || r.next == len(r.words) {
		r.Flags = append(r.Flags, g)
	}
	for ; !g.Off && r.next < len(r.words) && (wanted > 0 || g.Many && !r.isFlag(r.words[r.next].Text)); wanted-- {
		g.Value, g.Valued = r.words[r.next], true
		r.Flags, r.next = append(r.Flags, g), r.next+1
	}
	if g.Plays(Last) {
		r.Rest, r.next = r.words[r.next:], len(r.words)
	}
}

// boolean reads the true or false that a program lets a switch have.
func (r *parser) boolean(g Given) Given {
	if r.syntax.booleanWords && !g.Valued && g.Takes == 0 && r.next < len(r.words) {
		if next := r.words[r.next]; next.Text == "true" || next.Text == "false" {
			g.Value, g.Valued = next, true
			r.next++
		}
	}
	if r.syntax.booleanValues && g.Valued && isFalse(g.Value.Text) {
		g.Off = !g.Off
	}
	return g
}

// cluster reads short flags written as one word, and reports whether the first of them is declared.
func (r *parser) cluster(word shell.Word) bool {
	if r.declared(word.Text[:2]) == nil && (r.byWildcard(word.Text) != nil || len(word.Text) == 2 || r.program.Names == nil) {
		return false
	}
	for at := 1; at < len(word.Text); at++ {
		g := Given{Spelled: "-" + word.Text[at:at+1]}
		if g.Flag = r.declared(g.Spelled); g.Flag == nil {
			g.Flag = &Flag{Names: []string{g.Spelled}}
			if !r.syntax.numbers || word.Text[at] < '0' || word.Text[at] > '9' {
				r.Undeclared = append(r.Undeclared, g.Spelled)
			}
		}
		if rest := word.Text[at+1:]; rest != "" && (g.Takes > 0 || g.Optional) {
			g.Value, g.Valued = word, true
			g.Value.Text, at = rest, len(word.Text)
		}
		r.take(g)
	}
	return true
}

// bareCluster reads a first word such as tar's "xzf", whose flags take their values from the words that follow.
func (r *parser) bareCluster(word shell.Word) {
	for _, letter := range word.Text {
		r.flag(shell.Word{Text: "-" + string(letter)})
	}
}

// each visits the flags in force, the innermost section's first, until visit returns true.
func (r *parser) each(visit func(flag *Flag, name string) bool) *Flag {
	for _, s := range slices.Backward(r.entered) {
		if s.syntax != nil && s.syntax.flagsFirst && len(r.Operands) > len(s.subcommand) {
			continue
		}
		for _, flag := range s.flags {
			for _, name := range flag.Names {
				if visit(flag, name) {
					return flag
				}
			}
		}
	}
	return nil
}

func (r *parser) declared(spelled string) *Flag {
	return r.each(func(_ *Flag, name string) bool {
		return name == spelled || r.syntax.ignoreCase && len(name) > 2 && strings.EqualFold(name, spelled) ||
			r.syntax.singleDash && strings.TrimLeft(name, "-") == strings.TrimLeft(spelled, "-")
	})
}

func (r *parser) byWildcard(spelled string) *Flag {
	return r.each(func(_ *Flag, name string) bool { return strings.Contains(name, "*") && Fits(name, spelled) })
}

// respelled finds a flag that is negated, abbreviated or covered by a wildcard.
func (r *parser) respelled(spelled string) (flag *Flag, off bool) {
	rest, negative := strings.CutPrefix(spelled, "--no-")
	opposite := "--" + rest
	if !negative {
		opposite = "--no-" + strings.TrimPrefix(spelled, "--")
	}
	if r.syntax.negated {
		if flag = r.declared(opposite); flag != nil {
			return flag, true
		}
	}
	if flag = r.abbreviated(spelled); flag != nil {
		return flag, false
	}
	if r.syntax.negated && negative {
		if flag = r.abbreviated(opposite); flag != nil {
			return flag, true
		}
	}
	return r.byWildcard(spelled), false
}

// abbreviated returns the only flag that starts with a prefix. A prefix of a dry run or of help is not taken for one,
// since the program may have another flag that starts so.
func (r *parser) abbreviated(prefix string) (found *Flag) {
	if !r.syntax.abbreviated || len(prefix) < 3 {
		return nil
	}
	var seen string
	if ambiguous := r.each(func(flag *Flag, name string) bool {
		if !strings.HasPrefix(name, prefix) || flag == found || name == seen {
			return false
		}
		if found != nil {
			return true
		}
		found, seen = flag, name
		return len(prefix) < len("--dry") && (slices.Contains(flag.Roles, DryRun) || slices.Contains(flag.Roles, Help))
	}); ambiguous != nil {
		return nil
	}
	return found
}

// undeclared makes up a flag, by what such a flag usually is. Every program is taken to know --help.
func (r *parser) undeclared(spelled string) *Flag {
	if spelled == "--help" || spelled == "--version" && len(r.words) == 1 {
		return &Flag{Names: []string{spelled}, Roles: []Role{Help}}
	}
	r.Undeclared = append(r.Undeclared, spelled)
	flag := Flag{Names: []string{spelled}}
	usual := parser{entered: []*section{lookup(":usual").top.load()}}
	if found := usual.declared(spelled); found != nil {
		flag.Takes, flag.Roles = found.Takes, found.Roles
	} else if found = usual.byWildcard(spelled); found != nil {
		flag.Takes, flag.Roles = found.Takes, found.Roles
	} else if strings.HasPrefix(spelled, "--") {
		flag.Takes = 1
	}
	if flag.Takes > 0 && !r.valueMayFollow() {
		flag.Takes, flag.Optional = 0, true
	}
	return &flag
}

// valueMayFollow guesses whether the next word is the value of an undeclared flag. A wrong guess must not hide a
// subcommand, a wrapped command or a file.
func (r *parser) valueMayFollow() bool {
	if r.next == len(r.words) || r.isFlag(r.words[r.next].Text) || len(r.OperandRoles) > 0 {
		return false
	}
	next := r.words[r.next]
	if _, strong := Verb(next.Text); strong && len(r.Operands) == 0 {
		return false
	}
	return r.sectionOf(append(slices.Clip(r.Operands), next)) == nil && (len(r.Operands) > 0 || !r.startsRule(next.Text))
}

func (r *parser) startsRule(word string) bool {
	return slices.ContainsFunc(r.innermost().rules, func(line string) bool {
		first, _, _ := strings.Cut(line, " ")
		return first != "*" && Fits(first, word)
	})
}
