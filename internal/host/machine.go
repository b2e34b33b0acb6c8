package host

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/workspace"
)

// ChatPresence is the presence for a host that cannot ask. A headless run of such a host can be continued
// with the user's next message, so only a CI job counts as unattended.
func (e Env) ChatPresence() Presence {
	switch strings.ToLower(e.Getenv("CI")) {
	case "", "0", "false":
		return Chat
	}
	return Unattended
}

// Folder returns the folder that a variable names, or else the one at a path under Home.
func (e Env) Folder(variable string, underHome ...string) string {
	if folder := e.Getenv(variable); filepath.IsAbs(folder) {
		return folder
	}
	return filepath.Join(e.Home, filepath.Join(underHome...))
}

// Has reports whether a program is on the PATH, or its settings folder exists.
func (e Env) Has(program, folder string) bool {
	if _, err := os.Stat(folder); err == nil {
		return true
	}
	return slices.ContainsFunc(filepath.SplitList(e.Getenv("PATH")), func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, program))
		return err == nil
	})
}

// FromRepository lists the folders from the root of the repository that holds project down to project.
// Outside a repository that is project alone.
func FromRepository(project string) []string {
	var folders []string
	for dir := project; ; dir = filepath.Dir(dir) {
		folders = slices.Insert(folders, 0, dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return folders
		}
		if dir == filepath.Dir(dir) {
			return []string{project}
		}
	}
}

// RepositoryRoot returns the top of the repository that holds project, or project if there is none.
func RepositoryRoot(project string) string { return FromRepository(project)[0] }

// Pattern returns an entry of a profile for the files under a folder that match a pattern.
func Pattern(folder, pattern string) string {
	escape := strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)
	return escape.Replace(filepath.ToSlash(folder)) + "/" + pattern
}

// RunsHook recognises a handler whose member key is a line of shell that runs the named host's hook.
func RunsHook(name, key string) Ours {
	return func(object json.RawMessage) bool {
		var members map[string]any
		_ = json.Unmarshal(object, &members) // anything else has no such member
		line, _ := members[key].(string)
		return IsHook(ShellWords(line), name)
	}
}

// Covers reports whether a folder is the project or one of its parents, once links are resolved.
func Covers(folder, project string) bool {
	resolved := func(path string) string {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
		return filepath.Clean(path) // a folder that is gone keeps its name
	}
	return workspace.Within(resolved(project), resolved(folder))
}

// ContextFileNames returns the instructions files that context.fileName names in the settings of Gemini CLI, or
// of an agent derived from it.
func ContextFileNames(settings []string) (found []string) {
	for _, file := range settings {
		var read struct{ Context struct{ FileName any } }
		_ = ReadJSON(file, &read) // the agent does not start with unreadable settings
		names, isList := read.Context.FileName.([]any)
		if !isList {
			names = []any{read.Context.FileName}
		}
		for _, entry := range names {
			if name, _ := entry.(string); filepath.IsLocal(name) {
				found = append(found, name)
			}
		}
	}
	return found
}

// TrustLevel returns the level of the nearest entry of such an agent's trustedFolders.json that covers a project, or
// nothing if none does.
func TrustLevel(project string, levels map[string]string) (level string) {
	var nearest string
	for folder, trust := range levels {
		covered := folder
		if trust == "TRUST_PARENT" {
			covered = filepath.Dir(folder)
		}
		if Covers(covered, project) && len(folder) > len(nearest) {
			nearest, level = folder, trust
		}
	}
	return level
}
