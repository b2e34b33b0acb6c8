package workspace

// Run gives the output of a git command, for which the repository cannot name any program to run. Unlike the
// rest of this package, it changes whatever its arguments tell git to.
func (r *Repo) Run(args ...string) (string, error) { return r.gitOnFiles(args...) }
