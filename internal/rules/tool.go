package rules

import (
	"encoding/json"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
)

// kindName is what rules call a kind of action, whichever host it comes from.
func kindName(kind action.Kind) string {
	switch kind {
	case action.Shell:
		return "Bash"
	case action.Read:
		return "Read"
	case action.Edit:
		return "Edit"
	case action.Fetch:
		return "WebFetch"
	case action.WebSearch:
		return "WebSearch"
	case action.Handoff:
		return "Agent"
	}
	return ""
}

// isTool reports whether the rule's tool name, which may have wildcards, covers the call.
func (m *matcher) isTool(r *Rule) bool {
	kind := kindName(m.Action.Kind)
	switch r.family {
	case powerShell:
		return m.Action.Kind == action.Shell && m.Action.Language == "powershell"
	case bash, read, edit, webFetch, webSearch, agent:
		return familyOf(kind) == r.family
	}
	if server, name := m.mcpTool(); server != "" {
		if rest, ok := strings.CutPrefix(r.tool, mcpPrefix); ok {
			pattern, ofServer := strings.CutPrefix(rest, server+"__")
			if rest == server || ofServer && wildcard(pattern, name) {
				return true
			}
		}
		// A server's name may hold "__" itself, so only rules that tighten may match across that boundary.
		if r.Verdict == action.Allow {
			return r.tool == m.Action.Tool
		}
		if wildcard(r.tool, mcpPrefix+server+"__"+name) || wildcard(r.tool, mcpPrefix+server) {
			return true
		}
	}
	return wildcard(r.tool, m.Action.Tool) || kind != "" && wildcard(r.tool, kind)
}

// mcpTool returns the server and the tool as rules spell them. The server is empty if the call is not to one.
func (m *matcher) mcpTool() (server, name string) {
	server, name = m.Action.Server, m.Action.Name
	if rest, ok := strings.CutPrefix(m.Action.Tool, mcpPrefix); ok && server == "" {
		server, name, _ = strings.Cut(rest, "__")
	}
	if name == "" {
		name = m.Action.Tool
	}
	spell := func(r rune) rune {
		if isName(string(r), "-") {
			return r
		}
		return '_'
	}
	return strings.Map(spell, server), strings.Map(spell, name)
}

// allowsTool applies an allow rule that is about a tool rather than a command, a file or a URL.
func (m *matcher) allowsTool(r *Rule) (matches, exact bool) {
	kind := m.Action.Kind
	switch {
	case kind == action.Handoff || !m.isTool(r):
		return false, false
	case r.spec != "":
		return r.tool == "Skill" && m.namesSkill(r), firstStar(r.spec) < 0
	case kind == action.Read || kind == action.Edit || kind == action.Fetch:
		return true, false
	case r.family == mcp:
		server, _ := m.mcpTool()
		return true, firstStar(r.tool) < 0 && r.tool != mcpPrefix+server
	}
	return true, true
}

// hasParam applies Tool(name:value).
func (m *matcher) hasParam(r *Rule) bool {
	name, pattern, ok := r.param()
	// Bash(command:*) and Bash(timeout:*) are about the programs of those names.
	aboutProgram := (r.family == bash || r.family == powerShell) && pattern == "*" && (name == "command" || name == "timeout")
	if !ok || aboutProgram || !m.isTool(r) {
		return false
	}
	value, present := m.scalars()[name]
	return present && wildcard(pattern, canonical(value))
}

// namesArgument applies the specifier of a tool that has no syntax of its own here, to each of its arguments.
func (m *matcher) namesArgument(r *Rule) bool {
	if r.tool == "Skill" {
		return m.namesSkill(r)
	}
	for _, value := range m.scalars() {
		if commandMatches(r.spec, canonical(value)) {
			return true
		}
	}
	return false
}

func (m *matcher) namesSkill(r *Rule) bool {
	skill := strings.TrimPrefix(m.scalars()["skill"], "/")
	return commandMatches(r.spec, skill) || commandMatches(r.spec, skill+" "+m.scalars()["args"])
}

// scalars returns the top-level strings, numbers and booleans of the call's input, as text.
func (m *matcher) scalars() map[string]string {
	if m.params != nil {
		return m.params
	}
	m.params = map[string]string{}
	var fields map[string]json.RawMessage
	if json.Unmarshal(m.Action.Input, &fields) != nil {
		return m.params
	}
	for name, raw := range fields {
		switch raw[0] {
		case '{', '[', 'n':
		case '"':
			var text string
			if json.Unmarshal(raw, &text) == nil {
				m.params[name] = text
			}
		default:
			m.params[name] = string(raw)
		}
	}
	return m.params
}
