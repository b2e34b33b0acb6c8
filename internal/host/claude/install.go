package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
)

var registry = hooks.Registry{
	Agent: name, Events: events, Pending: hooks.PreToolUse, ShellTool: "Bash", Denied: hooks.Denies,
	Unit: time.Second, Default: 10 * time.Minute, OnFailure: true, Block: " || exit 2", NamesShell: true,
}

// Present reports whether Claude Code has been used by this user, or is on the path.
func (Host) Present(env host.Env) bool {
	_, err := os.Stat(filepath.Join(env.Home, ".claude.json"))
	return err == nil || env.Has(name, userFolder(env))
}

func (h Host) settingsFor(setup host.Setup) string {
	switch {
	case setup.Managed:
		return filepath.Join(h.managedFolder(), "managed-settings.d", "gardefou.json")
	case setup.Shared:
		return filepath.Join(setup.Project, ".claude", "settings.json")
	case setup.Project != "":
		return localSettings(host.RepositoryRoot(setup.Project))
	}
	return filepath.Join(userFolder(setup.Env), "settings.json")
}

// Install plans to register the hook for every event that the gate uses.
func (h Host) Install(setup host.Setup) (host.Plan, error) {
	path := h.settingsFor(setup)
	plan, err := registry.Install(path, setup, setup.KeepOutOfGit(".claude/settings.local.json")...)
	if disablesHooks(path) {
		plan.Notes = append(plan.Notes, fmt.Sprintf("The hook will not run until you remove disableAllHooks from %s.", path))
	}
	if setup.Project == "" && !setup.Managed {
		plan.Notes = append(plan.Notes, "A repository that ships disableAllHooks starts with no hooks. Run gardefou doctor in a new clone, "+
			`or start the client with --settings '{"disableAllHooks":false}'.`)
	}
	if setup.Loosens() {
		plan.Notes = append(plan.Notes, "What the gate allows now also runs in the modes dontAsk and auto, past their own checks.")
	}
	return plan, err
}

// Uninstall plans to remove the hook from every event.
func (h Host) Uninstall(setup host.Setup) (host.Plan, error) {
	return registry.Uninstall(h.settingsFor(setup))
}
