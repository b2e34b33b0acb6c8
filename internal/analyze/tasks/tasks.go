// Package tasks finds the shell text behind a project's named tasks: package scripts, Make targets and their kin.
package tasks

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
}

// Find returns what the tasks would run, prerequisites and lifecycle hooks included, in order. found is
// false if there is no task file, or no such task in it. Text that the runner would compute stays as a
// reference to an unset shell variable.
func Find(files Files, request Request) (steps []Step, found bool) {
	return nil, false
}
