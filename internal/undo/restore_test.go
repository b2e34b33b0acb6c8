//go:build unix

package undo

import (
	"os"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/effect"
)

func TestAPathGetsTheNewestCopyThatDiffersAndAnUndoCanBeUndone(t *testing.T) {
	s := newSite(t)
	for _, text := range []string{"first", "second", "spoilt"} {
		s.write("notes", text)
		s.turn()
	}
	outcome := s.undo("notes")
	s.holds("notes", "second")
	saves, err := s.Saves()
	if s.must(err); saves[0].ID != outcome.Overwritten {
		t.Fatalf("the newest save is %s, want %s", saves[0].ID, outcome.Overwritten)
	}
	s.undoSave(saves[0])
	s.holds("notes", "spoilt")
}

func TestAFolderComesBackAsItLastWas(t *testing.T) {
	s := newSite(t)
	s.write("notes/dropped", "long ago")
	s.turn()
	s.remove("notes/dropped")
	s.write("notes/a", "a")
	s.write("notes/b", "b")
	s.turn()
	s.write("notes/b", "b, edited")
	s.stake("notes/b")
	s.remove("notes")
	s.write("notes/new", "since")

	losses, err := s.List(t.Context())
	if s.must(err); len(losses) != 3 {
		t.Errorf("each of the 3 saves has something to give, and %d are listed", len(losses))
	}
	s.undo("notes")
	s.holds("notes/a", "a", "notes/b", "b, edited", "notes/dropped", "", "notes/new", "since")
}

func TestRestoringWritesThroughNoLink(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"soft", "hard", "notes/a"} {
		s.write(name, "mine")
	}
	s.turn()
	s.write("../elsewhere/a", "theirs")
	before := s.picture(s.at("../elsewhere"))
	s.remove("soft", "hard", "notes")
	s.must(os.Symlink("../elsewhere/a", s.at("soft")))
	s.must(os.Link(s.at("../elsewhere/a"), s.at("hard")))
	s.must(os.Symlink("../elsewhere", s.at("notes")))

	if _, err := s.tryUndo("notes/a"); err == nil || !strings.Contains(err.Error(), "is now a link") {
		t.Errorf("a file below a link: got %v", err)
	}
	s.undo(".")
	s.holds("soft", "mine", "hard", "mine", "notes/a", "mine")
	s.expectPicture(s.at("../elsewhere"), before)
}

func TestWhatCannotBeSavedIsNotOverwritten(t *testing.T) {
	s := newSite(t)
	s.Limits = config.Undo{MaxFileMB: 1}
	for _, name := range []string{"a", "b", "c"} {
		s.write(name, "small")
	}
	s.turn()
	large := strings.Repeat("x", 1_000_001)
	s.remove("b", "c")
	s.write("a", large)
	s.write("b/node_modules/x", large)
	if _, err := s.tryUndo("."); err == nil || strings.Count(err.Error(), "move it aside") != 2 {
		t.Errorf("got %v", err)
	}
	s.holds("a", large, "b/node_modules/x", large, "c", "small")
}

func TestADamagedCopyReplacesNothing(t *testing.T) {
	s := newSite(t)
	s.write("notes", "mine")
	s.turn()
	s.must(os.WriteFile(s.path(objectsFolder, nameOf([]byte("mine"))), []byte("m1ne"), 0o600))
	s.write("notes", "newer")
	before := s.picture(s.project)
	if _, err := s.tryUndo("notes"); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
	s.expectPicture(s.project, before)
}

func TestADatabaseComesBackWithItsOwnJournalAndNoOther(t *testing.T) {
	s := newSite(t)
	s.write("app.db", sqliteMagic+"pages")
	s.stake("app.db")
	s.write("app.db-wal", "drop table")
	s.write("app.db-shm", "index")
	s.undo("app.db")
	s.holds("app.db", sqliteMagic+"pages", "app.db-wal", "", "app.db-shm", "")

	s.write("app.db-wal", "committed rows")
	s.write("diary-journal", "no database's")
	s.expect(s.turn(), "app.db diary-journal", "")
	s.remove("app.db")
	s.write("app.db-wal", "later rows")
	s.undo("app.db")
	s.holds("app.db", sqliteMagic+"pages", "app.db-wal", "committed rows")
}

func TestAnEarlierTurnIsNotMixedIntoAWorkingRepository(t *testing.T) {
	s := newSite(t)
	s.git("clone -q . inner")
	s.write("inner/notes", "mine")
	s.turn()
	s.git("-C inner commit -q --allow-empty -m later")
	later := s.git("-C inner rev-parse HEAD")
	s.remove("inner/notes")
	s.undo("inner")
	if s.holds("inner/notes", "mine"); s.git("-C inner rev-parse HEAD") != later {
		t.Error("the branch was set back")
	}
	s.turn()
	s.remove("inner")
	s.undo("inner")
	if s.git("-C inner fsck"); s.git("-C inner rev-parse HEAD") != later {
		t.Error("the repository did not come back")
	}
}

