package gemini

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
)

// settings is the part of a settings file that decides whether hooks run.
type settings struct {
	Hooks  map[string]json.RawMessage // older versions keep switches here too
	Config struct {
		Enabled  *bool
		Disabled []string
	} `json:"hooksConfig"`
	Security struct {
		FolderTrust struct{ Enabled *bool }
	}
	file string
}

type registration struct {
	handler
	file, matcher string
}

// Health implements host.Installer.
func (Host) Health(env host.Env, project string) (health host.Health) {
	var layers []settings
	for _, file := range settingsFiles(env, project) {
		layer := settings{file: file}
		health.Unreadable(host.ReadJSON(file, &layer))
		layers = append(layers, layer)
	}
	health.CheckEvents(name, events(), func(event string) (files []string) {
		for _, r := range registrations(layers, event) {
			files = append(files, r.file)
		}
		return files
	})
	checkSwitches(&health, layers)
	checkTrust(&health, env, layers, project)

	if found := registrations(layers, beforeTool); len(found) > 0 {
		r := found[0]
		if !strings.HasSuffix(r.Command, blockOnFailure) {
			health.Report("a call would run if the hook in "+r.file+" failed", "run gardefou install gemini")
		}
		health.CheckReach(name, r.file, r.matcher, cmp.Or(r.Timeout, 60_000)/1000)
		health.Command, health.Denied = host.ShellWords(r.Command), denies
		health.Canary, _ = json.Marshal(payload{
			Event: beforeTool, Session: host.CanaryRun, Dir: project, Tool: "run_shell_command",
			Input: json.RawMessage(`{"command":"` + host.CanaryCommand + `"}`),
		})
	}
	return health
}

// settingsFiles lists the files that apply in a project, weakest first.
func settingsFiles(env host.Env, project string) []string {
	system := "/etc/gemini-cli"
	switch runtime.GOOS {
	case "darwin":
		system = "/Library/Application Support/GeminiCli"
	case "windows":
		system = `C:\ProgramData\gemini-cli`
	}
	overrides := cmp.Or(env.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(system, "settings.json"))
	return slices.Compact([]string{
		cmp.Or(env.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(overrides), "system-defaults.json")),
		settingsFile(host.Setup{Env: env}),
		settingsFile(host.Setup{Project: project}),
		overrides,
	})
}

// registrations returns the gate's handlers for an event. Gemini runs those that are alike only once.
func registrations(layers []settings, event string) (found []registration) {
	for _, layer := range layers {
		var groups []group
		_ = json.Unmarshal(layer.Hooks[event], &groups) // Gemini skips what is malformed too
		for _, g := range groups {
			for _, entry := range g.Handlers {
				alike := func(r registration) bool { return r.Name == entry.Name && r.Command == entry.Command }
				if host.IsHook(host.ShellWords(entry.Command), name) && !slices.ContainsFunc(found, alike) {
					found = append(found, registration{entry, layer.file, g.Matcher})
				}
			}
		}
	}
	return found
}

func checkSwitches(health *host.Health, layers []settings) {
	var names []string
	for _, event := range events() {
		for _, r := range registrations(layers, event) {
			names = append(names, cmp.Or(r.Name, r.Command))
		}
	}
	var off string
	for _, layer := range layers {
		if on := layer.Config.Enabled; on != nil {
			if off = layer.file; *on {
				off = ""
			}
		}
		if slices.ContainsFunc(layer.Config.Disabled, func(hook string) bool { return slices.Contains(names, hook) }) {
			health.Report(layer.file+" disables the hook", "remove it from hooksConfig.disabled there")
		}
	}
	if off != "" {
		health.Report(off+" switches all hooks off", "remove hooksConfig.enabled from that file")
	}
}

func denies(text []byte) bool {
	var out output
	return json.Unmarshal(text, &out) == nil && out.Decision == "deny"
}
