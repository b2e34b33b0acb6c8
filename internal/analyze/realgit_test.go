package analyze

import (
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/workspace"
)

// realRepository makes a repository for real git. The remotes are folders beside it, and git may use no other kind.
// Each piece of work has a line "precious NAME" that is in no other.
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
