package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gardefou/gardefou/internal/host"
)

var events = [...]string{sessionStart, userPromptSubmit, preToolUse, postToolUse, postToolUseFailure, configChange, stop}

type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type      string   `json:"type"`
	Command   string   `json:"command"`
	Args      []string `json:"args,omitempty"`
	Timeout   float64  `json:"timeout,omitempty"`
	OnFailure string   `json:"onFailure,omitempty"`
	Async     bool     `json:"async,omitempty"`
}

func (h handler) words() []string {
	if h.Args != nil {
		return append([]string{h.Command}, h.Args...)
	}
	return host.ShellWords(h.Command)
}

func ours(object json.RawMessage) bool {
	var h handler
	return json.Unmarshal(object, &h) == nil && host.IsHook(h.words(), name)
}

// handlerFor uses the shell form, because a client too old for "args" or "onFailure" ignores them without a
// word. Status 2 blocks a call. On any other event it would discard a prompt, so there a crash becomes 1.
func handlerFor(event string, command []string) handler {
	h := handler{Type: "command", Command: host.ShellLine(command) + " || exit 1", Timeout: host.Timeout.Seconds()}
	if event == preToolUse {
		h.Command, h.OnFailure = host.ShellLine(command)+" || exit 2", "block"
	}
	return h
}

// Present reports whether Claude Code has been used by this user, or is on the path.
func (Host) Present(env host.Env) bool {
	candidates := []string{userFolder(env), filepath.Join(env.Home, ".claude.json")}
	for _, folder := range filepath.SplitList(env.Getenv("PATH")) {
		candidates = append(candidates, filepath.Join(folder, "claude"), filepath.Join(folder, "claude.exe"))
	}
	for _, path := range candidates {
		if _, err := os.Stat(path); err == nil {
			return true
		}
	}
	return false
}

// openSettings picks a project's local settings, since the command holds paths of this machine.
func openSettings(setup host.Setup) (*host.JSONFile, error) {
	if setup.Project != "" {
		return host.OpenJSON(localSettings(repositoryRoot(setup.Project)))
	}
	return host.OpenJSON(filepath.Join(userFolder(setup.Env), "settings.json"))
}

// Install plans to register the hook for every event that the gate uses.
func (Host) Install(setup host.Setup) (host.Plan, error) {
	file, err := openSettings(setup)
	if err != nil {
		return host.Plan{}, err
	}
	for _, event := range events {
		if err := file.Ensure(group{Hooks: []handler{handlerFor(event, setup.Command)}}, ours, "hooks", event); err != nil {
			return host.Plan{}, err
		}
	}
	plan := host.Plan{Changes: []host.Change{file.Change()}}
	if disabled := false; file.Get(&disabled, "disableAllHooks") && disabled {
		plan.Notes = append(plan.Notes, fmt.Sprintf("The hook will not run until you remove disableAllHooks from %s.", plan.Changes[0].Path))
	}
	if setup.Project != "" {
		plan.Notes = append(plan.Notes, "Keep .claude/settings.local.json out of git: it holds paths of this machine.")
	} else {
		plan.Notes = append(plan.Notes, "A repository that ships disableAllHooks starts with no hooks. Run gardefou doctor in a new clone, "+
			`or start the client with --settings '{"disableAllHooks":false}'.`)
	}
	return plan, nil
}

// Uninstall plans to remove the hook from every event.
func (Host) Uninstall(setup host.Setup) (host.Plan, error) {
	file, err := openSettings(setup)
	if err != nil {
		return host.Plan{}, err
	}
	file.Drop(ours, "hooks")
	return host.Plan{Changes: []host.Change{file.Change()}}, nil
}
