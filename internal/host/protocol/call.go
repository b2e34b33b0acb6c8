package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// Call is a tool call as the caller's framework has it.
type Call struct {
	ID    string          `json:"id,omitempty"`
	Tool  string          `json:"tool,omitempty"`
	Kind  string          `json:"kind,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`
	Dir   string          `json:"dir,omitempty"`

	Batch      string `json:"batch,omitempty"`
	Background bool   `json:"background,omitempty"`
	Fed        bool   `json:"fed,omitempty"`
}

// reader fills in an action from a call's arguments.
type reader func(*arguments, *action.Action)

func (c Call) resolve(agent, project string) (action.Action, error) {
	custom := action.Action{ID: c.ID, Agent: agent, Tool: c.Tool, Dir: within(project, c.Dir), Input: json.RawMessage("{}")}
	custom.Batch, custom.Background, custom.Fed = c.Batch, c.Background, c.Fed
	if c.Tool == "" {
		return custom, errors.New("call.tool is missing")
	}
	args := arguments{Args: toolcall.Parse(c.Input)}
	if args.Err() != nil || len(c.Input) > 0 && !json.Valid(c.Input) {
		return custom, errors.New("call.input must be an object of arguments")
	}
	custom.Input = args.Input()
	read, err := c.reader()
	if err != nil {
		return custom, err
	}

	call := custom
	read(&args, &call)
	if args.Err() == nil && args.missing != nil && c.Kind == "" && string(custom.Input) != "{}" {
		return custom, nil // it only shares its name with a common tool
	}
	if err := cmp.Or(args.Err(), args.missing); err != nil {
		return custom, fmt.Errorf("call.input of %.80q: %w", c.Tool, err)
	}
	if call.Kind == action.Shell || call.Kind == action.Handoff {
		call.Input = args.Input("description", "explanation", "justification")
	}
	return call, nil
}

func (c Call) reader() (reader, error) {
	switch c.Kind {
	case "":
		return readerByName(c.Tool), nil
	case "shell":
		return readShell, nil
	case "read":
		return readRead, nil
	case "write":
		return readWrite, nil
	case "edit":
		return readEdit, nil
	case "fetch":
		return readFetch, nil
	case "handoff":
		return readHandoff, nil
	case "inert":
		return readInert, nil
	case "custom":
		return readCustom, nil
	}
	return nil, fmt.Errorf("unknown call.kind %.40q: use shell, read, write, edit, fetch, handoff, inert or custom", c.Kind)
}

func readerByName(tool string) reader {
	switch strings.ToLower(strings.ReplaceAll(tool, "_", "")) {
	case "bash", "shell", "localshell", "runshellcommand", "execcommand":
		return readShell
	case "powershell":
		return func(a *arguments, call *action.Action) { readShell(a, call); call.Language = "powershell" }
	case "read", "readfile":
		return readRead
	case "grep":
		return readGrep
	case "glob":
		return readGlob
	case "ls", "listdirectory":
		return func(a *arguments, call *action.Action) {
			call.Kind, call.Paths, call.Listing = action.Read, a.folder(), true
		}
	case "write", "writefile":
		return readWrite
	case "edit", "multiedit", "editfile":
		return readEdit
	case "notebookedit":
		return func(a *arguments, call *action.Action) {
			change := action.Change{Op: action.Replace, Path: a.name("notebook_path"), New: a.optional("new_source")}
			call.Kind, call.Changes = action.Edit, []action.Change{change}
		}
	case "webfetch":
		return readFetch
	case "websearch":
		return func(a *arguments, call *action.Action) { call.Kind, call.Pattern = action.WebSearch, a.text("query") }
	case "task", "agent":
		return readHandoff
	case "todowrite":
		return readInert
	}
	return readCustom
}

func readInert(_ *arguments, call *action.Action) { call.Kind = action.Inert }

func readCustom(_ *arguments, call *action.Action) {
	if rest, ok := strings.CutPrefix(call.Tool, "mcp__"); ok {
		call.Server, call.Name, _ = strings.Cut(rest, "__")
	}
}

