package analyze

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/workspace"
)

// The tests here analyse a command, then run it with real git in a repository that they made, and compare. The remotes are
// folders beside it, and git may use no other kind. Each piece of work has a line "precious NAME" that is in no other.
const realRepository = `
commit() { echo "precious $1" > "$1.txt" && git add "$1.txt" && git commit -qm "$1"; }
git init -q --bare ../origin.git && git init -q --bare ../fork.git && git init -q -b main .
git remote add origin ../origin.git && git remote add fork ../fork.git
mkdir src && for name in src/edited src/staged src/clean hidden; do echo plain > $name; done
echo ignored.txt > .gitignore && git add . && git commit -qm first && git branch merged && git branch old
git checkout -qb lone && commit lone && echo plain > blocker && git add blocker && git commit -qm blocker
git checkout -qb work main && git push -q origin main work old && commit local && git tag -am release v1
git checkout -q main && git checkout -q work && git branch -qu origin/main && git tag -d v1 && git tag -am release v1 main
git worktree add -q --detach ../tree main && echo precious tree > ../tree/draft
echo precious stash > src/clean && git stash -q
echo precious edited > src/edited && echo precious staged > src/staged && git add src/staged
mkdir notes && echo precious note > notes/idea && echo precious blocker > blocker && echo precious ignored > ignored.txt
`

