package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// record is one line of a rollout.
type record struct {
	Type    string
	Payload entry
}

// entry holds the members that matter of every kind of record. Those whose type varies stay raw.
type entry struct {
	Type, Name, Namespace string
	Dir                   string `json:"cwd"`
	Call                  string `json:"call_id"`

	Source, Message, Arguments, Input, Action, Output, Item json.RawMessage
}

func (e entry) bySubagent() bool { return bytes.Contains(e.Source, []byte(`"subagent"`)) }

// item is a finished step of a turn.
type item struct {
	Type, ID, Server, Tool string
	Dir                    string `json:"cwd"` // a file URL
	Output                 string `json:"aggregated_output"`
	Command                []string
	Content                []struct{ Text string }
	Arguments, Result      json.RawMessage
	Changes                map[string]struct {
		Type, Content string
		Diff          string `json:"unified_diff"`
		MoveTo        string `json:"move_path"`
	}
}

// scripted starts the id of a call that a script made in code mode.
const scripted = "exec-"

// maxPending bounds the calls whose results are awaited, for a rollout that lacks some.
const maxPending = 256

// replay turns the records of one rollout into events.
type replay struct {
	session  host.Session
	subagent bool
	said     string
	pending  map[string]action.Action
}

func newReplay(id string) *replay {
	return &replay{session: host.Session{ID: id, Presence: host.Chat}, pending: map[string]action.Action{}}
}

// idle reports whether a line plainly holds nothing for the gate. Such lines are most of a rollout, and
// their start tells that without decoding them.
func idle(line []byte) bool {
	if !bytes.HasSuffix(bytes.TrimSpace(line), []byte("}}")) {
		return false
	}
	head := string(line[:min(len(line), 400)])
	if _, item, ok := strings.Cut(head, `"item":{"type":"`); ok && strings.Contains(head, `"type":"item_completed"`) {
		kind, id, _ := strings.Cut(item, `","id":"`)
		return len(id) >= len(scripted) && !strings.HasSuffix(kind, "Message") && !strings.HasPrefix(id, scripted)
	}
	_, kind, _ := strings.Cut(head, `"type":"`)
	if strings.HasPrefix(kind, "event_msg") || strings.HasPrefix(kind, "response_item") {
		_, kind, _ = strings.Cut(kind, `"payload":{"type":"`)
	}
	switch kind, _, _ = strings.Cut(kind, `"`); kind {
	case "token_count", "token_usage_record", "world_state", "compacted", "message", "reasoning", "agent_reasoning", "exec_command_end":
		return true
	}
	return false
}

func (r *replay) read(line []byte) ([]host.Event, error) {
	if idle(line) {
		return nil, nil
	}
	var rec record
	if json.Unmarshal(line, &rec) != nil {
		return nil, host.ErrDamaged
	}
	e := rec.Payload
	switch rec.Type + "/" + e.Type {
	case "session_meta/", "turn_context/":
		r.session.Project = cmp.Or(e.Dir, r.session.Project)
		r.subagent = r.subagent || e.bySubagent()
	case "event_msg/user_message": // as older versions write it
		return r.heard(host.Text(e.Message)), nil
	case "event_msg/agent_message":
		r.said = host.Text(e.Message)
	case "event_msg/item_completed":
		return r.completed(e.Item)
	case "response_item/function_call":
		return r.called(e, toolcall.Parse(json.RawMessage(host.Text(e.Arguments)))), nil
	case "response_item/custom_tool_call":
		return r.called(e, toolcall.Of("command", host.Text(e.Input))), nil
	case "response_item/local_shell_call":
		e.Name = "shell"
		return r.called(e, toolcall.Parse(e.Action)), nil
	case "response_item/function_call_output", "response_item/custom_tool_call_output":
		if call, ok := r.pending[e.Call]; ok {
			delete(r.pending, e.Call)
			result := r.event(host.Result, call, host.Text(e.Output, "type", "image_url"))
			result.Heard = answers(call, e.Output)
			return []host.Event{result}, nil
		}
	}
	return nil, nil
}

func (r *replay) event(kind host.Kind, call action.Action, text string) host.Event {
	return host.Event{Kind: kind, Session: r.session, Action: call, Text: text}
}

func (r *replay) heard(prompt string) []host.Event {
	event := host.Event{Kind: host.Other, Session: r.session, Said: toolcall.LastWords(r.said)}
	event.Heard = withPlan(humanWords(prompt), proposedPlan(r.said))
	if r.said = ""; r.subagent || event.Heard == nil {
		return nil
	}
	return []host.Event{event}
}

