package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/claude"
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

// The spellings of common arguments.
const (
	pathKeys = "path file_path"
	about    = "description explanation justification"
)

// tools are the common ones, by their names in lower case without underscores.
var tools = []action.ToolSpec{
	{Names: "shell bash localshell runshellcommand execcommand", Form: action.Runs, About: about},
	{Names: "powershell", Form: action.Runs, About: about, Language: "powershell"},
	{Names: "read readfile", Form: action.Reads, Path: pathKeys + " paths"},
	{Names: "grep", Form: action.Searches, Text: "pattern", Path: pathKeys, Glob: "glob include"},
	{Names: "glob", Form: action.Globs, Text: "pattern", Path: pathKeys},
	{Names: "ls listdirectory", Form: action.Lists, Path: pathKeys},
	{Names: "write writefile", Form: action.Writes, Path: pathKeys, New: "content"},
	{
		Names: "edit multiedit editfile", Form: action.Replaces, Path: pathKeys, Edits: "edits",
		Old: "old_string old_text oldText", New: "new_string new_text newText",
	},
	{Names: "notebookedit", Form: action.Replaces, Path: "notebook_path", New: "new_source", OmitsEmpty: true},
	{Names: "webfetch", Form: action.Fetches, Text: "url"},
	{Names: "websearch", Form: action.SearchesWeb, Text: "query"},
	{Names: "task agent", Form: action.HandsOff, Text: "prompt", Delegate: "subagent_type", About: about},
	{Names: "todowrite", Form: action.DoesNothing},
}

// nameInTable returns the name under which tools has what the call's kind, or else its own name, says.
func (c Call) nameInTable() (string, error) {
	switch c.Kind {
	case "":
		return strings.ToLower(strings.ReplaceAll(c.Tool, "_", "")), nil
	case "shell", "read", "write", "edit", "custom":
		return c.Kind, nil
	case "fetch":
		return "webfetch", nil
	case "handoff":
		return "task", nil
	case "inert":
		return "todowrite", nil
	}
	return "", fmt.Errorf("unknown call.kind %.40q: use shell, read, write, edit, fetch, handoff, inert, custom or claude", c.Kind)
}

func (c Call) resolve(agent, project string) (action.Action, error) {
	custom := action.Action{ID: c.ID, Agent: agent, Tool: c.Tool, Dir: toolcall.Within(project, c.Dir), Input: json.RawMessage("{}")}
	custom.Batch, custom.Background, custom.Fed = c.Batch, c.Background, c.Fed
	if c.Tool == "" {
		return custom, errors.New("call.tool is missing")
	}
	args := toolcall.Parse(c.Input)
	if args.Err() != nil || len(c.Input) > 0 && !json.Valid(c.Input) {
		return custom, errors.New("call.input must be an object of arguments")
	}
	custom.Input = args.Input("")
	call := custom
	if c.Kind == "claude" {
		err := claude.ReadCall(&call, c.Input)
		return call, err
	}
	name, err := c.nameInTable()
	if err != nil {
		return custom, err
	}
	switch err := read(&call, args, args.Find(name, tools)); {
	case err == nil:
		return call, nil
	case args.OnlyMissing() && c.Kind == "" && string(custom.Input) != "{}":
		return custom, nil // it only shares its name with a common tool
	default:
		return custom, err
	}
}

func read(call *action.Action, args *toolcall.Args, tool action.ToolSpec) error {
	if tool.Form == action.Runs {
		readShell(args, call)
		call.Language, tool.Form = tool.Language, action.Reviewed
	}
	if err := args.ReadAs(call, tool); err != nil {
		return err
	}
	switch call.Kind {
	case action.Handoff:
		call.Delegate = cmp.Or(call.Delegate, call.Tool)
	case action.Fetch: // a request that carries more than its address is judged as a custom tool
		if method := args.Optional("method"); args.Has("body data json headers") || method != "" && !strings.EqualFold(method, "GET") {
			call.Kind = action.Tool
		}
	}
	return args.Err()
}

// readShell reads a command in any of the forms that frameworks give it, with its variables.
func readShell(a *toolcall.Args, call *action.Action) {
	const command = "command cmd commands"
	call.Kind, call.Dir = action.Shell, toolcall.Within(call.Dir, a.Optional("cwd workdir working_directory"))
	call.Background = call.Background || a.Is("run_in_background") || a.Is("is_background")

	var variables map[string]string
	if a.Has("env") && !a.Decode("env", &variables) {
		a.Fail(errors.New("env must be an object of strings"))
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !isWordCharacter(r) }) {
			a.Fail(fmt.Errorf("env has the name %.40q, which no variable can have", name))
		}
		call.Command += "export " + name + "=" + quote(variables[name]) + "\n"
	}

	key := a.Spelling(command)
	var list []string
	if !a.Decode(command, &list) {
		call.Command += a.Given(command)
		return
	}
	switch {
	case len(list) == 0:
		a.Fail(fmt.Errorf("the argument %s is empty", key))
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
