//go:build unix

package undo

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/effect"
)

func TestATurnSavesWhatGitDoesNotHold(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"main.go", "notes/a.md", "notes/b.log", ".env", "data/small.csv", "build/by-hand.sh", "run.log",
		"dist/app.js", "node_modules/x/index.js", "env/pyvenv.cfg", "env/lib/x.py"} {
		s.write(name, name)
	}
	s.write("data/large.csv", strings.Repeat("x", maxIgnoredFile+1))
	s.must(syscall.Mkfifo(s.at("notes/pipe"), 0o600))
	before := s.picture(s.project)
	s.expect(s.turn(), ".env build/by-hand.sh data/small.csv main.go notes/a.md notes/b.log", "data/large.csv: too large")
	s.expectPicture(s.project, before)
	s.must(filepath.Walk(s.State, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others can reach %s: %v", path, info.Mode())
		}
		return err
	}))
}

func TestATurnSavesWorkInConflictsSubmodulesAndWorktrees(t *testing.T) {
	s := newSite(t)
	s.git("clone -q . ../library")
	s.git("submodule add -q " + filepath.Join(s.home, "library") + " library")
	s.git("commit -qm library")
	s.git("worktree add -q trees/other")
	for _, folder := range []string{"trees/other", "."} {
		s.write(folder+"/main.go", folder)
		s.git("-C " + folder + " commit -qam edit")
	}
	s.git("read-tree -m HEAD^ HEAD other")
	for _, name := range []string{"main.go", "library/main.go", "trees/other/new.md"} {
		s.write(name, "unfinished")
	}
	s.expect(s.turn(), "library/main.go main.go trees/other/new.md", "")
}

func TestAProjectNeedNotBeARepositoryOrTheTopOfOne(t *testing.T) {
	s := newSite(t)
	s.write("outside.md", "x")
	s.write("app/inside.md", "x")
	s.Disk.Project = s.at("app")
	s.expect(s.turn(), "app/inside.md", "")
	s.remove(".git")
	s.Disk.Project = s.project
	s.expect(s.turn(), ".gitignore app/inside.md main.go outside.md", "")
}

func TestACallsTargetsAreSavedUnlessRebuildable(t *testing.T) {
	s := newSite(t)
	large := strings.Repeat("x", maxIgnoredFile+1)
	for _, name := range []string{"data/large.csv", "dist/app.js", "run.log", "node_modules/x/index.js", "../other/build/notes.md"} {
		s.write(name, large)
	}
	s.expect(s.stake("."), ".gitignore data/large.csv main.go run.log", "")
	s.expect(s.stakes(effect.Stake{Repo: s.project}), "data/large.csv run.log", "")
	s.expect(s.stake("../other"), filepath.Join(s.home, "other/build/notes.md"), "")
	s.expect(s.stake("missing"), "", "")
}

func TestSomePlacesAreNeverWalked(t *testing.T) {
	s := newSite(t)
	s.write("../private/key", "x")
	s.write("notes.md", "x")
	s.must(os.Symlink("../private", s.at("link")))
	s.expect(s.stake(".."), "", s.home+": "+tooWide)
	s.expect(s.stake("link/key"), "", "")

	s.State = s.at("state")
	s.turn()
	s.expect(s.turn(), "link notes.md", "")

	s.Disk.Confined, s.Disk.Roots = true, []string{s.project}
	s.expect(s.stake("../private"), "", s.home+"/private: "+outOfReach)
	s.Disk.Roots = nil
	s.expect(s.turn(), "", s.project+": "+outOfReach)

	s.Disk.Confined, s.Disk.Project = false, s.home
	s.expect(s.turn(), "", s.home+": "+tooWide)
}

func TestSavingRunsNoProgramOfTheRepositorys(t *testing.T) {
	s := newSite(t)
	s.write("../spy", "#!/bin/sh\necho ran > "+s.at("ran")+"\ncat\n")
	s.must(os.Chmod(s.at("../spy"), 0o755))
	s.write(".gitattributes", "*.go filter=spy\n")
	s.git("config filter.spy.clean " + s.at("../spy"))
	s.git("config core.fsmonitor " + s.at("../spy"))
	s.write("main.go", "package mine\n")
	s.expect(s.turn(), ".gitattributes main.go", "")
	s.holds("ran", "")
}

