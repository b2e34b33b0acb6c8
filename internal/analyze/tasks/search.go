package tasks

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Limits on one search. Past any of them, the last step is unreadable.
const (
	maxSteps = 1000
	maxDepth = 64      // of prerequisites, includes and variables, together
	maxWork  = 8 << 20 // bytes read and expanded
)

const (
	// unknown stands for text that only the runner can compute.
	unknown = "${UNKNOWN}"
	// unreadable stands for commands that may run but could not be found out.
	unreadable = `eval "` + unknown + `"`
)

// search is the state of one call of Find.
type search struct {
	Request
	files       Files
	steps       []Step
	seen        map[string]bool
	lastRead    string
	depth, work int
	incomplete  bool // something that may run was left out
	hasFile     bool // there is a file of tasks
}

// source is a task file.
type source struct{ path, text string }

func (f source) dir() string { return filepath.Dir(f.path) }

// step returns a step that runs beside the file.
func (f source) step(text string, env map[string]string) Step {
	return Step{Text: text, Dir: f.dir(), Env: env, File: f.path}
}

func (s *search) read(path string) (source, bool) {
	text, err := s.files.ReadFile(path)
	if errors.Is(err, ErrHidden) {
		s.incomplete, s.lastRead = true, path
	}
	if err != nil {
		return source{}, false
	}
	s.lastRead = path
	return source{path, strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")}, s.spend(len(text))
}

// in returns the first of the named files that dir holds.
func (s *search) in(dir string, names ...string) (source, bool) {
	for _, name := range names {
		if file, ok := s.read(resolve(dir, name)); ok {
			return file, true
		}
	}
	return source{}, false
}

// nearest returns the task file that was given, or else the first with one of the names from Dir up to Top.
func (s *search) nearest(names ...string) (source, bool) {
	if s.File != "" {
		s.hasFile = true
		return s.in(s.File, append(names, s.File)...)
	}
	for dir := s.Dir; ; dir = filepath.Dir(dir) {
		if file, ok := s.in(dir, names...); ok || len(dir) <= len(s.Top) || dir == filepath.Dir(dir) {
			s.hasFile = s.hasFile || ok
			return file, ok
		}
	}
}

// glob returns the paths under dir that match a pattern. "**" stands for up to three folders, and no wildcard
// matches a hidden folder or one of dependencies.
func (s *search) glob(dir, pattern string) (paths []string) {
	first, rest, deeper := strings.Cut(strings.TrimSuffix(pattern, "/"), "/")
	if first == "**" {
		for _, levels := range []string{"", "*/", "*/*/", "*/*/*/"} {
			paths = append(paths, s.glob(dir, levels+rest)...)
		}
		return paths
	}
	if pattern == "" || !s.spend(len(pattern)) {
		return nil
	} else if deeper && !strings.Contains(first, "*") {
		return s.glob(filepath.Join(dir, first), rest)
	}
	entries, _ := s.files.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		foreign := name[0] == '.' || slices.Contains([]string{"node_modules", "venv", "__pycache__"}, name)
		if matches, _ := filepath.Match(first, name); !matches || name != first && foreign {
			continue
		}
		if !deeper {
			paths = append(paths, filepath.Join(dir, name))
		} else if entry.IsDir() && s.spend(len(name)) {
			paths = append(paths, s.glob(filepath.Join(dir, name), rest)...)
		}
	}
	return paths
}

// add records a step, unless it is blank or the same as an earlier one.
func (s *search) add(step Step) {
	if step.Text = strings.TrimSpace(step.Text); step.Text == "" || !s.spend(len(step.Text)) {
		return
	}
	for _, earlier := range s.steps {
		if earlier.Text == step.Text && earlier.Dir == step.Dir && maps.Equal(earlier.Env, step.Env) {
			return
		}
	}
	if len(s.steps) == maxSteps {
		s.spend(maxWork)
		return
	}
	s.steps = append(s.steps, step)
}

// spend counts n bytes of work, and reports whether the search may go on.
func (s *search) spend(n int) bool {
	s.work += n + 16
	s.incomplete = s.incomplete || s.work > maxWork
	return s.work <= maxWork
}

// nested runs f one level deeper, if the limits allow.
func (s *search) nested(f func()) {
	if s.depth == maxDepth {
		s.spend(maxWork)
	}
	if s.spend(0) {
		s.depth++
		f()
		s.depth--
	}
}

// once is nested for the first call with a key, and does nothing for later ones. It cuts cycles.
func (s *search) once(key string, f func()) {
	if s.spend(len(key)) && !s.seen[key] {
		s.seen[key] = true
		s.nested(f)
	}
}

// environment returns the value of one of the runner's variables, or a reference that leaves it to the shell.
func (s *search) environment(name string) string {
	if value, set := s.Env[name]; set {
		return value
	}
	if isName(name) {
		return "${" + name + "}"
	}
	return unknown
}
