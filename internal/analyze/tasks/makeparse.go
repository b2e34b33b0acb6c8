package tasks

import (
	"maps"
	"slices"
	"strings"
)

// makefile holds the variables and rules of a Makefile and of those that it includes.
type makefile struct {
	*search
	path            string
	overrides       map[string]string // from the command line
	locals          map[string]string // automatic variables and the arguments of call and foreach
	variables       map[string]makeVariable
	targetVariables map[string][]string // assignments, by target
	exported        map[string]bool
	exportAll       bool
	rules           map[string][]*makeRule // by target or pattern
	patterns        []string
	firstSide       bool // only the first side of an unsettled conditional sets variables
	forked          bool // firstSide made a difference
}

type makeVariable struct {
	text              string
	expanded, builtin bool
}

type makeRule struct {
	needs, recipe []string
	pattern       string // of a static pattern rule
	file          string
}

// makeBranch is an open conditional.
type makeBranch struct {
	dead, taken bool // this side cannot hold; this or an earlier side must
	unsettled   bool
	later       bool // past the first side
}

func newMakefile(s *search, file source, overrides map[string]string, goals []string, firstSide bool) *makefile {
	m := &makefile{search: s, path: file.path, overrides: overrides, firstSide: firstSide, variables: map[string]makeVariable{},
		targetVariables: map[string][]string{}, exported: map[string]bool{}, rules: map[string][]*makeRule{}}
	again := []string{"make"}
	if s.Dry {
		again = append(again, "-n")
	}
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		again = append(again, name+"="+overrides[name])
	}
	for name, text := range map[string]string{
		"MAKE": quote(again...), "CURDIR": s.Dir, "PWD": s.Dir, "MAKEFILE_LIST": file.path, "MAKECMDGOALS": strings.Join(goals, " "),
		"SHELL": "/bin/sh", "RM": "rm -f", "CC": "cc", "CXX": "c++", "CPP": "cc -E", "AR": "ar", ".DEFAULT_GOAL": "",
	} {
		m.variables[name] = makeVariable{text: text, expanded: true, builtin: true}
	}
	return m
}

func (m *makefile) parse(file source) {
	var rule *makeRule
	var branches []makeBranch
	lines := logicalLines(file.text)
	for i := 0; i < len(lines) && m.spend(len(branches)); i++ {
		dead := slices.ContainsFunc(branches, func(b makeBranch) bool { return b.dead })
		prefix := (m.variables[".RECIPEPREFIX"].text + "\t")[:1]
		if recipe, indented := strings.CutPrefix(lines[i], prefix); indented && rule != nil {
			if !dead {
				rule.recipe = append(rule.recipe, strings.ReplaceAll(recipe, "\\\n"+prefix, "\\\n"))
			}
			continue
		}
		line := makeStatement(lines[i])
		if name, defines := strings.CutPrefix(line, "define "); defines {
			start := i + 1
			for i < len(lines) && makeStatement(lines[i]) != "endef" {
				i++
			}
			line = strings.TrimRight(name, ":?+= ") + "=" + strings.Join(lines[start:i], "\n")
		}
		var conditional bool
		if branches, conditional = m.conditional(branches, line); !conditional && !dead && line != "" && !m.directive(line, branches) {
			rule = m.addRule(line, file.path)
		}
	}
}

// conditional returns the branches that are open after a line, and reports whether the line is about them.
func (m *makefile) conditional(branches []makeBranch, line string) ([]makeBranch, bool) {
	switch word, rest, _ := strings.Cut(line, " "); {
	case word == "ifeq" || word == "ifneq" || word == "ifdef" || word == "ifndef":
		return append(branches, m.enter(makeBranch{}, line)), true
	case word == "else" && len(branches) > 0:
		last := &branches[len(branches)-1]
		last.later = true
		*last = m.enter(*last, rest)
		return branches, true
	case word == "endif" && len(branches) > 0:
		return branches[:len(branches)-1], true
	}
	return branches, false
}

// directive reads a line that is no rule, and reports whether it was one.
func (m *makefile) directive(line string, branches []makeBranch) bool {
	switch word, rest, _ := strings.Cut(line, " "); {
	case word == "include" || word == "-include" || word == "sinclude":
		for _, name := range strings.Fields(m.expand(rest)) {
			m.include(name)
		}
	case isMakeAssignment(line):
		open := slices.ContainsFunc(branches, func(b makeBranch) bool { return b.unsettled })
		later := slices.ContainsFunc(branches, func(b makeBranch) bool { return b.unsettled && b.later })
		if m.forked = m.forked || open; !open || later != m.firstSide {
			m.assign(line)
		}
	case word == "export":
		m.exportAll = m.exportAll || rest == ""
		for _, name := range strings.Fields(m.expand(rest)) {
			m.exported[name] = true
		}
	default:
		return false
	}
	return true
}

func (m *makefile) include(pattern string) {
	paths := []string{pattern}
	if strings.Contains(pattern, "*") {
		paths = m.glob(m.Dir, strings.TrimPrefix(pattern, m.Dir+"/"))
	}
	for _, path := range paths {
		if included, ok := m.in(m.Dir, path); ok {
			m.once("include "+included.path, func() { m.parse(included) })
			delete(m.seen, "include "+included.path)
		}
	}
}