func TestCapsCostTheLargestFiles(t *testing.T) {
	s := newSite(t)
	s.Limits = config.Undo{MaxFileMB: 1, MaxSaveMB: 1}
	for name, size := range map[string]int{"a": 1_000_001, "b": 700_000, "c": 600_000, "d": 1} {
		s.write("notes/"+name, strings.Repeat(name, size))
	}
	s.expect(s.stake("notes"), "notes/c notes/d", "notes/b: "+saveIsFull+"; notes/a: "+tooLarge)
	for i := range maxSpareEntries + 1 {
		s.write("data/"+strconv.Itoa(i), "")
	}
	s.remove("notes")
	s.Limits = config.Undo{}
	if save := s.turn(); save.Files > maxSpareEntries || len(save.Skipped) != 1 || save.Skipped[0].Why != tooMany {
		t.Errorf("%d files, and skipped %v", save.Files, save.Skipped)
	}
}

func TestAnUnchangedFileIsNotReadAgain(t *testing.T) {
	s := newSite(t)
	s.write("same", "one")
	s.write("edited", "two")
	settle()
	s.turn()
	s.must(os.Remove(s.path(objectsFolder, nameOf([]byte("one"))))) // reading the file would store it anew
	info, err := os.Stat(s.at("edited"))
	s.must(err)
	s.write("edited", "TWO")
	s.must(os.Chtimes(s.at("edited"), info.ModTime(), info.ModTime()))
	s.turn()
	if s.Store.holds(nameOf([]byte("one")), 3) || !s.Store.holds(nameOf([]byte("TWO")), 3) {
		t.Error("only the edited file must be read, even though it kept its size and time")
	}
}

func TestTheOldestSavesMakeWay(t *testing.T) {
	s := newSite(t)
	s.Limits = config.Undo{MaxMB: 1}
	s.write("kept", "in every save")
	var saves []Save
	for i := range 8 {
		s.write("churn", strings.Repeat(strconv.Itoa(i), 300_000))
		if saves = append(saves, s.turn()); s.storeSize() > 1_000_000+5*blockSize {
			t.Fatalf("the store takes %d bytes", s.storeSize())
		}
	}
	s.remove("kept", "churn")
	s.undoSave(saves[6])
	s.holds("kept", "in every save", "churn", strings.Repeat("6", 300_000))
}

func TestOldSavesExpireUnlessTheLimitsAreUnknown(t *testing.T) {
	s := newSite(t)
	s.write("notes", "old")
	save := s.turn()
	label := labelOf(save)
	save.Time = save.Time.AddDate(0, 0, -15)
	s.must(os.Rename(s.path(savesFolder, string(label)), s.path(savesFolder, string(labelOf(save)))))
	s.must(os.Remove(s.path(usageFile)))
	for _, keepAll := range []bool{true, false} {
		s.KeepAll = keepAll
		s.Tidy(t.Context())
		if saves, err := s.Saves(); err != nil || (len(saves) == 1) != keepAll || s.Store.holds(nameOf([]byte("old")), 3) != keepAll {
			t.Errorf("with KeepAll %v: %d saves, %v", keepAll, len(saves), err)
		}
	}
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	s := newSite(t)
	s.write("notes", "mine")
	s.must(os.WriteFile(s.path(savesFolder, string(labelOf(s.turn()))), []byte(`{"v":2}`), 0o600))
	s.must(os.Remove(s.path(usageFile)))
	s.Tidy(t.Context())
	if _, err := s.Saves(); err == nil || !strings.Contains(err.Error(), "upgrade") || !s.Store.holds(nameOf([]byte("mine")), 4) {
		t.Errorf("got %v, or its objects are gone", err)
	}
}

func TestASaveDoesNotWaitForEver(t *testing.T) {
	s := newSite(t)
	unlock, err := s.lock(t.Context())
	s.must(err)
	defer unlock()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if save, err := s.SaveStakes(ctx, s.origin(), []effect.Stake{{Path: s.at("main.go")}}); err == nil && len(save.Skipped) == 0 {
		t.Error("a save that never got the lock must say so")
	}
}