func (w *world) shell(t *testing.T, script string) string {
	t.Helper()
	command := exec.Command("sh", "-c", script)
	command.Dir, command.Env = w.project, []string{"HOME=" + w.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_ALLOW_PROTOCOL=file", "GIT_CEILING_DIRECTORIES=" + w.home, "LC_ALL=C"}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// realWorlds returns a function that puts the repository back as it was made, and runs a script in it. Git before 2.45 keeps
// references in files whatever the format.
func realWorlds(t *testing.T, refFormat string) func(t *testing.T, setup string) *world {
	config := "[user]\nname = A\nemail = a@example.com\n[maintenance]\nauto = false\n[init]\ntemplateDir =\ndefaultRefFormat = " + refFormat
	w := newWorld(t, []txtar.File{{Name: "setup.sh", Data: []byte(realRepository)}, {Name: "~/.gitconfig", Data: []byte(config)}})
	pristine := t.TempDir()
	if err := os.CopyFS(pristine, os.DirFS(w.home)); err != nil {
		t.Fatal(err)
	}
	return func(t *testing.T, setup string) *world {
		if err := os.RemoveAll(w.home); err != nil {
			t.Fatal(err)
		}
		if err := os.CopyFS(w.home, os.DirFS(pristine)); err != nil {
			t.Fatal(err)
		}
		w.shell(t, "git config core.fileMode false && git update-index -q --refresh; "+setup)
		return w
	}
}

// work lists the pieces of work that are in a file, in the index, in the stash or in a commit that something leads to.
func (w *world) work(t *testing.T) (found []string) {
	text := w.shell(t, `git log --all --format= -p -m --root $(git stash list --format=%H); git diff --cached`)
	_ = filepath.WalkDir(w.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.HasSuffix(path, ".git") {
			return fs.SkipDir
		}
		content, _ := os.ReadFile(path)
		text += string(content)
		return nil
	})
	for line := range strings.Lines(text) {
		if _, name, is := strings.Cut(strings.TrimSpace(line), "precious "); is {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestLossAgainstGit(t *testing.T) {
	t.Parallel()
	const (
		tidy     = "git reset -q --hard; git clean -qfdx; git stash clear"
		conflict = tidy + "; git checkout -q old && echo other > local.txt && git add . && git commit -qm other; git merge work; "
	)
	fresh := realWorlds(t, "files")
	for _, c := range [][2]string{
		{"", "git reset --hard"}, {tidy, "git reset --hard"}, {tidy, "git reset --hard main"}, {tidy, "git reset --keep HEAD~1"},
		{"", "git reset HEAD~1"}, {tidy, "git reset --soft HEAD~1 && git reset --hard"},
		{"", "git restore src/staged"}, {"", "git restore -SW src/staged"}, {"", "git reset -q && git checkout src/staged"},
		{"", "git checkout -- ':!src/edited'"}, {"", "cd notes && git checkout :/"}, {"", "git checkout lone -- blocker"},
		{"git stash -q", "git checkout -f lone"}, {"git stash -q", "git checkout -f main"},
		{tidy + "; git update-index --assume-unchanged hidden; echo precious hidden > hidden", "rm hidden"},
		{"", "git stash && git reset --hard"}, {"", "git add -A && git stash && git reset --hard"}, {"", "git stash && git stash drop"},
		{"git stash -q", "git add -A && git reset --hard"}, {"", "git stash drop"}, {"", "git stash apply && git stash drop"},
		{"git stash -qa", "git stash pop stash@{1} && git checkout ."},
		{"", "git commit -qam wip && git reset --hard"}, {"", "git commit -qam wip && git reset --hard HEAD~1"},
		{"", "git commit -qam wip && git branch copy && git reset --hard main"},
		{"rm blocker", "git clean -f"}, {"rm blocker", "git clean -fd"}, {"", "git clean -fd -e blocker -e notes/"}, {"", "git clean -fX"},
		{"git clean -qfd; echo precious new > new; git add new", "git reset -q && git clean -f"},
		{"", "git clean -fd src"}, {"", "git stash -u && git clean -fdx"},
		{"", "git branch -D lone"}, {"", "git branch -D merged"}, {"git branch twin lone", "git branch -D lone"},
		{"git branch twin lone", "git branch -D lone twin"}, {"", "git branch -f lone main"}, {"", "git branch -M merged lone"},
		{"", "git branch -m lone kept"}, {"", "git fetch -q origin +main:lone"}, {"", "git push -q fork lone && git branch -D lone"},
		{"git tag only lone; git branch -qD lone", "git tag -d only"},
		{tidy, "git switch -C lone main"}, {tidy, "git rebase -q --onto main lone~1 lone"}, {tidy, "git rebase -q --onto work main lone"},
		{tidy + "; git checkout -q --detach; echo precious loose > a; git add a; git commit -qm a", "git checkout main"},
		{tidy + "; git checkout -q --detach; echo precious loose > a; git add a; git commit -qm a", "git checkout -b kept"},
		{conflict + "true", "git merge --abort"}, {conflict + "echo precious resolved > local.txt", "git checkout --theirs local.txt"},
		{"git checkout src/edited", "git reset --merge"}, {"git restore -SW src/staged", "git reset --merge"},
		{tidy, "git checkout -q --orphan new && git rm -qrf . && git commit -q --allow-empty -m new && git branch -D work"},
		{tidy, "GIT_SEQUENCE_EDITOR='sed -i.old s/pick/drop/' git rebase -qi main"},
		{"", "git worktree remove --force tree"}, {"rm ../tree/draft", "git worktree remove --force tree"},
		{"mv ../tree/draft ../tree/ignored.txt", "git worktree remove ../tree"},
	} {
		t.Run(c[1], func(t *testing.T) {
			w := fresh(t, c[0])
			result, before := w.analyze(t, action.Action{Kind: action.Shell, Command: c[1]}), w.work(t)
			w.shell(t, c[1])
			after := w.work(t)
			lost := slices.DeleteFunc(before, func(name string) bool { return slices.Contains(after, name) })
			if foreseen := slices.ContainsFunc(result.Effects, effect.Effect.Loses); foreseen != (len(lost) > 0) {
				t.Errorf("after %q, git lost %q, and the analysis found:\n%s", c[0], lost, describeResult(result))
			} else if foreseen && len(result.Stakes) == 0 {
				t.Errorf("git lost %q, and nothing is at stake", lost)
			}
		})
	}
}

func TestPushAgainstGit(t *testing.T) {
	t.Parallel()
	const list = `for r in origin fork; do git -C ../$r.git for-each-ref --format="$r.git %(refname) %(objectname)"; done`
	fresh := realWorlds(t, "reftable")
	for _, c := range [][2]string{
		{"", "git push origin HEAD"}, {"", "git push origin :old lone:topic v1"}, {"", "git push fork tag v1"},
		{"git config --global push.default upstream", "git push"}, {"git config push.default upstream", "git push origin work"},
		{"git config remote.origin.push +HEAD:refs/heads/main", "git push"},
		{"git config remote.pushDefault fork", "git push"}, {"git config branch.work.pushRemote fork", "git push"},
		{"git config --global url.../fork.git.pushInsteadOf ../origin.git", "git push origin work"},
		{"git config -f .git/more remote.origin.pushurl ../fork.git; git config include.path more", "git push origin work"},
		{"git config --global alias.ship 'push origin HEAD:main'", "git ship"},
		{"git config push.followTags true; git tag -am next v2; git tag -d v1", "git push origin work"},
		{"", "git remote set-url --add origin ../fork.git && git push origin work"},
		{"", "git remote rename fork other && git push other work"},
		{"", "git branch -M main && git push origin HEAD"},
		{"git stash -qa", "git checkout - && git merge -q work && git push origin HEAD"},
		{"git stash -qa", "git checkout -qb topic origin/main && git merge -q lone && git -c push.default=upstream push"},
	} {
		t.Run(c[1], func(t *testing.T) {
			w := fresh(t, c[0])
			var foreseen, changed []string
			for _, e := range w.analyze(t, action.Action{Kind: action.Shell, Command: c[1]}).Effects {
				if len(e.Targets) == 2 && e.Targets[1].Kind == effect.Repository {
					prefix := map[effect.Kind]string{effect.Branch: workspace.Heads, effect.Tag: workspace.Tags}[e.Main().Kind]
					foreseen = append(foreseen, filepath.Base(e.Targets[1].Name)+" "+prefix+e.Main().Name)
				}
			}
			before := w.shell(t, list)
			w.shell(t, c[1])
			after := w.shell(t, list)
			for line := range strings.Lines(before + after) {
				if !strings.Contains(before, line) || !strings.Contains(after, line) {
					changed = append(changed, line[:strings.LastIndexByte(line, ' ')])
				}
			}
			slices.Sort(foreseen)
			if slices.Sort(changed); !slices.Equal(foreseen, slices.Compact(changed)) {
				t.Errorf("after %q, git changed %q, and the analysis found %q", c[0], changed, foreseen)
			}
		})
	}
}

// TestRoutineGitSpawnsNothing puts a program in git's place that records being run.
func TestRoutineGitSpawnsNothing(t *testing.T) {
	t.Parallel()
	w := realWorlds(t, "files")(t, `echo .env >> .gitignore; echo KEY=value > .env
		printf '#!/bin/sh\necho "$@" >> %s/spawned\n' ~ > ~/spy; chmod +x ~/spy`)
	for _, command := range []string{
		"git status", "git diff main...HEAD -- src", "git log -5", "git show HEAD:src/clean", "git add -A && git commit -m x && git push",
		"git commit -a --amend", "git checkout -b topic && git push -u origin HEAD", "git checkout main && git pull --rebase", "git checkout -",
		"git stash && git rebase origin/main && git stash pop", "git fetch --all", "git merge lone", "git branch -d merged", "git tag v2",
		"git reset --soft HEAD~1", "git restore --staged .", "git worktree add ../next -b next", "git cherry-pick lone",
	} {
		Action(Surroundings{Workspace: workspace.New(t.Context(), workspace.Options{Project: w.project, Home: w.home, Git: w.home + "/spy"})},
			action.Action{Kind: action.Shell, Command: command})
		if spawned, err := os.ReadFile(w.home + "/spawned"); err == nil {
			t.Fatalf("%s ran git %s", command, spawned)
		}
	}
	Action(Surroundings{Workspace: workspace.New(t.Context(), workspace.Options{Project: w.project, Home: w.home, Git: w.home + "/spy"})},
		action.Action{Kind: action.Shell, Command: "git reset --hard"})
	if _, err := os.Stat(w.home + "/spawned"); err != nil {
		t.Errorf("the spy saw nothing of a command that needs git: %v", err)
	}
}
