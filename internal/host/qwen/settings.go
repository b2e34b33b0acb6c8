package qwen

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gardefou/gardefou/internal/host"
)

// systemSettings is the file of the machine's settings, which override all others.
func systemSettings(env host.Env) string {
	system := "/etc/qwen-code"
	switch runtime.GOOS {
	case "darwin":
		system = "/Library/Application Support/QwenCode"
	case "windows":
		system = `C:\ProgramData\qwen-code`
	}
	return cmp.Or(env.Getenv(systemVariable), filepath.Join(system, "settings.json"))
}

func settingsFile(setup host.Setup) string {
	switch {
	case setup.Managed:
		return systemSettings(setup.Env)
	case setup.Project != "":
		return filepath.Join(setup.Project, ".qwen", "settings.json")
	}
	return filepath.Join(home(setup.Env), "settings.json")
}

// settingsFiles lists the files that apply in a project, weakest first.
func settingsFiles(env host.Env, project string) []string {
	return slices.Compact([]string{
		cmp.Or(env.Getenv(defaultsVariable), filepath.Join(filepath.Dir(systemSettings(env)), "system-defaults.json")),
		settingsFile(host.Setup{Env: env}),
		settingsFile(host.Setup{Project: project}),
		systemSettings(env),
	})
}

// otherInstructions returns the instructions files that context.fileName, or a moved folder, adds to the profile's.
func otherInstructions(env host.Env, project string) (patterns []string) {
	for _, name := range host.ContextFileNames(settingsFiles(env, project)) {
		patterns = append(patterns, name, host.Pattern(home(env), name))
	}
	if home(env) != filepath.Join(env.Home, ".qwen") {
		patterns = append(patterns, host.Pattern(home(env), "{QWEN.md,AGENTS.md}"), host.Pattern(home(env), "rules/**/*.md"))
	}
	return patterns
}
