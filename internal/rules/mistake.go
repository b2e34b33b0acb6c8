package rules

import (
	"path/filepath"
	"slices"
	"strings"
)

// Mistake is a deny or ask rule that is well formed, but cannot match what its author had in mind.
type Mistake struct {
	Rule
	Why string
	// Fix holds the rules to write in its place. It is empty if only the author can tell.
	Fix []string
	// Applied says that the gate enforces Fix in the meantime. The agent's own permission checks do not.
	Applied bool
}

// String says in one line what is wrong.
func (m Mistake) String() string {
	return "the " + m.Verdict.String() + " rule " + m.Text + " in " + m.File + " cannot match as written: " + m.Why
}

// Advice says what to do about it.
func (m Mistake) Advice() string {
	if len(m.Fix) == 0 {
		return "write it out in full"
	}
	advice := "write " + strings.Join(m.Fix, " and ")
	if m.Applied {
		advice += ", which is how the gate reads it for now"
	}
	return advice
}

// Mistakes returns the deny and ask rules that need mending, in order.
func (s *Set) Mistakes() []Mistake {
	if s == nil {
		return nil
	}
	return s.mistakes
}

// mostFixes bounds the rules that one mistaken rule turns into, and the rounds of mending.
const mostFixes = 32

// diagnose mends a rule until nothing more is wrong with it. Why is empty for a rule with no mistake.
func diagnose(r Rule, home string) Mistake {
	m := Mistake{Rule: r}
	m.Why, m.Fix = r.slip(home)
	for i, rounds := 0, 0; i < len(m.Fix); rounds++ {
		fixed := r.rewritten(m.Fix[i])
		why, again := fixed.slip(home)
		switch {
		case rounds > mostFixes || len(m.Fix) > mostFixes || why == "" && fixed.flaw != "" || why != "" && len(again) == 0:
			m.Fix = nil
		case why == "":
			i++
		default:
			m.Fix = slices.Replace(m.Fix, i, i+1, again...)
		}
	}
	// A guess at a bare name could deny every use of a tool that nobody meant.
	guessed := r.spec == "" && r.flaw == ""
	m.Applied = len(m.Fix) > 0 && !guessed
	return m
}

// rewritten returns the rule with another text.
func (r *Rule) rewritten(text string) Rule {
	other := Rule{Text: text, File: r.File, Verdict: r.Verdict, anchor: r.anchor, dir: r.dir, list: r.list}
	other.flaw = other.parse()
	return other
}

// slip finds the first thing that keeps a rule from matching, and the rules that mend it.
func (r *Rule) slip(home string) (why string, fix []string) {
	if several := splitRules(canonical(r.Text)); len(several) > 1 {
		return "it is several rules in one string", several
	}
	if r.flaw != "" {
		return "", nil
	}
	if r.family == otherTool {
		if meant := meantTool(r.tool); meant != "" {
			return "rules know no tool by the name " + r.tool, []string{meant + strings.TrimPrefix(strings.TrimSpace(canonical(r.Text)), r.tool)}
		}
	}
	why, specs := r.specifierSlip(home)
	for _, spec := range specs {
		if r.negated {
			spec = "!" + spec
		}
		fix = append(fix, r.tool+"("+spec+")")
	}
	return why, fix
}

func (r *Rule) specifierSlip(home string) (why string, specs []string) {
	if r.spec == "" {
		return "", nil
	}
	if quote := r.spec[:1]; strings.Contains(`"'`+"`", quote) && strings.Index(r.spec[1:], quote) == len(r.spec)-2 && len(r.spec) > 2 {
		return "the quotes count as part of the text", []string{r.spec[1 : len(r.spec)-1]}
	}
	switch r.family {
	case bash, powerShell:
		return commandSlip(r.spec)
	case read, edit, fileTool:
		return pathSlip(r.spec, home)
	case webFetch:
		return domainSlip(r)
	}
	return "", nil
}

// splitRules cuts "A(x), B(y)" and "A, B" into rules. It returns nil unless each piece starts like one.
func splitRules(text string) (pieces []string) {
	depth, start := 0, 0
	for i, c := range text + "," {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && strings.ContainsRune(",;| ", c):
			if i > start {
				pieces = append(pieces, text[start:i])
			}
			start = i + 1
		}
	}
	for _, piece := range pieces {
		if tool, _, _ := strings.Cut(piece, "("); familyOf(tool) == otherTool && meantTool(tool) == "" && tool != "Skill" {
			return nil
		}
	}
	return pieces
}

