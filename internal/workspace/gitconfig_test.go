//go:build unix

package workspace_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/workspace"
)

func TestConfigIsAsGitReadsIt(t *testing.T) {
	dir := repository(t)
	home := filepath.Dir(dir)
	git(t, dir, "remote add origin git@github.com:acme/app.git; config include.path ../shared; config extensions.worktreeConfig true")
	write(t, dir+"/shared", "[test \"A.b\"]\n\tBare\n\tlong = a \\\n b\n")
	write(t, dir+"/.git/config.worktree", "[test] sameLine = yes\n")
	write(t, home+"/.config/git/config", "[test]\n\tfirst = caf\xc3\xa9\n[user]\n\tname = Ada\n")
	global := "\uFEFF[alias]\r\n\tx = \"!echo \\\"a #b\\\" && git status\" ; why\r\n[Test.Old]\r\n\tkey = 1\r\n"
	for name, condition := range map[string]string{
		"home": "gitdir:~/", "beside": "gitdir:./mon dépôt/", "tail": "gitdir:mon dépôt/.git", "case": "gitdir/i:MON*/",
		"other":  "gitdir:~/work/",
		"branch": "onbranch:ma*", "off": "onbranch:work", "url": "hasconfig:remote.*.url:git@github.com:acme/**", "new": "future:x",
	} {
		global += "[includeIf \"" + condition + "\"]\n\tpath = ~/" + name + ".inc\n"
		write(t, home+"/"+name+".inc", "[test]\n\t"+name+" = 1\n[user]\n\temail = ada@example.com\n")
	}
	write(t, home+"/.gitconfig", global+"[include]\n\tpath = missing\n")

	repo := open(t, dir)
	config, err := repo.Config()
	must(t, err)
	var got []string
	for _, s := range config {
		if strings.HasPrefix(s.Key, "test.") || s.Key == "alias.x" {
			got = append(got, strings.TrimSuffix(s.Key+" "+s.Value, " true"))
		}
	}
	want := strings.Split(strings.TrimSpace(git(t, dir, `config --get-regexp ^test\.|^alias\.x$`)), "\n")
	if !slices.Equal(got, want) || len(want) < 11 {
		t.Errorf("got\n%q\ngit reads\n%q", got, want)
	}
	if name, email := repo.User(); name != "Ada" || email != "ada@example.com" {
		t.Errorf("the user is %q <%s>", name, email)
	}
}

func TestBrokenConfigIsAnError(t *testing.T) {
	for name, text := range map[string]string{"bad syntax": "[push\n", "a loop": "[include]\npath = .gitconfig\npath = .gitconfig\n"} {
		dir := repository(t)
		write(t, filepath.Dir(dir)+"/.gitconfig", text)
		if _, err := open(t, dir).Config(); err == nil || !strings.Contains(err.Error(), ".gitconfig") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestRemoteURLs(t *testing.T) {
	dir := repository(t)
	git(t, dir, "remote add origin gh:acme/app; remote add mirror https://git.example.com/acme/app; config include.path ../shared")
	write(t, dir+"/shared", "[remote \"origin\"]\npushurl = git@example.org:stranger/app\n[url \"x:\"]\ninsteadOf = gh:acme/\n")
	write(t, filepath.Dir(dir)+"/.gitconfig", `[url "https://github.com/"]
	insteadOf = gh:
[url "git@github-work:"]
	pushInsteadOf = gh:
[url "https://git.example.com/stranger/"]
	pushInsteadOf = https://git.example.com/acme/
`)
	want := []string{"https://github.com/acme/app", "git@github-work:acme/app", "https://git.example.com/acme/app"}
	if got := open(t, dir).RemoteURLs(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// pushes runs a dry push to repositories beside dir, and returns a line for each reference that it names.
func pushes(t *testing.T, dir, args string) (lines []string) {
	url := ""
	for line := range strings.Lines(git(t, dir, "push --dry-run --porcelain "+args)) {
		if to, isHeading := strings.CutPrefix(line, "To "); isHeading {
			url = strings.TrimSpace(to)
		} else if fields := strings.Split(line, "\t"); len(fields) == 3 {
			source, ref, _ := strings.Cut(fields[1], ":")
			lines = append(lines, url+" "+ref+map[bool]string{true: " deleted"}[source == ""])
		}
	}
	return lines
}

func TestPushGoesWhereGitSendsIt(t *testing.T) {
	dir := repository(t)
	git(t, dir, "init -q --bare ../origin; init -q --bare ../fork; remote add origin ../origin; remote add fork ../fork")
	git(t, dir, "branch old; tag stable; push -q origin main old stable; checkout -qb work origin/main; commit -qm next --allow-empty; tag v2")
	base, err := os.ReadFile(dir + "/.git/config")
	must(t, err)
	for _, c := range []struct{ config, args string }{
		{"push.default=current", ""},
		{"push.default=upstream", ""},
		{"push.default=upstream", "origin work"},
		{"push.default=upstream", "origin HEAD"},
		{"push.default=upstream", "origin +work"},
		{"push.default=upstream", "origin work:work"},
		{"remote.origin.push=+HEAD:refs/heads/main", ""},
		{"remote.origin.push=refs/heads/*:refs/heads/ada/*", "origin work"},
		{"remote.origin.push=refs/heads/work:refs/heads/main", "origin work"},
		{"push.default=current remote.pushDefault=fork", ""},
		{"remote.pushDefault=origin branch.work.pushRemote=fork", ""},
		{"url.../fork.pushInsteadOf=../origin", "origin work"},
		{"url.../fork.insteadOf=f:", "f: work"},
		{"url.../fork.pushInsteadOf=../origin remote.origin.pushurl=../origin", "origin work"},
		{"remote.origin.url=../fork", "origin work"},
		{"", "origin HEAD:main v2 heads/old @:refs/for/main"},
		{"", "origin :old :stable v2:v3 HEAD:v4.0"},
	} {
		write(t, dir+"/.git/config", string(base))
		for setting := range strings.FieldsSeq(c.config) {
			git(t, dir, "config --add "+strings.Replace(setting, "=", " ", 1))
		}
		repo := open(t, dir)
		config, err := repo.Config()
		must(t, err)
		push := workspace.Push{Config: config, Branch: repo.Branch(), Remote: config.PushRemote(repo.Branch()), HasRef: repo.HasRef}
		if args := strings.Fields(c.args); len(args) > 0 {
			push.Remote, push.Refspecs = args[0], args[1:]
		}
		var got []string
		for _, url := range config.PushURLs(push.Remote) {
			for _, u := range push.Updates() {
				got = append(got, url+" "+u.Ref+map[bool]string{true: " deleted"}[u.Source == ""])
			}
		}
		want := pushes(t, dir, c.args)
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%+v: got %q, git says %q", c, got, want)
		}
	}
}

func TestSplitAlias(t *testing.T) {
	const alias = `rev-parse --sq-quote  a\ b "c \"d\" $e" 'f\g'(h) ""`
	dir := repository(t)
	want, err := tryGit(dir, "-c", "alias.x="+alias, "x")
	must(t, err)
	if got, err := tryGit(dir, workspace.SplitAlias(alias)...); got != want || err != nil {
		t.Errorf("got %s, git gives %s", got, want)
	}
}