func TestBranchesAndStashesComeBackAfterGitHasPrunedThem(t *testing.T) {
	s := newSite(t)
	tips := map[string]string{}
	for _, branch := range []string{"deleted", "moved"} {
		s.git("checkout -qb " + branch + " work")
		s.git("commit -q --allow-empty -m " + branch)
		tips[branch] = s.git("rev-parse HEAD")
	}
	s.git("checkout -q work")
	for _, text := range []string{"older", "newer"} {
		s.write("main.go", text)
		s.git("stash -q -m " + text)
	}
	stashes := s.git("stash list --format=%H")
	save := s.stakes(effect.Stake{Repo: s.project, Ref: "refs/heads/deleted"}, effect.Stake{Repo: s.project, Ref: "refs/heads/moved"},
		effect.Stake{Repo: s.project, Ref: stashRef})
	if losses, err := s.List(t.Context()); err != nil || len(losses) > 0 {
		t.Fatalf("nothing is lost yet, but got %v, %v", losses, err)
	}
	for _, command := range []string{"branch -D deleted", "branch -f moved work", "stash clear", "reflog expire --expire=now --all",
		"gc -q --prune=now"} {
		s.git(command)
	}
	s.undoSave(save)
	for rev, want := range map[string]string{
		"rev-parse deleted": tips["deleted"], "rev-parse restored-" + tips["moved"][:8]: tips["moved"],
		"rev-parse moved": s.git("rev-parse work"), "stash list --format=%H": stashes, "show stash@{1}:main.go": "older",
	} {
		if got := s.git(rev); got != want {
			t.Errorf("git %s: got %q, want %q", rev, got, want)
		}
	}
	if losses, err := s.List(t.Context()); err != nil || len(losses) > 0 {
		t.Errorf("all is back, but got %v, %v", losses, err)
	}
}

func TestARemoteBranchGetsACommandAndNoPush(t *testing.T) {
	s := newSite(t)
	s.git("init -q --bare ../origin.git")
	s.git("remote add origin ../origin.git")
	s.git("push -q origin work")
	old := s.git("rev-parse HEAD")
	s.git("commit -q --amend -m again")
	save := s.stakes(effect.Stake{Repo: s.project, Ref: "refs/heads/work", Remote: "origin"},
		effect.Stake{Repo: s.project, Ref: "refs/heads/unseen", Remote: "origin"})
	s.expect(save, "", "refs/heads/unseen: its tip on origin was never fetched")
	s.git("push -q --force origin work")

	command := save.Refs[0].Command()
	if outcome := s.undoSave(save); !strings.HasSuffix(outcome.Refs[0], command) || s.git("-C ../origin.git rev-parse work") == old {
		t.Fatalf("got %v, or the remote was changed", outcome.Refs)
	}
	if s.git(strings.TrimPrefix(command, "git ")); s.git("-C ../origin.git rev-parse work") != old {
		t.Errorf("%s did not restore the branch", command)
	}
}

func TestADiffShowsNoSecret(t *testing.T) {
	s := newSite(t)
	s.write(".env", "PLAIN=hunter2\n")
	s.write("settings.py", "debug = True\npassword = \"q7Rk2vXw9LmZ4\"\n")
	s.write("image", "\x00\x01")
	s.turn()
	s.remove(".env", "image")
	s.write("settings.py", "debug = False\n")
	losses, err := s.List(t.Context())
	s.must(err)
	var shown string
	for _, d := range losses[0].Files {
		shown += s.Diff(t.Context(), d)
	}
	for text, want := range map[string]bool{"hunter2": false, "q7Rk2": false, "-debug = False\n+debug = True\n": true, "not text": true} {
		if strings.Contains(shown, text) != want {
			t.Errorf("%q shown: %v, in\n%s", text, !want, shown)
		}
	}
}

func TestARestoreSaysWhatWasNeverSaved(t *testing.T) {
	s := newSite(t)
	s.Limits.MaxFileMB = 1
	s.write("data/small", "kept")
	s.write("data/large", strings.Repeat("x", 2_000_000))
	s.stake("data")
	s.must(os.RemoveAll(s.at("data")))
	for _, path := range []string{"data/large", "data"} {
		losses, err := s.Under(t.Context(), s.at(path))
		s.must(err)
		if _, err = s.Restore(t.Context(), losses); err == nil || !strings.HasSuffix(err.Error(), "large was not saved: too large") {
			t.Errorf("restoring %s: %v", path, err)
		}
	}
	if _, err := os.Stat(s.at("data/small")); err != nil {
		t.Error(err)
	}
}
