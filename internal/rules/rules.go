// Package rules matches tool calls against permission rules in Claude Code's syntax.
//
// Bash, Read, Edit, WebFetch, WebSearch, Agent and mcp__ rules go by the kind of call, so one rule serves every host.
// Deny and ask rules look for any spelling of what they name. Allow rules must account for the whole call.
package rules

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
)

// List is the rules of one file.
type List struct {
	File             string
	Anchor           string // the folder that "/p" starts at; empty means the project
	Dir              string // the folder that a path with no anchor starts at; empty means the project
	Allow, Ask, Deny []string
}

// Subject is a call, with what analysis found out about it.
type Subject struct {
	Action  action.Action
	Project string
	// Commands holds every simple command that the call would run, also inside sh -c, scripts and wrappers.
	Commands [][]string
	// Reads and Writes hold the files that the call touches, for shell commands too.
	Reads, Writes []action.Path
	// Effects are consulted for the hosts that the call reaches.
	Effects []effect.Effect
}

// Set is the rules in force. A nil Set matches nothing. A Set is safe for concurrent use.
type Set struct {
	home             string
	allow, ask, deny []Rule
	mistakes         []Mistake
}

// Compile reads the lists, without touching the disk. A malformed deny or ask rule is an error, and the Set then
// still has the sound rules. A malformed allow rule is only set aside. See also Mistakes.
func Compile(home string, lists ...List) (*Set, error) {
	set := &Set{home: home}
	var faults []error
	for i, list := range lists {
		source := Rule{File: list.File, anchor: list.Anchor, dir: list.Dir, list: i}
		source.Verdict = action.Deny
		faults = append(faults, set.restrict(&set.deny, source, list.Deny))
		source.Verdict = action.Ask
		faults = append(faults, set.restrict(&set.ask, source, list.Ask))
		source.Verdict = action.Allow
		for _, text := range list.Allow {
			set.allow = append(set.allow, source.rewritten(text))
		}
	}
	return set, errors.Join(faults...)
}

// restrict adds deny or ask rules. A mistaken one is followed by its fixes, under its own text.
func (s *Set) restrict(rules *[]Rule, source Rule, texts []string) error {
	var faults []error
	for _, text := range texts {
		rule := source.rewritten(text)
		mistake := diagnose(rule, s.home)
		if rule.flaw != "" && !mistake.Applied {
			faults = append(faults, fmt.Errorf("%s: %s rule %q is malformed: %s", rule.File, rule.Verdict, text, rule.flaw))
			continue
		}
		if rule.flaw == "" {
			*rules = append(*rules, rule)
		}
		if mistake.Why != "" {
			s.mistakes = append(s.mistakes, mistake)
		}
		if mistake.Applied {
			for _, fix := range mistake.Fix {
				fixed := source.rewritten(fix)
				fixed.Text = text
				*rules = append(*rules, fixed)
			}
		}
	}
	return errors.Join(faults...)
}

// Denies returns the first deny rule that names any part of the subject, or nil.
func (s *Set) Denies(subject Subject) *Rule {
	if s == nil {
		return nil
	}
	return s.matcher(subject).first(s.deny)
}

// Asks returns the first ask rule that names any part of the subject, or nil.
func (s *Set) Asks(subject Subject) *Rule {
	if s == nil {
		return nil
	}
	return s.matcher(subject).first(s.ask)
}

// Allows returns an allow rule if the rules that are kept cover the whole subject, or else nil. It does not consult
// deny and ask rules. Exact means that the rules spell the call out: no wildcard was needed, and nothing was added
// to a command that feeds it, reads a file or writes one.
func (s *Set) Allows(subject Subject) (rule *Rule, exact bool) {
	if s == nil || len(s.allow) == 0 {
		return nil, false
	}
	m := s.matcher(subject)
	if subject.Action.Kind == action.Shell {
		return m.allowsCommand()
	}
	if rule, exact = m.allowsEachTarget(); rule != nil {
		return rule, exact
	}
	return m.best(func(r *Rule) (bool, bool) { return m.allowsTool(r) })
}

// matcher holds what is worked out about one subject, each thing when a rule first needs it.
type matcher struct {
	Subject
	set       *Set
	spellings *spellings
	params    map[string]string
	resolved  map[string]string
}

func (s *Set) matcher(subject Subject) *matcher {
	if subject.Project == "" {
		subject.Project = subject.Action.Dir
	}
	return &matcher{Subject: subject, set: s}
}

func (m *matcher) first(rules []Rule) *Rule {
	for i := range rules {
		if r := &rules[i]; !r.negated && m.names(r, rules[i+1:]) {
			return r
		}
	}
	return nil
}

// names reports whether a deny or ask rule applies. The rules after it may exempt paths.
func (m *matcher) names(r *Rule, later []Rule) bool {
	if r.spec == "" {
		return m.isTool(r)
	}
	if m.hasParam(r) {
		return true
	}
	switch r.family {
	case bash, powerShell:
		return m.namesCommand(r)
	case read, edit:
		return m.namesPath(r, later)
	case fileTool:
		return (r.guardsWrites() || m.isTool(r)) && m.namesPath(r, later)
	case webFetch:
		return m.namesURL(r)
	case agent:
		return m.isTool(r) && wildcard(strings.ToLower(r.spec), strings.ToLower(m.Action.Delegate))
	case mcp:
		return false
	}
	return m.isTool(r) && m.namesArgument(r)
}

// best returns a kept allow rule that passes the test, an exact one if there is any.
func (m *matcher) best(test func(*Rule) (matches, exact bool)) (found *Rule, exact bool) {
	for i := range m.set.allow {
		r := &m.set.allow[i]
		if r.flaw != "" {
			continue
		}
		if matches, exact := test(r); matches && (exact || found == nil) && r.standing().Kept {
			if exact {
				return r, true
			}
			found = r
		}
	}
	return found, false
}

// cover sums up the rules that allow the parts of a call. Its rule is the first, or the first that is not exact.
type cover struct {
	rule  *Rule
	loose bool
}

func (c *cover) add(rule *Rule, exact bool) bool {
	if rule != nil && (c.rule == nil || !exact && !c.loose) {
		c.rule = rule
	}
	c.loose = c.loose || !exact
	return rule != nil
}

func (c *cover) result() (*Rule, bool) { return c.rule, c.rule != nil && !c.loose }

// allowsEachTarget looks for a rule for each of the call's files or URLs.
func (m *matcher) allowsEachTarget() (*Rule, bool) {
	var covered cover
	var paths []action.Path
	wanted := read
	switch m.Action.Kind {
	case action.Read:
		paths = m.Reads
	case action.Edit:
		paths, wanted = m.Writes, edit
	case action.Fetch:
		for _, address := range m.Action.URLs {
			if !covered.add(m.best(func(r *Rule) (bool, bool) { return allowsURL(r, address) })) {
				return nil, false
			}
		}
	}
	for _, path := range paths {
		if !covered.add(m.best(func(r *Rule) (bool, bool) { return m.allowsPath(r, wanted, path) })) {
			return nil, false
		}
	}
	return covered.result()
}
