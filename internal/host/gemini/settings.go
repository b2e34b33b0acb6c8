package gemini

import (
	"bytes"
	"cmp"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/textfile"
)

// systemSettings is the file of the machine's settings, which override all others.
func systemSettings(env host.Env) string {
	system := "/etc/gemini-cli"
	switch runtime.GOOS {
	case "darwin":
		system = "/Library/Application Support/GeminiCli"
	case "windows":
		system = `C:\ProgramData\gemini-cli`
	}
	return cmp.Or(env.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(system, "settings.json"))
}

func settingsFile(setup host.Setup) string {
	switch {
	case setup.Managed:
		return systemSettings(setup.Env)
	case setup.Project != "":
		return filepath.Join(setup.Project, ".gemini", "settings.json")
	}
	return filepath.Join(home(setup.Env), "settings.json")
}

// settingsFiles lists the files that apply in a project, weakest first.
func settingsFiles(env host.Env, project string) []string {
	return slices.Compact([]string{
		cmp.Or(env.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(systemSettings(env)), "system-defaults.json")),
		settingsFile(host.Setup{Env: env}),
		settingsFile(host.Setup{Project: project}),
		systemSettings(env),
	})
}

// otherInstructions returns the instructions files that context.fileName adds to the profile's.
func otherInstructions(env host.Env, project string) (patterns []string) {
	for _, name := range host.ContextFileNames(settingsFiles(env, project)) {
		if name != "GEMINI.md" {
			patterns = append(patterns, name, "~/.gemini/"+name)
		}
	}
	return patterns
}

// mayApprovePlans reports whether a policy of the user's or the machine's may approve a plan in a person's place.
func mayApprovePlans(env host.Env) bool {
	for _, folder := range []string{home(env), filepath.Dir(systemSettings(env))} {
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
