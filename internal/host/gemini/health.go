package gemini

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
)

// settings is the part of a settings file that decides whether hooks run.
type settings struct {
	Config struct {
		Enabled  *bool
		Disabled []string
	} `json:"hooksConfig"`
	Security struct {
		FolderTrust struct{ Enabled *bool }
	}
	file string
}

// Health implements host.Installer.
func (Host) Health(env host.Env, project string) (health host.Health) {
	var layers []settings
	var registered []hooks.Registration
	for _, file := range locations.Files(env, project) {
		layer := settings{file: file}
		health.Unreadable(host.ReadJSON(file, &layer))
		layers = append(layers, layer)
		found, _ := registry.Read(file) // the same fault
		registered = append(registered, found...)
	}
	registry.Check(&health, env, project, hooks.Distinct(registered))
	checkSwitches(&health, layers, registered)
	checkTrust(&health, env, layers, project)
	return health
}

func checkSwitches(health *host.Health, layers []settings, registered []hooks.Registration) {
	var names []string
	for _, r := range registered {
		names = append(names, cmp.Or(r.Name, r.Command))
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
	var out hooks.Output
	return json.Unmarshal(text, &out) == nil && out.Decision == "deny"
}
