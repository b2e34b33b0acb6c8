package tasks

import (
	"maps"
	"slices"
	"strings"
)

// makeRun is one run of make over a parsed Makefile.
type makeRun struct {
	*makefile
	begun map[string]bool
}

// makeTargets reads a Makefile. A conditional that the command line does not settle gives its recipes from
// every side; if it also sets variables, the file is read twice, once for each of its outer sides.
func (s *search) makeTargets() (found bool) {
	s.Top = s.Dir
	file, ok := s.nearest("GNUmakefile", "makefile", "Makefile")
	if !ok {
		return false
	}
	overrides, goals := assignments(slices.Concat(s.Args, s.Extra))
	for _, firstSide := range []bool{true, false} {
		m := newMakefile(s, file, overrides, goals, firstSide)
		m.parse(file)
		wanted := goals
		if len(wanted) == 0 {
			wanted = strings.Fields(m.value(".DEFAULT_GOAL"))
		}
		run := makeRun{m, map[string]bool{}}
		all := len(wanted) > 0
		for _, goal := range wanted {
			all = run.build(goal, true) && all
		}
		found = found || all
		if !m.forked {
			break
		}
	}
	return found
}

// build adds a target's prerequisites and recipe, and reports whether there is a rule for it.
func (m makeRun) build(target string, isGoal bool) bool {
	rules, stem := m.rulesFor(target, isGoal)
	if len(rules) == 0 || m.begun[target] {
		return len(rules) > 0
	}
	m.begun[target] = true
	if own := m.targetVariables[target]; own != nil {
		defer func(outer map[string]makeVariable) { m.variables = outer }(m.variables)
		m.variables = maps.Clone(m.variables)
		for _, line := range own {
			m.assign(line)
		}
	}
	var needs []string
	for _, rule := range rules {
		if rule.pattern != "" {
			stem, _ = stemOf(rule.pattern, target)
		}
		for _, need := range rule.needs {
			needs = append(needs, strings.Replace(need, "%", stem, 1))
		}
	}
	for _, need := range needs {
		m.nested(func() { m.build(need, false) })
	}
	needs = slices.DeleteFunc(needs, func(need string) bool { return need == "|" })
	all := strings.Join(needs, " ")
	first, _, _ := strings.Cut(all, " ")
	m.locals = map[string]string{"@": target, "<": first, "^": all, "+": all, "?": all, "*": stem}
	for _, rule := range rules {
		m.recipe(rule)
	}
	m.locals = nil
	return true
}

// rulesFor returns a target's own rules and, if they have no recipe, the pattern rules with the shortest stem.
func (m makeRun) rulesFor(target string, isGoal bool) (rules []*makeRule, stem string) {
	rules = m.rules[target]
	if slices.ContainsFunc(rules, func(rule *makeRule) bool { return len(rule.recipe) > 0 }) {
		return rules, ""
	}
	var best []*makeRule
	for _, pattern := range m.patterns {
		s, matches := stemOf(pattern, target)
		if !m.spend(0) || !matches || pattern == "%" && (!isGoal || len(rules) > 0) {
			continue
		}
		if best == nil || len(s) < len(stem) {
			best, stem = m.rules[pattern], s
		}
	}
	if len(rules)+len(best) == 0 && isGoal {
		return m.rules[".DEFAULT"], ""
	}
	return slices.Concat(best, rules), stem
}

func (m makeRun) recipe(rule *makeRule) {
	if len(rule.recipe) == 0 {
		return
	}
	env := merged(m.overrides)
	for name := range m.variables {
		if m.spend(0) && isName(name) && (m.exported[name] || m.exportAll && !m.variables[name].builtin) {
			env[name] = m.value(name)
		}
	}
	var commands []string
	for _, line := range rule.recipe {
		for _, command := range logicalLines(m.expand(line)) {
			bare := strings.TrimLeft(command, "@-+ \t")
			forced := strings.Contains(command[:len(command)-len(bare)], "+") || strings.Contains(line, "(MAKE)") || strings.Contains(line, "{MAKE}")
			if forced || !m.Dry {
				commands = append(commands, bare)
			}
		}
	}
	if m.rules[".ONESHELL"] != nil {
		commands = []string{strings.Join(commands, "\n")}
	}
	for _, command := range commands {
		m.add(Step{Text: command, Dir: m.Dir, Env: env, File: rule.file})
	}
}

// stemOf returns what the % of a pattern stands for in word.
func stemOf(pattern, word string) (stem string, matches bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	stem, hasPrefix := strings.CutPrefix(word, prefix)
	stem, hasSuffix := strings.CutSuffix(stem, suffix)
	return stem, hasPrefix && hasSuffix && (wild || stem == "")
}
