//go:build unix

package workspace_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/workspace"
)

// tryGit runs git in a repository of the test's, whose parent folder is the home folder.
func tryGit(dir string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "protocol.file.allow=always"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "HOME=" + filepath.Dir(dir),
		"GIT_AUTHOR_NAME=t", "GIT_COMMITTER_NAME=t", "EMAIL=t@example.com"}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// git runs commands that are separated by semicolons, and returns the output of the last.
func git(t *testing.T, dir, commands string) (out string) {
	t.Helper()
	for args := range strings.SplitSeq(commands, ";") {
		var err error
		if out, err = tryGit(dir, strings.Fields(args)...); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	return out
}

// repository returns the root of one whose branch main holds a few files.
func repository(t *testing.T) string {
	dir := realTemp(t) + "/mon dépôt"
	for _, name := range []string{"clean", "changed", "staged", "gone", "[id]/page.js"} {
		write(t, dir+"/"+name, name)
	}
	write(t, dir+"/.gitignore", "ignored/\n")
	git(t, dir, "init -q -b main")
	git(t, dir, "add .")
	git(t, dir, "commit -qm first")
	return dir
}

func open(t *testing.T, dir string) *workspace.Repo {
	program, err := exec.LookPath("git")
	must(t, err)
	return workspace.New(t.Context(), workspace.Options{Project: dir, Home: filepath.Dir(dir), Git: program}).Repo(dir)
}

func listed(dir string, files []workspace.Dirty) string {
	var got []string
	for _, f := range files {
		got = append(got, []string{"untracked", "ignored", "changed", "staged"}[f.Standing]+":"+strings.TrimPrefix(f.Path, dir+"/"))
	}
	return strings.Join(got, " ")
}

func TestStatus(t *testing.T) {
	dir := repository(t)
	for _, name := range []string{"changed", "staged", "new file", "ignored/deep/data", "fresh/a", "[id]/draft.js"} {
		write(t, dir+"/"+name, "new text")
	}
	git(t, dir, "add staged")
	must(t, os.Remove(dir+"/gone"))
	for _, c := range []struct {
		path    string
		tracked bool
		want    string
	}{
		{"", true, "changed:changed staged:staged"},
		{"", false, "changed:changed staged:staged untracked:[id]/draft.js untracked:fresh untracked:new file ignored:ignored"},
		{"/clean", false, ""},
		{"/gone", false, ""},
		{"/fresh/a", false, "untracked:fresh/a"},
		{"/ignored/deep/data", false, "ignored:ignored"},
		{"/[id]", false, "untracked:[id]/draft.js"},
		{"/[id]/*.js", false, "untracked:[id]/draft.js ignored:ignored"}, // git does not match patterns in what it ignores
		{"/[cd]h*", true, "changed:changed"},
	} {
		files, err := open(t, dir).Status(c.tracked, dir+c.path)
		if got := listed(dir, files); got != c.want || err != nil {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestStranded(t *testing.T) {
	dir := repository(t)
	git(t, dir, "branch merged")
	git(t, dir, "checkout -qb work")
	git(t, dir, "commit -qm second --allow-empty")
	git(t, dir, "commit -qm third --allow-empty")
	for _, c := range []struct {
		branch, keep string
		want         int
	}{{"merged", "", 0}, {"work", "", 2}, {"work", "work~1", 1}, {"work", "origin/none --all", 2}} {
		commits, err := open(t, dir).Stranded(c.branch, []string{workspace.Heads + c.branch}, strings.Fields(c.keep))
		if len(commits) != c.want || err != nil {
			t.Errorf("%+v: got %v, %v", c, commits, err)
		}
	}
	for _, rev := range []string{"--output=x", "none"} {
		if _, err := open(t, dir).Stranded(rev, nil, nil); err == nil {
			t.Errorf("%s passed for a revision", rev)
		}
	}
}

func TestFactsReadFromFiles(t *testing.T) {
	dir := repository(t)
	git(t, dir, "tag v1")
	git(t, dir, "pack-refs --all")
	git(t, dir, "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk")
	git(t, dir, "worktree add -qb side ../side")
	write(t, dir+"/.git/config",
		"\uFEFF[Remote \"origin\"]\r\n\tURL = \"a#b\" ; old\r\n\t# remote.old.url = c\r\n[remote \"fork\"] pushurl=d\r\n")
	side := strings.TrimSuffix(dir, "mon dépôt") + "side"
	for root, branch := range map[string]string{dir: "main", side: "side"} {
		repo := open(t, root+"/[id]")
		if repo.Root != root || repo.Branch() != branch || repo.DefaultBranch("origin") != "trunk" ||
			repo.Setting("remote.origin.url") != "a#b" || !slices.Equal(repo.RemoteURLs(), []string{"a#b", "d"}) {
			t.Errorf("got %s on %s with %q", repo.Root, repo.Branch(), repo.RemoteURLs())
		}
		if !repo.HasRef("refs/tags/v1") || !repo.HasRef("refs/heads/side") || repo.HasRef("refs/tags/v") {
			t.Errorf("%s: wrong references", root)
		}
	}
	w := workspace.New(t.Context(), workspace.Options{Project: dir})
	if w.Place(side+"/a") != effect.Project || w.Place(repository(t)) == effect.Project {
		t.Error("only the project's own worktrees are part of it")
	}
}

func TestRepositoryRunsNothing(t *testing.T) {
	const filter = "[filter \"x\"]\nclean = %[1]s\nprocess = %[1]s\nrequired = true\n"
	for name, files := range map[string]map[string]string{
		"a monitor":           {"config": "[core]\nfsmonitor = %s\n"},
		"a hook":              {"hooks/post-index-change": "#!/bin/sh\n%s\n"},
		"a filter":            {"config": filter},
		"a filter named x=y":  {"config": strings.Replace(filter, `"x"`, `"x=y"`, 1), "info/attributes": "* filter=x=y\n# %s"},
		"an include":          {"config": "[include]\npath = more\n# %s", "more": filter},
		"a worktree's config": {"config": "[extensions]\nworktreeConfig = true\n# %s", "config.worktree": filter},
		"a common folder":     {"commondir": "../.shared%.0s", "../.shared/config": filter},
	} {
		t.Run(name, func(t *testing.T) {
			dir, program := repository(t), realTemp(t)+"/program"
			write(t, program, "#!/bin/sh\n: >\"$0.ran\"\n")
			write(t, dir+"/.gitattributes", "* filter=x\n")
			must(t, os.CopyFS(dir+"/.shared", os.DirFS(dir+"/.git")))
			for file, text := range files {
				if file == "config" {
					text = "[core]\nrepositoryformatversion = 1\n" + text
				}
				write(t, dir+"/.git/"+file, fmt.Sprintf(text, program))
			}
			must(t, os.Chtimes(dir+"/clean", time.Time{}, time.Unix(1e9, 0))) // so that git must read it
			if _, err := open(t, dir).Status(false, dir); err != nil && name != "a filter named x=y" {
				t.Error(err)
			}
			if _, err := os.Stat(program + ".ran"); err == nil {
				t.Fatal("the repository's program was run")
			}
			plain := exec.Command("git", "status")
			plain.Dir, plain.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
			_ = plain.Run() // the program is no real filter
			if _, err := os.Stat(program + ".ran"); err != nil {
				t.Error("plain git does not run it either, so this shows nothing")
			}
		})
	}
}

func TestFailingGitIsAnError(t *testing.T) {
	dir, hung := repository(t), realTemp(t)+"/git"
	write(t, hung, "#!/bin/sh\nexec /bin/sleep 60\n")
	for _, program := range []string{hung, hung + "-missing"} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, err := workspace.New(ctx, workspace.Options{Git: program}).Repo(dir).Status(false, dir); err == nil {
			t.Errorf("%s gave a status", program)
		}
		cancel()
	}
}

func TestReftable(t *testing.T) {
	dir := realTemp(t) + "/app"
	write(t, dir+"/file", "")
	if _, err := tryGit(dir, "init", "-b", "work", "--ref-format=reftable"); err != nil {
		t.Skip("this git has no reftable, which came with 2.45")
	}
	git(t, dir, "commit -qm first --allow-empty; update-ref refs/remotes/origin/develop HEAD; tag v1")
	git(t, dir, "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/develop")
	repo := open(t, dir)
	if repo.Branch() != "work" || repo.DefaultBranch("origin") != "develop" || !repo.HasRef("refs/tags/v1") || repo.HasRef("refs/tags/v2") {
		t.Errorf("on %q, with the default branch %q", repo.Branch(), repo.DefaultBranch("origin"))
	}
}

func TestFollowingTags(t *testing.T) {
	dir := repository(t)
	git(t, dir, "tag -am old v1; commit -qm second --allow-empty; init -q --bare ../origin; remote add origin ../origin")
	git(t, dir, "push -q origin main v1; checkout -qb work; commit -qm third --allow-empty; tag -am new v2; tag light")
	git(t, dir, "commit -qm fourth --allow-empty")
	tags, err := open(t, dir).FollowingTags("HEAD", "origin")
	sent := git(t, dir, "push --dry-run --porcelain --follow-tags origin work")
	if !slices.Equal(tags, []string{"v2"}) || err != nil || strings.Count(sent, "[new tag]") != 1 || !strings.Contains(sent, "v2") {
		t.Errorf("got %q, %v; git says\n%s", tags, err, sent)
	}
}
