package cursor

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gardefou/gardefou/internal/host"
)

type handler struct {
	Command    string  `json:"command"`
	Timeout    float64 `json:"timeout,omitempty"`
	FailClosed bool    `json:"failClosed,omitempty"`
	Matcher    string  `json:"matcher,omitempty"`
}

func handlerFor(event string, command []string, windows bool) handler {
	h := handler{Command: host.ShellLine(command), Timeout: host.Timeout.Seconds(), FailClosed: event == preToolUse}
	if windows && !slices.Contains(command, host.SharedFlag) {
		h.Command = host.PowerShellLine(command)
	}
	return h
}

// Present implements host.Installer.
func (Host) Present(env host.Env) bool {
	return env.Has("cursor-agent", filepath.Join(env.Home, ".cursor"))
}

// Install implements host.Installer.
func (h Host) Install(setup host.Setup) (host.Plan, error) {
	settings, err := host.OpenJSON(h.hooksFile(setup))
	if err == nil && !settings.Get(new(any), "version") {
		err = settings.Set(1, "version")
	}
	if err != nil {
		return host.Plan{}, err
	}
	for _, event := range events.Registered() {
		if err := settings.Ensure(handlerFor(event, setup.Command, setup.Windows), host.RunsHook(name, "command"), "hooks", event); err != nil {
			return host.Plan{}, err
		}
	}
	notes := []string{
		"gardefou follows Cursor's documentation and is not tested with it: have the agent run a command, and look for it in gardefou log.",
		"A hook cannot skip Cursor's own prompts. To leave them to the gate, let Cursor run commands without asking.",
	}
	if setup.Project != "" {
		notes = append(notes, "Cursor reads a project's hooks only once you trust the workspace.")
	}
	return settings.Plan(append(notes, setup.KeepOutOfGit(".cursor/hooks.json")...)...), nil
}

// Uninstall implements host.Installer.
func (h Host) Uninstall(setup host.Setup) (host.Plan, error) {
	settings, err := host.OpenJSON(h.hooksFile(setup))
	if err != nil {
		return host.Plan{}, err
	}
	settings.Drop(host.RunsHook(name, "command"), "hooks")
	if settings.Change().Alters() && !settings.Get(new(any), "hooks") {
		settings.Delete("version")
	}
	return settings.Plan(), nil
}

func (h Host) hooksFile(setup host.Setup) string {
	if !setup.Managed {
		return filepath.Join(cmp.Or(setup.Project, setup.Home), ".cursor", "hooks.json")
	}
	system := "/etc/cursor"
	switch runtime.GOOS {
	case "darwin":
		system = "/Library/Application Support/Cursor"
	case "windows":
		system = `C:\ProgramData\Cursor`
	}
	return filepath.Join(cmp.Or(h.System, system), "hooks.json")
}
