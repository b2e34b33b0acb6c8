package codex

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
)

const reinstall = "run gardefou install codex"

// Health implements host.Installer.
func (h Host) Health(env host.Env, project string) host.Health {
	var health host.Health
	user := h.checkSwitches(&health, env, project)

	var registered []registration
	for _, folder := range h.layers(env, project) {
		found, err := readRegistrations(filepath.Join(folder, "hooks.json"))
		health.Unreadable(err)
		if len(found) > 0 && folder != h.system() {
			checkApproval(&health, found, user)
			if folder != home(env) && !trusts(user, project) {
				health.Report("the hook is in "+found[0].file+", but Codex does not trust this project", "start codex here and trust the folder")
			}
		}
		registered = append(registered, found...)
	}
	health.CheckEvents(name, events(), func(event string) (files []string) {
		for _, r := range registered {
			if r.event == event {
				files = append(files, r.file)
			}
		}
		return files
	})

	if i := slices.IndexFunc(registered, func(r registration) bool { return r.event == preToolUse }); i >= 0 {
		r := registered[i]
		if r.OnFailure != "block" || r.Async {
			health.Report("a call would run if the hook in "+r.file+" failed", reinstall)
		}
		health.CheckReach(name, r.file, r.matcher, cmp.Or(r.Timeout, 600))
		health.Command, health.Denied = host.ShellWords(r.Command), denies
		health.Canary, _ = json.Marshal(payload{
			Event: preToolUse, Session: host.CanaryRun, Dir: project, Tool: "Bash",
			Input: json.RawMessage(`{"command":"` + host.CanaryCommand + `"}`),
		})
	}
	return health
}

// checkSwitches reports the settings that switch all hooks off, and returns the user's own.
func (h Host) checkSwitches(health *host.Health, env host.Env, project string) (user settings) {
	var files []string
	for _, folder := range h.layers(env, project) {
		files = append(files, filepath.Join(folder, "config.toml"))
	}
	files = append(files, filepath.Join(h.system(), "managed_config.toml"), filepath.Join(h.system(), "requirements.toml"))
	var off string
	for _, file := range files {
		s, err := readSettings(file)
		health.Unreadable(err)
		if filepath.Dir(file) == home(env) {
			user = s
		}
		if on := cmp.Or(s.Features.Hooks, s.Features.Legacy); on != nil {
			if off = file; *on {
				off = ""
			}
		}
		if s.ManagedOnly && filepath.Dir(file) == h.system() {
			if managed, _ := readRegistrations(filepath.Join(h.system(), "hooks.json")); len(managed) == 0 {
				health.Report(file+" allows only managed hooks", "ask your administrator to register the hook")
			}
		}
	}
	if off != "" {
		health.Report(off+" switches all hooks off", "remove `hooks = false` from its [features] table")
	}
	return user
}

func checkApproval(health *host.Health, registered []registration, user settings) {
	var unapproved, disabled []string
	for _, r := range registered {
		if state := r.state(user); state.Hash != r.hash() {
			unapproved = append(unapproved, r.event)
		} else if state.Enabled != nil && !*state.Enabled {
			disabled = append(disabled, r.event)
		}
	}
	if len(unapproved) > 0 {
		health.Report("Codex skips the hook for "+strings.Join(unapproved, ", ")+", which is not approved as it now stands",
			"start codex, type /hooks and approve the gardefou hooks")
	}
	if len(disabled) > 0 {
		health.Report("the hook is disabled for "+strings.Join(disabled, ", "), "start codex, type /hooks and enable the gardefou hooks")
	}
}

func trusts(user settings, project string) bool {
	return cmp.Or(user.Projects[project].Trust, user.Projects[host.FromRepository(project)[0]].Trust) == "trusted"
}

func denies(text []byte) bool {
	var out output
	return json.Unmarshal(text, &out) == nil && out.Specific.Event == preToolUse && out.Specific.Permission == "deny"
}
