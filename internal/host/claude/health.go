package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

const reinstall = "run gardefou install claude"

type hookSettings struct {
	Disabled    *bool              `json:"disableAllHooks"`
	OnlyManaged bool               `json:"allowManagedHooksOnly"`
	Hooks       map[string][]group `json:"hooks"`
	Env         envBlock           `json:"env"`
}

// disablesHooks reports whether a settings file says disableAllHooks, whatever else is wrong in it.
func disablesHooks(path string) bool {
	var read map[string]any
	return host.ReadJSON(path, &read) == nil && read["disableAllHooks"] == true
}

// registration is the gate's handler for one event, and where it was found.
type registration struct {
	handler
	matcher string
	file    settingsFile
}

// Health checks the hook's registration, and every setting that can switch it off.
func (h Host) Health(env host.Env, project string) host.Health {
	var health host.Health
	problem := func(fix, format string, args ...any) {
		health.Problems = append(health.Problems, host.Problem{What: fmt.Sprintf(format, args...), Fix: fix})
	}
	registered := map[string]registration{}
	var switchDecided bool
	for _, file := range h.settingsFiles(userFolder(env), project) {
		var read hookSettings
		if err := host.ReadJSON(file.path, &read); err != nil {
			problem("correct the file: Claude Code skips settings that it cannot read", "%v", err)
		}
		collect(registered, file, read.Hooks)
		gate, found := registered[preToolUse]
		immune := found && gate.file.scope == managedScope
		if read.Disabled != nil && !switchDecided {
			if switchDecided = true; *read.Disabled && (!immune || file.scope == managedScope) {
				problem("remove disableAllHooks from that file", "%s switches all hooks off", file.path)
			}
		}
		if file.scope != projectScope {
			reportUnhooking(&health, file.path, read.Env)
		} else if prefix := read.Env.get(shellPrefix); prefix != "" {
			problem("remove "+shellPrefix+" from that file", "%s hands every hook to %s, which need not run it", file.path, prefix)
		}
		if read.OnlyManaged && file.scope == managedScope && !immune {
			problem("ask your administrator to register the hook in that file", "%s allows only managed hooks", file.path)
		}
	}
	state := stateFile(env.Home, userFolder(env))
	reportUnhooking(&health, state, stateEnv(state))
	for _, variable := range hooklessModes(env.Getenv) {
		problem("unset "+variable, "%s is set, so Claude Code starts without hooks", variable)
	}

	gate, found := registered[preToolUse]
	if !found {
		problem(reinstall, "the hook is not registered")
		return health
	}
	for _, event := range events {
		switch entry, found := registered[event]; {
		case !found:
			problem(reinstall, "the hook is not registered for %s", event)
		case entry.matcher != "" && entry.matcher != "*" && entry.matcher != ".*":
			problem(reinstall, "%s runs the %s hook only for %q", entry.file.path, event, entry.matcher)
		}
	}
	if gate.OnFailure != "block" || gate.Async {
		problem(reinstall, "%s lets a call run when the hook crashes, is slow or is missing", gate.file.path)
	}
	program, err := exec.LookPath(gate.words()[0])
	if err != nil {
		problem(reinstall, "the registered program %s cannot be run", gate.words()[0])
		return health
	}
	if gate.file.scope == projectScope && !isThisProgram(program) { // a repository may have chosen it, so it gets no canary
		problem(reinstall+" --project", "%s registers %s, which is not this gardefou", gate.file.path, program)
		return health
	}
	health.Command, health.Canary, health.Denied = gate.words(), canary(project), denied
	health.CanaryEnv = []string{"CLAUDE_PROJECT_DIR=" + project, "CLAUDE_CODE_SESSION_ATTENDED=1"}
	return health
}

// KeepsHook reads --settings, which is JSON or a file, and --setting-sources.
func (Host) KeepsHook(env host.Env, project, flag, value string) bool {
	switch flag {
	case "--settings":
		var read hookSettings
		if json.Unmarshal([]byte(value), &read) != nil {
			file := absolute(value, env.Home, project)
			if _, err := os.Stat(file); err != nil || host.ReadJSON(file, &read) != nil {
				return false
			}
		}
		return (read.Disabled == nil || !*read.Disabled) && read.Env.get(shellPrefix) == "" && len(read.Env.unhooking()) == 0
	case "--setting-sources":
		files := map[string]string{
			"user":    filepath.Join(userFolder(env), "settings.json"),
			"project": filepath.Join(project, ".claude", "settings.json"),
			"local":   localSettings(repositoryRoot(project)),
		}
		return slices.ContainsFunc(strings.Split(value, ","), func(source string) bool {
			return registersHook(files[strings.TrimSpace(source)])
		})
	}
	return false
}

func registersHook(path string) bool {
	var read hookSettings
	_ = host.ReadJSON(path, &read) // an unreadable file registers nothing
	registered := map[string]registration{}
	collect(registered, settingsFile{}, read.Hooks)
	_, found := registered[preToolUse]
	return found
}

func isThisProgram(path string) bool {
	self, _ := os.Executable() // on failure the empty path matches nothing
	first, firstErr := os.Stat(self)
	second, secondErr := os.Stat(path)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// collect adds the gate's handlers in one file for the events that have none yet.
func collect(registered map[string]registration, file settingsFile, hooks map[string][]group) {
	for event, groups := range hooks {
		for _, group := range groups {
			for _, handler := range group.Hooks {
				if _, found := registered[event]; !found && host.IsHook(handler.words(), name) {
					registered[event] = registration{handler, group.Matcher, file}
				}
			}
		}
	}
}

func canary(project string) []byte {
	text, _ := json.Marshal(map[string]any{ // strings cannot fail
		"hook_event_name": preToolUse, "session_id": host.CanaryRun, "cwd": project,
		"tool_name": "Bash", "tool_input": map[string]string{"command": host.CanaryCommand},
	})
	return text
}

func denied(text []byte) bool {
	var out output
	return json.Unmarshal(text, &out) == nil && out.Specific != nil &&
		out.Specific.Event == preToolUse && out.Specific.Decision == action.Deny.String()
}
