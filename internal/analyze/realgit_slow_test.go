//go:build e2e

package analyze

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/workspace"
)

// The tests here analyse a command, then run it with real git in a repository that they made, and compare.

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
