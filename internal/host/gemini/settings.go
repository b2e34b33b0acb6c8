package gemini

import (
	"bytes"
	"path/filepath"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/textfile"
)

var locations = host.Layers{Home: home, Project: ".gemini", System: "gemini-cli", MacOS: "GeminiCli",
	SystemVariable: "GEMINI_CLI_SYSTEM_SETTINGS_PATH", DefaultVariable: "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"}

// otherInstructions returns the instructions files that context.fileName adds to the profile's.
func otherInstructions(env host.Env, project string) (patterns []string) {
	for _, name := range host.ContextFileNames(locations.Files(env, project)) {
		if name != "GEMINI.md" {
			patterns = append(patterns, name, "~/.gemini/"+name)
		}
	}
	return patterns
}

// mayApprovePlans reports whether a policy of the user's or the machine's may approve a plan in a person's place.
func mayApprovePlans(env host.Env) bool {
	for _, folder := range []string{home(env), filepath.Dir(locations.SystemFile(env))} {
		files, _ := filepath.Glob(filepath.Join(folder, "policies", "*.toml")) // a folder that cannot be listed has none
		for _, file := range files {
			text, err := textfile.Read(file, 1<<20)
			covers := bytes.Contains(text, []byte("exit_plan_mode")) || bytes.Contains(text, []byte(`"*"`)) || bytes.Contains(text, []byte("'*'"))
			if file != policyFile(env) && (err != nil || covers) {
				return true
			}
		}
	}
	return false
}
