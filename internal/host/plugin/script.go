// Package plugin serves the agents that have no command hooks. Each loads one file of JavaScript, which forwards
// its events to the hook.
package plugin

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
)

//go:embed call.js
var caller string

const (
	// callerImport is the line of an agent's source that call.js takes the place of.
	callerImport = `import { callHook, fault } from "../plugin/call.js";`
	// hookLine starts the line of call.js that holds the command.
	hookLine = "\nconst hook = "
)

// Script is one agent's plugin.
type Script struct{ Agent, Source string }

type hook struct {
	Command []string `json:"command"`
	Timeout int64    `json:"timeoutMs"`
}

// running returns the whole file for a command. It exports nothing of call.js, since an agent may take every
// export for a plugin.
func (s Script) running(command []string) []byte {
	head, rest, _ := strings.Cut(strings.ReplaceAll(caller, "\nexport ", "\n"), hookLine)
	_, tail, _ := strings.Cut(rest, ";")
	value, _ := json.Marshal(hook{command, host.Timeout.Milliseconds()}) // strings always encode
	return []byte(strings.Replace(s.Source, callerImport, head+hookLine+string(value)+";"+strings.TrimSuffix(tail, "\n"), 1))
}

// commandIn returns the command that a file runs, or nil if it is not the gate's.
func (s Script) commandIn(file host.Change) []string {
	_, rest, _ := bytes.Cut(file.Before, []byte(hookLine))
	var h hook
	if json.NewDecoder(bytes.NewReader(rest)).Decode(&h) != nil || !host.IsHook(h.Command, s.Agent) {
		return nil
	}
	return h.Command
}

// foreign reports whether a file under the plugin's name is somebody else's work.
func (s Script) foreign(file host.Change) bool {
	return len(bytes.TrimSpace(file.Before)) > 0 && s.commandIn(file) == nil &&
		!bytes.Contains(file.Before, []byte("gardefou install "+s.Agent))
}

// Install plans to write the plugin to a path. reload is the note for when that changes it.
func (s Script) Install(path string, setup host.Setup, reload string) (host.Plan, error) {
	if setup.Managed {
		return host.Plan{}, host.ErrNotManaged
	}
	change, err := host.Replace(path, s.running(setup.Command))
	if err == nil && s.foreign(change) {
		err = fmt.Errorf("%s was not written by gardefou: move it away first", path)
	}
	plan := host.Plan{Changes: []host.Change{change}}
	if change.Alters() {
		plan.Notes = []string{reload}
	}
	return plan, err
}

// Uninstall plans to remove it.
func (s Script) Uninstall(path string, setup host.Setup) (host.Plan, error) {
	if setup.Managed {
		return host.Plan{}, host.ErrNotManaged
	}
	change, err := host.Replace(path, nil)
	if err != nil || s.foreign(change) {
		return host.Plan{}, err
	}
	return host.Plan{Changes: []host.Change{change}}, nil
}

// Check reports what is wrong with the plugins at the paths that the agent loads, and returns those that answer.
// It leaves Health.Canary to the caller.
func (s Script) Check(health *host.Health, paths []string) (answering []string) {
	var files []host.Change
	for _, path := range paths {
		file, err := host.Replace(path, nil)
		if health.Unreadable(err); file.Before != nil {
			files = append(files, file)
		}
	}
	for _, file := range host.Foremost(files, s.commandIn) {
		answering, health.Command = append(answering, file.Path), s.commandIn(file)
		if !bytes.Equal(file.Before, s.running(health.Command)) { // an agent may skip a broken plugin without a word
			health.Report(file.Path+" was changed, or is from another version of gardefou", host.Reinstall(s.Agent))
		}
	}
	health.CheckEvents(s.Agent, []string{"every event"}, func(string) []string { return answering })
	health.Denied = denies
	return answering
}
