package workspace

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// gitTimeout bounds all of one decision's calls to git together.
const gitTimeout = 5 * time.Second

// comparisonKeys are the settings of the user's that decide whether a file counts as changed or ignored. Git is given
// these, and none of the user's files, since other settings there start programs and write logs.
var comparisonKeys = [...]string{"core.autocrlf", "core.eol", "core.excludesfile", "core.attributesfile", "core.filemode",
	"core.symlinks", "core.ignorecase", "core.precomposeunicode", "core.longpaths"}

// git runs a command that only reads, with none of the programs that the repository's configuration can name.
func (r *Repo) git(args ...string) (string, error) { return r.w.spawn(r, nil, args...) }

// gitOnFiles is git for a command that compares the files of the work tree with what git holds.
func (r *Repo) gitOnFiles(args ...string) (string, error) {
	overrides, err := r.filtersOff()
	if err != nil {
		return "", err
	}
	config, _ := r.Config()
	for _, s := range config {
		if slices.Contains(comparisonKeys[:], s.Key) {
			overrides = append(overrides, s)
		}
	}
	return r.w.spawn(r, overrides, args...)
}

// filtersOff returns the settings that switch off the repository's filters, as git itself lists them.
func (r *Repo) filtersOff() (overrides []Setting, err error) {
	text := strings.ToLower(r.line(r.Common, "config"))
	if text != "" && !strings.Contains(text, "filter") && !strings.Contains(text, "include") && !strings.Contains(text, "worktreeconfig") {
		return nil, nil // which spares most repositories a second process
	}
	keys, err := r.git("config", "--null", "--name-only", "--list")
	for key := range strings.SplitSeq(keys, "\x00") {
		if !strings.HasPrefix(key, "filter.") {
			continue
		}
		if strings.Contains(key, "=") {
			return nil, errors.New("the repository has a filter that cannot be switched off")
		}
		overrides = append(overrides, Setting{Key: key})
	}
	return overrides, err
}

// spawn runs git in a repository, or in none if that is nil.
func (w *Workspace) spawn(repo *Repo, overrides []Setting, args ...string) (string, error) {
	program := w.gitProgram()
	if program == "" {
		return "", errors.New("git was not found")
	}
	ctx, cancel := context.WithTimeout(w.ctx, gitTimeout-w.inGit)
	defer cancel()
	defer func(began time.Time) { w.inGit += time.Since(began) }(time.Now())
	// Settings go as arguments, because git before 2.31 ignores those in the environment.
	options := []string{"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "safe.directory=*"}
	for _, s := range overrides {
		options = append(options, "-c", s.Key+"="+s.Value)
	}
	cmd := exec.CommandContext(ctx, program, append(options, args...)...)
	cmd.WaitDelay = 100 * time.Millisecond
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C", "GIT_DIR=" + os.DevNull}
	if repo != nil {
		cmd.Dir, cmd.Env = repo.Root, append(cmd.Env, "GIT_DIR="+repo.gitDir, "GIT_WORK_TREE="+repo.Root)
	}
	if w.Home != "" && !w.Confined { // for "~" in settings, and the user's list of ignored files
		cmd.Env = append(cmd.Env, "HOME="+w.Home)
	}
	out, err := cmd.Output()
	return string(out), err
}

// gitProgram does not search PATH, which a repository can set.
func (w *Workspace) gitProgram() string {
	if w.Git != "" {
		return w.Git
	}
	for _, path := range [...]string{"/usr/bin/git", "/usr/local/bin/git", "/opt/homebrew/bin/git", "/bin/git",
		"/run/current-system/sw/bin/git", `C:\Program Files\Git\cmd\git.exe`} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
