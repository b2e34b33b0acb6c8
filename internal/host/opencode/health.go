package opencode

import (
	"bytes"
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
	var plugins []host.Change
	for _, folder := range folders {
		file, err := host.Replace(pluginFile(host.Setup{Env: env, Project: folder}), nil)
		if health.Unreadable(err); file.Before != nil {
			plugins = append(plugins, file)
		}
	}
	var files []string
	for _, file := range host.Foremost(plugins, func(file host.Change) []string { return commandIn(file.Before) }) {
		files, health.Command = append(files, file.Path), commandIn(file.Before)
		if !bytes.Equal(file.Before, plugin(health.Command)) { // OpenCode skips a broken plugin without a word
			health.Report(file.Path+" was changed, or is from another version of gardefou", host.Reinstall(name))
		}
	}
	health.CheckEvents(name, []string{beforeTool}, func(string) []string { return files })
	health.Denied = func(text []byte) bool {
		var out output
		return json.Unmarshal(text, &out) == nil && !out.Run && out.Deny != ""
	}
	health.Canary, _ = json.Marshal(map[string]any{
		"event": beforeTool, "directory": project,
		"input":  map[string]string{"tool": "bash", "sessionID": host.CanaryRun},
		"output": map[string]any{"args": map[string]string{"command": host.CanaryCommand}},
	})
	return health
}
