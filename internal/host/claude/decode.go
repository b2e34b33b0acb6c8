package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
)

// The events that the hook is registered for.
const (
	sessionStart       = "SessionStart"
	userPromptSubmit   = "UserPromptSubmit"
	preToolUse         = "PreToolUse"
	postToolUse        = "PostToolUse"
	postToolUseFailure = "PostToolUseFailure"
	configChange       = "ConfigChange"
	stop               = "Stop"
)

type payload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	PromptID   string `json:"prompt_id"`
	Mode       string `json:"permission_mode"`
	Agent      string `json:"agent_id"`

	Tool     string          `json:"tool_name"`
	CallID   string          `json:"tool_use_id"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
	Error    json.RawMessage `json:"error"`

	Prompt string `json:"prompt"`
	File   string `json:"file_path"`
	Again  bool   `json:"stop_hook_active"`
}

// Decode reads one of Claude Code's hook events.
func (h Host) Decode(request host.Request) (host.Event, error) {
	var p payload
	err := json.Unmarshal(request.Payload, &p)
	event := host.Event{Kind: kindOf(p.Event), Name: p.Event, Session: p.session(request.Env)}
	event.Action.Tool = p.Tool
	if err != nil {
		return event, fmt.Errorf("the event is not the JSON that Claude Code sends: %w", host.Mistyped(err))
	}
	if err := p.complete(); err != nil {
		return event, err
	}

	switch p.Event {
	case preToolUse:
		event.Action, err = toAction(p.Tool, p.Input, p.Dir)
		event.Action.Batch = p.batch()
	case postToolUse, postToolUseFailure:
		event.Action, _ = toAction(p.Tool, p.Input, p.Dir) // the call ran, so its result is scanned all the same
		p.readResult(&event)
	case userPromptSubmit:
		p.readPrompt(&event)
	case stop:
		event.Again = p.Again
	case configChange:
		if disablesHooks(p.File) {
			event.Kind, event.Text = host.Unhook, p.File+" sets disableAllHooks"
		}
	}
	event.Action.ID, event.Action.Agent = p.CallID, p.Agent
	if event.Kind != host.Result && event.Kind != host.Other {
		h.applySettings(&event.Session, request.Home, p.userFolder(request.Home, event.Session.Project))
	}
	return event, err
}

func kindOf(event string) host.Kind {
	switch event {
	case preToolUse, "":
		return host.Call
	case postToolUse, postToolUseFailure:
		return host.Result
	case sessionStart:
		return host.Start
	case userPromptSubmit:
		return host.Prompt
	case stop:
		return host.TurnEnd
	}
	return host.Other
}

func (p *payload) complete() error {
	switch {
	case p.Event == "":
		return errors.New("the event has no hook_event_name")
	case p.Session == "":
		return errors.New("the event has no session_id")
	case !filepath.IsAbs(p.Dir):
		return errors.New("the event's cwd is missing, or not an absolute path")
	}
	return nil
}

func (p *payload) session(env host.Env) host.Session {
	session := host.Session{ID: p.Session, Project: p.Dir, Presence: p.presence(env.Getenv)}
	if project := env.Getenv("CLAUDE_PROJECT_DIR"); filepath.IsAbs(project) { // cwd follows cd, and this does not
		session.Project = filepath.Clean(project)
	}
	reader := &transcript{path: p.Transcript}
	if p.Event == preToolUse && p.Agent == "" { // a subagent's launch has already waited for its prompt
		reader.await = p.PromptID
	}
	session.Transcript = reader
	if folder := p.userFolder(env.Home, session.Project); folder != defaultFolder(env.Home) {
		session.Guarded = []string{filepath.Join(folder, "projects")}
	}
	return session
}

// presence leans towards Dialog, which is safe: with nobody there, Claude Code blocks a call on an ask.
func (p *payload) presence(getenv func(string) string) host.Presence {
	attended := getenv("CLAUDE_CODE_SESSION_ATTENDED")
	switch {
	case attended == "0", attended == "" && getenv("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli":
		return host.Unattended
	case p.Mode == "dontAsk":
		return host.Chat
	}
	return host.Dialog
}

// userFolder finds the user's settings from where the client keeps the transcript, which is
// FOLDER/projects/PROJECT/RUN.jsonl. A folder that came with the project is not the user's.
func (p *payload) userFolder(home, project string) string {
	projects := filepath.Dir(filepath.Dir(p.Transcript))
	folder := filepath.Dir(projects)
	if !filepath.IsAbs(folder) || filepath.Base(projects) != "projects" || within(project, folder) && !within(project, home) {
		return defaultFolder(home)
	}
	return folder
}

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// readPrompt picks a background subagent's report out of the prompts. No prompt is taken as a human's here:
// one that the agent scheduled for itself looks just the same, and only the transcript tells them apart.
func (p *payload) readPrompt(event *host.Event) {
	event.Text = p.Prompt
	if strings.HasPrefix(p.Prompt, "<task-notification>") {
		header, _, _ := strings.Cut(p.Prompt, "<result>") // the report may quote any tag
		event.Kind, event.Subagent = host.Return, tagged(header, "task-id")
		event.Text = cmp.Or(tagged(p.Prompt, "result"), p.Prompt)
	} else if rest, ok := strings.CutPrefix(p.Prompt, `<agent-message from="`); ok {
		sender, _, _ := strings.Cut(rest, `"`)
		_, message, _ := strings.Cut(rest, "\n")
		event.Kind, event.Subagent = host.Return, subagentNamed(p.Transcript, sender)
		event.Text = strings.TrimSuffix(strings.TrimSpace(message), "</agent-message>")
	}
}

// batch returns the id of the model's message that proposed the call. It does not wait for a transcript that lags.
func (p *payload) batch() string {
	if p.CallID == "" {
		return ""
	}
	path := p.Transcript
	if p.Agent != "" {
		path = filepath.Join(subagentsFolder(path), "agent-"+filepath.Base(p.Agent)+".jsonl")
	}
	for raw := range host.LastLines(path, 32<<10) {
		if bytes.Contains(raw, []byte(`"id":"`+p.CallID+`"`)) {
			if l := skim(raw); l.kind == "assistant" {
				return strings.Clone(l.message.Get("id").Str)
			}
		}
	}
	return ""
}

// tagged returns what lies between the first <tag> and the last </tag>.
func tagged(text, tag string) string {
	_, rest, found := strings.Cut(text, "<"+tag+">")
	end := strings.LastIndex(rest, "</"+tag+">")
	if !found || end < 0 {
		return ""
	}
	return strings.TrimSpace(rest[:end])
}

func subagentsFolder(transcript string) string {
	return filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
}

// subagentNamed returns the id of the subagent that goes by a name. One with no name goes by its id.
func subagentNamed(transcript, sender string) string {
	for _, path := range filesIn(subagentsFolder(transcript), ".meta.json") {
		var meta struct{ Name string }
		if host.ReadJSON(path, &meta) == nil && meta.Name == sender {
			return strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "agent-"), ".meta.json")
		}
	}
	return sender
}
