package copilot

import (
	"path/filepath"
	"slices"

	"github.com/gardefou/gardefou/internal/host"
)

// handler has its fields in the order in which Copilot writes them for a key of disabledHooks.
type handler struct {
	Type       string `json:"type"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	Timeout    int    `json:"timeoutSec,omitempty"`
	Matcher    string `json:"matcher,omitempty"`
}

func (h handler) words() []string { return host.ShellWords(h.Bash) }

// Present implements host.Installer.
func (Host) Present(env host.Env) bool { return env.Has(name, home(env)) }

// handlerFor needs no ending for a failure: Copilot itself then blocks the call.
func handlerFor(command []string) handler {
	return handler{
		Type: "command", Bash: host.ShellLine(command), PowerShell: host.PowerShellLine(command), Timeout: int(host.Timeout.Seconds()),
	}
}

// Install implements host.Installer.
func (h Host) Install(setup host.Setup) (host.Plan, error) {
	file, err := host.OpenJSON(h.hooksFile(setup))
	if err == nil {
		err = file.Set(1, "version")
	}
	if err != nil {
		return host.Plan{}, err
	}
	for _, event := range events.Registered() {
		entry := handlerFor(append(slices.Clip(setup.Command), event))
		if err := file.Ensure(entry, host.RunsHook(name, "bash"), "hooks", event); err != nil {
			return host.Plan{}, err
		}
	}
	notes := []string{"Copilot keeps its own prompts. To leave them to the gate, start copilot with --allow-all-tools, which keeps " +
		"your deny rules, or install with --loosen."}
	if setup.Loosens() {
		notes[0] = "What the gate allows now skips Copilot's prompts, and also its --deny-tool and --deny-url rules."
	}
	if setup.Project != "" {
		notes = append(notes, "Copilot reads a project's hooks only once you trust the folder.")
	}
	return file.Plan(append(notes, setup.KeepOutOfGit(".github/hooks/gardefou.json")...)...), nil
}

// Uninstall implements host.Installer.
func (h Host) Uninstall(setup host.Setup) (host.Plan, error) {
	file, err := host.OpenJSON(h.hooksFile(setup))
	if err != nil {
		return host.Plan{}, err
	}
	file.Drop(host.RunsHook(name, "bash"), "hooks")
	if !file.Get(new(any), "hooks") {
		file.Delete("version")
	}
	return file.Plan(), nil
}

func (h Host) hooksFile(setup host.Setup) string {
	switch {
	case setup.Managed:
		return filepath.Join(h.system(), "policy.d", "gardefou.json")
	case setup.Project != "":
		return filepath.Join(host.RepositoryRoot(setup.Project), ".github", "hooks", "gardefou.json")
	}
	return filepath.Join(home(setup.Env), "hooks", "gardefou.json")
}
