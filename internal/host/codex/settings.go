package codex

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/textfile"
)

const maxSettings = 8 << 20

// settings is the part of config.toml and requirements.toml that decides whether hooks run.
type settings struct {
	ManagedOnly bool `toml:"allow_managed_hooks_only"`
	Features    struct {
		Hooks  *bool `toml:"hooks"`
		Legacy *bool `toml:"codex_hooks"`
	}
	Hooks struct {
		State map[string]hookState
	}
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}
}

type hookState struct {
	Enabled *bool
	Hash    string `toml:"trusted_hash"`
}

func readSettings(path string) (s settings, err error) {
	text, err := textfile.Read(path, maxSettings)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return s, nil
	}
	if err == nil {
		err = toml.Unmarshal(text, &s)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		err = fmt.Errorf("%s: line %d: %w", path, line, err)
	}
	return s, err
}

func (h Host) system() string { return cmp.Or(h.System, "/etc/codex") }

// layers lists the folders whose settings apply in a project, weakest first.
func (h Host) layers(env host.Env, project string) []string {
	folders := []string{h.system(), home(env)}
	for _, dir := range host.FromRepository(project) {
		if folder := filepath.Join(dir, ".codex"); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// registration is one of the gate's handlers in a hooks file.
type registration struct {
	handler
	file, event, matcher string
	group, index         int
}

func readRegistrations(file string) (found []registration, err error) {
	var contents struct{ Hooks map[string][]group }
	err = host.ReadJSON(file, &contents)
	for _, event := range events() {
		for g, group := range contents.Hooks[event] {
			for i, entry := range group.Handlers {
				if host.IsHook(host.ShellWords(entry.Command), name) {
					found = append(found, registration{entry, file, event, group.Matcher, g, i})
				}
			}
		}
	}
	return found, err
}

// state returns what the user's config.toml records about the handler.
func (r registration) state(user settings) hookState {
	resolved, _ := filepath.EvalSymlinks(r.file) // Codex resolves a CODEX_HOME that is a link
	place := fmt.Sprintf(":%s:%d:%d", snakeCase(r.event), r.group, r.index)
	return cmp.Or(user.Hooks.State[r.file+place], user.Hooks.State[resolved+place])
}

// hash is what Codex records on approval: the digest of the definition with its defaults and sorted keys.
func (r registration) hash() string {
	entry := map[string]any{"type": r.Type, "command": r.Command, "timeout": cmp.Or(r.Timeout, 600), "async": r.Async}
	definition := map[string]any{"event_name": snakeCase(r.event), "hooks": []any{entry}}
	if r.OnFailure != "" {
		entry["onFailure"] = r.OnFailure
	}
	if r.StatusMessage != "" {
		entry["statusMessage"] = r.StatusMessage
	}
	if r.matcher != "" {
		definition["matcher"] = r.matcher
	}
	text, _ := host.Marshal(definition) // plain values always encode
	return fmt.Sprintf("sha256:%x", sha256.Sum256(text))
}

// approved reports whether the user has approved all of the gate's handlers in a hooks file.
func approved(env host.Env, file string) bool {
	user, _ := readSettings(filepath.Join(home(env), "config.toml")) // unreadable settings approve nothing
	registered, err := readRegistrations(file)
	return err == nil && !slices.ContainsFunc(registered, func(r registration) bool { return r.state(user).Hash != r.hash() })
}

func snakeCase(event string) string {
	var snake strings.Builder
	for i, letter := range event {
		if unicode.IsUpper(letter) && i > 0 {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(letter))
	}
	return snake.String()
}
