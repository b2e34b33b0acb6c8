package opencode

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
)

//go:embed plugin.js
var template string

// hookLine starts the line of the plugin that Install fills in.
const hookLine = "\nconst hook = "

type hook struct {
	Command []string `json:"command"`
	Timeout int64    `json:"timeoutMs"`
}

func plugin(command []string) []byte {
	head, rest, _ := strings.Cut(template, hookLine)
	_, tail, _ := strings.Cut(rest, ";")
	value, _ := json.Marshal(hook{command, host.Timeout.Milliseconds()}) // strings always encode
	return []byte(head + hookLine + string(value) + ";" + tail)
}

// commandIn returns the command that a plugin runs, or nil if it is not the gate's.
func commandIn(source []byte) []string {
	_, rest, _ := bytes.Cut(source, []byte(hookLine))
	var h hook
	if json.NewDecoder(bytes.NewReader(rest)).Decode(&h) != nil || !host.IsHook(h.Command, name) {
		return nil
	}
	return h.Command
}

// Present implements host.Installer.
func (Host) Present(env host.Env) bool { return env.Has(name, home(env)) }

// Install implements host.Installer.
func (Host) Install(setup host.Setup) (host.Plan, error) {
	if setup.Managed {
		return host.Plan{}, host.ErrNotManaged
	}
	change, err := host.Replace(pluginFile(setup), plugin(setup.Command))
	if err == nil && foreign(change.Before) {
		err = fmt.Errorf("%s was not written by gardefou: move it away first", change.Path)
	}
	plan := host.Plan{Changes: []host.Change{change}}
	if change.Alters() {
		plan.Notes = []string{"Restart OpenCode if it is running: it loads plugins only when it starts."}
	}
	if setup.Loosens() {
		plan.Notes = append(plan.Notes, "What the gate allows now skips the prompts that you set for a whole tool.")
	}
	plan.Notes = append(plan.Notes, setup.KeepOutOfGit(".opencode/plugins/gardefou.js")...)
	return plan, err
}

// Uninstall implements host.Installer.
func (Host) Uninstall(setup host.Setup) (host.Plan, error) {
	if setup.Managed {
		return host.Plan{}, host.ErrNotManaged
	}
	change, err := host.Replace(pluginFile(setup), nil)
	if err != nil || foreign(change.Before) {
		return host.Plan{}, err
	}
	return host.Plan{Changes: []host.Change{change}}, nil
}

// foreign reports whether a file under the plugin's name is somebody else's work.
func foreign(source []byte) bool {
	return len(bytes.TrimSpace(source)) > 0 && commandIn(source) == nil && !bytes.Contains(source, []byte("gardefou install opencode"))
}

func pluginFile(setup host.Setup) string {
	if setup.Project != "" {
		return filepath.Join(setup.Project, ".opencode", "plugins", "gardefou.js")
	}
	return filepath.Join(home(setup.Env), "plugins", "gardefou.js")
}
