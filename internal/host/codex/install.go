package codex

import (
	"path/filepath"

	"github.com/gardefou/gardefou/internal/host"
)

func events() []string {
	return []string{sessionStart, userPromptSubmit, preToolUse, permissionRequest, postToolUse, subagentStop, stop}
}

type group struct {
	Matcher  string    `json:"matcher,omitempty"`
	Handlers []handler `json:"hooks"`
}

type handler struct {
	Type          string `json:"type"`
	Command       string `json:"command"`
	Timeout       int    `json:"timeout,omitempty"` // seconds
	OnFailure     string `json:"onFailure,omitempty"`
	Async         bool   `json:"async,omitempty"`
	StatusMessage string `json:"statusMessage,omitempty"`
}

// Present implements host.Installer.
func (Host) Present(env host.Env) bool { return env.Has(name, home(env)) }

// Install implements host.Installer. It does not approve the hooks: Codex leaves that to a person.
func (h Host) Install(setup host.Setup) (host.Plan, error) {
	file, err := host.OpenJSON(hooksFile(setup))
	if err != nil {
		return host.Plan{}, err
	}
	for _, event := range events() {
		entry := handler{Type: "command", Command: host.ShellLine(setup.Command), Timeout: int(host.Timeout.Seconds())}
		if event == preToolUse {
			entry.OnFailure = "block"
		} else {
			entry.Command += " || exit 1" // a crash's status 2 would discard a prompt or prolong a turn
		}
		if err := file.Ensure(group{Handlers: []handler{entry}}, host.RunsHook(name, "command"), "hooks", event); err != nil {
			return host.Plan{}, err
		}
	}
	plan := host.Plan{Changes: []host.Change{file.Change()}}
	if plan.Changes[0].Alters() || !approved(setup.Env, hooksFile(setup)) {
		plan.Notes = append(plan.Notes, "Start codex, type /hooks and approve the gardefou hooks: until then Codex skips them without a warning.")
	}
	if setup.Project != "" {
		plan.Notes = append(plan.Notes, "Codex reads a project's hooks only once you trust the project.",
			"Keep .codex/hooks.json out of git: it holds paths of this machine.")
	}
	return plan, nil
}

// Uninstall implements host.Installer.
func (Host) Uninstall(setup host.Setup) (host.Plan, error) {
	file, err := host.OpenJSON(hooksFile(setup))
	if err != nil {
		return host.Plan{}, err
	}
	file.Drop(host.RunsHook(name, "command"), "hooks")
	return host.Plan{Changes: []host.Change{file.Change()}}, nil
}

func hooksFile(setup host.Setup) string {
	if setup.Project != "" {
		return filepath.Join(setup.Project, ".codex", "hooks.json")
	}
	return filepath.Join(home(setup.Env), "hooks.json")
}