// makeStatement returns a line that is no recipe without its comment, its continuations and its tabs.
func makeStatement(line string) string {
	line = strings.ReplaceAll(line, `\#`, "\x00")
	if at := indexOutside(line, "#"); at >= 0 {
		line = line[:at]
	}
	parts := strings.Split(line, "\\\n")
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return strings.NewReplacer("\x00", "#", "\t", " ").Replace(strings.Join(parts, " "))
}

// enter moves to the side of a conditional that has the given test, which is empty for a plain else.
func (m *makefile) enter(b makeBranch, test string) makeBranch {
	holds, settled := true, true
	if test != "" {
		holds, settled = m.settle(test)
	}
	b.dead = b.taken || settled && !holds
	b.taken = b.taken || settled && holds
	b.unsettled = b.unsettled || !settled
	return b
}

// settle decides a test that depends only on the command line, or on whether this is Windows.
func (m *makefile) settle(test string) (holds, settled bool) {
	word, rest, _ := strings.Cut(test, " ")
	if rest = strings.TrimSpace(rest); strings.HasSuffix(word, "def") {
		value, given := m.overrides[rest]
		return (value != "") == (word == "ifdef"), given
	}
	left, right, paired := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(rest, "("), ")"), ",")
	name := strings.TrimSpace(strings.Trim(left, "$(){} "))
	value, given := m.overrides[name]
	if right = strings.TrimSpace(right); name == "OS" && right == "Windows_NT" && !given {
		value, given = m.Env["OS"], strings.HasPrefix(m.Dir, "/")
	}
	if settled = paired && given && strings.HasPrefix(left, "$") && !strings.Contains(right+value, "$"); !settled {
		m.expand(rest) // for the commands that it runs
	}
	return (value == right) == (word == "ifeq"), settled
}

func isMakeAssignment(line string) bool {
	at := indexOutside(line, ":=")
	return at >= 0 && strings.HasPrefix(strings.TrimLeft(line[at:], ":"), "=")
}

func (m *makefile) assign(line string) {
	at := indexOutside(line, "=")
	left, text := line[:max(at, 0)], strings.TrimSpace(line[at+1:])
	words := strings.Fields(m.expand(strings.TrimRight(left, ":?+!")))
	if len(words) == 0 {
		return
	}
	name := words[len(words)-1]
	m.exported[name] = m.exported[name] || slices.Contains(words, "export")
	old, defined := m.variables[name]
	inherited, inEnvironment := m.Env[name]
	next := makeVariable{text: text}
	switch left[len(left)-1] {
	case ':':
		next = makeVariable{text: m.expand(text), expanded: true}
	case '!':
		next = makeVariable{text: m.shellOutput(m.expand(text)), expanded: true}
	case '?':
		if defined {
			return
		} else if inEnvironment {
			next = makeVariable{text: inherited, expanded: true}
		}
	case '+':
		if old.expanded {
			text = m.expand(text)
		}
		next = makeVariable{text: strings.TrimSpace(old.text + " " + text), expanded: old.expanded}
	}
	if _, given := m.overrides[name]; given && slices.Contains(words, "override") {
		m.overrides = maps.Clone(m.overrides)
		delete(m.overrides, name)
	}
	if m.spend(len(next.text)) {
		m.variables[name] = next
	}
}

// addRule records a rule or a target's variable, and returns the rule that recipe lines now belong to.
func (m *makefile) addRule(line, file string) *makeRule {
	rule := &makeRule{file: file}
	colon := indexOutside(line, ":")
	if colon < 0 {
		m.expand(line) // for $(eval …) and $(shell …)
		return nil
	}
	targets, needs := strings.Fields(m.expand(line[:colon])), strings.TrimLeft(line[colon:], ":")
	if at := indexOutside(needs, ";="); at >= 0 && needs[at] == '=' {
		for _, target := range targets {
			m.targetVariables[target] = append(m.targetVariables[target], needs)
		}
		return rule
	} else if at >= 0 {
		needs, rule.recipe = needs[:at], []string{needs[at+1:]}
	}
	if at := indexOutside(needs, ":"); at >= 0 {
		rule.pattern, needs = strings.TrimSpace(m.expand(needs[:at])), needs[at+1:]
	}
	rule.needs = strings.Fields(m.expand(needs))
	for _, target := range targets {
		switch {
		case target == ".EXPORT_ALL_VARIABLES":
			m.exportAll = true
		case strings.Contains(target, "%") && m.rules[target] == nil:
			m.patterns = append(m.patterns, target)
		case m.variables[".DEFAULT_GOAL"].text == "" && (target[0] != '.' || strings.Contains(target, "/")):
			m.variables[".DEFAULT_GOAL"] = makeVariable{text: target, expanded: true}
		}
		m.rules[target] = append(m.rules[target], rule)
	}
	return rule
}

// indexOutside returns the index of the first of some characters that is in no brackets, or -1.
func indexOutside(text, characters string) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case depth == 0 && strings.IndexByte(characters, c) >= 0:
			return i
		case c == '(' || c == '{':
			depth++
		case (c == ')' || c == '}') && depth > 0:
			depth--
		}
	}
	return -1
}
