// Package tasks finds the shell text behind a project's named tasks: package scripts, Make targets and their kin.
//
// There is a reader for each format of task file. The catalog says which one a runner uses, so a runner whose tasks
// are a table in a TOML, YAML or JSON file needs no code.
package tasks

import "io/fs"

// Step is shell text that a task runs.
type Step struct {
	Text string
	Dir  string            // absolute
	Env  map[string]string // what the task file exports
	File string            // absolute path of the file that it stands in

	Container string // the service that it runs in, if it does not run on this machine
}

// Unread reports whether the step stands for commands in its file that could not be found out.
func (s Step) Unread() bool { return s.Text == unreadable }

// ErrHidden is the error for a file that a runner can read and the search cannot.
var ErrHidden error = hiddenError{}

type hiddenError struct{}

func (hiddenError) Error() string { return "the task file cannot be read" }

// Files is how task files are read. Paths are absolute. A file whose error is not ErrHidden is not there.
type Files interface {
	ReadFile(path string) (string, error)
	ReadDir(path string) ([]fs.DirEntry, error)
}

// Request names the tasks to look up.
type Request struct {
	Reader string   // the format of the task file; see readers
	Tables []string // for the reader "table", where the tasks may be, each as FILE:dotted.key
	Dir    string   // where the runner starts looking
	Top    string   // it looks in no folder above this one
	File   string   // the task file or its folder, if one was given
	Args   []string // task names, variable assignments and the task's own arguments, without the runner's flags
	Extra  []string // the arguments that follow "--"

	Members []string          // filters on the packages of a workspace, in which the tasks then run; "*" picks all
	Env     map[string]string // the variables known to be set for the runner; may be nil
	Dry     bool              // only what runs in spite of a dry run is wanted
	Hook    bool              // the task is a hook, so it has none of its own
}

// Outcome says how a search ended.
type Outcome int

// The outcomes.
const (
	Missing Outcome = iota // there is a task file, and a task that was named is not in it
	NoFile
	Found
)

// readers each add the steps of a request's tasks, and report whether they found them all.
func readers() map[string]func(*search) bool {
	return map[string]func(*search) bool{
		"package": (*search).packageScripts, "patterns": (*search).scriptPatterns, "composer": (*search).composerScripts,
		"turbo": (*search).pipeline, "nx": (*search).pipeline, "deno": (*search).denoTasks,
		"make": (*search).makeTargets, "just": (*search).justRecipes, "taskfile": (*search).taskfileTasks, "mise": (*search).miseTasks,
		"table": (*search).tableTasks, "cargo": (*search).cargoAlias, "tox": (*search).toxEnvironments,
		"nox": (*search).noxSessions, "invoke": (*search).invokeTasks, "django": (*search).djangoCommand,
		"rake": (*search).rakeTasks, "fastlane": (*search).fastlaneLane, "gradle": (*search).gradleTasks, "mix": (*search).mixAlias,
		"artisan": (*search).artisanCommand, "compose": (*search).composeService,
	}
}

// Find returns what the tasks would run, prerequisites and hooks included, in order. Text that the runner would
// compute stays as a reference to an unset shell variable. What lies past a limit, or in a file that cannot be
// parsed, is a last step that is Unread.
func Find(files Files, request Request) ([]Step, Outcome) {
	s := &search{Request: request, files: files, seen: map[string]bool{}}
	read, known := readers()[request.Reader]
	switch found := known && read(s); {
	case s.incomplete:
		return append(s.steps, Step{Text: unreadable, Dir: s.Dir, File: s.lastRead}), Found
	case found:
		return s.steps, Found
	case s.hasFile || !known:
		return s.steps, Missing
	}
	return nil, NoFile
}
