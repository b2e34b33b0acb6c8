// Package tasks finds the shell text behind a project's named tasks: package scripts, Make targets and their kin.
package tasks

import (
	"errors"
	"maps"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/textfile"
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

// Step is shell text that a task runs.
type Step struct {
	Text string
	Dir  string            // absolute
	Env  map[string]string // what the task file exports
	File string            // absolute path of the file that it stands in
}

// Files is how task files are read. Paths are absolute.
type Files interface {
	ReadFile(path string) (string, error)
}

// Request names the tasks to look up.
type Request struct {
	Runner string   // make, gmake, just, task, mise, rake, npm, pnpm, yarn, bun, deno or composer
	Dir    string   // where the runner starts looking
	Top    string   // it looks in no folder above this one
	File   string   // the task file, if one was given
	Args   []string // task names, variable assignments and the task's own arguments, without the runner's flags

	Env map[string]string // the variables known to be set for the runner; may be nil
}

// Find returns what the tasks would run, prerequisites and lifecycle hooks included, in order. found is
// false if there is no task file, or no such task in it. Text that the runner would compute stays as a
// reference to an unset shell variable. What lies past a limit, or in a file that cannot be parsed, is an
// eval of such a variable.
func Find(files Files, request Request) (steps []Step, found bool) {
	s := &search{Request: request, files: files, seen: map[string]bool{}}
	switch request.Runner {
	case "npm", "pnpm", "yarn", "bun":
		found = s.packageScripts()
	case "deno":
		found = s.denoTasks() || s.packageScripts()
	case "composer":
		found = s.composerScripts()
	case "make", "gmake":
		found = s.makeTargets()
	case "just":
		found = s.justRecipes()
	case "task":
		found = s.taskfileTasks()
	case "mise":
		found = s.miseTasks()
	case "rake":
		found = s.rakeTasks()
	}
	if s.incomplete {
		return append(s.steps, Step{Text: unreadable, Dir: s.Dir, File: s.lastRead}), true
	}
	if !found {
		return nil, false
	}
	return s.steps, true
}

// search is the state of one call of Find.
type search struct {
	Request
	files       Files
	steps       []Step
	seen        map[string]bool
	lastRead    string
	depth, work int
	incomplete  bool // something that may run was left out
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
	if errors.Is(err, textfile.ErrTooLarge) {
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
		return s.read(s.File)
	}
	for dir := s.Dir; ; dir = filepath.Dir(dir) {
		if file, ok := s.in(dir, names...); ok || len(dir) <= len(s.Top) || dir == filepath.Dir(dir) {
			return file, ok
		}
	}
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
