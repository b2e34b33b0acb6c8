package catalog

import (
	"path"
	"slices"
	"strings"
	"testing"
)

// handlers are the names that package analyze has code for.
const handlers = `wrap task package-script package-exec package-config package-install format project-program
	inline-code database dump bucket-copy container-exec container-run query-or-change keys listen
	git forge-api propose crontab compose print list fd grep text sed awk query find xargs tee remove copy create
	overwrite permissions archive env sudo shell-text dotenv shell source interpreter http ssh transfer kill pids
	session gate`

// sections calls visit with the names and the parsed body of every section.
func sections(t *testing.T, visit func(names []string, p *Program)) {
	t.Helper()
	for _, text := range files() {
		for _, part := range strings.Split(text, "\n[ ")[1:] {
			heading, body, _ := strings.Cut(part, "\n")
			names, closed := strings.CutSuffix(heading, " ]")
			if !closed {
				t.Fatalf("heading %q is not closed", heading)
			}
			visit(strings.Fields(names), parse(body))
		}
	}
}

func TestEveryNameHasOneSection(t *testing.T) {
	seen := map[string]bool{}
	sections(t, func(names []string, p *Program) {
		for _, name := range names {
			if seen[name] {
				t.Errorf("%s is listed twice", name)
			} else if found := Lookup(name); found == nil || !slices.Equal(found.lines, p.lines) {
				t.Errorf("looking up %s does not find its section", name)
			}
			seen[name] = true
		}
	})
}

func TestEveryLineIsWellFormed(t *testing.T) {
	sections(t, func(names []string, p *Program) {
		if m, err := ParseMeaning("read " + p.Place); err != nil || m.Place != p.Place {
			t.Errorf("%s: unknown place %q", names[0], p.Place)
		}
		for _, flag := range slices.Concat(p.Values, p.Switches, p.Scope, p.Names, p.Dry) {
			if flag[0] != '-' {
				t.Errorf("%s: %q is not a flag", names[0], flag)
			}
		}
		for _, line := range p.lines {
			pattern, rest := cutLine(line)
			meaning, err := ParseMeaning(rest)
			if err != nil {
				t.Errorf("%s: %q: %v", names[0], line, err)
			}
			if meaning.Handler != "" && !slices.Contains(strings.Fields(handlers), meaning.Handler) {
				t.Errorf("%s: %q: unknown handler", names[0], line)
			}
			for word := range strings.FieldsSeq(pattern) {
				if fault := patternFault(word); fault != "" {
					t.Errorf("%s: %q: %s", names[0], word, fault)
				}
			}
		}
	})
}

func patternFault(word string) string {
	for alternative := range strings.SplitSeq(word, "|") {
		_, err := path.Match(alternative, "")
		switch {
		case alternative == "":
			return "empty alternative"
		case err != nil:
			return err.Error()
		case (alternative[0] == '-') != (word[0] == '-'):
			return "mixes flags and operands"
		case strings.Contains(alternative, "[") && !strings.ContainsAny(alternative, "*?"):
			return "a character class needs a wildcard beside it"
		}
	}
	return ""
}

func TestNoLineIsHiddenByAnEarlierOne(t *testing.T) {
	sections(t, func(names []string, p *Program) {
		for i, line := range p.lines {
			pattern, _ := cutLine(line)
			if strings.Contains(pattern, "…") {
				continue
			}
			// The last alternative of each word makes one command that the line is meant for.
			var words []string
			for word := range strings.FieldsSeq(pattern) {
				words = append(words, word[strings.LastIndexByte(word, '|')+1:])
			}
			operands, hasFlag := split(words)
			for _, earlier := range p.lines[:i] {
				before, _ := cutLine(earlier)
				if _, hidden := matches(before, operands, hasFlag); hidden {
					t.Errorf("%s: %q is hidden by %q", names[0], line, earlier)
				}
			}
		}
	})
}

// split parts words into operands and flags. A flag's value must be joined to it by "=".
func split(words []string) (operands []string, hasFlag func(string) bool) {
	var flags []string
	for _, word := range words {
		if word[0] == '-' {
			name, _, _ := strings.Cut(word, "=")
			flags = append(flags, word, name)
		} else {
			operands = append(operands, word)
		}
	}
	return operands, func(pattern string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool { return Fits(pattern, flag) })
	}
}
