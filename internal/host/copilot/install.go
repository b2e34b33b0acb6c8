package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
)

func events() []string {
	return []string{sessionStart, userPromptSubmitted, preToolUse, permissionRequest, postToolUse, postToolUseFailure, subagentStop, agentStop}
}

// handler has its fields in the order in which Copilot writes them for a key of disabledHooks.
type handler struct {
	Type       string `json:"type"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	Timeout    int    `json:"timeoutSec,omitempty"`
	Matcher    string `json:"matcher,omitempty"`
}

// Present implements host.Installer.
func (Host) Present(env host.Env) bool { return env.Has(name, home(env)) }

// Install implements host.Installer. Copilot itself blocks a call when the hook fails.
func (Host) Install(setup host.Setup) (host.Plan, error) {
	file, err := host.OpenJSON(hooksFile(setup))
	if err == nil {
		err = file.Set(1, "version")
	}
	if err != nil {
		return host.Plan{}, err
	}
	for _, event := range events() {
		command := append(slices.Clip(setup.Command), event)
		entry := handler{Type: "command", Bash: host.ShellLine(command), PowerShell: powerShellLine(command), Timeout: int(host.Timeout.Seconds())}
		if err := file.Ensure(entry, host.RunsHook(name, "bash"), "hooks", event); err != nil {
			return host.Plan{}, err
		}
	}
	plan := host.Plan{Changes: []host.Change{file.Change()}}
	if setup.Project != "" {
		plan.Notes = []string{
			"Copilot reads a project's hooks only once you trust the folder.",
			"Keep .github/hooks/gardefou.json out of git: it holds paths of this machine.",
		}
	}
	return plan, nil
}

// Uninstall implements host.Installer.
func (Host) Uninstall(setup host.Setup) (host.Plan, error) {
	file, err := host.OpenJSON(hooksFile(setup))
	if err != nil {
		return host.Plan{}, err
	}
	file.Drop(host.RunsHook(name, "bash"), "hooks")
	if !file.Get(new(any), "hooks") {
		file.Delete("version")
	}
	return host.Plan{Changes: []host.Change{file.Change()}}, nil
}

func hooksFile(setup host.Setup) string {
	if setup.Project != "" {
		return filepath.Join(host.FromRepository(setup.Project)[0], ".github", "hooks", "gardefou.json")
	}
	return filepath.Join(home(setup.Env), "hooks", "gardefou.json")
}

func powerShellLine(command []string) string {
	line := "&"
	for _, word := range command {
		line += " '" + strings.ReplaceAll(word, "'", "''") + "'"
	}
	return line
}
