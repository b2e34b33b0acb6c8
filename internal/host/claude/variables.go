package claude

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/textfile"
)

// The variables that bear on hooks. The client takes them from its environment and from the env block of
// its settings, but from a project's settings only shellPrefix.
const (
	simpleMode   = "CLAUDE_CODE_SIMPLE"
	safeMode     = "CLAUDE_CODE_SAFE_MODE"
	configFolder = "CLAUDE_CONFIG_DIR"
	// shellPrefix names a program that the client runs in place of every command, a hook's too.
	shellPrefix = "CLAUDE_CODE_SHELL_PREFIX"
)

// hooklessModes returns the variables that are set so as to start the client without hooks.
func hooklessModes(getenv func(string) string) []string {
	return slices.DeleteFunc([]string{simpleMode, safeMode}, func(variable string) bool {
		return slices.Contains([]string{"", "0", "false"}, strings.ToLower(getenv(variable)))
	})
}

// envBlock is the variables in a settings file.
type envBlock map[string]any

func (b envBlock) get(variable string) string {
	if b[variable] == nil {
		return ""
	}
	return fmt.Sprint(b[variable])
}

// unhooking returns the variables with which a block that is not a project's would lose the hook.
func (b envBlock) unhooking() []string {
	variables := hooklessModes(b.get)
	if folder := b.get(configFolder); folder != "" && !registersHook(filepath.Join(folder, "settings.json")) {
		variables = append(variables, configFolder)
	}
	return variables
}

// stateEnv returns the block in the client's state file, which it applies like that of the user's settings.
func stateEnv(path string) envBlock {
	var state struct{ Env envBlock }
	if text, err := textfile.Read(path, maxState); err == nil {
		_ = json.Unmarshal(text, &state) // the client takes nothing from a damaged one either
	}
	return state.Env
}

func reportUnhooking(health *host.Health, path string, block envBlock) {
	for _, variable := range block.unhooking() {
		health.Report(path+" sets "+variable+", so Claude Code starts without the hook", "remove "+variable+" from env in that file")
	}
}
