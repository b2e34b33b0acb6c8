package workspace

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// gitTimeout bounds all of one decision's calls to git together.
const gitTimeout = 5 * time.Second

// git runs a plumbing command with none of the programs that the repository's configuration can name.
func (r *Repo) git(args ...string) (string, error) {
	overrides := []setting{{"core.fsmonitor", ""}, {"core.hooksPath", os.DevNull}, {"safe.directory", "*"}}
	if r.mayNameFilters() {
		keys, err := r.spawn(overrides, "config", "--null", "--name-only", "--list")
		if err != nil {
			return "", err
		}
		for key := range strings.SplitSeq(keys, "\x00") {
			if !strings.HasPrefix(key, "filter.") {
				continue
			}
			if strings.Contains(key, "=") {
				return "", errors.New("the repository has a filter that cannot be switched off")
			}
			overrides = append(overrides, setting{key, ""})
		}
	}
	return r.spawn(overrides, args...)
}

// mayNameFilters spares most repositories a second process.
func (r *Repo) mayNameFilters() bool {
	text := strings.ToLower(r.line(r.Common, "config"))
	return text == "" || strings.Contains(text, "filter") || strings.Contains(text, "include") || strings.Contains(text, "worktreeconfig")
}

func (r *Repo) spawn(overrides []setting, args ...string) (string, error) {
	program := r.w.Git
	if program == "" {
		program = systemGit()
	}
	if program == "" {
		return "", errors.New("git was not found")
	}
	ctx, cancel := context.WithTimeout(r.w.ctx, gitTimeout-r.w.inGit)
	defer cancel()
	defer func(began time.Time) { r.w.inGit += time.Since(began) }(time.Now())
	var options []string // as arguments, because git before 2.31 ignores settings in the environment
	for _, s := range overrides {
		options = append(options, "-c", s.key+"="+s.value)
	}
	cmd := exec.CommandContext(ctx, program, append(options, args...)...)
	cmd.Dir, cmd.WaitDelay = r.Root, 100*time.Millisecond
	cmd.Env = []string{"GIT_DIR=" + r.gitDir, "GIT_WORK_TREE=" + r.Root, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"}
	out, err := cmd.Output()
	return string(out), err
}

// systemGit does not search PATH, which a repository can set.
func systemGit() string {
	for _, path := range [...]string{"/usr/bin/git", "/usr/local/bin/git", "/opt/homebrew/bin/git", "/bin/git",
		"/run/current-system/sw/bin/git", `C:\Program Files\Git\cmd\git.exe`} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// Standing is how a file differs from what git holds.
type Standing int

// The ways in which a file can differ.
const (
	Untracked Standing = iota
	Ignored
	Changed // in the work tree
	Staged  // in the index alone
)

// Dirty is a file, or a whole untracked or ignored folder, that git does not hold as it is.
type Dirty struct {
	Path     string
	Standing Standing
	Blob     string // the id of the committed content, if there is any
}

// Status lists what git does not hold under the given absolute paths. With tracked, it leaves out the files
// that git does not track, which is quicker.
func (r *Repo) Status(tracked bool, paths ...string) ([]Dirty, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=dirty", "--untracked-files=normal", "--ignored=matching"}
	if tracked {
		args = append(args[:5], "--untracked-files=no")
	}
	if len(paths) > 0 && !slices.Contains(paths, r.Root) { // threads pay off only over a whole tree
		args = append([]string{"-c", "core.preloadIndex=false"}, args...)
	}
	literal, glob := ":(literal)", ""
	if IgnoresCase { // the index may spell a name otherwise than the disk does
		literal, glob = ":(literal,icase)", ":(icase)"
	}
	args = append(args, "--")
	for _, path := range paths {
		if !strings.ContainsAny(path, "*?") {
			args = append(args, literal+path)
			continue
		}
		if strings.Contains(path, "[") { // a bracket may be part of a folder's name
			args = append(args, glob+strings.ReplaceAll(path, "[", "[[]"))
		}
		args = append(args, glob+path)
	}
	out, err := r.git(args...)
	var files []Dirty
	for entry := range strings.SplitSeq(out, "\x00") {
		file, name := Dirty{Standing: Changed}, ""
		switch fields := strings.SplitN(entry, " ", 9); {
		case fields[0] == "?":
			file.Standing, name = Untracked, entry[2:]
		case fields[0] == "!":
			file.Standing, name = Ignored, entry[2:]
		case fields[0] == "1" && len(fields) == 9 && !strings.Contains(fields[1], "D"):
			if file.Blob, name = fields[6], fields[8]; fields[1][1] == '.' {
				file.Standing = Staged
			}
		default: // a deletion loses nothing, and a conflict is git's own doing
			continue
		}
		file.Path = r.w.Real(r.Root) + string(os.PathSeparator) + strings.TrimSuffix(name, "/")
		files = append(files, file)
	}
	return files, err
}

// Commit is a commit's id and the time at which it was first written.
type Commit struct {
	ID       string
	Authored time.Time
}

// Stranded lists the commits that rev reaches and that would be left on no branch, tag or remote if the
// branch were moved to keep, or deleted when keep is empty.
func (r *Repo) Stranded(rev, branch, keep string) ([]Commit, error) {
	if strings.HasPrefix(rev, "-") || strings.HasPrefix(keep, "-") {
		return nil, errors.New("not a revision")
	}
	args := []string{"rev-list", "--max-count=1000", "--format=%H %at", rev, "--not", "--remotes", "--tags"}
	if branch != "" {
		args = append(args, "--exclude="+branch)
	}
	if args = append(args, "--branches"); keep != "" {
		args = append(args, keep)
	}
	out, err := r.git(append(args, "--")...)
	var commits []Commit
	for line := range strings.Lines(out) {
		if id, stamp, _ := strings.Cut(strings.TrimSpace(line), " "); id != "commit" {
			seconds, _ := strconv.ParseInt(stamp, 10, 64)
			commits = append(commits, Commit{id, time.Unix(seconds, 0)})
		}
	}
	return commits, err
}
