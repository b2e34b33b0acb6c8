package qwen

import (
	"path/filepath"

	"github.com/gardefou/gardefou/internal/host"
)

var locations = host.Layers{Home: home, Project: ".qwen", System: "qwen-code", MacOS: "QwenCode",
	SystemVariable: systemVariable, DefaultVariable: defaultsVariable}

// otherInstructions returns the instructions files that context.fileName, or a moved folder, adds to the profile's.
func otherInstructions(env host.Env, project string) (patterns []string) {
	for _, name := range host.ContextFileNames(locations.Files(env, project)) {
		patterns = append(patterns, name, host.Pattern(home(env), name))
	}
	if home(env) != filepath.Join(env.Home, ".qwen") {
		patterns = append(patterns, host.Pattern(home(env), "{QWEN.md,AGENTS.md}"), host.Pattern(home(env), "rules/**/*.md"))
	}
	return patterns
}
