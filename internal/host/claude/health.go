package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
)

// hookSettings is what a settings file says about hooks as a whole.
type hookSettings struct {
	Disabled    *bool    `json:"disableAllHooks"`
	OnlyManaged bool     `json:"allowManagedHooksOnly"`
	Env         envBlock `json:"env"`
}

// disablesHooks reports whether a settings file says disableAllHooks, whatever else is wrong in it.
func disablesHooks(path string) bool {
	var read map[string]any
	return host.ReadJSON(path, &read) == nil && read["disableAllHooks"] == true
}

// Health checks the hook's registration, and every setting that can switch it off.
func (h Host) Health(env host.Env, project string) (health host.Health) {
	files := h.settingsFiles(userFolder(env), project)
	var registered []hooks.Registration
	var managed bool
	for _, file := range files {
		found, _ := registry.Read(file.path) // checkSwitches reports a file that cannot be read
		registered = append(registered, found...)
		managed = managed || file.scope == managedScope && len(found) > 0
	}
	checkSwitches(&health, files, managed)
	state := stateFile(env.Home, userFolder(env))
	reportUnhooking(&health, state, stateEnv(state))
	for _, variable := range hooklessModes(env.Getenv) {
		health.Report(variable+" is set, so Claude Code starts without hooks", "unset "+variable)
	}
	registry.Check(&health, env, project, hooks.Distinct(registered))
	health.CanaryEnv = []string{"CLAUDE_PROJECT_DIR=" + project, "CLAUDE_CODE_SESSION_ATTENDED=1"}
	return health
}

// checkSwitches reports the settings that switch hooks off. A managed hook answers to managed settings alone.
func checkSwitches(health *host.Health, files []settingsFile, managed bool) {
	var decided bool
	for _, file := range files {
		var read hookSettings
		if err := host.ReadJSON(file.path, &read); err != nil {
			health.Report(err.Error(), "correct the file: Claude Code skips settings that it cannot read")
		}
		if read.Disabled != nil && !decided {
			if decided = true; *read.Disabled && (!managed || file.scope == managedScope) {
				health.Report(file.path+" switches all hooks off", "remove disableAllHooks from that file")
			}
		}
		if file.scope != projectScope {
			reportUnhooking(health, file.path, read.Env)
		} else if prefix := read.Env.get(shellPrefix); prefix != "" {
			health.Report(file.path+" hands every hook to "+prefix+", which need not run it", "remove "+shellPrefix+" from that file")
		}
		if read.OnlyManaged && file.scope == managedScope && !managed {
			health.Report(file.path+" allows only managed hooks", "ask your administrator to run gardefou install --managed")
		}
	}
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
			"local":   localSettings(host.RepositoryRoot(project)),
		}
		return slices.ContainsFunc(strings.Split(value, ","), func(source string) bool {
			return registersHook(files[strings.TrimSpace(source)])
		})
	}
	return false
}

func registersHook(path string) bool {
	found, _ := registry.Read(path) // an unreadable file registers nothing
	return slices.ContainsFunc(found, func(r hooks.Registration) bool { return r.Event == hooks.PreToolUse })
}
