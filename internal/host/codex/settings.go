package codex

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
	"github.com/gardefou/gardefou/internal/plainjson"
	"github.com/gardefou/gardefou/internal/textfile"
)

const maxSettings = 8 << 20

// settings is the part of config.toml and requirements.toml that bears on the gate.
type settings struct {
	ManagedOnly bool     `toml:"allow_managed_hooks_only"`
	Fallbacks   []string `toml:"project_doc_fallback_filenames"`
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

func (h Host) system() string {
	if runtime.GOOS == "windows" {
		return cmp.Or(h.System, `C:\ProgramData\OpenAI\Codex`)
	}
	return cmp.Or(h.System, "/etc/codex")
}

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

// otherInstructions returns the instructions files that the user's settings add to the profile's.
func otherInstructions(env host.Env) []string {
	user, _ := readSettings(filepath.Join(home(env), "config.toml")) // Codex does not start with unreadable ones
	if home(env) == filepath.Join(env.Home, ".codex") {
		return user.Fallbacks
	}
	return append(user.Fallbacks, host.Pattern(home(env), "AGENTS.md"), host.Pattern(home(env), "AGENTS.override.md"))
}

// stateOf returns what the user's config.toml records about a handler.
func (s settings) stateOf(r hooks.Registration) hookState {
	resolved, _ := filepath.EvalSymlinks(r.File) // Codex resolves a CODEX_HOME that is a link
	place := fmt.Sprintf(":%s:%d:%d", snakeCase(r.Event), r.Group, r.Index)
	return cmp.Or(s.Hooks.State[r.File+place], s.Hooks.State[resolved+place])
}

// hash is what Codex records on approval: the digest of the definition with its defaults and sorted keys.
func hash(r hooks.Registration) string {
	entry := map[string]any{"type": r.Type, "command": r.Command, "timeout": cmp.Or(r.Timeout, 600), "async": r.Async}
	definition := map[string]any{"event_name": snakeCase(r.Event), "hooks": []any{entry}}
	if r.OnFailure != "" {
		entry["onFailure"] = r.OnFailure
	}
	if r.StatusMessage != "" {
		entry["statusMessage"] = r.StatusMessage
	}
	if r.Matcher != "" {
		definition["matcher"] = r.Matcher
	}
	text, _ := plainjson.Marshal(definition) // plain values always encode
	return fmt.Sprintf("sha256:%x", sha256.Sum256(text))
}

// approved reports whether the user has approved all of the gate's handlers in a hooks file.
func approved(env host.Env, file string) bool {
	user, _ := readSettings(filepath.Join(home(env), "config.toml")) // unreadable settings approve nothing
	registered, err := registry.Read(file)
	return err == nil && !slices.ContainsFunc(registered, func(r hooks.Registration) bool { return user.stateOf(r).Hash != hash(r) })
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
