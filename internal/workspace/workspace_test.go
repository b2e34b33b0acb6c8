//go:build unix

package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/workspace"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func realTemp(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o700))
}

func TestReal(t *testing.T) {
	dir := realTemp(t)
	write(t, dir+"/a/b/file", "")
	for link, target := range map[string]string{"deep": "a/b", "absolute": dir + "/deep", "dangling": "none/x",
		"ping": "pong", "pong": "ping"} {
		must(t, os.Symlink(target, dir+"/"+link))
	}
	w := workspace.New(t.Context(), workspace.Options{Project: dir})
	w.Link(dir+"/planned", dir+"/a")
	for path, want := range map[string]string{
		"/a/./b//file": "/a/b/file", "/deep/": "/a/b", "/absolute/file": "/a/b/file", "/deep/../x": "/a/x",
		"/dangling": "/none/x", "/new/../a": "/a", "/planned/b": "/a/b",
	} {
		if got := w.Real(dir + path); got != dir+want {
			t.Errorf("Real(%s) = %s, want %s", path, got, want)
		}
	}
	for _, path := range []string{"/ping", "/pong/x", strings.Repeat("/a", 100000)} {
		if got := w.Real(dir + path); got != "" {
			t.Errorf("Real(%.20s) = %.80s, want it unresolved", path, got)
		}
	}
}

func TestPlace(t *testing.T) {
	const home, shop = "/home/nobody-here", "/home/nobody-here/shop"
	for _, c := range []struct {
		project, folder, path string
		want                  effect.Place
	}{
		{shop, "", shop + "/.env", effect.Project},
		{shop, "", shop + "-old/a", effect.Elsewhere},
		{shop, "", home + "/.cache/x", effect.Scratch},
		{shop, "", "/tmp/x", effect.Scratch},
		{shop, "", "/etc/hosts", effect.System},
		{shop, "", "", effect.Elsewhere},
		{"", "", shop, effect.Elsewhere},
		{shop, home + "/lib", home + "/lib/a", effect.Project},
		{shop, home + "/.config/nvim", home + "/.config/nvim/init.lua", effect.Project},
		{shop, home, home + "/.ssh/config", effect.Elsewhere},
		{home, "", home + "/notes", effect.Project},
		{home, "", home + "/.bashrc", effect.Elsewhere},
		{"/opt/shop", "", "/opt/shop/a", effect.Project},
		{"/", "", "/app/a", effect.Project},
		{"/", "", "/etc/hosts", effect.System},
	} {
		w := workspace.New(t.Context(), workspace.Options{Project: c.project, Home: home, Folders: []string{c.folder}})
		if got := w.Place(c.path); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestReadingNeverBlocks(t *testing.T) {
	dir := realTemp(t)
	must(t, syscall.Mkfifo(dir+"/fifo", 0o600))
	write(t, dir+"/large", strings.Repeat("a", workspace.MaxFile+1))
	w := workspace.New(t.Context(), workspace.Options{Project: dir})
	for _, path := range []string{dir + "/fifo", "/dev/zero", dir + "/large"} {
		_, fileErr := w.ReadFile(path)
		if _, dirErr := w.ReadDir(path); fileErr == nil || dirErr == nil {
			t.Errorf("%s: got %v and %v, want two errors", path, fileErr, dirErr)
		}
	}
}

func TestConfined(t *testing.T) {
	dir := realTemp(t)
	write(t, dir+"/in/file", "text")
	write(t, dir+"/out/file", "text")
	write(t, dir+"/in/.git", "gitdir: ../out")
	must(t, os.Symlink("../out", dir+"/in/link"))
	w := workspace.New(t.Context(), workspace.Options{Project: dir + "/in", Confined: true, Roots: []string{dir + "/in"}})
	if text, _ := w.ReadFile(dir + "/in/file"); text != "text" || w.Look(dir+"/in/file/x") != workspace.Missing {
		t.Error("what is inside the roots was not seen")
	}
	for _, outside := range []string{dir + "/out", dir + "/in/link", dir + "/in/../out"} {
		_, fileErr := w.ReadFile(outside + "/file")
		_, dirErr := w.ReadDir(outside)
		if real := w.Real(outside); !errors.Is(fileErr, workspace.ErrOutOfReach) || !errors.Is(dirErr, workspace.ErrOutOfReach) ||
			w.Look(real) != workspace.NotKnown || w.AppearedAfter(real, time.Unix(1, 0)) {
			t.Errorf("%s was looked at", outside)
		}
	}
	if w.Repo(w.Project) != nil {
		t.Error("a git folder outside the roots was opened")
	}
}

func TestOldFilesDidNotAppear(t *testing.T) {
	file := realTemp(t) + "/file"
	write(t, file, "")
	w := workspace.New(t.Context(), workspace.Options{})
	if w.AppearedAfter(file, time.Now().Add(time.Hour)) || w.AppearedAfter(file, time.Time{}) || w.AppearedAfter(file+"x", time.Unix(1, 0)) {
		t.Error("a file passes for new")
	}
}