func readShell(a *arguments, call *action.Action) {
	call.Kind, call.Dir = action.Shell, within(call.Dir, a.optional("cwd", "workdir", "working_directory"))
	call.Background = call.Background || a.Is("run_in_background") || a.Is("is_background")

	var variables map[string]string
	a.decode("env", &variables, "an object of strings")
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !isWordCharacter(r) }) {
			a.fail("env has the name %.40q, which no variable can have", name)
		}
		call.Command += "export " + name + "=" + quote(variables[name]) + "\n"
	}

	key := a.key("command", "cmd", "commands")
	var list []string
	if key == "" || !a.Decode(key, &list) {
		call.Command += a.text("command", "cmd", "commands")
		return
	}
	switch {
	case len(list) == 0:
		a.fail("%s is empty", key)
	case key != "commands":
		for i, word := range list {
			list[i] = quote(word)
		}
		call.Command += strings.Join(list, " ")
	case len(list) == 1:
		call.Command += list[0]
	default: // each runs in a shell of its own, so an open quote in one cannot hide the next
		for i, script := range list {
			list[i] = "bash -c " + quote(script)
		}
		call.Command += strings.Join(list, "\n")
	}
}

func isWordCharacter(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func quote(word string) string {
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !isWordCharacter(r) && !strings.ContainsRune("-./:", r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func readRead(a *arguments, call *action.Action) {
	call.Kind = action.Read
	if a.decode("paths", &call.Paths, "a list of strings"); len(call.Paths) == 0 || a.key(pathKeys...) != "" {
		call.Paths = append(call.Paths, a.name(pathKeys...))
	}
}

func readGrep(a *arguments, call *action.Action) {
	call.Kind, call.Paths, call.Pattern, call.Glob = action.Read, a.folder(), a.text("pattern"), a.optional("glob", "include")
}

func readGlob(a *arguments, call *action.Action) {
	base, pattern := doublestar.SplitPattern(a.name("pattern"))
	if !filepath.IsAbs(base) && !strings.HasPrefix(base, "~") {
		base = filepath.Join(a.optional(pathKeys...), base)
	}
	call.Kind, call.Paths, call.Glob, call.Listing = action.Read, []string{base}, pattern, true
}

func readWrite(a *arguments, call *action.Action) {
	call.Kind, call.Changes = action.Edit, []action.Change{{Op: action.Overwrite, Path: a.name(pathKeys...), New: a.text("content")}}
}

func readEdit(a *arguments, call *action.Action) {
	path := a.name(pathKeys...)
	oldKeys, newKeys := []string{"old_string", "old_text", "oldText"}, []string{"new_string", "new_text", "newText"}
	var edits []json.RawMessage
	if a.decode("edits", &edits, "a list of objects"); len(edits) == 0 || a.key(newKeys...) != "" {
		edits = append(edits, call.Input)
	}
	call.Kind = action.Edit
	for _, values := range edits {
		edit := arguments{Args: toolcall.Parse(values)}
		call.Changes = append(call.Changes, action.Change{Op: action.Replace, Path: path, Old: edit.text(oldKeys...), New: edit.text(newKeys...)})
		a.Fail(edit.Err())
		a.missing = cmp.Or(a.missing, edit.missing)
	}
}

// readFetch leaves a request that carries more than its address to be judged as a custom tool.
func readFetch(a *arguments, call *action.Action) {
	call.URLs = []string{a.name("url")}
	carries := slices.ContainsFunc([]string{"body", "data", "json", "headers"}, a.has)
	if method := a.optional("method"); !carries && (method == "" || strings.EqualFold(method, "GET")) {
		call.Kind = action.Fetch
	}
}

func readHandoff(a *arguments, call *action.Action) {
	call.Kind, call.Prompt, call.Delegate = action.Handoff, a.text("prompt"), cmp.Or(a.optional("subagent_type"), call.Tool)
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
