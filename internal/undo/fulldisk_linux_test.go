package undo

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gardefou/gardefou/internal/effect"
)

// The child has a mount namespace of its own, in which the state folder is a disk of 1 MB.
func TestAFullDiskLeavesEarlierSavesRestorable(t *testing.T) {
	s, ok := inChild(t)
	if !ok {
		t.Parallel()
		cmd := newSite(t).child()
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}}
		out, err := cmd.CombinedOutput()
		if _, failed := errors.AsType[*exec.ExitError](err); failed {
			t.Fatalf("%s", out)
		} else if err != nil || strings.Contains(string(out), "cannot mount") {
			t.Skipf("this user can have no mount namespace: %v %s", err, out)
		}
		return
	}
	s.must(os.Mkdir(s.State, 0o700))
	if err := syscall.Mount("tmpfs", s.State, "tmpfs", 0, "size=1m"); err != nil {
		_, _ = os.Stdout.WriteString("cannot mount: " + err.Error())
		return
	}
	s.write("notes/a", "earlier")
	s.write("notes/large", strings.Repeat("x", 600_000))
	earlier := s.stake("notes")
	s.expect(earlier, "notes/a", "notes/large: "+diskIsFull)

	if err := os.WriteFile(filepath.Join(s.State, "filler"), make([]byte, 2<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("filling the disk: %v", err)
	}
	s.write("notes/a", "later")
	if save, err := s.SaveStakes(t.Context(), s.origin(), []effect.Stake{{Path: s.at("notes")}}); err == nil && len(save.Skipped) == 0 {
		t.Error("the save claims to be whole")
	}
	s.expectSound()
	s.remove("notes")
	losses, err := s.Under(t.Context(), s.at("notes/a"))
	s.must(err)
	_, err = s.Restore(t.Context(), losses)
	s.must(err)
	s.holds("notes/a", "earlier")
}
