//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
)

// Each call removes its file as soon as it is allowed, so none may be answered before the turn's save is whole.
func TestRacingHooksAllWaitForTheTurnsSave(t *testing.T) {
	h := newHooked(t)
	const hooks = 32
	var paths []string
	for i := range hooks {
		paths = append(paths, h.write("drafts/"+strconv.Itoa(i), strconv.Itoa(i)))
	}
	h.say("Run the tests.")
	var group sync.WaitGroup
	for _, path := range paths {
		group.Go(func() {
			h.expect("go test ./...", "allow", "")
			if err := os.Remove(path); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()

	undo := exec.Command("gardefou", "undo", "drafts")
	undo.Dir, undo.Env = h.project, []string{"HOME=" + h.home}
	h.must(undo.Run())
	for _, path := range paths {
		if text, err := os.ReadFile(path); string(text) != filepath.Base(path) {
			t.Errorf("%s holds %q, %v", path, text, err)
		}
	}
}
