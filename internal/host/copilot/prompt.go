package copilot

import (
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// aliases names a call by what Copilot's own prompt keeps of it. An edit is prompted for file by file.
func aliases(call action.Action) (names []string) {
	alias := func(parts ...string) {
		name := toolcall.Alias(append(parts, call.Agent, call.Dir)...)
		if len(names) == 0 || names[len(names)-1] != name {
			names = append(names, name)
		}
	}
	switch call.Kind {
	case action.Shell:
		alias("shell", call.Command)
	case action.Fetch:
		alias("fetch", call.URLs[0])
	case action.Tool:
		alias("tool", strings.Replace(call.Tool, "/", "-", 1), string(call.Input))
	case action.Edit:
		for _, change := range call.Changes {
			if change.MoveTo != "" {
				change.Path = change.MoveTo
			}
			alias("edit", toolcall.Within(call.Dir, change.Path))
		}
	}
	return names
}

// prompted reads the call of a permissionRequest, with its alias for an ID so that it gets the answer that
// preToolUse got. The rest of it matters only if that event never reached the gate. A prompt that cannot be
// traced to a call has no ID.
func (p payload) prompted(env host.Env) (call action.Action, err error) {
	server, tool, served := strings.Cut(p.Tool, "/")
	args := toolcall.Parse(p.Request)
	call = action.Action{Agent: p.Agent, Tool: p.Tool, Dir: p.Dir, Input: args.Input("")}
	switch {
	case served:
		call.Server, call.Name = server, tool
	case p.Tool == "edit":
		call.Kind, call.Changes = action.Edit, []action.Change{fromDiff(args.Needed("file_path"), args.Needed("diff"))}
	default:
		p.Args = p.Request
		if call, err = p.call(env); err != nil || call.Kind == action.Tool {
			return call, err
		}
	}
	if call.Aliases = aliases(call); len(call.Aliases) == 1 {
		call.ID = call.Aliases[0]
	}
	return call, args.Err()
}

// fromDiff reads Copilot's diff of one file, whose headers hold absolute paths after "a" and "b".
func fromDiff(path, diff string) action.Change {
	change := action.Change{Op: action.Replace, Path: path}
	var before, after strings.Builder
	inHunk := false
	for line := range strings.Lines(diff) {
		if source, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "--- a"); ok && !inHunk {
			if source == "/dev/null" {
				change.Op = action.Overwrite
			} else if source != path {
				change.Path, change.MoveTo = source, path
			}
		}
		switch {
		case !inHunk && line == "+++ b/dev/null\n":
			change.Op = action.Remove
		case line[0] == '@':
			inHunk = true
		case inHunk && line[0] == '-':
			before.WriteString(line[1:])
		case inHunk && line[0] == '+':
			after.WriteString(line[1:])
		}
	}
	change.Old, change.New = before.String(), after.String()
	return change
}
