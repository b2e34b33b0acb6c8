//go:build unix

package store_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/store/storetest"
)

const writerVariable = "STORE_TEST_WRITER"

// TestMain lets the test binary be a writer: it updates the store in its working folder and prints a line
// for each update that was saved.
func TestMain(m *testing.M) {
	var updates int
	var room uint64
	var stranger bool
	if _, err := fmt.Sscan(os.Getenv(writerVariable), &updates, &room, &stranger); err != nil {
		os.Exit(m.Run())
	}
	var err error
	if room > 0 {
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: room})
	}
	if stranger && os.Getuid() == 0 {
		err = syscall.Setuid(65534) // permissions do not bind root
	}
	for ; updates > 0 && err == nil; updates-- {
		if err = store.NewFiles(".").Update(context.Background(), "k", fill); err == nil {
			fmt.Println("saved")
		}
	}
	if err != nil {
		fmt.Println(err)
	}
	syscall.Exit(0) // os.Exit would pause for a second under the race detector
}

// writer's room is the size beyond which no file can grow, as on a full disk. Zero is no limit.
func writer(t *testing.T, dir string, updates, room int, stranger bool) *exec.Cmd {
	binary, err := os.Executable()
	check(t, err)
	command := exec.CommandContext(t.Context(), binary)
	command.Dir, command.Env = dir, []string{fmt.Sprintf("%s=%d %d %t", writerVariable, updates, room, stranger)}
	return command
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	out, err := command.Output()
	check(t, err)
	return string(out)
}

func TestThirtyTwoProcessesKeepExactCounts(t *testing.T) {
	dir := t.TempDir()
	var writers []*exec.Cmd
	for range 32 {
		writers = append(writers, writer(t, dir, 10, 0, false))
		check(t, writers[len(writers)-1].Start())
	}
	for _, command := range writers {
		check(t, command.Wait())
	}
	storetest.Counted(t, store.NewFiles(dir), "k", 320)
}

// whole checks that state and journals agree, and that every saved update has its record. It returns their number.
func whole(t *testing.T, s store.Store) int {
	t.Helper()
	run := storetest.Peek(t, s, "k")
	if count, err := entries(t, s); err != nil || run.Damaged || count != 3*run.Calls {
		t.Fatalf("%d entries, %v, %+v", count, err, run)
	}
	ids, _ := readable(t, s)
	if ids = slices.Compact(ids); len(ids) < run.Calls || run.Calls > 0 && ids[run.Calls-1] != fmt.Sprint("k/", run.Calls-1) {
		t.Fatalf("%d updates left the records %v", run.Calls, ids)
	}
	return run.Calls
}

func TestAKilledWriterLosesNothingThatWasSaved(t *testing.T) {
	dir, before := t.TempDir(), 0
	for round := range 40 {
		command := writer(t, dir, 100_000, 0, false)
		pipe, err := command.StdoutPipe()
		check(t, errors.Join(err, command.Start()))
		lines := bufio.NewReader(pipe)
		_, _ = lines.Peek(1)
		time.Sleep(time.Duration(round) * 17 * time.Microsecond)
		check(t, command.Process.Kill())
		out, _ := io.ReadAll(lines)
		_ = command.Wait()

		told, now := strings.Count(string(out), "saved"), whole(t, store.NewFiles(dir))
		if saved := now - before; told == 0 || saved < told || saved > told+1 {
			t.Fatalf("%d updates were acknowledged and %d saved: %.200s", told, saved, out)
		}
		before = now
	}
}

func TestAFullDiskSavesNothingAndSpoilsNothing(t *testing.T) {
	for room := 1; room < 700; room += 13 {
		dir := t.TempDir()
		files := store.NewFiles(dir)
		out := output(t, writer(t, dir, 100, room, false))
		if !strings.Contains(out, "file too large") {
			t.Fatalf("with room for %d bytes: %s", room, out)
		}
		told := strings.Count(out, "saved")
		if saved := whole(t, files); saved != told {
			t.Fatalf("with room for %d bytes, %d updates were acknowledged and %d saved", room, told, saved)
		}
		storetest.Update(t, files, "k", fill)
		if saved := whole(t, files); saved != told+1 {
			t.Fatalf("with room again, %d updates are saved", saved)
		}
	}
}

func TestAReadOnlyFolderIsAnError(t *testing.T) {
	f := newFolder(t)
	chmod := func(mode fs.FileMode) {
		check(t, filepath.WalkDir(f.dir, func(path string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Chmod(path, mode))
		}))
	}
	chmod(0o555)
	out := output(t, writer(t, f.dir, 1, 0, true))
	chmod(0o700)
	if !strings.Contains(out, ".state: permission denied") {
		t.Errorf("got %q", out)
	}
	storetest.Update(t, f, "k", fill)
	storetest.Counted(t, f, "k", 3)
}

func TestAFIFOInPlaceOfAFile(t *testing.T) {
	recoversFrom(t, func(path string) error { return syscall.Mkfifo(path, 0o600) })
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	for _, suffix := range append(runFiles, ".jsonl") {
		f, target := newFolder(t), filepath.Join(t.TempDir(), "precious")
		write(t, target, []byte("precious"))
		check(t, errors.Join(os.Remove(f.path(suffix)), os.Symlink(target, f.path(suffix))))
		storetest.Update(t, f, "k", fill)
		if data, _ := os.ReadFile(target); string(data) != "precious" {
			t.Errorf("through %s: %q", suffix, data)
		}
	}
}

func TestOnlyTheOwnerHasAccess(t *testing.T) {
	check(t, filepath.WalkDir(newFolder(t).dir, func(path string, entry fs.DirEntry, err error) error {
		check(t, err)
		info, err := entry.Info()
		if err == nil && info.Mode() != fs.ModeDir|0o700 && info.Mode() != 0o600 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}
