package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
)

// Health implements host.Installer.
func (h Host) Health(env host.Env, project string) (health host.Health) {
	user := h.checkSwitches(&health, env, project)
	var registered []hooks.Registration
	for _, folder := range h.layers(env, project) {
		found, err := registry.Read(filepath.Join(folder, "hooks.json"))
		health.Unreadable(err)
		registered = append(registered, found...)
	}
	gate := registry.Check(&health, env, project, registered)
	if gate == nil || filepath.Dir(gate.File) == h.system() {
		return health
	}
	checkApproval(&health, slices.DeleteFunc(registered, func(r hooks.Registration) bool { return r.File != gate.File }), user)
	if filepath.Dir(gate.File) != home(env) && !trusts(user, project) {
		health.Report("the hook is in "+gate.File+", but Codex does not trust this project", "start codex here and trust the folder")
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
			if managed, _ := registry.Read(filepath.Join(h.system(), "hooks.json")); len(managed) == 0 {
				health.Report(file+" allows only managed hooks", "ask your administrator to run gardefou install --managed")
			}
		}
	}
	if off != "" {
		health.Report(off+" switches all hooks off", "remove `hooks = false` from its [features] table")
	}
	return user
}

func checkApproval(health *host.Health, registered []hooks.Registration, user settings) {
	var unapproved, disabled []string
	for _, r := range registered {
		if state := user.stateOf(r); state.Hash != hash(r) {
			unapproved = append(unapproved, r.Event)
		} else if state.Enabled != nil && !*state.Enabled {
			disabled = append(disabled, r.Event)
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
	return cmp.Or(user.Projects[project].Trust, user.Projects[host.RepositoryRoot(project)].Trust) == "trusted"
}
