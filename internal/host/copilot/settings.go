package copilot

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/plainjson"
)

// settings is the part of a settings or hooks file that decides whether hooks run.
type settings struct {
	Hooks       map[string][]handler
	DisableAll  bool     `json:"disableAllHooks"`
	Disabled    []string `json:"disabledHooks"`
	ManagedOnly bool     `json:"allowManagedHooksOnly"`

	file  string
	scope scope
	// ofHooks marks a file in a hooks folder, whose switches reach no further than itself.
	ofHooks bool
}

type scope int

const (
	managed scope = iota
	user
	repository
)

func (h Host) system() string {
	if runtime.GOOS == "windows" {
		return cmp.Or(h.System, `C:\ProgramData\GitHub\Copilot`)
	}
	return cmp.Or(h.System, "/etc/github-copilot")
}

// readSettings returns every file that applies in a project, and the faults of those that cannot be read.
func (h Host) readSettings(env host.Env, project string) (files []settings, faults []error) {
	read := func(s settings) {
		if err := host.ReadJSON(s.file, &s); err != nil {
			faults = append(faults, err)
		}
		files = append(files, s)
	}
	system, root := h.system(), host.RepositoryRoot(project)
	for s, folder := range [...]string{
		managed:    filepath.Join(system, "policy.d"),
		user:       filepath.Join(home(env), "hooks"),
		repository: filepath.Join(root, ".github", "hooks"),
	} {
		entries, _ := os.ReadDir(folder) // most are absent
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".json" {
				read(settings{file: filepath.Join(folder, entry.Name()), scope: scope(s), ofHooks: true})
			}
		}
	}
	read(settings{file: filepath.Join(system, "managed-settings.json"), scope: managed})
	read(settings{file: filepath.Join(home(env), "settings.json"), scope: user})
	read(settings{file: filepath.Join(home(env), "config.json"), scope: user})
	for _, folder := range [...]string{filepath.Join(".github", "copilot"), ".claude"} {
		if root != env.Home || folder != ".claude" {
			read(settings{file: filepath.Join(root, folder, "settings.json"), scope: repository})
			read(settings{file: filepath.Join(root, folder, "settings.local.json"), scope: repository})
		}
	}
	return files, faults
}

// registration is the gate's handler for one event.
type registration struct {
	handler
	in settings
	// disabledBy is the file that lists the handler in disabledHooks, or that holds it and is switched off.
	disabledBy string
}

func registrations(files []settings, event string) (found []registration) {
	for _, file := range files {
		for _, entry := range file.Hooks[event] {
			if !host.IsHook(entry.words(), name) {
				continue
			}
			r := registration{handler: entry, in: file}
			definition, _ := plainjson.Marshal(entry) // strings always encode
			key := fmt.Sprintf("%x", sha256.Sum256(append([]byte(event+"\x00"), definition...)))
			for _, other := range files {
				if file.scope != managed && slices.Contains(other.Disabled, key) || other.file == file.file && file.ofHooks && file.DisableAll {
					r.disabledBy = other.file
				}
			}
			found = append(found, r)
		}
	}
	return host.Foremost(found, registration.words)
}

// handles reports whether the gate gets an event through Copilot's own settings, so that a hook borrowed from
// Claude Code's must keep out of it.
func (h Host) handles(env host.Env, project, event string) bool {
	files, _ := h.readSettings(env, project) // an unreadable file registers nothing
	return slices.ContainsFunc(registrations(files, event), func(r registration) bool { return r.disabledBy == "" && r.Matcher == "" })
}
