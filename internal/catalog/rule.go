package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
)

// Place is where a program's acts land: one of package effect's places, or one that takes resolving.
type Place string

// The places that package effect has no name for.
const (
	Outside    Place = "outside"
	InDatabase Place = "database" // wherever the database is that the command reaches
	OnForge    Place = "forge"    // in the project's repository on its forge, or the one that a scope names
)

func readPlace(word string) (Place, error) {
	switch effect.Place(word) {
	case effect.Local, effect.Project, effect.Scratch, effect.Elsewhere, effect.System:
		return Place(word), nil
	}
	if place := Place(word); place == Outside || place == InDatabase || place == OnForge {
		return place, nil
	}
	return Outside, fmt.Errorf("unknown place %q", word)
}

// Rule gives the commands that match a pattern their meanings.
type Rule struct {
	Pattern  []string
	Meanings []Meaning
}

// Meaning is something that a command does.
type Meaning struct {
	// One of these three is set.
	Act      effect.Act
	ByVerbs  bool
	FrontEnd string

	Operation       string // "-" for none; empty if the subcommand gives it
	Lands           Place
	Kind            effect.Kind
	Noun, Name      string
	Operands        []Role
	Starts, Selects bool
	SecretInput     bool
	Likely          bool
	Aggravations    []effect.Aggravation

	params []string
}

// Param returns the value of a key=value word that is meant for the front end, or the empty string.
func (m Meaning) Param(key string) string {
	for _, param := range m.params {
		if value, found := strings.CutPrefix(param, key+"="); found {
			return value
		}
	}
	return ""
}

func cutRule(line string) (pattern, meanings string) {
	if meanings, empty := strings.CutPrefix(line, "= "); empty {
		return "", meanings
	}
	pattern, meanings, _ = strings.Cut(line, " = ")
	return pattern, meanings
}

func parseRule(line string) (rule Rule, err error) {
	pattern, meanings := cutRule(line)
	rule.Pattern = strings.Fields(pattern)
	for text := range strings.SplitSeq(meanings, " & ") {
		meaning, failure := ParseMeaning(text)
		rule.Meanings, err = append(rule.Meanings, meaning), errors.Join(err, failure)
	}
	return rule, err
}

// ParseMeaning reads one meaning. With an error, the meaning's act is Unknown.
func ParseMeaning(text string) (m Meaning, err error) {
	head, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	switch {
	case strings.HasPrefix(head, "@"):
		m.FrontEnd = head[1:]
	case head == "verbs":
		m.ByVerbs = true
	case slices.Contains(effect.Acts(), effect.Act(head)):
		m.Act = effect.Act(head)
	default:
		err = fmt.Errorf("unknown act %q", head)
	}
	quoted := false
	for word := range strings.FieldsFuncSeq(rest, func(r rune) bool {
		quoted = quoted != (r == '"')
		return r == ' ' && !quoted
	}) {
		err = cmp.Or(err, m.readWord(strings.ReplaceAll(word, `"`, "")))
	}
	if err != nil {
		return Meaning{Act: effect.Unknown}, err
	}
	return m, nil
}

func (m *Meaning) readWord(word string) (err error) {
	switch key, value, _ := strings.Cut(word, "="); key {
	case "op":
		m.Operation = value
	case "in":
		m.Lands, err = readPlace(value)
	case "kind":
		m.Kind = effect.Kind(value)
	case "noun":
		m.Noun = value
	case "name":
		m.Name = value
	case "operands":
		m.Operands = roles(strings.Split(value, ","))
	case "starts":
		m.Starts = true
	case "secret-input":
		m.SecretInput = true
	case "likely":
		m.Likely = true
	case "selects":
		m.Selects = true
	default:
		if aggravation := Role(strings.TrimPrefix(word, "+")).Aggravation(); aggravation != "" && word[0] == '+' {
			m.Aggravations = append(m.Aggravations, aggravation)
		} else if m.params = append(m.params, word); m.Act != "" || value == "" {
			err = fmt.Errorf("unknown word %q", word)
		}
	}
	return err
}

// Aggravation returns the aggravation that a role stands for, or the empty string.
func (r Role) Aggravation() effect.Aggravation {
	switch r {
	case Forced, Public, Production, Privileged:
		return effect.Aggravation(r)
	case Unchecked:
		return effect.Unchecked
	case Bulk, Selector:
		return effect.Bulk
	}
	return ""
}

// match returns how many of the operands a pattern accounts for. The "..." of a harmless rule skips no verb that destroys,
// since what follows one is a name: "instances delete log" reads no log.
func (a *Args) match(pattern string, operands []string, harmless bool) (used int, ok bool) {
	skipping := false
	for word := range strings.FieldsSeq(pattern) {
		switch {
		case word == "...":
			skipping = true
		case word[0] == '-':
			if !a.matchFlag(word) {
				return 0, false
			}
		default:
			for skipping && used < len(operands) && !Fits(word, operands[used]) && (!harmless || !destroys(operands[used])) {
				used++
			}
			if used == len(operands) || !Fits(word, operands[used]) {
				return 0, false
			}
			used, skipping = used+1, false
		}
	}
	return used, true
}

// matchFlag tests alternatives such as "-f|--output=json|yaml", where a bare word is another value of the flag before it.
func (a *Args) matchFlag(pattern string) bool {
	name := ""
	for alternative := range strings.SplitSeq(pattern, "|") {
		value, tests := alternative, true
		if strings.HasPrefix(alternative, "-") {
			name, value, tests = strings.Cut(alternative, "=")
		}
		if !tests && a.Has(name) || tests && slices.ContainsFunc(a.Flags, func(g Given) bool { return g.Is(name) && a.fits(value, g) }) {
			return true
		}
	}
	return false
}

func (a *Args) fits(pattern string, g Given) bool {
	return Fits(pattern, g.Value.Text) || a.ignoresCase && Fits(pattern, strings.ToLower(g.Value.Text))
}
