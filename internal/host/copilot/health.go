package copilot

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/host"
)

// Health implements host.Installer.
func (h Host) Health(env host.Env, project string) (health host.Health) {
	files, faults := h.readSettings(env, project)
	for _, fault := range faults {
		health.Unreadable(fault)
	}
	var disabledBy string
	health.CheckEvents(name, events.Registered(), func(event string) (paths []string) {
		for _, r := range registrations(files, event) {
			paths, disabledBy = append(paths, r.in.file), cmp.Or(disabledBy, r.disabledBy)
		}
		return paths
	})
	if disabledBy != "" {
		health.Report(disabledBy+" disables the hook", "remove disabledHooks or disableAllHooks from that file")
	}

	found := registrations(files, preToolUse)
	if !slices.ContainsFunc(found, func(r registration) bool { return r.in.scope == managed }) {
		for _, file := range files {
			if file.DisableAll && !file.ofHooks {
				health.Report(file.file+" switches all hooks off", "remove disableAllHooks from that file")
			}
			if file.ManagedOnly && file.scope == managed {
				health.Report(file.file+" allows only managed hooks", "ask your administrator to run gardefou install --managed")
			}
		}
	}
	if len(found) > 0 {
		r := found[0]
		if r.in.scope == repository && !trusts(env, project) {
			health.Report("the hook is in "+r.in.file+", but Copilot does not trust this folder",
				"start copilot here and trust the folder for future sessions, or install the hook for yourself")
		}
		health.CheckMatcher(name, r.in.file, preToolUse, r.Matcher)
		health.CheckTimeout(name, r.in.file, time.Duration(cmp.Or(r.Timeout, 30))*time.Second)
		sound := handlerFor(r.words())
		health.Command, health.Line, health.Extended, health.Denied = r.words(), r.Bash, r.Bash != sound.Bash, denies
		if env.Windows {
			health.Line, health.PowerShell, health.Extended = r.PowerShell, true, r.PowerShell != sound.PowerShell
		}
		health.Canary, _ = json.Marshal(payload{
			Session: host.CanaryRun, Dir: project, Tool: "bash", Args: json.RawMessage(`{"command":"` + host.CanaryCommand + `"}`),
		})
	}
	return health
}

// trusts reports whether Copilot would run a project's own hooks.
func trusts(env host.Env, project string) bool {
	var state struct{ TrustedFolders []string }
	_ = host.ReadJSON(filepath.Join(home(env), "config.json"), &state) // readSettings reports a fault
	return env.Getenv("COPILOT_ALLOW_ALL") == "true" ||
		slices.ContainsFunc(state.TrustedFolders, func(folder string) bool { return host.Covers(folder, project) })
}

func denies(text []byte) bool {
	var out output
	return json.Unmarshal(text, &out) == nil && out.Permission == "deny"
}
