package codex

import (
	"path/filepath"
	"time"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
)

var registry = hooks.Registry{
	Agent: name, Events: events, Pending: hooks.PreToolUse, ShellTool: "Bash", Denied: hooks.Denies,
	Unit: time.Second, Default: 10 * time.Minute, OnFailure: true,
}

// Present implements host.Installer.
func (Host) Present(env host.Env) bool { return env.Has(name, home(env)) }

// Install implements host.Installer. It does not approve the hooks: Codex leaves that to a person.
func (h Host) Install(setup host.Setup) (host.Plan, error) {
	plan, err := registry.Install(h.hooksFile(setup), setup)
	if err != nil {
		return plan, err
	}
	if !setup.Managed && (plan.Changes[0].Alters() || !approved(setup.Env, h.hooksFile(setup))) {
		plan.Notes = append(plan.Notes,
			"Start codex, type /hooks and approve the gardefou hooks: until then Codex skips them without a warning.")
	}
	if setup.Project != "" {
		plan.Notes = append(plan.Notes, "Codex reads a project's hooks only once you trust the project.")
	}
	prompts := "Codex still asks you before a call leaves its sandbox. To have the gate answer, install with --loosen."
	if setup.Loosens() {
		prompts = "What the gate allows now leaves Codex's sandbox without a prompt, a read-only one too."
	}
	plan.Notes = append(append(plan.Notes, prompts), setup.KeepOutOfGit(".codex/hooks.json")...)
	return plan, nil
}

// Uninstall implements host.Installer.
func (h Host) Uninstall(setup host.Setup) (host.Plan, error) {
	return registry.Uninstall(h.hooksFile(setup))
}

func (h Host) hooksFile(setup host.Setup) string {
	switch {
	case setup.Managed:
		return filepath.Join(h.system(), "hooks.json")
	case setup.Project != "":
		return filepath.Join(setup.Project, ".codex", "hooks.json")
	}
	return filepath.Join(home(setup.Env), "hooks.json")
}