// toolNames gives each name that rules know with what people write for it, in lower case.
var toolNames = [...]struct{ name, others string }{
	{"Bash", "shell sh zsh command cmd exec terminal run"},
	{"PowerShell", "pwsh"},
	{"Read", "view"},
	{"Edit", "update modify"},
	{"Write", "create"},
	{"MultiEdit", ""},
	{"NotebookEdit", ""},
	{"Glob", ""},
	{"Grep", ""},
	{"WebFetch", "fetch web url"},
	{"WebSearch", ""},
	{"Agent", "subagent"},
	{"Skill", ""},
}

// meantTool returns the name that a tool's name is a slip for, if any. An agent's own names for its tools are
// in lower case, and are left alone.
func meantTool(tool string) string {
	lower := strings.ToLower(tool)
	if tool == lower {
		return ""
	}
	for _, known := range toolNames {
		if tool == known.name {
			return ""
		}
		if among(known.others, lower) || oneSlipApart(lower, strings.ToLower(known.name)) {
			return known.name
		}
	}
	return ""
}

// oneSlipApart reports whether two words differ at most by a letter added, dropped or changed, or by two swapped.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return swapped || len(a) <= 1 && len(b) <= 1 && a != "*"
}

func commandSlip(spec string) (why string, specs []string) {
	program, arguments, _ := strings.Cut(spec, " ")
	switch single := strings.Join(strings.Fields(spec), " "); {
	case single != spec && !strings.ContainsAny(spec, `"'`):
		return "a command's words are compared with one space between them", []string{single}
	case strings.HasSuffix(spec, ": *"):
		return `the space in ": *" makes the colon part of the command`, []string{strings.TrimSuffix(spec, ": *") + " *"}
	case strings.HasSuffix(program, ":*") && arguments != "":
		return `":*" stands for any arguments only at the end`, []string{strings.TrimSuffix(program, ":*") + " * " + arguments}
	case strings.Contains(spec, "*, "):
		return "it is several patterns in one rule", strings.Split(spec, ", ")
	case spec[0] == '^':
		return "it is a regular expression, where only * is special",
			[]string{strings.NewReplacer(".*", "*", `\s+`, " ", `\s`, " ").Replace(strings.TrimSuffix(spec[1:], "$"))}
	}
	return "", nil
}

// startingFolders gives the variables that people start a path with, and how a rule spells each.
var startingFolders = [...]struct{ variables, start string }{
	{"$HOME ${HOME} %USERPROFILE% $env:USERPROFILE", "~"},
	{"$PWD ${PWD} $CLAUDE_PROJECT_DIR ${CLAUDE_PROJECT_DIR} ${workspaceFolder}", "."},
}

func pathSlip(spec, home string) (why string, specs []string) {
	first, _, _ := strings.Cut(spec, "/")
	for _, folder := range startingFolders {
		if among(folder.variables, first) {
			return "variables are not expanded", []string{folder.start + spec[len(first):]}
		}
	}
	if name, ok := strings.CutPrefix(first, "$"); ok && len(name) > 1 && name == strings.ToUpper(name) {
		return "variables are not expanded", nil
	}
	if specs = alternatives(spec); specs != nil {
		return "braces are no alternatives in a path", specs
	}
	if strings.Contains(spec, ", ") {
		return "it is several paths in one rule", strings.Split(spec, ", ")
	}
	for _, root := range [...]string{filepath.ToSlash(home), "/home", "/Users", "/etc"} {
		if len(root) > 1 && strings.HasPrefix(spec, root+"/") {
			return `a path with one leading slash starts at the project or at its settings file, and "//" at the root`, []string{"/" + spec}
		}
	}
	return "", nil
}

// alternatives spells out the innermost "{a,b}" of a path, or returns nil if it has none.
func alternatives(spec string) (specs []string) {
	head, after, closed := strings.Cut(spec, "}")
	open := strings.LastIndexByte(head, '{')
	if !closed || open < 0 || !strings.Contains(head[open:], ",") {
		return nil
	}
	for choice := range strings.SplitSeq(head[open+1:], ",") {
		specs = append(specs, head[:open]+strings.TrimSpace(choice)+after)
	}
	return specs
}

func domainSlip(r *Rule) (why string, specs []string) {
	name, hosts, _ := r.param()
	switch {
	case name != "domain" && (among("host hostname site domains", strings.ToLower(name)) || oneSlipApart(strings.ToLower(name), "domain")):
		return `a host is named with "domain:"`, []string{"domain:" + hosts}
	case name == "domain" && strings.ContainsAny(hosts, ",|"):
		for _, host := range strings.FieldsFunc(hosts, func(c rune) bool { return c == ',' || c == '|' }) {
			specs = append(specs, "domain:"+strings.TrimPrefix(host, "domain:"))
		}
		return "it is several hosts in one rule", specs
	case name == "domain" && hosts[0] == '.':
		return "no host starts with a dot", []string{"domain:" + hosts[1:], "domain:*" + hosts}
	}
	return "", nil
}
