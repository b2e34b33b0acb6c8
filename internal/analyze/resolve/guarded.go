package resolve

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/workspace"
)

// The parts of a profile that list paths.
func settingsOf(p *action.Profile) []string     { return p.Settings }
func notesOf(p *action.Profile) []string        { return p.Notes }
func protectedOf(p *action.Profile) []string    { return p.Protected }
func credentialsOf(p *action.Profile) []string  { return p.Credentials }
func instructionsOf(p *action.Profile) []string { return slices.Concat(p.Instructions, p.Prompts) }

// settingsAndFoldersOf adds the hidden folders that hold the settings.
func settingsAndFoldersOf(p *action.Profile) (paths []string) {
	for _, pattern := range p.Settings {
		if paths = append(paths, pattern); strings.HasPrefix(path.Base(path.Dir(pattern)), ".") && path.Dir(pattern) != "." {
			paths = append(paths, path.Dir(pattern))
		}
	}
	return paths
}

// profileOf returns the first host that lists the file in the given part of its profile, or nil.
func (s Surroundings) profileOf(f file, part func(*action.Profile) []string) *action.Profile {
	for _, profile := range s.Profiles {
		for _, pattern := range part(profile) {
			if s.matches(pattern, f.real) || f.given != f.real && s.matches(pattern, f.given) {
				return profile
			}
		}
	}
	return nil
}

// isNote reports whether a file is one of the agent's own plans or memories, and no link to something else.
func (s Surroundings) isNote(f file) bool {
	f.given = f.real
	return s.profileOf(f, notesOf) != nil
}

// matches applies one of a profile's patterns to an absolute path.
func (s Surroundings) matches(pattern, file string) bool {
	pattern, file = workspace.Fold(pattern), filepath.ToSlash(workspace.Fold(file))
	fixed, _, _ := strings.Cut(strings.TrimPrefix(pattern, "~"), "*")
	if !strings.Contains(file, strings.TrimSuffix(fixed, "/")) && !strings.ContainsAny(fixed, "{[?") {
		return false
	}
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		home := filepath.ToSlash(workspace.Fold(s.Workspace.Home)) + "/"
		return strings.HasPrefix(file, home) && doublestar.MatchUnvalidated(rest, file[len(home):])
	}
	if !strings.HasPrefix(pattern, "/") {
		pattern = "**/" + pattern
	}
	return doublestar.MatchUnvalidated(pattern, workspace.Familiar(file))
}

// inWorkArea returns a file of a worktree as if that worktree were the project, so that a protected folder which holds
// the worktree does not count.
func (s Surroundings) inWorkArea(f file) file {
	root := s.workArea(f.real)
	if root == "" || root == s.Workspace.Project {
		return f
	}
	f.real = filepath.Join(s.Workspace.Project, f.real[len(root):])
	f.given, f.name = f.real, s.nameOf(f.real)
	return f
}

func (s Surroundings) workArea(real string) string {
	if root := s.Workspace.Worktree(real); root != "" && !workspace.Within(s.Workspace.Project, root) {
		return root
	}
	for _, profile := range s.Profiles {
		for _, pattern := range profile.WorkAreas {
			for dir := filepath.Dir(real); s.matches(pattern+"/**", real) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
				if s.matches(pattern, dir) {
					return dir
				}
			}
		}
	}
	return ""
}

// belongsToGate reports whether changing a file would change the gate or a transcript. With all, the change takes in
// everything under the file.
func (s Surroundings) belongsToGate(f file, all bool) bool {
	if f.real == "" || s.isNote(f) {
		return false
	}
	guarded := slices.Clone(s.Own)
	for _, profile := range s.Profiles {
		for _, pattern := range profile.Transcripts {
			if s.matches(pattern, f.real) {
				return true
			}
			if fixed, _, _ := strings.Cut(pattern, "*"); all && strings.HasPrefix(fixed, "~/") && f.place != effect.Project {
				guarded = append(guarded, filepath.Join(s.Workspace.Home, fixed[2:]))
			}
		}
	}
	return s.overlaps(f, guarded, all)
}

func (s Surroundings) overlaps(f file, paths []string, all bool) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		if path = s.Workspace.Real(path); path == "" {
			return false
		}
		for dir := path; f.pattern && all && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if matched, _ := filepath.Match(f.real, dir); matched {
				return true
			}
		}
		return workspace.Within(f.real, path) || all && workspace.Within(path, f.real)
	})
}

// configuresGate reports whether a file is one of the gate's configuration files.
func (s Surroundings) configuresGate(f file) bool {
	return workspace.Fold(path.Base(f.name)) == ".gardefou.toml" || s.overlaps(f, s.Settings, false)
}

// seeksSettings reports whether a file stands for all those of a name, and the gate's or an agent's settings are called so.
func (s Surroundings) seeksSettings(f file) bool {
	name := strings.TrimPrefix(path.Base(f.name), "*")
	return f.listed && f.pattern && (name == ".gardefou.toml" || slices.ContainsFunc(s.Profiles, func(p *action.Profile) bool {
		return slices.ContainsFunc(p.Settings, func(settings string) bool { return path.Base(settings) == name })
	}))
}
