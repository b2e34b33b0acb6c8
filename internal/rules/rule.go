package rules

import (
	"strings"

	"github.com/gardefou/gardefou/internal/action"
)

// Rule is one entry of a list: Tool, or Tool(specifier).
type Rule struct {
	Text    string // as written
	File    string
	Verdict action.Verdict

	family  family
	tool    string
	spec    string // empty if the rule is about every use of the tool
	negated bool   // "!path": an exemption from earlier rules
	anchor  string
	dir     string
	list    int
	flaw    string // how to mend a malformed rule
}

// family says how a rule's specifier is read.
type family uint8

const (
	otherTool family = iota
	bash
	powerShell
	read
	edit
	fileTool // takes a path, but stands for one tool of one host
	webFetch
	webSearch
	agent
	mcp
)

const mcpPrefix = "mcp__"

func familyOf(tool string) family {
	switch tool {
	case "Bash":
		return bash
	case "PowerShell":
		return powerShell
	case "Read":
		return read
	case "Edit":
		return edit
	case "Write", "MultiEdit", "NotebookEdit", "NotebookRead", "Glob", "Grep":
		return fileTool
	case "WebFetch":
		return webFetch
	case "WebSearch":
		return webSearch
	case "Agent", "Task":
		return agent
	}
	if strings.HasPrefix(tool, mcpPrefix) {
		return mcp
	}
	return otherTool
}

// parse fills in the rule from its text, and returns what is wrong with it, if anything.
func (r *Rule) parse() (flaw string) {
	tool, spec, open := strings.Cut(strings.TrimSpace(canonical(r.Text)), "(")
	r.tool, r.family = tool, familyOf(tool)
	if !isName(tool, "-.*:/") || tool == mcpPrefix {
		return "write Tool or Tool(specifier), such as Bash(git push *)"
	}
	if !open {
		return ""
	}
	spec, closed := strings.CutSuffix(spec, ")")
	switch spec = strings.TrimSpace(spec); {
	case !closed:
		return "end it with a closing parenthesis"
	case spec == "":
		return "put a specifier between the parentheses, or write " + tool + " alone for every use"
	case spec == "*":
		return ""
	}
	r.spec = spec
	return r.checkSpecifier()
}

func (r *Rule) checkSpecifier() (flaw string) {
	name, value, isParam := r.param()
	switch r.family {
	case bash, powerShell:
		if r.spec == ":*" {
			return "put a command before :*"
		}
		if name == "command" && value != "*" {
			return "write " + r.tool + "(" + value + ")"
		}
	case read, edit, fileTool:
		if among("file_path notebook_path path", name) {
			return "write " + r.tool + "(" + value + ")"
		}
		if r.spec, r.negated = strings.CutPrefix(r.spec, "!"); r.negated && r.Verdict == action.Allow {
			return `"!" works only in deny and ask rules`
		}
		return checkPath(r.spec)
	case webFetch:
		return checkDomain(name, value)
	case mcp:
		if !isParam {
			return "write mcp__server, mcp__server__tool or, to deny or ask, mcp__server__tool(parameter:value)"
		}
	case otherTool:
		for _, known := range [...]string{"Bash", "Read", "Edit", "WebFetch", "Agent"} {
			if strings.EqualFold(r.tool, known) {
				return "write " + known + "(" + r.spec + ")"
			}
		}
	}
	return ""
}

// guardsWrites reports whether the rule's path is one that must not be written, by whatever means.
func (r *Rule) guardsWrites() bool {
	return r.family == edit || r.family == fileTool && (r.tool == "Write" || strings.HasSuffix(r.tool, "Edit"))
}

// param reads the specifier as "name:value".
func (r *Rule) param() (name, value string, ok bool) {
	name, value, _ = strings.Cut(r.spec, ":")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if value == "" || !isName(name, "-") {
		return "", "", false
	}
	return name, value, true
}

// isName reports whether text is made of letters, digits, underscores and the extra characters.
func isName(text, extra string) bool {
	for i := range len(text) {
		c := text[i]
		plain := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_'
		if !plain && strings.IndexByte(extra, c) < 0 {
			return false
		}
	}
	return text != ""
}
