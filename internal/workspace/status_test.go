//go:build unix

package workspace_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/workspace"
)

func expectStatus(t *testing.T, dir, path string, tracked bool, want string) {
	t.Helper()
	if files, err := open(t, dir).Status(tracked, dir+path); listed(dir, files) != want || err != nil {
		t.Errorf("%q, tracked %v: got %q, %v; want %q", path, tracked, listed(dir, files), err, want)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if text, _ := os.ReadFile(path); string(text) != want {
		t.Errorf("git left %q in %s, not %q", text, path, want)
	}
}

func TestStatusFollowsTheUsersSettings(t *testing.T) {
	dir := repository(t)
	home := filepath.Dir(dir)
	write(t, home+"/.gitconfig", "[core]\nautocrlf = true\nexcludesFile = ~/ignore\n[trace2]\nnormalTarget = "+home+"/trace\n")
	write(t, home+"/ignore", "*.swp\n")
	write(t, dir+"/a.swp", "")
	write(t, dir+"/windows", "a\r\nb\r\n")
	git(t, dir, "add windows; commit -qm lines")
	must(t, os.Chtimes(dir+"/windows", time.Time{}, time.Unix(1e9, 0)))
	must(t, os.Remove(home+"/trace"))
	expectStatus(t, dir, "", false, "ignored:a.swp")
	if _, err := os.Stat(home + "/trace"); err == nil {
		t.Error("git wrote the user's trace")
	}
}

func TestEditsThatGitOverlooks(t *testing.T) {
	dir := repository(t)
	git(t, dir, "update-index --skip-worktree staged clean; update-index --assume-unchanged changed gone")
	write(t, dir+"/staged", "local settings")
	write(t, dir+"/changed", "local settings")
	expectStatus(t, dir, "", false, "changed:changed changed:staged")
	expectStatus(t, dir, "/clean", false, "")
	expectStatus(t, dir, "", true, "changed:changed")
	git(t, dir, "reset -q --hard")
	holds(t, dir+"/staged", "local settings")
	holds(t, dir+"/changed", "changed")
}

func TestConflicts(t *testing.T) {
	dir := repository(t)
	for _, branch := range []string{"ours", "theirs"} {
		git(t, dir, "checkout -qb "+branch+" main")
		write(t, dir+"/changed", branch+"\n")
		write(t, dir+"/staged", branch+"\n")
		git(t, dir, "commit -qam "+branch)
	}
	if _, err := tryGit(dir, "merge", "ours"); err == nil {
		t.Fatal("no conflict")
	}
	expectStatus(t, dir, "", true, "")
	git(t, dir, "checkout --ours staged")
	write(t, dir+"/changed", "both, by hand\n")
	expectStatus(t, dir, "", true, "changed:changed")
	git(t, dir, "update-ref -d AUTO_MERGE")
	expectStatus(t, dir, "", true, "changed:changed")
}

func TestSubmodules(t *testing.T) {
	dir, program := repository(t), realTemp(t)+"/program"
	git(t, dir, "clone -q . ../lib; submodule add -q ../lib deps/lib; commit -qm lib")
	expectStatus(t, dir, "/deps", false, "")
	write(t, program, "#!/bin/sh\n: >\"$0.ran\"\n")
	git(t, dir, "-C deps/lib config filter.x.clean "+program)
	write(t, dir+"/.git/modules/deps/lib/info/attributes", "* filter=x\n")
	write(t, dir+"/deps/lib/changed", "CHANGED")
	write(t, dir+"/deps/lib/notes", "")
	for _, path := range []string{"", "/deps", "/de*"} {
		expectStatus(t, dir, path, false, "changed:deps/lib/changed untracked:deps/lib/notes")
	}
	expectStatus(t, dir, "/clean", false, "")
	expectStatus(t, dir, "", true, "")
	if _, err := os.Stat(program + ".ran"); err == nil {
		t.Error("the submodule's filter was run")
	}
}

func TestUntrackedFilesInTheWay(t *testing.T) {
	dir := repository(t)
	git(t, dir, "rm -q gone clean; commit -qm fewer")
	write(t, dir+"/gone", "new work")
	if files, err := open(t, dir).InTheWay("HEAD~"); listed(dir, files) != "untracked:gone" || err != nil {
		t.Errorf("got %v, %v", files, err)
	}
	git(t, dir, "reset -q --hard HEAD~")
	holds(t, dir+"/gone", "gone")
}

func TestWorktrees(t *testing.T) {
	dir := repository(t)
	home := filepath.Dir(dir)
	git(t, dir, "clone -q . ../lib; submodule add -q ../lib lib; commit -qm lib")
	git(t, dir, "worktree add -q trees/a; worktree add -q trees/b; worktree add -q ../side; -C ../side submodule update -q --init")
	expectStatus(t, dir, "/trees", false, "")
	write(t, dir+"/trees/b/changed", "an edit")
	write(t, dir+"/trees/notes", "")
	expectStatus(t, dir, "/trees", false, "changed:trees/b/changed untracked:trees/notes")

	write(t, dir+"/.jj/repo/store", "")
	write(t, home+"/second/.jj/repo", dir+"/.jj/repo")
	w := workspace.New(t.Context(), workspace.Options{Project: dir, Home: home})
	w.ExpectWorktree(home + "/next")
	for path, want := range map[string]string{
		"side/lib/clean": "/side", "second/a": "/second", "next/a": "/next", "mon dépôt/trees/a/x": "/mon dépôt/trees/a",
	} {
		if got := w.Worktree(home + "/" + path); got != home+want || w.Place(home+"/"+path) != effect.Project {
			t.Errorf("%s is in %q", path, got)
		}
	}
	if w.Worktree(home+"/lib/clean") != "" || w.Repo(dir).WorktreeEnding("b") != dir+"/trees/b" || w.Repo(dir).WorktreeEnding("ide") != "" {
		t.Error("took something else for a worktree")
	}
}
