package opencode

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
)

// Health implements host.Installer.
func (Host) Health(env host.Env, project string) (health host.Health) {
	set := func(variable string) bool {
		return slices.Contains([]string{"1", "true"}, strings.ToLower(env.Getenv(variable)))
	}
	if set("OPENCODE_PURE") {
		health.Report("OPENCODE_PURE is set, so OpenCode loads no plugins", "unset OPENCODE_PURE")
	}
	folders := []string{""} // the user's
	if !set("OPENCODE_DISABLE_PROJECT_CONFIG") {
		folders = append(folders, host.FromRepository(project)...)
	}
	var files []string
	for _, folder := range folders {
		files = append(files, pluginFile(host.Setup{Env: env, Project: folder}))
	}
	script().Check(&health, files)
	health.Canary, _ = json.Marshal(map[string]any{
		"event": beforeTool, "directory": project,
		"input":  map[string]string{"tool": "bash", "sessionID": host.CanaryRun},
		"output": map[string]any{"args": map[string]string{"command": host.CanaryCommand}},
	})
	return health
}
