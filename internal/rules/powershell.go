package rules

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell/powershell"
)

// spelledOut returns a PowerShell command or a rule's pattern in lower case, and with the full name for an alias.
func spelledOut(text string) string {
	name := text[:strings.IndexAny(text+" ", " :")]
	return powershell.Canonical(name) + strings.ToLower(text[len(name):])
}

// allowsPowerShell needs a rule for the whole text, or for each of its commands if it does nothing but run them.
func (m *matcher) allowsPowerShell(text string) (*Rule, bool) {
	ruleFor := func(command string, wildcards bool) (*Rule, bool) {
		return m.best(func(r *Rule) (bool, bool) {
			exact := firstStar(r.spec) < 0
			return r.family == powerShell && m.isTool(r) && r.spec != "" && (exact || wildcards) &&
				commandMatches(spelledOut(r.spec), spelledOut(command)), exact
		})
	}
	if !slices.ContainsFunc(m.set.allow, func(r Rule) bool { return r.family == powerShell }) {
		return nil, false
	}
	if whole, _ := ruleFor(text, false); whole != nil {
		return whole, true
	}
	commands, plain, _ := powershell.Outline(text)
	var covered cover
	for _, command := range commands {
		rule, exact := ruleFor(command.Source, true)
		spared := rule == nil && catalog.ShapingCmdlets.Has(powershell.Canonical(command.Words[0]))
		if !plain || !spared && !covered.add(rule, exact) {
			return nil, false
		}
	}
	return covered.result()
}

// addPowerShell records the commands in a text as they are written, and reports whether it parses.
func (s *spellings) addPowerShell(text string) bool {
	commands, _, err := powershell.Outline(text)
	for _, command := range commands {
		s.add(command.Words)
		s.simple = append(s.simple, command.Source)
	}
	return err == nil
}
