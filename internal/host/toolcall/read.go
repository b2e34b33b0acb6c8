package toolcall

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/patch"
)

// MCPPrefix starts the name that most hosts give a server's tool: mcp__SERVER__TOOL.
const MCPPrefix = "mcp__"

// Read fills in what a call of call.Tool does. A tool that is not in the table is left to be reviewed, and so is
// a call with a missing or mistyped argument, which is an error.
func (a *Args) Read(call *action.Action, tools []action.ToolSpec) error {
	return a.ReadAs(call, a.Find(call.Tool, tools))
}

// Find returns the first of the tools that fits a call, or the zero one.
func (a *Args) Find(name string, tools []action.ToolSpec) action.ToolSpec {
	for _, tool := range tools {
		if among(name, tool.Names) && a.meets(tool.When) {
			return tool
		}
	}
	return action.ToolSpec{}
}

func (a *Args) meets(when string) bool {
	key, wanted, compares := strings.Cut(when, "=")
	switch value := a.value(key); {
	case when == "":
		return true
	case compares:
		var given string
		return json.Unmarshal(value, &given) == nil && given == wanted
	default:
		return value != nil && string(value) != "false" && string(value) != `""`
	}
}

// ReadAs is Read for a tool that has been found.
func (a *Args) ReadAs(call *action.Action, tool action.ToolSpec) error {
	if call.Tool == "" {
		return errors.New("the event names no tool")
	}
	call.Input = a.Input(tool.About)
	read := *call
	a.fill(&read, tool)
	if err := a.Err(); err != nil {
		return fmt.Errorf("the input of %.80q: %w", call.Tool, err)
	}
	*call = read
	return nil
}

func (a *Args) fill(call *action.Action, tool action.ToolSpec) {
	switch tool.Form {
	case action.Reviewed:
		if rest, ok := strings.CutPrefix(call.Tool, MCPPrefix); ok {
			call.Server, call.Name, _ = strings.Cut(rest, "__")
		}
	case action.DoesNothing:
		call.Kind = action.Inert
	case action.Runs:
		call.Kind, call.Command, call.Language = action.Shell, a.Given(tool.Text), tool.Language
		call.Dir = Within(call.Dir, a.resolve(a.Optional(tool.Path)))
		call.Background, call.Fed = call.Background || a.Is(tool.Background), call.Fed || tool.Fed
	case action.Writes, action.Replaces, action.Removes, action.Patches:
		call.Kind, call.Changes = action.Edit, a.changes(tool)
	case action.Reads, action.Lists, action.Globs, action.ReadsGlobs, action.Searches:
		a.fillRead(call, tool)
	case action.Fetches:
		call.Kind, call.URLs = action.Fetch, []string{a.Needed(tool.Text)}
	case action.SearchesWeb:
		call.Kind, call.Pattern = action.WebSearch, a.Given(tool.Text)
	case action.HandsOff:
		call.Kind, call.Prompt, call.Delegate = action.Handoff, a.prose(tool.Text), a.Optional(tool.Delegate)
	case action.ReadsResource:
		call.Server, call.Name = a.Needed(tool.Text), "read_resource"
	}
}

func (a *Args) resolve(path string) string {
	if a.Resolve == nil || path == "" {
		return path
	}
	return a.Resolve(path)
}

// prose returns every string under any of the keys, since a message may be an object or a list.
func (a *Args) prose(keys action.Words) (text string) {
	a.require(keys)
	for key := range strings.FieldsSeq(string(keys)) {
		if more := host.Text(a.value(key)); !strings.Contains(text, more) {
			text = strings.TrimPrefix(text+"\n", "\n") + more
		}
	}
	return text
}

func (a *Args) changes(tool action.ToolSpec) (changes []action.Change) {
	if tool.Form == action.Patches {
		changes, err := patch.Parse(a.Needed(tool.Text))
		if a.Has(tool.Text) {
			a.Fail(err)
		}
		return changes
	}
	file := a.resolve(a.Needed(tool.Path))
	switch tool.Form {
	case action.Writes:
		return []action.Change{{Op: action.Overwrite, Path: file, New: a.content(tool, tool.New)}}
	case action.Removes:
		return []action.Change{{Op: action.Remove, Path: file}}
	}
	var edits []json.RawMessage
	if a.Has(tool.Edits) && !a.Decode(tool.Edits, &edits) {
		a.Fail(fmt.Errorf("the argument %s must be a list of objects", a.Spelling(tool.Edits)))
	}
	for _, object := range edits {
		edit := Parse(object)
		changes = append(changes, edit.replacement(tool, file))
		a.err, a.missing = cmp.Or(a.err, edit.err), cmp.Or(a.missing, edit.missing)
	}
	if len(edits) == 0 || a.Has(tool.New) {
		changes = append(changes, a.replacement(tool, file))
	}
	return changes
}

func (a *Args) replacement(tool action.ToolSpec, file string) action.Change {
	return action.Change{Op: action.Replace, Path: file, Old: a.content(tool, tool.Old), New: a.content(tool, tool.New)}
}

func (a *Args) content(tool action.ToolSpec, key action.Words) string {
	if tool.OmitsEmpty || key == "" {
		return a.Optional(key)
	}
	return a.Given(key)
}

func (a *Args) fillRead(call *action.Action, tool action.ToolSpec) {
	call.Kind, call.Listing = action.Read, tool.Form == action.Lists || tool.Form == action.Globs
	for _, path := range a.List(tool.Path) {
		call.Paths = append(call.Paths, a.resolve(path))
	}
	switch tool.Form {
	case action.Reads:
		if len(call.Paths) == 0 {
			a.Needed(tool.Path)
		}
	case action.Searches:
		call.Pattern, call.Glob = a.Given(tool.Text), a.Optional(tool.Glob)
	case action.Globs, action.ReadsGlobs:
		a.require(tool.Text)
		matching(call, a.List(tool.Text))
	}
}

// matching narrows a read of folders, or of its Dir, to what the patterns match there. A pattern may itself
// lead out of the folder.
func matching(call *action.Action, patterns []string) {
	folders := call.Paths
	if call.Paths = nil; len(folders) == 0 {
		folders = []string{call.Dir}
	}
	var names []string
	for _, pattern := range patterns {
		base := pattern
		if strings.ContainsAny(pattern, "*?[{") {
			base, _ = doublestar.SplitPattern(pattern)
			names = append(names, path.Base(pattern))
		}
		for _, folder := range folders {
			call.Paths = append(call.Paths, below(below(call.Dir, folder), base))
		}
	}
	if call.Glob = strings.Join(names, ","); len(names) > 1 {
		call.Glob = "{" + call.Glob + "}"
	}
}

// below is Within, but leaves a path from the home folder for the analysis to resolve.
func below(dir, path string) string {
	if strings.HasPrefix(path, "~") {
		return path
	}
	return Within(dir, path)
}
