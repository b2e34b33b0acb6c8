package host

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
)

// Layers says where Gemini CLI, or an agent derived from it, keeps its settings.
type Layers struct {
	Home            func(Env) string
	Project         string // the folder in a project
	System, MacOS   string // the name of the machine's folder, and its name on macOS
	SystemVariable  string // it moves the machine's settings
	DefaultVariable string // it moves the machine's defaults
}

// SystemFile is that of the machine's settings, which override all others.
func (l Layers) SystemFile(env Env) string {
	system := "/etc/" + l.System
	switch runtime.GOOS {
	case "darwin":
		system = "/Library/Application Support/" + l.MacOS
	case "windows":
		system = `C:\ProgramData\` + l.System
	}
	return cmp.Or(env.Getenv(l.SystemVariable), filepath.Join(system, "settings.json"))
}

// File is the one that a setup writes.
func (l Layers) File(setup Setup) string {
	switch {
	case setup.Managed:
		return l.SystemFile(setup.Env)
	case setup.Project != "":
		return filepath.Join(setup.Project, l.Project, "settings.json")
	}
	return filepath.Join(l.Home(setup.Env), "settings.json")
}

// Files lists those that apply in a project, weakest first.
func (l Layers) Files(env Env, project string) []string {
	return slices.Compact([]string{
		cmp.Or(env.Getenv(l.DefaultVariable), filepath.Join(filepath.Dir(l.SystemFile(env)), "system-defaults.json")),
		l.File(Setup{Env: env}),
		l.File(Setup{Project: project}),
		l.SystemFile(env),
	})
}
