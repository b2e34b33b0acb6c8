package qwen

import (
	"time"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
)

var registry = hooks.Registry{
	Agent: name, Events: events, Pending: hooks.PreToolUse, ShellTool: shellTool, Denied: hooks.Denies,
	Name: "gardefou", Unit: time.Second, Default: time.Minute, NamesShell: true,
	Block: " || { echo '" + host.Failed + "' >&2; exit 2; }",
}

// Present implements host.Installer.
func (Host) Present(env host.Env) bool { return env.Has(name, home(env)) }

// Install implements host.Installer.
func (Host) Install(setup host.Setup) (host.Plan, error) {
	prompts := "Qwen Code keeps its own reviewer and prompts. To leave them to the gate, start qwen with --approval-mode yolo, " +
		"which keeps your deny rules, or install with --loosen."
	if setup.Loosens() {
		prompts = "What the gate allows now skips Qwen Code's prompts, those of your ask rules too."
	}
	return registry.Install(locations.File(setup), setup, append([]string{prompts}, setup.KeepOutOfGit(".qwen/settings.json")...)...)
}

// Uninstall implements host.Installer.
func (Host) Uninstall(setup host.Setup) (host.Plan, error) {
	return registry.Uninstall(locations.File(setup))
}
