package cursor

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/memo"
)

// registration is one of the gate's handlers, and its file.
type registration struct {
	handler
	file string
}

func (r registration) words() []string { return host.ShellWords(r.Command) }

// registrations returns the gate's handlers in a project, by event, and the files that cannot be read.
func (h Host) registrations(env host.Env, project string) (found map[string][]registration, faults []error) {
	found = map[string][]registration{}
	files := []string{h.hooksFile(host.Setup{Managed: true}), h.hooksFile(host.Setup{Env: env}), h.hooksFile(host.Setup{Project: project})}
	for _, file := range slices.Compact(files) {
		var settings struct{ Hooks map[string][]json.RawMessage }
		if err := host.ReadJSON(file, &settings); err != nil {
			faults = append(faults, err)
			continue
		}
		for event, entries := range settings.Hooks {
			for _, entry := range entries {
				r := registration{file: file}
				if json.Unmarshal(entry, &r.handler) == nil && host.IsHook(r.words(), name) {
					found[event] = append(found[event], r)
				}
			}
		}
	}
	return found, faults
}

// yields reports whether an event that came through Claude Code's settings is left to Cursor's own hook. Cursor
// skips that of a project until it is trusted, so it counts only once it has been seen to run.
func (h Host) yields(request host.Request, event, project string) bool {
	seen := memo.In(request.State, "cursor-projects")
	if request.Via == "" {
		if event == sessionStart || seen.Get(project) == "" {
			_ = seen.Put(project, "seen") // without it both hooks answer
		}
		return false
	}
	found, _ := h.registrations(request.Env, project) // a file that cannot be read registers nothing
	return slices.ContainsFunc(found[event], func(r registration) bool {
		runs := r.file != h.hooksFile(host.Setup{Project: project}) || seen.Get(project) != ""
		return runs && r.Matcher == "" && (r.FailClosed || event != preToolUse)
	})
}

// Health implements host.Installer.
func (h Host) Health(env host.Env, project string) (health host.Health) {
	found, faults := h.registrations(env, project)
	for _, fault := range faults {
		health.Unreadable(fault)
	}
	health.CheckEvents(name, events.Registered(), func(event string) (files []string) {
		for _, r := range host.Foremost(found[event], registration.words) {
			files = append(files, r.file)
			health.CheckMatcher(name, r.file, event, r.Matcher)
		}
		return files
	})
	pending := host.Foremost(found[preToolUse], registration.words)
	if len(pending) == 0 {
		return health
	}
	gate := pending[0]
	if !gate.FailClosed {
		health.Report("a call would run if the hook in "+gate.file+" failed", host.Reinstall(name))
	}
	health.CheckTimeout(name, gate.file, time.Duration(gate.Timeout*float64(time.Second)))
	health.Command, health.Line, health.PowerShell, health.Denied = gate.words(), gate.Command, env.Windows, denies
	health.Extended = gate.Command != handlerFor(preToolUse, gate.words(), env.Windows).Command
	health.Canary, _ = json.Marshal(payload{ // strings cannot fail
		Event: preToolUse, Conversation: host.CanaryRun, Roots: []string{project}, Tool: shellTool,
		Input: json.RawMessage(`{"command":"` + host.CanaryCommand + `"}`),
	})
	return health
}
