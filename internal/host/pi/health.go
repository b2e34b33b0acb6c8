package pi

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gardefou/gardefou/internal/host"
)

// settings is the part of a settings file that decides which extensions load.
type settings struct {
	Extensions          []string
	DefaultProjectTrust string
}

// Health implements host.Installer.
func (Host) Health(env host.Env, project string) (health host.Health) {
	user, local := host.Setup{Env: env}, host.Setup{Project: project}
	answering := script().Check(&health, []string{extensionFile(user), extensionFile(local)})
	var trustsAll bool
	for _, setup := range []host.Setup{user, local} {
		var s settings
		file := filepath.Join(folder(setup), "settings.json")
		health.Unreadable(host.ReadJSON(file, &s))
		if slices.ContainsFunc(answering, func(extension string) bool { return s.excludes(folder(setup), extension) }) {
			health.Report(file+" disables the extension", `remove the entry that matches it from "extensions" there`)
		}
		trustsAll = trustsAll || setup.Project == "" && s.DefaultProjectTrust == "always"
	}
	if slices.Equal(answering, []string{extensionFile(local)}) && !trusts(&health, env, project, trustsAll) {
		health.Report("the hook is in "+answering[0]+", but Pi does not trust this project", "start pi here and type /trust")
	}
	health.Canary, _ = json.Marshal(payload{ // strings cannot fail
		Event: toolCall, Run: host.CanaryRun, Cwd: project, ToolName: "bash", Input: json.RawMessage(`{"command":"` + host.CanaryCommand + `"}`),
	})
	return health
}

// excludes applies the overrides in a folder's settings: "-path" beats "+path", which beats "!pattern".
func (s settings) excludes(folder, extension string) bool {
	relative, _ := filepath.Rel(folder, extension) // both are absolute
	names := []string{filepath.ToSlash(relative), filepath.ToSlash(extension)}
	listed := func(sign string) bool {
		return slices.ContainsFunc(s.Extensions, func(entry string) bool {
			path, signed := strings.CutPrefix(entry, sign)
			return signed && slices.Contains(names, filepath.ToSlash(filepath.Clean(path)))
		})
	}
	matched := slices.ContainsFunc(s.Extensions, func(entry string) bool {
		pattern, negated := strings.CutPrefix(entry, "!")
		return negated && slices.ContainsFunc(append(names, filepath.Base(extension)), func(name string) bool {
			return doublestar.MatchUnvalidated(pattern, name)
		})
	})
	return listed("-") || matched && !listed("+")
}

// trusts returns the decision that is saved for the project or its nearest parent, or else the default.
func trusts(health *host.Health, env host.Env, project string, byDefault bool) bool {
	var decisions map[string]*bool
	health.Unreadable(host.ReadJSON(filepath.Join(home(env), "trust.json"), &decisions))
	nearest := ""
	for folder, trusted := range decisions {
		if trusted != nil && len(folder) > len(nearest) && host.Covers(folder, project) {
			nearest, byDefault = folder, *trusted
		}
	}
	return byDefault
}
