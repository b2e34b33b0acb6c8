package pi

import (
	_ "embed"
	"path/filepath"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/plugin"
)

//go:embed extension.js
var source string

func script() plugin.Script { return plugin.Script{Agent: name, Source: source} }

// Present implements host.Installer.
func (Host) Present(env host.Env) bool { return env.Has(name, home(env)) }

// Install implements host.Installer.
func (Host) Install(setup host.Setup) (host.Plan, error) {
	plan, err := script().Install(extensionFile(setup), setup, "If Pi is running, type /reload.")
	if setup.Project != "" {
		plan.Notes = append(plan.Notes, "Pi loads a project's extensions only once you trust the project, and only when started in its root.")
	}
	plan.Notes = append(plan.Notes, setup.KeepOutOfGit(".pi/extensions/gardefou.js")...)
	return plan, err
}

// Uninstall implements host.Installer.
func (Host) Uninstall(setup host.Setup) (host.Plan, error) {
	return script().Uninstall(extensionFile(setup), setup)
}

// folder holds the settings and extensions of a setup.
func folder(setup host.Setup) string {
	if setup.Project != "" {
		return filepath.Join(setup.Project, ".pi")
	}
	return home(setup.Env)
}

func extensionFile(setup host.Setup) string {
	return filepath.Join(folder(setup), "extensions", "gardefou.js")
}
