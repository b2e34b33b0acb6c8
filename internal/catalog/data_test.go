package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/effect"
)

// constants returns the values of the string constants of a type that the Go files of a folder declare.
func constants(t *testing.T, folder, typeName string) (values []string) {
	t.Helper()
	declaration := regexp.MustCompile(`\b` + typeName + ` += "([^"]+)"`)
	for _, match := range declaration.FindAllStringSubmatch(source(t, folder), -1) {
		values = append(values, match[1])
	}
	return values
}

func source(t *testing.T, folder string) (text string) {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(folder, "*.go"))
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		text += string(content)
	}
	return text
}

// checker finds what is wrong with the sections of one program.
type checker struct {
	t            *testing.T
	roles, kinds []string
	program      *Program
}

func (c checker) fail(s *section, format string, args ...any) {
	c.t.Errorf("[%s] %s", strings.Join(append(c.program.Names[:1:1], s.subcommand...), " "), fmt.Sprintf(format, args...))
}

func (c checker) checkRoles(s *section, roles []Role) {
	for _, role := range roles {
		if !slices.Contains(c.roles, string(role)) {
			c.fail(s, "unknown role %q", role)
		}
	}
}

func (c checker) checkFlags(s *section) {
	own := len(s.flags)
	for _, name := range s.sets {
		if set := lookup(":" + name); set != nil {
			own -= len(set.top.flags)
		}
	}
	seen := map[string]bool{}
	for _, flag := range s.flags[:own] {
		c.checkRoles(s, flag.Roles)
		if len(flag.Names) == 0 {
			c.fail(s, "a flag has no name")
		}
		for _, name := range flag.Names {
			if seen[name] || !strings.ContainsAny(name[:1], "-+") || strings.Contains(name, "=") {
				c.fail(s, "%s is declared twice, or is no flag", name)
			}
			seen[name] = true
		}
	}
}

func (c checker) declares(name string) bool {
	return slices.ContainsFunc(append([]*section{c.program.top}, c.program.sections...), func(s *section) bool {
		return slices.ContainsFunc(s.load().flags, func(flag *Flag) bool { return Fits(strings.Join(flag.Names, "|"), name) })
	})
}

func (c checker) checkRule(s *section, line string, earlier []Rule) Rule {
	rule, err := parseRule(line)
	if err != nil {
		c.fail(s, "%q: %v", line, err)
	}
	for _, word := range rule.Pattern {
		for alternative := range strings.SplitSeq(word, "|") {
			if name, _, _ := strings.Cut(alternative, "="); strings.HasPrefix(name, "-") && !c.declares(name) {
				c.fail(s, "%q: %s is not declared", line, name)
			}
		}
	}
	for _, meaning := range rule.Meanings {
		c.checkRoles(s, meaning.Operands)
		if meaning.Kind != "" && !slices.Contains(c.kinds, string(meaning.Kind)) {
			c.fail(s, "%q: unknown kind", line)
		}
	}
	for _, before := range earlier {
		if shadows(before.Pattern, rule.Pattern) {
			c.fail(s, "%q is never reached after %q", line, strings.Join(before.Pattern, " "))
		}
	}
	return rule
}

// shadows reports whether a pattern of plain operands matches all that a later one does.
func shadows(earlier, later []string) bool {
	for i, word := range earlier {
		if i == len(later) || word != later[i] && (word[0] == '-' || later[i][0] == '-' || word == "..." || later[i] == "...") {
			return false
		}
		for alternative := range strings.SplitSeq(later[i], "|") {
			if !Fits(word, alternative) {
				return false
			}
		}
	}
	return true
}

func TestDataOfPrograms(t *testing.T) {
	c := checker{t: t, roles: constants(t, ".", "Role"), kinds: constants(t, "../effect", "Kind")}
	seen := map[string]bool{}
	for _, text := range files() {
		for heading, rest := range headings(text) {
			if first, _, nested := strings.Cut(heading, " / "); nested {
				if c.program == nil || first != c.program.Names[0] {
					t.Errorf("[%s] does not follow its program", heading)
				}
				continue
			}
			c.program = readProgram(heading, rest)
			for _, name := range c.program.Names {
				if seen[name] {
					t.Errorf("%s has two sections", name)
				}
				seen[name] = true
			}
			for _, s := range append([]*section{c.program.top}, c.program.sections...) {
				c.checkSection(s.load())
			}
		}
	}
}

func (c checker) checkSection(s *section) {
	if s.err != nil {
		c.fail(s, "%v", s.err)
	}
	c.checkFlags(s)
	c.checkRoles(s, s.operands)
	var rules []Rule
	for _, line := range s.rules {
		rules = append(rules, c.checkRule(s, line, rules))
	}
}

func TestDataFiles(t *testing.T) {
	code := source(t, ".")
	names, _ := filepath.Glob("*/*.txt")
	for _, name := range names {
		content, _ := os.ReadFile(name)
		text := string(content)
		if !strings.Contains(code, "//go:embed "+filepath.ToSlash(name)+"\n") {
			t.Errorf("%s is not embedded", name)
		}
		if !strings.HasPrefix(text, "# ") || !strings.HasSuffix(text, "\n") || strings.Contains(text, "\r") {
			t.Errorf("%s must start with a comment, and each line end in a line feed alone", name)
		}
		if filepath.Dir(name) == "programs" && !slices.Contains(files(), text) {
			t.Errorf("%s is not among the files that are searched", name)
		}
		seen := map[string]bool{}
		for entry := range entries(text) {
			if filepath.Dir(name) == "lists" && (seen[entry] || entry != strings.TrimSpace(entry)) {
				t.Errorf("%s: %q is listed twice, or has stray blanks", name, entry)
			}
			seen[entry] = true
		}
	}
}

func TestDataOfVerbs(t *testing.T) {
	seen := map[string]bool{}
	for entry := range entries(verbs) {
		word := strings.Fields(entry)[0]
		if act, _ := Verb(word); seen[word] || !slices.Contains(effect.Acts(), act) {
			t.Errorf("%q is listed twice, or has no act", entry)
		}
		seen[word] = true
	}
}
