package qwen

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
)

// settings is the part of a settings file that decides whether hooks run.
type settings struct {
	DisableAllHooks *bool
	Tools           struct{ ExecutionSandbox any }
	Security        struct{ FolderTrust struct{ Enabled *bool } }
}

// Health implements host.Installer.
func (Host) Health(env host.Env, project string) (health host.Health) {
	local := locations.File(host.Setup{Project: project})
	var registered []hooks.Registration
	var off string
	var asksTrust bool
	for _, file := range locations.Files(env, project) {
		var s settings
		health.Unreadable(host.ReadJSON(file, &s))
		found, _ := registry.Read(file) // the same fault
		registered = append(registered, found...)
		if s.DisableAllHooks != nil {
			if off = ""; *s.DisableAllHooks {
				off = file
			}
		}
		if file == local { // a project has no say in the rest
			continue
		}
		asksTrust = *cmp.Or(s.Security.FolderTrust.Enabled, &asksTrust)
		if s.Tools.ExecutionSandbox != nil {
			health.Report(file+" sets tools.executionSandbox, under which Qwen Code runs no hooks", "choose between that sandbox and the gate")
		}
	}
	if off != "" {
		health.Report(off+" switches all hooks off", "remove disableAllHooks from that file")
	}
	for _, variable := range []string{simpleMode, safeMode} {
		if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(env.Getenv(variable))) {
			health.Report(variable+" is set, so Qwen Code runs no hooks", "unset "+variable)
		}
	}
	gate := registry.Check(&health, env, project, hooks.Distinct(registered))
	if gate != nil && gate.File == local && asksTrust && !trusts(&health, env, project) {
		health.Report("the hook is in "+local+", but Qwen Code does not trust this folder", "start qwen here and trust the folder")
	}
	return health
}

func trusts(health *host.Health, env host.Env, project string) bool {
	var levels map[string]string
	health.Unreadable(host.ReadJSON(cmp.Or(env.Getenv(trustVariable), filepath.Join(home(env), "trustedFolders.json")), &levels))
	return strings.HasPrefix(host.TrustLevel(project, levels), "TRUST_")
}