// called reads a call as the model wrote it, and names it as the hook would have seen it.
func (r *replay) called(e entry, args *toolcall.Args) []host.Event {
	call := action.Action{ID: e.Call, Tool: e.Namespace + e.Name, Dir: r.session.Project}
	switch e.Name {
	case "exec", "write_stdin", "wait": // these fire no hook
		return nil
	case "exec_command", "shell_command", "shell":
		call.Tool, call.Dir = "Bash", toolcall.Within(call.Dir, args.Optional("workdir"))
		command := cmp.Or(args.Optional("cmd"), commandLine(args.List("command")))
		args = toolcall.Of("command", command)
	default:
		if strings.HasPrefix(e.Namespace, "mcp__") {
			call.Tool = strings.TrimSuffix(e.Namespace, "__") + "__" + e.Name
		}
	}
	if describe(&call, args, false) != nil { // Codex refused it too
		return nil
	}
	if len(r.pending) >= maxPending {
		clear(r.pending)
	}
	r.pending[call.ID] = call
	return []host.Event{r.event(host.Call, call, "")}
}

// completed reads messages, and the calls that a script made, which have no record of their own.
func (r *replay) completed(raw json.RawMessage) ([]host.Event, error) {
	var kind struct{ Type, ID string }
	if json.Unmarshal(raw, &kind) != nil {
		return nil, host.ErrDamaged
	}
	if kind.Type != "UserMessage" && kind.Type != "AgentMessage" && !strings.HasPrefix(kind.ID, scripted) {
		return nil, nil
	}
	var it item
	if json.Unmarshal(raw, &it) != nil {
		return nil, host.ErrDamaged
	}
	call := action.Action{ID: it.ID, Dir: r.session.Project}
	var args *toolcall.Args
	switch it.Type {
	case "UserMessage":
		return r.heard(it.text()), nil
	case "AgentMessage":
		r.said = it.text()
		return nil, nil
	case "CommandExecution":
		if dir, err := url.Parse(it.Dir); err == nil {
			call.Dir = toolcall.Within(call.Dir, dir.Path)
		}
		call.Tool = "Bash"
		args = toolcall.Of("command", commandLine(it.Command))
	case "FileChange":
		call.Tool = "apply_patch"
		args = toolcall.Of("command", it.patch())
	case "McpToolCall":
		call.Tool, it.Output = "mcp__"+it.Server+"__"+it.Tool, host.Text(it.Result, "type", "data")
		args = toolcall.Parse(it.Arguments)
	default:
		return nil, nil
	}
	_ = describe(&call, args, false) // it ran, so what cannot be read is judged as an unknown call
	return []host.Event{r.event(host.Call, call, ""), r.event(host.Result, call, it.Output)}, nil
}

func (it item) text() string {
	var text strings.Builder
	for _, part := range it.Content {
		text.WriteString(part.Text)
	}
	return text.String()
}

// patch writes the changes back as the patch that made them.
func (it item) patch() string {
	var text strings.Builder
	text.WriteString("*** Begin Patch\n")
	for _, path := range slices.Sorted(maps.Keys(it.Changes)) {
		switch change := it.Changes[path]; change.Type {
		case "add":
			text.WriteString("*** Add File: " + path + "\n")
			for line := range strings.Lines(change.Content) {
				text.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
			}
		case "delete":
			text.WriteString("*** Delete File: " + path + "\n")
		default:
			text.WriteString("*** Update File: " + path + "\n")
			if change.MoveTo != "" {
				text.WriteString("*** Move to: " + change.MoveTo + "\n")
			}
			for line := range strings.Lines(change.Diff) {
				if strings.ContainsAny(line[:1], "@ +-") {
					text.WriteString(strings.TrimSuffix(line, "\n") + "\n")
				}
			}
		}
	}
	return text.String() + "*** End Patch"
}

// commandLine returns the shell text that an argument vector stands for.
func commandLine(argv []string) string {
	switch {
	case len(argv) == 1:
		return argv[0]
	case len(argv) == 2 && argv[0] == "apply_patch":
		return "apply_patch <<'*** EOF'\n" + strings.TrimSpace(argv[1]) + "\n*** EOF"
	case len(argv) == 3 && (argv[1] == "-lc" || argv[1] == "-c") && slices.Contains([]string{"bash", "zsh", "sh"}, filepath.Base(argv[0])):
		return argv[2]
	}
	return host.ShellLine(argv)
}
