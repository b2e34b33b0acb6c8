package undo

import (
	"fmt"
	"io/fs"
	"maps"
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

// site is a throw-away home with a repository, in which git holds main.go and a .gitignore.
type site struct {
	testing.TB
	*Store
	home, project string
	saves         int
}

func newSite(t testing.TB) *site {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { makeWritable(home) })
	s := siteAt(t, home)
	s.write("main.go", "package main\n")
	s.write(".gitignore", ".env\n*.log\n/dist/\n/data/\n")
	s.git("init -qb work")
	s.git("add .")
	s.git("commit -qm first")
	return s
}

func siteAt(t testing.TB, home string) *site {
	project := filepath.Join(home, "shop")
	git, _ := exec.LookPath("git")
	return &site{TB: t, home: home, project: project,
		Store: &Store{State: filepath.Join(home, "state"), Disk: workspace.Options{Project: project, Home: home, Git: git}}}
}

func makeWritable(root string) {
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) at(name string) string { return filepath.Join(s.project, name) }

func (s *site) write(name, text string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.at(name)), 0o755))
	s.must(os.WriteFile(s.at(name), []byte(text), 0o644))
}

func (s *site) remove(names ...string) {
	for _, name := range names {
		s.must(os.RemoveAll(s.at(name)))
	}
}

// holds checks files' texts, given in pairs. An empty text stands for no file.
func (s *site) holds(pairs ...string) {
	s.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if text, _ := os.ReadFile(s.at(pair[0])); string(text) != pair[1] {
			s.Errorf("%s holds %.60q, want %.60q", pair[0], text, pair[1])
		}
	}
}

func (s *site) git(args string) string {
	s.Helper()
	const settings = "-c user.name=t -c user.email=t@example.com -c protocol.file.allow=always -c gc.auto=0 "
	cmd := exec.Command("git", strings.Fields(settings+args)...)
	cmd.Dir, cmd.Env = s.project, []string{"HOME=" + s.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *site) origin() Origin {
	s.saves++
	return Origin{ID: fmt.Sprintf("%dx%d", os.Getpid(), s.saves), Run: "run"}
}

func (s *site) turn() Save {
	s.Helper()
	save, err := s.SaveTurn(s.Context(), s.origin())
	s.must(err)
	return save
}

func (s *site) stakes(stakes ...effect.Stake) Save {
	s.Helper()
	save, err := s.SaveStakes(s.Context(), s.origin(), stakes)
	s.must(err)
	return save
}

func (s *site) stake(name string) Save { return s.stakes(effect.Stake{Path: s.at(name)}) }

func (s *site) tryUndo(name string) (Outcome, error) {
	losses, err := s.Under(s.Context(), s.at(name))
	s.must(err)
	return s.Restore(s.Context(), losses)
}

func (s *site) undo(name string) Outcome {
	s.Helper()
	outcome, err := s.tryUndo(name)
	s.must(err)
	return outcome
}

func (s *site) undoSave(save Save) Outcome {
	s.Helper()
	losses, err := s.From(s.Context(), save, "", time.Time{})
	s.must(err)
	outcome, err := s.Restore(s.Context(), losses)
	s.must(err)
	return outcome
}

func (s *site) name(path string) string {
	return strings.TrimPrefix(filepath.ToSlash(path), filepath.ToSlash(s.project)+"/")
}

// expect checks the names of a save's files, and of what it skipped.
func (s *site) expect(save Save, files, skipped string) {
	s.Helper()
	var names, left []string
	s.must(s.eachEntry(save, map[string]bool{}, func(e entry) {
		if !e.mode.IsDir() && !strings.Contains(e.path, "/.git/") {
			names = append(names, s.name(e.path))
		}
	}))
	for _, skip := range save.Skipped {
		left = append(left, s.name(skip.Path)+": "+skip.Why)
	}
	if got := strings.Join(names, " "); got != files {
		s.Errorf("saved %q, want %q", got, files)
	}
	if got := strings.Join(left, "; "); got != skipped {
		s.Errorf("skipped %q, want %q", got, skipped)
	}
}

// picture describes a tree without the package's help: each path's mode, and its content or target.
func (s *site) picture(root string) map[string]string {
	picture := map[string]string{}
	s.must(filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			text, err := os.ReadFile(path)
			s.must(err)
			content = string(text)
		}
		picture[path] = info.Mode().String() + " " + content
		return nil
	}))
	return picture
}

func (s *site) expectPicture(root string, want map[string]string) {
	s.Helper()
	got := s.picture(root)
	for _, path := range slices.Sorted(maps.Keys(want)) {
		if got[path] != want[path] {
			s.Fatalf("%q is %.80q, want %.80q", s.name(path), got[path], want[path])
		}
	}
	if len(got) != len(want) {
		s.Fatalf("%d paths, want %d", len(got), len(want))
	}
}

func (s *site) storeSize() (size int64) {
	s.must(filepath.Walk(s.path(), func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += onDisk(info.Size())
		}
		return err
	}))
	return size
}

// settle waits until the files that were just written can be known by their stamps.
func settle() { time.Sleep(30 * time.Millisecond) }
