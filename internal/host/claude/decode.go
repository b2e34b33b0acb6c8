package claude

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
	"github.com/gardefou/gardefou/internal/workspace"
)

const configChange = "ConfigChange"

var events = host.Events{
	Used: []host.Named{
		{Name: hooks.SessionStart, Kind: host.Start}, {Name: hooks.UserPromptSubmit, Kind: host.Prompt},
		{Name: hooks.PreToolUse, Kind: host.Call}, {Name: hooks.PostToolUse, Kind: host.Result},
		{Name: hooks.PostToolUseFailure, Kind: host.Result}, {Name: configChange, Kind: host.Other},
		{Name: hooks.Stop, Kind: host.TurnEnd},
	},
	Unused: `Setup SessionEnd UserPromptExpansion PermissionRequest PermissionDenied PostToolBatch SubagentStart SubagentStop StopFailure
		PreCompact PostCompact Notification MessageDisplay InstructionsLoaded CwdChanged FileChanged DirectoryAdded TaskCreated
		TaskCompleted TeammateIdle WorktreeCreate WorktreeRemove Elicitation ElicitationResult PreModelSwitch PostModelSwitch`,
}

type payload struct {
	hooks.Payload
	PromptID string `json:"prompt_id"`
	File     string `json:"file_path"`
}

// Decode reads one of Claude Code's hook events.
func (h Host) Decode(request host.Request) (host.Event, error) {
	var p payload
	event, err := p.Open(request, &p, events)
	if event.Kind != host.Call || p.Event == hooks.PreToolUse { // another agent's event must not get an ask, which it may ignore
		event.Session = p.session(request.Env)
	}
	if err != nil {
		return event, err
	}

	switch event.Action = p.Call(); p.Event {
	case hooks.PreToolUse:
		err = ReadCall(&event.Action, p.Input)
		event.Session.FindBatch, event.Restricted = p.batch, h.restricted(&p, request, event.Session.Project)
	case hooks.PostToolUse, hooks.PostToolUseFailure:
		_ = ReadCall(&event.Action, p.Input) // the call ran, so its result is scanned all the same
		p.readResult(&event)
	case hooks.UserPromptSubmit:
		p.readPrompt(&event)
	case configChange:
		if disablesHooks(p.File) {
			event.Kind, event.Text = host.Unhook, p.File+" sets disableAllHooks"
		}
	}
	if event.Kind != host.Result && event.Kind != host.Other {
		h.applySettings(&event.Session, request.Home, p.userFolder(request.Home, event.Session.Project))
	}
	return event, err
}

func (p *payload) session(env host.Env) host.Session {
	session := host.Session{ID: p.Session, Project: p.Dir, Presence: p.presence(env.Getenv)}
	if project := env.Getenv("CLAUDE_PROJECT_DIR"); filepath.IsAbs(project) { // cwd follows cd, and this does not
		session.Project = filepath.Clean(project)
	}
	reader := &transcript{path: p.Transcript}
	if p.Event == hooks.PreToolUse && p.Agent == "" { // a subagent's launch has already waited for its prompt
		reader.await = p.PromptID
	}
	session.Transcript = reader
	if folder := p.userFolder(env.Home, session.Project); folder != defaultFolder(env.Home) {
		session.Guarded = []string{filepath.Join(folder, "projects")}
		session.Host = profile.Loading(host.Pattern(folder, "CLAUDE.md"), host.Pattern(folder, "rules/**/*.md"))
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
	project = filepath.Clean(project)
	cameWithProject := workspace.Within(folder, project) && !workspace.Within(filepath.Clean(home), project)
	if !filepath.IsAbs(folder) || filepath.Base(projects) != "projects" || cameWithProject {
		return defaultFolder(home)
	}
	return folder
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

// batch returns the id of the model's message that proposed the call. The client writes its transcript ten times a
// second, so the call is often not there at first.
func (p *payload) batch() string {
	path := p.Transcript
	if p.Agent != "" {
		path = filepath.Join(subagentsFolder(path), "agent-"+filepath.Base(p.Agent)+".jsonl")
	}
	for deadline := time.Now().Add(callPatience); p.CallID != "" && time.Now().Before(deadline); time.Sleep(pollInterval) {
		for raw := range host.LastLines(path, host.Tail) {
			if !bytes.Contains(raw, []byte(`"`+p.CallID+`"`)) {
				continue
			}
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
