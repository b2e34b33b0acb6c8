package claude

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/plainjson"
	"github.com/gardefou/gardefou/internal/rules"
	"github.com/gardefou/gardefou/internal/textfile"
)

// scope says who wrote a settings file.
type scope int

const (
	managedScope scope = iota
	projectScope
	userScope
)

type settingsFile struct {
	path, anchor string
	scope        scope
}

// settingsFiles lists the files that may apply in a project, strongest first.
func (h Host) settingsFiles(userFolder, project string) (files []settingsFile) {
	add := func(path, anchor string, scope scope) { files = append(files, settingsFile{path, anchor, scope}) }
	managed := h.managedFolder()
	for _, path := range slices.Backward(filesIn(filepath.Join(managed, "managed-settings.d"), ".json")) {
		add(path, managed, managedScope)
	}
	add(filepath.Join(managed, "managed-settings.json"), managed, managedScope)
	if root := host.RepositoryRoot(project); root != project {
		add(localSettings(root), project, projectScope)
	}
	add(localSettings(project), project, projectScope)
	if folder := filepath.Join(project, ".claude"); folder != userFolder {
		add(filepath.Join(folder, "settings.json"), project, projectScope)
	}
	add(filepath.Join(userFolder, "settings.json"), userFolder, userScope)
	return files
}

func localSettings(project string) string {
	return filepath.Join(project, ".claude", "settings.local.json")
}

func filesIn(folder, suffix string) (paths []string) {
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed holds nothing for the client either
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

type settings struct {
	Permissions struct {
		Allow   []string `json:"allow"`
		Ask     []string `json:"ask"`
		Deny    []string `json:"deny"`
		Folders []string `json:"additionalDirectories"`
	} `json:"permissions"`
	AutoMode struct {
		Environment      []string `json:"environment"`
		SoftDeny         []string `json:"soft_deny"`
		HardDeny         []string `json:"hard_deny"`
		Allow            []string `json:"allow"`
		ClassifyAllShell bool     `json:"classifyAllShell"`
	} `json:"autoMode"`
	OnlyManagedRules bool `json:"allowManagedPermissionRulesOnly"`
}

// Settings returns a session that holds only what Claude Code's settings say for a project.
func (h Host) Settings(env host.Env, project string) host.Session {
	session := host.Session{Project: project}
	h.applySettings(&session, env.Home, userFolder(env))
	return session
}

// applySettings adds the rules, folders and classifier slots of every settings file to a session.
func (h Host) applySettings(session *host.Session, home, userFolder string) {
	var trust struct{ known, given bool }
	var onlyManaged, reviewShell bool
	for _, file := range h.settingsFiles(userFolder, session.Project) {
		var read settings
		session.Fault = errors.Join(session.Fault, host.ReadJSON(file.path, &read))
		given := read.Permissions
		if file.scope == projectScope && len(given.Allow)+len(given.Folders) > 0 {
			if !trust.known {
				trust.known, trust.given = true, trusted(home, userFolder, session.Project)
			}
			if !trust.given {
				given.Allow, given.Folders = nil, nil
			}
		}
		if file.scope == managedScope {
			onlyManaged = onlyManaged || read.OnlyManagedRules
		} else if onlyManaged {
			given.Allow = nil
		}
		if len(given.Allow)+len(given.Ask)+len(given.Deny) > 0 {
			session.Rules = append(session.Rules,
				rules.List{File: file.path, Anchor: file.anchor, Allow: given.Allow, Ask: given.Ask, Deny: given.Deny})
		}
		for _, folder := range given.Folders {
			session.Folders = append(session.Folders, absolute(folder, home, session.Project))
		}
		if file.scope != projectScope { // a repository could plant exceptions
			slots, auto := &session.Slots, read.AutoMode
			slots.Environment, slots.Allow = append(slots.Environment, auto.Environment...), append(slots.Allow, auto.Allow...)
			slots.SoftDeny, slots.HardDeny = append(slots.SoftDeny, auto.SoftDeny...), append(slots.HardDeny, auto.HardDeny...)
			reviewShell = reviewShell || auto.ClassifyAllShell
		}
	}
	if reviewShell {
		for i := range session.Rules {
			session.Rules[i].Allow = slices.DeleteFunc(session.Rules[i].Allow, isShellRule)
		}
	}
}

func isShellRule(rule string) bool {
	tool, _, _ := strings.Cut(rule, "(")
	return tool == "Bash" || tool == "PowerShell"
}

func absolute(path, home, project string) string {
	switch {
	case path == "~" || strings.HasPrefix(path, "~/"):
		return filepath.Join(home, path[1:])
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(project, path)
}

// trusted reports whether the user accepted the client's trust dialog for a project. The file can run to
// megabytes, so only the project's own entry is decoded.
func trusted(home, userFolder, project string) bool {
	text, err := textfile.Read(stateFile(home, userFolder), maxState)
	if err != nil {
		return false
	}
	for _, folder := range slices.Compact([]string{project, host.RepositoryRoot(project)}) {
		key, _ := plainjson.Marshal(filepath.ToSlash(folder)) // a string cannot fail
		for _, rest, found := bytes.Cut(text, key); found; _, rest, found = bytes.Cut(rest, key) {
			var entry struct{ HasTrustDialogAccepted bool }
			value, isKey := bytes.CutPrefix(bytes.TrimSpace(rest), []byte(":"))
			if isKey && json.NewDecoder(bytes.NewReader(value)).Decode(&entry) == nil && entry.HasTrustDialogAccepted {
				return true
			}
		}
	}
	return false
}
