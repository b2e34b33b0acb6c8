package opencode

import (
	_ "embed"
	"path/filepath"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/plugin"
)

//go:embed plugin.js
var source string

func script() plugin.Script { return plugin.Script{Agent: name, Source: source} }

// Present implements host.Installer.
func (Host) Present(env host.Env) bool { return env.Has(name, home(env)) }

// Install implements host.Installer.
func (Host) Install(setup host.Setup) (host.Plan, error) {
	plan, err := script().Install(pluginFile(setup), setup, "Restart OpenCode if it is running: it loads plugins only when it starts.")
	if setup.Loosens() {
		plan.Notes = append(plan.Notes, "What the gate allows now skips the prompts that you set for a whole tool.")
	}
	plan.Notes = append(plan.Notes, setup.KeepOutOfGit(".opencode/plugins/gardefou.js")...)
	return plan, err
}

// Uninstall implements host.Installer.
func (Host) Uninstall(setup host.Setup) (host.Plan, error) {
	return script().Uninstall(pluginFile(setup), setup)
}

func pluginFile(setup host.Setup) string {
	if setup.Project != "" {
		return filepath.Join(setup.Project, ".opencode", "plugins", "gardefou.js")
	}
	return filepath.Join(home(setup.Env), "plugins", "gardefou.js")
}
